"""A roster's optional columns: where a student sits, and what their paper needs.

Only the arrangement is taken from a cell. A reason that stands beside it is never kept or shown.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.files.roster_headings import plain

_LONGEST_PLACE, _MOST_PERCENT, _MOST_MINUTES, _LARGEST_FACTOR = 60, 300, 600, 4
_NO = re.compile(r"(no?|false|falsch|faux|falso|nein|non|none|n/?a|0+([.,]0+)?)(?![\w.,])|[-–—]?$")
_YES = re.compile(r"(y(es)?|true|wahr|vrai|verdadero|ja|oui|s[ií]|x|1|large|\d\d ?pt)\b|[✓✔]")
_TIME = re.compile(
    r"[+x×]? ?(\d{1,4}(?:[.,]\d+)?) ?(%|percent\b|[x×](?!\w)|min(?:ute[ns]?|s)?\b|h(?:ours?|rs?)?\b|)"
    r"(?: extra)?(?: ?[(,;:–-]\D.*)?"
)


def _yes_or_no(cell: str, _heading: str) -> bool:
    text = re.split(r"[,;:(]", cell.lower())[0].strip()
    if _NO.match(text) or _YES.match(text):
        return not _NO.match(text)
    raise InputError("write yes, or leave it empty.")


def _extra_time(cell: str, heading: str) -> str:
    """As `25%` or `15 minutes`."""
    found = _TIME.fullmatch(cell.lower())
    if not found and _NO.match(cell.lower()):
        return ""
    if not found:
        raise InputError("write a share such as 25%, or a time such as 15 min.")
    amount, unit = float(found[1].replace(",", ".")), found[2]
    if not unit and amount < _LARGEST_FACTOR and "min" not in heading.lower():
        # A workbook holds 25% as 0.25, and 1.25 is a quarter more. But 1 may be "yes" or 100%.
        if amount in (1, 2, 3):
            raise InputError(f"{cell} needs a unit, as in 25%, 1.5x or 15 min.")
        amount, unit = 100 * (amount - (amount > 1)), "%"
    elif unit in ("x", "×"):
        amount, unit = 100 * (amount - 1), "%"
    is_share = re.search("%|percent", unit or heading.lower())
    amount *= 60 if unit.startswith("h") else 1
    if not 0 <= amount <= (_MOST_PERCENT if is_share else _MOST_MINUTES):
        raise InputError(f"extra time is from 0 to {_MOST_PERCENT}%, or {_MOST_MINUTES} minutes.")
    return f"{round(amount, 2):g}{'%' if is_share else ' minutes'}" if amount else ""


def _place(cell: str, _heading: str) -> str:
    if len(cell) > _LONGEST_PLACE:
        raise InputError(f"it has at most {_LONGEST_PLACE} characters.")
    return cell


# How each is read, and its headings as `plain` writes them.
_COLUMNS: dict[str, tuple[Callable[[str, str], Any], str]] = {
    "large_print": (_yes_or_no, "largeprint|largetext|largefont|grossdruck"),
    "extra_time": (_extra_time, "(extra|additional)(time)?(in)?(time|min(ute)?s?|percent)"),
    "room": (_place, "(exam)?room(number|no)?|raum|salle|aula"),
    "seat": (_place, "seat(number|no)?|(sitz)?platz|asiento"),
    "order": (_place, "(print(ing)?|sort)?order"),
}


def arrangement_columns(headings: Iterable[str]) -> dict[str, int]:
    return {
        name: column
        for column, heading in reversed([*enumerate(headings)])
        for name, (_, pattern) in _COLUMNS.items()
        if re.fullmatch(pattern, plain(heading))
    }


def arrangements_in(
    cells: Sequence[str], headings: Sequence[str], columns: dict[str, int], place: str
) -> dict[str, Any]:
    found = {}
    for name, column in sorted(columns.items()):
        try:
            found[name] = _COLUMNS[name][0](cells[column], headings[column])
        except InputError as error:
            raise InputError(f"{place}, under {headings[column]!r}: {error}") from error
    return found


def extra_minutes(extra_time: str, minutes: int) -> int:
    """Rounded up, in the student's favour."""
    amount = float(extra_time.rstrip("% minutes") or 0)
    return int(-(-(amount * minutes / 100 if extra_time.endswith("%") else amount) // 1))
