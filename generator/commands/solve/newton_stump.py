"""`solve` for one stump as XGBoost grows it."""

from __future__ import annotations

from functools import partial
from typing import Any, Literal, NamedTuple

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.rationals import ONE, ZERO, Mat, Q, Vec
from boostdrill.generator.commands.solve import Method, Outcome, _derivations
from boostdrill.generator.commands.solve._fields import features
from boostdrill.generator.commands.solve._limits import (
    MOST_STUMP_DENOMINATOR_DIGITS,
    check_cells,
    check_denominators,
    check_shrinkage,
)
from boostdrill.generator.conventions import Conventions
from boostdrill.generator.learners import Learners
from boostdrill.generator.solver import derivatives
from boostdrill.generator.solver.stumps import Splits, best_indices, candidates, newton_leaf

_MOST_SPLITS_SHOWN = 12


class Problem(NamedTuple):
    y: Vec
    start: Vec
    x: Mat | None = None
    learners: Learners | None = None
    """The features as named columns, in place of `x`."""
    lambda_: Q = ONE
    gamma: Q = ZERO
    shrinkage: Q = ONE
    loss: Literal["squared", "logistic"] = "squared"
    probabilities: Vec | None = None


def run(p: Problem, conventions: Conventions) -> Outcome:
    x, names = features(p.x, p.learners)
    check_cells(x)
    if fault := derivatives.newton_fault(p.loss, p.y, p.start, p.probabilities, p.lambda_, p.gamma):
        raise InputError(fault)
    check_shrinkage(p.shrinkage)
    check_denominators(
        [*p.y, *p.start, *(p.probabilities or ())], "y and the fit", MOST_STUMP_DENOMINATOR_DIGITS
    )
    g, k = derivatives.newton_derivatives(p.loss, p.y, p.start, p.probabilities)
    table = candidates(Splits(x), g, k)
    gains = [candidate.gain(p.lambda_, conventions.gain) for candidate in table]
    root = newton_leaf(g.total(), k.total(), p.lambda_)
    result: dict[str, Any] = {"split": False, "root": root, "gain": None}
    working: dict[str, Any] = {"names": names, "g": g, "k": k, "count": len(table)}
    step = Vec.filled(len(x), root)
    if table:
        best, *tied = best_indices(gains, conventions.ties)
        stump = table[best].newton_stump(p.lambda_)
        result |= {
            "split": gains[best] > p.gamma,
            "gain": gains[best],
            "feature": stump.split.feature + 1,
            "threshold": stump.split.threshold,
            "leaves": Vec(stump[1:]),
            "tied": len(tied),
        }
        shown = [best, *sorted(range(len(table)), key=gains.__getitem__, reverse=True)]
        listed = sorted(list(dict.fromkeys(shown))[:_MOST_SPLITS_SHOWN])
        working |= {"best": table[best], "listed": [(table[i], gains[i]) for i in listed]}
        step = stump.predictions(x) if result["split"] else step
    current = derivatives.current_probabilities(len(x), p.probabilities)
    before = p.start if p.loss == "squared" else map(derivatives.log_odds, current)
    result["fitted"] = [f + p.shrinkage * s for f, s in zip(before, step, strict=True)]
    split, fit = (
        stump.split if result["split"] else None,
        p.start if p.loss == "squared" else current,
    )
    working["derive"] = partial(_derivations.leaves, x, split, p.y, fit, p.lambda_, p.loss)
    return Outcome(result, working)


METHOD = Method(Problem, run)
