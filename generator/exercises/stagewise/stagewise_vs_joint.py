"""Two frozen stages against the least-squares refit of the same two learners."""

from collections.abc import Mapping
from functools import cached_property, lru_cache
from math import cos, sin, sqrt, tau
from typing import Any, NamedTuple

from boostdrill.answer_keys.rationals import ZERO, Q, Vec
from boostdrill.generator.dice import Dice
from boostdrill.generator.exercises.steps import squared_loss as shared
from boostdrill.generator.exercises.steps.squared_loss import Problem
from boostdrill.generator.family import Family
from boostdrill.generator.figures import Plot, Series, grid
from boostdrill.generator.learners import Learners, Name
from boostdrill.generator.solver.line_search import Step, line_search
from boostdrill.generator.solver.linear import gram
from boostdrill.generator.solver.subset_fits import joint_fit, left_by
from boostdrill.generator.work import Unsuitable, Work

_LARGEST_DETERMINANT = 4  # Past this, two learners' fits nearly always have large denominators.


def draw(dice: Dice) -> Problem:
    n, count = dice.by_level((3, 2), (dice.size(3, 4, 5), 2), (5, 3))
    a, b, *third = shared.draw_overlapping(dice, n, count)
    if not third and (a @ a) * (b @ b) - (a @ b) ** 2 > _LARGEST_DETERMINANT:
        raise Unsuitable
    learners = Learners.numbered(dice.shuffled([a, b, *third]))
    y = dice.vector(n, *dice.by_level((-6, 9), (-7, 10), (-6, 9)))
    return Problem(y, shared.draw_start(dice, n, zero=dice.level != "hard"), learners)


class _Stage(NamedTuple):
    residual: Vec
    steps: dict[Name, Step]
    drops: dict[Name, Q]


class _Fits:
    """Coefficients of every learner, zero outside the pair that the two stages take."""

    def __init__(self, r: Vec, learners: Learners, first: Name, second: Name) -> None:
        self._r, self._learners = r, learners
        self.pair = [h for h in learners if h in (first, second)]
        steps, later = _stage(r, learners).steps, _stage(r, learners, first).steps[second]
        self.separate = learners.spread({h: steps[h].beta for h in self.pair})
        self.frozen = learners.spread({first: steps[first].beta, second: later.beta})
        self._left: dict[Vec, Vec] = {}

    @cached_property
    def refit(self) -> Vec:
        """Most draws are turned away before this is needed."""
        return joint_fit(self._r, self._learners, self.pair)

    def left_by(self, weights: Vec) -> Vec:
        if (left := self._left.get(weights)) is None:
            left = self._left[weights] = left_by(self._r, self._learners, weights)
        return left


# Each mistake works the same problem again, so what it cannot change is remembered.
_fits = lru_cache(maxsize=16)(_Fits)


@lru_cache(maxsize=16)
def _stage(r: Vec, learners: Learners, after: Name | None = None) -> _Stage:
    if after:
        r = r - learners[after] * _stage(r, learners).steps[after].beta
    steps = {h: line_search(r, column) for h, column in learners.items() if h != after}
    return _Stage(r, steps, {h: step.drop for h, step in steps.items()})


def work(p: Problem, w: Work) -> None:
    w.need(len(p.learners) > 1, "Two stages take at least two learners.")
    r = shared.current_residual(p, w)
    one = w.step("one", _stage(r, p.learners))
    first = w.choose(
        "first",
        one.drops,
        asked=False,
        raw_correlation=lambda: {h: abs(step.c) for h, step in one.steps.items()},
    )
    two = w.step("two", _stage(r, p.learners, first))
    second = w.choose("second", two.drops, asked=False)
    w.need(two.drops[second], "No learner lowers the risk at stage 2.")
    fits = w.step("fits", _fits(r, p.learners, first, second))

    frozen = w.ask(
        "stagewise_coefficients",
        fits.frozen,
        stale_residual=lambda: fits.separate,
        refit_for_frozen=lambda: fits.refit,
    )
    w.trivial_if(not any(frozen))
    stagewise_left = w.step("stagewise_left", fits.left_by(frozen))
    stagewise_risk = shared.ask_risk(w, "stagewise_risk", stagewise_left)

    joint = w.ask(
        "joint_coefficients",
        fits.refit,
        separate_fits=lambda: fits.separate,
        frozen_for_refit=lambda: frozen,
    )
    w.trivial_if(not any(joint))
    joint_risk = shared.ask_risk(w, "joint_risk", w.step("joint_left", fits.left_by(joint)))
    w.ask("gap", stagewise_risk - joint_risk, combines=("stagewise_risk", "joint_risk"))
    w.require(joint_risk and fits.refit.count(ZERO) == len(p.learners) - 2)
    if len(p.learners) > 2:
        shared.require_independent(w, p.learners.values())


def figures(p: Problem, steps: Mapping[str, Any]) -> list[Plot]:
    """Contours of the risk over the coefficients of the first and the second learner chosen."""
    order = [list(p.learners).index(steps[stage]) for stage in ("first", "second")]
    (a, b), (_, d) = (
        map(float, row) for row in gram([p.learners[steps[s]] for s in ("first", "second")])
    )
    u, v = (float(steps["joint_coefficients"][j]) for j in order)
    beta_1, beta_2 = (float(steps["stagewise_coefficients"][j]) for j in order)
    path = [(0.0, 0.0), (beta_1, 0.0), (beta_1, beta_2)]
    contours = []
    for x, y in path:
        radius = sqrt(a * (x - u) ** 2 + 2 * b * (x - u) * (y - v) + d * (y - v) ** 2)
        across = [radius * sin(t) / sqrt(d - b * b / a) for t in grid(0, tau, 90)]
        along = [
            radius * cos(t) / sqrt(a) - b / a * s
            for t, s in zip(grid(0, tau, 90), across, strict=True)
        ]
        contours.append(Series("faint", [u + s for s in along], [v + s for s in across]))
    stages = Series("joined", [x for x, _ in path], [y for _, y in path], "stages")
    return [Plot("contours", [*contours, stages, Series("star", [u], [v], "joint")])]


FAMILY = Family(
    "stagewise-vs-joint",
    Problem,
    draw,
    work,
    parts=("stagewise_coefficients", "stagewise_risk", "joint_coefficients", "joint_risk", "gap"),
    mistakes=(
        "wrong-baseline",
        "raw-correlation",
        "stale-residual",
        "refit-for-frozen",
        "separate-fits",
        "frozen-for-refit",
        "risk-scale",
    ),
    core=("refit-for-frozen", "frozen-for-refit"),
    method="stagewise",
    implied={"stages": 2},
    figures=figures,
)
