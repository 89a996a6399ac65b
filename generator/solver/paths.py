"""Coefficient paths: the lasso, least angle regression, and forward stagewise regression.

Columns go by position. With c the columns' dot products with the residual, a path is indexed by
lambda = max |c|, which for the lasso is the penalty of RSS/2 + lambda * sum |beta|.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple, TypeAlias

from boostdrill.answer_keys.rationals import ZERO, Mat, Q, Vec
from boostdrill.generator.solver.signed import Overlaps, sign, signed_fit

Rule: TypeAlias = Literal["lasso", "lar", "stagewise"]


class Event(NamedTuple):
    """After lambda falls by `t`, this column's c reaches `side` * lambda."""

    t: Q
    column: int
    side: int
    """1 or -1; or 0 if it is the column's coefficient that reaches zero."""


class Knot(NamedTuple):
    """A point of a path, and the straight piece that leaves it."""

    lambda_: Q
    coefficients: Vec
    c: Vec
    active: tuple[int, ...]
    """The columns whose equations give `d`. They are independent."""
    d: Vec
    """How far each coefficient moves while lambda falls by 1."""
    a: Vec
    """How far each c falls meanwhile."""

    @property
    def tied(self) -> list[int]:
        """The columns whose |c| is lambda."""
        return [j for j, c in enumerate(self.c) if abs(c) == self.lambda_]

    def at(self, lambda_: Q) -> Knot:
        """The point of this piece, or of its continuation, at another lambda."""
        t = self.lambda_ - lambda_
        return Knot(lambda_, self.coefficients + self.d * t, self.c - self.a * t, *self[3:])

    def heading(self, overlaps: Overlaps, direction: Mapping[int, Q]) -> Knot:
        """This point, left in the direction that moves these columns at these rates."""
        a = Vec.filled(len(self.c))
        for j, rate in direction.items():
            a += overlaps(j) * rate
        d = Vec([direction.get(j, ZERO) for j in range(len(a))])
        return Knot(*self[:3], tuple(sorted(direction)), d, a)

    def events(self, *, drops: bool) -> list[Event]:
        """All that would happen on this piece before lambda reaches 0, the earliest first."""
        found = []
        for j, (c, a) in enumerate(zip(self.c, self.a, strict=True)):
            if j not in self.active:
                found += [
                    Event((self.lambda_ - side * c) / (1 - side * a), j, side)
                    for side in (1, -1)
                    if side * a < 1
                ]
            elif drops and self.d[j]:
                found.append(Event(-self.coefficients[j] / self.d[j], j, 0))
        return sorted([event for event in found if 0 < event.t < self.lambda_])


def overlaps_of(columns: Sequence[Vec]) -> Overlaps:
    matrix, rows = Mat(columns), dict[int, Vec]()

    def overlaps(j: int) -> Vec:
        if j not in rows:
            rows[j] = matrix @ matrix[j]
        return rows[j]

    return overlaps


def origin(columns: Sequence[Vec], y: Vec) -> Knot:
    """Where every path starts, with no direction yet."""
    c, zeros = Mat(columns) @ y, Vec.filled(len(columns))
    return Knot(max(map(abs, c)), zeros, c, (), zeros, zeros)


def knots(columns: Iterable[Vec], y: Vec, rule: Rule) -> Iterator[Knot]:
    """The knots from the largest lambda down to 0, where the fit is the least-squares one.

    The direction is found afresh among all tied columns, so simultaneous events need no rule.
    With dependent columns the fit is unique, and the coefficients are one valid choice.
    """
    listed = list(columns)
    overlaps, knot = overlaps_of(listed), origin(listed, y)
    while knot.lambda_:
        knot = knot.heading(overlaps, _direction(overlaps, knot, rule))
        yield knot
        events = knot.events(drops=rule == "lasso")
        knot = knot.at(knot.lambda_ - events[0].t if events else ZERO)
    yield knot.heading(overlaps, {})


def _direction(overlaps: Overlaps, knot: Knot, rule: Rule) -> dict[int, Q]:
    """The three rules differ only in which coefficients must move with the sign of their c."""
    sides = {j: sign(knot.c[j]) for j in knot.tied}
    held = {
        j: side
        for j, side in sides.items()
        if rule == "stagewise" or (rule == "lasso" and not knot.coefficients[j])
    }
    start = [j for j in knot.active if rule != "lasso" or knot.coefficients[j]]
    return signed_fit(overlaps, {j: Q(side) for j, side in sides.items()}, held, start)


def coefficients_at(path: Sequence[Knot], lambda_: Q) -> Vec:
    """The coefficients at any lambda down to the end of the last knot's piece."""
    above = [knot for knot in path if knot.lambda_ >= lambda_]
    return above[-1].at(lambda_).coefficients if above else path[0].coefficients


class SmallStep(NamedTuple):
    c: Vec
    """Before the step."""
    column: int
    coefficients: Vec
    """After the step."""


def nudged(
    overlaps: Overlaps, coefficients: Vec, c: Vec, column: int, change: Q
) -> tuple[Vec, Vec]:
    """The coefficients and c once one coefficient has changed."""
    moved = Vec([b + change if j == column else b for j, b in enumerate(coefficients)])
    return moved, c - overlaps(column) * change


def small_steps(columns: Iterable[Vec], y: Vec, epsilon: Q, count: int) -> list[SmallStep]:
    """Add epsilon * sign(c) to the first coefficient with the largest |c|, until every c is 0."""
    listed, steps = list(columns), list[SmallStep]()
    overlaps, (_, coefficients, c, *_) = overlaps_of(listed), origin(listed, y)
    while len(steps) < count and any(c):
        sizes = [abs(entry) for entry in c]
        j = sizes.index(max(sizes))
        coefficients, after = nudged(overlaps, coefficients, c, j, epsilon * sign(c[j]))
        steps.append(SmallStep(c, j, coefficients))
        c = after
    return steps
