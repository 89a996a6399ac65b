"""Exact linear algebra, on SymPy's DomainMatrix."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from operator import mul
from typing import NamedTuple

from sympy import QQ
from sympy.polys.matrices import DomainMatrix

from boostdrill.answer_keys.rationals import ZERO, Mat, Q, Vec

_FEW_ROWS = 6
_FEW_COLUMNS = 3


class Fit(NamedTuple):
    coefficients: Vec
    residual: Vec
    is_unique: bool
    """False if the columns are dependent. Those that add nothing to earlier ones then get zero."""


def to_domain(rows: Sequence[Sequence[Q]]) -> DomainMatrix:
    return DomainMatrix([list(row) for row in rows], (len(rows), len(rows[0])), QQ)


def from_domain(matrix: DomainMatrix) -> Mat:
    return Mat(map(Vec, matrix.to_list()))


def _reduced(rows: Sequence[Sequence[Q]]) -> tuple[DomainMatrix, tuple[int, ...]]:
    # On a few rows, choosing a method takes SymPy longer than the elimination.
    method = "GJ_dense" if len(rows) <= _FEW_ROWS else "auto"
    reduced, pivots = to_domain(rows).rref(method=method)
    return reduced, pivots


def gram(columns: Sequence[Vec]) -> Mat:
    return Mat([Vec([a @ b for b in columns]) for a in columns])


def are_independent(columns: Sequence[Vec]) -> bool:
    return len(_reduced(columns)[1]) == len(columns)


def combine(weights: Sequence[Q], columns: Sequence[Vec]) -> Vec:
    """The sum of each column times its weight."""
    return Vec([sum(map(mul, weights, row), ZERO) for row in zip(*columns, strict=True)])


def solve_system(matrix: Mat, right: Vec) -> tuple[Vec, bool]:
    """One solution of a consistent system, and whether it is the only one."""
    reduced, pivots = _reduced([(*row, b) for row, b in zip(matrix, right, strict=True)])
    unknowns = len(matrix[0])
    if unknowns in pivots:
        raise ZeroDivisionError("the system has no solution")
    values = {pivot: row[-1] for pivot, row in zip(pivots, reduced.to_list(), strict=False)}
    return Vec([values.get(j, ZERO) for j in range(unknowns)]), len(pivots) == unknowns


# Each mistake reworks the same problem, and mostly asks for the same fit again.
@lru_cache(maxsize=64)
def least_squares(columns: tuple[Vec, ...], target: Vec) -> Fit:
    products, right = gram(columns), Mat(columns) @ target
    inverse = _small_inverse(products) if len(columns) <= _FEW_COLUMNS else None
    weights, is_unique = (inverse @ right, True) if inverse else solve_system(products, right)
    return Fit(weights, target - combine(weights, columns), is_unique)


# Drawn learners have few distinct Gram matrices, so most fits need no elimination.
@lru_cache(maxsize=4096)
def _small_inverse(matrix: Mat) -> Mat | None:
    size = len(matrix)
    wide = [(*row, *(Q(int(i == j)) for j in range(size))) for i, row in enumerate(matrix)]
    reduced, pivots = _reduced(wide)
    return Mat([Vec(row[size:]) for row in reduced.to_list()]) if pivots[-1] < size else None
