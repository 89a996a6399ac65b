"""A question and its solution as HTML. Each system says how it spells math and its boxes."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from hashlib import blake2b
from html import escape
from typing import TYPE_CHECKING, Any, NamedTuple

from boostdrill.answer_keys.parts import Kind, Mistake, is_polynomial
from boostdrill.answer_keys.policy import SIGNIFICANT_DIGITS
from boostdrill.generator.figures import Figure
from boostdrill.generator.formats import Sheet
from boostdrill.generator.formats.lms.gaps import Asked, Gap, all_gaps, split
from boostdrill.generator.formats.lms.spellings import MOST_STATED_DIGITS, typed_name
from boostdrill.generator.words.markup import HtmlWriter
from boostdrill.generator.words.plain_text import to_plain
from boostdrill.generator.words.templating import render

if TYPE_CHECKING:
    from boostdrill.generator.engine.question import AnyQuestion

_CELL_STYLE = "border:1px solid #888;padding:.25em .5em;"
_CELL_START = re.compile(r'<(t[dh])(?: style="text-align: (\w+)")?>')
_NOT_IN_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


class Variant(NamedTuple):
    """A question as one item of a bank."""

    question: AnyQuestion
    asked: list[Asked]
    worth: float
    title: str


class Group(NamedTuple):
    """The variants from which an LMS draws one."""

    name: str
    title: str
    variants: list[Variant]


class Picture(NamedTuple):
    name: str
    alt: str
    png: bytes
    in_question: bool


def users_text(text: str) -> str:
    return " ".join(_NOT_IN_XML.sub(" ", text).split())


def digest(content: str | bytes) -> str:
    data = content.encode() if isinstance(content, str) else content
    return blake2b(data, digest_size=12).hexdigest()


class Composer:
    line = "<p>{}</p>"
    """What goes round a line of boxes."""
    picture_folder = "images/"
    picture_style = ' style="max-width:100%;height:auto"'
    table_start = '<table style="border-collapse:collapse;margin:1em 0">'
    scroller = '<div style="overflow-x:auto">'
    """What goes round anything that may be wider than a phone, so that the page is not."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        # Templates can be swapped between banks, so these caches last for one bank only.
        self.html = lru_cache(maxsize=2048)(self._html)
        self._to_html = HtmlWriter(self.math, self.polish)
        self.say = lru_cache(maxsize=256)(self._say)
        self.title = users_text(sheet.title) or self.say("collection")
        self._pictures = _draw(sheet.questions) if sheet.figures else {}
        self.groups = self._grouped()
        # One kind of work at a time is a tenth quicker, as the processor's caches stay warm.
        self._stems = self._each({q: q.words.stem for q in sheet.questions})
        self._headings = self._each(
            {q: self._say("heading", label=q.label) for q in sheet.questions}, inline=True
        )

    @cached_property
    def _solutions(self) -> dict[AnyQuestion, str]:
        """Not every system holds them."""
        return self._each({q: q.words.solution for q in self.sheet.questions})

    def math(self, tex: str, display: bool) -> str:
        raise NotImplementedError

    def box(self, question: AnyQuestion, gap: Gap) -> str:
        raise NotImplementedError

    def is_typed(self, question: AnyQuestion, gap: Gap) -> bool:
        """Whether a choice is typed, for want of a list to pick from."""
        return True

    def polish(self, html: str) -> str:
        """The systems' own styles leave a table without rules or room."""
        html = html.replace("<table>", self.scroller + self.table_start)
        html = html.replace("</table>", "</table></div>")
        return _CELL_START.sub(lambda found: self.cell_start(found[1], found[2] or "left"), html)

    def cell_start(self, tag: str, side: str) -> str:
        return f'<{tag} style="{_CELL_STYLE}text-align:{side}">'

    def split(self, question: AnyQuestion) -> list[Asked]:
        return split(question.parts)

    @cached_property
    def gaps(self) -> dict[str, list[dict[str, Any]]]:
        """By label, what the key file says of each gap."""
        return {
            question.label: [
                gap.record(self.option_texts(question, gap)) for gap in all_gaps(asked)
            ]
            for group in self.groups
            for question, asked, _, _ in group.variants
        }

    def pictures(self, question: AnyQuestion, in_question: bool | None = None) -> list[Picture]:
        drawn = self._pictures.get(question.label, ())
        return [picture for picture in drawn if in_question in (None, picture.in_question)]

    def picture_files(self) -> dict[str, bytes]:
        return {f"images/{p.name}": p.png for drawn in self._pictures.values() for p in drawn}

    def question(self, question: AnyQuestion, asked: Sequence[Asked]) -> str:
        blocks = [f"<p>{self._headings[question]}</p>"]
        if self.sheet.codes and question.code:
            blocks.append(self._html(self._say("code", code=question.code)))
        if self.sheet.instructions:
            blocks.append(f"<p>{escape(users_text(self.sheet.instructions))}</p>")
        blocks += [
            f"{self.scroller}{self._stems[question]}</div>",
            *self._images(question, in_question=True),
        ]
        if any(not part.options for part in question.parts):
            rule = self.say("numbers", fewest=SIGNIFICANT_DIGITS, most=MOST_STATED_DIGITS)
            blocks.append(self.html(rule))
        for item in asked:
            prompt = item.lettered(question.words.prompt(item.part))
            form = self._form(question, item.gaps[0])
            is_one_paragraph = "\n\n" not in prompt
            blocks.append(
                self.html(f"{prompt} {form}" if is_one_paragraph else f"{prompt}\n\n{form}")
            )
            blocks.append(
                self.choice(question, item) if item.part.options else self._numbers(question, item)
            )
        return "".join(blocks)

    def choice(self, question: AnyQuestion, item: Asked) -> str:
        words, part = question.words, item.part
        listed = "".join(
            f"<li><strong>{self.html(words.value(option), True)}</strong>: {self.html(text, True)}</li>"
            for option in part.options
            if (text := words.option(part, option))
        )
        box = self.line.format(self.box(question, item.gaps[0]))
        return f"<ul>{listed}</ul>{box}" if listed else box

    def solution(
        self,
        question: AnyQuestion,
        asked: Sequence[Asked],
        is_told: Callable[[Mistake], bool] = lambda mistake: False,
    ) -> str:
        """The working, and each mistake that `is_told` by no box's own feedback."""
        words, mistakes = question.words, dict[str, str]()
        for item in asked:
            for mistake in item.part.mistakes:
                if mistake.name not in mistakes and not is_told(mistake):
                    mistakes[mistake.name] = self._say(
                        "mistake",
                        letter=item.letter,
                        value=words.value(mistake.value) or "none",
                        feedback=words.feedback(mistake.name),
                    )
        blocks = [self.html(self.say("solution")), self._solutions[question]]
        blocks += self._images(question, in_question=False)
        if mistakes:
            listed = "".join([f"<li>{self._html(text, True)}</li>" for text in mistakes.values()])
            blocks += [self.html(self.say("mistakes")), f"<ul>{listed}</ul>"]
        return f"{self.scroller}{''.join(blocks)}</div>"

    def option_texts(self, question: AnyQuestion, gap: Gap) -> dict[str, str]:
        """Each option by the plain text that a student picks or types."""
        if self.is_typed(question, gap):
            return {typed_name(option): str(option) for option in gap.part.options}
        return {to_plain(question.words.value(option)): str(option) for option in gap.part.options}

    def _grouped(self) -> list[Group]:
        found: dict[str, Group] = {}
        for index, question in enumerate(self.sheet.questions):
            name = f"{question.tags[0]}-{question.tags[-1]}"
            number = self.sheet.plan_numbers and self.sheet.plan_numbers[index]
            name = f"question-{number}" if number else name
            if name not in found:
                title = to_plain(question.words.title)
                title = f"{number}. {title}" if number else f"{title} ({question.tags[-1]})"
                found[name] = Group(name, title, [])
            title, worth = f"{found[name].title} {question.label}", self.sheet.worth(index)
            found[name].variants.append(Variant(question, self.split(question), worth, title))
        return list(found.values())

    def _form(self, question: AnyQuestion, gap: Gap) -> str:
        part = gap.part
        if part.options and self.is_typed(question, gap):
            names = tuple(f"`{typed_name(option)}`" for option in part.options)
            return self.say(f"form_{part.kind}", names=names)
        if part.kind is Kind.CHOICES:
            return self.say("form_ticks")
        if len(gap.keys) > 1:
            return self.say("form_joined", count=len(gap.keys))
        if part.kind is Kind.EXPRESSION:
            return self.say("form_polynomial" if part.shape else "form_expression")
        return ""

    def _numbers(self, question: AnyQuestion, item: Asked) -> str:
        boxes, shape = [self.box(question, gap) for gap in item.gaps], item.part.shape
        if is_polynomial(item.part.answer):
            powers = ["", "$\\beta$", *(f"$\\beta^{degree}$" for degree in range(2, len(boxes)))]
            terms = [f"{b} {self.html(p, True)}" for b, p in zip(boxes, powers, strict=True)]
            return self.line.format(" + ".join(terms))
        if len(shape) < 2:
            return self.line.format(_in_a_row(boxes))
        width = len(boxes) // shape[0]
        return "".join(
            self.line.format(
                f"{self.html(self.say('row', number=row + 1), True)} "
                + _in_a_row(boxes[row * width : (row + 1) * width])
            )
            for row in range(shape[0])
        )

    def _images(self, question: AnyQuestion, *, in_question: bool) -> list[str]:
        return [
            f'<p><img src="{self.picture_folder}{p.name}" alt="{escape(p.alt)}" width="480"'
            f"{self.picture_style}/></p>"
            for p in self.pictures(question, in_question)
        ]

    def _each(
        self, texts: Mapping[AnyQuestion, str], inline: bool = False
    ) -> dict[AnyQuestion, str]:
        return {question: self._html(text, inline) for question, text in texts.items()}

    def _html(self, markdown: str, inline: bool = False) -> str:
        return self._to_html(markdown, inline=inline)

    @staticmethod
    def _say(block: str, file: str = "words", **values: Any) -> str:
        return render(f"lms/{file}.md.j2", values, block)


def _in_a_row(boxes: Sequence[str]) -> str:
    return f"( {' , '.join(boxes)} )" if len(boxes) > 1 else boxes[0]


def _draw(questions: Iterable[AnyQuestion]) -> dict[str, list[Picture]]:
    from boostdrill.generator.formats.figure_images import images

    figures: list[tuple[str, Figure]] = [
        (question.label, figure)
        for question in questions
        for in_question in (True, False)
        for figure in question.words.figures(in_question=in_question)
    ]
    pictures: dict[str, list[Picture]] = {}
    for (label, figure), png in zip(figures, images([f for _, f in figures], "png"), strict=True):
        # Named by its content, a solution's figure cannot be found from the question's label.
        picture = Picture(f"{digest(png)}.png", to_plain(figure.alt), png, figure.plot.in_question)
        pictures.setdefault(label, []).append(picture)
    return pictures
