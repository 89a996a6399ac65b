"""Least squares with some coefficients held to one sign: Lawson and Hanson's method, exactly."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import TypeAlias

from boostdrill.answer_keys.rationals import ZERO, Mat, Q, Vec
from boostdrill.generator.solver.linear import solve_system

Overlaps: TypeAlias = Callable[[int], Vec]
"""One column's dot products with all columns. Only the rows that are needed are asked for."""

# Drawn problems meet the same few small systems again and again.
_cached_solve = lru_cache(maxsize=1024)(solve_system)


def sign(value: Q) -> int:
    return 1 if value > 0 else -1 if value < 0 else 0


def free_fit(overlaps: Overlaps, products: Mapping[int, Q]) -> dict[int, Q]:
    """The coefficients of these columns, given their dot products with the target."""
    if len(products) < 2:
        return {j: product / overlaps(j)[j] for j, product in products.items()}
    matrix = Mat([Vec([row[k] for k in products]) for row in map(overlaps, products)])
    return dict(zip(products, _cached_solve(matrix, Vec(products.values()))[0], strict=True))


def signed_fit(
    overlaps: Overlaps,
    products: Mapping[int, Q],
    signs: Mapping[int, int],
    start: Iterable[int] = (),
) -> dict[int, Q]:
    """As `free_fit`, but a column in `signs` may only have a coefficient of that sign, or zero.

    The result names the columns in use, which are independent if those of `start` are: a column
    in the span of the others has nothing to gain, so it never enters.
    """
    fit = _fit_within_signs(overlaps, products, signs, dict.fromkeys(start, ZERO))
    while True:
        rows = [(overlaps(k), weight) for k, weight in fit.items()]
        residual_products = {
            j: c - _product_with_fit(rows, j) for j, c in products.items() if j not in fit
        }
        gains = {j: c * signs[j] if j in signs else abs(c) for j, c in residual_products.items()}
        best = max(gains, key=gains.__getitem__, default=None)
        if best is None or gains[best] <= 0:
            return fit
        fit = _fit_within_signs(overlaps, products, signs, {**fit, best: ZERO})


def _product_with_fit(rows: Sequence[tuple[Vec, Q]], column: int) -> Q:
    return sum([row[column] * weight for row, weight in rows], ZERO)


def _fit_within_signs(
    overlaps: Overlaps, products: Mapping[int, Q], signs: Mapping[int, int], fit: dict[int, Q]
) -> dict[int, Q]:
    """Move towards the free fit of these columns, letting go of each that reaches its bound."""
    while True:
        free = free_fit(overlaps, {j: products[j] for j in fit})
        shares = {
            j: fit[j] / (fit[j] - free[j]) if fit[j] else ZERO
            for j in fit
            if j in signs and free[j] * signs[j] <= 0
        }
        if not shares:
            return free
        share = min(shares.values())
        fit = {j: b + share * (free[j] - b) for j, b in fit.items() if shares.get(j) != share}
