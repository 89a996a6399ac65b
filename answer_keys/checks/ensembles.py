"""Fit every stump by brute force, on the resamples written out row by row."""

from collections.abc import Mapping, Sequence

import numpy as np

from boostdrill.answer_keys.checks import Data
from boostdrill.answer_keys.checks._squares import Array, first_least, risk
from boostdrill.answer_keys.checks._stumps import boosted, fit_stump


def expected(problem: Data, conventions: Mapping[str, str], level: str) -> Data:
    x, y, resamples = problem["x"], problem["y"], problem["resamples"].astype(int)
    n = resamples.shape[1]

    def average(withheld: Sequence[int]) -> Array:
        drawn = [np.repeat(np.arange(n), counts) for counts in resamples]
        stumps = [
            fit_stump(x[rows], y[rows], conventions, feature)
            for rows, feature in zip(drawn, withheld, strict=True)
        ]
        mean: Array = np.mean([stump.predict(x) for stump in stumps], axis=0)
        return mean

    single = fit_stump(x[:n], y[:n], conventions)
    fits = {"stump": single.predict(x), "bagging": average([0] * len(resamples))}
    if len(problem["withheld"]):
        fits["forest"] = average(problem["withheld"])
    fits["boosting"] = boosted(x, y[:n], 2, problem["shrinkage"], conventions)[1][-1]
    risks = {name: risk((y - fit)[n:], conventions) for name, fit in fits.items()}
    return {"split": single.letter, **risks, "best": first_least(risks)}
