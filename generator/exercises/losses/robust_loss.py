"""One line search on data with an outlier, under squared, absolute and Huber loss."""

from bisect import bisect_left
from math import gcd
from typing import Literal, NamedTuple

from boostdrill.generator.exercises.steps import squared_loss as shared
from boostdrill.generator.family import ONE, Dice, Learners, Q, Vec, Work
from boostdrill.generator.figures import Plot, Series, Steps, Style
from boostdrill.generator.solver import regression_losses as losses
from boostdrill.generator.solver.line_search import line_search

CORE = ("mean-for-median", "dropped-outlier")
METHOD = "stagewise"
IMPLIED = {"stages": 1}
_LARGEST_DENOMINATOR = 4
_TRIES_FOR_A_PLAIN_STEP = 50
_FLAT = "A whole interval of coefficients is best under {} loss, so there is no single answer."


class Problem(NamedTuple):
    y: Vec
    start: Vec
    learners: Learners
    loss: Literal["absolute", "huber"]
    delta: Q | None = None


def draw(dice: Dice) -> Problem:
    n = dice.by_level(4, 4, 5)
    values = dice.by_level((1, 1, 2, 3), (-2, -1, 1, 1, 2), (-2, -1, 1, 1, 2, 3))
    delta = dice.integer(2, 4 if dice.level == "standard" else 3)
    for _ in range(_TRIES_FOR_A_PLAIN_STEP):
        learner = [dice.pick(values) for _ in range(n)]
        slope, side = dice.pick((-4, -3, -2, -1, 1, 2, 3, 4)), dice.pick((-1, 1))
        r = [slope * h + dice.integer(-3, 3) for h in learner[1:]]
        if dice.level != "standard" or _has_plain_step(
            r, learner[1:], side * delta * learner[0], delta
        ):
            break
    rows = dice.shuffled(list(zip([side * dice.integer(14, 24), *r], learner, strict=True)))
    residual, column = map(Vec.of, zip(*rows, strict=True))
    start = shared.draw_start(dice, n)
    data = start + residual, start, Learners.numbered([column])
    return Problem(*data, "absolute") if dice.level == "easy" else Problem(*data, "huber", Q(delta))


def _has_plain_step(r: list[int], learner: list[int], pull: int, delta: int) -> bool:
    """A quick test that the outlier's pull gives a short fraction and clips no other residual."""
    pairs = list(zip(r, learner, strict=True))
    top, s = pull + sum(x * h for x, h in pairs), sum(h * h for h in learner)
    return s // gcd(top, s) <= _LARGEST_DENOMINATOR and all(
        x and abs(x * s - top * h) < delta * s for x, h in pairs
    )


def work(p: Problem, w: Work) -> None:
    learner = shared.only_learner(w, p.learners)
    w.need(
        (p.delta or 0) > 0 if p.loss == "huber" else p.delta is None,
        "Huber loss needs a delta above 0, and absolute loss takes none.",
    )
    loss = losses.huber(p.delta) if p.delta else losses.ABSOLUTE
    r = shared.current_residual(w, p.y, p.start)
    w.require(all(r) and (not p.delta or min(map(abs, r)) < p.delta))
    pseudo = w.ask(
        "pseudo_residuals",
        loss.pseudo_residuals(r),
        whole=True,
        unclipped_residuals=lambda: r,
        sign_for_clip=(lambda: losses.signs(r)) if p.delta else None,
        flipped_residual=lambda: -loss.pseudo_residuals(r),
    )
    step = w.step("step", w.once(line_search, r, learner))
    w.require(w.ask("squared_beta", step.beta))
    ratios = w.step("ratios", w.once(losses.weighted_ratios, r, learner))
    low, high = losses.weighted_median(ratios)
    w.need(low == high, _FLAT.format("absolute"))
    beta = w.ask(
        "absolute_beta",
        low,
        mean_for_median=lambda: step.beta,
        unweighted_median=lambda: Vec(losses.weighted_median([(x, ONE) for x, _ in ratios])).mean(),
    )
    w.require(beta not in (0, step.beta))
    if p.delta:
        beta = _ask_huber(w, r, learner, p.delta, pseudo)
    w.trivial_if(beta == 0)
    left = w.step("left", r - learner * beta)
    total = w.step(
        "total",
        loss.total(left),
        huber_tail=(lambda: _without_offset(left, p.delta or ONE)) if p.delta else None,
    )
    w.step("loss_of", lambda entry: loss.total(Vec([entry])))
    w.ask("risk", total / len(r), sum_for_mean=lambda: total)
    if w.level == "hard":
        w.require(w.ask("gradient_beta", line_search(pseudo, learner).beta) not in (0, beta))


def _ask_huber(w: Work, r: Vec, learner: Vec, delta: Q, pseudo: Vec) -> Q:
    loss = losses.huber(delta)
    best, high = loss.minimisers(r, learner)
    w.need(best == high, _FLAT.format("Huber"))
    w.require(best.denominator <= _LARGEST_DENOMINATOR)
    corners = losses.huber_corners(r, learner, delta)
    index = bisect_left(corners, best)
    ends = corners[index - 1 : index + 1]
    # Between two corners, each residual stays on one piece of the loss.
    between = r - learner * Vec(ends).mean()
    beyond = w.step("beyond", [i for i, entry in enumerate(between, 1) if abs(entry) > delta])
    w.require(best and best != ends[1] and len(beyond) == (2 if w.level == "hard" else 1))
    inner = Vec([h * (abs(entry) <= delta) for h, entry in zip(learner, between, strict=True)])
    within = w.step("within", line_search(r, inner))
    w.step("inner", inner)
    w.step("pull", (learner - inner) @ loss.pseudo_residuals(between))
    w.step("ends", [(end, learner @ loss.pseudo_residuals(r - learner * end)) for end in ends])
    return w.ask(
        "huber_beta",
        best,
        dropped_outlier=lambda: within.beta,
        gradient_for_line_search=lambda: line_search(pseudo, learner).beta,
    )


def _without_offset(residual: Vec, delta: Q) -> Q:
    return Vec([r * r / 2 if abs(r) <= delta else delta * abs(r) for r in residual]).total()


def figures(p: Problem, steps: Steps) -> list[Plot]:
    (learner,) = p.learners.values()
    ends = Vec.of([min(0, *learner), max(0, *learner)])
    styles: dict[str, Style] = {"squared": "dashed", "absolute": "dotted", "huber": "line"}
    lines = [
        Series(style, ends, ends * steps[f"{name}_beta"], name)
        for name, style in styles.items()
        if f"{name}_beta" in steps
    ]
    return [Plot("steps", [Series("dots", learner, steps["r"]), *lines], whole_x=True)]
