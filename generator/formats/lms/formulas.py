"""A formula as the systems can typeset it: TeX inside HTML, or MathML 2."""

from __future__ import annotations

import re

from boostdrill.generator.words.markup import mathml

# An LMS takes "<" for a tag, an unpaired brace for open math, and square brackets for a blank.
_TEX_NAMES = {
    "<": "\\lt ",
    ">": "\\gt ",
    "\\{": "\\lbrace ",
    "\\}": "\\rbrace ",
    "[": "\\lbrack ",
    "]": "\\rbrack ",
    "&": "&amp;",
    "\n": " ",
}
_TEX_TOKEN = re.compile(r"\\text\{[^{}]*\}|\\sqrt\[\w+\]|\\[\\{}]|[<>&\[\]\n]")
_ROW_SPACING = re.compile(r"(?<=\\\\)\[[\d.]+\w\w\]")
_IN_TEXT = str.maketrans(
    {"<": "&lt;", ">": "&gt;", "&": "&amp;", "[": "&#91;", "]": "&#93;", "\n": " "}
)
_KEPT_OR_SPARE = re.compile(
    r"(\\(?:text\w*|mbox)\{[^{}]*\}|\\[a-zA-Z]+ (?= *[a-zA-Z])|\\.)| |(?<=[_^])\{(\d)\}"
)
_CELL_SIDE = re.compile(r'<mtd (style="[^"]*?text-align: ?(left|right))')
_CORE_ONLY = re.compile(r'(<mtable displaystyle="\w+")| (?:displaystyle|scriptlevel)="[^"]*"')


def safe_tex(tex: str) -> str:
    if not any(map(tex.__contains__, _TEX_NAMES)):
        return tex
    tex = _ROW_SPACING.sub("", tex)
    return _TEX_TOKEN.sub(lambda t: _TEX_NAMES.get(t[0]) or t[0].translate(_IN_TEXT), tex).strip()


def short_tex(tex: str) -> str:
    """Without the spaces and braces that make no difference."""
    return _KEPT_OR_SPARE.sub(r"\1\2", tex)


def mathml_2(tex: str, display: bool) -> str:
    """MathML Core, without the attributes that MathML 2 does not know."""
    text = mathml(tex, display)
    if "<mtd " in text:
        text = _CELL_SIDE.sub(r'<mtd columnalign="\2" \1', text)
    if "displaystyle" in text or "scriptlevel" in text:
        text = _CORE_ONLY.sub(lambda found: found[1] or "", text)
    return text.replace("<math", '<math xmlns="http://www.w3.org/1998/Math/MathML"', 1)
