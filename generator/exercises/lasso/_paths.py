"""What the families on coefficient paths share."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from itertools import product, takewhile

from boostdrill.generator.family import Dice, Learners, Q, Unsuitable, Vec, Work
from boostdrill.generator.figures import Series, Style
from boostdrill.generator.solver.linear import combine
from boostdrill.generator.solver.paths import Knot, Rule, knots

_MOST_ROWS, _MOST_COLUMNS = 12, 6
_STYLES: tuple[Style, ...] = ("line", "dashed", "dotted", "dashdot", "joined", "joined-open")
_MOST_DETERMINANT = 12
_TRIES = 40


@cache
def _columns(n: int) -> list[Vec]:
    return [
        Vec.of(x) for x in product((-1, 0, 1, 2), repeat=n) if 0 < sum(v * v for v in x) <= n + 3
    ]


def draw_column(dice: Dice, n: int) -> Vec:
    return dice.pick(_columns(n))


@cache
def _partners(x: Vec, *, turning: bool) -> list[Vec]:
    """Columns that overlap `x`; if `turning`, by enough to send its coefficient back."""
    s = x @ x
    return [
        other
        for other in _columns(len(x))
        if (overlap := abs(x @ other))
        and (overlap > (length := other @ other)) == turning
        and overlap != length
        and 0 < s * length - overlap**2 <= _MOST_DETERMINANT
    ]


def overlapping_pair(dice: Dice, n: int, *, turning: bool) -> list[Vec]:
    """A coefficient turns back only when a shorter column overlaps its own by more than itself."""
    while True:
        first = draw_column(dice, n)
        if partners := _partners(first, turning=turning):
            return [first, dice.pick(partners)]


def orthogonal_columns(dice: Dice, n: int, count: int) -> list[Vec]:
    chosen, left = list[Vec](), _columns(n)
    while len(chosen) < count:
        if not left:
            raise Unsuitable
        chosen.append(dice.pick(left))
        left = [x for x in left if not x @ chosen[-1]]
    return chosen


def draw_response(
    dice: Dice, pair: Sequence[Vec], *, turning: bool, lead: int, most: int = 9
) -> Vec:
    """One that the first column fits first, ahead by less than `lead` in its coefficient.

    If `turning`, the second joins on the side that sends the first one's coefficient back.
    """
    s, overlap = pair[0] @ pair[0], pair[0] @ pair[1]
    for _ in range(_TRIES):
        y = dice.vector(len(pair[0]), -most, most)
        first, second = y @ pair[0], y @ pair[1]
        is_turned = (second * s - first * overlap) * first * overlap > 0
        if 0 < abs(first) - abs(second) < lead * s and (is_turned or not turning):
            return y
    raise Unsuitable


def draw_late_column(dice: Dice, pair: Sequence[Vec], y: Vec, passed: Sequence[Knot]) -> Vec:
    """A third column that stays out of the pair's path as far as the last of these knots."""
    limits = [(y - combine(knot.coefficients, pair), knot.lambda_) for knot in passed]
    limits.append((y, abs(y @ pair[0])))
    for _ in range(_TRIES):
        x = draw_column(dice, len(y))
        if all(abs(x @ residual) < lambda_ for residual, lambda_ in limits):
            return x
    raise Unsuitable


def plain_values_between(low: Q, high: Q) -> list[Q]:
    """The whole numbers strictly between the two, or failing that the halves."""
    for parts in (1, 2):
        candidates = [Q(k, parts) for k in range(int(low * parts), int(high * parts) + 1)]
        if found := [value for value in candidates if low < value < high]:
            return found
    raise Unsuitable


def need_small(w: Work, y: Vec, learners: Learners) -> None:
    w.need(
        len(y) <= _MOST_ROWS and 2 <= len(learners) <= _MOST_COLUMNS,
        f"A path by hand takes 2 to {_MOST_COLUMNS} columns and at most {_MOST_ROWS} rows.",
    )


def need_single_events(w: Work, path: Sequence[Knot]) -> None:
    """At each of these knots, exactly one column joins the tie or reaches zero."""
    before: tuple[int, ...] = ()
    for knot in path:
        changed = set(knot.tied).difference(before)
        changed.update(j for j in before if not knot.coefficients[j])
        if len(changed) != 1 or knot.active == before:
            tie = f"Columns tie at lambda = {knot.lambda_}."
            w.need(False, f"{tie} `boostdrill solve` can work such a path.")
        before = knot.active


def are_orthogonal(columns: Sequence[Vec]) -> bool:
    return not any(x @ other for j, x in enumerate(columns) for other in columns[:j])


def path_series(y: Vec, learners: Learners, rule: Rule, lowest: Q) -> list[Series]:
    """Each coefficient against lambda, down to `lowest`: the path's end would dwarf its start."""
    path = list(takewhile(lambda knot: knot.lambda_ > lowest, knots(learners.values(), y, rule)))
    path.append(path[-1].at(lowest))
    lambdas = [knot.lambda_ for knot in path]
    return [
        Series(style, lambdas, [knot.coefficients[j] for knot in path], name)
        for j, (name, style) in enumerate(zip(learners, _STYLES, strict=False))
    ]
