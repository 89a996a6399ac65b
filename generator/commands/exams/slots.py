"""One question of a plan: what fills it on a paper, what its parts are worth, and its time."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice, zip_longest
from typing import NamedTuple, TypeAlias
from zlib import crc32

from boostdrill.answer_keys.errors import InputError
from boostdrill.generator.commands.exams.avoiding import Avoided
from boostdrill.generator.commands.exams.papers import Entry
from boostdrill.generator.conventions import Conventions
from boostdrill.generator.engine import catalogue, effort
from boostdrill.generator.engine.drawing import PoolTooSmall, Request, draw_questions
from boostdrill.generator.engine.question import AnyQuestion, Question, question_from_entry

Points: TypeAlias = float | dict[str, float] | None
Shape: TypeAlias = tuple[str, ...]
"""A question's family, and the names of its parts."""


def shape_of(entry: Entry) -> Shape:
    return entry["family"], *(part["name"] for part in entry["parts"])


class Slot(NamedTuple):
    families: tuple[str, ...] = ()
    """Each paper gets one. Empty for an own question, or where a problem file decides."""
    level: str = "standard"
    trap: str | None = None
    topics: tuple[str, ...] = ()
    parts: tuple[str, ...] = ()
    same: bool = False
    points: Points = None
    """As the plan gives them: a total, or by part."""
    given: Sequence[Entry] = ()
    """The own question, or the problems of a file. Without them, problems are drawn."""
    digest: str | None = None
    """Of the problem file."""
    source: str | None = None
    """A digest of what the plan itself says of them, which tells a lost file from a changed plan."""
    efforts: Mapping[Shape, Mapping[str, float]] = {}
    """The weight of each part, for each kind of question that can fill this."""
    minutes: float = 0
    fewest_minutes: int = 0
    """Of the quickest, where there are several kinds."""

    @property
    def own(self) -> Entry | None:
        return self.given[0] if self.given and "own" in self.given[0] else None

    def request(self, family: str, conventions: Conventions, *, even: bool = True) -> Request:
        found = catalogue.family(family)
        return Request(found, self.level, self.trap, conventions, even, self.topics, self.parts)

    def part_points(self, shape: Shape) -> dict[str, float]:
        """The parts of one shape are worth the same on every paper."""
        names, total = shape[1:], self.points
        weights = self.efforts.get(shape) or dict.fromkeys(names, 1)
        usual = dict(weights) if self.own else dict.fromkeys(names, 1)
        if total is None and len(self.families) > 1:  # All papers must have one maximum.
            total = max(map(len, self.efforts.values()))
        if total is None or isinstance(total, dict):
            return {name: (total or {}).get(name, points) for name, points in usual.items()}
        scaled = {name: total * points / sum(usual.values()) for name, points in usual.items()}
        keeps_its_weights = self.own or self.points is None
        if not keeps_its_weights or any(points * 2 % 1 for points in scaled.values()):
            with suppress(InputError):  # Such as a total of 1 for three parts.
                return effort.split_points(total, weights)
        return {name: points if points % 1 else int(points) for name, points in scaled.items()}

    def weighted(self, question: AnyQuestion) -> AnyQuestion:
        shape = question.tags[0], *(part.name for part in question.parts)
        return question.with_points(self.part_points(shape))

    def questions(
        self, conventions: Conventions, seed: str, count: int, avoided: Avoided
    ) -> list[AnyQuestion]:
        """All that are given; or else `count` drawn ones, or as many as there are."""
        count = 1 if self.same else count
        if self.given:
            fresh = [entry for entry in self.given if self.own or not avoided.holds(entry)]
            found = list(map(question_from_entry, fresh[: 1 if self.same else None]))
        else:
            # The families take turns, and the seed says which one starts.
            start = crc32(seed.encode()) % len(self.families)
            names = (self.families[start:] + self.families[:start])[:count]
            each = -(-count // len(names))
            pools = [
                avoided.fresh(_drawn(self.request(name, conventions), seed), each) for name in names
            ]
            found = list(
                islice(filter(None, (q for turn in zip_longest(*pools) for q in turn)), count)
            )
        if not found:
            raise InputError("all of its problems have been asked already. Ask something else.")
        return found


def _drawn(request: Request, seed: str) -> Iterator[Question]:
    with suppress(PoolTooSmall):  # Reading the plan has shown that there is one.
        yield from draw_questions(request, seed, 10**9, or_all=True)
