"""What SymPy derives for a worked solution, as TeX and exact values for the templates.

Each function gives None for a problem that is too large to read, and then imports no SymPy.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

from boostdrill.answer_keys.closed_forms import Real
from boostdrill.answer_keys.rationals import ONE, Mat, Q, Vec
from boostdrill.generator import notation
from boostdrill.generator.solver.derivatives import log_odds
from boostdrill.generator.solver.stumps import Split

if TYPE_CHECKING:
    from sympy import Expr, Symbol

_MOST_ROWS = 12
_MOST_UNKNOWNS = 3
_LONGEST_NUMBER = 7
"""In characters. A risk holds the squares of the data, which are twice as long."""


class Piece(NamedTuple):
    low: Real | None
    high: Real | None
    """None for an end that is infinite."""
    formula: str
    derivative: str


class Minimum(NamedTuple):
    low: Real
    high: Real
    reduction: Real
    pieces: list[Piece]


def line_search(
    loss: str, delta: Q | None, residual: Vec, learner: Vec, scale: Q
) -> Minimum | None:
    """Of the risk along one learner. `scale` turns the total loss into the risk."""
    if not _is_readable(residual, learner, [delta or ONE]):
        return None
    from boostdrill.generator.solver import symbolic

    named = symbolic.SQUARED if loss == "squared" else symbolic.ABSOLUTE
    beta, n = symbolic.unknown("beta"), len(residual)
    risk = symbolic.risk(
        symbolic.huber(delta) if delta else named,
        residual,
        Vec.filled(n),
        {beta: learner},
        Vec.filled(n, scale),
    )
    return _minimum(risk, beta)


def least_squares(target: Vec, columns: Sequence[Vec], divisor: int) -> dict[str, Any] | None:
    """The risk in the coefficients `b_1`, `b_2`..., its derivatives, and where all are zero."""
    if not (0 < len(columns) <= _MOST_UNKNOWNS and _is_readable(target, *columns)):
        return None
    from boostdrill.generator.solver import symbolic

    unknowns = {symbolic.unknown(f"b_{j}"): column for j, column in enumerate(columns, 1)}
    zeros, weights = Vec.filled(len(target)), Vec.filled(len(target), Q(2, divisor))
    risk = symbolic.risk(symbolic.SQUARED, target, zeros, unknowns, weights)
    function, derivatives, solution = symbolic.normal_equations(risk, unknowns)
    return {
        "formula": _tex(function),
        "derivatives": {_tex(b): _tex(derivative) for b, derivative in derivatives.items()},
        "solution": {_tex(b): _tex(solution[b]) for b in unknowns if b in solution},
        "free": [_tex(b) for b in unknowns if b not in solution],
    }


def leaves(
    x: Mat, split: Split | None, y: Vec, fit: Vec, lambda_: Q, loss: str
) -> list[Minimum] | None:
    """The Newton weight of each leaf. Under logistic loss, `fit` holds the probabilities."""
    if not _is_readable(y, fit, [lambda_]):
        return None
    from boostdrill.generator.solver import symbolic

    formula = symbolic.SQUARED if loss == "squared" else symbolic.LOGISTIC
    fits = fit if loss == "squared" else list(map(log_odds, fit))
    sides = [split is None or split.is_left(row) for row in x]
    weight, found = symbolic.unknown("w"), []
    for side in sorted(set(sides), reverse=True):
        rows = [i for i, is_left in enumerate(sides) if is_left == side]
        data = [y[i] for i in rows], [fits[i] for i in rows]
        found.append(_minimum(symbolic.newton_objective(formula, *data, lambda_, weight), weight))
    return found


def alpha(y: Vec, votes: Vec, weights: Vec, scale: Q) -> Minimum | None:
    """Of the weighted exponential loss along a classifier. `scale` multiplies the log-odds."""
    if not _is_readable(weights):
        return None
    from boostdrill.generator.solver import symbolic

    unknown = symbolic.unknown("alpha")
    column = {unknown: votes / (2 * scale)}
    risk = symbolic.risk(symbolic.EXPONENTIAL, y, Vec.filled(len(y)), column, weights)
    return _minimum(risk, unknown)


def _is_readable(*columns: Sequence[Q]) -> bool:
    return len(columns[0]) <= _MOST_ROWS and all(
        len(str(abs(value))) <= _LONGEST_NUMBER for value in chain(*columns)
    )


def _minimum(function: Expr, x: Symbol) -> Minimum:
    from boostdrill.generator.solver.symbolic import exact, minimum

    def end(value: Expr) -> Real | None:
        return exact(value) if value.is_finite else None

    low, high, reduction, pieces = minimum(function, x)
    shown = [Piece(end(p.low), end(p.high), _tex(p.formula), _tex(p.derivative)) for p in pieces]
    return Minimum(exact(low), exact(high), exact(reduction), shown)


def _tex(expression: Expr) -> str:
    """With the numbers as the rest of the solution writes them."""
    from sympy import latex

    from boostdrill.generator.solver.symbolic import exact

    terms = [term.as_coeff_Mul() for term in expression.as_ordered_terms(order="grlex")]
    return notation.combination(
        [exact(number) for number, _ in terms],
        ["" if rest == 1 else latex(rest) for _, rest in terms],
    )
