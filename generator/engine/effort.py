"""How long a question takes, and how its effort and its points divide among its parts.

Every paper gets the same figures: they come from a fixed sample of the family, not from the problem.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from typing import Any

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.parts import entries
from boostdrill.generator.engine.drawing import Request, draw_questions
from boostdrill.generator.engine.question import Question


@cache
def typical(request: Request) -> Question:
    """A question like those that the request draws: `minutes(typical(Request(family, level)))`."""
    return next(draw_questions(request._replace(even=True), "effort", 1))


def part_minutes(question: Question) -> dict[str, float]:
    """The minutes of each part that a drawn question asks, by name and in order."""
    return {part.name: 2.0 + len(entries(part.answer)) for part in question.parts}


def minutes(question: Question) -> int:
    """The whole question, rounded."""
    return max(1, round(sum(part_minutes(question).values())))


def shares(question: Question) -> dict[str, float]:
    """Each part's share of the effort. They add up to 1."""
    each = part_minutes(question)
    return {name: time / sum(each.values()) for name, time in each.items()}


def split_points(total: float, efforts: Mapping[str, float]) -> dict[str, Any]:
    """`split_points(10, shares(question))`: whole points where they can follow the effort, else halves."""
    if total * 2 % 1:
        raise InputError(
            f"A total of {total:g} cannot be split into whole or half points. "
            "Round it, or give each part its own points."
        )
    if total * 2 < len(efforts):
        raise InputError(
            f"A total of {total:g} is too small for {len(efforts)} parts, as each needs half a point. "
            f"Give at least {len(efforts) / 2:g}, or choose fewer parts."
        )
    unit = 1 if total % 1 == 0 and total >= 1.5 * len(efforts) else 0.5
    units = dict.fromkeys(efforts, 1)
    for _ in range(int(total / unit) - len(efforts)):
        # Webster's method: more points in all never leave a part with fewer units.
        units[max(units, key=lambda name: efforts[name] / (units[name] + 0.5))] += 1
    points = {name: count * unit for name, count in units.items()}
    return {name: value if value % 1 else int(value) for name, value in points.items()}
