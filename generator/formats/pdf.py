"""PDF through the typst wheel, which needs no TeX and no network."""

from __future__ import annotations

import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path
from string import punctuation
from typing import Literal
from urllib.parse import quote

import typst

from boostdrill.answer_keys.errors import InputError
from boostdrill.generator.formats import Sheet
from boostdrill.generator.formats.pages import layout_values, own_text, pieces_to_break, svg_figures
from boostdrill.generator.formats.typst_math import string, text_ems, typst_math
from boostdrill.generator.words.images import TALLEST_POINTS, WIDEST_POINTS, Picture
from boostdrill.generator.words.markup import convert
from boostdrill.generator.words.templating import render

_MOST_TAGGED, _CODE_COLUMNS = 50, 80
_LAYOUT = "layouts/sheet.typ.j2"
_TEXT_FONTS, _MATH_FONT = '"New Computer Modern", "Libertinus Serif",', '"New Computer Modern Math"'
_FIRST_SYMBOL = "\u2000"
_CJK_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "IDEOGRAPHIC", "FULLWIDTH")
_PLAIN_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_FORMULA_OR_TEXT = re.compile(r'\$(.+?)\$|#(?:raw\()?"(.*?)"\)?;')
_BREAKS = re.compile("[+=<>≤≥≈≠−⋅∗]")
_TALL = re.compile(r"mat\(|display\(|image\.with\(|frac\([^$]*frac\(")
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


def _svg(image: Picture) -> str:
    """Typst reads no base64, but an SVG does, and so the source needs no file beside it."""
    if image.kind != "svg":
        size = 'width="{:.2f}pt" height="{:.2f}pt"'.format(*image.size)
        inner = f'<image width="100%" height="100%" href="{image.uri}"/>'
        return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{inner}</svg>'
    if b"foreignObject" in image.data:
        raise InputError("A PDF cannot show the HTML inside this SVG. Save the image as a PNG.")
    return image.data.decode("utf-8-sig")


class _Typst:
    """Beyond the first layouts' helpers it calls only Typst itself, so copied layouts work."""

    line_break = "#linebreak();"
    rule = "#line(length: 100%, stroke: 0.4pt)"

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

    def link(self, inner: str, target: str) -> str:
        return f"#link({string(quote(target, safe=punctuation))})[{inner}];"

    def address(self, target: str) -> str:
        return "#h(0pt);".join(map(self.code, pieces_to_break(target)))

    def image(self, image: Picture, alt: str) -> str:
        fit = f"calc.min(1, {WIDEST_POINTS}pt / size.width, {TALLEST_POINTS}pt / size.height)"
        return (
            f'#align(center, context {{ let shown = image.with(bytes({string(_svg(image))}), format: "svg", '
            f"alt: {string(alt)}); let size = measure(shown()); shown(width: size.width * {fit}) }});"
        )

    def quote(self, inner: str) -> str:
        return f"#block(inset: (left: 1em, y: 0.3em), stroke: (left: 1pt + gray))[{inner}]"

    def code_block(self, text: str) -> str:
        # Typst breaks a line only at a space, and would run off the page.
        lines = [
            line[at : at + _CODE_COLUMNS]
            for line in text.split("\n")
            for at in range(0, len(line) or 1, _CODE_COLUMNS)
        ]
        return f"#pad(left: 1em, raw(block: true, {string(chr(10).join(lines))}))"

    def items(self, items: list[str], start: int | None) -> str:
        call = {None: "list", 1: "enum"}.get(start, f"enum(start: {start})")
        return f"#{call}{''.join(f'[{item}]' for item in items)}"

    def table(self, rows: list[list[str]], alignments: list[str]) -> str:
        cells = ", ".join([f"[{cell}]" for row in rows for cell in row])
        columns = zip(*rows, strict=True)
        ems = sum([max(map(self._cell_ems, column)) + _COLUMN_GAP_EMS for column in columns])
        height = "" if _TALL.search(cells) else ", even: true"
        return _fitted(f"datatable(({', '.join(alignments)},), {cells}{height})", ems)

    def _cell_ems(self, cell: str) -> float:
        if "image.with(" in cell:
            return _SURELY_FITS_EMS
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
