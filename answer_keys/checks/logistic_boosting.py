"""One round from the numerical derivatives of the loss."""

from collections.abc import Mapping

import numpy as np

from boostdrill.answer_keys.checks import Data
from boostdrill.answer_keys.checks._logistic_loss import derivatives
from boostdrill.answer_keys.checks._stumps import fit_stump, sides


def expected(problem: Data, conventions: Mapping[str, str], level: str) -> Data:
    x, y, p = problem["x"], problem["y"], problem["probabilities"]
    if p is not None:
        fit = np.log(p) - np.log1p(-p)
    elif conventions["start"] == "mean":
        fit = np.full(len(y), np.log(np.sum(y == 1)) - np.log(np.sum(y == 0)))
    else:
        fit = np.zeros(len(y))
    g, k = derivatives(y, fit)
    stump = fit_stump(x, -g, conventions)
    members = sides(x, stump.feature, stump.threshold)
    leaves = -(members @ g) / (members @ k)
    return {
        "start": fit[0],
        "residuals": -g if p is not None else -g[[np.argmax(y), np.argmin(y)]],
        "split": stump.letter,
        "leaves": leaves,
        "log_odds": (fit + problem["shrinkage"] * (leaves @ members))[problem["row"] - 1],
    }
