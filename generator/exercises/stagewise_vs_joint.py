"""Two frozen stages against the least-squares refit of the same two learners."""

from collections.abc import Mapping
from functools import cache
from itertools import product
from math import cos, sin, sqrt, tau
from typing import Any

from boostdrill.answer_keys.rationals import ZERO, Vec
from boostdrill.generator.dice import Dice
from boostdrill.generator.exercises import _stagewise as shared
from boostdrill.generator.exercises._stagewise import Problem
from boostdrill.generator.family import Family
from boostdrill.generator.figures import Plot, Series, grid
from boostdrill.generator.learners import Learners
from boostdrill.generator.solver.line_search import line_search, line_searches
from boostdrill.generator.solver.linear import gram, least_squares
from boostdrill.generator.work import Work


@cache
def _columns(n: int) -> list[Vec]:
    """Learners of squared length 1, 2 or 4, which keep the fractions small."""
    return [
        Vec.of(h)
        for h in product((-1, 0, 1), repeat=n)
        if n - h.count(0) in (1, 2, 4) and sum(h) >= 0
    ]


def draw(dice: Dice) -> Problem:
    n, count = dice.by_level((3, 2), (dice.size(3, 4, 5), 2), (5, 3))
    columns = [dice.pick(_columns(n)) for _ in range(count)]
    while columns[0] @ columns[1] == 0:  # Orthogonal learners leave no gap; most pairs overlap.
        columns[1] = dice.pick(_columns(n))
    y = dice.vector(n, *dice.by_level((-6, 9), (-7, 10), (-6, 9)))
    start = shared.draw_start(dice, n, zero=dice.level != "hard")
    return Problem(y, start, Learners.numbered(dice.shuffled(columns)))


def work(p: Problem, w: Work) -> None:
    w.need(len(p.learners) > 1, "Two stages take at least two learners.")
    r = shared.current_residual(p, w)
    steps_1 = w.step("steps_1", line_searches(r, p.learners))
    first = w.choose(
        "first",
        {h: step.drop for h, step in steps_1.items()},
        asked=False,
        raw_correlation=(lambda: {h: abs(step.c) for h, step in steps_1.items()})
        if len({step.s for step in steps_1.values()}) > 1
        else None,
    )
    r_1 = w.step("r_1", r - steps_1[first].beta * p.learners[first])
    steps_2 = w.step(
        "steps_2", {h: line_search(r_1, p.learners[h]) for h in p.learners if h != first}
    )
    second = w.choose("second", {h: step.drop for h, step in steps_2.items()}, asked=False)
    w.need(steps_2[second].drop, "No learner lowers the risk at stage 2.")
    pair = w.step("pair", [h for h in p.learners if h in (first, second)])
    columns = tuple([p.learners[h] for h in pair])

    def spread(weights: Any) -> Vec:
        by_name = dict(zip(pair, weights, strict=True))
        return Vec([by_name.get(h, ZERO) for h in p.learners])

    def separately() -> Vec:
        return spread(steps_1[h].beta for h in pair)

    def left_by(weights: Vec) -> Vec:
        w.trivial_if(not any(weights))
        left = r
        for weight, learner in zip(weights, p.learners.values(), strict=True):
            left = left - learner * weight if weight else left
        return left

    frozen = w.ask(
        "stagewise_coefficients",
        spread([(steps_1 if h == first else steps_2)[h].beta for h in pair]),
        stale_residual=separately,
        refit_for_frozen=lambda: spread(least_squares(columns, r).coefficients),
    )
    stagewise_risk = shared.ask_risk(w, "stagewise_risk", w.step("stagewise_left", left_by(frozen)))
    refit = least_squares(columns, r).coefficients
    w.require(all(refit))
    joint = w.ask(
        "joint_coefficients",
        spread(refit),
        separate_fits=separately,
        frozen_for_refit=lambda: frozen,
    )
    joint_risk = shared.ask_risk(w, "joint_risk", w.step("joint_left", left_by(joint)))
    w.require(joint_risk)
    w.ask("gap", stagewise_risk - joint_risk, combines=("stagewise_risk", "joint_risk"))
    if w.drawing and len(p.learners) > len(pair):
        w.require(least_squares(tuple(p.learners.values()), r).is_unique)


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
