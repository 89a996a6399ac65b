from collections.abc import Mapping

import numpy as np

from boostdrill.answer_keys.checks import Data
from boostdrill.answer_keys.checks._kernels import boosted, hat


def expected(problem: Data, conventions: Mapping[str, str], level: str) -> Data:
    step = problem["shrinkage"] * hat(problem, problem["x"])
    operator = boosted(step, problem["stages"])
    left = np.linalg.eigvals(np.eye(len(step)) - step)
    return {
        "first_fit": step @ problem["y"],
        "operator_row": operator[problem["row"] - 1],
        "fit": operator @ problem["y"],
        "trace": (1 - left ** problem["stages"]).sum().real,
        "converges": "yes" if np.abs(left).max() < 1 - 1e-12 else "no",
    }
