"""Several shrunk stages, in which a learner may be chosen again."""

from typing import NamedTuple

from boostdrill.generator.exercises.steps import settings
from boostdrill.generator.exercises.steps import squared_loss as shared
from boostdrill.generator.family import ONE, ZERO, Dice, Learners, Name, Q, Vec, Work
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
    searches: shared.Searches
    learner: Name
    step: Q
    after: Vec


def draw(dice: Dice) -> Problem:
    n, count, stages = dice.by_level((3, 2, 2), (dice.size(3, 4), 3, 3), (4, 3, 4))
    start = shared.draw_start(dice, n, hard_only=True)
    # Each half step may halve the residual's entries twice, so they start even.
    low, high, unit = dice.by_level((-5, 8, 2), (-7, 10, 2), (-4, 5, 4))
    y = start + dice.vector(n, low, high) * unit
    learners = Learners.numbered(dice.shuffled(shared.draw_overlapping(dice, n, count)))
    return Problem(y, start, learners, stages, Q(1, 2))


def work(p: Problem, w: Work) -> None:
    w.need(len(p.learners) > 1, "A run takes at least two learners.")
    settings.need_stages(w, p.stages, 2, _MOST_STAGES)
    settings.need_shrinkage(w, p.shrinkage)
    r = target = shared.current_residual(w, p.y, p.start)
    shrinkage = settings.shrinkage_used(w, p.shrinkage)
    shrinks_fit = p.shrinkage != 1 and w.makes("shrunk_everything")
    totals = dict.fromkeys(p.learners, ZERO)
    taken: list[Stage] = w.step("taken", [])
    lengths = shared.squared_lengths(w, p.learners)
    for m in range(1, p.stages + 1):
        before = target if w.makes("stale_residual") else r
        searches = shared.search_each(w, before, p.learners, lengths)
        learner = _choose(w, m, searches, [stage.learner for stage in taken])
        step = shrinkage * searches[learner].beta
        w.require(step.denominator <= 2)
        if m == 1 and p.stages < _MOST_STAGES:
            step = w.ask("step_1", step)
            w.trivial_if(step == 0)
        r = w.step("residual", before - p.learners[learner] * step)
        taken.append(Stage(before, searches, learner, step, r))
        if shrinks_fit:
            totals = {h: shrinkage * total for h, total in totals.items()}
            target = p.y - (p.y - target) * shrinkage
        totals[learner] += step
        r = left_by(target, p.learners, Vec(totals.values())) if shrinks_fit else r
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


def _choose(w: Work, m: int, searches: shared.Searches, used: list[Name]) -> Name:
    return shared.best_learner(
        w,
        f"learner_{m}",
        searches,
        stage=m,
        raw_correlation=lambda: shared.correlations(searches),
        no_repeats=lambda: shared.drops(shared.without(searches, used)),
    )
