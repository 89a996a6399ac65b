"""math-core's converter, on latex2mathml, whose MathML is put into the form that browsers draw."""

from __future__ import annotations

import html
import re
from collections.abc import Mapping
from functools import lru_cache
from xml.etree.ElementTree import Element, tostring

_ENTITY = re.compile(r"&#x\w+;")
_ENVIRONMENTS = {"{aligned}": "{split}", "{gathered}": "{matrix}"}
_OPERATORS = {"·": "⋅", "*": "∗", "^": "ˆ", "~": "˜", "±": "±", "′": "′"}
_BEFORE_A_SIGN = set("=≈≠<>≤≥∈→+−±×⋅,;([{")
_FUNCTIONS = {"ln", "log", "exp", "max", "min"}
_TIGHT = {"lspace": "0", "rspace": "0"}
_THIN_SPACE = "0.1667em"


class LatexError(Exception):
    pass


class LatexToMathML:
    def __init__(self, fancy_error: bool, macros: Mapping[str, str]) -> None:
        self._macros = macros

    def convert_with_local_state(self, latex: str, displaystyle: bool) -> str:
        for name, meaning in self._macros.items():
            if f"\\{name}" in latex:
                latex = f"\\newcommand{{\\{name}}}[1]{{{meaning}}}{latex}"
        for name, known in _ENVIRONMENTS.items():
            latex = latex.replace(name, known)
        return _converted(latex, displaystyle)


@lru_cache(maxsize=4096)
def _converted(latex: str, display: bool) -> str:
    from latex2mathml.converter import convert_to_element

    try:
        math = convert_to_element(latex, display="block" if display else "inline")
    except Exception as error:  # Its errors share no base class.
        raise LatexError(type(error).__name__) from error
    math.attrib = {"display": "block"} if display else {}
    math[:] = math[0]  # typeset.js breaks lines between the children of <math>.
    for element in math.iter():
        _respell(element)
    for element in list(math.iter()):
        _space(element)
    return tostring(math, "unicode", short_empty_elements=False)


def _respell(element: Element) -> None:
    text = element.text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), element.text or "")
    if element.tag == "mtext":
        element.text = re.sub(r"\\([%_&#$])", r"\1", text)
    elif text in _OPERATORS or text in _FUNCTIONS:
        element.tag, element.text = "mi" if text in _FUNCTIONS else "mo", _OPERATORS.get(text, text)
    elif element.tag == "mstyle" and [child.tag for child in element] == ["mfrac"]:
        element.tag, element[:] = "mfrac", element[0]
    elif element.tag == "mover" and element[1].tag == "mo":
        element.set("accent", "true")
    elif element.tag == "mtable":
        for cell in element.iter("mtd"):
            side = cell.attrib.pop("columnalign", "center")
            padding = ";padding-inline: 0" if element.get("columnspacing") == "0em" else ""
            cell.set("style", f"text-align: {side};justify-items: {side}{padding}")


def _space(row: Element) -> None:
    """TeX spaces a sign, a bar or a function's name by its neighbours; a browser does not."""
    spaced: list[Element] = []
    for before, child, after in zip([None, *row], row, [*row[1:], None], strict=False):
        text, is_first = child.text or "", before is None or before.text in _BEFORE_A_SIGN
        if child.tag == "mo" and text in ("|", "‖", "/", "."):
            child.attrib = {"stretchy": "false", **child.attrib, **_TIGHT}
        elif child.tag == "mo" and text in ("+", "−", "±") and is_first:
            child.attrib |= _TIGHT
        spaced.append(child)
        if text in _FUNCTIONS and row.tag in ("math", "mrow", "mtd"):
            if not is_first:
                spaced.insert(-1, Element("mspace", width=_THIN_SPACE))
            if after is not None and after.tag != "mo":
                spaced.append(Element("mspace", width=_THIN_SPACE))
    row[:] = spaced
