"""What every page layout is given: a sheet's questions, already in the layout's own language."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple
from zlib import crc32

from boostdrill.answer_keys.errors import InputError, at
from boostdrill.answer_keys.parts import LETTERS, Part
from boostdrill.generator.figures import Figure
from boostdrill.generator.formats import Sheet
from boostdrill.generator.words.images import Picture

if TYPE_CHECKING:
    from boostdrill.generator.engine.question import AnyQuestion

_LINES_THAT_FIT, _SOURCE_LINES_THAT_FIT = 28, 36
_SHORT_OPTION = 28


class PartView(NamedTuple):
    letter: str
    name: str
    points: str
    prompt: str
    is_long: bool
    """The prompt may need more than a page, so a layout must let it break."""
    form: str
    options: list[tuple[str, str]]
    """Name and statement, for options that are more than a name."""
    short_options: bool
    """Several fit on a line."""
    rows: int
    """How many lines the answer takes."""
    answer: str
    """Empty on a student's sheet."""
    mistakes: list[tuple[str, str, str]]
    """Name, value and feedback, for mistakes that first show in this part. Empty likewise."""


class QuestionView(NamedTuple):
    number: int
    title: str
    label: str
    code: str | None
    points: str
    stem: str
    is_long: bool
    """The stem may need more than a page, so a layout must let it break."""
    precision: str
    parts: list[PartView]
    solution: str
    figures: list[Figure]
    solution_figures: list[Figure]


def points_text(points: float) -> str:
    return f"{round(points, 2):g}"


def _is_long(markdown: str) -> bool:
    return (
        markdown.count("|\n") + len(markdown) / 120 > _LINES_THAT_FIT
        or markdown.count("\n") + 20 * markdown.count("![") > _SOURCE_LINES_THAT_FIT
    )


def question_views(
    sheet: Sheet, convert: Callable[[str], str], solutions: bool
) -> list[QuestionView]:
    """Without `solutions` the views hold no answer, so no layout can print one."""
    try:
        return _views(sheet, convert, solutions)
    except InputError:
        for number, question in enumerate(sheet.questions, 1):  # Find the one at fault.
            with at(f"Question {number} ({question.words.title})"):
                _views(sheet._replace(questions=[question]), convert, solutions)
        raise


def _views(sheet: Sheet, convert: Callable[[str], str], solutions: bool) -> list[QuestionView]:
    # One kind of work at a time is a tenth quicker, as the processor's caches stay warm.
    stems = list(map(convert, [question.words.stem for question in sheet.questions]))
    worked = list(map(convert, [q.words.solution if solutions else "" for q in sheet.questions]))
    views = []
    for index, question in enumerate(sheet.questions):
        words, worths = question.words, sheet.part_worths(index)
        explained: set[str] = set()
        parts = [
            _part_view(question, part, letter, worth, convert, explained if solutions else None)
            for letter, part, worth in zip(LETTERS, question.parts, worths, strict=False)
        ]
        views.append(
            QuestionView(
                number=index + 1,
                title=convert(words.title),
                label=question.label,
                code=question.code if sheet.codes or solutions else None,
                points=points_text(sheet.worth(index)),
                stem=stems[index],
                is_long=_is_long(words.stem),
                precision=convert(words.precision),
                parts=parts,
                solution=worked[index],
                figures=words.figures(in_question=True) if sheet.figures else [],
                solution_figures=words.figures(in_question=False)
                if sheet.figures and solutions
                else [],
            )
        )
    return views


def _part_view(
    question: AnyQuestion,
    part: Part,
    letter: str,
    worth: float,
    convert: Callable[[str], str],
    explained: set[str] | None,
) -> PartView:
    words, mistakes = question.words, []
    for name, value, _ in part.mistakes if explained is not None else ():
        if explained is not None and name not in explained:
            explained.add(name)
            mistakes.append((name, convert(words.value(value)), convert(words.feedback(name))))
    statements = [(option, words.option(part, option)) for option in part.options]
    prompt = words.prompt(part)
    return PartView(
        letter=letter,
        name=part.name,
        points=points_text(worth),
        prompt=convert(prompt),
        is_long=_is_long(prompt),
        form=convert(words.form(part)),
        options=[(convert(words.value(name)), convert(text)) for name, text in statements if text],
        short_options=all(len(text) <= _SHORT_OPTION for _, text in statements),
        rows=part.shape[0] if len(part.shape) == 2 else 1,
        answer=convert(words.value(part.answer)) if explained is not None else "",
        mistakes=mistakes,
    )


def pieces_to_break(address: str) -> list[str]:
    """An address has no spaces, so a line may end after any of these pieces."""
    return re.findall(r"[^/&?]{1,20}[/&?]*|[/&?]+", address)


def own_text(sheet: Sheet) -> str:
    """All that the user wrote, which may be in any script."""
    return "".join([sheet.title, sheet.instructions, *(sheet.student or ())])


def layout_values(sheet: Sheet, convert: Callable[[str], str], solutions: bool) -> dict[str, Any]:
    paragraphs = re.split(r"\n\s*\n", sheet.instructions)
    return {
        "sheet": sheet,
        "instructions": [text for text in paragraphs if text.strip()],
        "total": points_text(sum(map(sheet.worth, range(len(sheet.questions))))),
        "questions": question_views(sheet, convert, solutions),
        "solutions": solutions,
    }


def _images(figures: Sequence[Figure], kind: Literal["png", "svg", "pdf"]) -> list[bytes]:
    if not figures:
        return []
    from boostdrill.generator.formats.figure_images import images

    return images(figures, kind)


def svg_figures(views: Sequence[QuestionView]) -> Callable[[Figure], bytes]:
    """Draws the views' figures in one batch, and gives each one's SVG."""
    figures = [figure for view in views for figure in (*view.figures, *view.solution_figures)]
    drawings = dict(zip(map(id, figures), _images(figures, "svg"), strict=True))
    return lambda figure: drawings[id(figure)]


class FigureFiles:
    """Gives each figure a path in a folder beside a document, and then draws them in one batch."""

    def __init__(self, document: Path, kind: Literal["png", "pdf"]) -> None:
        # TeX and Markdown links both stumble over spaces and punctuation in a path.
        stem = document.stem.replace(".solutions", "-solutions")
        safe = re.sub("[^A-Za-z0-9_-]", "-", stem)
        if safe != stem:  # Two documents must never share their figures.
            safe += f"-{crc32(os.fsencode(stem)):08x}"
        self._folder = document.with_name(f"{safe}-figures")
        self._kind = kind
        self._figures: dict[Path, Figure] = {}
        self._pictures: dict[Picture, Path] = {}

    def __call__(self, figure: Figure) -> str:
        name = f"{len(self._figures) + 1}.{self._kind}"
        self._figures[self._folder / name] = figure
        return f"{self._folder.name}/{name}"

    def picture(self, picture: Picture) -> str:
        """The path for an image that a text holds."""
        name = f"image-{len(self._pictures) + 1}.{picture.kind}"
        return f"{self._folder.name}/{self._pictures.setdefault(picture, self._folder / name).name}"

    @property
    def files(self) -> dict[Path, bytes]:
        drawings = _images(list(self._figures.values()), self._kind)
        held = {path: picture.data for picture, path in self._pictures.items()}
        return dict(zip(self._figures, drawings, strict=True)) | held
