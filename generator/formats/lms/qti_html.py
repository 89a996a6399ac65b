"""What Markdown's HTML may hold and the schema of QTI 2.1 may not."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import count

_TITLED = re.compile(r'(<img [^>]*?|<a href="[^"]*") title="([^"]*)"([^>]*/>|>.*?</a>)', re.S)
_LIST_TAG = re.compile(r'<[ou]l(?: start="(\d+)")?>|</[ou]l>|<li>\s*(?:<p>)?')
_NO_ROWS = re.compile(r"<thead>(.*?)</thead>\s*<tbody>\s*</tbody>", re.S)


def within_schema(html: str) -> str:
    """A title is printed, as on paper. A list that does not start at 1 has its numbers as text."""
    while ' title="' in html and (untitled := _TITLED.sub(r"\1\3 (\2)", html)) != html:
        html = untitled
    if "<tbody>\n</tbody>" in html:
        html = "</table>".join(
            _NO_ROWS.sub(r"<tbody>\1</tbody>", t) for t in html.split("</table>")
        )
    return _with_written_numbers(html) if "<ol start" in html else html


def _with_written_numbers(html: str) -> str:
    open_lists: list[Iterator[int] | None] = []

    def rewritten(tag: re.Match[str]) -> str:
        if tag[0].startswith("<li"):
            return f"{tag[0]}{next(open_lists[-1])}. " if open_lists[-1] else tag[0]
        if tag[0].startswith("</"):
            return "</ul>" if open_lists.pop() else tag[0]
        open_lists.append(count(int(tag[1])) if tag[1] else None)
        return '<ul class="numbered">' if tag[1] else tag[0]

    return _LIST_TAG.sub(rewritten, html)
