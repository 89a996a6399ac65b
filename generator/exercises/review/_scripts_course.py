"""Scripts on stumps, smoothers, AdaBoost and losses other than the squared one."""

from boostdrill.generator.exercises.review._script import (
    SHRINKAGE,
    Problem,
    Scenario,
    ScenarioName,
    Script,
    need,
)
from boostdrill.generator.exercises.steps.stumps import other_start
from boostdrill.generator.family import ONE, ZERO, Dice, Learners, Q, Vec
from boostdrill.generator.solver import regression_losses as losses
from boostdrill.generator.solver.adaboost import odds, weight_factors
from boostdrill.generator.solver.derivatives import of_logistic_loss, of_squared_loss
from boostdrill.generator.solver.smoothers import kernel_matrix
from boostdrill.generator.solver.stumps import first_fit

_POINTS = Vec.of((1, 2, 3))


def _leaves(p: Problem, values: Vec) -> tuple[Vec, Vec]:
    need(0 < p.split < len(values))
    return Vec(values[: p.split]), Vec(values[p.split :])


def _draw_stump(dice: Dice) -> Problem:
    n = dice.by_level(4, dice.size(4, 5), 6)
    return Problem("stump", dice.vector(n, -3, 12), split=dice.integer(2, n - 2))


def stump(p: Problem, s: Script) -> None:
    start = s.end(
        first_fit(p.y, s.conventions.start), wrong_start=first_fit(p.y, other_start(s.conventions))
    )
    r, leaves, fits, full = p.y - Vec.filled(len(p.y), start), [], [], []
    for residuals, responses in zip(_leaves(p, r), _leaves(p, p.y), strict=True):
        total = s.show("terms", residuals, leaf_of_y=responses).total()
        leaves.append(s.divide(total, len(residuals), leaf_sum=1, divide_by_n=len(r)))
    for leaf, count in zip(leaves, (p.split, len(r) - p.split), strict=True):
        base = s.show("base", start, shrunk_everything=SHRINKAGE * start)
        share = s.show("share", SHRINKAGE, forgot_shrinkage=ONE)
        fits += [s.end(base + share * s.show("leaf", leaf))] * count
        full += [leaf] * count
    s.sum_of_squares(p.y - Vec(fits), forgot_shrinkage=r - Vec(full))


def _draw_smoother(dice: Dice) -> Problem:
    y = dice.vector(len(_POINTS), -3, 6) * dice.pick((3, 6))
    return Problem("smoother", y, size=Q(dice.by_level(2, 2, 3)))


def smoother(p: Problem, s: Script) -> None:
    kernel = kernel_matrix(_POINTS, "triangular", p.size)

    def smooth(values: Vec, i: int) -> Q:
        weights = s.show("weights", kernel[i])
        total = weights @ s.show("smoothed", values)
        return s.divide(total, weights.total(), unnormalised_kernel=ONE, divide_by_n=len(values))

    once = Vec([smooth(p.y, i) for i in range(len(kernel))])
    fit = s.show("fit", once * SHRINKAGE)
    r = s.show("r", p.y - fit, smoothed_the_fit=fit, smoothed_y_again=p.y)
    step = s.show("leaf", smooth(r, 1))
    base = s.show("base", fit[1], shrunk_everything=SHRINKAGE * fit[1])
    s.end(base + s.show("share", SHRINKAGE, forgot_shrinkage=ONE) * step)
    smooth(r, 0)


def _draw_adaboost(dice: Dice) -> Problem:
    n = dice.by_level(5, dice.size(6, 7, 8), 10)
    y, columns = Vec.of([dice.pick((-1, 1)) for _ in range(n)]), []
    for _ in range(2):
        wrong = dice.sample(range(n), dice.integer(1, (n - 1) // 2))
        columns.append(Vec([-label if i in wrong else label for i, label in enumerate(y)]))
    return Problem("adaboost", y, learners=Learners.numbered(columns))


def _odds_line(s: Script, error: Q) -> Q:
    need(0 < error < 1 and odds(error) != 1)
    return s.divide(*s.show("sides", (1 - error, error), alpha_inverted=(error, 1 - error)))


def adaboost(p: Problem, s: Script) -> None:
    n, labels = len(p.y), dict(enumerate(p.y, 1))
    need(set(p.y) == {-1, 1} and all(abs(v) == 1 for h in p.columns.values() for v in h))
    first, second = ([i for i in labels if h[i - 1] != labels[i]] for h in p.columns.values())
    first = s.show("missed", first, one_sided_error=[i for i in first if labels[i] > 0])
    error = s.divide(Q(len(first)), n)
    ratio, before = _odds_line(s, error), s.show("before", Q(1, n))
    up, down = weight_factors(error, ratio)
    heavy = s.end(before * s.show("factor", up, reversed_update=down, unnormalised_weights=ratio))
    light = s.end(before * s.show("factor", down, reversed_update=up, unnormalised_weights=ONE))
    weights = Vec([heavy if i in first else light for i in s.show("missed", second)])
    terms = s.show("terms", weights, unweighted_error=Vec.filled(len(second), before))
    _odds_line(s, s.end(terms.total()))


def _draw_robust(dice: Dice) -> Problem:
    n = dice.by_level(3, dice.size(3, 5), 5)
    y = Vec(dice.shuffled([*dice.vector(n - 1, -3, 5), Q(dice.integer(8, 12))]))
    h = Vec.of([dice.pick((-1, 1, 1, 2, 3)) for _ in range(n)])
    return Problem("robust", y, learners=Learners.numbered([h]), size=Q(dice.integer(1, 3)))


def robust(p: Problem, s: Script) -> None:
    (h,), huber = p.columns.values(), losses.huber(p.size)
    need(p.size > 0 and all(h))
    mean = s.coefficient(p.y @ h, h)
    ratios = losses.weighted_ratios(p.y, h)
    low, high = losses.weighted_median(ratios)
    need(low == high and len(h) % 2)
    middle = s.show("ratios", Vec([ratio for ratio, _ in ratios]))[len(h) // 2]
    beta = s.end(low, unweighted_median=middle, mean_for_median=mean)
    s.end(losses.ABSOLUTE.total(s.show("left", p.y - beta * h, unscaled_step=p.y - h)))
    clipped = huber.pseudo_residuals(p.y)
    g = s.show("g", clipped, ignored_delta=p.y, flipped_residual=-clipped)
    s.coefficient(s.end(g @ h), h)
    terms, squared = (Vec([loss.total(Vec([v])) for v in p.y]) for loss in (huber, losses.SQUARED))
    s.end(s.show("terms", terms, ignored_delta=squared).total())


def _draw_logistic(dice: Dice) -> Problem:
    n = dice.by_level(5, dice.size(5, 6), dice.size(8, 10))
    return Problem("logistic", dice.vector(n, 0, 1), split=dice.integer(2, n - 2))


def logistic(p: Problem, s: Script) -> None:
    need(set(p.y) == {0, 1})
    starts = {"mean": p.y.mean(), "zero": Q(1, 2)}
    share = s.end(starts[s.conventions.start], wrong_start=starts[other_start(s.conventions)])
    g, k = of_logistic_loss(p.y, Vec.filled(len(p.y), share))
    (left, right), (labels, _) = _leaves(p, -g), _leaves(p, p.y)
    total = s.end(s.show("terms", left, flipped_residual=-left, wrong_baseline=labels).total())
    curvature = s.end(p.split * s.show("each", k[0], wrong_curvature=share))
    need(total)
    leaf = s.divide(total, curvature, gradient_for_newton=p.split, no_denominator=1)
    each = curvature / p.split
    s.divide(right.total(), len(right) * each, gradient_for_newton=len(right), no_denominator=1)
    s.end(s.show("share", SHRINKAGE, forgot_shrinkage=ONE) * s.show("leaf", leaf))


def _draw_newton(dice: Dice) -> Problem:
    n = dice.by_level(4, 4, 6)
    return Problem(
        "newton",
        dice.vector(n, -3, 7),
        start=dice.vector(n, 0, 2),
        split=dice.integer(2, n - 2),
        size=Q(dice.integer(1, 2)),
        gamma=Q(dice.integer(1, 3)),
    )


def newton(p: Problem, s: Script) -> None:
    need(p.size >= 0 and p.gamma >= 0)
    g = s.show(
        "g", of_squared_loss(p.y, p.fit).g, flipped_residual=p.y - p.fit, wrong_baseline=-p.y
    )
    left, right = _leaves(p, g)
    total, scores = s.end(s.show("terms", left).total()), []
    for leaf in (left, right, g):
        top = s.show("squared", Vec([s.show("sum", leaf.total())]), squared_terms=leaf)
        scores.append(s.divide(top @ top, len(leaf) + p.size, ignored_penalty=len(leaf)))
    terms = s.show("terms", Vec([scores[0], scores[1], -scores[2]]))
    is_halved = s.conventions.gain == "half"
    gain = terms.total() / (2 if s.show("is_halved", is_halved, gain_scale=not is_halved) else 1)
    s.end(gain - s.show("gamma", p.gamma, ignored_penalty=ZERO))
    s.divide(s.show("top", -total, dropped_sign=total), p.split + p.size, ignored_penalty=p.split)


SCENARIOS: dict[ScenarioName, Scenario] = {
    "stump": Scenario("trees", _draw_stump, stump),
    "smoother": Scenario("smoothers", _draw_smoother, smoother),
    "adaboost": Scenario("classification", _draw_adaboost, adaboost),
    "robust": Scenario("losses", _draw_robust, robust),
    "logistic": Scenario("losses", _draw_logistic, logistic),
    "newton": Scenario("losses", _draw_newton, newton),
}
