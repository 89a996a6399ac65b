"""The first knots of the lasso path, and its coefficients at one penalty."""

from itertools import count
from typing import NamedTuple

from boostdrill.generator.exercises.lasso import _paths as shared
from boostdrill.generator.exercises.steps.squared_loss import require_independent
from boostdrill.generator.family import ONE, ZERO, Dice, Learners, Q, Unsuitable, Vec, Work
from boostdrill.generator.figures import Plot, Series, Steps
from boostdrill.generator.solver import paths
from boostdrill.generator.solver.paths import Knot, first_knots
from boostdrill.generator.solver.signed import Overlaps, free_fit, sign

CORE = ("no-drop", "hard-threshold")
METHOD = "lasso-path"
_KNOTS_ASKED = {"easy": 2, "standard": 3, "hard": 4}
_MOST_KNOTS = 12


class Problem(NamedTuple):
    y: Vec
    learners: Learners
    lambda_: Q | None = None
    """If an instructor gives none: halfway between the last two knots asked."""


def draw(dice: Dice) -> Problem:
    n = dice.by_level(4, dice.size(3, 4), 4)
    if dice.level == "easy":
        y, columns = dice.vector(n, -12, 12), shared.orthogonal_columns(dice, n, 3)
    else:
        y, columns = _overlapping(dice, n, drops=dice.level == "hard" or dice.trap == "no-drop")
    ordered, asked = tuple(dice.shuffled(columns)), max(_KNOTS_ASKED[dice.level], 3)
    path = first_knots(ordered, y, "lasso", asked)
    if len(path) < asked or not path[-1].lambda_:
        raise Unsuitable
    penalty = dice.pick(shared.plain_values_between(path[-1].lambda_, path[-2].lambda_))
    return Problem(y, Learners.numbered(ordered, "x"), penalty)


def _overlapping(dice: Dice, n: int, *, drops: bool) -> tuple[Vec, list[Vec]]:
    """Drops are rare by chance, so build the start from two columns and keep the third out of it."""
    pair = shared.overlapping_pair(dice, n, turning=drops)
    y = shared.draw_response(dice, pair, turning=drops, lead=1 if drops else 6, most=15)
    first = next(paths.knots(pair, y, "lasso"))
    second = first.lambda_ - min([e.t for e in first.events(drops=False)], default=first.lambda_)
    if second <= 2 or second.denominator > (6 if drops else 4):
        raise Unsuitable
    passed = [first.at(second)]
    if drops:
        passed = list(first_knots(tuple(pair), y, "lasso", 3)[1:])
        if passed[1].lambda_ <= 1 or not _drops(*passed):
            raise Unsuitable
    return y, [*pair, shared.draw_late_column(dice, pair, y, passed)]


def _drops(before: Knot, knot: Knot) -> bool:
    return knot.lambda_ > 0 and len(knot.active) < len(before.active)


def work(p: Problem, w: Work) -> None:
    shared.need_small(w, p.y, p.learners)
    columns, asked = tuple(p.learners.values()), _KNOTS_ASKED[w.level]
    path = first_knots(columns, p.y, "lasso", max(asked, 3))
    if p.lambda_ is not None and p.lambda_ < path[-1].lambda_:
        path = first_knots(columns, p.y, "lasso", _MOST_KNOTS)
    path = [knot for knot in path if knot.lambda_]
    w.need(len(path) > 1, "The path has fewer than two knots above lambda = 0.")
    w.require(len(path) >= asked)
    asked = min(asked, len(path))
    halfway = (path[asked - 2].lambda_ + path[asked - 1].lambda_) / 2
    penalty = w.given("penalty", halfway if p.lambda_ is None else p.lambda_)
    w.need(0 <= penalty < path[0].lambda_, "lambda must be from 0 to below the first knot.")
    path = [knot for k, knot in enumerate(path) if k < asked or knot.lambda_ > penalty]
    w.need(len(path) < _MOST_KNOTS, "The path has too many knots to work by hand.")
    shared.need_single_events(w, path)
    w.step("path", path)
    orthogonal = w.step("orthogonal", w.once(shared.are_orthogonal, columns))

    n = len(p.y)
    scale = Q(1, n) if w.makes("lambda_scale") else Q(2) if w.makes("lambda_scale__2") else ONE
    overlaps = w.once(paths.overlaps_of, columns)
    if not orthogonal and w.makes("assumed_orthogonal"):
        overlaps = _without_overlap(columns)
    has_drop = any(map(_drops, path, path[1:]))
    start = path[0]._replace(c=w.step("dots", path[0].c))
    walked = _walk(w, start, overlaps, asked, penalty / scale, scale, has_drop=has_drop)
    w.ask(
        "coefficients",
        paths.coefficients_at(walked, penalty / scale),
        hard_threshold=lambda: Vec(
            c / (x @ x) if abs(c) > penalty else ZERO
            for c, x in zip(path[0].c, columns, strict=True)
        ),
    )
    w.step("asked", asked)
    w.step("at", penalty)
    w.require(lambda: all(rate.denominator <= 12 for knot in walked for rate in knot.d))
    require_independent(w, columns)


def _without_overlap(columns: tuple[Vec, ...]) -> Overlaps:
    return lambda j: Vec([x @ x if k == j else ZERO for k, x in enumerate(columns)])


def _walk(
    w: Work, start: Knot, overlaps: Overlaps, asked: int, lowest: Q, scale: Q, *, has_drop: bool
) -> list[Knot]:
    """Ask for each knot and go on from the answer, until the path has passed `lowest`."""
    drops = not (has_drop and w.makes("no_drop"))
    one_sided = min(start.c) < 0 and w.makes("one_sided")
    sizes = [c if one_sided else abs(c) for c in start.c]
    first = sizes.index(max(sizes))
    sides = {first: Q(sign(start.c[first]))}
    knot = start._replace(lambda_=w.ask("lambda_1", abs(start.c[first]) * scale) / scale)
    w.trivial_if(knot.lambda_ <= lowest)
    walked = []
    for k in count(2):
        knot = knot.heading(overlaps, free_fit(overlaps, sides))
        walked.append(knot)
        events = [e for e in knot.events(drops=drops) if not (one_sided and e.side < 0)]
        t = events[0].t if events else knot.lambda_
        reached = knot.lambda_ - t
        if k <= asked:
            reached = _ask_knot(w, k, reached * scale, t) / scale
            w.trivial_if(not 0 <= reached < knot.lambda_)
        if not events or (k >= asked and reached <= lowest) or k > _MOST_KNOTS:
            break
        knot, (_, column, side) = knot.at(reached), events[0]
        if side:
            sides[column] = Q(side)
        else:
            del sides[column]
            kept = [b if j in sides else ZERO for j, b in enumerate(knot.coefficients)]
            knot = knot._replace(coefficients=Vec(kept))
    return walked


def _ask_knot(w: Work, k: int, value: Q, t: Q) -> Q:
    # Whoever reports the step still goes on from the right knot.
    reports_step = w.makes("step_for_knot")
    answer = w.ask(f"lambda_{k}", t if reports_step else value)
    return value if reports_step and answer == t else answer


def figures(p: Problem, steps: Steps) -> list[Plot]:
    lowest = min(steps["path"][-1].lambda_, steps["at"]) * Q(3, 4)
    series = shared.path_series(p.y, p.learners, "lasso", lowest)
    point = Series("rings", [steps["at"]] * len(p.learners), steps["coefficients"], "asked")
    return [Plot("path", [*series, point], reverse_x=True)]
