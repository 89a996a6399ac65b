"""The lasso, least angle regression and forward stagewise paths."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.rationals import Q, Vec
from boostdrill.generator.commands.solve import Method, Outcome
from boostdrill.generator.commands.solve._refitting import are_readable, check_size, is_by_hand
from boostdrill.generator.conventions import Conventions
from boostdrill.generator.learners import Learners
from boostdrill.generator.solver.linear import are_independent
from boostdrill.generator.solver.paths import Knot, Rule, coefficients_at, knots, small_steps

MOST_KNOTS = 500
MOST_KNOT_DIGITS = 2_000
MOST_COLUMNS = 200
_RULES: Mapping[str, Rule] = {
    "lasso-path": "lasso",
    "lar-path": "lar",
    "stagewise-path": "stagewise",
}
_MOST_KNOTS_IN_FULL = 20


class Problem(NamedTuple):
    method: Literal["lasso-path", "lar-path", "stagewise-path"]
    y: Vec
    start: Vec
    learners: Learners
    lambda_: Q | None = None
    epsilon: Q | None = None
    stages: int | None = None


def run(p: Problem, conventions: Conventions) -> Outcome:
    rule, target = _RULES[p.method], p.y - p.start
    _check(p, rule)
    path = list[Knot]()
    for knot in knots(p.learners.values(), target, rule):
        path.append(knot)
        if len(path) > MOST_KNOTS or knot.lambda_.denominator >= 10**MOST_KNOT_DIGITS:
            raise InputError(
                f"The exact path passes the limit of {MOST_KNOTS} knots, or of "
                f"{MOST_KNOT_DIGITS:,} digits in a knot. Use fewer columns."
            )

    def named(coefficients: Vec) -> dict[Any, Q]:
        return dict(zip(p.learners, coefficients, strict=True))

    rows = _knot_summaries(p, path, target @ target, conventions.divisor(len(target)))
    result: dict[str, Any] = {
        "knots": [
            {"lambda": knot.lambda_, "coefficients": named(knot.coefficients), **row}
            for knot, row in zip(path, rows, strict=True)
        ],
        "independent": are_independent(list(p.learners.values())),
    }
    if p.lambda_ is not None:
        result["coefficients"] = named(coefficients_at(path, p.lambda_))
    if p.epsilon and p.stages:
        steps = small_steps(p.learners.values(), target, p.epsilon, p.stages)
        result["small_steps"] = named(steps[-1].coefficients if steps else path[0].coefficients)
    readable = are_readable(x for knot in path for x in (knot.lambda_, *knot.coefficients))
    last, count = len(path) - 1, min(len(path) - 1, _MOST_KNOTS_IN_FULL)
    working = {
        "rule": rule,
        "path": path,
        "readable": readable,
        "by_hand": readable and is_by_hand(p.y, p.learners),
        "shown": [last * i // count for i in range(1, count + 1)],
        "used": [j for j in range(len(p.learners)) if any(k.coefficients[j] for k in path)],
    }
    return Outcome(result, working)


def _check(p: Problem, rule: Rule) -> None:
    if p.lambda_ is not None and p.lambda_ < 0:
        raise InputError("lambda must not be negative.")
    if p.epsilon is not None or p.stages is not None:
        if rule != "stagewise":
            raise InputError(f"{p.method} takes no stages or epsilon: it gives the whole path.")
        if not (p.epsilon and p.stages and p.epsilon > 0):
            raise InputError("Give a positive epsilon and stages together, or neither.")
    if len(p.learners) > MOST_COLUMNS:
        raise InputError(f"A path takes at most {MOST_COLUMNS} learners, not {len(p.learners):,}.")
    check_size(p.y - p.start, p.learners, len(p.learners), "Use fewer columns or rows.")


def _knot_summaries(
    p: Problem, path: Sequence[Knot], total: Q, divisor: int
) -> list[dict[str, Any]]:
    """At each knot, the risk and the learners that start or stop moving."""
    names, rows = list(p.learners), []
    for before, knot in zip([path[-1], *path], path, strict=False):
        moves = list(zip(names, before.d, knot.d, strict=True)) if knot.lambda_ else []
        rows.append(
            {
                "risk": (total - knot.coefficients @ (path[0].c + knot.c)) / divisor,
                "starts": [name for name, old, new in moves if new and not old],
                "stops": [name for name, old, new in moves if old and not new],
            }
        )
    return rows


METHOD = Method(Problem, run)
