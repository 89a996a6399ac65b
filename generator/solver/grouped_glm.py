"""Logistic and Poisson models whose columns mark disjoint groups, where every fit is a closed form.

A group whose column is in the model is fitted by its own mean. The others share one mean: their
pooled mean if there is an intercept, and otherwise the mean at a linear predictor of 0.
"""

from __future__ import annotations

from collections.abc import Collection
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

from boostdrill.answer_keys.closed_forms import Real, approximate, log
from boostdrill.answer_keys.rationals import ZERO, Q, Vec
from boostdrill.generator.solver.derivatives import log_odds, probability_of
from boostdrill.generator.solver.exponentials import rational_exp

Model: TypeAlias = Literal["logistic", "poisson"]


class Block(NamedTuple):
    """Observations that share one fitted mean."""

    size: Q
    total: Q
    mean: Q


@lru_cache(maxsize=1024)
def link(model: Model, mean: Q) -> Real:
    return log_odds(mean) if model == "logistic" else log(mean)


@lru_cache(maxsize=1024)
def inverse_link(model: Model, predictor: Real) -> Q:
    return probability_of(predictor) if model == "logistic" else rational_exp(predictor)


@lru_cache(maxsize=4096)
def block_loss(model: Model, block: Block) -> Real:
    """The negative log-likelihood, for Poisson without the terms log(y!)."""
    size, total, mean = block
    others = log(1 - mean) * (total - size) if model == "logistic" else size * mean
    return others - log(mean) * total


@lru_cache(maxsize=4096)
def _block_value(model: Model, block: Block) -> Q:
    return approximate(block_loss(model, block))


class Groups(NamedTuple):
    model: Model
    sizes: Vec
    totals: Vec
    has_intercept: bool

    def rest(self, selected: Collection[int]) -> Block:
        """All the groups whose columns are not in the model."""
        size = self.sizes.total() - sum([self.sizes[j] for j in selected])
        total = self.totals.total() - sum([self.totals[j] for j in selected])
        return Block(
            size, total, total / size if self.has_intercept else inverse_link(self.model, ZERO)
        )

    def own(self, group: int) -> Block:
        return Block(self.sizes[group], self.totals[group], self.totals[group] / self.sizes[group])

    def blocks(self, selected: Collection[int]) -> list[Block]:
        return [*map(self.own, selected), self.rest(selected)]

    def loss(self, blocks: Collection[Block]) -> Real:
        total: Real = ZERO
        for block in blocks:
            total = block_loss(self.model, block) + total
        return total

    def refit_value(self, selected: Collection[int]) -> Q:
        """The least loss of this model to 256 bits, in which equal losses stay exactly equal."""
        return sum([_block_value(self.model, block) for block in self.blocks(selected)], ZERO)

    def residual_sums(self, selected: Collection[int]) -> Vec:
        """The sum of y minus its fitted mean, for each group that is not in the model."""
        return self.totals - self.sizes * self.rest(selected).mean
