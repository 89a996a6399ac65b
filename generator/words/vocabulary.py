"""Read an answer that is given in the question's own words."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from boostdrill.answer_keys.errors import Unreadable
from boostdrill.answer_keys.parts import Kind, Part
from boostdrill.answer_keys.reading import Reading, read_answer
from boostdrill.answer_keys.reading.names import option_stated

if TYPE_CHECKING:
    from boostdrill.generator.words.wording import Wording


def read_in_words(words: Callable[[], Wording], part: Part, typed: str) -> Reading:
    """Raises Unreadable. Most answers need no words, which take time to load."""
    try:
        return read_answer(part, typed)
    except Unreadable:
        if part.kind is not Kind.CHOICE:
            raise
    from boostdrill.generator.words.plain_text import to_plain

    statements = {option: to_plain(words().option(part, option)) for option in part.options}
    return read_answer(part, option_stated(typed, statements) or typed)
