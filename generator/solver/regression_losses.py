"""Squared, absolute and Huber loss, each as the few functions that stagewise fitting needs."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable
from functools import partial
from itertools import accumulate
from typing import NamedTuple, TypeAlias

from boostdrill.answer_keys.rationals import ZERO, Q, Vec
from boostdrill.generator.solver.line_search import line_search
from boostdrill.generator.solver.signed import sign

Interval: TypeAlias = tuple[Q, Q]


class Loss(NamedTuple):
    total: Callable[[Vec], Q]
    """The loss summed over a residual's entries."""
    pseudo_residuals: Callable[[Vec], Vec]
    """The negative gradient of that sum with respect to the fit."""
    minimisers: Callable[[Vec, Vec], Interval]
    """The least and the greatest best coefficient, from a residual and a non-zero learner."""
    scaled: Callable[[int], tuple[Loss, int]]
    """The loss for residuals k times as large, and how many times as large its totals are."""


def signs(residual: Vec) -> Vec:
    return Vec.of(map(sign, residual))


def weighted_ratios(residual: Vec, learner: Vec) -> list[tuple[Q, Q]]:
    """The coefficient that would fit each observation exactly, with its weight, in rising order."""
    return sorted([(r / h, abs(h)) for r, h in zip(residual, learner, strict=True) if h])


def weighted_median(ratios: list[tuple[Q, Q]]) -> Interval:
    running = list(accumulate([weight for _, weight in ratios]))
    half = running[-1] / 2
    middle = bisect_left(running, half)
    return ratios[middle][0], ratios[middle + (running[middle] == half)][0]


def huber_corners(residual: Vec, learner: Vec, delta: Q) -> list[Q]:
    """The coefficients at which some residual crosses from the quadratic piece to a linear one."""
    pairs = zip(residual, learner, strict=True)
    return sorted({(r + edge) / h for r, h in pairs if h for edge in (-delta, delta)})


def _clipped(delta: Q, residual: Vec) -> Vec:
    low = -delta
    return Vec([delta if r > delta else low if r < low else r for r in residual])


def _huber_total(delta: Q, residual: Vec) -> Q:
    inner = _clipped(delta, residual)
    return inner @ residual - inner @ inner / 2


def _huber_minimisers(delta: Q, residual: Vec, learner: Vec) -> Interval:
    def slope(beta: Q) -> Q:
        return -(learner @ _clipped(delta, residual - learner * beta))

    # The slope rises from negative at the first corner to positive at the last.
    corners = huber_corners(residual, learner, delta)
    index = bisect_left(corners, ZERO, key=slope)
    left, right = corners[index - 1], corners[index]
    falling, rising = slope(left), slope(right)
    if rising:
        root = left - falling * (right - left) / (rising - falling)
        return root, root
    return right, right if slope(corners[index + 1]) else corners[index + 1]


def _squared_minimisers(residual: Vec, learner: Vec) -> Interval:
    beta = line_search(residual, learner).beta
    return beta, beta


SQUARED: Loss = Loss(
    lambda residual: residual @ residual / 2,
    lambda residual: residual,
    _squared_minimisers,
    lambda k: (SQUARED, k * k),
)
ABSOLUTE: Loss = Loss(
    lambda residual: sum(map(abs, residual), ZERO),
    signs,
    lambda residual, learner: weighted_median(weighted_ratios(residual, learner)),
    lambda k: (ABSOLUTE, k),
)


def huber(delta: Q) -> Loss:
    return Loss(
        partial(_huber_total, delta),
        partial(_clipped, delta),
        partial(_huber_minimisers, delta),
        lambda k: (huber(delta * k), k * k),
    )
