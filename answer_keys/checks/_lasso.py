"""The lasso from its optimality conditions, tried for every pattern of signs; no path is followed."""

from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from boostdrill.answer_keys.checks._squares import Array

_SLACK = 1e-9


class Piece(NamedTuple):
    """For lambda from `low` to `high`, the minimum is at `base - lambda * slope`."""

    high: float
    low: float
    base: Array
    slope: Array


@cache
def _patterns(count: int) -> Array:
    return np.array(list(product((-1.0, 0.0, 1.0), repeat=count)))


def pieces(design: Array, y: Array) -> list[Piece]:
    """From the largest lambda down; on the first, every coefficient is zero."""
    gram, start, signs = design.T @ design, design.T @ y, _patterns(design.shape[1])
    active, unit = signs != 0, np.abs(start).max()
    lengths = np.sqrt(np.where(np.diag(gram) > 0, np.diag(gram), 1))
    both = active[:, :, None] & active[:, None, :]
    systems = np.where(both, gram / np.outer(lengths, lengths), np.eye(len(gram)))
    regular = np.abs(np.linalg.det(systems)) > 1e-13
    signs, active = signs[regular], active[regular]
    rights = np.stack([start * active, signs], axis=2) / lengths[:, None]
    base, slope = np.moveaxis(np.linalg.solve(systems[regular], rights), 2, 0) / lengths
    c_base, c_slope = (start - base @ gram) * ~active, slope @ gram * ~active
    # Each condition reads offset + lambda * rate >= 0.
    offset = np.hstack([signs * base * lengths**2, -c_base, c_base])
    rate = np.hstack([-signs * slope * lengths**2, 1 - c_slope, 1 + c_slope])
    bound = -offset / np.where(np.abs(rate) > _SLACK, rate, 1)
    lows = np.where(rate > _SLACK, bound, 0).max(axis=1).clip(0)
    highs = np.where(rate < -_SLACK, bound, np.inf).min(axis=1)
    possible = ((np.abs(rate) > _SLACK) | (offset > -_SLACK * unit)).all(axis=1)
    kept = np.flatnonzero(possible & (highs > lows + _SLACK * unit))
    found = [Piece(float(highs[k]), float(lows[k]), base[k], slope[k]) for k in kept]
    return sorted(found, key=lambda piece: -piece.high)


def minimum(found: list[Piece], penalty: float) -> Array:
    piece = next(piece for piece in found if piece.low <= penalty + _SLACK * found[0].low)
    return piece.base - penalty * piece.slope
