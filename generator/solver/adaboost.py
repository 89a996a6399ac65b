"""AdaBoost with stumps, for labels -1 and +1."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from math import gcd
from typing import Literal, NamedTuple, TypeVar

from boostdrill.answer_keys.closed_forms import Real, log, sqrt
from boostdrill.answer_keys.rationals import ONE, ZERO, Mat, Q, Vec
from boostdrill.generator.solver.stumps import Split, Splits, Stump, best_indices

N = TypeVar("N", Q, int)

_EXACT_BITS = 128
_KEPT_BITS = 512


def classifier(split: Split, left: Q) -> Stump:
    return Stump(split, left, -left)


def split_errors(splits: Splits, y: Vec, weights: Sequence[N]) -> list[tuple[N, N]]:
    """For each split, the weighted error with +1 on its left, and with -1 on its left."""
    signed = [weight if label > 0 else -weight for weight, label in zip(weights, y, strict=True)]
    zero = weights[0] * 0
    positive = sum([weight for weight in signed if weight > 0], zero)
    negative = sum(weights, zero) - positive
    return [(positive - left, negative + left) for left in splits.left_sums(signed)]


def best_stumps(splits: Splits, errors: Sequence[tuple[N, N]], ties: str = "first") -> list[Stump]:
    """The stumps of least error. The one that the convention `ties` takes comes first."""
    return [
        classifier(splits.all[i], ONE if errors[i][0] <= errors[i][1] else -ONE)
        for i in best_indices([-min(pair) for pair in errors], ties)
    ]


def misses(stump: Stump, x: Mat, y: Vec) -> list[bool]:
    return [stump.at(row) != label for row, label in zip(x, y, strict=True)]


def weighted_error(weights: Sequence[Q], missed: Sequence[bool]) -> Q:
    return sum([weight for weight, miss in zip(weights, missed, strict=True) if miss], ZERO)


def odds(error: Q) -> Q:
    return (1 - error) / error


def alpha_scale(convention: str) -> Q:
    """What multiplies the log of the odds in alpha."""
    return Q(1, 2) if convention == "half" else ONE


@lru_cache(maxsize=512)
def alpha(error: Q, convention: str = "half") -> Real:
    return log(odds(error)) * alpha_scale(convention)


def weight_factors(error: Q, ratio: Q) -> tuple[Q, Q]:
    """For missed and other points: factors in this ratio that keep the sum of the weights at 1.

    AdaBoost's ratio is the odds, which gives 1/(2 error) and 1/(2 (1 - error)).
    """
    total = error * ratio + 1 - error
    return ratio / total, 1 / total


def equal_weights(n: int) -> Vec:
    return Vec.filled(n, Q(1, n))


def reweighted(weights: Vec, missed: Sequence[bool], factors: Sequence[Q]) -> Vec:
    return Vec([w * factors[0 if miss else 1] for w, miss in zip(weights, missed, strict=True)])


def next_weights(weights: Vec, missed: Sequence[bool], error: Q) -> Vec:
    return reweighted(weights, missed, weight_factors(error, odds(error)))


def replay(n: int, rounds: Iterable[Sequence[bool]]) -> Iterator[tuple[Q, Vec]]:
    """Each round's error and the weights after it, from the points that its classifier misses."""
    weights = equal_weights(n)
    for missed in rounds:
        error = weighted_error(weights, missed)
        if 0 < error < 1:
            weights = next_weights(weights, missed, error)
        yield error, weights


def loss_after(errors: Sequence[Q], ratios: Sequence[Q] | None = None) -> Real:
    """The mean exponential loss: the product of each round's Z, 2 sqrt(e (1 - e)) at the odds."""
    square = ONE
    for error, ratio in zip(errors, ratios or list(map(odds, errors)), strict=True):
        square *= (error * ratio + 1 - error) ** 2 / ratio
    return sqrt(square)


@lru_cache(maxsize=512)
def normaliser(error: Q) -> Real:
    return loss_after([error])


def vote_odds(errors: Sequence[Q], votes: Sequence[Q]) -> Q:
    """Above 1 exactly when the weighted vote is positive, with no logarithm taken."""
    product = ONE
    for error, vote in zip(errors, votes, strict=True):
        product *= odds(error) ** int(vote)
    return product


class Round(NamedTuple):
    stump: Stump
    tied: tuple[Stump, ...]
    missed: list[bool]
    error: Q


class Run(NamedTuple):
    rounds: list[Round]
    weights: Vec
    stopped: Literal["perfect", "no-edge", "no-split"] | None
    is_exact: bool
    """False once the fractions, whose digits double in each round, are too long to be of use."""


def run(x: Mat, y: Vec, stages: int, ties: str = "first") -> Run:
    """The weights are whole numbers in proportion, cut to their leading bits once they are huge."""
    splits, whole_weights = Splits(x), [1] * len(y)
    rounds: list[Round] = []
    stopped: Literal["perfect", "no-edge", "no-split"] | None = None if splits.all else "no-split"
    is_exact = True
    while len(rounds) < stages and not stopped:
        stump, *tied = best_stumps(splits, split_errors(splits, y, whole_weights), ties)
        missed, total = misses(stump, x, y), sum(whole_weights)
        wrong = sum([whole for whole, miss in zip(whole_weights, missed, strict=True) if miss])
        if 2 * wrong == total:
            stopped = "no-edge"
            break
        rounds.append(Round(stump, tuple(tied), missed, Q(wrong, total)))
        if not wrong:
            stopped = "perfect"
            break
        whole_weights = [
            whole * (total - wrong if miss else wrong)
            for whole, miss in zip(whole_weights, missed, strict=True)
        ]
        shared = gcd(*whole_weights)
        bits = (sum(whole_weights) // shared).bit_length()
        is_exact = is_exact and bits <= _EXACT_BITS
        divisor = shared << max(0, bits - _KEPT_BITS)
        whole_weights = [max(1, whole // divisor) for whole in whole_weights]
    return Run(rounds, Vec.of(whole_weights) / sum(whole_weights), stopped, is_exact)
