"""How much of the page a part gets for its working and its answer."""

from __future__ import annotations

from math import prod
from typing import TYPE_CHECKING, NamedTuple

from boostdrill.answer_keys.parts import Kind, Part
from boostdrill.generator.engine.effort import part_minutes
from boostdrill.generator.engine.question import Question

if TYPE_CHECKING:
    from boostdrill.generator.engine.question import AnyQuestion

_MM_A_MINUTE, _MOST_MM, _PAGE_MM = 13, 70, 200
_LINE_MM, _LARGE_LINE_MM, _BOX_MARGIN_MM = 8, 12, 3
_OWN_LINES = 3
_BOX_WIDTHS = {Kind.CHOICE: 22, Kind.CHOICES: 30, Kind.NUMBER: 30, Kind.EXPRESSION: 40}
_ENTRY_WIDTH, _WIDEST_BOX = 13, 72


class Room(NamedTuple):
    """Heights are in millimetres."""

    height: int
    """All that lies below the prompt, with the box in its bottom right corner."""
    box_height: int
    box_width: int
    """In per cent of the line."""
    line: int
    """From one ruled line to the next."""


def rooms(question: AnyQuestion, large_print: bool) -> list[Room]:
    """They follow the kind of question and not its numbers, so all papers of an exam have the same."""
    minutes = part_minutes(question) if isinstance(question, Question) else {}
    line = _LARGE_LINE_MM if large_print else _LINE_MM
    return [_room(part, minutes.get(part.name), line) for part in question.parts]


def _room(part: Part, minutes: float | None, line: int) -> Room:
    *rows, columns = part.shape or (1,)
    box = min(_BOX_MARGIN_MM + line * prod(rows), _PAGE_MM)
    width = _BOX_WIDTHS.get(part.kind) or min(max(40, _ENTRY_WIDTH * columns), _WIDEST_BOX)
    if part.kind is Kind.BY_HAND:
        return Room(line * part.lines, box, width, line)
    if minutes is not None:
        work = min(round(_MM_A_MINUTE * minutes), _MOST_MM)
    else:
        work = min(line * (part.lines or (0 if part.options else _OWN_LINES)), _PAGE_MM)
    return Room(max(work, box + _BOX_MARGIN_MM), box, width, line)
