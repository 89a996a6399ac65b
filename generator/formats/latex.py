"""LaTeX for pdflatex."""

from __future__ import annotations

from functools import lru_cache
from pathlib import Path

from boostdrill.generator.formats import Sheet
from boostdrill.generator.formats.pages import FigureFiles, layout_values, own_text
from boostdrill.generator.words.markup import convert
from boostdrill.generator.words.templating import render

_ESCAPES = str.maketrans(
    {
        **{special: f"\\{special}" for special in "&%$#_{}"},
        "\\": "\\textbackslash{}",
        "~": "\\textasciitilde{}",
        "^": "\\textasciicircum{}",
        "`": "\\textasciigrave{}",
        '"': "\\textquotedbl{}",
        "[": "{[}",
        "]": "{]}",
        "<": "\\textless{}",
        ">": "\\textgreater{}",
    }
)
_LAST_LATIN_LETTER = "\u017f"
_NOT_IN_TEX_FONTS = "ĦħĸĿŀŉŦŧſ"
_PUNCTUATION = "–—‘’“”…€"


class _Latex:
    def text(self, text: str) -> str:
        return text.translate(_ESCAPES)

    def code(self, text: str) -> str:
        return f"\\texttt{{{self.text(text)}}}"

    def math(self, tex: str, display: bool) -> str:
        return f"\\display{{{tex}}}" if display else f"${tex}$"

    def emphasis(self, inner: str, strong: bool) -> str:
        return f"\\{'textbf' if strong else 'emph'}{{{inner}}}"

    def heading(self, inner: str) -> str:
        return f"\\subhead{{{inner}}}"

    def items(self, items: list[str], numbered: bool) -> str:
        name = "enumerate" if numbered else "itemize"
        return "\n".join(
            [f"\\begin{{{name}}}", *(f"\\item {i}" for i in items), f"\\end{{{name}}}"]
        )

    def table(self, rows: list[list[str]], alignments: list[str]) -> str:
        head, *body = [" & ".join(row) + " \\\\" for row in rows]
        columns = "".join(side[0] for side in alignments)
        lines = [f"\\datatable{{{columns}}}{{\\toprule", head, "\\midrule", *body, "\\bottomrule}"]
        return "\n".join(lines)


@lru_cache(maxsize=512)
def _to_latex(markdown: str) -> str:
    # A blank line before a display would add an empty line above it.
    return convert(markdown, _Latex()).replace("\n\n\\display{", "\n\\display{")


def _users_text(text: str) -> str:
    return _Latex().text(" ".join(text.split())).replace("--", "-{}-")


def beyond_pdflatex(text: str) -> bool:
    return any(
        c in _NOT_IN_TEX_FONTS or (c > _LAST_LATIN_LETTER and c not in _PUNCTUATION) for c in text
    )


def document(sheet: Sheet, path: Path, solutions: bool) -> dict[Path, bytes]:
    figure_file = FigureFiles(path, "pdf")
    values = layout_values(sheet, _to_latex, solutions) | {
        "figure_file": figure_file,
        "text": _users_text,
        "beyond_latin": beyond_pdflatex(own_text(sheet)),
    }
    return {path: render("layouts/sheet.tex.j2", values).encode(), **figure_file.files}
