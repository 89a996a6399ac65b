from collections.abc import Mapping

import numpy as np

from boostdrill.answer_keys.checks import Data
from boostdrill.answer_keys.checks._kernels import densities, hat


def expected(problem: Data, conventions: Mapping[str, str], level: str) -> Data:
    x, y, own = problem["x"], problem["y"], problem["row"] - 1
    at = x[:2].mean() if problem["at"] is None else problem["at"]
    values, matrix = densities(problem, x), hat(problem, x)
    fit = [np.average(y, weights=row) for row in values]
    others = np.delete(values[own], own)
    return {
        "weights": hat(problem, [at])[0],
        "prediction": np.average(y, weights=densities(problem, [at])[0]),
        "hat_row": matrix[own],
        "fit": fit,
        "estimate": fit[own],
        "trace": np.linalg.eigvals(matrix).sum().real,
        "left_out": np.average(np.delete(y, own), weights=others) if others.any() else None,
    }
