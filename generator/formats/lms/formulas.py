"""A formula as the systems can typeset it: TeX inside HTML, or MathML 2."""

from __future__ import annotations

import html
import re
from functools import lru_cache

from boostdrill.generator.markup import mathml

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
_ENTITY = re.compile(r"&(?!lt;|gt;|amp;|quot;)\w+;")
_STYLED_CELL = re.compile(r'<mtd style="[^"]*?text-align: ?(left|right)[^"]*"')
_CORE_ONLY = re.compile(r'(<mtable displaystyle="\w+")| (?:style|displaystyle|scriptlevel)="[^"]*"')


@lru_cache(maxsize=8192)
def safe_tex(tex: str) -> str:
    tex = _ROW_SPACING.sub("", tex)
    return _TEX_TOKEN.sub(lambda t: _TEX_NAMES.get(t[0]) or t[0].translate(_IN_TEXT), tex).strip()


@lru_cache(maxsize=8192)
def mathml_2(tex: str, display: bool) -> str:
    """MathML Core, without the attributes and entities that MathML 2 in XML does not know."""
    text = _STYLED_CELL.sub(r'<mtd columnalign="\1"', mathml(tex, display))
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), _CORE_ONLY.sub(r"\1", text))
    return text.replace("<math", '<math xmlns="http://www.w3.org/1998/Math/MathML"', 1)
