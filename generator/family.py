"""What a family of exercises consists of."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

if TYPE_CHECKING:
    from boostdrill.answer_keys.checks import Expected
    from boostdrill.generator.dice import Dice
    from boostdrill.generator.figures import Plot
    from boostdrill.generator.work import Work

P = TypeVar("P")


@dataclass(frozen=True, eq=False)
class Family(Generic[P]):
    name: str
    problem: type[P]
    """A NamedTuple of exactly what the sheet prints. Codes hold its fields in order."""
    draw: Callable[[Dice], P]
    work: Callable[[P, Work], None]
    parts: tuple[str, ...]
    """Every part that any level asks."""
    mistakes: tuple[str, ...]
    core: tuple[str, ...] = ()
    """Mistakes that must change an answer on every drawn problem where they can be made."""
    trap_parts: Mapping[str, str] = field(default_factory=dict)
    """For `--trap`, the part that a mistake must change, where any part would not do."""
    method: str | None = None
    """The `method` of the problem files that `--from` may give to this family."""
    implied: Mapping[str, object] = field(default_factory=dict)
    """Settings that a problem file may hold only with this value, such as `stages`."""
    figures: Callable[[P, Mapping[str, Any]], Sequence[Plot]] | None = None
    """From the problem and the recorded steps."""
    check: Expected | None = None
    """An instructor's own independent check. Built-in families have theirs in `answer_keys`."""
    template: Path | None = None
    """Where an instructor's own family keeps its words."""
