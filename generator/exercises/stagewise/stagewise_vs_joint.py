"""Two frozen stages against the least-squares refit of the same two learners."""

from math import cos, sin, sqrt, tau
from typing import NamedTuple

from boostdrill.generator.exercises.steps import squared_loss as shared
from boostdrill.generator.exercises.steps.squared_loss import Problem
from boostdrill.generator.family import ZERO, Dice, Learners, Mat, Name, Q, Unsuitable, Vec, Work
from boostdrill.generator.figures import Plot, Series, Steps, grid
from boostdrill.generator.solver.line_search import Step
from boostdrill.generator.solver.linear import gram, solve_system
from boostdrill.generator.solver.subset_fits import left_by

CORE = ("refit-for-frozen", "frozen-for-refit")
METHOD = "stagewise"
IMPLIED = {"stages": 2}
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


def _stage(w: Work, r: Vec, learners: Learners, lengths: Vec, used: Name | None = None) -> _Stage:
    steps = shared.search_each(w, r, learners, lengths)
    steps.pop(used, None)  # type: ignore[arg-type]
    return _Stage(r, steps, {h: step.drop for h, step in steps.items()})


class _Fits(NamedTuple):
    """Coefficients of every learner, zero outside the pair that the two stages take."""

    pair: list[Name]
    separate: Vec
    frozen: Vec
    refit: Vec


def _fits(learners: Learners, one: _Stage, two: _Stage, first: Name, second: Name) -> _Fits:
    pair = [h for h in learners if h in (first, second)]
    a, b = (one.steps[h] for h in pair)
    overlap = learners[first] @ learners[second]
    refit, _ = solve_system(Mat([Vec([a.s, overlap]), Vec([overlap, b.s])]), Vec([a.c, b.c]))
    return _Fits(
        pair,
        learners.spread({pair[0]: a.beta, pair[1]: b.beta}),
        learners.spread({first: one.steps[first].beta, second: two.steps[second].beta}),
        learners.spread(dict(zip(pair, refit, strict=True))),
    )


def work(p: Problem, w: Work) -> None:
    w.need(len(p.learners) > 1, "Two stages take at least two learners.")
    r = shared.current_residual(p, w)
    lengths = shared.squared_lengths(w, p.learners)
    one = w.step("one", _stage(w, r, p.learners, lengths))
    first = w.choose(
        "first",
        one.drops,
        asked=False,
        raw_correlation=lambda: {h: abs(step.c) for h, step in one.steps.items()},
    )
    after_one = w.step("residual", r - p.learners[first] * one.steps[first].beta)
    two = w.step("two", _stage(w, after_one, p.learners, lengths, first))
    second = w.choose("second", two.drops, asked=False)
    w.need(two.drops[second], "No learner lowers the risk at stage 2.")
    fits = w.step("fits", _fits(p.learners, one, two, first, second))

    frozen = w.ask(
        "stagewise_coefficients",
        fits.frozen,
        stale_residual=lambda: fits.separate,
        refit_for_frozen=lambda: fits.refit,
    )
    w.trivial_if(not any(frozen))

    def stagewise_sums() -> list[Q]:
        """From the second stage's residual, and by the reduction formula at each stage."""
        betas = dict(zip(p.learners, frozen, strict=True))
        left = after_one - p.learners[second] * betas[second]
        drops = (
            shared.reductions(betas[h], at.steps[h]) for h, at in ((first, one), (second, two))
        )
        return [left @ left, *(r @ r - a - b for a, b in zip(*drops, strict=True))]

    stagewise_left = w.step("stagewise_left", left_by(r, p.learners, frozen))
    stagewise_risk = shared.ask_risk(w, "stagewise_risk", stagewise_left, stagewise_sums)

    joint = w.ask(
        "joint_coefficients",
        fits.refit,
        separate_fits=lambda: fits.separate,
        frozen_for_refit=lambda: frozen,
    )
    w.trivial_if(not any(joint))
    joint_risk = shared.ask_risk(
        w,
        "joint_risk",
        w.step("joint_left", left_by(r, p.learners, joint)),
        lambda: [r @ r - joint @ Vec([step.c for step in one.steps.values()])],
    )
    w.ask("gap", stagewise_risk - joint_risk, combines=("stagewise_risk", "joint_risk"))
    w.require(joint_risk and fits.refit.count(ZERO) == len(p.learners) - 2)
    if len(p.learners) > 2:
        shared.require_independent(w, p.learners.values())


def figures(p: Problem, steps: Steps) -> list[Plot]:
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
