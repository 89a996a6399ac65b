"""A stump as XGBoost grows it: the gain with lambda, the leaf weights, and gamma's verdict."""

from typing import Literal, NamedTuple

from boostdrill.generator.exercises.steps import stumps as shared
from boostdrill.generator.family import ONE, ZERO, Dice, Mat, Q, Unsuitable, Vec, Work
from boostdrill.generator.figures import Plot, Series, Steps
from boostdrill.generator.solver import stumps as solver
from boostdrill.generator.solver.derivatives import newton_derivatives, newton_fault
from boostdrill.generator.solver.stumps import Candidate, Splits, newton_leaf, one_feature

CORE = ("forgot-lambda", "forgot-root")
TRAP_PARTS = {"ignored-gamma": "keep"}
METHOD = "newton-stump"


class Problem(NamedTuple):
    x: Mat
    y: Vec
    start: Vec
    """The current fit under squared loss."""
    lambda_: Q = ONE
    gamma: Q = ZERO
    loss: Literal["squared", "logistic"] = "squared"
    probabilities: Vec | None = None
    """The current model's under logistic loss; one half if absent."""


def draw(dice: Dice) -> Problem:
    n = dice.by_level(dice.size(3, 4, 5), dice.size(4, 5), 6)
    if dice.level == "easy":
        x = shared.draw_features(dice, n, 1, dice.sample(range(1, 7), 2))
    elif dice.level == "standard":
        x = one_feature(sorted(dice.sample(range(1, 9), n)))
    else:
        x = shared.draw_features(dice, n, 2, (1, 3, 5))
    if dice.level == "hard" or dice.trap == "count-for-curvature":
        probabilities = dice.vector(n, 1, 3) / 4 if dice.level == "hard" else None
        lambda_, unit = dice.pick((Q(1, 2), ONE)), Q(1, 10)
        labels = dice.vector(n, 0, 1)
        p = Problem(x, labels, Vec.filled(n), lambda_, ZERO, "logistic", probabilities)
    else:
        start = Vec.filled(n, Q(dice.integer(1, 6)))
        p, unit = Problem(x, dice.vector(n, -2, 10), start, Q(dice.integer(1, 3))), ONE
    # Gamma lies about the gain with or without its half, so that both verdicts occur under each.
    g, k = newton_derivatives(p.loss, p.y, p.start, p.probabilities)
    gain = max(candidate.gain(p.lambda_) for candidate in solver.candidates(Splits(x), g, k))
    if gain < 2 * unit:
        raise Unsuitable
    return p._replace(gamma=unit * dice.integer(1, int(gain / unit * Q(7, 4))))


def work(p: Problem, w: Work) -> None:
    fault = newton_fault(p.loss, p.y, p.start, p.probabilities, p.lambda_, p.gamma)
    w.need(not fault, fault)
    splits = shared.offer_splits(w, p.x)
    g, k = newton_derivatives(p.loss, p.y, p.start, p.probabilities)
    g = w.step("g", g, wrong_baseline=(lambda: -p.y) if any(p.start) else None)
    ones = Vec.filled(len(k), ONE)
    k = w.step("k", k, count_for_curvature=(lambda: ones) if k != ones else None)
    lambda_ = ZERO if p.lambda_ and w.makes("forgot_lambda") else p.lambda_
    table = w.step("table", shared.lettered(splits, g, k))
    gains = {letter: c.gain(lambda_, w.conventions.gain) for letter, c in table.items()}
    best = w.step("best", table[shared.choose_split(w, "split", w.step("gains", gains))])
    best = Candidate(best.split, *w.step("side_sums", Vec(best[1:])))
    gain = _ask_gain(p, w, best, lambda_)
    w.require(gain > 0 and gain != p.gamma)
    leaves = best.newton_stump(lambda_).leaves
    root = newton_leaf(g.total(), k.total(), lambda_)
    w.require(root and all(leaves))
    sign = -1 if w.makes("gradient_sign") else 1
    w.ask("leaves", sign * leaves)
    w.ask("root", sign * root, routes=lambda: [sign * newton_leaf(*best.totals(), lambda_)])
    verdict = _verdict(gain > p.gamma)
    w.choose("keep", verdict, combines=("gain",), ignored_gamma=lambda: _verdict(gain > 0))


def _ask_gain(p: Problem, w: Work, best: Candidate, lambda_: Q) -> Q:
    convention = w.conventions.gain
    gain, divisor = best.gain(lambda_, convention), 2 if convention == "half" else 1
    left, right, _ = best.scores(lambda_)
    g, k = best.totals()
    w.step("sums", [(best.g_left, best.k_left), (best.g_right, best.k_right), (g, k)])
    differs_from_paper = p.gamma and convention == "full"
    result = w.ask(
        "gain",
        gain,
        gain_scale=lambda: best.gain(lambda_, "full" if convention == "half" else "half"),
        forgot_root=lambda: (left + right) / divisor,
        lambda_twice=lambda: (left + right - solver.leaf_score(g, k, 2 * lambda_)) / divisor,
        subtracted_gamma=lambda: gain - p.gamma,
        paper_gain=(lambda: gain / 2 - p.gamma) if differs_from_paper else None,
    )
    # Whoever has subtracted gamma already compares what is left with zero.
    has_subtracted = w.makes("subtracted_gamma") or (differs_from_paper and w.makes("paper_gain"))
    return result + p.gamma if has_subtracted else result


def _verdict(is_kept: bool) -> dict[str, bool]:
    return {"yes": is_kept, "no": not is_kept}


def figures(p: Problem, steps: Steps) -> list[Plot]:
    thresholds = [candidate.split.threshold for candidate in steps["table"].values()]
    if len(p.x[0]) > 1 or len(thresholds) < 2:
        return []
    series = [
        Series("stems", thresholds, list(steps["gains"].values()), "gain"),
        Series("dashed", [min(p.x)[0], max(p.x)[0]], [p.gamma, p.gamma], "gamma"),
        Series("faint", [min(p.x)[0], max(p.x)[0]], [0, 0]),
    ]
    return [Plot("gains", series)]
