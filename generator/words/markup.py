"""Turn the templates' Markdown into another language, given how that language spells each element.

The vocabulary is closed: paragraphs, emphasis, code, math, lists, tables and headings.
"""

from __future__ import annotations

import html
import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, Protocol

import pyromark
from math_core import LatexError, LatexToMathML

from boostdrill.answer_keys.errors import InputError

_MARKDOWN = pyromark.Markdown(options=pyromark.Options.ENABLE_MATH | pyromark.Options.ENABLE_TABLES)
_HTML_ENTITY = re.compile(r"&(?!(?:lt|gt|amp|quot);)\w+;")  # XML knows only these few by name.
_MATH_OPENS = '<span class="math math-'


class Dialect(Protocol):
    """Blocks come back without the blank line that parts them."""

    def text(self, text: str) -> str: ...
    def code(self, text: str) -> str: ...
    def math(self, tex: str, display: bool) -> str: ...
    def emphasis(self, inner: str, strong: bool) -> str: ...
    def heading(self, inner: str) -> str: ...
    def items(self, items: list[str], numbered: bool) -> str: ...
    def table(self, rows: list[list[str]], alignments: list[str]) -> str: ...


def convert(markdown: str, dialect: Dialect) -> str:
    stack: list[tuple[Any, list[Any]]] = [(None, [])]
    events: Any = _MARKDOWN.events(markdown)
    for event in events:
        ((kind, content),) = event.items() if isinstance(event, dict) else ((event, "\n"),)
        if kind == "Start":
            stack.append((content, []))
            continue
        if kind == "End":
            made = _element(*stack.pop(), dialect)
        elif kind in ("InlineMath", "DisplayMath"):
            made = dialect.math(content.strip(), kind == "DisplayMath")
        elif kind == "Code":
            made = dialect.code(content)
        else:
            made = dialect.text(content if content != "\n" else " ")
        stack[-1][1].append(made)
    return "".join(stack[0][1]).strip("\n")


def _element(tag: Any, children: list[Any], dialect: Dialect) -> Any:
    ((name, detail),) = tag.items() if isinstance(tag, dict) else ((tag, None),)
    if name in ("TableHead", "TableRow"):
        return children
    if name == "Table":
        sides = [{"None": "left"}.get(side, side.lower()) for side in detail or ()]
        return dialect.table(children, sides) + "\n\n"
    if name == "List":
        return dialect.items(children, detail is not None) + "\n\n"
    inner = "".join(children)
    if name in ("Emphasis", "Strong"):
        return dialect.emphasis(inner, name == "Strong")
    if name == "Heading":
        return dialect.heading(inner) + "\n\n"
    return inner.strip("\n") + ("\n\n" if name in ("Paragraph", "CodeBlock") else "")


@cache
def _mathml_converter() -> LatexToMathML:
    return LatexToMathML(fancy_error=False)


def mathml(tex: str, display: bool = False) -> str:
    try:
        markup = _mathml_converter().convert_with_local_state(tex, displaystyle=display)
    except LatexError as error:
        raise InputError(f"A template's formula cannot be typeset: {tex} ({error})") from error
    return _HTML_ENTITY.sub(lambda entity: html.unescape(entity[0]), markup)


class HtmlWriter:
    """Markdown as HTML, with each formula as `math` spells it. `polish` sees what lies between."""

    def __init__(
        self, math: Callable[[str, bool], str], polish: Callable[[str], str] = str
    ) -> None:
        # Variants of a family share most formulas, and the words up to the next one.
        self._math = lru_cache(maxsize=8192)(math)
        self._polish = lru_cache(maxsize=8192)(polish)
        self._stretch = lru_cache(maxsize=8192)(self._formula_and_words)

    def __call__(self, markdown: str, *, inline: bool = False) -> str:
        """`inline` drops a lone paragraph's tags."""
        before, *stretches = _MARKDOWN.html(markdown).split(_MATH_OPENS)
        text = (self._polish(before) + "".join(map(self._stretch, stretches))).strip()
        is_paragraph = inline and text.startswith("<p>") and text.find("</p>") == len(text) - 4
        return text[3:-4] if is_paragraph else text

    def _formula_and_words(self, stretch: str) -> str:
        formula, _, words = stretch.partition("</span>")
        kind, _, tex = formula.partition('">')
        return self._math(html.unescape(tex).strip(), kind == "display") + self._polish(words)


to_html = HtmlWriter(mathml)
