"""`solve` by L2 boosting with regression stumps."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.rationals import ONE, ZERO, Mat, Q, Vec
from boostdrill.generator.commands.solve import Method, Outcome, _derivations
from boostdrill.generator.commands.solve._fields import features
from boostdrill.generator.commands.solve._limits import (
    MOST_STAGES,
    MOST_STUMP_DENOMINATOR_DIGITS,
    check_cells,
    check_denominators,
    check_shrinkage,
)
from boostdrill.generator.conventions import Conventions
from boostdrill.generator.learners import Learners
from boostdrill.generator.solver.stumps import Round, Splits, boost, candidates, first_fit

MOST_CELLS_TIMES_STAGES = 20_000_000
MOST_ROWS_TIMES_STAGES_SQUARED = 1_000_000_000
"""Each round adds digits to every residual."""
MOST_SHRINKAGE_DENOMINATOR = 1_000_000

_MOST_WORKED_ROWS, _MOST_WORKED_SPLITS, _MOST_WORKED_STAGES = 12, 24, 5
_LONGEST_EXACT = 10**1000


class Problem(NamedTuple):
    y: Vec
    x: Mat | None = None
    learners: Learners | None = None
    """The features as named columns, in place of `x`."""
    stages: int = 1
    shrinkage: Q = ONE
    start: Q | None = None
    """A constant, in place of the one that the convention `start` names."""
    new: Mat | None = None
    validation_x: Mat | None = None
    validation_y: Vec | None = None


def run(p: Problem, conventions: Conventions) -> Outcome:
    x, names = features(p.x, p.learners)
    check_cells(x)
    _check(p, len(names))
    n, divisor = len(p.y), conventions.divisor(len(p.y))
    start = first_fit(p.y, conventions.start) if p.start is None else p.start
    rounds, fitted = boost(x, p.y, Vec.filled(n, start), p.stages, p.shrinkage, conventions.ties)
    residual = p.y - Vec.filled(n, start)
    risks = [rss / divisor for rss in (residual @ residual, *[r.rss for r in rounds])]
    is_exact = all(value.denominator < _LONGEST_EXACT for value in (*fitted, *risks))

    def written(value: Q) -> Q | str:
        """Programs refuse very long numbers; Python does past 4,300 digits."""
        return value if is_exact else repr(float(value))

    result: dict[str, Any] = {
        "exact": is_exact,
        "start": start,
        "fitted": list(map(written, fitted)),
        "risk": written(risks[-1]),
        "stumps": [
            {
                "feature": stump.split.feature + 1,
                "threshold": stump.split.threshold,
                "left": written(stump.left),
                "right": written(stump.right),
                "tied": len(tied),
                "risk": written(risk),
            }
            for (stump, tied, _), risk in zip(rounds, risks[1:], strict=True)
        ],
    }
    if p.new:
        result["predictions"] = list(map(written, _fits(p, p.new, start, rounds)[-1]))
    if p.validation_x and p.validation_y:
        errors = [p.validation_y - fit for fit in _fits(p, p.validation_x, start, rounds)]
        held_out = [e @ e / conventions.divisor(len(e)) for e in errors]
        result["validation_risks"] = list(map(written, held_out))
        result["best_stage"] = held_out.index(min(held_out))
    working = {"rows": x, "names": names, "rounds": rounds, "risks": risks}
    # Under squared loss, a Newton leaf without a penalty is the least-squares leaf.
    derive = partial(_derivations.leaves, x, fit=Vec.filled(n), lambda_=ZERO, loss="squared")
    return Outcome(
        result, {**working, "derive": derive, "searches": _searches(p, x, start, rounds)}
    )


def _check(p: Problem, width: int) -> None:
    check_shrinkage(p.shrinkage)
    if p.shrinkage.denominator > MOST_SHRINKAGE_DENOMINATOR:
        raise InputError("shrinkage may have at most 6 decimals.")
    for name, rows in (("new", p.new), ("validation_x", p.validation_x)):
        if rows and len(rows[0]) != width:
            raise InputError(f"{name} must be a list of rows, each with {width} values.")
    if len(p.validation_x or ()) != len(p.validation_y or ()):
        raise InputError("validation_x and validation_y must have one length.")
    check_denominators([*p.y, *(p.validation_y or ())], "y", MOST_STUMP_DENOMINATOR_DIGITS)
    # Predictions are kept in lowest terms, which takes far longer than a training row does.
    count = len(p.y) + 50 * (len(p.new or ()) + len(p.validation_y or ()))
    # With a constant response, every split ties in every round and is worked exactly.
    cells = len(p.y) * width * (50 if len(set(p.y)) == 1 else 1)
    most = min(
        MOST_STAGES,
        MOST_CELLS_TIMES_STAGES // cells,
        int((MOST_ROWS_TIMES_STAGES_SQUARED / count) ** 0.5),
    )
    if p.stages > most:
        raise InputError(f"stages: the limit for data of this size is {most:,}.")


def _fits(p: Problem, rows: Mat, start: Q, rounds: Sequence[Round]) -> list[Vec]:
    """The predictions for these rows at the start and after each round."""
    fits = [Vec.filled(len(rows), start)]
    for stump, _, _ in rounds:
        shrunk = stump._replace(left=p.shrinkage * stump.left, right=p.shrinkage * stump.right)
        fits.append(fits[-1] + shrunk.predictions(rows))
    return fits


def _searches(p: Problem, x: Mat, start: Q, rounds: Sequence[Round]) -> list[Any]:
    """Each round's residuals and candidates, if the problem is small enough to follow by hand."""
    if len(x) > _MOST_WORKED_ROWS or len(rounds) > _MOST_WORKED_STAGES:
        return []
    splits = Splits(x)
    if len(splits.all) > _MOST_WORKED_SPLITS:
        return []
    residuals = [p.y - fit for fit in _fits(p, x, start, rounds)[:-1]]
    return [(r, candidates(splits, r)) for r in residuals]


METHOD = Method(Problem, run)
