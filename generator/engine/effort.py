"""How long a question takes, and how its effort and its points divide among its parts.

A step is one number that the worked solution writes down. The steps are counted on a fixed sample
of the family, in the packaged templates, so every paper and every run gets the same figures.
"""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from functools import cache
from statistics import fmean
from typing import Any, NamedTuple

import jinja2

from boostdrill.answer_keys.errors import InputError
from boostdrill.generator.conventions import LEVELS, Conventions
from boostdrill.generator.engine import catalogue
from boostdrill.generator.engine.chosen_parts import needs
from boostdrill.generator.engine.drawing import (
    Request,
    draw_questions,
    fixed_sample,
    sampled_outline,
)
from boostdrill.generator.engine.question import Question
from boostdrill.generator.engine.reworking import numbers_in
from boostdrill.generator.family import Family
from boostdrill.generator.words.chosen_wording import MATH, sections
from boostdrill.generator.words.templating import PACKAGED, environment, own_templates
from boostdrill.generator.words.wording import Wording

_MINUTES_A_STEP, _MINUTES_A_PART, _MINUTES_TO_READ = 5 / 60, 20 / 60, 1
_SAMPLE = 6
_STEPS_IF_UNKNOWN = 20
_NO_STEP = re.compile(r"[_^](\{[^}]*\}|\d)|\\approx *-?[\d.]+")  # Indices, powers and roundings.
_NUMBER = re.compile(r"\d+(?:\.\d+)?")


@cache
def typical(request: Request) -> Question:
    """A question like those that the request draws: `minutes(typical(Request(family, level)))`."""
    return next(draw_questions(request._replace(even=True), "effort", 1))


def part_minutes(question: Question) -> dict[str, float]:
    """The minutes of each part that a drawn question asks, by name and in order.

    A skipped part counts towards the first part that needs it. An instructor's problem with more
    data than the family draws takes longer in proportion.
    """
    counted = _counted(question.family, question.level, question.conventions)
    scale = max(1, _size(question) / counted.size) if counted.size else 1
    return {name: scale * time for name, time in _usual_minutes(question).items()}


def minutes(question: Question) -> int:
    """The whole question, with the time to read it, rounded."""
    return round(_MINUTES_TO_READ + sum(part_minutes(question).values()))


def shares(question: Question) -> dict[str, float]:
    """Each part's share of the effort. They add up to 1."""
    each = _usual_minutes(question)
    return {name: time / sum(each.values()) for name, time in each.items()}


def split_points(total: float, efforts: Mapping[str, float]) -> dict[str, float]:
    """`split_points(10, shares(question))`: whole points if each comes within half a point of its
    share, and otherwise half points."""
    if total * 2 < len(efforts):
        raise InputError(
            f"A total of {total:g} is too small for {len(efforts)} parts, as each needs half a point. "
            f"Give at least {len(efforts) / 2:g}, or choose fewer parts."
        )
    if total * 2 % 1:
        raise InputError(
            f"A total of {total:g} cannot be split into whole or half points. "
            "Round it, or give each part its own points."
        )
    exact = {name: total * effort / sum(efforts.values()) for name, effort in efforts.items()}
    if total % 1 == 0 and total >= len(exact):
        whole = _apportioned(int(total), exact)
        if all(abs(whole[name] - exact[name]) < 0.499 for name in exact):
            return dict(whole)
    halves = _apportioned(int(2 * total), {name: 2 * share for name, share in exact.items()})
    return {name: count / 2 if count % 2 else count // 2 for name, count in halves.items()}


def _apportioned(total: int, exact: Mapping[str, float]) -> dict[str, int]:
    """At least 1 each, and as near to the exact shares as whole numbers come."""
    units = {name: max(1, int(share)) for name, share in exact.items()}
    while spare := total - sum(units.values()):
        if spare > 0:
            units[max(units, key=lambda name: exact[name] - units[name])] += 1
        else:
            richer = [name for name in reversed(units) if units[name] > 1]
            units[min(richer, key=lambda name: exact[name] - units[name])] -= 1
    return units


class _Counted(NamedTuple):
    steps: Mapping[str, float]
    needs: Mapping[str, list[str]]
    size: int


def _usual_minutes(question: Question) -> dict[str, float]:
    def found(name: str) -> tuple[float, list[str]]:
        """A trap may bring in a part that only another level usually asks."""
        for level in (question.level, *LEVELS):
            counted = _counted(question.family, level, question.conventions)
            if name in counted.steps:
                return counted.steps[name], counted.needs[name]
        return _STEPS_IF_UNKNOWN, []

    unpaid = [part.name for part in question.work.parts]
    times = {}
    for part in question.parts:
        worked = [name for name in unpaid if name == part.name or name in found(part.name)[1]]
        unpaid = [name for name in unpaid if name not in worked]
        times[part.name] = _MINUTES_A_PART + _MINUTES_A_STEP * sum(found(n)[0] for n in worked)
    return times


def _counted(family: Family[Any], level: str, conventions: Conventions) -> _Counted:
    if stored := catalogue.stored_sample(family, level, conventions):
        return _Counted(**stored["effort"])
    return _sampled(Request(family, level, None, conventions))


def sample_to_store(name: str, level: str) -> dict[str, Any]:
    request = Request(catalogue.family(name), level)
    return {"outline": sampled_outline(request), "effort": _sampled(request)._asdict()}


def store_samples() -> None:
    lines = [
        f'"{name} {level}": {json.dumps(sample_to_store(name, level))}'
        for name in catalogue.family_names()
        for level in LEVELS
    ]
    catalogue.SAMPLES.write_text("{\n" + ",\n".join(lines) + "\n}\n")


@cache
def _sampled(request: Request) -> _Counted:
    sample = fixed_sample(request, _SAMPLE)
    steps: dict[str, list[float]] = {}
    needed: dict[str, set[str]] = {}
    for question in sample:
        words, follows = _counting_words(question), needs(question)
        shown = _steps_shown(words.solution, [part.name for part in question.parts])
        for part in question.parts:
            steps.setdefault(part.name, []).append(
                _stated_steps(words.for_part("steps", part), shown[part.name], request.family)
            )
            earlier = follows[part.name] | set(words.for_part("needs", part).split())
            needed.setdefault(part.name, set()).update(
                earlier, *[needed.get(name, ()) for name in earlier]
            )
    means = {name: fmean(counts) for name, counts in steps.items()}
    listed = {name: sorted(earlier) for name, earlier in needed.items()}
    return _Counted(means, listed, max(map(_size, sample), default=0))


def _steps_shown(solution: str, names: Sequence[str]) -> dict[str, float]:
    shown = dict.fromkeys(names, 0.0)
    for parts, text in sections(solution, list(names)):
        formulas = _NO_STEP.sub("", " ".join(MATH.findall(text)))
        for name in parts:
            shown[name] += len(_NUMBER.findall(formulas)) / len(parts)
    return shown


def _stated_steps(stated: str, shown: float, family: Family[Any]) -> float:
    if stated and not stated.isdecimal():
        raise InputError(
            f"A steps_ block of {family.name} must hold a whole number, not {stated!r}."
        )
    return int(stated) if stated else shown


def _size(question: Question) -> int:
    return len(list(numbers_in(tuple(question.problem), 1)))


def _counting_words(question: Question) -> Wording:
    is_own = f"families/{question.family.name}.md.j2" in own_templates
    return (Wording if is_own else _Packaged)(question.family, question.problem, question.work)


class _Packaged(Wording):
    """Rewording a copied template must not move an exam's points."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._source = _packaged().get_template(self._file)

    def _said(self, file: str, block: str, values: Mapping[str, Any]) -> str:
        context = self._source.new_context({**self._public, **values})
        return "".join(self._source.blocks[block](context)).strip()


@cache
def _packaged() -> jinja2.Environment:
    packaged = environment().overlay(loader=jinja2.FileSystemLoader(PACKAGED))
    packaged.globals = {**packaged.globals}
    packaged.globals["say"] = packaged.get_template("phrases.md.j2").module
    return packaged
