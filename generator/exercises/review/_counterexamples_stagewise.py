"""For each concept of stagewise fitting, small data that refute its false statement, worked out."""

from collections.abc import Sequence
from itertools import islice
from typing import Any, TypeAlias

from boostdrill.answer_keys.closed_forms import polynomial
from boostdrill.answer_keys.rationals import ONE, Q, Vec
from boostdrill.generator.learners import Learners
from boostdrill.generator.solver.line_search import line_search
from boostdrill.generator.solver.linear import least_squares
from boostdrill.generator.solver.regression_losses import SQUARED
from boostdrill.generator.solver.stagewise import Stage, stages

Example: TypeAlias = dict[str, Any]

_BOUNDS = (-ONE, ONE)


def vectors(*rows: Sequence[int]) -> list[Vec]:
    return [Vec.of(row) for row in rows]


def rss(residual: Vec) -> Q:
    return residual @ residual


def _two_stages(r: Vec, *columns: Vec, shrinkage: Q = ONE) -> list[Stage]:
    return list(islice(stages(SQUARED, r, Learners.numbered(columns), shrinkage), 2))


def _two_learners(r: Vec, h_1: Vec, h_2: Vec) -> Example:
    return {"r": r, "h_1": h_1, "h_2": h_2, "one": line_search(r, h_1), "two": line_search(r, h_2)}


def baseline() -> Example:
    y, h, start = vectors((3, 1), (1, 1), (2, 0))
    claimed, found = (line_search(r, h).beta for r in (y, y - start))
    return {"y": y, "h": h, "start": start, "claimed": claimed, "found": found}


def risk_scale() -> Example:
    r, h = vectors((3, 1), (1, 1))
    c, s, beta, _ = line_search(r, h)
    curve = polynomial(rss(r), -2 * c, s)
    return {"r": r, "h": h, "curve": curve, "claimed": 2 * beta, "found": beta}


def zero_learner() -> Example:
    (r, h), beta = vectors((3, 1), (0, 0)), 5
    return {"r": r, "h": h, "beta": beta, "at_zero": rss(r), "found": rss(r - h * beta)}


def rescaling() -> Example:
    r, h = vectors((3, 1), (1, 1))
    claimed, found = (line_search(r, learner).beta for learner in (h, h * 2))
    return {"r": r, "h": h, "doubled": h * 2, "claimed": claimed, "found": found}


def ranking() -> Example:
    return _two_learners(*vectors((3, 2), (2, 0), (1, 1)))


def coefficient_size() -> Example:
    return _two_learners(*vectors((2, 2), (1, 0), (1, 1)))


def negative_product() -> Example:
    r, h = vectors((-3, 1), (1, 1))
    return {"r": r, "h": h, "step": line_search(r, h)}


def unit_step() -> Example:
    r, h = vectors((1, 0, 0), (1, 1, 1))
    return {"r": r, "h": h, "beta": line_search(r, h).beta, "before": rss(r), "after": rss(r - h)}


def progress() -> Example:
    both = _two_learners(*vectors((0, 0, 2), (1, 0, 0), (1, 1, 0)))
    return {**both, "found": max(both["one"].drop, both["two"].drop), "rss": rss(both["r"])}


def second_search() -> Example:
    r, h = vectors((3, 1), (1, 1))
    beta = line_search(r, h).beta
    left = r - h * beta
    return {"r": r, "h": h, "left": left, "claimed": beta, "found": line_search(left, h).beta}


def repeats() -> Example:
    r, h_1, h_2 = vectors((6, 2), (1, 0), (1, 1))
    first, second = _two_stages(r, h_1, h_2)
    return {
        **_two_learners(r, h_1, h_2),
        "frozen": Vec((first.step, second.step)),
        "left": second.residual,
        "found": line_search(second.residual, h_1).drop,
    }


def shrunk_repeat() -> Example:
    r, h_1, h_2 = vectors((4, 1), (1, 0), (0, 1))
    left = _two_stages(r, h_1, h_2, shrinkage=Q(1, 2))[0].residual
    return {**_two_learners(left, h_1, h_2), "r": r, "left": left}


def refit() -> Example:
    staged = repeats()
    joint, left, _ = least_squares((staged["h_1"], staged["h_2"]), staged["r"])
    return {**staged, "joint": joint, "claimed": rss(staged["left"]), "found": rss(left)}


def separate_fits() -> Example:
    both = refit()
    return {**both, "claimed": Vec((both["one"].beta, both["two"].beta)), "found": both["joint"]}


def best_pair() -> Example:
    r, *columns = vectors((4, 2, 0), (2, 1, 1), (1, 0, 0), (0, 1, 0))
    learners = Learners.numbered(columns)
    first, second = (stage.learner for stage in _two_stages(r, *columns))
    pairs = ((learners[first], learners[second]), tuple(columns[1:]))
    claimed, found = (rss(least_squares(pair, r).residual) for pair in pairs)
    named: Example = {str(name): h for name, h in learners.items()}
    return {**named, "r": r, "first": first, "second": second, "claimed": claimed, "found": found}


def shrunk_gain() -> Example:
    r, h = vectors((3, 1), (1, 1))
    step = line_search(r, h)
    found = rss(r) - rss(r - h * step.beta / 2)
    return {"r": r, "h": h, "full": step.drop, "claimed": step.drop / 2, "found": found}


def clipping() -> Example:
    r, h = vectors((3, 1), (1, 1))
    free, found = (line_search(r, h, bounds).beta for bounds in (None, _BOUNDS))
    after = rss(r - h * found)
    return {"r": r, "h": h, "free": free, "found": found, "before": rss(r), "after": after}


def bounded_gain() -> Example:
    r, *pair = vectors((5, 1), (1, 0), (2, 2))
    free, bounded = ([line_search(r, h, bounds).drop for h in pair] for bounds in (None, _BOUNDS))
    return {**_two_learners(r, *pair), "free": free, "bounded": bounded}
