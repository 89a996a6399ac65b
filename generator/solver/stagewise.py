"""Forward stagewise fitting under any loss."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from math import lcm
from typing import NamedTuple

from boostdrill.answer_keys.rationals import ONE, ZERO, Mat, Q, Vec
from boostdrill.generator.learners import Name
from boostdrill.generator.solver.line_search import Bounds, best_step, clip
from boostdrill.generator.solver.paths import overlaps_of
from boostdrill.generator.solver.regression_losses import SQUARED, Interval, Loss

UNBOUNDED: Bounds = (None, None)


class Move(NamedTuple):
    """One learner's line search."""

    beta: Q
    """The best permitted coefficient; of several, the one nearest zero."""
    drop: Q
    """The fall in the total loss."""
    best: Interval | None
    """All the best permitted coefficients. None for a zero learner, for which any is as good."""
    is_clipped: bool = False


class Stage(NamedTuple):
    moves: Mapping[Name, Move]
    learner: Name
    tied: tuple[Name, ...]
    """Later learners that would lower the loss as much."""
    step: Q
    """The shrunk coefficient."""
    residual: Vec
    """What is left after the step."""


def _in_whole_numbers(residual: Vec) -> tuple[Vec, int]:
    """Adding long fractions would take most of the time, so sums are taken on a multiple."""
    scale = lcm(*{entry.denominator for entry in residual})
    return residual * Q(scale), scale


def total_loss(loss: Loss, residual: Vec) -> Q:
    whole, scale = _in_whole_numbers(residual)
    scaled_loss, loss_factor = loss.scaled(scale)
    return scaled_loss.total(whole) / loss_factor


def best_moves(
    loss: Loss, residual: Vec, learners: Mapping[Name, Vec], bounds: Bounds = UNBOUNDED
) -> dict[Name, Move]:
    whole, scale = _in_whole_numbers(residual)
    scaled_loss, loss_factor = loss.scaled(scale)
    before = scaled_loss.total(whole)

    def move(learner: Vec) -> Move:
        if not any(learner):
            return Move(clip(ZERO, bounds), ZERO, None)
        low, high = (end / scale for end in scaled_loss.minimisers(whole, learner))
        best = clip(low, bounds), clip(high, bounds)
        beta = clip(ZERO, best)
        if loss is SQUARED:  # A parabola's fall follows from its vertex, with no long sums.
            s = learner @ learner
            drop = best_step(low * s, s, bounds).drop / 2
        else:
            drop = (before - scaled_loss.total(whole - learner * (beta * scale))) / loss_factor
        return Move(beta, drop, best, not low <= beta <= high)

    return {name: move(learner) for name, learner in learners.items()}


def stages(
    loss: Loss,
    residual: Vec,
    learners: Mapping[Name, Vec],
    shrinkage: Q = ONE,
    bounds: Bounds = UNBOUNDED,
) -> Iterator[Stage]:
    """Clip, rank, shrink, and again, for as long as some step lowers the loss."""
    while True:
        moves = best_moves(loss, residual, learners, bounds)
        most = max(move.drop for move in moves.values())
        if most <= 0:
            return
        learner, *tied = (name for name, move in moves.items() if move.drop == most)
        step = shrinkage * moves[learner].beta
        residual = residual - learners[learner] * step
        yield Stage(moves, learner, tuple(tied), step, residual)


def squared_steps(
    residual: Vec, learners: Mapping[Name, Vec], shrinkage: Q = ONE, bounds: Bounds = UNBOUNDED
) -> Iterator[Q]:
    """Only the steps that `stages` takes under squared loss, far more quickly.

    It keeps no residual, only its dot products, and those times the steps' common denominator.
    """
    columns = list(learners.values())
    overlaps, lengths = overlaps_of(columns), [h @ h for h in columns]
    products, scale = Mat(columns) @ residual, 1
    while True:
        low, high = (None if bound is None else bound * scale for bound in bounds)
        steps = [best_step(c, s, (low, high)) for c, s in zip(products, lengths, strict=True)]
        best = max(range(len(steps)), key=lambda j: steps[j].drop)
        if steps[best].drop <= 0:
            return
        step = shrinkage * steps[best].beta
        yield step / scale
        products = (products - overlaps(best) * step) * step.denominator
        scale *= step.denominator
