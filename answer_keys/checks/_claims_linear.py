"""The claims on the lasso and on selection, in the order of their templates."""

from typing import Any

import numpy as np

from boostdrill.answer_keys.checks._lasso import minimum, pieces
from boostdrill.answer_keys.checks._selection import select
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

_TURNING_PATH = ((1, -4), (0, 1), (1, 2))
_SMALL_STEPS = 100


def _lasso(y: Array, pair: Array, penalties: Any) -> Array:
    """A row of coefficients for each penalty."""
    found = pieces(pair.T, y)
    return np.array([minimum(found, penalty) for penalty in np.ravel(penalties)])


def _lasso_path(y: Array, pair: Array) -> tuple[Array, Array, float]:
    """The coefficients and c on a grid of falling penalties, and the grid's spacing."""
    penalties = abs(pair @ y).max() * np.linspace(0.99, 0.01, 50)
    betas = _lasso(y, pair, penalties)
    return betas, (y - betas @ pair) @ pair.T, penalties[0] - penalties[1]


def _forward_stagewise(y: Array, pair: Array) -> tuple[Array, Array, float]:
    """The coefficients and c at each step, and the length of a step."""
    epsilon = float(abs(fit(list(pair), y)[0]).sum()) / _SMALL_STEPS
    (a, b), (_, d) = (pair @ pair.T).tolist()
    (first, second), betas, path = (pair @ y).tolist(), [0.0, 0.0], []
    for _ in range(_SMALL_STEPS):
        c = (first - a * betas[0] - b * betas[1], second - b * betas[0] - d * betas[1])
        path.append([*betas, *c])
        j = int(abs(c[1]) > abs(c[0]))
        betas[j] += epsilon if c[j] > 0 else -epsilon
    return np.array(path)[:, :2], np.array(path)[:, 2:], epsilon


def first_knot(t: Trial) -> Claims:
    y, pair = t.vector(), t.columns(2)
    top, n, h = abs(pair @ y).max(), len(y), pair[0]
    penalty, size = abs(h @ y) * t.between(0.3, 2), abs(h @ y)
    moves = np.array([-1e-6, 1e-6])
    objectives = ((y - moves[:, None] * h) ** 2).sum(axis=1) / 2 + penalty * abs(moves)
    stays = objectives.min() >= rss(y) / 2
    limits = (penalty, n * penalty)
    return (
        *[same(beta, 0) for beta in _lasso(y, pair, t.between(1, 2) * np.array([top, top / n]))],
        *[stays == (size <= limit) for limit in limits],
        *[stays == (size >= limit) for limit in limits],
    )


def soft_threshold(t: Trial) -> Claims:
    y, pair = t.vector(), t.orthonormal(2)
    penalty = abs(pair @ y).max() * t.between(0.05, 0.95)
    beta, free = _lasso(y, pair, penalty)[0], fit(list(pair), y)[0]
    c, kept = pair @ (y - beta @ pair), beta != 0
    return (
        same((abs(free) - abs(beta))[kept], penalty),
        same(free[kept], beta[kept]),
        *both(equals(c[beta > 0], penalty, 0), equals(c, pair @ y - beta, pair @ y + beta)),
    )


def lasso_drop(t: Trial) -> Claims:
    y, pair = t.data(*_TURNING_PATH)
    betas, _, spacing = _lasso_path(y, pair)
    signs, rates = np.sign(betas), np.diff(betas, axis=0) / spacing
    straight = (signs[1:] == signs[:-1]).all(axis=1)
    signs, rates = signs[1:][straight], rates[straight]
    growth = (signs * rates).sum(axis=1)
    return (
        (np.diff(abs(betas).sum(axis=1)) >= -SLACK).all(),
        (np.diff(np.count_nonzero(betas, axis=1)) >= 0).all(),
        *both(
            equals(signs, rates @ pair @ pair.T * abs(signs), rates),
            ((growth > 0).all(), (growth < 0).all()),
        ),
    )


def small_steps(t: Trial) -> Claims:
    def stays_near_lasso(y: Array, pair: Array) -> bool:
        betas, c, epsilon = _forward_stagewise(y, pair)
        return same(betas, _lasso(y, pair, abs(c).max(axis=1)), 5 * epsilon)

    def rules(betas: Array, c: Array, _: float) -> tuple[bool, bool]:
        """Whether coefficients never move against their c, and whether they carry its sign."""
        moves = np.diff(betas, axis=0) * c[:-1] * (betas[:-1] * betas[1:] > 0)
        return bool((moves >= -SLACK).all()), bool((betas * c >= -SLACK).all())

    orthogonal, general = (t.vector(), t.orthogonal(2)), t.data(*_TURNING_PATH)
    return (
        stays_near_lasso(*orthogonal),
        stays_near_lasso(*general),
        *both(rules(*_forward_stagewise(*general)), rules(*_lasso_path(*general))[::-1]),
    )


def componentwise(t: Trial) -> Claims:
    (response, general), nu = t.data((5, 4), (2, 1), (1, 2)), t.between(0.75, 1)
    equally_long = general / np.linalg.norm(general, axis=1, keepdims=True)
    stays_within, reasons = [], []
    for y, pair in ((t.vector(), t.orthogonal(2)), (response, equally_long)):
        free, betas, gaps = fit(list(pair), y)[0], np.zeros((4, 2)), []
        for m in range(1, len(betas)):
            r = y - betas[m - 1] @ pair
            j = best_alone(r, pair)
            betas[m:, j] += nu * search(r, pair[j])[0]
            gaps.append(free[j] - betas[m - 1 : m + 1, j])
        before, after = np.array(gaps).T
        stays_within.append((abs(betas) <= abs(free) + SLACK).all())
        reasons += equals(after, (1 - nu) * before, (1 - 2 * nu) * before)
    return *stays_within, *reasons


def _selections(y: Array, columns: Array, steps: int) -> tuple[list[int], list[int]]:
    """The columns that OMP takes, and those that forward selection takes."""
    learners = {str(j): column for j, column in enumerate(columns)}
    omp, forward = (select(y, learners, steps, refit_to_rank=rule)[0] for rule in (False, True))
    return list(map(int, omp)), list(map(int, forward))


def second_column(t: Trial) -> Claims:
    y, columns = t.data((3, 4, 3), (1, 1, 0), (1, 1, -1), (1, 0, 1))
    omp, forward = _selections(y, columns, 2)
    r, new = (fit([columns[0]], v)[1] for v in (y, columns[1]))
    lengths, top = (rss(new), rss(columns[1])), (r @ columns[1]) ** 2
    formulas = [*(top / length for length in lengths), *(top * length for length in lengths)]
    return (
        omp[0] == forward[0],
        omp[1] == forward[1],
        *equals(rss(r) - joint_rss(columns[:2], y), *formulas),
    )


def third_column(t: Trial) -> Claims:
    y, columns = t.data((2, 3, 2, 2), (1, 1, 1, 1), (0, 1, 1, 0), (1, 0, 0, 0), (1, 1, 0, -1))
    omp, forward = _selections(y, columns, 3)
    leads = [joint_rss(columns[omp[:m]], y) - joint_rss(columns[forward[:m]], y) for m in (2, 3)]
    return (
        *[lead >= -SLACK for lead in leads],
        *both(
            [set(omp[:m]) == set(forward[:m]) for m in (1, 2)],
            (leads[0] >= -SLACK, leads[0] <= SLACK),
        ),
    )


def omp_refit(t: Trial) -> Claims:
    y, columns = t.vector(), t.columns(3)
    pair = columns[_selections(y, columns, 2)[0]]
    (earlier, before), (later, after) = fit([pair[0]], y), fit(list(pair), y)
    directions = (fit([pair[0]], pair[1])[1], pair[1])
    return (
        all(same(search(after, x)[1], 0) for x in pair),
        same(earlier[0], later[0]),
        *both(
            [same(fit([x], before - after)[1], 0) for x in directions],
            equals(0, pair @ after, before @ after),
        ),
    )


def likelihood(t: Trial) -> Claims:
    # The first two rows appear with both labels, so the estimate is finite.
    x = np.concatenate(
        [np.tile([-t.between(0.5, 2), t.between(0.5, 2)], 2), t.random.normal(size=3)]
    )
    y = np.array([0.0, 0, 1, 1, 1, 0, 1])
    fits = []
    for design in (np.array([x, np.ones(len(x))]), np.array([x])):
        beta = np.zeros(len(design))
        for _ in range(8):
            p = 1 / (1 + np.exp(-beta @ design))
            beta += np.linalg.solve(design * p * (1 - p) @ design.T, design @ (y - p))
        fits.append((p, beta @ design))
    return (
        *[same(p.mean(), y.mean()) for p, _ in fits],
        *equals(0, *[column @ (y - fitted) for fitted in fits[1] for column in (x, x**0)]),
    )


CONCEPTS = (
    first_knot, soft_threshold, lasso_drop, small_steps, componentwise, second_column,
    third_column, omp_refit, likelihood,
)  # fmt: skip
