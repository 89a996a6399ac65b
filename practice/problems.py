"""Problems by their codes, which are all the state that the server needs."""

from __future__ import annotations

import secrets
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from importlib import import_module
from time import process_time
from typing import Any, NamedTuple

from boostdrill.answer_keys import checks
from boostdrill.answer_keys.errors import InputError
from boostdrill.generator.conventions import DEFAULT, Conventions
from boostdrill.generator.dice import Dice
from boostdrill.generator.engine import catalogue
from boostdrill.generator.engine.drawing import PoolTooSmall, Request, draw_questions
from boostdrill.generator.engine.question import Question
from boostdrill.generator.figures import Figure

# CPU seconds. Every trap is possible at `standard`; at another level it may never come.
_PATIENCE_AT_STANDARD, _PATIENCE_ELSEWHERE = 1.0, 0.1
_DRAWS_FOR_A_CODE = 20


class ProblemSpec(NamedTuple):
    family: str
    level: str
    trap: str | None = None
    conventions: Conventions = DEFAULT


class _OutOfPatience(Exception):
    pass


@lru_cache(maxsize=1024)
def open_question(code: str) -> Question:
    """The question behind a code, once the independent checker has agreed with its key."""
    question = Question.from_code(code)
    question.checked_entry()
    return question


def load_families() -> None:
    """Import now what the first student would otherwise wait for."""
    import_module("sympy.polys.matrices")
    for name in catalogue.family_names():
        catalogue.family(name)
        if name not in catalogue.own_families:
            checks.built_in(name)


def new_code(spec: ProblemSpec) -> str:
    """A trap that will not come at this level is tried at `standard`, and then given up."""
    name, level, trap, conventions = spec
    request = Request(catalogue.family(name), level, None, conventions)
    for tried in dict.fromkeys((level, "standard") if trap else ()):
        seconds = _PATIENCE_AT_STANDARD if tried == "standard" else _PATIENCE_ELSEWHERE
        with suppress(_OutOfPatience, PoolTooSmall):
            if code := _draw_within(request._replace(level=tried, trap=trap), seconds).code:
                return code
    for question in draw_questions(request, secrets.token_hex(16), _DRAWS_FOR_A_CODE):
        if question.code:
            return question.code
    raise InputError(f"The {level} problems of {name} are too large for a code, and so for a page.")


def _draw_within(request: Request, seconds: float) -> Question:
    deadline = process_time() + seconds

    def draw(dice: Dice) -> Any:
        if process_time() > deadline:
            raise _OutOfPatience
        return request.family.draw(dice)

    hurried = request._replace(family=replace(request.family, draw=draw))
    return next(draw_questions(hurried, secrets.token_hex(16), 1))


def load_plotting() -> None:
    import_module("boostdrill.generator.formats.figure_images")


def figure_svg(figure: Figure) -> bytes:
    from boostdrill.generator.formats.figure_images import image

    return image(figure, "svg")
