"""Boost by brute force, and measure each fit on both sets."""

from collections.abc import Mapping

import numpy as np

from boostdrill.answer_keys.checks import Data
from boostdrill.answer_keys.checks._squares import first_least, risk
from boostdrill.answer_keys.checks._stumps import boosted


def expected(problem: Data, conventions: Mapping[str, str], level: str) -> Data:
    y, n = problem["y"], len(problem["y"])
    rows = np.concatenate([problem["x"], problem["validation_x"]])[:, None]
    stumps, fits = boosted(rows, y, problem["stages"], problem["shrinkage"], conventions)
    validation = [risk(problem["validation_y"] - fit[n:], conventions) for fit in fits]
    return {
        "split": stumps[-1].letter,
        "leaves": stumps[-1].leaves,
        "predictions": fits[-1][n:],
        "training": [risk(y - fit[:n], conventions) for fit in fits],
        "validation": validation,
        "stop": first_least({str(m): value for m, value in enumerate(validation, 1)}),
    }
