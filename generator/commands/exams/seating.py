"""The order in which papers are printed, and versions that differ between neighbours."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from boostdrill.answer_keys.files.rosters import some
from boostdrill.generator.commands.exams.papers import Paper, version_names

# How much it matters that two students have one version.
_BESIDE, _IN_FRONT, _DIAGONAL = 100, 10, 1
_ENOUGH = 9  # Versions to choose from, for one that none of eight neighbours has.
_LETTERS_OR_DIGITS = re.compile(r"\d+|[^\W\d_]+")


def _natural(text: str) -> list[str]:
    """B2 comes before B10, and row Z before row AA."""
    pieces = _LETTERS_OR_DIGITS.findall(text.casefold())
    return [p.zfill(9) if p.isdecimal() or len(p) < 3 else p for p in pieces]


def in_print_order(papers: Sequence[Paper]) -> list[Paper]:
    """By the roster's order column, then room and seat. Papers without them stay last, as listed."""

    def rank(paper: Paper) -> list[tuple[bool, list[str]]]:
        cells = [paper.arranged(name) for name in ("order", "room", "seat")]
        return [(not cell, _natural(cell)) for cell in cells]

    return sorted(papers, key=rank)


def _rooms(papers: Sequence[Paper]) -> Iterator[list[list[tuple[int, str]]]]:
    """Each room's rows, of a seat's number and who has it. Papers with no seat are one row."""
    rooms: dict[object, dict[tuple[str, ...], list[tuple[int, str]]]] = defaultdict(dict)
    for position, paper in enumerate(in_print_order(papers)):
        pieces, room = _natural(paper.arranged("seat")), paper.arranged("room").casefold()
        numbers = [i for i, piece in enumerate(pieces) if piece.isdecimal()]
        number = int(pieces.pop(numbers[-1])) if numbers else position
        rooms[room, bool(numbers)].setdefault(tuple(pieces), []).append((number, paper.id))
    for rows in rooms.values():
        yield [sorted(rows[row]) for row in sorted(rows)]


def _neighbours(papers: Sequence[Paper]) -> dict[str, dict[str, int]]:
    """Of each student. Empty seats and rows hide nobody."""
    near: dict[str, dict[str, int]] = {}
    for rows in _rooms(papers):
        for front, row in pairwise([[], *rows]):
            near |= {student: {} for _, student in row}
            pairs = [(left, right, _BESIDE) for (_, left), (_, right) in pairwise(row)]
            for number, student in row:
                at = bisect_left(front, (number, ""))
                pairs += [
                    (student, other, _IN_FRONT if seat == number else _DIAGONAL)
                    for seat, other in front[max(at - 1, 0) : at + 2]
                ]
            for one, other, weight in pairs:
                near[one][other] = near[other][one] = weight
    return near


def with_versions(stored: Sequence[Paper], new: Sequence[Paper], copies: int) -> list[Paper]:
    """The new papers, each with the version that its neighbours have least."""
    names, dealt = version_names(copies), {paper.id: paper.version for paper in stored}
    near = _neighbours([*stored, *new])
    rows = (row for room in _rooms([*stored, *new]) for row in room)
    for index, row in enumerate(rows):
        # Each row starts two versions on, so that with four even diagonal neighbours differ.
        for turn, (_, student) in enumerate(row, 2 * index):
            clashes = Counter[str | None]()
            for other, weight in near[student].items():
                clashes[dealt.get(other)] += weight
            in_turn = (names[(turn + step) % copies] for step in range(min(copies, _ENOUGH)))
            dealt.setdefault(student, min(in_turn, key=clashes.__getitem__))
    return [paper._replace(version=dealt[paper.id]) for paper in new]


def seating_remarks(papers: Sequence[Paper]) -> list[str]:
    """A dealt paper keeps its version when a student comes late or moves."""
    version = {paper.id: paper.version for paper in papers}
    alike = [
        f"{one} and {other}"
        for one, near in (_neighbours(papers) if len({*version.values()}) > 1 else {}).items()
        for other, weight in near.items()
        if weight == _BESIDE and one < other and version[one] == version[other]
    ]
    seats = Counter(
        f"{p.arranged('room')} {p.arranged('seat')}".strip() for p in papers if p.arranged("seat")
    )
    lists = {
        "These sit side by side with the same version": alike,
        "The roster gives these seats to more than one": [s for s, n in seats.items() if n > 1],
    }
    return [f"{what}: {some(which)}." for what, which in lists.items() if which]
