"""The pieces of QTI 1.2 that Canvas and Brightspace share."""

from __future__ import annotations

from collections.abc import Mapping
from html import escape


def material(text: str, kind: str = "html") -> str:
    content = escape(text, quote=False)
    return f'<material><mattext texttype="text/{kind}">{content}</mattext></material>'


def metadata(field_tag: str, fields: Mapping[str, str]) -> str:
    listed = "".join(
        f"<{field_tag}><fieldlabel>{label}</fieldlabel><fieldentry>{entry}</fieldentry></{field_tag}>"
        for label, entry in fields.items()
    )
    return f"<itemmetadata><qtimetadata>{listed}</qtimetadata></itemmetadata>"
