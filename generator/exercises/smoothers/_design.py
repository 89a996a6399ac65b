"""What the families on kernel smoothers share."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate

from boostdrill.generator.family import Q, Vec, Work

MOST_POINTS = 8


def spaced_points(first: int, gaps: Sequence[int]) -> Vec:
    return Vec.of(accumulate(gaps, initial=first))


def need_small_smoother(w: Work, x: Vec, bandwidth: Q, row: int) -> None:
    w.need(2 <= len(x) <= MOST_POINTS, f"An exercise takes 2 to {MOST_POINTS} points.")
    w.need(bandwidth > 0, "The bandwidth must be positive.")
    w.need(1 <= row <= len(x), f"row must be from 1 to {len(x)}.")
