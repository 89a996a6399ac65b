"""A cloze response as Moodle prints it, `part 1: 3/2; part 2: h₁`, as answers to the parts."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from boostdrill.answer_keys.gradebook.papers import Entry

# The word for "part" is in the student's language, which need not be that of the headings.
_FIRST_GAP = re.compile(r"([^\d:;]+?)\s*1\s*:")


def is_blank(response: str) -> bool:
    return response.strip("'") in ("", "-") or not any(_gaps(response) or ["?"])


def answers_in(response: str, entry: Entry) -> dict[str, str] | None:
    """Each part's answer, put together from its gaps. Moodle escapes nothing, so this can fail."""
    if is_blank(response):
        return {}
    texts = _gaps(response)
    if texts is None or len(texts) != len(entry["gaps"]):
        return None
    by_part = defaultdict(list)
    for gap, text in zip(entry["gaps"], texts, strict=True):
        by_part[gap["part"]].append((gap, text))
    return {
        part["name"]: _joined(part, by_part[part["name"]])
        for part in entry["parts"]
        if any(text for _, text in by_part[part["name"]])
    }


def _gaps(response: str) -> list[str] | None:
    if not (first := _FIRST_GAP.match(response)):
        return None
    _, *pieces = re.split(rf"(?:^|;\s*){re.escape(first[1])}\s*(\d+)\s*:", response, flags=re.I)
    is_in_order = pieces[::2] == [str(number + 1) for number in range(len(pieces) // 2)]
    return [text.strip() for text in pieces[1::2]] if is_in_order else None


def _joined(part: Mapping[str, Any], gaps: Sequence[tuple[Mapping[str, Any], str]]) -> str:
    first, text = gaps[0]
    if first.get("options"):
        ticked = text.split("; ") if part["kind"] == "choices" else [text]
        return ", ".join(_option(first, shown) for shown in ticked)
    if first.get("entry") is None:
        return text
    texts = [text for _, text in sorted(gaps, key=lambda pair: pair[0]["entry"])]
    if part["kind"] == "expression":
        return " + ".join(f"({text})*beta^{degree}" for degree, text in enumerate(texts) if text)
    texts = [text or "?" for text in texts]
    if part["kind"] == "matrix":
        width = len(texts) // (part["answer"].count("[") - 1)
        return "; ".join(
            f"[{'; '.join(texts[at : at + width])}]" for at in range(0, len(texts), width)
        )
    return f"({'; '.join(texts)})"


def _option(gap: Mapping[str, Any], shown: str) -> str:
    by_text = {"".join(text.casefold().split()): name for text, name in gap["options"].items()}
    return str(by_text.get("".join(shown.casefold().split()), shown))
