"""The risk along one learner as a quadratic, its minimum, and the reduction."""

from typing import NamedTuple

from boostdrill.answer_keys.closed_forms import coefficients, polynomial
from boostdrill.generator.exercises.steps import squared_loss as shared
from boostdrill.generator.exercises.steps.settings import need_shrinkage
from boostdrill.generator.family import ONE, Dice, Learners, Q, Vec, Work
from boostdrill.generator.solver.line_search import line_search

CORE = ("wrong-baseline", "gain-for-risk")
METHOD = "stagewise"
IMPLIED = {"stages": 1}
figures = shared.risk_parabola
_SHRINKAGES = (Q(1, 2), Q(1, 3), Q(2, 3), Q(1, 4), Q(3, 4))


class Problem(NamedTuple):
    y: Vec
    start: Vec
    learners: Learners
    shrinkage: Q = ONE


def draw(dice: Dice) -> Problem:
    n = dice.by_level(3, dice.size(3, 4), 5)
    learner = dice.vector(n, *dice.by_level((-1, 2), (-2, 2), (-3, 3)))
    start = shared.draw_start(dice, n)
    is_shrunk = dice.level == "hard" or dice.trap == "linear-shrunk-gain"
    shrinkage = dice.pick(_SHRINKAGES) if is_shrunk else ONE
    return Problem(dice.vector(n, -5, 8), start, Learners.numbered([learner]), shrinkage)


def work(p: Problem, w: Work) -> None:
    learner = shared.only_learner(w, p.learners)
    need_shrinkage(w, p.shrinkage)
    r = shared.current_residual(w, p.y, p.start)
    step = w.step("step", line_search(r, learner))
    rss = w.step("rss", r @ r)
    _, first, second, third = shared.divisors(w.conventions.risk, len(r))
    divisor = w.step(
        "divisor",
        w.conventions.divisor(len(r)),
        risk_scale=lambda: int(first),
        risk_scale__2=lambda: int(second),
        risk_scale__3=lambda: int(third),
    )
    cross = w.step(
        "cross", -2 * step.c, flipped_residual=lambda: 2 * step.c, half_cross_term=lambda: -step.c
    )
    curve = w.ask("curve", polynomial(rss / divisor, cross / divisor, step.s / divisor))
    terms = w.step("terms", coefficients(curve, 3))
    constant, linear, quadratic = terms

    def risk_at(beta: Q) -> Q:
        return terms @ Vec([ONE, beta, beta * beta])

    beta = w.ask("beta", -linear / (2 * quadratic), vertex_no_half=lambda: -linear / quadratic)
    w.require(beta)
    w.trivial_if(beta == 0)

    def falls() -> list[Q]:
        return [beta * beta * quadratic, -beta * linear / 2]

    risk = w.ask(
        "risk",
        risk_at(beta),
        routes=lambda: [constant - fall for fall in falls()],
        gain_for_risk=lambda: constant - risk_at(beta),
    )
    w.require(risk)
    reduction = w.ask("reduction", constant - risk, combines=("curve", "risk"), routes=falls)
    if p.shrinkage != 1:
        shrunk = w.step("shrunk", p.shrinkage * beta)
        w.ask(
            "shrunk_reduction",
            constant - w.step("shrunk_risk", risk_at(shrunk)),
            routes=lambda: [
                p.shrinkage * (2 - p.shrinkage) * fall for fall in (reduction, *falls())
            ],
            linear_shrunk_gain=lambda: p.shrinkage * reduction,
        )
