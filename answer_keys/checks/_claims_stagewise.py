"""The claims on stagewise fitting, in the order of their template."""

from itertools import combinations

import numpy as np

from boostdrill.answer_keys.checks._squares import Array, fit
from boostdrill.answer_keys.checks._trials import (
    SLACK,
    Claims,
    Trial,
    best_alone,
    both,
    equals,
    joint_rss,
    rss,
    same,
    search,
)

_ALLOWED = np.linspace(-1, 1, 201)


def _along(r: Array, h: Array, betas: Array) -> Array:
    values: Array = ((r - betas[:, None] * h) ** 2).sum(axis=1)
    return values


def _parabola(r: Array, h: Array) -> tuple[float, float]:
    """The factors of beta and its square in the sum of squares, from three of its values."""
    below, middle, above = _along(r, h, np.array([-1.0, 0, 1]))
    return (above - below) / 2, (above + below) / 2 - middle


def _with_coefficient(r: Array, h: Array, beta: float) -> Array:
    """The learner, rescaled so that this is its best coefficient."""
    return h * search(r, h)[0] / beta


def _two_stages(r: Array, columns: Array) -> tuple[Array, list[float], Array]:
    chosen, betas = [], []
    for _ in range(2):
        chosen.append(columns[best_alone(r, columns)])
        betas.append(search(r, chosen[-1])[0])
        r = r - betas[-1] * chosen[-1]
    return np.array(chosen), betas, r


def baseline(t: Trial) -> Claims:
    y, start, shift, h = (t.vector() for _ in range(4))
    beta = search(y - start, h)[0]
    return (
        same(beta, search((y + shift) - (start + shift), h)[0]),
        same(beta, search(y - (start + shift), h)[0]),
        *equals(beta, *[v @ h / size for v in (y - start, y) for size in (h @ h, h.sum())]),
    )


def risk_scale(t: Trial) -> Claims:
    r, columns = t.vector(), t.columns(2)
    betas, gains, steps = [], [], []
    for scale in (1, 2):
        slope, bend = scale * np.array([_parabola(r, h) for h in columns]).T
        betas.append(-slope / (2 * bend))
        gains.append(slope**2 / (4 * bend))
        steps.append((betas[-1][:, None] * columns)[np.argmax(gains[-1])])
    return (
        *equals(steps[1], steps[0], 2 * steps[0]),
        *both(equals(betas[1], betas[0], 2 * betas[0]), equals(gains[1], 2 * gains[0], gains[0])),
    )


def zero_learner(t: Trial) -> Claims:
    r, h = t.vector(), t.vector()
    risks = _along(r, 0 * h, 9 * _ALLOWED)
    slope, bend = _parabola(r, h)
    return (
        same(risks, risks.min()),
        np.count_nonzero(risks <= risks.min() + SLACK) == 1,
        *both(equals(bend, h @ h, r @ r), equals(slope, -2 * r @ h, -2 * r.sum())),
    )


def rescaling(t: Trial) -> Claims:
    r, h = t.vector(), t.vector()
    (beta, gain), (new_beta, new_gain) = search(r, h), search(r, 2 * h)
    return (
        same(gain, new_gain),
        same(beta, new_beta),
        *both(equals(r @ (2 * h) / (r @ h), 2, 4), equals(rss(2 * h) / rss(h), 4, 2)),
    )


def ranking(t: Trial) -> Claims:
    r, columns = t.vector(), t.columns(3)
    h = columns[0]

    def ranks_rightly(scaled: Array) -> bool:
        return best_alone(r, scaled) == int(np.argmax(abs(scaled @ r)))

    tops = ((r @ h) ** 2, abs(r @ h))
    return (
        ranks_rightly(columns / np.linalg.norm(columns, axis=1, keepdims=True)),
        ranks_rightly(columns / columns.sum(axis=1, keepdims=True)),
        *equals(search(r, h)[1], *[top / size for top in tops for size in (h @ h, h.sum())]),
    )


def coefficient_size(t: Trial) -> Claims:
    r, beta = t.vector(), t.between(0.2, 3)
    short, long = sorted((_with_coefficient(r, h, beta) for h in t.columns(2)), key=rss)
    less, more = search(r, short)[1], search(r, long)[1]
    sizes = (rss(long), 1 / rss(long))
    return more > less, less > more, *equals(more, *[b * s for b in (beta**2, beta) for s in sizes])


def negative_product(t: Trial) -> Claims:
    r, h = t.vector(), t.vector()
    h = -h * np.sign(r @ h)
    beta, gain = search(r, h)
    change = rss(r - 1e-4 * h) - rss(r)
    return gain > 0, gain <= 0, *both((change > 0, change < 0), (beta < 0, same(beta, 0)))


def unit_step(t: Trial) -> Claims:
    r, h, margin = t.vector(), t.vector(), t.between(0.001, 1) ** 2 * 3
    return (
        *[rss(r - _with_coefficient(r, h, least + margin)) < rss(r) for least in (1 / 2, 1 / 4)],
        *equals(rss(r) - rss(r - h), *[k * r @ h + s * h @ h for k in (2, 4) for s in (-1, 1)]),
    )


def progress(t: Trial) -> Claims:
    r, columns = t.vector(), t.columns(2)
    stuck, h = fit(list(columns), r)[1], columns[0]
    best = [max(search(v, column)[1] for column in columns) for v in (r, stuck)]
    tried = [(v, search(v, h)[1]) for v in (r, stuck, 0 * r)]
    return (
        min(best) >= -SLACK,
        min(best) > SLACK,
        *both(
            (
                all(same(gain, 0, 1e-12) == same(v @ h, 0) for v, gain in tried),
                all(same(gain, 0, 1e-12) == same(v @ v, 0) for v, gain in tried),
            ),
            equals(np.sign(tried[0][1]), np.sign(h @ h), np.sign(r @ h)),
        ),
    )


def second_search(t: Trial) -> Claims:
    y, start, h = t.vector(), t.vector(), t.vector()
    (beta,), left = fit([h], y - start)
    fall = (y - start) @ h - left @ h
    return (
        *equals(search(left, h)[0], 0, beta),
        *both(equals(fall, beta * h @ h, beta**2 * h @ h), equals(0, left @ h, left @ y)),
    )


def repeats(t: Trial) -> Claims:
    (one, two), (beta_1, beta_2), r = _two_stages(t.vector(), t.columns(2))
    moves = [abs(search(r, h)[0]) > 1e-12 for h in (one, two)]
    return (
        moves[0],
        not any(moves),
        *both(equals(r @ one, -beta_2 * one @ two, 0), equals(r @ two, 0, -beta_1 * one @ two)),
    )


def shrunk_repeat(t: Trial) -> Claims:
    r, columns = t.vector(), t.columns(2)
    chosen = best_alone(r, columns)
    h, g = columns[chosen], fit([columns[chosen]], t.vector())[1]
    left = r - search(r, h)[0] * h / 2
    return (
        search(left, h)[1] > 0,
        best_alone(left, columns) != chosen,
        *both(equals(left @ h, r @ h / 2, 0), equals(left @ g, r @ g, r @ g / 2)),
    )


def refit(t: Trial) -> Claims:
    r = t.vector()
    pair, _, frozen = _two_stages(r, t.columns(3))
    joint = fit(list(pair), r)[1]
    fall, apart = rss(frozen) - rss(joint), rss(frozen - joint)
    return (
        fall >= -SLACK,
        fall <= SLACK,
        *both(equals(0, pair[1] @ frozen, pair @ frozen), equals(fall, apart, -apart)),
    )


def separate_fits(t: Trial) -> Claims:
    r, (one, two) = t.vector(), t.columns(2)
    u, v = fit([one, two], r)[0]
    sizes = (one @ one, (one + two) @ one)
    return (
        *[
            same(fit(list(pair), r)[0], np.array([search(r, h)[0] for h in pair]))
            for pair in (t.orthogonal(2), t.columns(2))
        ],
        *equals(u, *[left @ one / size for left in (r - v * two, r) for size in sizes]),
    )


def best_pair(t: Trial) -> Claims:
    r, columns = t.data((2, 2, 0), (2, 2, 1), (1, 0, 0), (0, 1, 0))
    greedy_is_best, reasons = [], []
    for target, learners in ((t.vector(), t.orthogonal(3)), (r, columns)):
        least = min(joint_rss(pair, target) for pair in combinations(learners, 2))
        greedy_is_best.append(same(joint_rss(_two_stages(target, learners)[0], target), least))
        total = sum(search(target, h)[1] for h in learners[:2])
        reasons += equals(rss(target) - joint_rss(learners[:2], target), total, total / 2)
    return *greedy_is_best, *reasons


def shrunk_gain(t: Trial) -> Claims:
    r, h, nu = t.vector(), t.vector(), t.between(0, 1)
    beta, gain = search(r, h)
    half, shrunk = rss(r) - _along(r, h, beta * np.array([1 / 2, nu]))
    formulas = [share * b * (r @ h) for share in (nu * (2 - nu), nu) for b in (beta, beta**2)]
    return *equals(half, 3 / 4 * gain, gain / 2), *equals(shrunk, *formulas)


def clipping(t: Trial) -> Claims:
    r, free, beta = t.vector(), t.between(1, 4), t.between(-3, 3)
    h = _with_coefficient(r, t.vector(), free)
    bases = (rss(r - free * h), rss(r))
    formulas = [base + away**2 * rss(h) for base in bases for away in (beta - free, beta)]
    return (
        *equals(_ALLOWED[np.argmin(_along(r, h, _ALLOWED))], 1, 0),
        *equals(rss(r - beta * h), *formulas),
    )


def bounded_gain(t: Trial) -> Claims:
    r, columns = t.data((5, 2), (1, 0), (2, 2))
    free = np.array([search(r, h)[1] for h in columns])
    risks = np.array([_along(r, h, _ALLOWED) for h in columns])
    falls, betas = rss(r) - risks.min(axis=1), _ALLOWED[risks.argmin(axis=1)]
    squares = betas**2 * (columns**2).sum(axis=1)
    at_most = (falls <= free + SLACK).all()
    return (
        at_most,
        falls.argmax() == free.argmax(),
        *both(
            equals(falls, 2 * betas * (columns @ r) - squares, squares),
            (at_most, (falls >= free - 1e-2).all()),
        ),
    )


CONCEPTS = (
    baseline, risk_scale, zero_learner, rescaling, ranking, coefficient_size, negative_product,
    unit_step, progress, second_search, repeats, shrunk_repeat, refit, separate_fits, best_pair,
    shrunk_gain, clipping, bounded_gain,
)  # fmt: skip
