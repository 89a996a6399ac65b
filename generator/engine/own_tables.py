"""An own question's table, checked, and tidied to the form that a key stores and that reads again."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from decimal import Decimal
from math import isclose
from pathlib import Path
from string import ascii_uppercase
from typing import Any, cast

from boostdrill.answer_keys.errors import InputError, Unreadable, at, unknown
from boostdrill.answer_keys.files.tables import read_text
from boostdrill.answer_keys.grading import tidy
from boostdrill.answer_keys.parts import LETTERS, Kind, Part, Value, kind_of
from boostdrill.answer_keys.policy import shortenings
from boostdrill.answer_keys.rationals import Mat, Q, Vec, magnitude
from boostdrill.answer_keys.reading import read_key
from boostdrill.answer_keys.reading.spelling import split_outside_brackets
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
_LONGEST_DENOMINATOR, _KEPT_DIGITS = 10**20, 12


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
        "answer": lambda answer: _answer(answer, part.get("options", ())),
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
    answer = _numbers(given) if given and not options else given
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
            text = _line(_markdown(_as_typed(option), folder))
            if text in texts:
                raise InputError("an earlier option says the same.")
            if text != letter and text in list(ascii_uppercase[: len(options)]):
                raise InputError(f"{text} is the letter of another option. Add a word to it.")
        texts.append(text)
    return texts


def _as_typed(value: Any) -> Any:
    """A TOML number, or a list of them, as a student would type it."""
    if isinstance(value, list):
        return f"({', '.join([str(_as_typed(entry)) for entry in value])})"
    return f"{Decimal(repr(value)):f}" if type(value) in (int, float) else value


def _answer(answer: object, options: Sequence[str]) -> str | list[str]:
    if options and isinstance(answer, list):
        if not answer:
            raise InputError('no option is right. Add one such as "None of these".')
        return sorted({_chosen(one, options) for one in answer})
    if options:
        return _chosen(answer, options)
    if not isinstance(text := _as_typed(answer), str) or not text.strip():
        raise InputError("give a number or a vector. Leave answer out to mark the part by hand.")
    _numbers(text.strip())
    return text.strip()


def _chosen(answer: object, options: Sequence[str]) -> str:
    """A letter wins over an option's words, as it does when a student types it."""
    letters = list(ascii_uppercase[: len(options)])
    if isinstance(answer, str) and answer.strip().upper() in letters:
        return answer.strip().upper()
    if isinstance(answer, str) and answer in options:
        return letters[options.index(answer)]
    raise InputError(
        f'give the right option\'s letter, "A" to "{letters[-1]}", or a list such as ["A", "B"].'
    )


def _numbers(text: str) -> Value:
    is_one = len(split_outside_brackets(text, ",")) == 1
    items = split_outside_brackets(text[1:-1], ",") if is_one and text[0] in "([" else []
    if ";" in text or (len(items) < 2 and "," in text):
        raise InputError(
            f"{text!r} could be one number or several. Write a decimal with a point, "
            "and a vector in brackets, as in (1, 2.5)."
        )
    if any(item.strip() in ("", "?") for item in items[:-1]) or "?" in text:
        raise InputError("give every entry.")
    kind = Kind.VECTOR if len(items) > 1 else Kind.NUMBER
    if len(items) > 1 and all("," in item for item in items):
        kind = Kind.MATRIX
    try:
        return cast(Value, _short(read_key(text, kind)))
    except Unreadable as error:
        raise InputError(
            f"{text[:60]!r} is not a number or a vector. {error} "
            "For a word, give options, or leave answer out to mark the part by hand."
        ) from error


def _short(value: Any) -> Any:
    """The reader holds e as a fraction of forty digits, which no bank should list."""
    if isinstance(value, Vec | Mat):
        return type(value)(map(_short, value))
    if isinstance(value, Q) and value.denominator > _LONGEST_DENOMINATOR:
        return shortenings(value, magnitude(value) - _KEPT_DIGITS + 1, cut=False)[0]
    return value


def _tolerance(tolerance: object, part: Mapping[str, Any]) -> str:
    if "answer" not in part or "options" in part:
        raise InputError("only a part whose answer is a number or a vector has one.")
    text = _as_typed(tolerance)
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
