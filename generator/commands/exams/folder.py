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
from boostdrill.generator.engine.sets import seed_or_secret
from boostdrill.generator.formats import SHEETS

# With any other convention changed, a printed question could have another answer.
_HARMLESS_CONVENTIONS = ("follow_through", "imprecise", "numbers")
_REDEAL = "add --redeal to deal new problems with new labels, which must all be printed again"


class Folder(NamedTuple):
    papers: list[Paper]
    seeds: list[str]
    """Of each deal that the folder has had. The last is that of its papers."""
    format_name: str = "pdf"
    figures: bool = False
    discarded: Sequence[Paper] = ()
    """The papers that --redeal replaces."""

    def redealt(self, seed: str | None) -> Folder:
        """Even a seed that was used before gives other problems and labels."""
        fresh = f"{seed}/deal-{len(self.seeds) + 1}" if seed in self.seeds else seed_or_secret(seed)
        return self._replace(papers=[], seeds=[*self.seeds, fresh], discarded=self.papers)


def open_folder(
    key_path: Path,
    plan: Plan,
    seed: str | None,
    has_roster: bool | None,
    *,
    force: bool,
    redeal: bool,
) -> Folder:
    """Only `redeal` gives up the papers that are there."""
    folder = key_path.parent
    if not key_path.exists():
        if not redeal and any(path.is_file() for path in folder.glob("papers/*")):
            raise InputError(
                f"{folder} has papers but no {key_path.name}. Put the key back, or {_REDEAL}."
            )
        return Folder([], [seed_or_secret(seed)])
    try:
        found, settings = _stored(key_path)
    except InputError as error:
        if redeal:
            return Folder([], [seed_or_secret(seed)])
        raise InputError(f"{error} Choose another folder, or {_REDEAL}.") from error
    if redeal:
        return found.redealt(seed)
    record = plan.record()
    changes = _changes(settings, record["problems"] | record["look"])
    harmless = {*record["look"], *_HARMLESS_CONVENTIONS}
    redraws = [change for name, change in changes.items() if name not in harmless]
    if seed not in (None, found.seeds[-1], found.seeds[-1].rpartition("/deal-")[0] or None):
        redraws.append("the seed is another")
    if has_roster not in (None, bool(found.papers[0].student)):
        redraws.append(f"it was written {'with --copies' if has_roster else 'for a roster'}")
    if redraws:
        raise InputError(
            f"The papers in {folder} are dealt, and this change needs other problems or answers: "
            f"{'; '.join(redraws[:3])}. Undo it, choose another folder, or {_REDEAL}."
        )
    if changes and not force:
        raise InputError(
            f"The plan of the exam in {folder} has changed: {'; '.join([*changes.values()][:3])}. "
            "Add --force to write all papers again with the same problems and labels."
        )
    return found


def _stored(key_path: Path) -> tuple[Folder, dict[str, Any]]:
    """The folder as its key describes it, and the settings of its plan."""
    key = load_key(key_path)
    try:
        seeds, look = [*key.get("earlier_seeds", ()), str(key["seed"])], key["written"]
        found = Folder(stored_papers(key), seeds, look["format"], look["figures"])
        settings = key["plan"]["problems"] | key["plan"]["look"]
        size = settings["the number of questions"]
        if found.format_name not in SHEETS or {len(p.entries) for p in found.papers} != {size}:
            raise KeyError
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{key_path} is not an exam's whole key.") from error
    return found, settings


def _changes(before: Mapping[str, Any], now: Mapping[str, Any]) -> dict[str, str]:
    return {
        name: f"{name} was {_shown(before.get(name))} and is now {_shown(now.get(name))}"
        for name in {**before, **now}
        if before.get(name) != now.get(name)
    }


def _shown(value: object) -> str:
    text = "not set" if value is None else json.dumps(value, ensure_ascii=False)
    return text if len(text) < 60 else f"{text[:56]}..."
