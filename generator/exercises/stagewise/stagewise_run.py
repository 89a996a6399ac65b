"""Several shrunk stages, in which a learner may be chosen again."""

from collections.abc import Mapping
from typing import NamedTuple

from boostdrill.generator.exercises.steps import squared_loss as shared
from boostdrill.generator.exercises.steps.settings import need_shrinkage, need_stages
from boostdrill.generator.family import ONE, ZERO, Dice, Learners, Name, Q, Vec, Work
from boostdrill.generator.solver.line_search import Step
from boostdrill.generator.solver.subset_fits import joint_fit, left_by

CORE = ("forgot-shrinkage", "step-for-total")
METHOD = "stagewise"
_MOST_STAGES = 4


class Problem(NamedTuple):
    y: Vec
    start: Vec
    learners: Learners
    stages: int
    shrinkage: Q = ONE


class Stage(NamedTuple):
    before: Vec
    searches: Mapping[Name, Step]
    learner: Name
    step: Q
    after: Vec


def draw(dice: Dice) -> Problem:
    n, count, stages = dice.by_level((3, 2, 2), (dice.size(3, 4), 3, 3), (4, 3, 4))
    start = shared.draw_start(dice, n, zero=dice.level != "hard")
    # Each half step may halve the residual's entries twice, so they start even.
    low, high, unit = dice.by_level((-5, 8, 2), (-7, 10, 2), (-4, 5, 4))
    y = start + dice.vector(n, low, high) * unit
    learners = Learners.numbered(dice.shuffled(shared.draw_overlapping(dice, n, count)))
    return Problem(y, start, learners, stages, Q(1, 2))


def work(p: Problem, w: Work) -> None:
    w.need(len(p.learners) > 1, "A run takes at least two learners.")
    need_stages(w, p.stages, 2, _MOST_STAGES)
    need_shrinkage(w, p.shrinkage)
    r = target = shared.current_residual(p, w)
    is_shrunk = p.shrinkage != 1
    shrinkage = ONE if is_shrunk and w.makes("forgot_shrinkage") else p.shrinkage
    shrinks_fit = is_shrunk and w.makes("shrunk_everything")
    totals = dict.fromkeys(p.learners, ZERO)
    taken: list[Stage] = w.step("taken", [])
    lengths = shared.squared_lengths(w, p.learners)
    for m in range(1, p.stages + 1):
        before = target if w.makes("stale_residual") else r
        searches = shared.search_each(w, before, p.learners, lengths)
        stage = _take_stage(p, w, m, before, searches, shrinkage, taken)
        taken.append(stage)
        if shrinks_fit:
            totals = {h: shrinkage * total for h, total in totals.items()}
            target = p.y - (p.y - target) * shrinkage
        totals[stage.learner] += stage.step
        r = left_by(target, p.learners, Vec(totals.values())) if shrinks_fit else stage.after
    last_steps = {stage.learner: stage.step for stage in taken}
    has_repeat = len(last_steps) < p.stages
    w.require(all(totals[h] for h in last_steps))
    w.require(w.level == "easy" or (has_repeat and len(last_steps) > 1))

    weights = w.ask(
        "coefficients",
        Vec(totals.values()),
        step_for_total=(lambda: p.learners.spread(last_steps)) if has_repeat else None,
        refit_for_frozen=lambda: joint_fit(target, p.learners, last_steps),
    )
    w.trivial_if(not any(weights))

    def other_sums() -> list[Q]:
        """From the last stage's residual, and by the reduction formula at each stage."""
        drops = [s.step**2 * s.searches[s.learner].s * (2 / shrinkage - 1) for s in taken]
        return [r @ r, target @ target - sum(drops)]

    w.require(shared.ask_risk(w, "risk", left_by(target, p.learners, weights), other_sums))
    shared.require_independent(w, p.learners.values())


def _take_stage(
    p: Problem,
    w: Work,
    m: int,
    r: Vec,
    searches: Mapping[Name, Step],
    shrinkage: Q,
    taken: list[Stage],
) -> Stage:
    drops = {h: search.drop for h, search in searches.items()}
    w.need(any(drops.values()), f"No learner lowers the risk at stage {m}.")
    learner = w.choose(
        f"learner_{m}",
        drops,
        raw_correlation=lambda: {h: abs(search.c) for h, search in searches.items()},
        no_repeats=lambda: {h: drops[h] for h in drops if all(h != s.learner for s in taken)},
    )
    step = shrinkage * searches[learner].beta
    w.require(step.denominator <= 2)
    if m == 1 and p.stages < _MOST_STAGES:
        step = w.ask("step_1", step)
        w.trivial_if(step == 0)
    return Stage(r, searches, learner, step, w.step("residual", r - p.learners[learner] * step))
