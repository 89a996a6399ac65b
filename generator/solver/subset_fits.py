"""Three ways to fit some of the learners, which students often mistake for one another.

Each gives a coefficient for every learner, with 0 for those that are not named.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable

from boostdrill.answer_keys.rationals import Vec
from boostdrill.generator.learners import Learners, Name
from boostdrill.generator.solver.line_search import line_search
from boostdrill.generator.solver.linear import combine, least_squares


def joint_fit(target: Vec, learners: Learners, names: Collection[Name]) -> Vec:
    """Least squares on all of them together."""
    weights = least_squares(learners.columns(names), target).coefficients
    return learners.spread(dict(zip(names, weights, strict=True)))


def frozen_fit(target: Vec, learners: Learners, names: Iterable[Name]) -> Vec:
    """One line search along each in turn, on what the earlier ones leave."""
    weights = {}
    for name in names:
        weights[name] = line_search(target, learners[name]).beta
        target -= learners[name] * weights[name]
    return learners.spread(weights)


def separate_fits(target: Vec, learners: Learners, names: Iterable[Name]) -> Vec:
    """One line search along each, as if the others were not there."""
    return learners.spread({name: line_search(target, learners[name]).beta for name in names})


def left_by_frozen(target: Vec, learners: Learners, names: Iterable[Name]) -> Vec:
    return left_by(target, learners, frozen_fit(target, learners, names))


def left_by(target: Vec, learners: Learners, coefficients: Vec) -> Vec:
    return target - combine(coefficients, list(learners.values()))
