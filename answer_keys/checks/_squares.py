"""Least squares by LAPACK, and greedy steps judged by the risk that they leave."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]

TIE = 1e-10


def risk(residual: Array, conventions: Mapping[str, str]) -> float:
    n = len(residual)
    divisor = {"rss/2n": 2 * n, "rss/n": n, "rss/2": 2, "rss": 1}[conventions["risk"]]
    return float(residual @ residual) / divisor


def fit(columns: Sequence[Array], target: Array) -> tuple[Array, Array]:
    """The least-squares coefficients and the residual that they leave."""
    design = np.array(columns).T
    weights: Array = np.linalg.lstsq(design, target, rcond=None)[0].astype(np.float64, copy=False)
    return weights, target - design @ weights


def first_least(losses: Mapping[str, float]) -> str:
    """The first name whose loss is least, up to rounding error."""
    least = min(losses.values())
    return next(name for name, loss in losses.items() if loss <= least + TIE * (1 + abs(least)))


def greedy_step(residual: Array, learners: Mapping[str, Array]) -> tuple[str, float, Array]:
    """The learner whose own least-squares fit leaves least, its coefficient, and what it leaves."""
    fits = {name: fit([column], residual) for name, column in learners.items()}
    name = first_least({name: float(left @ left) for name, (_, left) in fits.items()})
    return name, float(fits[name][0][0]), fits[name][1]
