"""How much of the page a part gets for its working and its answer. Lengths are in millimetres.

Nothing here looks at a drawn problem's own numbers or words, so all papers of an exam get the same.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from math import ceil, prod
from typing import TYPE_CHECKING, NamedTuple

from boostdrill.answer_keys.parts import Kind, Part

if TYPE_CHECKING:
    from boostdrill.generator.engine.drawing import Request
    from boostdrill.generator.engine.question import Question
    from boostdrill.generator.formats import Sheet

_MM_A_MINUTE, _LEAST_FOR_A_NUMBER, _MOST_FOR_EFFORT, _MOST_FOR_LINES = 14, 20, 110, 200
_MOST_FOR_THREE = 175
"""For three parts in a row. If they could not share a page, the first might be alone on one."""
_WRITTEN_LINE, _LARGE_LINE, _BOX_MARGIN = 8, 12, 3
_OWN_LINES = 3
_BOX_WIDTHS = {Kind.CHOICE: 22, Kind.CHOICES: 30, Kind.NUMBER: 30}
_ENTRY_WIDTH, _NARROWEST_BOX, _WIDEST_BOX = 13, 40, 72

# What print takes of a page, near enough for every layout.
_PAGE = {"a4": 244, "letter": 226}
_TITLE, _HEADING, _FIGURE, _QR_CODE = 42, 17, 66, 26
_PRINTED_LINE, _TABLE_ROW, _DISPLAY, _GAP, _LETTERS_A_LINE = 5.3, 6.9, 13, 1.5, 85
_TIGHTEST = 0.65
"""The least share of its room that a question keeps in order to stay on one page."""


class Room(NamedTuple):
    height: int = 0
    """All that lies below the prompt, with the box in its bottom right corner."""
    box_height: int = 0
    box_width: int = 0
    """In per cent of the line."""
    line: int = 0
    """From one ruled line to the next."""


def rooms(sheet: Sheet, index: int) -> list[Room]:
    """For each part of one question."""
    from boostdrill.generator.engine.question import Question

    question = sheet.questions[index]
    line = _LARGE_LINE if sheet.large_print else _WRITTEN_LINE
    if isinstance(question, Question):
        work = _for_effort(sheet, question, is_first=index == 0)
    else:
        lines = [part.lines or (0 if part.options else _OWN_LINES) for part in question.parts]
        work = [line * count for count in lines]
    return [_room(part, height, line) for part, height in zip(question.parts, work, strict=True)]


def _room(part: Part, work: float, line: int = _WRITTEN_LINE) -> Room:
    *rows, columns = part.shape or (1,)
    box = _BOX_MARGIN + line * prod(rows)
    height = min(max(round(work), box + _BOX_MARGIN), _MOST_FOR_LINES)
    wide = min(max(_NARROWEST_BOX, _ENTRY_WIDTH * columns), _WIDEST_BOX)
    return Room(height, min(box, height - _BOX_MARGIN), _BOX_WIDTHS.get(part.kind, wide), line)


def _for_effort(sheet: Sheet, question: Question, is_first: bool) -> list[float]:
    """In proportion to the effort, and a little tighter where that saves a second page."""
    from boostdrill.generator.engine.drawing import Request
    from boostdrill.generator.engine.effort import part_minutes

    if all(part.options for part in question.work.parts):  # It takes thought, but no writing.
        return [0] * len(question.parts)
    work = [
        min(max(_MM_A_MINUTE * time, 0 if part.options else _LEAST_FOR_A_NUMBER), _MOST_FOR_EFFORT)
        for part, time in zip(question.parts, part_minutes(question).values(), strict=True)
    ]
    while max(sum(work[at : at + 3]) for at in range(len(work))) > _MOST_FOR_THREE:
        work = [min(height, max(work) - 5) for height in work]
    request = Request(question.family, question.level, None, question.conventions)
    stem, prompts = _usual_print(request, sheet.figures)
    free = _PAGE[sheet.paper] - stem
    free -= sum(prompts.get(part.name, 2 * _PRINTED_LINE) for part in question.parts)
    free -= _QR_CODE if sheet.site else 0
    free -= (_TITLE + _printed(sheet.instructions)) * is_first
    for percent in range(100, round(100 * _TIGHTEST) - 1, -5):
        tighter = [height * percent / 100 for height in work]
        if sum(room.height for room in map(_room, question.parts, tighter)) <= free:
            return tighter
    return work


@cache
def _usual_print(request: Request, figures: bool) -> tuple[float, Mapping[str, float]]:
    """The heights of the stem and of each prompt, in a fixed question of this kind."""
    from boostdrill.generator.engine.drawing import PoolTooSmall
    from boostdrill.generator.engine.effort import typical

    stem, prompts = 0.0, {}
    with suppress(PoolTooSmall):  # A family may only work the instructor's problems, and draw none.
        question = typical(request)
        words = question.words
        stem = _HEADING + _printed(words.stem)
        stem += _FIGURE * len(words.figures(in_question=True)) if figures else 0
        for part in question.parts:
            options = " ".join([words.option(part, option) for option in part.options])
            prompts[part.name] = _printed(words.prompt(part)) + _printed(options)
    return stem, prompts


def _printed(markdown: str) -> float:
    height = 0.0
    for block in filter(str.strip, markdown.split("\n\n")):
        if block.startswith("|"):
            height += _GAP + _TABLE_ROW * block.strip().count("\n")
        elif block.startswith("$$"):
            height += _DISPLAY + _TABLE_ROW * block.count("\\\\")
        else:
            items = re.split(r"\n(?=\d+\. |- )", re.sub(r"\\[a-zA-Z]+|[${}_^*]", "", block))
            height += _GAP + _PRINTED_LINE * sum(ceil(len(i) / _LETTERS_A_LINE) for i in items)
    return height
