"""Problem files: JSON, JSON Lines or TOML. Decimals are read exactly."""

from __future__ import annotations

import json
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.input_files import read_text

_SPACE = re.compile(r"\s*")


def read_problems(path: Path) -> list[tuple[str, dict[str, Any]]]:
    """Each problem of the file, after the place to name in a message about it."""
    text = read_text(path)
    try:
        is_toml = path.suffix.lower() == ".toml"
        found = [tomllib.loads(text, parse_float=str)] if is_toml else list(_json_values(text))
    except json.JSONDecodeError as error:
        raise InputError(
            f"{path}, line {error.lineno}, column {error.colno}: {error.msg}."
        ) from error
    except ValueError as error:
        raise InputError(f"{path}: {error}.") from error
    except RecursionError as error:
        raise InputError(f"{path} is nested too deeply to be a problem.") from error
    unwrapped = [item.get("problem", item) if isinstance(item, dict) else item for item in found]
    problems = [p for item in unwrapped for p in (item if isinstance(item, list) else [item])]
    if not problems or not all(isinstance(problem, dict) for problem in problems):
        raise InputError(
            f'{path} must hold a problem, such as {{"y": [3, 1], "learners": {{...}}}}.'
        )
    if len(problems) == 1:
        return [(str(path), problems[0])]
    return [(f"{path}, problem {i}", problem) for i, problem in enumerate(problems, 1)]


@contextmanager
def at(place: str) -> Iterator[None]:
    """Put the place before the message of any InputError."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{place}: {error}") from error


def _json_values(text: str) -> Iterator[Any]:
    decoder = json.JSONDecoder(parse_float=str, object_pairs_hook=_without_repeats)
    end = 0
    while (space := _SPACE.match(text, end)) and space.end() < len(text):
        value, end = decoder.raw_decode(text, space.end())
        yield value


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in pairs:
        if name in found:
            raise ValueError(f"{name!r} is given twice")
        found[name] = value
    return found
