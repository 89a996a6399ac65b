"""Stumps by brute force: try every split, and measure the squared error that it leaves."""

from collections.abc import Mapping
from itertools import pairwise
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from boostdrill.answer_keys.checks._squares import Array, first_least


class Stump(NamedTuple):
    letter: str
    feature: int
    threshold: float
    leaves: Array

    def predict(self, x: Array) -> Array:
        values: Array = self.leaves @ sides(x, self.feature, self.threshold)
        return values


def splits(x: Array) -> dict[str, tuple[int, float]]:
    found = [
        (j, (low + high) / 2)
        for j, column in enumerate(x.T.tolist())
        for low, high in pairwise(sorted(set(column)))
    ]
    return dict(zip(ascii_uppercase, found, strict=False))


def sides(x: Array, feature: int, threshold: float) -> NDArray[np.bool_]:
    """A row for the left side and one for the right."""
    left = x[:, feature] <= threshold
    return np.array([left, ~left])


def least(losses: Mapping[str, float], conventions: Mapping[str, str]) -> str:
    return first_least(dict(sorted(losses.items(), reverse=conventions["ties"] == "last")))


def fit_stump(x: Array, target: Array, conventions: Mapping[str, str], withheld: int = 0) -> Stump:
    stumps, losses = {}, {}
    for letter, (feature, threshold) in splits(x).items():
        if feature + 1 != withheld:
            members = sides(x, feature, threshold)
            means = members @ target / members.sum(axis=1)
            left = target - means @ members
            stumps[letter], losses[letter] = Stump(letter, feature, threshold, means), left @ left
    return stumps[least(losses, conventions)]


def boosted(
    x: Array, y: Array, stages: int, shrinkage: float, conventions: Mapping[str, str]
) -> tuple[list[Stump], list[Array]]:
    """The stumps and the fit after each. Rows of `x` past the end of `y` are only predicted."""
    n, stumps = len(y), []
    fits = [np.full(len(x), y.mean() if conventions["start"] == "mean" else 0.0)]
    for _ in range(stages):
        stumps.append(fit_stump(x[:n], y - fits[-1][:n], conventions))
        fits.append(fits[-1] + shrinkage * stumps[-1].predict(x))
    return stumps, fits[1:]
