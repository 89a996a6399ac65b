"""Markdown as its author wrote it: what every writer accepts, and where a refused thing stands."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import pyromark

from boostdrill.answer_keys.errors import InputError
from boostdrill.generator.words.images import picture

MARKDOWN = pyromark.Markdown(options=pyromark.Options.ENABLE_MATH | pyromark.Options.ENABLE_TABLES)
_NOT_CONTROL = bytes([*b"\t\n\r", *range(0x20, 0x7F), *range(0x80, 0x100)])
_TAG = re.compile(r"<[\w/!?]")
_SAFE_LINK = re.compile(r"(https?://|mailto:)\S", re.IGNORECASE)
_LINE_OF_HTML = re.compile(rb" {0,3}<")
_DEFINITION = re.compile(rb"^[ >]*\[[^\]\n]+\]:(?!\s*<?[^\n]*[./][A-Za-z/])", re.MULTILINE)
_FENCE = re.compile(rb"`+|~+")
_LONGEST_QUOTE = 60


class Span(NamedTuple):
    """An element of the source. Its places count UTF-8 bytes."""

    name: str
    detail: Any
    start: int
    end: int
    content_end: int
    """Where its last child ends; its start if it has none."""


def named(event: Any) -> tuple[str, Any]:
    """The parser gives an event or a tag as a name, or as a name with one detail."""
    return (event, None) if isinstance(event, str) else next(iter(event.items()))


def spans(markdown: str) -> Iterator[Span]:
    """One for each event that is not a start, so children come before their parent."""
    opened, last = [], 0
    events: Any = MARKDOWN.events_with_range(markdown)
    for event, place in events:
        name, detail = named(event)
        start, end = place["start"], place["end"]
        if name == "Start":
            opened.append(detail)
            last = start
            continue
        name, detail = named(opened.pop()) if name == "End" else (name, detail)
        yield Span(name, detail, start, end, last)
        last = end if end > start else last


@lru_cache(maxsize=4096)
def in_line(first: str, second: str) -> str:
    """One text after the other, on one line unless a list, table or code block is in the way."""
    if not (first and second):
        return first or second
    joins = MARKDOWN.html(first).endswith("</p>\n") and MARKDOWN.html(second).startswith("<p>")
    return f"{first} {second}" if joins else f"{first}\n\n{second}"


def refusal(markdown: str, start: int, reason: object) -> InputError:
    source = markdown.encode()
    line = source.count(b"\n", 0, start) + 1
    words = source[start : start + _LONGEST_QUOTE].decode(errors="ignore").partition("\n")[0]
    words = "".join(c if c.isprintable() else " " for c in words).strip()
    return InputError(f'Line {line} of the text, at "{words}": {reason}')


def edited(markdown: str, edits: Iterable[tuple[int, int, str]]) -> str:
    """With each range of bytes replaced."""
    source, pieces, done = markdown.encode(), [], 0
    for start, end, text in sorted(edits):
        pieces += [source[done:start].decode(), text]
        done = end
    return "".join([*pieces, source[done:].decode()])


def with_targets(markdown: str, target: Callable[[str, bool], str]) -> str:
    """With each link or image pointing, in line, to `target(its address, whether an image)`."""
    if "]" not in markdown or ("](" not in markdown and "]:" not in markdown):
        return markdown
    source, edits = markdown.encode(), []
    for name, link, start, end, content_end in spans(markdown):
        if name in ("Link", "Image") and link["link_type"] not in ("Autolink", "Email"):
            try:
                address = target(link["dest_url"], name == "Image")
            except InputError as error:
                raise refusal(markdown, start, error) from error
            if address != link["dest_url"] or link["link_type"] != "Inline":
                address, title = (
                    re.sub(r'[\\<>"&|]', r"\\\g<0>", t) for t in (address, link["title"])
                )
                address = f"<{address}>" if re.search(r"[\s()]", address) else address
                tail = f']({address} "{title}")' if title else f"]({address})"
                end += 2 * (link["link_type"] == "Collapsed" and source.startswith(b"[]", end))
                edits.append((source.index(b"]", content_end), end, tail))
    return edited(markdown, edits)


def vetted(markdown: str) -> str:
    """With raw HTML made text. What is unsafe, or what the parser would drop, is refused."""
    if controls := markdown.encode().translate(None, _NOT_CONTROL):
        reason = f"U+{controls[0]:04X} is a control character. Was a backslash read as an escape?"
        raise refusal(markdown, markdown.encode().index(controls[0]), reason)
    if not _needs_a_look(markdown):
        return markdown
    while True:  # What a tag held is Markdown once the tag is text, and may hold more tags.
        source, found = markdown.encode(), list(spans(markdown))
        tags = [
            (opening.end() - 1, opening.end() - 1, "\\")
            for span in found
            if span.name in ("Html", "InlineHtml")
            and (opening := _LINE_OF_HTML.match(source, span.start, span.end))
        ]
        if not tags:
            break
        markdown = edited(markdown, tags)
    for span in found:
        try:
            _check(span, source)
        except InputError as error:
            raise refusal(markdown, span.start, error) from error
    shown = [span for span in found if span.name not in ("BlockQuote", "List", "Item")]
    for line in _DEFINITION.finditer(source):
        if not any(span.start < line.end() <= span.end for span in shown):
            reason = "This line would vanish, as the definition of a link. Write \\[ for its [."
            raise refusal(markdown, line.start(), reason)
    return markdown


def _needs_a_look(markdown: str) -> bool:
    """Most texts have no tag, target, fence or overlong row, and need not be parsed twice."""
    if ("<" in markdown and _TAG.search(markdown)) or "`" in markdown or "~" in markdown:
        return True
    if "]" in markdown and ("](" in markdown or "]:" in markdown):
        return True
    above = 0
    for row in markdown.split("\n") if "|" in markdown else ():
        cells = row.strip().strip("|").count("|") + 1 if "|" in row else 0
        if 0 < above < cells:
            return True
        above = cells
    return False


def _check(span: Span, source: bytes) -> None:
    name, detail, start, end, content_end = span
    if name == "Image":
        picture(detail["dest_url"])
    elif name == "Link" and not _SAFE_LINK.match(link_target(detail)):
        raise InputError(
            f"A link must start with https://, http:// or mailto:, and "
            f"{detail['dest_url'][:_LONGEST_QUOTE]!r} does not."
        )
    elif name == "TableRow" and source[content_end:end].strip(b"| \t\r\n"):
        raise InputError(
            "This row has more cells than the table's first row. In a formula, write \\mid, "
            "\\lvert or \\rvert for a bar."
        )
    elif name == "CodeBlock" and detail != "Indented":
        after_first_line = source.find(b"\n", start, end)
        if after_first_line < 0 or not _FENCE.search(
            source, max(content_end, after_first_line), end
        ):
            raise InputError("This code block is never closed.")
    elif name in ("Html", "InlineHtml"):
        raise InputError("This HTML cannot be shown as text. Put it in a code block.")


def link_target(link: Any) -> str:
    return f"{'mailto:' if link['link_type'] == 'Email' else ''}{link['dest_url']}"
