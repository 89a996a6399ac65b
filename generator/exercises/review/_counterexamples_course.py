"""For each concept beyond stagewise fitting, small data that refute its false statement."""

from collections.abc import Collection

from boostdrill.answer_keys.rationals import ONE, ZERO, Mat, Q, Vec
from boostdrill.generator.exercises.review._counterexamples_stagewise import Example, rss, vectors
from boostdrill.generator.learners import Learners
from boostdrill.generator.solver import adaboost, derivatives, paths, smoothers, stumps
from boostdrill.generator.solver import regression_losses as losses
from boostdrill.generator.solver.linear import least_squares
from boostdrill.generator.solver.selection import Model, select
from boostdrill.generator.solver.stagewise import stages

_HALF = Q(1, 2)
_THREE_POINTS, _BANDWIDTH = Vec.of((1, 2, 3)), Q(3, 2)
_TURNING_PATH = vectors((1, -4), (0, 1), (1, 2))


def _one_round(y: Vec, start: Q, shrinkage: Q) -> Vec:
    return stumps.boost(Mat.of([[1], [2]]), y, Vec.filled(2, start), 1, shrinkage).fitted


def leaf_sums() -> Example:
    r = Vec.of((2, 6))
    return {"r": r, "stump": _one_round(r, ZERO, ONE), "found": r - _one_round(r, ZERO, _HALF)}


def stump_start() -> Example:
    y = Vec.of((2, 6))
    return {"y": y, "claimed": _one_round(y, y.mean(), _HALF), "found": _one_round(y, ZERO, _HALF)}


def validation() -> Example:
    y, held = vectors((-2, 2), (1, 0))
    after = rss(held - _one_round(y, ZERO, ONE))
    return {"y": y, "held": held, "before": rss(held), "after": after}


def averaging() -> Example:
    y, one, two = vectors((1, 3), (1, 3), (3, 1))
    average = (one + two) / 2
    results = {"claimed": min(rss(y - one), rss(y - two)), "found": rss(y - average)}
    return {"y": y, "one": one, "two": two, "average": average, **results}


def _uniform_hat() -> Mat:
    return smoothers.hat_matrix(_THREE_POINTS, "uniform", _BANDWIDTH)


def hat_rows() -> Example:
    y = Vec.of((0, 6, 0))
    fit = _uniform_hat() @ y
    return {"b": _BANDWIDTH, "y": y, "fit": fit, "claimed": y.mean(), "found": fit.mean()}


def twicing() -> Example:
    return {"b": _BANDWIDTH, "found": smoothers.boosting_matrix(_uniform_hat(), 2)[0]}


def convergence() -> Example:
    y = Vec.of((18, -24, 18))
    fit = _uniform_hat() @ y
    return {"b": _BANDWIDTH, "y": y, "fit": fit, "found": (y - fit)[0] / y[0]}


def freedom() -> Example:
    b = Q(2)
    hat = smoothers.hat_matrix(_THREE_POINTS, "triangular", b)
    once, twice = (smoothers.trace(smoothers.boosting_matrix(hat, m)) for m in (1, 2))
    return {"b": b, "once": once, "claimed": 2 * once, "found": twice}


def _on_path(rule: paths.Rule, penalty: Q, y: Vec, *columns: Vec) -> Vec:
    return paths.coefficients_at(list(paths.knots(columns, y, rule)), penalty)


def _two_columns(y: Vec, x_1: Vec, x_2: Vec) -> Example:
    return {"y": y, "x_1": x_1, "x_2": x_2}


def first_knot() -> Example:
    y, x = vectors((3, 1), (1, 1))
    penalty = x @ y / len(y)
    return {"y": y, "x": x, "penalty": penalty, "found": _on_path("lasso", penalty, y, x)[0]}


def soft_threshold() -> Example:
    (y, *columns), penalty = vectors((5, 1), (1, 0), (0, 1)), Q(2)
    claimed, found = (_on_path("lasso", lambda_, y, *columns) for lambda_ in (ZERO, penalty))
    return {"y": y, "penalty": penalty, "claimed": claimed, "found": found}


def lasso_drop() -> Example:
    high, low = Q(3, 2), ONE
    earlier, found = (_on_path("lasso", lambda_, *_TURNING_PATH) for lambda_ in (high, low))
    points = {"high": high, "low": low, "earlier": earlier, "found": found}
    return {**_two_columns(*_TURNING_PATH), **points}


def small_steps() -> Example:
    penalty = Q(2, 3)
    return {
        **_two_columns(*_TURNING_PATH),
        "penalty": penalty,
        "claimed": _on_path("lasso", penalty, *_TURNING_PATH),
        "found": _on_path("stagewise", penalty, *_TURNING_PATH),
    }


def componentwise() -> Example:
    y, *columns = vectors((5, 4), (2, 1), (1, 2))
    return {
        **_two_columns(y, *columns),
        "claimed": least_squares(tuple(columns), y).coefficients,
        "found": next(stages(losses.SQUARED, y, Learners.numbered(columns))).step,
    }


def _both_selections(steps: int, y: Vec, *columns: Vec) -> tuple[Example, Model, Model]:
    learners = Learners.numbered(columns, "x")
    omp, forward = select(y, learners, "omp", steps), select(y, learners, "forward", steps)
    return {"y": y, "learners": learners}, omp[-1], forward[-1]


def second_column() -> Example:
    data, omp, forward = _both_selections(2, *vectors((3, 4, 3), (1, 1, 0), (1, 1, -1), (1, 0, 1)))
    (first, claimed), (_, found) = omp.selected, forward.selected
    return {**data, "first": first, "claimed": claimed, "found": found}


def third_column() -> Example:
    data, omp, forward = _both_selections(
        3, *vectors((2, 3, 2, 2), (1, 1, 1, 1), (0, 1, 1, 0), (1, 0, 0, 0), (1, 1, 0, -1))
    )
    chosen = {"omp": list(omp.selected), "forward": list(forward.selected)}
    return {**data, **chosen, "claimed": omp.rss, "found": forward.rss}


def omp_refit() -> Example:
    given = vectors((6, 2), (1, 0), (1, 1))
    (data, first, _), (_, second, _) = (_both_selections(steps, *given) for steps in (1, 2))
    return {**data, "claimed": first.coefficients[0], "found": second.coefficients[0]}


def likelihood() -> Example:
    y, x = vectors((1, 1, 0, 1), (1, 1, 1, 0))
    share = x @ y / x.total()
    p = Vec([share if entry else _HALF for entry in x])
    beta = derivatives.log_odds(share)
    return {"y": y, "x": x, "beta": beta, "p": p, "claimed": y.mean(), "found": p.mean()}


def _adaboost(n: int, *wrong_points: Collection[int]) -> tuple[list[Q], Vec]:
    """Each round's error and the last weights, from the points that each classifier gets wrong."""
    missed = [[point in wrong for point in range(1, n + 1)] for wrong in wrong_points]
    rounds = list(adaboost.replay(n, missed))
    return [error for error, _ in rounds], rounds[-1][1]


def reweighting() -> Example:
    (error,), weights = _adaboost(4, {1})
    return {"error": error, "weights": weights, "claimed": 1 - error, "found": weights[0]}


def error_bound() -> Example:
    n, wrong_points = 10, ({1, 2}, {3, 4, 5})
    errors, _ = _adaboost(n, *wrong_points)
    votes = [Vec.of(-1 if i in wrong else 1 for wrong in wrong_points) for i in range(1, n + 1)]
    found = Q(sum(adaboost.vote_odds(errors, row) <= 1 for row in votes), n)
    return {"n": n, "errors": errors, "claimed": errors[0], "found": found}


def worse_than_chance() -> Example:
    return {"found": adaboost.loss_after(_adaboost(4, {1, 2, 3})[0])}


def vote() -> Example:
    n = 8
    errors, _ = _adaboost(n, {1}, {2, 3, 4, 5}, {2, 3, 4})
    return {"n": n, "errors": errors, "odds": list(map(adaboost.odds, errors))}


def median() -> Example:
    r, h = vectors((1, 2, 9), (1, 1, 3))
    ratios = Vec([ratio for ratio, _ in losses.weighted_ratios(r, h)])
    plain, best = ratios[1], losses.ABSOLUTE.minimisers(r, h)[0]
    claimed, found = (losses.ABSOLUTE.total(r - h * beta) for beta in (plain, best))
    results = {"plain": plain, "best": best, "claimed": claimed, "found": found}
    return {"r": r, "h": h, "ratios": ratios, **results}


def huber() -> Example:
    r, delta = Vec.of((3, 6)), Q(2)
    return {"r": r, "delta": delta, "found": losses.huber(delta).pseudo_residuals(r)}


def newton_step() -> Example:
    y = Vec.of((1, 1, 1, 0))
    g, k = (row.total() for row in derivatives.of_logistic_loss(y, Vec.filled(len(y), _HALF)))
    results = {"claimed": stumps.newton_leaf(g, k), "found": derivatives.log_odds(y.mean())}
    return {"y": y, "first": g, "second": k, **results}


def leaf_penalty() -> Example:
    g, k, penalty = Q(3), ONE, ONE
    return {
        "first": g,
        "second": k,
        "penalty": penalty,
        "claimed": stumps.leaf_score(2 * g, 2 * k, penalty),
        "found": 2 * stumps.leaf_score(g, k, penalty),
    }
