"""L2 boosting as repeated fitting of residuals: splits, leaves, a new prediction and the risk."""

from collections.abc import Sequence
from typing import NamedTuple

from boostdrill.generator.exercises.steps import stumps as shared
from boostdrill.generator.exercises.steps.settings import need_shrinkage, need_stages
from boostdrill.generator.exercises.steps.squared_loss import ask_risk
from boostdrill.generator.family import ONE, Dice, Mat, Q, Vec, Work
from boostdrill.generator.figures import Plot, Series, Steps, Style
from boostdrill.generator.solver.stumps import Splits, first_fit, one_feature

CORE = ("leaf-sum", "forgot-shrinkage")
METHOD = "stumps"
_MOST_STAGES = 3


class Problem(NamedTuple):
    x: Mat
    y: Vec
    stages: int = 1
    shrinkage: Q = ONE
    new: Mat | None = None
    """One row of features, at which the prediction is asked."""


def draw(dice: Dice) -> Problem:
    from boostdrill.generator.exercises.trees._whole_leaves import draw_residuals

    stages, shrinkage = (1, ONE) if dice.level == "easy" else (2, Q(1, 2))
    if dice.level == "hard":
        x = shared.draw_features(dice, 6, 2, (1, 3, 5))
        new = Mat.of([[dice.pick((0, 1, 3, 5, 6)) for _ in range(2)]])
    else:
        at, *values = dice.sample(range(1, 10), 1 + (4 if stages == 1 else dice.size(4, 5)))
        x, new = one_feature(sorted(values)), Mat.of([[at]])
    r = draw_residuals(dice, x, stages, shrinkage, 12, dice.by_level(10_000, 60_000, 1_500))
    # An even mean keeps a start at zero pleasant too.
    mean = 2 * (dice.integer(1, 3) - int(min(r)) // 2)
    return Problem(x, r + Vec.filled(len(r), Q(mean)), stages, shrinkage, new)


def work(p: Problem, w: Work) -> None:
    need_stages(w, p.stages, 1, _MOST_STAGES)
    need_shrinkage(w, p.shrinkage)
    w.need(
        p.new is None or (len(p.new) == 1 and len(p.new[0]) == len(p.x[0])),
        "new must be one row, with a value for each feature.",
    )
    splits, n = shared.offer_splits(w, p.x), len(p.y)
    right, other = w.conventions.start, shared.other_start(w.conventions)
    start = w.step("start", first_fit(p.y, right), wrong_start=lambda: first_fit(p.y, other))
    # The new point rides along as a last row, so that every update reaches it too.
    rows = Mat([*p.x, *(p.new or ())])
    fit, rounds, fits = Vec.filled(len(rows), start), [], []
    r = p.y - Vec(fit[:n])
    for m in range(1, p.stages + 1):
        # A wrong residual is carried on by those who update it, but not by those who start from y.
        r = w.step("carried_residuals", r)
        used = p.y - Vec.filled(n, start) if m > 1 and w.makes("stale_residual") else r
        rounds.append(_round(p, w, m, splits, w.step("residuals", used)))
        before, fit = fit, shared.next_fit(w, fit, rounds[-1].stump, rows, p.shrinkage)
        r -= Vec((fit - before)[:n])
        shared.require_easy_to_square(w, fit)
        fits.append(Vec(fit[:n]))
    w.step("rounds", rounds)
    w.step("fits", fits)
    if p.new:
        w.require(all(p.new[0][split.feature] != split.threshold for split in splits.all))
        at_new = w.step("at_new", [fitted.stump.at(p.new[0]) for fitted in rounds])
        w.ask("prediction", fit[n], forgot_current_fit=lambda: p.shrinkage * at_new[-1])
    left = w.step("left", r)
    w.require(any(left))
    ask_risk(w, "risk", left, lambda: _sums_by_reduction(p, rounds))


def _sums_by_reduction(p: Problem, rounds: Sequence[shared.Fitted]) -> list[Q]:
    """The last sum of squares by the reduction formula, from each round's residuals on."""
    steps = [fitted.stump.predictions(p.x) for fitted in rounds]
    drops = [p.shrinkage * (2 - p.shrinkage) * (step @ step) for step in steps]
    return [fitted.r @ fitted.r - sum(drops[m:]) for m, fitted in enumerate(rounds)]


def _round(p: Problem, w: Work, m: int, splits: Splits, r: Vec) -> shared.Fitted:
    fitted = shared.fit_stump(w, f"split_{m}", splits, r)
    letter, chosen = fitted.letter, fitted.table[fitted.letter]
    return shared.ask_leaves(
        w,
        f"leaves_{m}",
        fitted,
        leaf_sum=lambda: Vec([chosen.g_left, chosen.g_right]),
        # In round 1 the means of y are what a wrong start gives.
        leaf_of_y=(lambda: shared.lettered(splits, p.y)[letter].stump().leaves) if m > 1 else None,
        shrunk_leaves=(lambda: p.shrinkage * fitted.stump.leaves) if p.shrinkage != 1 else None,
    )


def figures(p: Problem, steps: Steps) -> list[Plot]:
    if len(p.x[0]) > 1:
        return []
    x = [row[0] for row in p.x]
    thresholds = [split.threshold for split in Splits(p.x).all]
    margin = (max(x) - min(x)) / 10
    edges = [min(x) - margin, *[t for t in thresholds for _ in range(2)], max(x) + margin]
    fits = [Vec.filled(len(x), steps["start"]), *steps["fits"]]
    styles: list[Style] = ["dotted", "dashed", "dashdot"]
    series = [Series("dots", x, p.y, "data")]
    for m, fit in enumerate(fits):
        levels = [level for _, level in sorted(set(zip(x, fit, strict=True))) for _ in range(2)]
        series.append(Series("line" if m == p.stages else styles[m], edges, levels, f"fit_{m}"))
    return [Plot("steps", series)]
