"""Which learner wins from the current fit, with its coefficient and risk."""

from boostdrill.generator.exercises.steps import squared_loss as shared
from boostdrill.generator.exercises.steps.squared_loss import Problem
from boostdrill.generator.family import Dice, Learners, Work

CORE = ("wrong-baseline", "no-denominator")
TRAP_PARTS = {"wrong-baseline": "learner"}
METHOD = "stagewise"
IMPLIED = {"stages": 1}


def draw(dice: Dice) -> Problem:
    n, count = dice.by_level((3, 2), (dice.size(3, 4), 3), (5, 4))
    low, high = dice.by_level((-1, 1), (-1, 2), (-2, 2))
    learners = Learners.numbered(dice.vector(n, low, high) for _ in range(count))
    return Problem(dice.vector(n, -5, 8), shared.draw_start(dice, n), learners)


def work(p: Problem, w: Work) -> None:
    w.need(len(p.learners) > 1, "A choice takes at least two learners.")
    r = shared.current_residual(w, p.y, p.start)
    steps = w.step("steps", shared.search_each(w, r, p.learners))
    learner = shared.ask_learner(w, steps)
    shared.take_step(p, w, r, p.learners[learner], steps[learner])
    shared.require_independent(w, p.learners.values())
