"""What an earlier run left in an exam's folder, and whether this run may carry on from it."""

from __future__ import annotations

import json
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.files.keys import key_bytes, load_key
from boostdrill.generator.commands.exams.avoiding import Avoided
from boostdrill.generator.commands.exams.papers import Paper, problem_of, stored_papers
from boostdrill.generator.commands.exams.plan import Held, Plan
from boostdrill.generator.commands.exams.revisions import other_problem
from boostdrill.generator.engine.sets import seed_or_secret
from boostdrill.generator.formats import SHEETS
from boostdrill.generator.words.templating import style_in_use

# With any other convention changed, a printed question could have another answer.
_HARMLESS_CONVENTIONS = ("follow_through", "imprecise", "numbers")
_TEMPLATES = "--templates"
_REDEAL = "add --redeal to deal new problems with new labels, which must all be printed again"
_AFTER_THE_EXAM = (
    " If the exam has been sat, keep its key: gradebook can set that part's points or drop it."
)


class Folder(NamedTuple):
    papers: list[Paper]
    seeds: list[str]
    """Of each deal that the folder has had. The last is that of its papers."""
    format_name: str = "pdf"
    figures: bool = False
    copies: int | None = None
    """How many versions a roster's papers come in."""
    avoided: Avoided = Avoided()
    settings: Mapping[str, Any] = {}
    """Of the plan that the papers were written from."""
    held: Mapping[int, Held] = {}
    discarded: Sequence[Paper] = ()
    """The papers that --redeal replaces."""
    revised: Collection[int] = ()
    """The questions to which the plan now gives other points or words."""

    def redealt(self, seed: str | None) -> Folder:
        """Even a seed that was used before gives other problems and labels."""
        fresh = f"{seed}/deal-{len(self.seeds) + 1}" if seed in self.seeds else seed_or_secret(seed)
        return self._replace(papers=[], seeds=[*self.seeds, fresh], discarded=self.papers)

    def key(self, plan: Plan, papers: Sequence[Paper]) -> bytes:
        avoided = {name: sorted(values) for name, values in self.avoided._asdict().items()}
        return key_bytes(
            self.seeds[-1],
            [entry for paper in papers for entry in paper.entries],
            title=plan.title,
            students=[paper.student_entry() for paper in papers if paper.student],
            plan=plan.record(),
            style=style_in_use()._replace(paper=plan.paper).record(),
            written={"format": self.format_name, "figures": self.figures, "copies": self.copies},
            files={paper.id: paper.stem for paper in papers},
            earlier_seeds=self.seeds[:-1],
            **({"avoided": avoided} if self.avoided.problems else {}),
        )


def open_folder(key_path: Path, seed: str | None, *, redeal: bool) -> Folder:
    """Only `redeal` gives up the papers that are there."""
    folder = key_path.parent
    if not key_path.exists():
        if not redeal and any(path.is_file() for path in folder.glob("papers/*")):
            raise InputError(
                f"{folder} has papers but no {key_path.name}. Put the key back, or {_REDEAL}."
            )
        return Folder([], [seed_or_secret(seed)])
    try:
        found = _stored(key_path)
    except InputError as error:
        if redeal:
            return Folder([], [seed_or_secret(seed)])
        raise InputError(f"{error} Choose another folder, or {_REDEAL}.") from error
    return found.redealt(seed) if redeal else found


class Asked(NamedTuple):
    """The options that decide which problems are dealt."""

    seed: str | None
    has_roster: bool
    copies: int | None
    avoided: Avoided


def carried_on(found: Folder, output: Path, plan: Plan, asked: Asked, *, force: bool) -> Folder:
    """Refuses any change that the dealt papers cannot take."""
    now = found._replace(avoided=found.avoided.joined(asked.avoided))
    if not found.papers:
        return now
    record = plan.record()
    # Older keys do not name their templates.
    style = (
        {_TEMPLATES: style_in_use().record()["templates"]} if _TEMPLATES in found.settings else {}
    )
    changes = _changes(found.settings, record["problems"] | record["look"] | style)
    harmless = {_TEMPLATES, *record["look"], *_HARMLESS_CONVENTIONS}
    redraws = [change for name, change in changes.items() if name not in harmless]
    revised = set()
    for number, (slot, entry) in enumerate(
        zip(plan.slots, found.papers[0].entries, strict=False), 1
    ):
        if slot.own and "own" in entry and slot.own["own"] != entry["own"]:
            changes[f"question {number}"] = f"question {number} was edited"
            redraws += [
                f"question {number}'s {c}" for c in other_problem(entry["own"], slot.own["own"])
            ]
        if changes.keys() & {f"question {number}", f"question {number}'s points"}:
            revised.add(number)
    if redraws := redraws + _other_options(found, asked):
        is_correction = any("another answer" in change for change in redraws)
        raise InputError(
            f"The papers in {output} are dealt, and this change needs other problems or answers: "
            f"{'; '.join(redraws[:3])}. Undo it, choose another folder, or {_REDEAL}."
            + _AFTER_THE_EXAM
            * is_correction
        )
    if changes and not force:
        raise InputError(
            f"The plan of the exam in {output} has changed: {'; '.join([*changes.values()][:3])}. "
            "Add --force to write all papers again with the same problems and labels."
        )
    return now._replace(revised=revised)


def _other_options(found: Folder, asked: Asked) -> list[str]:
    seed, first = found.seeds[-1], found.papers[0]
    drawn = (entry for paper in found.papers for entry in paper.entries if "own" not in entry)
    causes = {
        "the seed is another": asked.seed not in (None, seed, seed.rpartition("/deal-")[0] or None),
        "it was written with --copies and no roster": asked.has_roster and not first.student,
        "each student has problems of their own": asked.copies
        and first.student
        and not found.copies,
        f"it has {found.copies} versions": found.copies
        and asked.copies not in (None, found.copies),
        "they share problems with a key to avoid": any(map(asked.avoided.holds, drawn)),
    }
    return [cause for cause, applies in causes.items() if applies]


def _stored(key_path: Path) -> Folder:
    key = load_key(key_path)
    try:
        seeds, look = [*key.get("earlier_seeds", ()), str(key["seed"])], key["written"]
        papers, settings = stored_papers(key), key["plan"]["problems"] | key["plan"]["look"]
        settings |= {_TEMPLATES: key["style"]["templates"]} if "style" in key else {}
        size = settings["the number of questions"]
        if look["format"] not in SHEETS or {len(paper.entries) for paper in papers} != {size}:
            raise KeyError
        held = {}
        for number in range(1, size + 1):
            digest = settings.get(f"question {number}'s problem file")
            if (source := key["plan"].get("sources", {}).get(str(number))) or digest:
                entries = [paper.entries[number - 1] for paper in papers]
                distinct = {problem_of(e): e for e in entries}
                held[number] = Held(list(distinct.values()), digest, source)
        avoided = Avoided(**{k: frozenset(v) for k, v in key.get("avoided", {}).items()})
        pages = look["format"], look["figures"], look.get("copies")
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{key_path} is not an exam's whole key.") from error
    return Folder(papers, seeds, *pages, avoided, settings, held)


def _changes(before: Mapping[str, Any], now: Mapping[str, Any]) -> dict[str, str]:
    return {
        name: f"{name} was {_shown(before.get(name))} and is now {_shown(now.get(name))}"
        for name in {**before, **now}
        if before.get(name) != now.get(name)
    }


def _shown(value: object) -> str:
    text = "not set" if value is None else json.dumps(value, ensure_ascii=False)
    return text if len(text) < 60 else f"{text[:56]}..."
