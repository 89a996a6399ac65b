"""One step along one learner under squared loss."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias, TypeVar

from boostdrill.answer_keys.rationals import ZERO, Q, Vec

K = TypeVar("K")
Bounds: TypeAlias = tuple[Q | None, Q | None]


class Step(NamedTuple):
    c: Q
    """The residual times the learner."""
    s: Q
    """The learner's squared length. If it is zero, no coefficient changes anything."""
    beta: Q
    drop: Q
    """The fall in the residual sum of squares."""


def shrinkage_fault(shrinkage: Q) -> str:
    """Why no method takes this shrinkage; empty if they all do."""
    if 0 < shrinkage <= 1:
        return ""
    return f"shrinkage must be above 0 and at most 1, not {shrinkage}."


def clip(value: Q, bounds: Bounds) -> Q:
    low, high = bounds
    if low is not None and value < low:
        return low
    return high if high is not None and value > high else value


def best_step(c: Q, s: Q, bounds: Bounds | None = None) -> Step:
    """The step from the two dot products, for callers that keep those and no residual."""
    beta = c / s if s else ZERO
    if bounds is None:
        return Step(c, s, beta, beta * c)
    beta = clip(beta, bounds)
    return Step(c, s, beta, beta * (2 * c - beta * s))


def line_search(residual: Vec, learner: Vec, bounds: Bounds | None = None) -> Step:
    return best_step(residual @ learner, learner @ learner, bounds)


def line_searches(
    residual: Vec, learners: Mapping[K, Vec], bounds: Bounds | None = None
) -> dict[K, Step]:
    return {name: line_search(residual, learner, bounds) for name, learner in learners.items()}
