"""Steps that the squared-loss families share, each with the mistakes made at it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from itertools import product
from typing import Any, NamedTuple, Protocol

from boostdrill.generator.conventions import CHOICES, Conventions
from boostdrill.generator.family import Dice, Learners, Name, Plot, Q, Series, Vec, Work, grid, sqrt
from boostdrill.generator.solver.line_search import Step, best_step
from boostdrill.generator.solver.linear import are_independent


class Problem(NamedTuple):
    y: Vec
    start: Vec
    learners: Learners


class Data(Protocol):
    """Any problem that has the fields of `Problem`."""

    @property
    def y(self) -> Vec: ...
    @property
    def start(self) -> Vec: ...
    @property
    def learners(self) -> Learners: ...


@cache
def plain_columns(n: int) -> list[Vec]:
    """Learners of squared length 1, 2 or 4, which keep the fractions small."""
    return [
        Vec.of(h)
        for h in product((-1, 0, 1), repeat=n)
        if n - h.count(0) in (1, 2, 4) and sum(h) >= 0
    ]


def draw_overlapping(dice: Dice, n: int, count: int) -> list[Vec]:
    """Distinct plain columns, each of which overlaps the first."""
    columns = [dice.pick(plain_columns(n))]
    return columns + dice.sample(_overlapping(columns[0]), count - 1)


@cache
def _overlapping(column: Vec) -> list[Vec]:
    same = (column, -column)
    return [h for h in plain_columns(len(column)) if h @ column and h not in same]


def require_independent(w: Work, columns: Iterable[Vec]) -> None:
    """Costly, so best left until a draw has passed every other test."""
    if w.drawing:
        w.require(are_independent(list(columns)))


def only_learner(p: Data, w: Work) -> Name:
    w.need(len(p.learners) == 1, "A line search takes exactly one learner.")
    ((name, learner),) = p.learners.items()
    w.need(any(learner), "The learner is zero everywhere, so no coefficient is best.")
    return name


@cache
def _divisors(scale: str, n: int) -> tuple[Q, ...]:
    """What this scale of the risk divides by, and then the three others."""
    scales = sorted(CHOICES["risk"], key=lambda other: other != scale)
    return tuple([Q(Conventions(risk=other).divisor(n)) for other in scales])


def other_divisors(w: Work, n: int) -> list[int]:
    return list(map(int, _divisors(w.conventions.risk, n)[1:]))


def draw_start(dice: Dice, n: int, *, zero: bool) -> Vec:
    """The current fit. The wrong baseline can only matter where it is not zero."""
    return Vec.filled(n) if zero and dice.trap != "wrong-baseline" else dice.vector(n, -2, 3)


def current_residual(p: Data, w: Work) -> Vec:
    if not any(p.start):
        return w.step("r", p.y)
    return w.step("r", p.y - p.start, wrong_baseline=lambda: p.y)


def squared_lengths(w: Work, learners: Learners) -> Vec:
    return w.step("lengths", Vec([column @ column for column in learners.values()]))


def search_each(
    w: Work, r: Vec, learners: Learners, lengths: Vec | None = None
) -> dict[Name, Step]:
    """Every learner's line search, from dot products in which a slip can be found."""
    dots = w.step("dots", Vec([r @ column for column in learners.values()]))
    steps = map(best_step, dots, lengths or squared_lengths(w, learners))
    return dict(zip(learners, steps, strict=True))


def reductions(beta: Q, step: Step) -> list[Q]:
    """How far the sum of squares falls by each form of the reduction formula, c^2/s."""
    return [beta * beta * step.s, beta * step.c]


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


def ask_risk(
    w: Work, name: str, residual: Vec, sums: Callable[[], Iterable[Q]] = list, **mistakes: Any
) -> Q:
    """The risk on the course's scale; the other three scales are `risk-scale`.

    `sums` gives the sum of squares by other routes than from this residual.
    """
    rss = residual @ residual
    divisor, first, second, third = _divisors(w.conventions.risk, len(residual))
    return w.ask(
        name,
        rss / divisor,
        routes=lambda: [other / divisor for other in sums()],
        risk_scale=lambda: rss / first,
        risk_scale__2=lambda: rss / second,
        risk_scale__3=lambda: rss / third,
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
    ask_risk(
        w,
        "risk",
        left,
        lambda: [r @ r - drop for drop in reductions(beta, step)],
        gain_for_risk=lambda: (r @ r - left @ left) / divisor,
    )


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
