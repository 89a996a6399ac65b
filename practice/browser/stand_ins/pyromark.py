"""pyromark's parser, on markdown-it-py."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from enum import Flag, auto
from functools import cached_property
from html import escape
from typing import Any

_SAFE_ADDRESS = re.compile(r"https?://|mailto:|data:image/", re.IGNORECASE)
_LEAVES = {"code_inline": "Code", "math_inline": "InlineMath", "math_inline_double": "DisplayMath"}


class Options(Flag):
    ENABLE_MATH = auto()
    ENABLE_TABLES = auto()


class Markdown:
    def __init__(self, options: Options) -> None:
        """We always ask for both options."""

    @cached_property
    def _parser(self) -> Any:
        from markdown_it import MarkdownIt
        from mdit_py_plugins.dollarmath import dollarmath_plugin

        parser: Any = MarkdownIt("commonmark", {"html": False}).enable("table")
        parser.use(dollarmath_plugin, allow_space=False, double_inline=True).disable("math_block")
        parser.validateLink = _SAFE_ADDRESS.match
        parser.add_render_rule("math_inline", _formula)
        parser.add_render_rule("math_inline_double", _formula)
        return parser

    def html(self, markdown: str) -> str:
        return str(self._parser.render(markdown))

    def events(self, markdown: str) -> Iterator[dict[str, str]]:
        """Only the words and formulas: a browser makes plain text only to match an option."""
        for block in self._parser.parse(markdown):
            for token in block.children or ():
                text = " " if token.type == "softbreak" else token.content
                yield {_LEAVES.get(token.type, "Text"): text}

    def events_with_range(self, markdown: str) -> Sequence[Any]:
        """They serve to find raw HTML and unsafe links, which this parser leaves as text itself."""
        return ()


def _formula(_renderer: Any, tokens: Sequence[Any], at: int, *_: Any) -> str:
    kind = "inline" if tokens[at].type == "math_inline" else "display"
    return f'<span class="math math-{kind}">{escape(tokens[at].content)}</span>'
