from collections.abc import Mapping
from itertools import count
from math import ceil

import numpy as np

from boostdrill.answer_keys.checks import Data
from boostdrill.answer_keys.checks._kernels import boosted


def expected(problem: Data, conventions: Mapping[str, str], level: str) -> Data:
    """Boost a hat matrix on a grid so long that its middle row never feels the ends."""
    half, y = problem["kernel"], problem["y"]
    reach, middle = len(half) - 1, len(y)
    offsets = np.arange(-middle, middle + 1)
    distances = np.abs(np.subtract.outer(offsets, offsets))
    values = np.where(distances <= reach, half[np.minimum(distances, reach)], 0)
    hat = values / values.sum(axis=1, keepdims=True)
    row = boosted(hat, 2)[middle]
    return {
        "second_moment": hat[middle] @ offsets**2,
        "twiced_weights": row[middle : middle + 2 * reach + 1] * values[middle].sum() ** 2,
        "estimate": row[middle - 2 * reach : middle + 2 * reach + 1] @ y,
        "fourth_moment": row @ offsets**4,
        "order": float(_order(np.concatenate([half[:0:-1], half]).tolist(), problem["stages"])),
    }


def _order(weights: list[float], stages: int) -> int:
    """The first moment of what the steps leave unfitted that is not zero.

    High powers would swamp a float, so the weights become Python's whole numbers.
    """
    leaves = np.array([-ceil(weight * 2**20) for weight in weights], dtype=object)
    leaves[len(leaves) // 2] -= leaves.sum()
    left = leaves
    for _ in range(stages - 1):
        left = np.convolve(left, leaves)
    offsets = np.arange(len(left)).astype(object) - len(left) // 2
    return next(power for power in count(1) if left @ offsets**power)
