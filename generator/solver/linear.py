"""Exact linear algebra.

Large matrices go to SymPy's DomainMatrix. The small ones of exercises do not, since importing SymPy
takes longer than most commands, and a browser does not have it.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from operator import mul
from typing import TYPE_CHECKING, Any, NamedTuple

from boostdrill.answer_keys.rationals import ONE, ZERO, Mat, Q, Vec

if TYPE_CHECKING:
    from sympy.polys.matrices import DomainMatrix

_FEW_ROWS = 10


class Fit(NamedTuple):
    coefficients: Vec
    residual: Vec
    is_unique: bool
    """False if the columns are dependent. Those that add nothing to earlier ones then get zero."""


def _to_domain(rows: Sequence[Sequence[Q]]) -> DomainMatrix:
    from sympy import QQ
    from sympy.polys.matrices import DomainMatrix

    entries = [_as_type(QQ.dtype, row) for row in rows]
    return DomainMatrix(entries, (len(rows), len(rows[0])), QQ)


def _from_domain(matrix: DomainMatrix) -> Mat:
    return Mat([Vec(_as_type(Q, row)) for row in matrix.to_list()])


def _as_type(kind: Any, row: Sequence[Any]) -> list[Any]:
    """SymPy's rationals are ours, unless it finds python-flint or is told to use plain Python."""
    return [x if type(x) is kind else kind(int(x.numerator), int(x.denominator)) for x in row]


def _eliminated(rows: Sequence[Sequence[Q]]) -> tuple[Mat, tuple[int, ...], Q]:
    """The reduced row echelon form, its pivot columns, and by what the determinant was divided."""
    left, pivots, divisor = [list(row) for row in rows], list[int](), ONE
    for column in range(len(left[0])):
        top = len(pivots)
        found = next((i for i in range(top, len(left)) if left[i][column]), None)
        if found is None:
            continue
        left[top], left[found] = left[found], left[top]
        pivot = ONE * left[top][column]
        divisor *= pivot if found == top else -pivot
        unit = left[top][column:] = [entry / pivot for entry in left[top][column:]]
        for i, row in enumerate(left):
            if i != top and (factor := row[column]):
                row[column:] = [a - factor * b for a, b in zip(row[column:], unit, strict=True)]
        pivots.append(column)
    return Mat(map(Vec, left)), tuple(pivots), divisor


def _reduced(rows: Sequence[Sequence[Q]]) -> tuple[Mat, tuple[int, ...]]:
    if len(rows) <= _FEW_ROWS:
        return _eliminated(rows)[:2]
    reduced, pivots = _to_domain(rows).rref()
    return _from_domain(reduced), pivots


def determinant(rows: Sequence[Sequence[Q]]) -> Q:
    _, pivots, divisor = _eliminated(rows)
    return divisor if len(pivots) == len(rows) else ZERO


def power(matrix: Mat, exponent: int) -> Mat:
    if len(matrix) > _FEW_ROWS or exponent > _FEW_ROWS:
        return _from_domain(_to_domain(matrix) ** exponent)
    if exponent < 2:
        size = range(len(matrix))
        return matrix if exponent else Mat.of([int(i == j) for j in size] for i in size)
    half = power(matrix, exponent // 2)
    return _product(matrix, _product(half, half)) if exponent % 2 else _product(half, half)


def _product(left: Mat, right: Mat) -> Mat:
    columns = list(zip(*right, strict=True))
    return Mat([Vec([sum(map(mul, row, column), ZERO) for column in columns]) for row in left])


def least_eigenvalue_sign(symmetric: Mat) -> int:
    """Eliminating a row and its column leaves the signs of the other eigenvalues as they are."""
    rows, sign = [list(row) for row in symmetric], 1
    while rows:
        (pivot, *first), *rest = rows
        if pivot < 0 or (not pivot and any(first)):
            return -1
        sign, rows = sign if pivot else 0, [row[1:] for row in rest]
        for row, entry in zip(rows, first, strict=True):
            if entry:
                factor = entry / pivot
                row[:] = [a - factor * b for a, b in zip(row, first, strict=True)]
    return sign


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
    reduced, pivots = _reduced([(*row, b) for row, b in zip(matrix, right, strict=True)])
    if unknowns in pivots:
        raise ZeroDivisionError("the system has no solution")
    values = {pivot: row[-1] for pivot, row in zip(pivots, reduced, strict=False)}
    return Vec([values.get(j, ZERO) for j in range(unknowns)]), len(pivots) == unknowns


# Each mistake reworks the same problem, and mostly asks for the same fit again.
@lru_cache(maxsize=64)
def least_squares(columns: tuple[Vec, ...], target: Vec) -> Fit:
    weights, is_unique = solve_system(gram(columns), Mat(columns) @ target)
    return Fit(weights, target - combine(weights, columns), is_unique)
