"""Scripts on linear learners: stagewise fitting, the lasso and selection."""

from collections.abc import Mapping

from boostdrill.generator.exercises.review._script import (
    Problem,
    Scenario,
    ScenarioName,
    Script,
    need,
)
from boostdrill.generator.family import ONE, ZERO, Dice, Learners, Mat, Name, Q, Vec
from boostdrill.generator.solver.line_search import clip, line_searches
from boostdrill.generator.solver.linear import least_squares, solve_system
from boostdrill.generator.solver.selection import Model
from boostdrill.generator.solver.signed import sign


def _draw(dice: Dice, name: ScenarioName, count: int, letter: str = "h", top: int = 2) -> Problem:
    n = dice.by_level(3, dice.size(3, 4) if count < 3 else 4, 5)
    while True:
        columns = tuple([dice.vector(n, -1, top) for _ in range(count)])
        y = dice.vector(n, -5, 8)
        if all(y @ h for h in columns) and least_squares(columns, y).is_unique:
            return Problem(name, y, learners=Learners.numbered(columns, letter))


def _with_start(dice: Dice, p: Problem) -> Problem:
    return p._replace(start=dice.vector(len(p.y), -1, 2))


def _first_product(p: Problem, s: Script, learner: Vec) -> tuple[Vec, Q]:
    r = s.show("r", p.y - p.fit, wrong_baseline=p.y, flipped_residual=p.fit - p.y)
    c = s.end(r @ learner)
    need(c)
    return r, c


def _remaining(s: Script, r: Vec, fall: Q) -> Q:
    rss = sum(s.show("terms", [r @ r, -fall], gain_for_risk=[fall]), ZERO)
    need(rss > 0)
    return rss


def line_search(p: Problem, s: Script) -> None:
    (h,) = p.columns.values()
    r, c = _first_product(p, s, h)
    size = s.end(s.show("terms", Vec([v * v for v in h]), divide_by_sum=h).total())
    beta = s.divide(c, size, divide_by_n=len(h), no_denominator=ONE)
    rss = s.sum_of_squares(r - beta * h, unscaled_step=r - h, forgot_current_fit=p.y - beta * h)
    risk = s.divide(rss, s.divisor())
    s.end(s.show("before", r @ r / s.divisor()) - s.show("after", risk))


def greedy_choice(p: Problem, s: Script) -> None:
    one, two = p.columns.values()
    r, first = _first_product(p, s, one)
    second = s.end(r @ s.show("h", two, dropped_sign=Vec(map(abs, two))))
    c, falls = dict(zip(p.columns, (first, second), strict=True)), {}
    for name, h in p.columns.items():
        falls[name] = s.coefficient(s.show("c", c[name]) ** 2, h)
    chosen = s.choose(
        falls,
        raw_correlation={name: abs(c[name]) for name in c},
        largest_coefficient={name: abs(c[name]) / (h @ h) for name, h in p.columns.items()},
        signed_correlation=c,
    )
    s.divide(c[chosen], p.columns[chosen] @ p.columns[chosen], divide_by_n=len(r))
    s.divide(_remaining(s, r, falls[chosen]), s.divisor())


def joint_fit(p: Problem, s: Script) -> None:
    one, two = p.columns.values()
    need(one @ two)
    beta_1 = s.coefficient(p.y @ one, one)
    r = s.show("r", p.y - beta_1 * one, stale_residual=p.y, unscaled_step=p.y - one)
    beta_2 = s.divide(r @ two, two @ two)
    left = r - beta_2 * two
    frozen = s.sum_of_squares(left, unscaled_step=r - two, forgot_current_fit=p.y - beta_2 * two)
    overlap = s.show("overlap", one @ two, separate_fits=ZERO, dropped_sign=abs(one @ two))
    system = s.show("system", Mat.of([[one @ one, overlap], [overlap, two @ two]]))
    (u, v), _ = solve_system(system, s.show("sides", Vec([p.y @ one, p.y @ two])))
    s.show("v", v)
    s.end(u)
    joint = s.sum_of_squares(p.y - u * one - v * two, frozen_for_refit=left)
    s.divide(sum(s.show("terms", [frozen, -joint]), ZERO), s.divisor())


def bounds(p: Problem, s: Script) -> None:
    need(len(p.columns) == 2 and p.size > 0)
    steps, falls = line_searches(p.y, p.columns), {}
    need(any(abs(step.beta) > p.size for step in steps.values()))
    for name, step in steps.items():
        allowed = clip(s.show("step", step).beta, (-p.size, p.size))
        beta = s.end(allowed, ignored_bounds=step.beta, dropped_sign=abs(allowed))
        beta = s.show("beta", beta, clipped_after_ranking=step.beta)
        falls[name] = s.end(2 * beta * step.c - beta**2 * step.s)
    chosen = s.choose(falls, clipped_after_ranking={h: step.drop for h, step in steps.items()})
    s.divide(s.end(_remaining(s, p.y, falls[chosen])), s.divisor())


def lasso(p: Problem, s: Script) -> None:
    products = Mat(p.columns.values()) @ p.y
    c = dict(zip(p.columns, s.show("c", products, lambda_scale=products / len(p.y)), strict=True))
    first = s.choose({name: abs(c[name]) for name in c})
    (other,) = (s.show("other", name) for name in c if name != first)
    x, top = p.columns[first], s.end(abs(c[first]))
    d = s.divide(s.show("sign", Q(sign(c[first])), dropped_sign=ONE), x @ x, no_denominator=ONE)
    overlap = s.show("overlap", x @ p.columns[other], separate_fits=ZERO)
    a = s.end(overlap * s.show("d", d, dropped_sign=abs(d)))
    lead = s.show("c_other", c[other], dropped_sign=abs(c[other]))
    rate = s.show("rate", a, separate_fits=ZERO)
    # The other column meets lambda on the side where its product would end at lambda = 0.
    side = s.show("side", sign(lead - s.show("knot", top) * rate))
    t = s.end((top - side * lead) / (1 - side * rate))
    need(0 < t < top)
    beta = s.end(s.show("t", t, knot_for_step=top - t) * s.show("d", d))
    s.sum_of_squares(p.y - beta * x, unscaled_step=p.y - x)


def selection(p: Problem, s: Script) -> None:
    (first, x), *others = p.columns.items()
    need(len(others) == 2)
    model = Model.empty(p.y, p.columns).adding(first)
    r = s.show("r", p.y - s.coefficient(p.y @ x, x) * x)

    def scores(lengths: Mapping[Name, Q], confused: Mapping[Name, Q]) -> list[Q]:
        found = []
        for name, column in others:
            c = s.show("c", r @ s.show("x", column), wrong_baseline=p.y @ column)
            found.append(s.divide(c * c, lengths[name], omp_for_forward=confused[name]))
        return found

    omp, forward = scores(model.s, model.s_new), scores(model.s_new, model.s)
    s.end(_remaining(s, r, s.show("fall", max(forward), omp_for_forward=max(omp))))


SCENARIOS: dict[ScenarioName, Scenario] = {
    "line-search": Scenario(
        "stagewise", lambda dice: _with_start(dice, _draw(dice, "line-search", 1)), line_search
    ),
    "greedy-choice": Scenario(
        "stagewise", lambda dice: _with_start(dice, _draw(dice, "greedy-choice", 2)), greedy_choice
    ),
    "joint-fit": Scenario("stagewise", lambda dice: _draw(dice, "joint-fit", 2, top=1), joint_fit),
    "bounds": Scenario(
        "stagewise",
        lambda dice: _draw(dice, "bounds", 2)._replace(size=Q(dice.integer(1, 3))),
        bounds,
    ),
    "lasso": Scenario("lasso", lambda dice: _draw(dice, "lasso", 2, "x"), lasso),
    "selection": Scenario("selection", lambda dice: _draw(dice, "selection", 3, "x", 1), selection),
}
