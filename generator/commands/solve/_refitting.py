"""What the methods that solve normal equations share: their limits, and OMP's and forward's run."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from math import lcm
from typing import Literal, NamedTuple

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.rationals import Q, Vec
from boostdrill.generator.commands.solve import Outcome, _derivations
from boostdrill.generator.commands.solve._limits import MOST_PRODUCTS
from boostdrill.generator.conventions import Conventions
from boostdrill.generator.learners import Learners
from boostdrill.generator.solver.selection import Rule, select

MOST_IN_A_FIT = 50
MOST_DIGITS_IN_A_FIT = 500
_MOST_BY_HAND = 8
_MOST_READABLE = 99_999


class Problem(NamedTuple):
    y: Vec
    start: Vec
    learners: Learners
    stages: int | None = None
    loss: Literal["squared", "logistic"] = "squared"


def check_size(y: Vec, learners: Learners, most_in_fit: int, advice: str) -> None:
    """Refuse, before any work, a problem whose exact normal equations would take too long."""
    size = min(most_in_fit, len(y), len(learners))
    if size > MOST_IN_A_FIT:
        raise InputError(
            f"A fit here could hold {size:,} learners; the limit is {MOST_IN_A_FIT}. {advice}"
        )
    if len(y) * len(learners) * size > MOST_PRODUCTS:
        raise InputError(
            f"{len(y):,} rows times {len(learners):,} learners times {size} in a fit is more "
            f"than the limit of {MOST_PRODUCTS:,}. {advice}"
        )
    digits = sorted(map(_digits, learners.values()), reverse=True)
    if _digits(y) + sum(digits[:size]) > MOST_DIGITS_IN_A_FIT:
        raise InputError(
            f"The response and the {size} longest learners need more than "
            f"{MOST_DIGITS_IN_A_FIT} digits a row in all, which is the limit. "
            "Round the data to fewer decimal places."
        )


def _digits(column: Vec) -> int:
    """Of the largest entry, once the column is scaled to whole numbers."""
    scale = 1
    for denominator in {entry.denominator for entry in column}:
        scale = lcm(scale, denominator)
        if scale.bit_length() > 4 * MOST_DIGITS_IN_A_FIT:
            return MOST_DIGITS_IN_A_FIT + 1
    return len(str(max(map(abs, column)) * scale))


def is_by_hand(y: Vec, learners: Learners) -> bool:
    """Whether the problem is small enough to show every step of."""
    return max(len(y), len(learners)) <= _MOST_BY_HAND


def are_readable(values: Iterable[Q]) -> bool:
    """Whether these are better printed as fractions than as decimals."""
    return all(max(abs(x.numerator), x.denominator) <= _MOST_READABLE for x in values)


def stages_of(p: Problem) -> int:
    if p.stages == 0:
        raise InputError("stages must be at least 1.")
    stages = p.stages or len(p.learners)
    check_size(p.y - p.start, p.learners, stages, "Set fewer stages, or use fewer columns.")
    return stages


def run_selection(p: Problem, rule: Rule, conventions: Conventions) -> Outcome:
    models = select(p.y - p.start, p.learners, rule, stages_of(p))
    last, divisor = models[-1], conventions.divisor(len(p.y))
    coefficients, risks = last.coefficients, [model.rss / divisor for model in models]
    result = {
        "selected": list(last.selected),
        "coefficients": dict(zip(p.learners, coefficients, strict=True)),
        "fitted": p.y - last.residual,
        "risk": risks[-1],
        "risks": risks,
        "tied": [model.best(rule)[1:] for model in models[:-1]],
        "exact": True,
    }
    readable = are_readable([*coefficients, *risks])
    working = {
        "rule": rule,
        "models": models,
        "derive": partial(
            _derivations.least_squares, last.y, p.learners.columns(last.selected), divisor
        ),
        "readable": readable,
        "by_hand": readable and is_by_hand(p.y, p.learners),
        "spanned": [name for name, new in last.s_new.items() if not new],
    }
    return Outcome(result, working)
