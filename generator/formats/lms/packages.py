"""Zip packages with the same bytes every time."""

from __future__ import annotations

from collections.abc import Mapping
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_UNIX, _READABLE_FILE = 3, 0o100644 << 16


def xml_file(*pieces: str) -> bytes:
    """A large bank comes in pieces, as each join would copy all of it."""
    file = BytesIO()
    file.writelines(map(str.encode, (_DECLARATION, *pieces, "\n")))
    return file.getvalue()


def zipped(files: Mapping[str, bytes], effort: int = 1) -> bytes:
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = ZipInfo(name)  # Dated 1 January 1980.
            entry.create_system, entry.external_attr = _UNIX, _READABLE_FILE
            archive.writestr(entry, content, ZIP_DEFLATED, compresslevel=effort)
    return buffer.getvalue()
