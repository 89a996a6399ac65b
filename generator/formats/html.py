"""One printable page that needs no other file: its math is MathML and its figures are inside it."""

from __future__ import annotations

import re
from base64 import b64encode
from functools import lru_cache
from pathlib import Path

from boostdrill.generator.formats import Sheet
from boostdrill.generator.formats.pages import layout_values, svg_figures
from boostdrill.generator.words.markup import to_html
from boostdrill.generator.words.templating import render

# A browser would start a line with the comma that follows a formula.
_PUNCTUATED = re.compile(r"<math>(?:(?!</math>).)*</math>[.,;:?!)]+")
_NEEDS_STYLE = re.compile("<(?:img|blockquote|pre|a)[ >]")


@lru_cache(maxsize=512)
def _to_html(markdown: str) -> str:
    return _PUNCTUATED.sub(r'<span class="unbroken">\g<0></span>', to_html(markdown, inline=True))


def document(sheet: Sheet, path: Path, solutions: bool) -> dict[Path, bytes]:
    texts: list[str] = []

    def convert(markdown: str) -> str:
        texts.append(_to_html(markdown))
        return texts[-1]

    values = layout_values(sheet, convert, solutions)
    values["has_own_blocks"] = any(map(_NEEDS_STYLE.search, texts))
    svg = svg_figures(values["questions"])
    values["svg"] = lambda figure: b64encode(svg(figure)).decode()
    return {path: render("layouts/sheet.html.j2", values).encode()}
