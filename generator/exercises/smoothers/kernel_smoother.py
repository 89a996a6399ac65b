"""Nadaraya-Watson weights, the hat matrix and the fit."""

from math import nan
from typing import NamedTuple

from boostdrill.generator.exercises.smoothers._design import need_small_smoother, spaced_points
from boostdrill.generator.family import Dice, Mat, Plot, Q, Series, Steps, Unsuitable, Vec, Work
from boostdrill.generator.solver.smoothers import (
    Kernel,
    hat_matrix,
    kernel_shape,
    kernel_values,
    normalised,
    trace,
)

CORE = ("unnormalised-kernel", "column-normalised")
METHOD = "smoother"
IMPLIED = {"stages": 1}
_LARGEST_TRACE_DENOMINATOR = 48
_DESIGN_ATTEMPTS = 30
_CURVE_STEPS = 240


class Problem(NamedTuple):
    y: Vec
    x: Vec
    kernel: Kernel
    bandwidth: Q
    row: int = 1
    at: Q | None = None
    """A new point; midway between the first two points unless it is given."""


def draw(dice: Dice) -> Problem:
    n = dice.by_level(dice.size(3, 4), 4, 5)
    simple: tuple[Kernel, ...] = ("triangular", "triangular", "triangular", "uniform")
    kernel: Kernel = "epanechnikov" if dice.level == "hard" else dice.pick(simple)
    for _ in range(_DESIGN_ATTEMPTS):
        width = dice.integer(*dice.by_level((2, 6), (2, 6), (3, 6)))
        # No point lies on the edge of a uniform window, where textbooks differ.
        bandwidth = width - Q(1, 2) if kernel == "uniform" else Q(width)
        gaps = [dice.integer(1, min(width, 4)) for _ in range(n - 1)]
        if dice.level != "standard" or _has_small_trace(spaced_points(0, gaps), kernel, bandwidth):
            break
    x = spaced_points(dice.integer(0, 3), gaps)
    free = [at for at in range(int(x[0]), int(x[-1])) if at not in x]
    if not free:
        raise Unsuitable
    row = 1 if dice.level == "easy" else dice.integer(1, n)
    y = dice.vector(n, *dice.by_level((0, 12), (-3, 12), (-6, 12)))
    return Problem(y, x, kernel, bandwidth, row, Q(dice.pick(free)))


def _has_small_trace(x: Vec, kernel: Kernel, bandwidth: Q) -> bool:
    return trace(hat_matrix(x, kernel, bandwidth)).denominator <= _LARGEST_TRACE_DENOMINATOR


def _values(p: Problem, w: Work, points: Vec) -> Mat:
    """The kernel's values about each of these points."""
    kernel = "uniform" if p.kernel != "uniform" and w.makes("equal_weights") else p.kernel
    bandwidth = p.bandwidth / 2 if w.makes("half_bandwidth") else p.bandwidth
    if w.makes("ignored_window"):
        return Mat(Vec([kernel_shape(kernel, (at - x) / bandwidth) for x in p.x]) for at in points)
    return Mat([kernel_values(p.x, at, kernel, bandwidth) for at in points])


def _weights(w: Work, values: Vec) -> Vec:
    if w.makes("unnormalised_kernel"):
        return values
    return values / len(values) if w.makes("divide_by_n") else normalised(values)


def work(p: Problem, w: Work) -> None:
    need_small_smoother(w, p.x, p.bandwidth, p.row)
    at = w.step("at", w.given("x_0", (p.x[0] + p.x[1]) / 2 if p.at is None else p.at))
    reached = sum(map(bool, kernel_values(p.x, at, p.kernel, p.bandwidth)))
    w.need(reached, f"No point has any weight at {at}. Set `at` nearer to the data.")
    w.require(reached > 1)
    if w.level == "standard":
        _work_hat_matrix(p, w)
    elif w.level == "hard":
        _work_one_point(p, w)
    weights = _weights(w, w.step("values_0", _values(p, w, Vec([at]))[0]))
    weights = w.ask("weights", weights) if w.level == "easy" else w.step("weights", weights)
    w.trivial_if(_picks_one(weights))
    w.ask("prediction", weights @ p.y)


def _picks_one(weights: Vec) -> bool:
    """Such weights make an estimate a mere copy of one response."""
    return sum(map(bool, weights)) < 2


def _work_hat_matrix(p: Problem, w: Work) -> None:
    values = w.step("values", _values(p, w, p.x))
    rows = Mat([_weights(w, row) for row in values])
    hat = list(w.step("hat", rows, column_normalised=rows.transposed))
    w.require(hat[p.row - 1][p.row - 1] != 1 and not all(map(all, hat)))
    hat[p.row - 1] = w.ask("hat_row", hat[p.row - 1])
    w.ask("fit", Mat(hat) @ p.y)
    w.ask("trace", trace(Mat(hat)))


def _work_one_point(p: Problem, w: Work) -> None:
    own = p.row - 1
    others = sum(map(bool, kernel_values(p.x, p.x[own], p.kernel, p.bandwidth))) - 1
    w.need(others, f"No other point has any weight at x_{p.row}. Set `row` to another point.")
    w.require(others > 1)
    values = w.step("values", _values(p, w, Vec([p.x[own]]))[0])
    row = w.ask("hat_row", _weights(w, values))
    w.trivial_if(_picks_one(row))
    w.ask("estimate", row @ p.y)
    rest = w.step("rest", Vec([weight * int(j != own) for j, weight in enumerate(row)]))
    w.ask("left_out", normalised(rest) @ p.y, unnormalised_kernel__left_out=lambda: rest @ p.y)


def figures(p: Problem, steps: Steps) -> list[Plot]:
    low, span = min(p.x), max(p.x) - min(p.x)
    points = [low + span * Q(i, _CURVE_STEPS) for i in range(_CURVE_STEPS + 1)]
    values = [kernel_values(p.x, at, p.kernel, p.bandwidth) for at in points]
    curve = [float(normalised(row) @ p.y) if any(row) else nan for row in values]
    series = [
        Series("dots", p.x, p.y, "data"),
        Series("line", points, curve, "smoother"),
        Series("star", [steps["at"]], [steps["prediction"]], "new"),
    ]
    return [Plot("smoother", series, whole_x=True)]
