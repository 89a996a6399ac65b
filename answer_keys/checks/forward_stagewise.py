from collections.abc import Mapping

import numpy as np

from boostdrill.answer_keys.checks import Data
from boostdrill.answer_keys.checks._lasso import minimum, pieces
from boostdrill.answer_keys.checks._squares import TIE, first_least


def expected(problem: Data, conventions: Mapping[str, str], level: str) -> Data:
    y, names = problem["y"], list(problem["learners"])
    design = np.array(list(problem["learners"].values())).T
    stepped = np.zeros(len(names))
    for _ in range(int(problem["stages"])):
        c = design.T @ (y - design @ stepped)
        j = names.index(first_least(dict(zip(names, -np.abs(c), strict=True))))
        stepped[j] += problem["epsilon"] * np.sign(c[j]) * (abs(c[j]) > TIE)

    found = pieces(design, y)
    knot = found[1].low
    at_knot = minimum(found, knot)
    # The limit path is the lasso that pays for distance travelled. While no coefficient changes
    # course, that is a fresh lasso on the residual at the knot.
    onward = pieces(design, y - design @ at_knot)
    penalty = problem["lambda"]
    if penalty is None:
        penalty = (knot + max(found[2].low, onward[1].low)) / 2
    return {
        "coefficients": stepped,
        "knot": knot,
        "lasso": minimum(found, penalty),
        "limit": at_knot + minimum(onward, penalty),
    }
