"""Deal each new paper its problems. Papers that exist already are only looked at."""

from __future__ import annotations

import json
from collections import Counter, deque
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

from boostdrill.answer_keys.errors import at
from boostdrill.generator.commands.exams.folder import Folder
from boostdrill.generator.commands.exams.papers import Entry, Paper
from boostdrill.generator.commands.exams.plan import Plan, Slot
from boostdrill.generator.conventions import Conventions
from boostdrill.generator.engine import catalogue, sets
from boostdrill.generator.engine.drawing import Labeller, PoolTooSmall, Request, draw_questions
from boostdrill.generator.engine.question import Question
from boostdrill.generator.engine.workers import parallel_map

Progress: TypeAlias = Callable[[Iterable[Any], int], Iterable[Any]]

_MOST_SPARES = 50
_FEWEST_FOR_WORKERS = 500


class _Wanted(NamedTuple):
    number: int
    slot: Slot
    conventions: Conventions
    seed: str
    size: int


def deal(plan: Plan, folder: Folder, new: Sequence[Paper], progress: Progress) -> None:
    """Fill the entries of the new papers."""
    if not new:
        return
    seed, stored = folder.seeds[-1], folder.papers
    # Late papers come from a stream of their own, with spares to pass over what is dealt already.
    size = len(new) + min(len(stored), _MOST_SPARES)
    wanted = [
        _Wanted(number, slot, plan.conventions, f"{seed}/{number}/{len(stored)}", size)
        for number, slot in enumerate(plan.slots, 1)
    ]
    pools = parallel_map(_pool, wanted, worthwhile=_FEWEST_FOR_WORKERS // size)
    labeller = Labeller(seed, [e["label"] for p in (*stored, *folder.discarded) for e in p.entries])
    for (number, slot, *_), pool in zip(wanted, progress(pools, len(wanted)), strict=True):
        dealt = [paper.entries[number - 1] for paper in stored]
        queue = deque(dealt[:1] if slot.same and dealt else _least_used_first(pool, dealt))
        for paper in new:
            entry = _next_for(paper, queue)
            owner = {"student": paper.id} if paper.student else {"student": None, "paper": paper.id}
            label = labeller.label(f"{paper.id}/{number}/{_problem(entry)}/{_answers(entry)}")
            paper.entries.append(entry | owner | {"label": label, "number": number})


def _pool(wanted: _Wanted) -> list[Entry]:
    number, slot, conventions, seed, size = wanted
    with at(f"Question {number}"):
        if slot.source:
            names = [slot.family] if slot.family else []
            questions = sets.own_questions(names, slot.source, slot.level, conventions)
            return list(map(Question.checked_entry, questions))[: 1 if slot.same else None]
        assert slot.family
        request = Request(catalogue.family(slot.family), slot.level, slot.trap, conventions, True)
        return _drawn(request, seed, 1 if slot.same else size)


def _drawn(request: Request, seed: str, size: int) -> list[Entry]:
    """`size` problems, or as many as there are."""
    entries = []
    try:
        for question in draw_questions(request, seed, size, or_all=True):
            entries.append(question.checked_entry())
    except PoolTooSmall:
        if not entries:
            raise
    return entries


def _problem(entry: Entry) -> str:
    return json.dumps([entry["family"], entry["problem"]])


def _answers(entry: Entry) -> tuple[str, ...]:
    return tuple([part["answer"] for part in entry["parts"]])


def _least_used_first(pool: list[Entry], dealt: Sequence[Entry]) -> list[Entry]:
    problems, answers = Counter(map(_problem, dealt)), Counter(map(_answers, dealt))
    return sorted(pool, key=lambda entry: (problems[_problem(entry)], answers[_answers(entry)]))


def _next_for(paper: Paper, queue: deque[Entry]) -> Entry:
    """The first in line that the paper does not hold already. It then goes to the back."""
    held = set(map(_problem, paper.entries))
    index = next((i for i, entry in enumerate(queue) if _problem(entry) not in held), 0)
    entry = queue[index]
    del queue[index]
    queue.append(entry)
    return entry


def apply_marking(plan: Plan, papers: Iterable[Paper]) -> None:
    """Give the papers the plan's marking settings, and spread a question's points over its parts."""
    conventions = plan.conventions.changed()
    for paper in papers:
        for slot, entry in zip(plan.slots, paper.entries, strict=True):
            if entry.get("conventions", {}) != conventions:
                entry["conventions"] = conventions
                entry["code"] = Question.from_entry(entry).code  # This checks the answers too.
            share = slot.points / len(entry["parts"]) if slot.points else 1.0
            points = int(share) if share.is_integer() else share
            entry["parts"] = [part | {"points": points} for part in entry["parts"]]


def _size(data: object) -> int:
    """How many values a problem holds."""
    if isinstance(data, dict):
        return _size(list(data.values()))
    return sum(map(_size, data)) if isinstance(data, list) else 1


def remarks(plan: Plan, papers: Sequence[Paper]) -> list[str]:
    """What the instructor would not expect of the problems dealt."""
    messages = []
    for number, slot in enumerate(plan.slots, 1):
        entries = [paper.entries[number - 1] for paper in papers]
        distinct = len(set(map(_problem, entries)))
        if distinct < len(papers) and not slot.same:
            messages.append(
                f"Question {number} has {distinct:,} different problem{'s' * (distinct > 1)} "
                f"for {len(papers):,} papers, so some papers share one."
            )
        if len({(len(entry["parts"]), _size(entry["problem"])) for entry in entries}) > 1:
            messages.append(
                f"Question {number} is larger on some papers than on others. "
                "With same = true it would be equal for all."
            )
        if not all(entry["checked"] for entry in entries):
            messages.append(f"Question {number} is not checked: its family supplies no check.")
    return messages
