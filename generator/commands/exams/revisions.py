"""Whether an edited own question is still the question that its labels stand for."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from typing import Any

from boostdrill.answer_keys.parts import LETTERS
from boostdrill.generator.engine.own_tables import part_of

_LEAST_LIKENESS = 0.8
# A space, a brace or the size of a bracket changes no formula.
_MATHEMATICS = re.compile(r"\$\$.+?\$\$|\$.+?\$|data:image/[^)\s]+|-?\d+(?:\.\d+)?", re.S)
_LAYOUT = re.compile(r"[\s{}$]|\\(left|right|[,;!])")


def _likeness(old: str, new: str) -> float:
    """By letters for a few words, so that one typo in them is a small change."""
    split = str.split if len(old) > 200 else list[str]
    return SequenceMatcher(None, split(old), split(new), autojunk=False).ratio()


def _difference(old: str, new: str) -> str | None:
    data = [_LAYOUT.sub("", "|".join(_MATHEMATICS.findall(text))) for text in (old, new)]
    if data[0] != data[1]:
        return "has other numbers, formulas or images"
    words = [_MATHEMATICS.sub("", text) for text in (old, new)]
    return "is largely rewritten" if _likeness(*words) < _LEAST_LIKENESS else None


def other_problem(old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[str]:
    """What makes it another. Titles, solutions and how parts are marked are free to change."""
    if old["text"] != new["text"] and (found := _difference(old["text"], new["text"])):
        yield f"text {found}"
    if [part["name"] for part in old["part"]] != [part["name"] for part in new["part"]]:
        yield "parts have other names, or are more or fewer"
        return
    for letter, was, now in zip(LETTERS, old["part"], new["part"], strict=False):
        if part_of(was).answer != part_of(now).answer:
            yield f"part ({letter}) has another answer"
        if found := _difference(was["ask"], now["ask"]):
            yield f"part ({letter}) {found}"
        before, after = was.get("options", []), now.get("options", [])
        if len(before) != len(after) or any(
            _difference(one, edited) or one != max(before, key=lambda o: _likeness(o, edited))
            for one, edited in zip(before, after, strict=True)
        ):
            yield f"part ({letter}) has other options"
