"""Risks as SymPy expressions, and what follows from them by `diff` and `solve`.

A loss is an expression in the response `Y` and the fit `F`. The other modules of the solver hold
quicker formulas for the same results, and are tested against these. Importing SymPy takes longer
than most commands, so import this module only where a derivation is wanted.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from math import prod
from typing import Any, NamedTuple

import sympy
from sympy import Expr, Piecewise, S, Symbol, diff, expand, oo, solve
from sympy.core.relational import Relational

from boostdrill.answer_keys import closed_forms
from boostdrill.answer_keys.closed_forms import NoClosedForm, Real
from boostdrill.answer_keys.rationals import ONE, ZERO, Q

Y, F = sympy.symbols("y F", real=True)

SQUARED = (Y - F) ** 2 / 2
ABSOLUTE = abs(Y - F)
LOGISTIC = sympy.log(1 + sympy.exp(F)) - Y * F
"""For labels 0 and 1, with the log-odds as the fit."""
EXPONENTIAL = sympy.exp(-Y * F)
"""For labels -1 and 1."""


def huber(delta: Q) -> Expr:
    d, r = S(delta), Y - F
    return Piecewise((d * (-r - d / 2), r < -d), (d * (r - d / 2), r > d), (r**2 / 2, True))


def unknown(name: str) -> Symbol:
    return Symbol(name, real=True)


def risk(
    loss: Expr,
    y: Sequence[Q],
    fit: Sequence[Real],
    columns: Mapping[Symbol, Sequence[Q]],
    weights: Sequence[Q],
) -> Expr:
    """The weighted sum of the losses, once each column times its unknown is added to the fit."""
    moved = [S(f) + sum(b * S(h[i]) for b, h in columns.items()) for i, f in enumerate(fit)]
    rows = zip(y, moved, weights, strict=True)
    return sympy.Add(*[S(w) * loss.xreplace({Y: S(response), F: f}) for response, f, w in rows])


def derivatives(loss: Expr, y: Sequence[Q], fit: Sequence[Real], order: int = 1) -> list[Expr]:
    """Of each observation's loss with respect to its fit."""
    formula = diff(loss, F, order)
    return [formula.xreplace({Y: S(a), F: S(f)}) for a, f in zip(y, fit, strict=True)]


def newton_objective(
    loss: Expr, y: Sequence[Q], fit: Sequence[Real], lambda_: Q, weight: Symbol
) -> Expr:
    """A leaf's change in loss to second order in its weight, with the penalty on that weight."""
    first, second = (sympy.Add(*derivatives(loss, y, fit, order)) for order in (1, 2))
    return expand(first * weight + (second + S(lambda_)) * weight**2 / 2)


class Piece(NamedTuple):
    """A stretch on which a function has one formula. Its ends may be infinite."""

    low: Expr
    high: Expr
    formula: Expr
    derivative: Expr


def pieces(function: Expr, x: Symbol) -> list[Piece]:
    """From left to right. A function without cases or absolute values has one."""
    cases = function.replace(sympy.Abs, lambda inside: abs(inside).rewrite(Piecewise))
    conditions = cases.atoms(Relational)
    corners = sorted({root for test in conditions for root in solve(test.lhs - test.rhs, x)})
    found = []
    for low, high in pairwise([-oo, *corners, oo]):
        inside = {x: _between(low, high)}
        formula = expand(cases.xreplace({test: test.xreplace(inside) for test in conditions}))
        found.append(Piece(low, high, formula, diff(formula, x)))
    return found


def _between(low: Expr, high: Expr) -> Expr:
    if low == -oo:
        return S.Zero if high == oo else high - 1
    return low + 1 if high == oo else (low + high) / 2


class Minimum(NamedTuple):
    low: Expr
    high: Expr
    """The least and the greatest minimiser. They differ where the minimum is flat."""
    reduction: Expr
    """The function at 0 minus its least value."""
    pieces: list[Piece]
    """Those that touch the minimum."""


def minimum(function: Expr, x: Symbol) -> Minimum:
    """Of a convex function that has one: at a zero of the derivative, or between two pieces."""
    all_pieces, values = pieces(function, x), dict[Expr, Expr]()
    for low, high, formula, derivative in all_pieces:
        ends = [end for end in (low, high) if end.is_finite or derivative == 0]
        zeros = [root for root in solve(derivative, x) if low <= root <= high]
        values |= {point: formula.xreplace({x: point}) for point in (*ends, *zeros)}
    least = min(values.values())
    best = sorted(point for point, value in values.items() if value == least)
    touching = [piece for piece in all_pieces if piece.low <= best[-1] and best[0] <= piece.high]
    return Minimum(best[0], best[-1], function.xreplace({x: S.Zero}) - least, touching)


class NormalEquations(NamedTuple):
    function: Expr
    derivatives: dict[Symbol, Expr]
    """Each is zero at the minimum."""
    solution: dict[Symbol, Expr]
    """An unknown that is missing may take any value, and the others may depend on it."""


def normal_equations(function: Expr, unknowns: Iterable[Symbol]) -> NormalEquations:
    expanded = expand(function)
    slopes = {b: diff(expanded, b) for b in unknowns}
    solutions = solve(list(slopes.values()), list(slopes), dict=True)
    return NormalEquations(expanded, slopes, solutions[0] if solutions else {})


def exact(number: Expr) -> Real:
    """A SymPy number made of rationals, square roots and logs, as the value of an answer."""
    if number.is_Rational:
        return Q(int(number.p), int(number.q))
    inner: list[Any] = [exact(argument) for argument in number.args]
    total: Real
    if number.is_Add or number.is_Mul:
        total = sum(inner, ZERO) if number.is_Add else prod(inner, start=ONE)
    elif number.is_Pow and (2 * number.exp).is_Integer:
        base = inner[0] if number.exp.is_Integer else closed_forms.sqrt(inner[0])
        total = base ** int(number.exp.p)
    elif isinstance(number, sympy.log):
        total = closed_forms.log(inner[0])
    else:
        raise NoClosedForm
    return total
