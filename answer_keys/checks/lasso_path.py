from collections.abc import Mapping

import numpy as np

from boostdrill.answer_keys.checks import Data
from boostdrill.answer_keys.checks._lasso import minimum, pieces


def expected(problem: Data, conventions: Mapping[str, str], level: str) -> Data:
    found = pieces(np.array(list(problem["learners"].values())).T, problem["y"])
    knots = [piece.high for piece in found[1:]][: {"easy": 2, "standard": 3, "hard": 4}[level]]
    penalty = sum(knots[-2:]) / 2 if problem["lambda"] is None else problem["lambda"]
    return {
        **{f"lambda_{k}": knot for k, knot in enumerate(knots, 1)},
        "coefficients": minimum(found, penalty),
    }
