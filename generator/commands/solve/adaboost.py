"""`adaboost`: rounds of AdaBoost with stumps, exactly while the fractions allow."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from operator import ne
from typing import Any, NamedTuple

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.rationals import Mat, Q, Vec
from boostdrill.generator.commands.solve import Method, Outcome, _derivations
from boostdrill.generator.commands.solve._fields import features, two_classes
from boostdrill.generator.commands.solve._limits import MOST_STAGES
from boostdrill.generator.conventions import Conventions
from boostdrill.generator.learners import Learners
from boostdrill.generator.solver import adaboost as ada
from boostdrill.generator.solver.stumps import Stump

MOST_WORK = 5_000_000
"""Rounds times rows times features."""

_POINTS_BY_HAND, _FEATURES_BY_HAND, _ROUNDS_BY_HAND = 12, 4, 5
_TIED_VOTE = 1e-11


class Problem(NamedTuple):
    y: Vec
    x: Mat | None = None
    learners: Learners | None = None
    """Named features, in place of the rows `x`."""
    stages: int = 1


def run(p: Problem, conventions: Conventions) -> Outcome:
    x, _ = features(p.x, p.learners)
    most = min(MOST_STAGES, MOST_WORK // (len(p.y) * len(x[0])))
    if not 1 <= p.stages <= most:
        raise InputError(
            f"With data of {len(p.y):,} by {len(x[0]):,}, stages must be from 1 to "
            f"{most:,}, not {p.stages:,}."
        )
    y = two_classes(p.y)
    rounds, weights, stopped, is_exact = ada.run(x, y, p.stages, conventions.ties)
    errors = [r.error for r in rounds]
    votes = list(_votes(rounds, y))
    fitted = votes[-1] if votes else [1] * len(y)
    training_errors = [Q(sum(map(ne, y, vote)), len(y)) for vote in votes]
    scale = float(ada.alpha_scale(conventions.alpha))
    result: dict[str, Any] = {
        "stumps": [_summary(r.stump) | {"tied": list(map(_summary, r.tied))} for r in rounds],
        "errors": errors if is_exact else list(map(float, errors)),
        # A stump without error has an infinite alpha, which JSON cannot hold.
        "alphas": [
            None if not e else ada.alpha(e, conventions.alpha) if is_exact else scale * _log_odds(e)
            for e in errors
        ],
        "weights": weights if is_exact else list(map(float, weights)),
        "fitted": fitted,
        "training_errors": training_errors,
        "bound": math.prod(2 * math.sqrt(e * (1 - e)) for e in errors),
        "stopped": stopped,
        "exact": is_exact,
    }
    is_by_hand = (
        is_exact
        and len(y) <= _POINTS_BY_HAND
        and len(x[0]) <= _FEATURES_BY_HAND
        and len(rounds) <= _ROUNDS_BY_HAND
    )
    replayed = ada.replay(len(y), [r.missed for r in rounds])
    history = [after for _, after in replayed] if is_by_hand else None

    def derive(index: int) -> _derivations.Minimum | None:
        before = [ada.equal_weights(len(y)), *(history or ())][index]
        predicted = rounds[index].stump.predictions(x)
        return _derivations.alpha(y, predicted, before, ada.alpha_scale(conventions.alpha))

    working = {
        "x": x,
        "labels": y,
        "rounds": rounds,
        "history": history,
        "derive": derive,
        "heaviest": sorted(range(len(y)), key=lambda i: -weights[i])[:5],
    }
    return Outcome(result, working)


def _log_odds(error: Q) -> float:
    """Without the loss of digits that odds near 1 would bring."""
    return math.log1p(ada.odds(error) - 1)


def _votes(rounds: Sequence[ada.Round], y: Vec) -> Iterator[list[int]]:
    """The ensemble's predictions after each round. A tied vote goes to +1."""
    signs, margins = [int(label) for label in y], [0.0] * len(y)
    for r in rounds:
        step = _log_odds(r.error) if r.error else math.inf
        margins = [
            m - step if miss else m + step for m, miss in zip(margins, r.missed, strict=True)
        ]
        yield [1 if m * sign >= -_TIED_VOTE else -1 for m, sign in zip(margins, signs, strict=True)]


def _summary(stump: Stump) -> dict[str, Any]:
    feature, threshold = stump.split
    return {"feature": feature + 1, "threshold": threshold, "left": int(stump.left)}


METHOD = Method(Problem, run)
