"""One writer per output format. Writers know nothing of boosting."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from boostdrill.answer_keys.errors import InputError

if TYPE_CHECKING:
    from boostdrill.generator.engine.question import Question

SHEETS = {"markdown": ".md", "latex": ".tex", "pdf": ".pdf", "html": ".html"}
BANKS = {
    "moodle": ".xml",
    "canvas": ".zip",
    "qti21": ".zip",
    "blackboard": ".txt",
    "brightspace": ".zip",
}
FORMATS = (*SHEETS, "json", *BANKS)
PAPERS = ("a4", "letter")
_MOST_IN_A_PDF, _LONGEST_BANK_TITLE = 1_000, 200


class Sheet(NamedTuple):
    """What a writer is given. Its texts are users' own, and are never parsed as markup."""

    questions: Sequence[Question]
    title: str = ""
    """Empty for the layout's own."""
    instructions: str = ""
    student: tuple[str, str] | None = None
    """Name and id. Without them, a sheet has lines to write them on."""
    points: Sequence[float] = ()
    """Each question's worth, shared among its parts. Empty for one point a part."""
    codes: bool = False
    """Print each question's code, which opens its solution."""
    figures: bool = False
    paper: str = "a4"

    def worth(self, index: int) -> float:
        return self.points[index] if self.points else self.questions[index].points


class Written(NamedTuple):
    files: Mapping[Path, bytes]
    gaps: Mapping[str, Any] = {}
    """By label, what each gap of an LMS question stands for. It goes into the key."""
    notes: Sequence[str] = ()
    """What the instructor should know, such as that a bank had to be split."""


def check_limits(format_name: str, title: str, questions: int) -> None:
    if format_name == "pdf" and questions > _MOST_IN_A_PDF:
        raise InputError(
            f"A PDF holds at most {_MOST_IN_A_PDF:,} questions. Write HTML or LaTeX instead."
        )
    if format_name in BANKS and len(" ".join(title.split())) > _LONGEST_BANK_TITLE:
        raise InputError(
            f"The title of a question bank has at most {_LONGEST_BANK_TITLE} characters."
        )


def solutions_path(path: Path) -> Path:
    return path.with_suffix(f".solutions{path.suffix}")


def document(format_name: str, sheet: Sheet, path: Path, *, solutions: bool) -> dict[Path, bytes]:
    """A sheet or its solutions as the file `path`, with any figure files beside it."""
    files: dict[Path, bytes] = import_module(f"{__name__}.{format_name}").document(
        sheet, path, solutions
    )
    return files


def write(format_name: str, sheet: Sheet, path: Path) -> Written:
    """Every file of a set but its key."""
    if format_name in BANKS:
        written: Written = import_module(f"{__name__}.lms.{format_name}").bank(sheet, path)
        return written
    return Written(
        document(format_name, sheet, path, solutions=False)
        | document(format_name, sheet, solutions_path(path), solutions=True)
    )
