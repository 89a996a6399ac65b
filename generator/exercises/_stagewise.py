"""Steps that the squared-loss families share, each with the mistakes made at it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from boostdrill.answer_keys.closed_forms import sqrt
from boostdrill.answer_keys.rationals import Q, Vec
from boostdrill.generator.conventions import CHOICES, Conventions
from boostdrill.generator.dice import Dice
from boostdrill.generator.figures import Plot, Series, grid
from boostdrill.generator.learners import Learners, Name
from boostdrill.generator.solver.line_search import Step
from boostdrill.generator.work import Work

COEFFICIENT_MISTAKES = ("no-denominator", "norm-not-squared", "divide-by-n", "divide-by-sum")
RANKING_MISTAKES = (
    "unit-coefficient",
    "raw-correlation",
    "largest-coefficient",
    "signed-correlation",
)
_OTHER_SCALES = {
    scale: [Conventions(risk=other) for other in CHOICES["risk"] if other != scale]
    for scale in CHOICES["risk"]
}


class Problem(NamedTuple):
    y: Vec
    start: Vec
    learners: Learners


def draw_start(dice: Dice, n: int, *, zero: bool) -> Vec:
    """The current fit. The wrong baseline can only matter where it is not zero."""
    return Vec.filled(n) if zero and dice.trap != "wrong-baseline" else dice.vector(n, -2, 3)


def current_residual(p: Problem, w: Work) -> Vec:
    return w.step("r", p.y - p.start, wrong_baseline=(lambda: p.y) if any(p.start) else None)


def ask_coefficient(w: Work, name: str, step: Step, learner: Vec, **mistakes: Any) -> Q:
    beta = w.ask(
        name,
        step.beta,
        no_denominator=lambda: step.c,
        norm_not_squared=lambda: step.c / sqrt(step.s),
        divide_by_n=lambda: step.c / len(learner),
        divide_by_sum=lambda: step.c / learner.total(),
        **mistakes,
    )
    w.require(beta != 0)
    w.trivial_if(beta == 0)
    return beta


def ask_risk(w: Work, name: str, residual: Vec, **mistakes: Any) -> Q:
    """The risk on the course's scale; the other three scales are `risk-scale`."""
    rss, n = residual @ residual, len(residual)
    first, second, third = _OTHER_SCALES[w.conventions.risk]
    return w.ask(
        name,
        rss / w.conventions.divisor(n),
        risk_scale=lambda: rss / first.divisor(n),
        risk_scale__2=lambda: rss / second.divisor(n),
        risk_scale__3=lambda: rss / third.divisor(n),
        **mistakes,
    )


def choose_learner(w: Work, name: str, steps: Mapping[Name, Step], **mistakes: Any) -> Name:
    has_negative = any(step.c < 0 for step in steps.values())
    return w.choose(
        name,
        {h: step.drop for h, step in steps.items()},
        unit_coefficient=lambda: {h: 2 * step.c - step.s for h, step in steps.items()},
        raw_correlation=lambda: {h: abs(step.c) for h, step in steps.items()},
        largest_coefficient=lambda: {h: abs(step.beta) for h, step in steps.items()},
        signed_correlation=(lambda: {h: step.drop * int(step.c > 0) for h, step in steps.items()})
        if has_negative
        else None,
        **mistakes,
    )


def take_step(p: Problem, w: Work, r: Vec, learner: Vec, step: Step) -> None:
    """Ask for the coefficient of one learner and the risk that it leaves."""
    beta = ask_coefficient(w, "beta", step, learner)
    left = w.step(
        "left",
        r - beta * learner,
        forgot_current_fit=(lambda: p.y - beta * learner) if any(p.start) else None,
        unscaled_step=lambda: r - learner,
    )
    w.require(any(left))
    divisor = w.conventions.divisor(len(r))
    ask_risk(w, "risk", left, gain_for_risk=lambda: (r @ r - left @ left) / divisor)


def risk_parabola(residual: Vec, step: Step, divisor: int) -> Plot:
    """The risk along one learner, from no step to past the best one."""
    rss, c, s = float(residual @ residual), float(step.c), float(step.s)
    best, margin = float(step.beta), max(abs(float(step.beta)) / 2, 0.5)
    betas = grid(min(0, 2 * best) - margin, max(0, 2 * best) + margin)

    def risk(beta: float) -> float:
        return (rss - 2 * beta * c + beta**2 * s) / divisor

    curve = Series("line", betas, [risk(beta) for beta in betas])
    return Plot(
        "parabola",
        [
            curve,
            Series("rings", [0], [risk(0)], "now"),
            Series("dots", [best], [risk(best)], "best"),
        ],
    )
