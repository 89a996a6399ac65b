"""Coefficient paths: the lasso, least angle regression, and forward stagewise regression.

Columns go by position. With c the columns' dot products with the residual, a path is indexed by
lambda = max |c|, which for the lasso is the penalty of RSS/2 + lambda * sum |beta|.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from typing import Literal, NamedTuple, TypeAlias

from boostdrill.answer_keys.rationals import ZERO, Mat, Q, Vec
from boostdrill.generator.solver.signed import Overlaps, free_fit, sign, signed_fit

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
        coefficients, c = _moved(self.coefficients, self.d, t), _moved(self.c, self.a, -t)
        return Knot(lambda_, coefficients, c, *self[3:])

    def heading(self, overlaps: Overlaps, direction: Mapping[int, Q]) -> Knot:
        """This point, left in the direction that moves these columns at these rates."""
        a = Vec.filled(len(self.c))
        for j, rate in direction.items():
            a = _moved(a, overlaps(j), rate)
        d = Vec([direction.get(j, ZERO) for j in range(len(a))])
        return Knot(*self[:3], tuple(sorted(direction)), d, a)

    def events(self, *, drops: bool) -> list[Event]:
        """All that would happen on this piece before lambda reaches 0, the earliest first."""
        found, top = [], self.lambda_
        for j, (c, a) in enumerate(zip(self.c, self.a, strict=True)):
            if j not in self.active:
                for side, gap, rate in ((1, top - c, 1 - a), (-1, top + c, 1 + a)):
                    if rate > 0 and 0 < (t := gap / rate) < top:
                        found.append(Event(t, j, side))
            elif drops and self.d[j] and 0 < (t := -self.coefficients[j] / self.d[j]) < top:
                found.append(Event(t, j, 0))
        return sorted(found)


def _moved(point: Vec, direction: Vec, t: Q) -> Vec:
    """`point + direction * t`, in one pass that skips the many zeros."""
    return Vec([x + rate * t if rate else x for x, rate in zip(point, direction, strict=True)])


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


@lru_cache(maxsize=16)  # A path is drawn, and then worked.
def first_knots(columns: tuple[Vec, ...], y: Vec, rule: Rule, count: int) -> Sequence[Knot]:
    return list(islice(knots(columns, y, rule), count))


def _direction(overlaps: Overlaps, knot: Knot, rule: Rule) -> dict[int, Q]:
    """The three rules differ only in which coefficients must move with the sign of their c."""
    if len(tied := knot.tied) == 1 and not knot.active:
        return free_fit(overlaps, {j: Q(sign(knot.c[j])) for j in tied})
    is_free = [rule == "lar" or (rule == "lasso" and knot.coefficients[j] != 0) for j in tied]
    start = [k for k, j in enumerate(tied) if j in knot.active and (rule != "lasso" or is_free[k])]
    gram = tuple([Vec([row[j] for j in tied]) for row in map(overlaps, tied)])
    sides = [sign(knot.c[j]) for j in tied]
    rates = _rates(gram, tuple(sides), tuple(is_free), tuple(start))
    return {tied[k]: rate for k, rate in rates.items()}


@lru_cache(maxsize=1024)  # Small problems meet the same few overlaps again and again.
def _rates(
    gram: Sequence[Vec], sides: Sequence[int], is_free: Sequence[bool], start: Sequence[int]
) -> dict[int, Q]:
    held = {k: side for k, side in enumerate(sides) if not is_free[k]}
    return signed_fit(gram.__getitem__, dict(enumerate(map(Q, sides))), held, start)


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
    return moved, _moved(c, overlaps(column), -change)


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
