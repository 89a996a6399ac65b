"""Key files: one question a line, so that a large one is quick to write and easy to search."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.files.tables import read_bytes

FORMATS = (1, 2)
"""A key is of format 2 only if it holds an own question or chosen parts, which 0.2.0 would mismark."""
OWN = "own"
"""The family of an own question's entry. Its problem is a digest of the question."""
_LARGEST_KEY = 500 * 2**20


def key_bytes(seed: str, entries: Iterable[Mapping[str, Any]], **more: Any) -> bytes:
    """An own question's text and images are written once, however many entries ask it."""
    lines, own, has_chosen_parts = [], {}, False
    for entry in entries:
        has_chosen_parts |= "skipped" in entry
        if "own" in entry:
            own[entry["problem"]] = entry["own"]
            entry = {name: value for name, value in entry.items() if name != "own"}
        lines.append(json.dumps(entry).encode())
    head = {"format": 2 if own or has_chosen_parts else 1, "seed": seed, **more}
    text = json.dumps(head | {"own": own} if own else head)[:-1]
    return b'%s, "questions": [\n%s\n]}\n' % (text.encode(), b",\n".join(lines))


def load_key(path: Path) -> dict[str, Any]:
    data = read_bytes(path, _LARGEST_KEY)
    try:
        key: dict[str, Any] = json.loads(data)
        for entry in key["questions"] if key["format"] in FORMATS else ():
            if not _is_entry(entry):
                raise TypeError
            if entry["family"] == OWN:
                entry["own"] = key["own"][entry["problem"]]
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: this is not a whole key file.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not a boostdrill key file in UTF-8.") from error
    except (KeyError, TypeError, ValueError, RecursionError) as error:
        raise InputError(f"{path} is not a boostdrill key file.") from error
    if key["format"] not in FORMATS:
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
