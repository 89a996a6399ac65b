"""The only source of randomness that a family sees."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from random import Random
from typing import TypeVar

from boostdrill.answer_keys.rationals import Q, Vec

T = TypeVar("T")
# A rational is slow to hash the first time, so draws share theirs.
_whole = lru_cache(maxsize=1024)(Q)


class Dice:
    """Seeded draws that rest on `Random.random` alone, which Python keeps stable across versions."""

    def __init__(
        self,
        seed: str,
        level: str,
        trap: str | None = None,
        *,
        even: bool = False,
        topics: tuple[str, ...] = (),
    ) -> None:
        self._random = Random(seed).random
        self.even = even
        """Every problem must have the same sizes, as in a class's exam."""
        self.level = level
        self.trap = trap
        """The mistake that must matter. A family may steer towards it; the engine enforces it."""
        self.topics = topics
        """The topics taught, for a family that ranges over several. Empty means all."""

    def by_level(self, easy: T, standard: T, hard: T) -> T:
        return easy if self.level == "easy" else standard if self.level == "standard" else hard

    def size(self, *options: T) -> T:
        """A pick that changes the amount of work. In a class's exam it is always the last option."""
        return options[-1] if self.even else self.pick(options)

    def integer(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        return low + int(self._random() * (high - low + 1))

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self._random() * len(options))]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        return sorted(items, key=lambda _: self._random())

    def sample(self, items: Sequence[T], count: int) -> list[T]:
        left = list(items)
        return [left.pop(int(self._random() * len(left))) for _ in range(min(count, len(left)))]

    def vector(self, length: int, low: int, high: int) -> Vec:
        random, span = self._random, high - low + 1
        return Vec([_whole(low + int(random() * span)) for _ in range(length)])
