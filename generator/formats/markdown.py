"""Markdown that GitHub and Jupyter both render."""

from __future__ import annotations

import re
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from boostdrill.generator.formats import Sheet
from boostdrill.generator.formats.pages import FigureFiles, layout_values, question_views
from boostdrill.generator.words.templating import render

if TYPE_CHECKING:
    from boostdrill.generator.engine.question import Question

_LAYOUT = "layouts/sheet.md.j2"
_MATH = re.compile(r"\$(?<!\\\$)(?:\$[^$]+\$|[^$]+)\$")
# GitHub reads Markdown escapes and emphasis inside math, so formulas avoid both.
_SAFE = {
    "\\\\": "\\cr ", "\\{": "\\lbrace ", "\\}": "\\rbrace ", "\\|": "\\Vert ", "\\,": "\\thinspace ",
    "\\;": "\\enspace ", "\\!": "", "*": "\\ast ", "<": "\\lt ", ">": "\\gt ", "\n": " ",
    "}_": "} _ ", ")_": ") _ ",
}  # fmt: skip
_UNSAFE = re.compile("|".join(map(re.escape, _SAFE)))


@lru_cache(maxsize=512)
def portable(markdown: str) -> str:
    return _MATH.sub(lambda formula: _portable_math(formula[0]), markdown)


@lru_cache(maxsize=4096)
def _portable_math(formula: str) -> str:
    fence = "$$" if formula.startswith("$$") else "$"
    tex = _UNSAFE.sub(lambda unsafe: _SAFE[unsafe[0]], formula.strip("$")).strip()
    return f"{fence}{tex}{fence}"


def document(sheet: Sheet, path: Path, solutions: bool) -> dict[Path, bytes]:
    figure_file = FigureFiles(path, "png")
    values = layout_values(sheet, portable, solutions) | {"figure_file": figure_file}
    return {path: render(_LAYOUT, values).encode(), **figure_file.files}


def question_markdown(question: Question, *, solutions: bool = False) -> str:
    """One question with its code, before `portable` or `to_plain` is applied."""
    views = question_views(Sheet([question], codes=True), str, solutions)
    return render(_LAYOUT, {"questions": views, "solutions": solutions, "sheet": None}, "questions")
