"""Kernels as the probability densities of the textbooks, constants and all."""

from typing import Any

import numpy as np

from boostdrill.answer_keys.checks import Data
from boostdrill.answer_keys.checks._squares import Array


def densities(problem: Data, points: Any) -> Array:
    """One row for each point, one column for each observation."""
    u = np.abs(np.subtract.outer(points, problem["x"])) / problem["bandwidth"]
    shapes = {"uniform": 0.5 + 0 * u, "triangular": 1 - u, "epanechnikov": 0.75 * (1 - u**2)}
    return np.where(u <= 1 + 1e-12, shapes[problem["kernel"]], 0.0)


def hat(problem: Data, points: Any) -> Array:
    values = densities(problem, points)
    weights: Array = values / values.sum(axis=1, keepdims=True)
    return weights


def boosted(step: Array, rounds: int) -> Array:
    """The matrix that turns responses into the fit, built up one smoothed residual at a time."""
    operator, identity = np.zeros_like(step), np.eye(len(step))
    for _ in range(rounds):
        operator = operator + step @ (identity - operator)
    return operator
