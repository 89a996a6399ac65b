"""`joint`: least squares on all the learners, or on the best subset of a size."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import chain
from math import comb
from typing import Any, NamedTuple

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.rationals import ZERO, Mat, Vec
from boostdrill.generator.commands.solve import Method, Outcome, _derivations
from boostdrill.generator.commands.solve._limits import MOST_PRODUCTS, check_denominators
from boostdrill.generator.conventions import Conventions
from boostdrill.generator.learners import Learners, Name
from boostdrill.generator.solver.best_subset import subset_drops
from boostdrill.generator.solver.linear import gram, least_squares

MOST_FITTED = 60
MOST_SUBSETS = 50_000
_RANKED_SUBSETS = 10
_MOST_EQUATIONS_SHOWN = 6


class Problem(NamedTuple):
    y: Vec
    start: Vec
    learners: Learners
    size: int | None = None


def why_too_large(rows: int, count: int, size: int) -> str | None:
    """Why the best `size` of `count` learners are out of reach, if they are."""
    if size > MOST_FITTED:
        return f"A joint fit takes at most {MOST_FITTED} learners, not {size:,}."
    if size > 1 and rows * count**2 > MOST_PRODUCTS:
        return (
            f"Rows times learners squared is {rows * count**2:,}; the limit is {MOST_PRODUCTS:,}."
        )
    # Large subsets share less of their elimination, and their fractions are longer.
    most = MOST_SUBSETS * 100 // max(size, 10) ** 2 if size <= 20 else 1
    if comb(count, size) > most:
        return (
            f"There are too many subsets of {size} among {count} learners; the limit is {most:,}."
        )
    return None


def refit(y: Vec, start: Vec, learners: Learners, chosen: Sequence[Name], divisor: int) -> Outcome:
    columns, target = learners.columns(chosen), y - start
    weights, left, is_unique = least_squares(columns, target)
    result = {
        "selected": list(chosen),
        "coefficients": dict.fromkeys(learners, ZERO) | dict(zip(chosen, weights, strict=True)),
        "fitted": y - left,
        "risk": left @ left / divisor,
        "unique": is_unique,
    }
    equations = []
    if len(chosen) <= _MOST_EQUATIONS_SHOWN:
        equations = list(zip(gram(columns), Mat(columns) @ target, strict=True))
    derive = partial(_derivations.least_squares, target, columns, divisor)
    return Outcome(result, {"left": left, "equations": equations, "derive": derive})


def best_subset(y: Vec, start: Vec, learners: Learners, size: int, divisor: int) -> Outcome:
    """The first of the subsets that leave the least risk."""
    target = y - start
    drops = subset_drops(learners, target, size)
    ranked = sorted(drops, key=drops.__getitem__, reverse=True)
    result, working = refit(y, start, learners, ranked[0], divisor)
    rss = target @ target
    search: dict[str, Any] = {
        "ranking": [
            (subset, (rss - drops[subset]) / divisor) for subset in ranked[:_RANKED_SUBSETS]
        ],
        "subsets": len(ranked),
    }
    tied = [subset for subset in ranked[1:] if drops[subset] == drops[ranked[0]]]
    return Outcome({**result, "tied": tied}, {**working, **search})


def check_subset_size(size: int | None, learners: Learners) -> None:
    if size is not None and not 1 <= size <= len(learners):
        raise InputError(f"size must be from 1 to the number of learners, {len(learners)}.")


def run(p: Problem, conventions: Conventions) -> Outcome:
    check_subset_size(p.size, p.learners)
    check_denominators(chain(p.y, p.start, *p.learners.values()), "The data")
    size, divisor = p.size or len(p.learners), conventions.divisor(len(p.y))
    if reason := why_too_large(len(p.y), len(p.learners), size):
        raise InputError(reason)
    if size < len(p.learners):
        result, working = best_subset(p.y, p.start, p.learners, size, divisor)
    else:
        result, working = refit(p.y, p.start, p.learners, list(p.learners), divisor)
    return Outcome(result, {"fit": {**result, **working}, "r": p.y - p.start})


METHOD = Method(Problem, run)
