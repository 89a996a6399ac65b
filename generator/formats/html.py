"""One printable page that needs no other file: its math is MathML and its figures are inside it."""

from __future__ import annotations

import re
from base64 import b64encode
from functools import lru_cache
from pathlib import Path

from boostdrill.generator.formats import Sheet
from boostdrill.generator.formats.figure_files import svg_figures
from boostdrill.generator.formats.pages import QuestionView, layout_values
from boostdrill.generator.words.markup import to_html
from boostdrill.generator.words.templating import render

_LAYOUT = "layouts/sheet.html.j2"
_REFLOW = Path(__file__).parents[2] / "practice/static/reflow.js"
# A browser would start a line with the comma that follows a formula.
_PUNCTUATED = re.compile(r"<math>(?:(?!</math>).)*</math>[.,;:?!)]+")


@lru_cache(maxsize=512)
def _to_html(markdown: str) -> str:
    return _PUNCTUATED.sub(r'<span class="unbroken">\g<0></span>', to_html(markdown, inline=True))


def _needs_style(question: QuestionView) -> bool:
    texts = [question.stem, question.solution]
    for part in question.parts:
        texts += [part.prompt, *[row[-1] for row in (*part.options, *part.mistakes)]]
    page = "".join(texts)
    return any(sign in page for sign in (' src="', ' href="', "blockquote>", "pre><code"))


def document(sheet: Sheet, path: Path, solutions: bool) -> dict[Path, bytes]:
    values = layout_values(_LAYOUT, sheet, _to_html, solutions)
    svg = svg_figures(values["questions"], sheet.large_print)
    values["svg"] = lambda figure: b64encode(svg(figure)).decode()
    values["has_own_blocks"] = any(map(_needs_style, values["questions"]))
    values["reflow_script"] = _REFLOW.read_text("utf-8")
    return {path: render(_LAYOUT, values).encode()}
