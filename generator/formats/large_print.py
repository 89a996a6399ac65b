"""Markdown rearranged for large print, where what is too wide must break and may not shrink."""

from __future__ import annotations

import re

from boostdrill.generator.words.plain_text import to_plain
from boostdrill.generator.words.source import edited, spans

_LINE_LETTERS, _GAP_LETTERS, _WRAPPING_CELL = 52, 2, 16
_CELL_END = re.compile(r"(?<!\\)\|")
_OPENS = re.compile(r"(?<!\\)\{|\\(?:left|begin)\b")
_CLOSES = re.compile(r"(?<!\\)\}|\\(?:right|end)\b")


def narrowed(markdown: str) -> str:
    """With formulas that stand side by side one below the other, and wide tables in pieces."""
    source, edits = markdown.encode(), list[tuple[int, int, str]]()
    for span in spans(markdown):
        text = source[span.start : span.end].decode()
        before = source[: span.start].rpartition(b"\n")[2].decode()
        if span.name == "DisplayMath" and len(to_plain(text).strip()) > _LINE_LETTERS * 0.8:
            edits.append((span.start, span.end, _stacked(span.detail)))
        elif span.name == "Table" and not before.strip():
            edits = [edit for edit in edits if edit[0] < span.start]
            edits.append((span.start, span.end, _in_pieces(text, before)))
    return edited(markdown, edits)


def _stacked(tex: str) -> str:
    formulas = [""]
    for piece in re.split(r"(\\q?quad\b)", tex):
        is_outermost = len(_OPENS.findall(formulas[-1])) == len(_CLOSES.findall(formulas[-1]))
        if piece in (r"\quad", r"\qquad") and is_outermost:
            formulas.append("")
        else:
            formulas[-1] += piece
    return " ".join([f"$${formula.strip()}$$" for formula in formulas if formula.strip()])


def _in_pieces(table: str, indent: str) -> str:
    """Each piece repeats the first column, which names the rows."""
    lines = [line.strip().removeprefix("|") for line in table.splitlines()]
    count = len(lines[1].removesuffix("|").split("|"))
    rows = [(_CELL_END.split(line) + [""] * count)[:count] for line in lines]
    first, *widths = [
        min(max(len(to_plain(row[column].strip())) for row in [rows[0], *rows[2:]]), _WRAPPING_CELL)
        + _GAP_LETTERS
        for column in range(count)
    ]
    pieces, used = [[0]], first
    for column, width in enumerate(widths, 1):
        if used + width > _LINE_LETTERS:
            pieces.append([0])
            used = first
        pieces[-1].append(column)
        used += width
    tables = [
        "".join([f"{indent}|{'|'.join([row[column] for column in piece])}|\n" for row in rows])
        for piece in pieces
    ]
    return "\n".join(tables).removeprefix(indent)
