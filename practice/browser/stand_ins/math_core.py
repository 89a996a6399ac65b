"""math-core's converter, on latex2mathml."""

from __future__ import annotations

import html
import re
from collections.abc import Mapping
from functools import lru_cache
from xml.etree.ElementTree import tostring

_ENTITY = re.compile(r"&#x\w+;")


class LatexError(Exception):
    pass


class LatexToMathML:
    def __init__(self, fancy_error: bool, macros: Mapping[str, str]) -> None:
        self._macros = macros

    def convert_with_local_state(self, latex: str, displaystyle: bool) -> str:
        definitions = [
            f"\\newcommand{{\\{name}}}[1]{{{meaning}}}"
            for name, meaning in self._macros.items()
            if f"\\{name}" in latex
        ]
        return _converted("".join(definitions) + latex, displaystyle)


@lru_cache(maxsize=4096)
def _converted(latex: str, display: bool) -> str:
    from latex2mathml.converter import convert_to_element

    try:
        math = convert_to_element(latex)
    except Exception as error:  # Its errors share no base class.
        raise LatexError(type(error).__name__) from error
    math.attrib = {"display": "block"} if display else {}
    math[:] = math[0]  # typeset.js breaks lines between the children of <math>.
    for element in math.iter():
        element.text = element.text and _ENTITY.sub(lambda e: html.unescape(e[0]), element.text)
    return tostring(math, "unicode", short_empty_elements=False)
