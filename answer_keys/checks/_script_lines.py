"""For each scenario of `spot-the-error`, the number that ends each line: right, and by each slip."""

from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

import numpy as np

from boostdrill.answer_keys.checks import Data
from boostdrill.answer_keys.checks._exponential_loss import loss_shares
from boostdrill.answer_keys.checks._huber_loss import huber_losses, huber_slopes
from boostdrill.answer_keys.checks._squares import Array, fit, risk
from boostdrill.answer_keys.checks._trials import joint_rss, rss, search

Line: TypeAlias = dict[str, Any]
Lines: TypeAlias = Iterator[Line]
Conventions: TypeAlias = Mapping[str, str]


def _line(right: Any, **slips: Any) -> Line:
    return {"right": right, **slips}


def _per_length(right: float, h: Array, **slips: Any) -> Line:
    """A line that should divide by the learner's squared length."""
    top = right * (h @ h)
    return _line(
        right, no_denominator=top, divide_by_n=top / len(h), divide_by_sum=top / h.sum(), **slips
    )


def _risk(value: float, conventions: Conventions, **slips: Any) -> Line:
    return _line(value, risk_scale=value * (2 if "2" in conventions["risk"] else 1 / 2), **slips)


def _residual(p: Data) -> Array:
    r: Array = p["y"] - (0 if p["start"] is None else p["start"])
    return r


def _product(p: Data, h: Array) -> Line:
    return _line(_residual(p) @ h, wrong_baseline=p["y"] @ h, flipped_residual=-_residual(p) @ h)


def line_search(p: Data, conventions: Conventions) -> Lines:
    r, (h,) = _residual(p), p["learners"].values()
    (beta,), left = fit([h], r)
    yield _product(p, h)
    yield _line(np.linalg.norm(h) ** 2, divide_by_sum=h.sum())
    yield _per_length(beta, h)
    yield _line(rss(left), unscaled_step=rss(r - h), forgot_current_fit=rss(p["y"] - beta * h))
    after = risk(left, conventions)
    yield _risk(after, conventions)
    yield {name: value - after for name, value in _risk(risk(r, conventions), conventions).items()}


def greedy_choice(p: Data, conventions: Conventions) -> Lines:
    r, pair = _residual(p), np.array(list(p["learners"].values()))
    betas, falls = np.array([search(r, h) for h in pair]).T
    yield _product(p, pair[0])
    yield _line(r @ pair[1], dropped_sign=r @ abs(pair[1]))
    yield from map(_per_length, falls, pair)
    best, c = falls.argmax(), pair @ r
    yield _per_length(
        betas[best],
        pair[best],
        raw_correlation=betas[abs(c).argmax()],
        largest_coefficient=betas[abs(betas).argmax()],
        signed_correlation=betas[c.argmax()],
    )
    after = risk(r - betas[best] * pair[best], conventions)
    yield _risk(after, conventions, gain_for_risk=risk(r, conventions) - after)


def joint_fit(p: Data, conventions: Conventions) -> Lines:
    y, (one, two) = p["y"], p["learners"].values()
    (beta_1,), r = fit([one], y)
    (beta_2,), left = fit([two], r)
    (u, _), joint = fit([one, two], y)
    yield _per_length(beta_1, one)
    yield _line(beta_2, stale_residual=search(y, two)[0], unscaled_step=search(y - one, two)[0])
    yield _line(rss(left), unscaled_step=rss(r - two), forgot_current_fit=rss(y - beta_2 * two))
    pair = np.array([one, two])
    unsigned = np.linalg.solve(abs(pair @ pair.T), pair @ y)
    yield _line(u, separate_fits=beta_1, dropped_sign=unsigned[0])
    yield _line(rss(joint), frozen_for_refit=rss(left))
    yield _risk(risk(left, conventions) - risk(joint, conventions), conventions)


def bounds(p: Data, conventions: Conventions) -> Lines:
    y, size, lefts, gains = p["y"], p["size"], [], []
    for h in p["learners"].values():
        free, gain = search(y, h)
        allowed = [beta for beta in (-size, size, free) if abs(beta) <= size]
        beta = allowed[int(np.argmin([rss(y - beta * h) for beta in allowed]))]
        lefts.append(y - beta * h)
        gains.append(gain)
        yield _line(beta, ignored_bounds=free, dropped_sign=abs(beta))
        yield _line(rss(y) - rss(lefts[-1]), clipped_after_ranking=gain)
    left, ranked = min(lefts, key=rss), lefts[int(np.argmax(gains))]
    yield _line(rss(left), gain_for_risk=rss(y) - rss(left), clipped_after_ranking=rss(ranked))
    yield _risk(risk(left, conventions), conventions)


def stump(p: Data, conventions: Conventions) -> Lines:
    y, is_mean = p["y"], conventions["start"] == "mean"
    left = 1.0 * (np.arange(len(y)) < p["split"])
    start = search(y, np.ones(len(y)))[0] if is_mean else 0
    leaves, rest = fit([left, 1 - left], y - start)
    yield _line(start, wrong_start=0 if is_mean else y.mean())
    for leaf, count in zip(leaves, (left.sum(), (1 - left).sum()), strict=True):
        total = leaf * count
        yield _line(leaf, leaf_of_y=leaf + start, leaf_sum=total, divide_by_n=total / len(y))
    for leaf in leaves:
        full = start + leaf
        yield _line(start + leaf / 2, forgot_shrinkage=full, shrunk_everything=full / 2)
    yield _line(rss((y - start + rest) / 2), forgot_shrinkage=rss(rest))


def smoother(p: Data, conventions: Conventions) -> Lines:
    y, x = p["y"], np.arange(len(p["y"]))
    kernel = np.maximum(1 - abs(x[:, None] - x) / p["size"], 0)

    def smooth(values: Array, i: int) -> Line:
        total = kernel[i] @ values
        mean = np.average(values, weights=kernel[i])
        return _line(mean, unnormalised_kernel=total, divide_by_n=total / len(y))

    once = [smooth(y, i) for i in range(len(y))]
    yield from once
    fitted = np.array([line["right"] for line in once]) / 2
    step, of_fit = smooth(y - fitted, 1), smooth(fitted, 1)["right"]
    yield {**step, "smoothed_the_fit": of_fit, "smoothed_y_again": once[1]["right"]}
    full = fitted[1] + step["right"]
    yield _line(fitted[1] + step["right"] / 2, forgot_shrinkage=full, shrunk_everything=full / 2)
    yield smooth(y - fitted, 0)


def lasso(p: Data, conventions: Conventions) -> Lines:
    y = p["y"]
    x, other = sorted(p["learners"].values(), key=lambda column: -abs(column @ y))
    top, c = abs(x @ y), other @ y
    yield _line(top, lambda_scale=top / len(y))
    # Alone, the column would reach its least-squares coefficient at lambda = 0.
    (free,), left = fit([x], y)
    d, a = free / top, (c - other @ left) / top
    yield _line(d, no_denominator=np.sign(d), dropped_sign=abs(d))
    yield _line(a, separate_fits=0, dropped_sign=a * np.sign(d))

    def meeting(c: float) -> float:
        """The least positive root of (c - t a)^2 = (lambda - t)^2."""
        roots = np.roots([round(a * a - 1, 12), 2 * (top - a * c), c * c - top * top]).real
        return float(roots[roots > 0].min())

    t = meeting(c)
    yield _line(t, dropped_sign=meeting(abs(c)), separate_fits=top - abs(c))
    yield _line(t * d, knot_for_step=(top - t) * d)
    yield _line(rss(y - t * d * x), unscaled_step=rss(y - x))


def selection(p: Data, conventions: Conventions) -> Lines:
    y, (first, *others) = p["y"], p["learners"].values()
    (beta,), r = fit([first], y)
    yield _per_length(beta, first)
    omp = [search(r, x)[1] for x in others]
    forward = [rss(r) - joint_rss([first, x], y) for x in others]
    new = [fit([first], x)[1] for x in others]
    for scores, confused, divisors in ((omp, forward, others), (forward, omp, new)):
        for score, wrong, x, part in zip(scores, confused, others, divisors, strict=True):
            yield _line(score, omp_for_forward=wrong, wrong_baseline=(y @ x) ** 2 / rss(part))
    fall = max(forward)
    yield _line(rss(r) - fall, gain_for_risk=fall, omp_for_forward=rss(r) - max(omp))


def adaboost(p: Data, conventions: Conventions) -> Lines:
    y, (one, two) = p["y"], p["learners"].values()
    n, error = len(y), np.mean(one != y)
    q = np.sum(one == y) / np.sum(one != y)
    weights = loss_shares(np.log(q) / 2 * y * one)
    heavy, light = weights[one != y][0], weights[one == y][0]
    yield _line(error, one_sided_error=np.mean(one < y))
    yield _line(q, alpha_inverted=1 / q)
    yield _line(heavy, reversed_update=light, unnormalised_weights=q / n)
    yield _line(light, reversed_update=heavy, unnormalised_weights=1 / n)
    wrong, right = weights[two != y].sum(), weights[two == y].sum()
    yield _line(wrong, unweighted_error=np.mean(two != y))
    yield _line(right / wrong, alpha_inverted=wrong / right)


def robust(p: Data, conventions: Conventions) -> Lines:
    y, (h,), delta = p["y"], p["learners"].values(), p["size"]
    mean, beta = search(y, h)[0], min(y / h, key=lambda b: abs(y - b * h).sum())
    g = huber_slopes(y, delta)
    yield _per_length(mean, h)
    yield _line(beta, unweighted_median=np.median(y / h), mean_for_median=mean)
    yield _line(abs(y - beta * h).sum(), unscaled_step=abs(y - h).sum())
    yield _line(g @ h, ignored_delta=y @ h, flipped_residual=-g @ h)
    yield _per_length(search(g, h)[0], h)
    yield _line(huber_losses(y, delta).sum(), ignored_delta=rss(y) / 2)


def logistic(p: Data, conventions: Conventions) -> Lines:
    y, is_mean = p["y"], conventions["start"] == "mean"
    odds = y.sum() / (1 - y).sum() if is_mean else 1
    share, curvature = odds / (1 + odds), odds / (1 + odds) ** 2
    left, right = np.split(y - share, [p["split"]])
    yield _line(share, wrong_start=1 / 2 if is_mean else y.mean())
    yield _line(left.sum(), flipped_residual=-left.sum(), wrong_baseline=y[: len(left)].sum())
    yield _line(len(left) * curvature, wrong_curvature=len(left) * share)
    for r in (left, right):
        yield _line(r.mean() / curvature, gradient_for_newton=r.mean(), no_denominator=r.sum())
    yield _line(left.mean() / curvature / 2, forgot_shrinkage=left.mean() / curvature)


def newton(p: Data, conventions: Conventions) -> Lines:
    r, penalty, gamma, scores, values = _residual(p), p["size"], p["gamma"], [], []
    left, right = np.split(r, [p["split"]])
    yield _line(-left.sum(), flipped_residual=left.sum(), wrong_baseline=-p["y"][: len(left)].sum())
    for leaf in (left, right, r):
        # Under squared loss a penalised leaf is a ridge fit: one more observation, at zero.
        value, score = search(np.append(leaf, 0), np.append(leaf**0, np.sqrt(penalty)))
        scores.append(score)
        values.append(value)
        unpenalised, each = search(leaf, leaf**0)[1], rss(leaf) / (len(leaf) + penalty)
        yield _line(score, ignored_penalty=unpenalised, squared_terms=each)
    rise = scores[0] + scores[1] - scores[2]
    gain, other = (rise / 2, rise) if conventions["gain"] == "half" else (rise, rise / 2)
    yield _line(gain - gamma, ignored_penalty=gain, gain_scale=other - gamma)
    yield _line(values[0], dropped_sign=-values[0], ignored_penalty=left.mean())
