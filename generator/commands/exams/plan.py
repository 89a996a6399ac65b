"""An exam's plan: its title, its conventions and its questions."""

from __future__ import annotations

import json
import tomllib
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from boostdrill.answer_keys.errors import InputError, at, unknown
from boostdrill.answer_keys.files.tables import read_text
from boostdrill.generator.conventions import CHOICES, LEVELS, Conventions, conventions_from
from boostdrill.generator.engine import catalogue, sets
from boostdrill.generator.engine.problem_files import read_problems, toml_advice, without_repeats
from boostdrill.generator.formats import PAPERS

T = TypeVar("T")

MOST_QUESTIONS, _MOST_POINTS, _LONGEST_TEXT = 100, 1_000, 10_000
_SETTINGS = ("title", "instructions", "paper", "conventions", "question", *CHOICES)
_QUESTION_SETTINGS = ("family", "level", "trap", "points", "from", "same")
_KINDS = {str: "text in quotation marks", bool: "true or false", dict: "a table"}


class Slot(NamedTuple):
    """One question of the plan, which each paper fills with a problem."""

    family: str | None
    """None leaves it to the problems of `source`."""
    level: str
    trap: str | None
    points: float | None
    source: Path | None
    same: bool


class Plan(NamedTuple):
    title: str
    instructions: str
    paper: str
    conventions: Conventions
    slots: list[Slot]

    def record(self) -> dict[str, dict[str, Any]]:
        """What the key keeps to notice a changed plan: each setting, by its name in a message."""
        problems: dict[str, Any] = {"the number of questions": len(self.slots)}
        problems |= self.conventions.changed()
        look = {"title": self.title, "instructions": self.instructions, "paper": self.paper}
        points = {}
        for number, slot in enumerate(self.slots, 1):
            settings = {"family": slot.family, "level": slot.level, "trap": slot.trap}
            more = {"same": slot.same, "problem file": slot.source and _digest(slot.source)}
            problems |= {f"question {number}'s {k}": v for k, v in (settings | more).items()}
            points[f"question {number}'s points"] = slot.points
        return {"problems": problems, "look": look | points}


def _digest(source: Path) -> str:
    problems = [problem for _, problem in read_problems(source)]
    return sha256(json.dumps(problems, default=str).encode()).hexdigest()[:12]


def read_plan(path: Path) -> Plan:
    text = read_text(path, 2**20)
    with at(str(path)):
        try:
            written = tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            raise InputError(
                f"this is not valid TOML: {error}.{toml_advice(error, text)}"
            ) from error
        except (RecursionError, ValueError) as error:
            raise InputError("a value is too long or too deeply nested.") from error
        table = _settings(written, _SETTINGS)
        questions = table.get("question")
        if not questions or not isinstance(questions, list):
            raise InputError('a plan needs a [[question]], with a line such as family = "omp".')
        if len(questions) > MOST_QUESTIONS:
            raise InputError(f"a plan has at most {MOST_QUESTIONS} questions.")
        loose = {name: table[name] for name in CHOICES if name in table}
        conventions = conventions_from(loose | _typed(table, "conventions", dict, {}))
        title, instructions = (_typed(table, name, str, "") for name in ("title", "instructions"))
        paper = _one_of(table, "paper", PAPERS, "a4")
    slots = []
    for number, question in enumerate(questions, 1):
        with at(f"{path}, question {number}"):
            slots.append(_slot(question, path.parent))
    return Plan(title.strip() or path.stem, instructions.strip(), paper, conventions, slots)


def _slot(question: object, folder: Path) -> Slot:
    if not isinstance(question, dict):
        raise InputError("write each question as a [[question]] table.")
    table = _settings(question, _QUESTION_SETTINGS)
    family, trap, source = (_typed(table, name, str, "") for name in ("family", "trap", "from"))
    if not family and not source:
        raise InputError("a question needs a family, or a problem file under from.")
    if trap and source:
        raise InputError("a trap steers drawn problems, so it cannot go with from.")
    if family:
        family, *others = catalogue.expand([family])
        if others:
            raise InputError(f"name one family of this topic: {', '.join([family, *others])}.")
        sets.families_for([family], trap or None)
    if source:
        read_problems(folder / source)
    points = table.get("points")
    if points is not None and not (type(points) in (int, float) and 0 < points <= _MOST_POINTS):
        raise InputError(f"points must be a number above 0 and up to {_MOST_POINTS:,}, unquoted.")
    level, same = _one_of(table, "level", LEVELS, "standard"), _typed(table, "same", bool, False)
    return Slot(
        family or None, level, trap or None, points, folder / source if source else None, same
    )


def _settings(table: Mapping[str, Any], known: tuple[str, ...]) -> dict[str, Any]:
    settings = without_repeats((name.lower().replace("-", "_"), v) for name, v in table.items())
    for name in settings:
        if name not in known and name in _SETTINGS:
            raise InputError(f"{name} is for the whole plan: move it above the first [[question]].")
        if name not in known:
            raise unknown("setting", name, known)
    return settings


def _typed(table: Mapping[str, Any], name: str, kind: type[T], default: T) -> T:
    value = table.get(name, default)
    if not isinstance(value, kind):
        raise InputError(f"{name} must be {_KINDS[kind]}.")
    if isinstance(value, str) and len(value) > _LONGEST_TEXT:
        raise InputError(f"{name} is longer than {_LONGEST_TEXT:,} characters.")
    return value


def _one_of(table: Mapping[str, Any], name: str, options: tuple[str, ...], default: str) -> str:
    value = _typed(table, name, str, default).strip().lower()
    if value not in options:
        raise unknown(name, value, options)
    return value
