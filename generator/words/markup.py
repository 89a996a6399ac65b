"""Turn Markdown into another language, given how that language spells each element.

The vocabulary is CommonMark with tables and TeX math. Raw HTML is text.
"""

from __future__ import annotations

import html
import re
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import islice
from typing import Any, Protocol

from math_core import LatexError, LatexToMathML

from boostdrill.answer_keys.errors import InputError
from boostdrill.generator.words.images import Picture, picture
from boostdrill.generator.words.source import MARKDOWN, link_target, named, refusal, spans, vetted

_HTML_ENTITY = re.compile(r"&(?!(?:lt|gt|amp|quot);)\w+;")  # XML knows only these few by name.
_MATH_OPENS = '<span class="math math-'
_CODE = re.compile(r"(?<=>)[^<>]+(?=</code>)")
# An LMS reads brackets and braces as blanks, and may hold a question in one line.
_IN_CODE = str.maketrans({"\n": "<br />", **{sign: f"&#{ord(sign)};" for sign in "[]{}$"}})
_BLOCKS = {"Paragraph", "Heading", "List", "Table", "BlockQuote", "CodeBlock", "Rule"}
_LITERAL = {"CodeBlock", "Image"}
_DEEPEST = 4  # LaTeX nests no further.

_NOT_MATH = re.compile(
    r"\\([egx]?def|let|futurelet|global|(?:re)?newcommand|providecommand)(?![a-zA-Z])|%|\^\^"
)
_ESCAPED = re.compile(r"\\[\\%]")
_INNERMOST = re.compile(
    r"\\begin\{[\w*]+\}(?:(?!\\begin).)*?\\end\{[\w*]+\}|\\substack\{(?:[^{}]|\{[^{}]*\})*\}", re.S
)
_ROW_SPACING = re.compile(r"(?<=\\\\)\[-?[\d.]+ ?[a-z]{2}\]")
_SAME_ENVIRONMENTS = {"{split}": "{aligned}", "{smallmatrix}": "{matrix}"}
_MACROS = {
    "widetilde": r"\tilde{#1}",
    "mathbbm": r"\mathbb{#1}",
    "mathds": r"\mathbb{#1}",
    "substack": r"\begin{subarray}{c}#1\end{subarray}",
}


class Dialect(Protocol):
    """Blocks come back without the blank line that parts them."""

    line_break: str
    rule: str

    def text(self, text: str) -> str: ...
    def code(self, text: str) -> str: ...
    def math(self, tex: str, display: bool) -> str: ...
    def emphasis(self, inner: str, strong: bool) -> str: ...
    def link(self, inner: str, target: str) -> str: ...
    def address(self, target: str) -> str: ...
    def image(self, image: Picture, alt: str) -> str: ...
    def heading(self, inner: str) -> str: ...
    def quote(self, inner: str) -> str: ...
    def code_block(self, text: str) -> str: ...
    def items(self, items: list[str], start: int | None) -> str: ...
    def table(self, rows: list[list[str]], alignments: list[str]) -> str: ...


def convert(markdown: str, dialect: Dialect) -> str:
    markdown = vetted(markdown)
    stack: list[tuple[str, Any, list[Any]]] = []
    children: list[Any] = []
    literal = finished = 0  # In a code block or an image's description, text stays as it is.
    events: Any = MARKDOWN.events(markdown)
    try:
        for event in events:
            ((kind, content),) = event.items() if isinstance(event, dict) else ((event, " "),)
            if kind == "Start":
                name, detail = (content, None) if content == "TableCell" else named(content)
                stack.append((name, detail, children))
                literal += name in _LITERAL
                children = []
                continue
            if kind == "End":
                inner, (kind, detail, children) = children, stack.pop()
                if kind == "TableCell":  # Cells are most of a sheet's elements.
                    made = "".join(inner)
                else:
                    literal -= kind in _LITERAL
                    if len(stack) >= _DEEPEST and kind in ("List", "BlockQuote"):
                        _check_depth([name for name, _, _ in stack])
                    made = "".join(inner) if literal else _element(kind, detail, inner, dialect)
            elif literal:
                made = content
            elif kind in ("InlineMath", "DisplayMath"):
                made = dialect.math(content.strip(), kind == "DisplayMath")
            elif kind in ("Text", "SoftBreak"):
                made = dialect.text(content)
            elif kind == "Code":
                made = dialect.code(content)
            else:
                made = {"HardBreak": dialect.line_break, "Rule": dialect.rule}[kind]
            if kind in _BLOCKS:  # A tight list's item has no paragraph round its words.
                made = (
                    ("\n" if children and not children[-1].endswith("\n") else "") + made + "\n\n"
                )
            children.append(made)
            finished += 1
    except InputError as error:
        raise refusal(
            markdown, next(islice(spans(markdown), finished, None)).start, error
        ) from error
    return "".join(children).strip("\n")


def _check_depth(around: list[str]) -> None:
    if around.count("List") + around.count("BlockQuote") >= _DEEPEST:
        raise InputError(f"Lists and quotes go at most {_DEEPEST} deep.")


def _element(name: str, detail: Any, children: list[Any], dialect: Dialect) -> Any:
    if name in ("TableHead", "TableRow"):
        return children
    if name == "Table":
        return dialect.table(children, [{"None": "left"}.get(s, s.lower()) for s in detail])
    if name == "List":
        return dialect.items(children, detail)
    inner = "".join(children)
    if name in ("Paragraph", "Item"):
        return inner.strip("\n")
    if name in ("Emphasis", "Strong"):
        return dialect.emphasis(inner, name == "Strong")
    if name in ("Link", "Image"):
        return _link_or_image(name, detail, inner, dialect)
    if name == "CodeBlock":
        return dialect.code_block(inner.removesuffix("\n").expandtabs(4))
    return {"Heading": dialect.heading, "BlockQuote": dialect.quote}[name](inner.strip("\n"))


def _link_or_image(name: str, link: Any, inner: str, dialect: Dialect) -> str:
    """Paper cannot be clicked or hovered over, so an address and a title are printed too."""
    title = dialect.text(f" ({link['title']})") if link["title"] else ""
    if name == "Image":
        return dialect.image(picture(link["dest_url"]), inner) + title
    target, address = link_target(link), dialect.address(link["dest_url"].removeprefix("mailto:"))
    if link["link_type"] in ("Autolink", "Email") or inner in ("", dialect.text(target)):
        return dialect.link(address, target) + title
    return dialect.link(inner, target) + dialect.text(" (") + address + dialect.text(")") + title


def tidy_tex(tex: str) -> str:
    """A formula as all writers read it alike. What would hide a part of it is refused."""
    if (found := _NOT_MATH.search(tex)) and (found := _NOT_MATH.search(_ESCAPED.sub("", tex))):
        advice = " Write \\% for a per cent sign." if found[0] == "%" else ""
        raise InputError(f"A formula cannot hold {found[0]}.{advice}")
    if "\\\\" not in tex:
        return tex
    outside, count = tex, 1
    while count:
        outside, count = _INNERMOST.subn("", outside)
    lines = "aligned" if "&" in outside else "gathered"
    return f"\\begin{{{lines}}}{tex}\\end{{{lines}}}" if "\\\\" in outside else tex


def without_row_spacing(tex: str) -> str:
    """Only LaTeX reads the `[2ex]` after a row's end; others would print it."""
    return _ROW_SPACING.sub("", tex) if "\\\\[" in tex else tex


@cache
def _mathml_converter() -> LatexToMathML:
    return LatexToMathML(fancy_error=False, macros=_MACROS)


def mathml(tex: str, display: bool = False) -> str:
    # The converter would drop the space after a per cent sign, and print a row's spacing.
    known = tidy_tex(tex).replace("\\% ", "\\%{} ")
    if "\\begin" in known:
        known = without_row_spacing(known)
        for name, same in _SAME_ENVIRONMENTS.items():
            known = known.replace(name, same)
    try:
        markup = _mathml_converter().convert_with_local_state(known, displaystyle=display)
    except LatexError as error:
        reason = re.sub(r"^\d+: ", "", str(error))
        raise InputError(f"The formula {tex} cannot be typeset. {reason}") from error
    markup = markup.replace(">\u0302<", ">ˆ<")  # Chromium draws no combining hat by itself.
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
        markdown = vetted(markdown)
        page = MARKDOWN.html(markdown)
        if "<code" in page:
            page = _CODE.sub(
                lambda code: code[0].removesuffix("\n").expandtabs(4).translate(_IN_CODE), page
            )
        before, *stretches = page.split(_MATH_OPENS)
        try:
            text = (self._polish(before) + "".join(map(self._stretch, stretches))).strip()
        except InputError:
            self._locate(markdown)
            raise
        is_paragraph = inline and text.startswith("<p>") and text.find("</p>") == len(text) - 4
        return text[3:-4] if is_paragraph else text

    def _locate(self, markdown: str) -> None:
        """Refuse the first faulty formula again, with its place."""
        for span in spans(markdown):
            try:
                if span.name in ("InlineMath", "DisplayMath"):
                    self._math(span.detail.strip(), span.name == "DisplayMath")
            except InputError as error:
                raise refusal(markdown, span.start, error) from error

    def _formula_and_words(self, stretch: str) -> str:
        formula, _, words = stretch.partition("</span>")
        kind, _, tex = formula.partition('">')
        return self._math(html.unescape(tex).strip(), kind == "display") + self._polish(words)


to_html = HtmlWriter(mathml)
