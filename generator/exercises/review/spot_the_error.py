"""A worked solution with one planted mistake: find the first wrong line, and mend it."""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from itertools import count
from typing import Any, TypeAlias, get_args
from weakref import WeakKeyDictionary

from boostdrill.answer_keys.policy import passes_for
from boostdrill.generator.conventions import DEFAULT, Conventions
from boostdrill.generator.exercises.review import _scripts_course, _scripts_linear
from boostdrill.generator.exercises.review._script import Problem, ScenarioName, Script, Slip
from boostdrill.generator.exercises.review._topics import topics_at
from boostdrill.generator.family import Dice, Unsuitable, Work

Lines: TypeAlias = Sequence[Mapping[str, Any]]

METHOD = "spot-the-error"
MISTAKES = (*get_args(Slip), "carried-error")
SCENARIOS = _scripts_linear.SCENARIOS | _scripts_course.SCENARIOS
LINES = {"easy": 4, "standard": 5, "hard": 6}
_LARGEST_DENOMINATOR = {"easy": 12, "standard": 48, "hard": 120}
_LARGEST_NUMERATOR = 999
_MOST_OBSERVATIONS = 12
_TRIES = 40

_decks: WeakKeyDictionary[Dice, dict[int, list[Slip]]] = WeakKeyDictionary()


# Each of a student's mistakes works the same problem again.
@lru_cache(maxsize=8)
def written(p: Problem, conventions: Conventions, *, planted: bool) -> Script | None:
    """The script, or None if it runs into a dead end."""
    script = Script(p, conventions, planted=planted)
    try:
        SCENARIOS[p.scenario].write(p, script)
    except (ArithmeticError, LookupError, ValueError):
        return None
    return script


@cache
def places(scenario: ScenarioName) -> list[tuple[int, Any]]:
    """Each line's slips. They are the same on all data, so any script shows them."""
    problems = (SCENARIOS[scenario].draw(Dice(str(seed), "standard")) for seed in count())
    scripts = (written(p, DEFAULT, planted=False) for p in problems)
    return list(dict.fromkeys(next(filter(None, scripts)).places))


def _is_readable(script: Script | None, level: str) -> bool:
    return script is not None and all(
        line["value"]
        and line["value"].denominator <= _LARGEST_DENOMINATOR[level]
        and abs(line["value"].numerator) <= _LARGEST_NUMERATOR
        for line in script.lines[: LINES[level]]
    )


def _shows_slip(p: Problem, conventions: Conventions) -> tuple[Lines, Lines] | None:
    """The right and the printed lines, if the slip changes the number that ends its line."""
    right, printed = (written(p, conventions, planted=planted) for planted in (False, True))
    if right is None or printed is None:
        return None
    wrong, key = (script.lines[p.planted_at - 1]["value"] for script in (printed, right))
    return None if passes_for(wrong, key) else (right.lines, printed.lines)


@cache
def _choices(
    level: str, trap: str | None, topics: tuple[str, ...]
) -> dict[int, dict[Slip, list[ScenarioName]]]:
    """By line and slip, the scenarios that can hold it there."""
    found: dict[int, dict[Slip, list[ScenarioName]]] = {}
    for name, scenario in SCENARIOS.items():
        if scenario.topic in topics_at(level, topics):
            for line, slip in places(name):
                if line <= LINES[level] and (trap == slip or trap not in get_args(Slip)):
                    found.setdefault(line, {}).setdefault(slip, []).append(name)
    return found


def _dealt(dice: Dice, line: int, slips: Sequence[Slip]) -> Slip:
    """Each line's slips come from a shuffled deck, so that a set seldom repeats one."""
    decks = _decks.setdefault(dice, {})
    if not decks.get(line):
        decks[line] = dice.shuffled(slips)
    return decks[line].pop()


def draw(dice: Dice) -> Problem:
    if not (choices := _choices(dice.level, dice.trap, dice.topics)):
        raise Unsuitable
    line = dice.pick(list(choices))
    slip = _dealt(dice, line, list(choices[line]))
    name = dice.pick(choices[line][slip])
    # Keeping the place while the data change stops awkward slips from being rare.
    for _ in range(_TRIES):
        p = SCENARIOS[name].draw(dice)._replace(planted_at=line, slip=slip)
        if _is_readable(written(p, DEFAULT, planted=False), dice.level) and _shows_slip(p, DEFAULT):
            return p
    raise Unsuitable


def work(p: Problem, w: Work) -> None:
    last, at = LINES[w.level], p.planted_at
    w.need(
        len(p.y) <= _MOST_OBSERVATIONS, f"A script has at most {_MOST_OBSERVATIONS} observations."
    )
    w.need(0 < at <= last, f"At this level planted_at must be a line from 1 to {last}.")
    w.need((at, p.slip) in places(p.scenario), f"Line {at} of {p.scenario} cannot hold {p.slip}.")
    scripts = _shows_slip(p, w.conventions)
    w.need(scripts, f"These data do not suit {p.scenario}, or the slip changes nothing on them.")
    assert scripts
    right, printed = w.step("right", scripts[0][:last]), w.given("printed", scripts[1][:last])
    w.require(all(line["value"].denominator <= _LARGEST_NUMERATOR for line in printed))
    w.given("p", p)
    is_carried = at < last and printed[at]["value"] != right[at]["value"]
    w.ask(
        "line",
        f"line {at}",
        options=[f"line {k}" for k in range(1, last + 1)],
        carried_error=(lambda: f"line {at + 1}") if is_carried else None,
    )
    # There is no follow-through from another line, which could be "mended" by copying it.
    shared: dict[str, Any] = {p.slip.replace("-", "_"): lambda: printed[at - 1]["value"]}
    w.ask("mended", right[at - 1]["value"], **shared)
