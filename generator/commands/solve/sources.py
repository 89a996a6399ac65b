"""The problems that `solve` is given: a problem file or a table, and settings from options."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.files.tables import SPREADSHEETS, read_rows, table_name
from boostdrill.generator.commands.solve.tables import Table
from boostdrill.generator.engine.problem_files import read_problems
from boostdrill.generator.engine.problem_json import MOST_ROWS

_TABLES = (".csv", ".tsv", ".tab", *SPREADSHEETS)
_PROBLEM_FILES = (".json", ".jsonl", ".toml")
_LISTS = ("bounds", "columns")


def problems_to_solve(
    path: Path, response: str | None = None, fields: Iterable[str] = (), encoding: str | None = None
) -> list[tuple[str, dict[str, Any]]]:
    """Each problem after its place. `fields` are `name=value` texts that override the file's."""
    settings = dict(map(_setting, fields))
    suffix = path.suffix.lower()
    if suffix in _TABLES or (response and suffix not in _PROBLEM_FILES):
        rows = read_rows(path, MOST_ROWS, encoding)
        table = Table(table_name(path), rows, response or "y", suffix in SPREADSHEETS)
        return [(str(path), table_problem(table, settings))]
    if response:
        raise InputError(f"--response names a column of a table, but {path} is a problem file.")
    return [
        (place, {name.strip().lower(): value for name, value in problem.items()} | settings)
        for place, problem in read_problems(path)
    ]


def _setting(text: str) -> tuple[str, Any]:
    name, equals, value = (piece.strip() for piece in text.partition("="))
    if not (name and equals and value):
        raise InputError(f"--set takes FIELD=VALUE, such as loss=absolute, not {text!r}.")
    name = name.lower()
    if name in _LISTS or value.startswith("["):
        return name, [item.strip(" \"'") for item in value.strip("[]").split(",")]
    return name, {"true": True, "false": False}.get(value.lower(), value)


def table_problem(table: Table, settings: dict[str, Any]) -> dict[str, Any]:
    start = table.find(str(settings.get("start", "")))
    wanted = settings.pop("columns", [])
    names = [
        table.require(str(name)) for name in (wanted if isinstance(wanted, list) else [wanted])
    ] or [name for name in table.names if name not in (table.response, start)]
    if not names or table.response in names:
        raise InputError(
            f"{table.source}: name at least one column, and none that is the response."
        )
    values = table.numbers(
        [table.response, *names, *([start] if start else [])], settings.pop("decimal", None)
    )
    columns = {name: values[name] for name in names}
    method = str(settings.get("method", "")).lower()
    problem: dict[str, Any] = {"y": values[table.response]}
    if method != "smoother":
        problem["learners"] = columns
    elif len(columns) == 1:
        problem["x"] = columns[names[0]]
    else:
        raise InputError(
            f"{table.source}: a smoother takes one column beside the response. "
            f"Choose it, as in --set columns={names[0]}."
        )
    return problem | settings | ({"start": values[start]} if start else {})
