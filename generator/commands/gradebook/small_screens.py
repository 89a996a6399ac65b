"""Markdown as HTML that fits a phone with no script: long formulas wrap, and wide tables are split."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from boostdrill.generator.words.markup import HtmlWriter, mathml

_SHORT_FORMULA = 22  # Characters of TeX.
_LONG_RUN, _LONG_BLOCK = 14, 40  # Printed characters.
_ROOM, _CHARACTER, _PADDING = 296, 8.3, 12  # Pixels, in a table on a screen 320 wide.
_BREAKS = {*"=≈+−≤≥,⋅·"}

_TAG = re.compile(r"<(/?)[^>]*?(/?)>")
_WIDE_SPACE = re.compile(r'<mspace width="[1-9]')
_ALIGNED = re.compile(
    r"\\begin\{(aligned|gathered)\}((?:(?!\\begin|\\substack).)*)\\end\{\1\}([.,;]?)", re.S
)
_PUNCTUATED = re.compile(r"</math>([.,;:?!)]+)")
_TABLE = re.compile(r"<table>.*?</table>", re.S)
_CELL = re.compile(r"<t[hd]\b.*?</t[hd]>", re.S)
_STACKED = re.compile(r"<mfrac[^>]*><mn>([^<]*)</mn><mn>([^<]*)</mn></mfrac>")
_MARKUP = re.compile(r"<[^>]*>")


def _formula(tex: str, display: bool) -> str:
    if not display:
        return mathml(tex) if len(tex) <= _SHORT_FORMULA else _in_pieces(tex, "<math>")
    lines = [tex]
    if found := _ALIGNED.fullmatch(tex):
        lines = re.split(r"\\\\(?:\[.*?\])?", re.sub(r"(?<!\\)&", "{}", found[2]) + found[3])
    pieces = "<br>".join(_in_pieces(line, '<math displaystyle="true">') for line in lines)
    return f'<span class="display">{pieces}</span>'


def _in_pieces(tex: str, opening: str) -> str:
    """Browsers never break a formula, but they break a line between two."""
    pieces, brackets = [""], 0
    for element in _elements(mathml(tex)[len("<math>") : -len("</math>")]):
        sign = _MARKUP.sub("", element) if element.startswith(("<mo>", "<mo ")) else ""
        if 'stretchy="false"' in element:
            brackets += (sign in ("(", "[", "{")) - (sign in (")", "]", "}"))
        is_between = sign in _BREAKS and 'rspace="0"' not in element
        is_long = brackets <= 0 or len(_MARKUP.sub("", pieces[-1])) > _LONG_RUN
        if pieces[-1] and is_between and (is_long or sign == ","):
            pieces[-1] += element if "form=" in element else f'<mo form="infix"{element[3:]}'
            pieces.append("")
        else:
            pieces[-1] += element
            pieces += [""] if _WIDE_SPACE.match(element) else []
    return "<wbr>".join(f"{opening}{piece}</math>" for piece in pieces if piece)


def _elements(markup: str) -> Iterator[str]:
    """The outermost ones. A long row, as between brackets that grow, gives its own."""
    depth = start = 0
    for tag in _TAG.finditer(markup):
        depth += -1 if tag[1] else not tag[2]
        if not depth:
            element, start = markup[start : tag.end()], tag.end()
            is_row = element.startswith("<mrow>") and "<mtable" not in element
            length = len(_MARKUP.sub("", element))
            if is_row and length > _LONG_RUN:
                yield from _elements(element[len("<mrow>") : -len("</mrow>")])
            elif length > _LONG_BLOCK:  # A fraction or a matrix can only be set smaller.
                yield f'<mrow class="long">{element}</mrow>'
            else:
                yield element


@lru_cache(maxsize=8192)
def _least_width(cell: str) -> float:
    """An estimate, from the longest run of characters that cannot break."""
    flat = _STACKED.sub(lambda fraction: max(fraction.groups(), key=len), cell)
    runs = _MARKUP.sub("", flat.replace("<wbr>", " ")).split()
    return _PADDING + _CHARACTER * max(map(len, runs), default=0)


def _in_bands(table: re.Match[str]) -> str:
    """A wide table, and for a phone its columns in several tables that repeat the first."""
    rows = [cells for row in table[0].split("</tr>") if (cells := _CELL.findall(row))]
    first, *widths = (max(map(_least_width, column)) for column in zip(*rows, strict=True))
    if first + sum(widths) <= _ROOM or len(widths) < 2:
        return table[0]
    count = 2
    while (size := -(-len(widths) // count)) > 1 and any(
        first + sum(widths[at : at + size]) > _ROOM for at in range(0, len(widths), size)
    ):
        count += 1
    bands = "".join(
        "<table>"
        + "".join(f"<tr>{row[0]}{''.join(row[at : at + size])}</tr>" for row in rows)
        + "</table>"
        for at in range(1, len(widths) + 1, size)
    )
    return f'<div class="whole">{table[0]}</div><div class="bands">{bands}</div>'


_writer = HtmlWriter(_formula)


@lru_cache(maxsize=2048)
def typeset(markdown: str) -> str:
    """Never give it anything that a student typed."""
    html = _PUNCTUATED.sub(r"<mtext>\1</mtext></math>", _writer(markdown, inline=True))
    return _TABLE.sub(_in_bands, html) if "<table>" in html else html
