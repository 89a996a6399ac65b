"""The claims on trees and on smoothers, in the order of their templates."""

import numpy as np

from boostdrill.answer_keys.checks._kernels import boosted
from boostdrill.answer_keys.checks._squares import Array, fit
from boostdrill.answer_keys.checks._trials import SLACK, Claims, Trial, both, equals, rss, same

_LEFT_SIDES = np.tri(4, 5)


def _stumps(r: Array) -> list[Array]:
    """The least-squares predictions of each split of five ordered points."""
    return [r - fit([left, 1 - left], r)[1] for left in _LEFT_SIDES]


def _best_stump(r: Array) -> tuple[Array, Array]:
    """Its predictions, and its two leaves as rows of zeros and ones."""
    stumps = _stumps(r)
    best = int(np.argmin([rss(r - stump) for stump in stumps]))
    return stumps[best], np.array([_LEFT_SIDES[best], 1 - _LEFT_SIDES[best]])


def leaf_sums(t: Trial) -> Claims:
    r, nu = t.vector(), t.between(0, 1)
    f, leaves = _best_stump(r)
    sums = leaves @ r
    return (
        *equals(0, leaves @ (r - f), leaves @ (r - f / 2)),
        *both(
            equals(f, sums / leaves.sum(axis=1) @ leaves, sums @ leaves),
            equals(leaves @ (r - nu * f), (1 - nu) * sums, (1 - 2 * nu) * sums),
        ),
    )


def stump_start(t: Trial) -> Claims:
    y, nu = t.vector(), t.between(0, 1)
    k = y.mean()
    centred, plain = _best_stump(y - k)[0], _best_stump(y)[0]
    before, after = (np.array([rss(r - f) for f in _stumps(r)]) for r in (y - k, y))
    return (
        *[same(k + share * centred, share * plain) for share in (1, 1 / 2)],
        *both(
            (same(before, after), (after > before + SLACK).all()),
            equals(nu * (plain - centred), nu * k, k),
        ),
    )


def validation(t: Trial) -> Claims:
    r, held, nu = t.vector(), t.vector(), t.between(0.1, 1)
    f = _best_stump(r)[0]
    falls = [rss(v) - rss(v - nu * f) for v in (r, held)]
    shares = (nu * (2 - nu), nu * (1 - 2 * nu))
    return (
        *[fall >= 0 for fall in falls],
        *[same(fall, share * rss(f)) for fall in falls for share in shares],
    )


def averaging(t: Trial) -> Claims:
    y, trees = t.vector(), t.columns(3)
    average, own = trees.mean(axis=0), np.array([rss(y - tree) for tree in trees])
    found, spread = rss(y - average), np.mean([rss(tree - average) for tree in trees])
    bases = (own.mean(), own.min())
    return (
        *[found <= base for base in bases],
        *equals(found, *[base + sign * spread for base in bases for sign in (-1, 1)]),
    )


def _hats(t: Trial) -> tuple[Array, Array]:
    """The triangular and the uniform smoother on the same uneven points."""
    x = np.cumsum(t.random.uniform(0.5, 1.5, size=5))
    u = abs(x[:, None] - x) / t.between(0.8, 4)
    triangular, uniform = (k / k.sum(axis=1, keepdims=True) for k in (np.maximum(1 - u, 0), u <= 1))
    return triangular, uniform


def hat_rows(t: Trial) -> Claims:
    y, hats = t.vector(), np.array(_hats(t))
    fits = hats @ y
    return (
        y.min() - SLACK <= fits.min() and fits.max() <= y.max() + SLACK,
        same(fits.mean(axis=1), y.mean()),
        *both(
            (hats.min() >= 0, same(hats, hats.transpose(0, 2, 1))),
            equals(1, hats.sum(axis=2), hats.sum(axis=1)),
        ),
    )


def twicing(t: Trial) -> Claims:
    hats = np.array(_hats(t))
    twice, squares = np.array([boosted(hat, 2) for hat in hats]), hats @ hats
    return (
        same(twice.sum(axis=2), 1),
        twice.min() >= -SLACK,
        *both(equals(twice, 2 * hats - squares, squares), equals(squares.sum(axis=2), 1, 2)),
    )


def convergence(t: Trial) -> Claims:
    hats, identity, power = _hats(t), np.eye(5), np.linalg.matrix_power
    left, spectra = identity - boosted(hats[0], 3), np.linalg.eigvals(np.array(hats)).real
    return (
        *[same(power(identity - hat, 1024), 0) for hat in hats],
        *both(
            equals(left, power(identity - hats[0], 3), identity - power(hats[0], 3)),
            [mu.min() > SLACK and mu.max() <= 1 + SLACK for mu in spectra],
        ),
    )


def freedom(t: Trial) -> Claims:
    hat, m = _hats(t)[0], int(t.between(2, 12))
    trace, mu = np.trace(boosted(hat, m)), np.linalg.eigvals(hat).real
    return (
        trace <= len(hat) + SLACK,
        same(trace, m * np.trace(hat)),
        *both(
            (mu.min() > 0 and mu.max() <= 1 + SLACK, mu.min() >= 1 - SLACK),
            equals(trace, (1 - (1 - mu) ** m).sum(), m * mu.sum()),
        ),
    )


CONCEPTS = (leaf_sums, stump_start, validation, averaging, hat_rows, twicing, convergence, freedom)
