"""A greedy step whose bounds change the winner, beside a learner that may be zero."""

from operator import attrgetter
from typing import NamedTuple

from boostdrill.generator.exercises.steps import squared_loss as shared
from boostdrill.generator.family import ZERO, Dice, Learners, Q, Vec, Work
from boostdrill.generator.solver.line_search import Bounds, best_step, clip

CORE = ("ignored-bounds", "clipped-after-ranking")
METHOD = "stagewise"
IMPLIED = {"stages": 1}
_NO_LEARNER = "none"


class Problem(NamedTuple):
    y: Vec
    start: Vec
    learners: Learners
    bounds: tuple[Q | None, Q | None]


def draw(dice: Dice) -> Problem:
    n, count = dice.by_level((3, 2), (4, 4), (5, 4))
    if dice.trap == "zero-learner" and dice.level == "easy":
        count += 1
    low, high = dice.by_level((-1, 2), (-1, 1), (-2, 2))
    columns = [dice.vector(n, low, high) for _ in range(count)]
    # As often no zero learner as a zero learner in any one place.
    if count > 2 and dice.size(False, *[True] * count):
        columns[dice.integer(0, count - 1)] = Vec.filled(n)
    start = shared.draw_start(dice, n)
    return Problem(dice.vector(n, -6, 9), start, Learners.numbered(columns), _draw_bounds(dice))


def _draw_bounds(dice: Dice) -> Bounds:
    if dice.level == "hard":
        return Q(-dice.integer(1, 5), 2), Q(dice.integer(1, 5), 2)
    limit = Q(dice.integer(1, 4))
    return dice.pick([(-limit, limit), (-limit, limit), (ZERO, limit), (ZERO, None)])


def work(p: Problem, w: Work) -> None:
    low, high = p.bounds
    w.need(len(p.learners) > 1, "A choice takes at least two learners.")
    w.need(p.bounds != (None, None), "A constrained step needs a bound.")
    w.need((low or 0) <= 0 <= (high or 0), "The bounds must permit a step of 0.")
    r = shared.current_residual(w, p.y, p.start)
    free = w.step("free", shared.search_each(w, r, p.learners))
    *_, runner_up, best = sorted(free.values(), key=attrgetter("drop"))
    # Most draws fail here: the bounds can change the winner only if they stop its step.
    w.require(runner_up.drop < best.drop and clip(best.beta, p.bounds) != best.beta)
    bounded = {h: best_step(step.c, step.s, p.bounds) for h, step in free.items()}
    steps = w.step("steps", bounded, ignored_bounds=lambda: free)
    w.need(any(step.drop for step in steps.values()), "No permitted step lowers the risk.")
    learner = w.choose(
        "learner",
        shared.drops(steps),
        clipped_after_ranking=lambda: shared.drops(free),
        dropped_out_of_bounds=lambda: {
            h: step.drop for h, step in steps.items() if step.c and step.beta == free[h].beta
        },
    )
    w.require(free[learner].drop < best.drop)
    beta = w.ask("beta", steps[learner].beta)
    w.trivial_if(beta == 0)
    left = w.step("left", r - p.learners[learner] * beta)
    step = steps[learner]
    # The plain reduction formula holds only for a step that was not clipped.
    plain = [] if beta in p.bounds else shared.reductions(beta, step)
    shared.ask_risk_after_step(w, r, left, [beta * (2 * step.c - beta * step.s), *plain])
    zero = [h for h, step in free.items() if not step.s]
    w.need(len(zero) < 2, "At most one learner may be zero everywhere.")
    if zero or w.level != "easy":
        w.need(_NO_LEARNER not in map(str.lower, p.learners), "No learner may be named none.")
        w.ask(
            "not_unique",
            zero[0] if zero else _NO_LEARNER,
            options=[*p.learners, _NO_LEARNER],
            zero_learner=(lambda: _NO_LEARNER) if zero else None,
        )
    shared.require_independent(w, filter(any, p.learners.values()))
