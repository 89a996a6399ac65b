"""PDF through the typst wheel, which needs no TeX and no network."""

from __future__ import annotations

import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal

import typst

from boostdrill.answer_keys.errors import InputError
from boostdrill.generator.formats import Sheet
from boostdrill.generator.formats.pages import layout_values, own_text, svg_figures
from boostdrill.generator.formats.typst_math import string, text_ems, typst_math
from boostdrill.generator.words.markup import convert
from boostdrill.generator.words.templating import render

_MOST_TAGGED = 50
_LAYOUT = "layouts/sheet.typ.j2"
_TEXT_FONTS, _MATH_FONT = '"New Computer Modern", "Libertinus Serif",', '"New Computer Modern Math"'
_FIRST_SYMBOL = "\u2000"
_CJK_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "IDEOGRAPHIC", "FULLWIDTH")
_PLAIN_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_FORMULA_OR_TEXT = re.compile(r'\$(.+?)\$|#(?:raw\()?"(.*?)"\)?;')
_BREAKS = re.compile("[+=<>≤≥≈≠−⋅∗]")
_TALL = re.compile(r"mat\(|display\(|frac\([^$]*frac\(")
_BEYOND_LATIN = re.compile("[^\0-\u017f]")
_SURELY_FITS_EMS, _UNBROKEN_EMS, _COLUMN_GAP_EMS = 40, 9, 1.1


def _fitted(call: str, ems: float) -> str:
    """Measuring costs Typst more than typesetting, so it measures only what may be too wide."""
    return f"#{'centred' if ems < _SURELY_FITS_EMS else 'fitted'}({call});"


def _between_commas(tex: str) -> list[str]:
    """A long vector in pieces, since Typst would run off the page rather than break it."""
    pieces = re.sub(r"\\(left|right)(?=[()])", "", tex).split(", ")
    is_whole = all(piece.strip() and piece.count("{") == piece.count("}") for piece in pieces)
    return pieces if is_whole and not re.search(r"\\(begin|left|right)\b", "".join(pieces)) else []


class _Typst:
    def __init__(self) -> None:
        self._ems: dict[str, float] = {}

    def text(self, text: str) -> str:
        return f"#{string(text)};".replace("'", "’")

    def code(self, text: str) -> str:
        return f"#raw({string(text)});"

    def math(self, tex: str, display: bool) -> str:
        if not display and _PLAIN_NUMBER.fullmatch(tex):
            return self.text(tex.replace("-", "−"))
        formula, ems = typst_math(tex, display)
        self._ems[formula] = ems
        if display:
            return _fitted(f"$ {formula} $", ems)
        if ems > _SURELY_FITS_EMS and len(pieces := _between_commas(tex)) > 1:
            return ", ".join([self.math(piece, False) for piece in pieces])
        is_short = ems < _UNBROKEN_EMS and _BREAKS.search(formula)
        return f"#box(${formula}$);" if is_short else f"${formula}$"

    def emphasis(self, inner: str, strong: bool) -> str:
        return f"#{'strong' if strong else 'emph'}[{inner}];"

    def heading(self, inner: str) -> str:
        return f"#subhead[{inner}]"

    def items(self, items: list[str], numbered: bool) -> str:
        return f"#{'enum' if numbered else 'list'}{''.join(f'[{item}]' for item in items)}"

    def table(self, rows: list[list[str]], alignments: list[str]) -> str:
        cells = ", ".join([f"[{cell}]" for row in rows for cell in row])
        columns = zip(*rows, strict=True)
        ems = sum([max(map(self._cell_ems, column)) + _COLUMN_GAP_EMS for column in columns])
        height = "" if _TALL.search(cells) else ", even: true"
        return _fitted(f"datatable(({', '.join(alignments)},), {cells}{height})", ems)

    def _cell_ems(self, cell: str) -> float:
        pieces = _FORMULA_OR_TEXT.findall(cell)
        return sum([self._ems.get(formula) or text_ems(formula + text) for formula, text in pieces])


@lru_cache(maxsize=512)
def _to_typst(markdown: str) -> str:
    return convert(markdown, _Typst())


@cache
def _compiler(fonts: Literal["built-in", "installed"]) -> typst.Compiler:
    return typst.Compiler(font_paths=typst.Fonts(include_system_fonts=fonts == "installed"))


@cache
def _prints(character: str, fonts: Literal["built-in", "installed"]) -> bool:
    """Typst prints a box for a letter that no font has, but refuses to in an archival PDF."""
    fallback = "true" if fonts == "installed" else "false"
    # The math font has some scripts' letters too, but cannot join them into words.
    families = _TEXT_FONTS + (_MATH_FONT if character >= _FIRST_SYMBOL else "")
    probe = f"#text(font: ({families}), fallback: {fallback}, {string(character)})"
    try:
        _compiler(fonts).compile(probe.encode(), format="pdf", pdf_standards="a-2b", timestamp=0)
    except typst.TypstError:
        return False
    return True


def _beyond_built_in_fonts(text: str) -> list[str]:
    return [c for c in sorted(set(_BEYOND_LATIN.findall(text))) if not _prints(c, "built-in")]


def _script(character: str) -> str:
    """As the names of the Noto fonts have it."""
    script = unicodedata.name(character, "unnamed").split()[0]
    return "CJK" if script in _CJK_SCRIPTS else script.title()


def missing_font(text: str) -> str | None:
    """What to install, if no font on this computer can print the text."""
    for character in _beyond_built_in_fonts(text):
        if not _prints(character, "installed"):
            is_letter = unicodedata.category(character)[0] in "LM"
            advice = f"Noto Sans {_script(character) if is_letter else 'Symbols or Noto Emoji'}"
            return (
                f"No installed font has {character} (U+{ord(character):04X}). "
                f"Install one that does, such as {advice}."
            )
    return None


def typeset(source: str, *, tagged: bool = False) -> bytes:
    if advice := missing_font(source):
        raise InputError(advice)
    # The built-in fonts are quick to load, and give the same bytes on every computer.
    compiler = _compiler("installed" if _beyond_built_in_fonts(source) else "built-in")
    # Text from a string has no places in a file, so Typst reuses what papers have in common.
    main = f'#eval({string(source)}, mode: "markup")'
    try:
        pdf = compiler.compile(main.encode(), format="pdf", pdf_tags=tagged)
    except typst.TypstError as error:
        raise InputError(f"The layout {_LAYOUT} cannot be typeset: {error.message}") from error
    assert isinstance(pdf, bytes)
    return pdf


def document(sheet: Sheet, path: Path, solutions: bool) -> dict[Path, bytes]:
    values = layout_values(sheet, _to_typst, solutions)
    svg = svg_figures(values["questions"])
    values |= {
        "scripts": sorted(set(map(_script, _beyond_built_in_fonts(own_text(sheet))))),
        "string": lambda text: string(" ".join(text.split())),
        "svg": lambda figure: string(svg(figure).decode()),
    }
    # Tags serve screen readers, but would nearly treble the size of what is printed in bulk.
    tagged = sheet.student is None and len(sheet.questions) <= _MOST_TAGGED
    return {path: typeset(render(_LAYOUT, values | {"tagged": tagged}), tagged=tagged)}
