"""An own question's table, checked, and tidied to the form that a key stores and that reads again."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from math import isclose
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from boostdrill.answer_keys.errors import InputError, at, unknown
from boostdrill.answer_keys.files.tables import read_text
from boostdrill.answer_keys.grading import tidy
from boostdrill.answer_keys.parts import LETTERS, Kind, Part, kind_of
from boostdrill.answer_keys.rationals import Q
from boostdrill.generator.engine.own_answers import as_typed, checked_answer, value_of
from boostdrill.generator.engine.problem_files import toml_advice, without_repeats
from boostdrill.generator.words.images import embed_images
from boostdrill.generator.words.markup import to_html

FIELDS = ("title", "text", "part", "file")
"""A plan's question is an own one if it has any of these."""
_PART_FIELDS = (
    "name", "ask", "answer", "tolerance", "options", "points", "lines", "rubric", "solution",
)  # fmt: skip
_LONGEST_TEXT, _LONGEST_TITLE, _MOST_POINTS, _MOST_LINES = 20_000, 100, 1_000, 100
_USUAL_LINES = 6
# In "double quotation marks", \to, \rho and \neq are valid TOML, and start with white space.
_EATEN_COMMAND = re.compile(
    r"(?<![\n\t])\t(o|op|imes|ext[a-z]*|heta|au|ilde|frac|anh?)(?![a-z])|\r[a-z]+"
    r"|\n(eq|abla|otin)(?![a-z])|(?<=[^$]\$)\nu(?![a-z])|(?<=^\$)\nu(?![a-z])"
)


class FieldError(InputError):
    """The message names the part and field too. These let a plan's reader find their line."""

    part: int | None = None
    """Which [[question.part]], from 1; None for a field of the question itself."""
    field: str | None = None
    """As the table has it, in lower case; None for the table as a whole."""


@contextmanager
def _about(field: str | None, part: int | None = None) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        place = [f"part ({LETTERS[part - 1]})"] if part else []
        place += [field] if field in (*FIELDS, *_PART_FIELDS) else []
        located = FieldError(f"{', '.join(place)}: {error}" if place else str(error))
        located.part, located.field = part, field
        raise located from error


def read_table(written: object, folder: Path | None) -> dict[str, Any]:
    """With its images inside it. A key's table has no folder, so it can name no file."""
    table = _fields(written, FIELDS)
    if "file" in table and folder:
        with _about("file"):
            if len(table) > 1 or not isinstance(table["file"], str):
                raise InputError(
                    "give a path in quotation marks, and all other fields in that file."
                )
            return _read_file(folder / table["file"])
    with _about("title"):
        title = _line(_markdown(table.get("title"), folder))
        if len(title) > _LONGEST_TITLE or "![" in title:
            raise InputError(f"a title is words and formulas, at most {_LONGEST_TITLE} characters.")
    checked: dict[str, Any] = {"title": title}
    with _about("text"):
        checked["text"] = _markdown(table.get("text", ""), folder, required=False)
    with _about("part"):
        parts = table.get("part")
        if not isinstance(parts, list) or not 0 < len(parts) <= len(LETTERS):
            raise InputError(f"write 1 to {len(LETTERS)} parts, each as a [[question.part]].")
    checked["part"] = []
    for number, part in enumerate(parts, 1):
        checked["part"].append(_part(part, number, checked["part"], folder))
    return checked


def _read_file(path: Path) -> dict[str, Any]:
    text = read_text(path, 2**20)
    with at(str(path)):
        try:
            table = tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            raise InputError(
                f"this is not valid TOML: {error}.{toml_advice(error, text)}"
            ) from error
        except (RecursionError, ValueError) as error:
            raise InputError("a value is too long or too deeply nested.") from error
        if isinstance(cut := table.get("question"), list) and len(table) == len(cut) == 1:
            table = cut[0]  # It was cut from a plan, headings and all.
        elif isinstance(cut, dict):
            table = {name: value for name, value in table.items() if name != "question"} | cut
        if isinstance(table, dict) and "file" in map(str.lower, table):
            raise InputError("a question's file cannot name another.")
        return read_table(table, path.parent)


def _fields(table: object, known: Sequence[str], part: int | None = None) -> dict[str, Any]:
    with _about(None, part):
        if not isinstance(table, Mapping):
            raise InputError(f"this must be a table, with fields such as {known[0]}.")
        fields = without_repeats((name.lower(), value) for name, value in table.items())
    for name in fields:
        with _about(name, part):
            if name not in known and name in _PART_FIELDS:
                raise InputError("this belongs to a part: put it under a [[question.part]].")
            if name not in known:
                raise unknown("field", name, known)
    return fields


def _part(
    written: object, number: int, earlier: Sequence[Mapping[str, Any]], folder: Path | None
) -> dict[str, Any]:
    given, letter = _fields(written, _PART_FIELDS, number), LETTERS[number - 1]
    part: dict[str, Any] = {}
    readers = {
        "name": lambda name: _name(name, letter, [other["name"] for other in earlier]),
        "ask": lambda text: _markdown(text, folder),
        "solution": lambda text: _markdown(text, folder, required=False),
        "options": lambda options: _options(options, folder),
        "answer": lambda answer: checked_answer(answer, part.get("options", ())),
        "tolerance": lambda tolerance: _tolerance(tolerance, part),
        "rubric": lambda rubric: _rubric(rubric, part, folder),
        "points": lambda points: _part_points(points, part.get("rubric", ())),
        "lines": _lines,
    }
    defaults: dict[str, Any] = {"name": letter, "ask": None, "solution": "", "points": None}
    if "answer" not in given:
        defaults |= {"answer": None} if "options" in given else {"lines": _USUAL_LINES}
    for field, read in readers.items():
        if field in given or field in defaults:
            with _about(field, number):
                part[field] = read(given.get(field, defaults.get(field)))
    return part


def part_of(part: Mapping[str, Any]) -> Part:
    """The part that a checked table describes."""
    options = tuple(ascii_uppercase[: len(part.get("options", ()))])
    given = part.get("answer", "")
    answer = value_of(given) if given and not options else given
    answer = frozenset(given) if isinstance(given, list) else answer
    return Part(
        part["name"],
        kind_of(answer) if "answer" in part else Kind.BY_HAND,
        answer,
        part["points"],
        options,
        tolerance=Q(part["tolerance"]) if "tolerance" in part else None,
        lines=part.get("lines", 0),
    )


def _markdown(text: object, folder: Path | None, *, required: bool = True) -> str:
    if text is None or (required and isinstance(text, str) and not text.strip()):
        raise InputError("this is missing.")
    if not isinstance(text, str):
        raise InputError("this must be text in quotation marks.")
    if folder and len(text) > _LONGEST_TEXT:
        raise InputError(f"this is longer than {_LONGEST_TEXT:,} characters.")
    text = text.replace("\r\n", "\n").strip("\n").rstrip()
    if "$" in text and (eaten := _EATEN_COMMAND.search(text)):
        command = repr(eaten[0]).strip("'")
        raise InputError(
            f"TOML read the backslash of {command} as an escape. Use 'single quotation marks'."
        )
    text = embed_images(text, folder) if folder else text
    to_html(text)
    return text


def _line(text: str) -> str:
    return " ".join(text.split())


def _name(name: object, letter: str, taken: Sequence[str]) -> str:
    if not isinstance(name, str) or not re.fullmatch(r"[a-z][a-z0-9_]{0,29}", name):
        raise InputError("a name is a short word in a-z, 0-9 and _, such as share or step_2.")
    if name.replace("_", "") in [other.replace("_", "") for other in taken]:
        raise InputError(f"an earlier part is called {name} too.")
    if name.replace("_", "") in set(LETTERS) - {letter}:
        raise InputError(f"{name} would be taken for the letter of a part. Use a word.")
    return name


def _options(options: object, folder: Path | None) -> list[str]:
    if not isinstance(options, list) or not 1 < len(options) <= len(ascii_uppercase):
        raise InputError(f'list 2 to {len(ascii_uppercase)} options, as in ["Bias", "Variance"].')
    texts: list[str] = []
    for letter, option in zip(ascii_uppercase, options, strict=False):
        with at(f"option {letter}"):
            text = _line(_markdown(as_typed(option), folder))
            if text in texts:
                raise InputError("an earlier option says the same.")
            if text != letter and text in list(ascii_uppercase[: len(options)]):
                raise InputError(f"{text} is the letter of another option. Add a word to it.")
        texts.append(text)
    return texts


def _tolerance(tolerance: object, part: Mapping[str, Any]) -> str:
    if "answer" not in part or "options" in part:
        raise InputError("only a part whose answer is a number or a vector has one.")
    text = as_typed(tolerance)
    if not isinstance(text, str) or not re.fullmatch(r"\d{1,20}(\.\d{1,20})?", text):
        raise InputError("give the largest error to accept as a decimal, such as 0.005.")
    return text


def _rubric(rubric: object, part: Mapping[str, Any], folder: Path | None) -> list[dict[str, Any]]:
    if "answer" in part:
        raise InputError("a part with an answer is not marked by hand. Remove one of the two.")
    if not isinstance(rubric, list) or not all(
        isinstance(item, dict) and item.keys() == {"points", "text"} for item in rubric
    ):
        raise InputError('write it as in [{ points = 2, text = "Averaging" }].')
    items = []
    for number, item in enumerate(rubric, 1):
        with at(f"item {number}"):
            text = _line(_markdown(item["text"], folder))
            items.append({"points": _points(item["points"]), "text": text})
    return items


def _points(points: Any) -> float:
    if type(points) not in (int, float) or not 0.01 <= points <= _MOST_POINTS:
        raise InputError(f"points are a number from 0.01 to {_MOST_POINTS:,}, unquoted.")
    return tidy(points)


def _part_points(points: object, rubric: Sequence[Mapping[str, Any]]) -> float:
    total = sum(item["points"] for item in rubric)
    worth = _points((total or 1) if points is None else points)
    if rubric and not isclose(worth, total):
        raise InputError(f"the part has {worth:g}, but its rubric adds up to {total:g}.")
    return worth


def _lines(lines: object) -> int:
    if type(lines) is not int or not 0 < lines <= _MOST_LINES:
        raise InputError(f"give a whole number from 1 to {_MOST_LINES}, unquoted.")
    return lines
