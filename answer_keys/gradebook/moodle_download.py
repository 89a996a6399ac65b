"""A Moodle quiz's Responses download: one row per attempt, with each gap as it was typed."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.files.tables import Row
from boostdrill.answer_keys.gradebook.papers import (
    Answered,
    Attempt,
    Cell,
    Entry,
    Key,
    Remark,
    Responses,
)

FIRST_RESPONSE = "response 1"

_GAP = re.compile(r"(?:^|;\s*)part (\d+):", re.I)
_LABEL = re.compile(r"\b[A-Z][A-Z0-9]{5}\b", re.I)
_TIME_FORMATS = ("%d %B %Y %I:%M %p", "%B %d %Y %I:%M %p", "%d %B %Y %H:%M", "%Y-%m-%d %H:%M:%S")


def read_moodle_download(header: Sequence[str], rows: Sequence[Row], key: Key) -> Responses:
    if "question 1" not in header:
        raise InputError(
            "This Moodle download does not say which variant each student drew. In the quiz's "
            'Responses report, tick "question text" under "Show the", and download it again.'
        )
    if "email address" not in header:
        raise InputError('This Moodle download has no "Email address" column to know students by.')
    if not key.is_bank:
        raise InputError("This is a Moodle download, but the key is not that of a Moodle bank.")
    slots = [int(name.split()[1]) for name in header if re.fullmatch(r"response \d+", name)]
    dated, names, remarks = [], {}, []
    for row in rows:
        fields = defaultdict(str, zip(header, row.cells, strict=False))
        student, status = fields["email address"].lower(), fields["status"] or fields["state"]
        if not student or status.lower() not in ("finished", ""):
            issue = (
                f"not marked: the attempt is {status.lower()}"
                if student
                else "not marked: no email address"
            )
            remarks.append(Remark(issue, student, row=row.number))
            continue
        names[student] = (
            f"{fields['first name']} {fields['last name'] or fields['surname']}".strip()
        )
        questions = {}
        for slot in slots:
            response = fields[f"response {slot}"]
            labels = _LABEL.findall(fields[f"question {slot}"][:60])
            entry = next(
                (key.entries[word.upper()] for word in labels if word.upper() in key.entries), None
            )
            answers = _answers(entry, response) if entry else {}
            if entry is None or answers is None:
                cause = "its gaps cannot be told apart" if entry else "the key has no such question"
                label = entry["label"] if entry else ""
                remarks.append(
                    Remark(f"not marked: {cause}", student, slot, label, "", response, row.number)
                )
            if entry:
                cells = {name: Cell(text, row.number) for name, text in (answers or {}).items()}
                questions[slot] = Answered(entry, cells)
        dated.append(
            (_time(fields["started"] or fields["started on"]), Attempt(student, questions))
        )
    if all(time for time, _ in dated):
        dated.sort(key=lambda pair: pair[0] or datetime.min)
    elif len(names) < len(dated):
        remarks.append(
            Remark("the start times cannot be read, so attempts count in the order of the rows")
        )
    return Responses([attempt for _, attempt in dated], names, remarks)


def _time(text: str) -> datetime | None:
    for spelling in _TIME_FORMATS:
        with suppress(ValueError):
            return datetime.strptime(text.replace(",", ""), spelling)
    return None


def _answers(entry: Entry, response: str) -> dict[str, str] | None:
    """Each part's answer, put together from its gaps. Moodle escapes nothing, so this can fail."""
    if response.strip("'") in ("", "-"):
        return {}
    _, *pieces = _GAP.split(response)
    if pieces[::2] != [str(number) for number in range(1, len(entry["gaps"]) + 1)]:
        return None
    by_part = defaultdict(list)
    for gap, text in zip(entry["gaps"], pieces[1::2], strict=True):
        by_part[gap["part"]].append((gap, text.strip()))
    return {
        part["name"]: _joined(part, by_part[part["name"]])
        for part in entry["parts"]
        if any(text for _, text in by_part[part["name"]])
    }


def _joined(part: Mapping[str, Any], gaps: Sequence[tuple[Mapping[str, Any], str]]) -> str:
    first, text = gaps[0]
    if first.get("options"):
        ticked = text.split("; ") if part["kind"] == "choices" else [text]
        return ", ".join(_option(first, shown) for shown in ticked)
    if first.get("entry") is None:
        return text
    texts = [text for _, text in sorted(gaps, key=lambda pair: pair[0]["entry"])]
    if part["kind"] == "expression":
        return " + ".join(f"({text})*beta^{degree}" for degree, text in enumerate(texts))
    if part["kind"] == "matrix":
        width = len(texts) // (part["answer"].count("[") - 1)
        return "; ".join(
            f"[{'; '.join(texts[at : at + width])}]" for at in range(0, len(texts), width)
        )
    return f"({'; '.join(texts)})"


def _option(gap: Mapping[str, Any], shown: str) -> str:
    by_text = {"".join(text.casefold().split()): name for text, name in gap["options"].items()}
    return str(by_text.get("".join(shown.casefold().split()), shown))
