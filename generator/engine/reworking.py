"""Work a problem again: from a student's answers, with mistakes, or with one number wrong."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from math import lcm
from pathlib import Path
from typing import Any, TypeVar

from boostdrill.answer_keys.parts import Place, Slip, Value, mistake_name
from boostdrill.answer_keys.rationals import ONE, Q, Vec
from boostdrill.generator.engine.codes import Coded
from boostdrill.generator.work import Rework, Unsuitable, Wrong

T = TypeVar("T")
R = TypeVar("R", bound=Rework)

DEAD_ENDS = (Unsuitable, ArithmeticError, LookupError, ValueError)
"""What a wrong turn, or data that no family drew, may run into."""

_MOST_PLACES = 150
_bugs: ContextVar[dict[tuple[str, str], str] | None] = ContextVar("bugs", default=None)


class _NotingRun(Rework):
    """A run that notes its steps."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.noted: dict[str, list[Any]] = {}

    def step(self, name: str, value: T, /, **mistakes: Wrong) -> T:
        value = super().step(name, value, **mistakes)
        self.noted.setdefault(name, []).append(value)
        return value


class _StepSlipRun(Rework):
    """A run with a slip in one step."""

    slip: Slip
    _seen = 0

    def step(self, name: str, value: T, /, **mistakes: Wrong) -> T:
        value = self._mistaken(value, mistakes) if mistakes else value
        if name == (place := self.slip.place).name:
            self._seen += 1
            if self._seen == place.occurrence:
                value = replaced(value, place.path, self.slip.value)
        return value


class _MiscopiedRun(Rework):
    """A run on data that nobody has checked."""

    def need(self, condition: object, otherwise: str) -> None:
        if not condition and not (self.results and self._answers):
            raise Unsuitable


def rework(coded: Coded, answers: Mapping[str, Value], mistake: str | None = None) -> Rework:
    """All parts, from these answers, with this mistake made throughout."""
    made = {mistake: None} if mistake else {}
    work = Rework(coded.level, coded.conventions, answers, made)
    if not mistake or (bugs := _bugs.get()) is None:
        return _run(coded, work)
    try:
        coded.family.work(coded.problem, work)
    except Exception as error:
        if not isinstance(error, Unsuitable | ArithmeticError) and not _is_outside_domain(error):
            name, line = mistake_name(mistake), _line_of(error)
            cause = f"{type(error).__name__}: {error}"
            bugs.setdefault((name, line), f"the mistake {name} fails at {line}: {cause}")
    return work


@contextmanager
def bugs_in_mistakes() -> Iterator[Collection[str]]:
    """Gathers what the mistakes run into meanwhile, other than arithmetic that has no result."""
    bugs: dict[tuple[str, str], str] = {}
    token = _bugs.set(bugs)
    try:
        yield bugs.values()
    finally:
        _bugs.reset(token)


def _is_outside_domain(error: Exception) -> bool:
    """`math.log(0)` and its like raise a plain ValueError, in words that changed in Python 3.14."""
    return str(error).startswith(("math domain", "expected a positive", "expected a nonnegative"))


def _line_of(error: Exception) -> str:
    """The last line that ran in the family's own file, or in the steps that families share."""
    from traceback import extract_tb

    generator = Path(__file__).parents[1]
    lines = [(Path(frame.filename), frame.lineno) for frame in extract_tb(error.__traceback__)]
    lines = [(file, line) for file, line in lines if file.parent != generator / "engine"]
    own = [at for at in lines if at[0] == lines[0][0] or generator / "exercises" in at[0].parents]
    return "{}, line {}".format(*own[-1])


def _run(coded: Coded, work: R) -> R:
    try:
        coded.family.work(coded.problem, work)
    except DEAD_ENDS:
        return work  # The parts before the dead end still count.
    return work


class Reworker:
    """A question's solution, as the grader asks for it."""

    def __init__(self, coded: Coded, variants: Collection[str]) -> None:
        self._coded, self.variants = coded, variants

    def rework(
        self,
        answers: Mapping[str, Value],
        made: Mapping[str, str | None],
        last: str,
        slip: Slip | None = None,
    ) -> Rework:
        family, level, conventions, problem = self._coded
        setting = level, conventions, answers, made, last
        if not slip:
            return _run(self._coded, Rework(*setting))
        work: Rework
        if (place := slip.place).occurrence:
            work = _StepSlipRun(*setting)
            work.slip = slip
        else:
            field = replaced(getattr(problem, place.name), place.path, slip.value)
            problem, work = problem._replace(**{place.name: field}), _MiscopiedRun(*setting)
        try:
            family.work(problem, work)
        except Exception:  # No family promises to cope with a number that we made up.
            return work
        return work

    def places(
        self, answers: Mapping[str, Value], made: Mapping[str, str | None], last: str
    ) -> list[Place]:
        _, level, conventions, problem = self._coded
        run = _run(self._coded, _NotingRun(level, conventions, answers, made, last))
        steps = [(name, k, v) for name, same in run.noted.items() for k, v in enumerate(same, 1)]
        # A column of zeros, such as no current fit, is not printed and so is not copied.
        data = [(n, 0, v) for n, v in problem._asdict().items() if not isinstance(v, Vec) or any(v)]
        rows = next((len(field) for field in problem if isinstance(field, Vec)), 1)
        found = [
            Place(name, k, path, number, unit)
            for name, k, value in [*steps, *data]
            for path, number, unit in numbers_in(value, rows if k else 1)
        ]
        return found[:_MOST_PLACES]


def numbers_in(value: Any, rows: int) -> Iterator[tuple[tuple[int | str, ...], Q | bool, Q]]:
    """Each number's path, value and unit. A lone number of the working is often a mean of rows."""
    if isinstance(value, list) and value and isinstance(value[0], bool):
        yield from (((i,), entry, ONE) for i, entry in enumerate(value))
    elif isinstance(value, Q):
        is_mean = rows % value.denominator == 0 and value.denominator > 1
        yield (), value, Q(1, rows if is_mean else value.denominator)
    elif isinstance(value, Vec) and all(isinstance(entry, Q) for entry in value):
        unit = Q(1, lcm(*[int(entry.denominator) for entry in value]))
        yield from (((i,), entry, unit) for i, entry in enumerate(value))
    elif isinstance(value, dict | list | tuple) and not hasattr(value, "_fields"):
        for at, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from (((at, *path), *rest) for path, *rest in numbers_in(item, 1))  # type: ignore[misc]


def replaced(whole: Any, path: tuple[int | str, ...], number: Q | bool) -> Any:
    if not path:
        return number
    items: Any = dict(whole) if isinstance(whole, dict) else list(whole)
    items[path[0]] = replaced(items[path[0]], path[1:], number)
    return type(whole)(items)
