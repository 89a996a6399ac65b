"""Exact linear algebra, on SymPy's DomainMatrix.

Importing SymPy takes longer than most commands, so it waits for a matrix that needs elimination.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from operator import mul
from typing import TYPE_CHECKING, Any, NamedTuple

from boostdrill.answer_keys.rationals import ZERO, Mat, Q, Vec

if TYPE_CHECKING:
    from sympy.polys.matrices import DomainMatrix

_FEW_ROWS = 6


class Fit(NamedTuple):
    coefficients: Vec
    residual: Vec
    is_unique: bool
    """False if the columns are dependent. Those that add nothing to earlier ones then get zero."""


def to_domain(rows: Sequence[Sequence[Q]]) -> DomainMatrix:
    from sympy import QQ
    from sympy.polys.matrices import DomainMatrix

    entries = [_as_type(QQ.dtype, row) for row in rows]
    return DomainMatrix(entries, (len(rows), len(rows[0])), QQ)


def from_domain(matrix: DomainMatrix) -> Mat:
    return Mat([Vec(_as_type(Q, row)) for row in matrix.to_list()])


def _as_type(kind: Any, row: Sequence[Any]) -> list[Any]:
    """SymPy's rationals are ours, unless it finds python-flint or is told to use plain Python."""
    return [x if type(x) is kind else kind(int(x.numerator), int(x.denominator)) for x in row]


def determinant(rows: Sequence[Sequence[Q]]) -> Q:
    value: Q = _as_type(Q, [to_domain(rows).det()])[0]
    return value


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
    unknowns = len(matrix[0])
    if len(matrix) == unknowns == 1 and matrix[0][0]:
        return right / matrix[0][0], True
    if len(matrix) == unknowns == 2:
        (a, b), (c, d), (u, v) = *matrix, right
        if cross := a * d - b * c:
            return Vec([u * d - b * v, a * v - u * c]) / cross, True
        if a * v != u * c:
            raise ZeroDivisionError("the system has no solution")
        if a:
            return Vec([u / a, ZERO]), False
    reduced, pivots = _reduced([(*row, b) for row, b in zip(matrix, right, strict=True)])
    if unknowns in pivots:
        raise ZeroDivisionError("the system has no solution")
    values = {pivot: row[-1] for pivot, row in zip(pivots, from_domain(reduced), strict=False)}
    return Vec([values.get(j, ZERO) for j in range(unknowns)]), len(pivots) == unknowns


# Each mistake reworks the same problem, and mostly asks for the same fit again.
@lru_cache(maxsize=64)
def least_squares(columns: tuple[Vec, ...], target: Vec) -> Fit:
    weights, is_unique = solve_system(gram(columns), Mat(columns) @ target)
    return Fit(weights, target - combine(weights, columns), is_unique)
