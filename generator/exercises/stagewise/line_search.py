"""The best coefficient of one learner, and the risk after that step."""

from boostdrill.generator.exercises.steps import squared_loss as shared
from boostdrill.generator.exercises.steps.squared_loss import Problem
from boostdrill.generator.family import Dice, Learners, Work

CORE = ("wrong-baseline", "no-denominator", "unscaled-step")
TRAP_PARTS = {"wrong-baseline": "beta"}
METHOD = "stagewise"
IMPLIED = {"stages": 1}
figures = shared.risk_parabola


def draw(dice: Dice) -> Problem:
    n = dice.by_level(3, dice.size(3, 4), 5)
    y = dice.vector(n, -9, 15) / 2 if dice.level == "hard" else dice.vector(n, -5, 8)
    learner = dice.vector(n, *dice.by_level((-1, 2), (-2, 2), (-3, 3)))
    return Problem(y, shared.draw_start(dice, n), Learners.numbered([learner]))


def work(p: Problem, w: Work) -> None:
    learner = shared.only_learner(w, p.learners)
    r = shared.current_residual(w, p.y, p.start)
    step = w.step("step", *shared.search_each(w, r, p.learners).values())
    w.step("divisor", w.conventions.divisor(len(r)))
    shared.take_step(p, w, r, learner, step)
