"""Links from a sheet to a practice site."""

from __future__ import annotations

import re

from boostdrill.answer_keys.errors import InputError


def web_address(given: str, option: str) -> str:
    """The address of a folder on the web, ending in a slash."""
    if not re.fullmatch(r"https?://[\w.:\[\]-]+(/[\w.~%+@:,=/-]*)?", given, re.ASCII):
        raise InputError(
            f"{option} needs the address of a folder, such as https://example.edu/practice/, "
            f"not {given!r}. Copy it from the browser, without any ? or # and what follows."
        )
    return given.removesuffix("index.html").rstrip("/") + "/"
