"""Formulas for pdflatex: only commands of mathematics, with the packages that they need."""

from __future__ import annotations

import re
import unicodedata
from functools import cache, lru_cache

from boostdrill.answer_keys.errors import InputError
from boostdrill.generator.words.markup import mathml, tidy_tex

_COMMAND = re.compile(r"\\(?:begin|end)\s*\{[^{}]*\}|\\[a-zA-Z]+|\\.")
_OWN_DISPLAY = re.compile(r"\\begin\{(?:align|alignat|equation|gather|multline)\*?\}")
_SYMBOLS = {
    "≤": "le", "≥": "ge", "≠": "ne", "≈": "approx", "×": "times", "·": "cdot", "⋅": "cdot",
    "±": "pm", "→": "to", "←": "gets", "⇒": "Rightarrow", "∞": "infty", "∈": "in", "∑": "sum",
    "∂": "partial", "∇": "nabla", "√": "surd", "∼": "sim", "−": "mathbin{-}",
} | {
    letter: getattr(unicodedata.name(letter).split()[-1].replace("LAMDA", "LAMBDA"), case)()
    for case, letters in (("lower", "αβγδεζηθικλμνξπρστυφχψω"), ("title", "ΓΔΘΛΞΠΣΦΨΩ"))
    for letter in letters
}  # fmt: skip
_IN_MATH = str.maketrans({symbol: f"\\{name} " for symbol, name in _SYMBOLS.items()})
# A Greek letter beside another is part of a word.
_LONE_SYMBOL = re.compile(f"(?<![Ͱ-Ͽἀ-῿])[{''.join(_SYMBOLS)}](?![Ͱ-Ͽἀ-῿])")
_ONE = r"\mathbf{1}"  # The blackboard font has no digits, and would print another sign.
_BLACKBOARD_ONE = re.compile(r"\\math(?:bb|bbm|ds)(?:\{1\}| ?1)")
_NEEDED = {
    r"\\bm\b": r"\usepackage{bm}",
    r"\\[bx]?cancel\b": r"\usepackage{cancel}",
    r"\\(?:text)?color\b": r"\usepackage{xcolor}",
    r"\\coloneqq\b|\\begin\{[dr]+cases\}": r"\usepackage{mathtools}",
    **{rf"\\{name}\b": rf"\providecommand{{\{name}}}{{{meaning}}}" for name, meaning in {
        "argmin": r"\operatorname*{arg\,min}", "argmax": r"\operatorname*{arg\,max}",
        "mathscr": r"\mathcal", "lt": "<", "gt": ">", "mathbbm": r"\mathbb", "mathds": r"\mathbb",
        **{letter: rf"\mathbb{{{letter}}}" for letter in "RNZ"},
    }.items()},
    r"\\href\b": r"\PassOptionsToPackage{hidelinks}{hyperref}\usepackage{hyperref}",
}  # fmt: skip
_ANY_NEEDED = re.compile(
    r"\\(?:" + "|".join(p.replace("\\\\", "").replace(r"\b", "(?![a-zA-Z])") for p in _NEEDED) + ")"
)


def with_symbols(text: str) -> str:
    """Text with the signs of mathematics that pdflatex's fonts lack, as commands."""
    return _LONE_SYMBOL.sub(lambda found: f"\\ensuremath{{\\{_SYMBOLS[found[0]]}}}", text)


@lru_cache(maxsize=4096)
def latex_math(tex: str, display: bool, has_own_preamble: bool) -> str:
    """An instructor's preamble may define any command. Ours defines none that reads a file."""
    tex = tidy_tex(tex)
    if not has_own_preamble and "\\" in tex and not all(map(_is_known, _COMMAND.findall(tex))):
        mathml(tex, display)
    if "{" in tex or "}" in tex:
        bare = _COMMAND.sub("", tex) if "\\{" in tex or "\\}" in tex else tex
        if bare.count("{") != bare.count("}"):
            raise InputError(f"The braces of the formula {tex} do not match.")
    if "\\math" in tex:
        tex = _BLACKBOARD_ONE.sub(lambda _: _ONE, tex)
    if not tex.isascii():
        tex = tex.translate(_IN_MATH)
    if not display:
        return f"${tex}$"
    if _OWN_DISPLAY.match(tex):  # Its numbers start from 1, as in the other formats.
        return f"\\setcounter{{equation}}{{0}}{tex}"
    return f"\\display{{{tex.replace('{split}', '{aligned}')}}}"


@cache
def _is_known(command: str) -> bool:
    """Asking once about each command is far quicker than converting every formula."""
    try:
        mathml(command.replace("\\end", "\\begin"))
    except InputError as error:
        return "Unknown" not in str(error)
    return True


def preamble_for(body: str) -> str:
    """What the body needs beyond the layout's packages; usually nothing."""
    used = " ".join(set(_ANY_NEEDED.findall(body)))
    return "".join([f"{line}\n" for pattern, line in _NEEDED.items() if re.search(pattern, used)])
