"""Deal each new paper its problems. Papers that exist already are only looked at."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple, TypeAlias

from boostdrill.answer_keys.errors import at
from boostdrill.generator.commands.exams.avoiding import Avoided, concepts, statements
from boostdrill.generator.commands.exams.folder import Folder
from boostdrill.generator.commands.exams.papers import Entry, Paper, problem_of
from boostdrill.generator.commands.exams.plan import MOST_QUESTIONS, Plan
from boostdrill.generator.commands.exams.slots import Shape, Slot, shape_of
from boostdrill.generator.conventions import Conventions
from boostdrill.generator.engine.drawing import Labeller
from boostdrill.generator.engine.question import checked_entries, question_from_entry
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
    avoided: Avoided


def deal(plan: Plan, folder: Folder, new: Sequence[Paper], progress: Progress) -> None:
    """Fill the entries of the new papers."""
    if not new:
        return
    seed, stored = folder.seeds[-1], folder.papers
    # Late papers come from a stream of their own, with spares to pass over what is dealt already.
    size = len({paper.version or paper.id for paper in new}) + min(len(stored), _MOST_SPARES)
    wanted = [
        _Wanted(n, slot, plan.conventions, f"{seed}/{n}/{len(stored)}", size, folder.avoided)
        for n, slot in enumerate(plan.slots, 1)
    ]
    pools = parallel_map(_pool, wanted, worthwhile=_FEWEST_FOR_WORKERS // size)
    labeller = Labeller(seed, [e["label"] for p in (*stored, *folder.discarded) for e in p.entries])
    for (number, slot, *_), pool in zip(wanted, progress(pools, len(wanted)), strict=True):
        dealt = {paper.version or paper.id: paper.entries[number - 1] for paper in stored}
        earlier = list(dealt.values())
        is_fixed = (slot.same or slot.own) and earlier
        queue = deque(earlier[:1] if is_fixed else _least_used_first(pool, earlier))
        for paper in new:
            if (which := paper.version or paper.id) not in dealt:
                dealt[which] = _next_for(paper, queue, len(slot.families) > 1)
            entry = dealt[which]
            owner = {"student": paper.id} if paper.student else {"student": None, "paper": paper.id}
            label = labeller.label(f"{paper.id}/{number}/{problem_of(entry)}/{_answers(entry)}")
            paper.entries.append(entry | owner | {"label": label, "number": number})


def _pool(wanted: _Wanted) -> list[Entry]:
    number, slot, conventions, seed, size, avoided = wanted
    with at(f"Question {number}"):
        return checked_entries(slot.questions(conventions, seed, size, avoided))


def _answers(entry: Entry) -> tuple[str, ...]:
    return tuple([part["answer"] for part in entry["parts"]])


def _least_used_first(pool: list[Entry], dealt: Sequence[Entry]) -> list[Entry]:
    problems, answers = Counter(map(problem_of, dealt)), Counter(map(_answers, dealt))
    return sorted(pool, key=lambda entry: (problems[problem_of(entry)], answers[_answers(entry)]))


def _next_for(paper: Paper, queue: deque[Entry], has_choice: bool) -> Entry:
    """The first in line that least repeats what the paper holds. It then goes to the back."""
    met = concepts(number for entry in paper.entries for number in statements(entry))

    def repeats(entry: Entry) -> tuple[bool, int, bool]:
        held = [other["problem"] for other in paper.entries if other["family"] == entry["family"]]
        shared = len(met & concepts(statements(entry)))
        return entry["problem"] in held, shared, has_choice and bool(held)

    entry = queue[0]
    if any(repeats(entry)):
        entry = min(islice(queue, MOST_QUESTIONS), key=repeats)
    queue.remove(entry)
    queue.append(entry)
    return entry


def apply_marking(plan: Plan, folder: Folder, papers: Sequence[Paper]) -> None:
    """Give the papers the plan's marking settings, its points and its own questions' words."""
    conventions = plan.conventions.changed()
    for index, slot in enumerate(plan.slots):
        # Until the plan changes them, points stay as they were dealt, by whichever release.
        kept = [] if index + 1 in folder.revised else [p.entries[index] for p in folder.papers]
        worth = {shape_of(e): {p["name"]: p["points"] for p in e["parts"]} for e in kept}
        for entry in [paper.entries[index] for paper in papers]:
            if slot.own:
                entry |= {name: slot.own[name] for name in ("own", "parts")}
            if entry.get("conventions", {}) != conventions:
                entry["conventions"] = conventions
                entry["code"] = question_from_entry(entry).code  # This checks the answers too.
            if (shape := shape_of(entry)) not in worth:
                worth[shape] = _points(slot, shape, worth if kept else {})
            entry["parts"] = [p | {"points": worth[shape][p["name"]]} for p in entry["parts"]]


def _points(slot: Slot, shape: Shape, dealt: dict[Shape, dict[str, float]]) -> dict[str, float]:
    """Older releases shared a total evenly, and a late paper follows the others in that."""
    is_even = any(
        len({*points.values()}) == 1 and points != slot.part_points(other)
        for other, points in dealt.items()
    )
    if is_even and isinstance(slot.points, int | float):
        return dict.fromkeys(shape[1:], slot.points / len(shape[1:]))
    return slot.part_points(shape)
