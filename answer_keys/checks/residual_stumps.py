"""Boost by brute force, with the new point as a row that is only predicted."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from boostdrill.answer_keys.checks import Data
from boostdrill.answer_keys.checks._squares import risk
from boostdrill.answer_keys.checks._stumps import boosted


def expected(problem: Data, conventions: Mapping[str, str], level: str) -> Data:
    x, y, new = problem["x"], problem["y"], problem["new"]
    rows = x if new is None else np.vstack([x, new])
    stumps, fits = boosted(rows, y, problem["stages"], problem["shrinkage"], conventions)
    answers: dict[str, Any] = {
        "prediction": fits[-1][-1],
        "risk": risk(y - fits[-1][: len(y)], conventions),
    }
    for m, stump in enumerate(stumps, 1):
        answers |= {f"split_{m}": stump.letter, f"leaves_{m}": stump.leaves}
    return answers
