"""A student's script: a solution in numbered lines, one of which may hold a planted slip."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar

from boostdrill.generator.conventions import Conventions
from boostdrill.generator.family import ONE, ZERO, Dice, Learners, Q, Vec

T = TypeVar("T")

# Codes hold positions in these two lists, so they only ever grow at their ends.
ScenarioName: TypeAlias = Literal[
    "line-search", "greedy-choice", "joint-fit", "bounds", "stump", "smoother", "lasso",
    "selection", "adaboost", "robust", "logistic", "newton",
]  # fmt: skip
Slip: TypeAlias = Literal[
    "wrong-baseline", "flipped-residual", "no-denominator", "divide-by-n", "divide-by-sum",
    "unscaled-step", "forgot-current-fit", "risk-scale", "gain-for-risk", "dropped-sign",
    "raw-correlation", "largest-coefficient", "signed-correlation", "stale-residual",
    "separate-fits", "frozen-for-refit", "ignored-bounds", "clipped-after-ranking", "wrong-start",
    "leaf-of-y", "leaf-sum", "forgot-shrinkage", "shrunk-everything", "unnormalised-kernel",
    "smoothed-the-fit", "smoothed-y-again", "lambda-scale", "knot-for-step", "omp-for-forward",
    "one-sided-error", "alpha-inverted", "reversed-update", "unnormalised-weights",
    "unweighted-error", "mean-for-median", "unweighted-median", "ignored-delta", "wrong-curvature",
    "gradient-for-newton", "ignored-penalty", "squared-terms", "gain-scale",
]  # fmt: skip

SHRINKAGE = Q(1, 2)


class Problem(NamedTuple):
    scenario: ScenarioName
    y: Vec
    planted_at: int = 0
    slip: Slip = "wrong-baseline"
    learners: Learners | None = None
    start: Vec | None = None
    split: int = 0
    """How many observations lie in the left leaf."""
    size: Q = ZERO
    """The scenario's one constant: the bound, the bandwidth, Huber's delta or lambda."""
    gamma: Q = ZERO

    @property
    def columns(self) -> Learners:
        return self.learners or Learners()

    @property
    def fit(self) -> Vec:
        return self.start or Vec.filled(len(self.y))


class Script:
    """Each line shows some working and ends with one rational number."""

    def __init__(self, problem: Problem, conventions: Conventions, *, planted: bool) -> None:
        self.conventions = conventions
        self.lines: list[Mapping[str, Any]] = []
        """For each line, all that has been shown so far, and its last number as `value`."""
        self.places: list[tuple[int, str]] = []
        """Each slip that could be planted, after the number of its line."""
        self._planted = (problem.planted_at, problem.slip) if planted else None
        self._n = len(problem.y)
        self._shown: dict[str, Any] = {}

    def show(self, name: str, value: T, /, **slips: T) -> T:
        """Working on the current line. Each keyword says what a slip puts in its place."""
        for keyword, wrong in slips.items():
            self.places.append((len(self.lines) + 1, keyword.replace("_", "-")))
            value = wrong if self.places[-1] == self._planted else value
        self._shown[name] = value
        return value

    def end(self, value: Q, /, **slips: Q) -> Q:
        value = self.show("value", value, **slips)
        self.lines.append(dict(self._shown))
        return value

    def divide(self, top: Q, bottom: Q | int, /, **slips: Q | int) -> Q:
        """End the line with a division, whose divisor the slips replace."""
        return self.end(self.show("top", top) / self.show("bottom", bottom, **slips))

    def coefficient(self, c: Q, learner: Vec) -> Q:
        slips = {"divide_by_sum": learner.total(), "no_denominator": ONE}
        return self.divide(c, learner @ learner, divide_by_n=len(learner), **slips)

    def sum_of_squares(self, left: Vec, /, **slips: Vec) -> Q:
        left = self.show("left", left, **slips)
        return self.end(left @ left)

    def divisor(self) -> int:
        """Of the risk. The slip loses the factor 2, or brings one in."""
        right = self.conventions.divisor(self._n)
        wrong = right // 2 if "2" in self.conventions.risk else 2 * right
        return self.show("divisor", right, risk_scale=wrong)

    def choose(self, scores: Mapping[T, Q], /, **slips: Mapping[T, Q]) -> T:
        scores = self.show("scores", scores, **slips)
        (best,) = (name for name, score in scores.items() if score == max(scores.values()))
        return self.show("chosen", best)


def need(condition: object) -> None:
    if not condition:
        raise ValueError("the script makes no sense on these data")


class Scenario(NamedTuple):
    topic: str
    draw: Callable[[Dice], Problem]
    write: Callable[[Problem, Script], None]
    """Six lines, each with at least one slip. Lower levels print only the first four or five."""
