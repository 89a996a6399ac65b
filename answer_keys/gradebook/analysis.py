"""What a class's marks say about the exam and about the class."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import StatisticsError, correlation, fmean
from typing import NamedTuple

from boostdrill.answer_keys.gradebook.papers import Entry, question_order
from boostdrill.answer_keys.gradebook.results import Result

_BINS = 10


class PartStatistics(NamedTuple):
    column: str
    family: str
    mean_share: float
    """The share of the part's points that students earned: low means difficult."""
    discrimination: float | None
    """The correlation of the part with the rest of the paper; None if either never varies."""


class Misconception(NamedTuple):
    name: str
    students: int
    example: Entry
    """A question of the family in which it was made most often."""


def distribution(results: Sequence[Result]) -> list[int]:
    """How many students scored in each tenth of the points."""
    counts = Counter(min(int(_BINS * r.share + 1e-9), _BINS - 1) for r in results)
    return [counts[tenth] for tenth in range(_BINS)]


def part_statistics(results: Sequence[Result]) -> list[PartStatistics]:
    scores: dict[tuple[str, str, str], list[tuple[float, float]]] = defaultdict(list)
    for result in results:
        total = result.total
        for part in result.parts:
            share = part.points / part.most if part.most else 0
            scores[part.question, part.column, part.entry["family"]].append(
                (share, round(total - part.points, 3))
            )
    found = []
    for question, column, family in sorted(scores, key=lambda part: question_order(part[0])):
        shares, rests = zip(*scores[question, column, family], strict=True)
        try:
            discrimination = correlation(shares, rests)
        except StatisticsError:
            discrimination = None
        found.append(PartStatistics(column, family, fmean(shares), discrimination))
    return found


def misconceptions(results: Sequence[Result]) -> list[Misconception]:
    """The commonest first. A student counts once for each."""
    holders: dict[str, set[str]] = defaultdict(set)
    entries: dict[str, list[Entry]] = defaultdict(list)
    for result in results:
        for part in result.parts:
            if part.mark.mistake:
                holders[part.mark.mistake].add(result.student)
                entries[part.mark.mistake].append(part.entry)
    found = []
    for name, students in holders.items():
        family = Counter(entry["family"] for entry in entries[name]).most_common(1)[0][0]
        found.append(
            Misconception(
                name, len(students), next(e for e in entries[name] if e["family"] == family)
            )
        )
    return sorted(found, key=lambda misconception: -misconception.students)
