"""Boosting a kernel smoother in floating point, through the eigenvalues of its hat matrix."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from typing import Any

import numpy as np

from boostdrill.answer_keys.rationals import Q, Vec
from boostdrill.generator.solver.smoothers import Limit

_ROUNDING = 1e-11
_FAR = 40
"""A distance, in bandwidths, at which even the Gaussian kernel is zero as a float."""


class Spectrum:
    """H = D^-1 K is similar to the symmetric D^-1/2 K D^-1/2, where D holds the row sums of K."""

    def __init__(self, x: Vec, y: Vec, kernel: str, bandwidth: Q, shrinkage: Q) -> None:
        values = _kernel_matrix(x, kernel, bandwidth)
        self._roots = np.sqrt(values.sum(axis=1))
        self.eigenvalues, self._vectors = np.linalg.eigh(
            values / np.outer(self._roots, self._roots)
        )
        self._y = np.array(y, dtype=float)
        self._coordinates = self._vectors.T @ (self._roots * self._y)
        self._residual_factors = 1 - float(shrinkage) * self.eigenvalues
        # These two kernels are positive definite, however small an eigenvalue may look.
        self._is_definite = kernel in ("triangular", "gaussian") and len(set(x)) == len(x)

    @property
    def limit(self) -> Limit:
        if self._is_definite or self.eigenvalues[0] > _ROUNDING:
            return "identity"
        return "none" if self.eigenvalues[0] < -_ROUNDING else "projection"

    @property
    def growth(self) -> float:
        """The largest factor by which one stage multiplies some part of the residual."""
        return float(self._residual_factors.max())

    def trace(self, stages: int) -> float:
        return float((1 - self._residual_factors**stages).sum())

    def fit(self, stages: int) -> list[float]:
        fitted: list[float] = self._weighted(1 - self._residual_factors**stages).tolist()
        return fitted

    def rss(self, stages: int) -> float:
        return float((self._weighted(self._residual_factors**stages) ** 2).sum())

    def _weighted(self, factors: Any) -> Any:
        return self._vectors @ (factors * self._coordinates) / self._roots


def _kernel_matrix(x: Vec, kernel: str, bandwidth: Q) -> Any:
    """Who is in whose window is settled exactly: a uniform kernel jumps at its edge."""
    ordered, reach = sorted(x), _FAR if kernel == "gaussian" else 1
    ranks = np.array([bisect_left(ordered, point) for point in x])
    first = np.array([bisect_left(ordered, point - reach * bandwidth) for point in x])
    end = np.array([bisect_right(ordered, point + reach * bandwidth) for point in x])
    is_inside = (first[:, None] <= ranks) & (ranks < end[:, None])
    # Closing up wide gaps changes no weight, and keeps far-flung points within a float's digits.
    places, previous = {ordered[0]: Q(0)}, ordered[0]
    for point in ordered[1:]:
        places[point] = places[previous] + min((point - previous) / bandwidth, Q(reach + 1))
        previous = point
    scaled = np.array([float(places[point]) for point in x])
    u = np.abs(np.subtract.outer(scaled, scaled))
    if kernel == "uniform":
        return is_inside.astype(float)
    if kernel == "gaussian":
        return np.exp(-(u**2) / 2) * is_inside
    return (1 - (u if kernel == "triangular" else u**2)) * is_inside
