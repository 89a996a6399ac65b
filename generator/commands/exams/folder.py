"""What an earlier run left in an exam's folder, and whether this run may carry on from it."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.files.keys import load_key
from boostdrill.generator.commands.exams.papers import Paper, stored_papers
from boostdrill.generator.commands.exams.plan import Plan
from boostdrill.generator.formats import SHEETS


class Folder(NamedTuple):
    papers: list[Paper]
    seed: str | None = None
    format_name: str = "pdf"
    figures: bool = False
    discarded: Sequence[Paper] = ()
    """The papers that a forced run deals again."""


def open_folder(
    key_path: Path, plan: Plan, seed: str | None, has_roster: bool | None, force: bool
) -> Folder:
    """With `force`, a change to the problems leaves no papers, and any other keeps them all."""
    if not key_path.exists():
        return Folder([])
    key, record = load_key(key_path), plan.record()
    try:
        look = key["written"]
        found = Folder(stored_papers(key), str(key["seed"]), look["format"], look["figures"])
        reprints, redraws = (_changes(key["plan"][k], record[k]) for k in ("look", "problems"))
        size = key["plan"]["problems"]["the number of questions"]
        if found.format_name not in SHEETS or {len(p.entries) for p in found.papers} != {size}:
            raise KeyError
    except (KeyError, TypeError, AttributeError) as error:
        if force:
            return Folder([])
        raise InputError(
            f"{key_path} is not an exam's whole key. Choose another folder."
        ) from error
    if seed not in (None, found.seed):
        redraws.append("the seed is another")
    if has_roster not in (None, bool(key["students"])):
        redraws.append(f"it was written {'with --copies' if has_roster else 'for a roster'}")
    if (redraws or reprints) and not force:
        effect = "deal new problems" if redraws else "write all papers again with the same problems"
        raise InputError(
            f"{key_path.parent} holds an exam whose plan or options have changed: "
            f"{'; '.join([*redraws, *reprints][:3])}. "
            f"Choose another folder, or add --force to {effect}."
        )
    return found._replace(papers=[], discarded=found.papers) if redraws else found


def _changes(before: Mapping[str, Any], now: Mapping[str, Any]) -> list[str]:
    return [
        f"{name} was {_shown(before.get(name))} and is now {_shown(now.get(name))}"
        for name in {**before, **now}
        if before.get(name) != now.get(name)
    ]


def _shown(value: object) -> str:
    text = "not set" if value is None else json.dumps(value, ensure_ascii=False)
    return text if len(text) < 60 else f"{text[:56]}..."
