"""Printing to a terminal, a pipe or a Windows code page."""

from __future__ import annotations

import codecs
import os
import shutil
import sys
import unicodedata

import click

_WIDEST_TEXT = 96
_STAND_INS = {
    "−": "-", "⋅": "*", "·": "*", "×": "x", "∑": "sum", "∏": "prod", "√": "sqrt", "≈": "~", "≤": "<=",
    "≥": ">=", "≠": "!=", "‖": "||", "─": "-", "→": "->", "←": "<-", "∞": "inf", "∈": "in", "′": "'",
    "∗": "*", "±": "+/-", "⊥": "perp", "…": "...", "⋯": "...", "∣": "|", "\u0302": "_hat", "\u0304": "_bar",
}  # fmt: skip


def _in_ascii(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    spelled, last_mark = "", ""
    for character in error.object[error.start : error.end]:
        name, form = unicodedata.name(character, ""), unicodedata.decomposition(character)
        mark = "^" if form.startswith("<super>") else "_" if form.startswith("<sub>") else ""
        base = unicodedata.normalize("NFKD", character)[0]
        if name.startswith("GREEK"):
            base = name.split()[-1].lower().replace("lamda", "lambda")
        text = _STAND_INS.get(character) or _STAND_INS.get(base, base)
        spelled += (mark if mark != last_mark else "") + (text if text.isascii() else "?")
        last_mark = mark
    return spelled, error.end


codecs.register_error("boostdrill-ascii", _in_ascii)


def say(text: str, colour: str | None = None, *, newline: bool = True) -> None:
    """Print, spelling out whatever the output's encoding lacks."""
    encoding = sys.stdout.encoding or "utf-8"
    text = text.encode(encoding, "boostdrill-ascii").decode(encoding)
    click.secho(
        text,
        fg=None if os.environ.get("NO_COLOR") else colour,
        nl=newline,
        reset=bool(colour) and not os.environ.get("NO_COLOR"),
    )


def legible(markdown: str) -> str:
    from boostdrill.generator.words.plain_text import to_plain

    return to_plain(markdown, min(shutil.get_terminal_size().columns - 1, _WIDEST_TEXT))


def print_markdown(markdown: str, *, raw: bool = False) -> None:
    from boostdrill.generator.formats.markdown import portable

    say(portable(markdown) if raw else legible(markdown))
