"""Key files: one question a line, so that a large one is quick to write and easy to search."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.files.tables import read_bytes

FORMAT = 1
_LARGEST_KEY = 500 * 2**20


def key_bytes(seed: str, entries: Iterable[Mapping[str, Any]], **more: Any) -> bytes:
    head = json.dumps({"format": FORMAT, "seed": seed, **more})[:-1]
    lines = b",\n".join([json.dumps(entry).encode() for entry in entries])
    return b'%s, "questions": [\n%s\n]}\n' % (head.encode(), lines)


def load_key(path: Path) -> dict[str, Any]:
    data = read_bytes(path, _LARGEST_KEY)
    try:
        key: dict[str, Any] = json.loads(data)
        if key["format"] == FORMAT and not all(map(_is_entry, key["questions"])):
            raise TypeError
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: this is not a whole key file.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not a boostdrill key file in UTF-8.") from error
    except (KeyError, TypeError, ValueError, RecursionError) as error:
        raise InputError(f"{path} is not a boostdrill key file.") from error
    if key["format"] != FORMAT:
        raise InputError(f"{path} has key format {key['format']}; upgrade boostdrill to read it.")
    return key


def _is_entry(entry: Mapping[str, Any]) -> bool:
    parts = entry["parts"]
    texts = [entry["label"], entry["family"], *(p[k] for p in parts for k in ("name", "answer"))]
    return (
        "problem" in entry
        and all(isinstance(text, str) for text in texts)
        and all(isinstance(part["points"], int | float) for part in parts)
    )
