"""Stumps: the candidate splits, least-squares and Newton stumps, and boosting them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import accumulate
from math import lcm, sqrt
from typing import Any, NamedTuple, TypeVar

from boostdrill.answer_keys.rationals import ONE, ZERO, Mat, Q, Vec

N = TypeVar("N", Q, int)

_SCREENING_BITS = 80


def one_feature(values: Iterable[int | Q]) -> Mat:
    """The rows of data that have this single column."""
    return Mat.of([value] for value in values)


class Split(NamedTuple):
    feature: int
    """A column, counted from 0."""
    threshold: Q

    def is_left(self, row: Sequence[Q]) -> bool:
        return row[self.feature] <= self.threshold


class Stump(NamedTuple):
    split: Split
    left: Q
    right: Q

    @property
    def leaves(self) -> Vec:
        return Vec((self.left, self.right))

    def at(self, row: Sequence[Q]) -> Q:
        return self.left if self.split.is_left(row) else self.right

    def predictions(self, x: Mat) -> Vec:
        return Vec(map(self.at, x))


class Splits:
    """The midpoints between a feature's distinct values, in the order feature, then threshold."""

    def __init__(self, x: Mat, features: Sequence[int] | None = None) -> None:
        self.all: list[Split] = []
        self.left_counts: list[int] = []
        self._orders: dict[int, list[int]] = {}
        self._cuts: dict[int, list[int]] = {}
        for j in range(len(x[0])) if features is None else features:
            column = [row[j] for row in x]
            order = sorted(range(len(x)), key=column.__getitem__)
            column.sort()
            cuts = [k for k in range(1, len(x)) if column[k - 1] != column[k]]
            self._orders[j], self._cuts[j] = order, cuts
            self.all += [Split(j, (column[k - 1] + column[k]) / 2) for k in cuts]
            self.left_counts += cuts

    def left_sums(self, values: Sequence[N]) -> list[N]:
        """For each split, the sum of the values of the rows on its left."""
        sums: list[N] = []
        for feature, order in self._orders.items():
            running = list(accumulate([values[i] for i in order]))
            sums += [running[k - 1] for k in self._cuts[feature]]
        return sums

    def left_rows(self, index: int) -> list[int]:
        return self._orders[self.all[index].feature][: self.left_counts[index]]


def best_indices(scores: Sequence[Any], ties: str = "first") -> list[int]:
    """Where the highest score stands. The place that the convention `ties` takes comes first."""
    top = max(scores)
    best = [index for index, score in enumerate(scores) if score == top]
    return best if ties == "first" else best[::-1]


class Candidate(NamedTuple):
    """A split with each side's sums: G of residuals or gradients, K of rows or second derivatives."""

    split: Split
    g_left: Q
    k_left: Q
    g_right: Q
    k_right: Q

    def totals(self) -> tuple[Q, Q]:
        """G and K of both sides together."""
        return self.g_left + self.g_right, self.k_left + self.k_right

    def drop(self) -> Q:
        """How far the least-squares stump lowers the sum of squares."""
        return leaf_score(self.g_left, self.k_left) + leaf_score(self.g_right, self.k_right)

    def stump(self) -> Stump:
        """The mean residual on each side."""
        return Stump(self.split, self.g_left / self.k_left, self.g_right / self.k_right)

    def scores(self, lambda_: Q) -> tuple[Q, Q, Q]:
        """Of the left leaf, the right leaf and the unsplit root."""
        return (
            leaf_score(self.g_left, self.k_left, lambda_),
            leaf_score(self.g_right, self.k_right, lambda_),
            leaf_score(*self.totals(), lambda_),
        )

    def gain(self, lambda_: Q, convention: str = "full") -> Q:
        """What is compared with gamma. With `half` it is the fall in the quadratic objective."""
        left, right, root = self.scores(lambda_)
        return (left + right - root) / (2 if convention == "half" else 1)

    def newton_stump(self, lambda_: Q) -> Stump:
        return Stump(
            self.split,
            newton_leaf(self.g_left, self.k_left, lambda_),
            newton_leaf(self.g_right, self.k_right, lambda_),
        )


def leaf_score(g: Q, k: Q, lambda_: Q = ZERO) -> Q:
    return g * g / (k + lambda_)


def newton_leaf(g: Q, k: Q, lambda_: Q = ZERO) -> Q:
    """The minimum of g w + (k + lambda) w^2 / 2."""
    return -g / (k + lambda_)


def candidates(splits: Splits, g: Vec, k: Vec | None = None) -> list[Candidate]:
    """Every split with its sums. Without `k`, each row counts 1."""
    k_lefts = map(Q, splits.left_counts) if k is None else splits.left_sums(k)
    g_all, k_all = g.total(), len(g) if k is None else k.total()
    return [
        Candidate(split, g_left, k_left, g_all - g_left, k_all - k_left)
        for split, g_left, k_left in zip(splits.all, splits.left_sums(g), k_lefts, strict=True)
    ]


class Round(NamedTuple):
    stump: Stump
    """Before shrinkage."""
    tied: tuple[Split, ...]
    """The other splits that are exactly as good."""
    rss: Q
    """After the round."""


class Boosted(NamedTuple):
    rounds: list[Round]
    """Fewer than were asked for if no stump lowers the sum of squares any more."""
    fitted: Vec


def first_fit(y: Vec, convention: str) -> Q:
    """The constant that the convention `start` names."""
    return y.mean() if convention == "mean" else ZERO


def boost(
    x: Mat, y: Vec, start: Vec, stages: int, shrinkage: Q = ONE, ties: str = "first"
) -> Boosted:
    """L2 boosting with least-squares stumps, exactly.

    Fractions gain digits in every round and reducing them would take most of the time, so the
    residuals are kept as whole numbers over one denominator.
    """
    splits, residual = Splits(x), y - start
    scale = lcm(*[int(entry.denominator) for entry in residual])
    numerators = [int(entry * scale) for entry in residual]
    rss = residual @ residual
    rounds: list[Round] = []
    while len(rounds) < stages and splits.all and any(numerators):
        shortlist = _possibly_best(splits, numerators)
        drops = [candidate.drop() for candidate in shortlist]
        first, *tied = best_indices(drops, ties)
        if not drops[first]:
            break
        split, left, right = shortlist[first].stump()
        rss -= shrinkage * (2 - shrinkage) * drops[first] / scale**2
        stump = Stump(split, left / scale, right / scale)
        rounds.append(Round(stump, tuple([shortlist[i].split for i in tied]), rss))
        left, right = shrinkage * left, shrinkage * right
        factor = lcm(int(left.denominator), int(right.denominator))
        steps = {True: int(left * factor), False: int(right * factor)}
        numerators = [
            v * factor - steps[split.is_left(row)] for v, row in zip(numerators, x, strict=True)
        ]
        scale *= factor
    return Boosted(rounds, y - Vec([Q(whole, scale) for whole in numerators]))


def _possibly_best(splits: Splits, numerators: list[int]) -> list[Candidate]:
    """Every split that may be the best, with exact sums; rounding only rules out clear losers.

    For centred residuals the drop rises with |G_L| / sqrt(n_L n_R). Cutting them to their leading
    bits moves that by less than n, and floating point by a few parts in 10^16.
    """
    n, total = len(numerators), sum(numerators)
    centred = [n * whole - total for whole in numerators]
    shift = max(0, max(map(abs, centred)).bit_length() - _SCREENING_BITS)
    rough = [
        abs(g) / sqrt(count * (n - count))
        for g, count in zip(
            splits.left_sums([value >> shift for value in centred]), splits.left_counts, strict=True
        )
    ]
    floor = max(rough) * (1 - 1e-12) - (2 * n if shift else 0)
    kept = [index for index, score in enumerate(rough) if score >= floor]
    if len(kept) > len(splits.all) // n + 1:  # One pass over all splits is then less work.
        exact = splits.left_sums(numerators)
        sums = [exact[index] for index in kept]
    else:
        sums = [sum([numerators[i] for i in splits.left_rows(index)]) for index in kept]
    counts = [splits.left_counts[index] for index in kept]
    return [
        Candidate(splits.all[index], Q(g), Q(count), Q(total - g), Q(n - count))
        for index, g, count in zip(kept, sums, counts, strict=True)
    ]
