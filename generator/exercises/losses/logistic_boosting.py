"""One round of gradient boosting for labels 0 and 1: the start, pseudo-residuals, Newton leaves."""

from typing import NamedTuple

from boostdrill.generator.exercises.steps import stumps as shared
from boostdrill.generator.exercises.steps.settings import need_shrinkage
from boostdrill.generator.family import ONE, ZERO, Dice, Kind, Mat, Q, Real, Vec, Work
from boostdrill.generator.solver import derivatives
from boostdrill.generator.solver.derivatives import log_odds, probability_of
from boostdrill.generator.solver.stumps import Candidate, Splits, one_feature

CORE = ("mean-for-newton", "probability-for-log-odds")
METHOD = "logistic-boosting"
_HALF = Q(1, 2)


class Problem(NamedTuple):
    x: Mat
    y: Vec
    shrinkage: Q = ONE
    row: int = 1
    """The observation, counted from 1, whose new log-odds are asked."""
    probabilities: Vec | None = None
    """Those of the current model, in a later round. Without them the round is the first."""


def draw(dice: Dice) -> Problem:
    n = dice.by_level(dice.size(4, 5, 6, 7, 8), dice.size(6, 7, 8, 9, 10), 5)
    ones = dice.integer(1, n - 1)
    y = Vec.of(dice.shuffled([1] * ones + [0] * (n - ones)))
    row, shrinkage = dice.integer(1, n), dice.by_level(ONE, _HALF, dice.pick((_HALF, Q(1, 5))))
    if dice.level == "hard":
        x = one_feature(sorted(dice.sample(range(1, 10), n)))
        return Problem(x, y, shrinkage, row, dice.vector(n, 1, 4) / 5)
    values = dice.sample(range(1, 7), dice.by_level(2, 4, 0))
    more = [dice.pick(values) for _ in range(n - len(values))]
    return Problem(one_feature(sorted(values + more)), y, shrinkage, row)


def work(p: Problem, w: Work) -> None:
    fault = derivatives.logistic_fault(p.y, p.probabilities)
    w.need(not fault, fault)
    w.need(1 <= p.row <= len(p.y), f"row must be from 1 to {len(p.y)}.")
    need_shrinkage(w, p.shrinkage)
    splits = shared.offer_splits(w, p.x)
    given = p.probabilities
    before, probabilities, r = _later_round(p, w, given) if given else _first_round(p, w)
    fitted = w.step("fitted", shared.fit_stump(w, "split", splits, r, diagnosed=False))
    stump = _newton_leaves(p, w, splits, fitted, probabilities).stump
    leaf = w.step("leaf", stump.at(p.x[p.row - 1]))
    step = p.shrinkage * leaf
    w.step("before", before)
    w.ask(
        "log_odds",
        before + step,
        kind=Kind.EXPRESSION,
        forgot_shrinkage=(lambda: before + leaf) if p.shrinkage != 1 else None,
        forgot_current_fit=(lambda: step) if before != 0 else None,
    )


def _first_round(p: Problem, w: Work) -> tuple[Real, Vec, Vec]:
    """The start, the probabilities and the pseudo-residuals. From zero they are not worth asking."""
    n, share = len(p.y), p.y.mean()
    if w.conventions.start == "zero":
        probability = w.step("p", _HALF)
        return ZERO, Vec.filled(n, probability), p.y - Vec.filled(n, probability)
    w.need(0 < share < 1, "With one class only, no constant minimises the loss.")
    w.require(share != _HALF)
    best = log_odds(share)
    start = w.ask(
        "start",
        best,
        kind=Kind.EXPRESSION,
        wrong_start=lambda: ZERO,
        probability_for_log_odds=lambda: share,
        half_log_odds=lambda: best / 2,
    )
    # Whoever makes these two mistakes still works on with the share of ones.
    keeps_share = w.makes("probability_for_log_odds") or w.makes("half_log_odds")
    probability = w.step("p", share if keeps_share or start == best else probability_of(start))
    pair = Vec([1 - probability, -probability])
    of_one, of_zero = w.ask("residuals", pair, flipped_residual=lambda: -pair)
    return start, Vec.filled(n, probability), Vec([of_one if y else of_zero for y in p.y])


def _later_round(p: Problem, w: Work, probabilities: Vec) -> tuple[Real, Vec, Vec]:
    g = derivatives.of_logistic_loss(p.y, probabilities).g
    current = probabilities[p.row - 1]
    before = current if w.makes("probability_for_log_odds") else log_odds(current)
    return before, probabilities, w.ask("residuals", -g, flipped_residual=lambda: g)


def _newton_leaves(
    p: Problem, w: Work, splits: Splits, fitted: shared.Fitted, probabilities: Vec
) -> shared.Fitted:
    def sums_with(k: Vec) -> Candidate:
        return shared.lettered(splits, fitted.r, k)[fitted.letter]

    k = w.step("k", derivatives.of_logistic_loss(p.y, probabilities).k)
    sums = w.step("sums", sums_with(k))
    return shared.ask_leaves(
        w,
        "leaves",
        fitted._replace(stump=sums.stump()),
        mean_for_newton=lambda: fitted.stump.leaves,
        leaf_sum=lambda: Vec([sums.g_left, sums.g_right]),
        wrong_curvature=lambda: sums_with(probabilities).stump().leaves,
    )
