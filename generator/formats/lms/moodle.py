"""Moodle XML: a category for each family, and a cloze question for each variant.

Numbers go in SHORTANSWER gaps that list their spellings, since NUMERICAL reads 2/3 as 2.
"""

from __future__ import annotations

import re
from base64 import b64encode
from collections.abc import Iterator, Sequence
from functools import lru_cache
from html import escape
from itertools import zip_longest
from math import lcm
from pathlib import Path
from typing import TYPE_CHECKING

from boostdrill.answer_keys.closed_forms import Real
from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.parts import Kind, entries
from boostdrill.generator.formats import Sheet, Written
from boostdrill.generator.formats.lms import spellings
from boostdrill.generator.formats.lms.composer import Composer, Picture, Variant
from boostdrill.generator.formats.lms.formulas import safe_tex
from boostdrill.generator.formats.lms.gaps import Gap, right_options, wrong_entries
from boostdrill.generator.words.plain_text import to_plain

if TYPE_CHECKING:
    from boostdrill.generator.engine.question import AnyQuestion

# PHP's stock limit for an upload is 2 MiB.
_LARGEST_FILE_BYTES = 2_000_000
_START, _END = b'<?xml version="1.0" encoding="UTF-8"?>\n<quiz>\n', b"</quiz>\n"
# Moodle prints a much longer gap as text, key included.
_LONGEST_GAP_BYTES = 90_000
_IN_GAP = str.maketrans({"}": "\\}", "#": "\\#", "~": "&#126;", "&": "&#38;"})
_EMOTICONS = ("(y)", "(n)", "(h)", "8-)")
_MATH_OR_EMOTICON = re.compile(
    r"\\\(.*?\\\)|\\\[.*?\\\]|(" + "|".join(map(re.escape, _EMOTICONS)) + ")"
)


def bank(sheet: Sheet, path: Path) -> Written:
    cloze = _Cloze(sheet)
    files = {_nth_file(path, n): content for n, content in enumerate(_uploads(cloze), 1)}
    notes = []
    if len(files) > 1:
        notes.append(
            f"Many Moodle sites take uploads of 2 MB at most, so the bank is in {len(files)} files. "
            "Import each one. They fill the same categories and share one key."
        )
    return Written(files, cloze.gaps, notes)


def _nth_file(path: Path, number: int) -> Path:
    return path.with_suffix(f".part{number}{path.suffix}") if number > 1 else path


def _uploads(cloze: _Cloze) -> Iterator[bytes]:
    """Each names its own categories, so they can be imported in any order."""
    pieces, size = list[bytes](), 0
    for group in cloze.groups:
        category, is_named = _category(cloze.title, group.title).encode(), False
        room = _LARGEST_FILE_BYTES - len(_START + category + _END)
        for variant in group.variants:
            question = cloze.xml(variant).encode()
            if pieces and size + len(question) > room:
                yield b"".join([_START, *pieces, _END])
                pieces, size, is_named = [], 0, False
            pieces.append(question if is_named else category + question)
            size, is_named = size + len(pieces[-1]), True
    yield b"".join([_START, *pieces, _END])


class _Cloze(Composer):
    picture_folder = "@@PLUGINFILE@@/"

    def __init__(self, sheet: Sheet) -> None:
        super().__init__(sheet)
        keys = {key for q in sheet.questions for p in q.parts for key in entries(p.answer)}
        lengths = [len(text) for key in keys for text in spellings.listed(key)]
        # A box is as wide as its longest alternative, so every box gets one of the same length.
        self._filler = "~%0%" + "x" * max([spellings.BOX_WIDTH, *lengths])
        self._hints = lru_cache(maxsize=64)(self._hint_fields)
        self._weights: dict[str, int] = {}
        self._feedback: dict[str, str] = {}

    def xml(self, variant: Variant) -> str:
        question, asked, _, title = variant
        # Weights are whole numbers, and a part's gaps share its points.
        unit = lcm(*[len(item.gaps) for item in asked])
        self._weights = {a.part.name: int(a.part.points) * unit // len(a.gaps) for a in asked}
        self._feedback = {}
        text = self.question(question, asked)
        solution = self.solution(question, asked, lambda mistake: mistake.name in self._feedback)
        hints = self._hints(*[tuple(map(a.lettered, question.words.hints(a.part))) for a in asked])
        tags = dict.fromkeys(question.tags)
        return (
            f'<question type="cloze"><name><text>{escape(title)}</text></name>'
            f"<idnumber>{question.label}</idnumber>\n"
            f"{_field('questiontext', text, _files(self.pictures(question, True)))}"
            f"{_field('generalfeedback', solution, _files(self.pictures(question, False)))}"
            f"<penalty>0.3333333</penalty>\n{hints}"
            f"<tags>{''.join([f'<tag><text>{escape(tag)}</text></tag>' for tag in tags])}</tags>"
            "</question>\n"
        )

    def math(self, tex: str, display: bool) -> str:
        return f"\\[{safe_tex(tex)}\\]" if display else f"\\({safe_tex(tex)}\\)"

    def polish(self, html: str) -> str:
        return _without_emoticons(super().polish(html))

    def is_typed(self, question: AnyQuestion, gap: Gap) -> bool:
        return False

    def box(self, question: AnyQuestion, gap: Gap) -> str:
        if gap.part.kind is Kind.CHOICES:
            body = self._check_boxes(question, gap)
        else:
            body = self._number(question, gap) if gap.keys else self._radio_buttons(question, gap)
        if 4 * len(body) > _LONGEST_GAP_BYTES and len(body.encode()) > _LONGEST_GAP_BYTES:
            raise InputError(
                f"{question.tags[0]}, part {gap.part.name}: the answers and their feedback "
                f"are longer than the {_LONGEST_GAP_BYTES:,} bytes that a Moodle gap holds."
            )
        return f"{{{self._weights[gap.part.name]}:{body}}}"

    def _number(self, question: AnyQuestion, gap: Gap) -> str:
        part, key = gap.part, gap.keys[0]
        causes: dict[Real, str | None] = {}
        for name, value, _ in part.mistakes:
            numbers = wrong_entries(part, value)
            if numbers and (number := numbers[gap.entry]) != key:
                # An entry that two mistakes share tells neither.
                causes[number] = name if causes.get(number, name) == name else None
        hedge = f"#{_pop_up(self.say('likely'))} " if part.shape else "#"
        right, accepted = _right_alternatives(key)
        pieces = [right]
        for number, cause in causes.items():
            if cause and (texts := [t for t in spellings.usual(number) if t not in accepted]):
                feedback = hedge + self._told(question, cause)
                pieces += "~%0%", f"{feedback}~%0%".join(texts), feedback
        return "".join(pieces) + self._filler

    def _radio_buttons(self, question: AnyQuestion, gap: Gap) -> str:
        """Their feedback shows between tries, when Moodle hides its own crosses and pop-ups."""
        right, cross = right_options(gap.part), f"#{_pop_up(self.say('cross', 'systems'))}"
        causes = {mistake.value: mistake.name for mistake in gap.part.mistakes}
        buttons = []
        for text, option in self.option_texts(question, gap).items():
            name = _in_gap(escape(text, quote=False))
            told = f" {self._told(question, causes[option])}" if option in causes else ""
            buttons.append(f"={name}" if option in right else f"%0%{name}{cross}{told}")
        return f"MULTICHOICE_V:{'~'.join(buttons)}"

    def _check_boxes(self, question: AnyQuestion, gap: Gap) -> str:
        right = right_options(gap.part)
        if not right:
            raise InputError(
                f"{question.tags[0]}, part {gap.part.name}: no option is right, and Moodle's "
                "check boxes need one that is. Change the problem, or choose another format."
            )
        # The right options share the gap's mark. One wrong tick cancels them all, down to zero.
        return "MULTIRESPONSE:" + "~".join(
            ("=" if option in right else "%-100%") + _in_gap(escape(text, quote=False))
            for text, option in self.option_texts(question, gap).items()
        )

    def _told(self, question: AnyQuestion, mistake: str) -> str:
        if mistake not in self._feedback:
            self._feedback[mistake] = _pop_up(question.words.feedback(mistake))
        return self._feedback[mistake]

    def _hint_fields(self, *by_part: tuple[str, ...]) -> str:
        """Moodle's hints belong to the whole question, so each holds one hint for every part."""
        start = self.html(self.say("try_again", "systems"))
        return "".join(
            _field("hint", start + "".join(map(self.html, filter(None, hints))), "<clearwrong/>")
            for hints in zip_longest(*by_part)
        )


@lru_cache(maxsize=4096)
def _right_alternatives(key: Real) -> tuple[str, frozenset[str]]:
    texts = spellings.listed(key)
    return f"SHORTANSWER:={'~='.join(texts)}", frozenset(texts)


def _category(*names: str) -> str:
    # "//" is a slash inside a name. Moodle trims the space that parts it from the next level.
    levels = [re.sub("^/|/$", r" \g<0> ", name).replace("/", "//") for name in names]
    path = escape("/".join(["top", *levels]))
    return f'<question type="category"><category><text>{path}</text></category></question>\n'


def _field(tag: str, html: str, extra: str) -> str:
    text = html.replace("]]>", "]]&gt;")
    return f'<{tag} format="html"><text><![CDATA[{text}]]></text>{extra}</{tag}>\n'


def _files(pictures: Sequence[Picture]) -> str:
    return "".join(
        f'<file name="{name}" path="/" encoding="base64">{b64encode(png).decode()}</file>'
        for name, png in {picture.name: picture.png for picture in pictures}.items()
    )


@lru_cache(maxsize=1024)
def _pop_up(markdown: str) -> str:
    """A gap's feedback, in which Moodle typesets no TeX."""
    return _in_gap(_without_emoticons(escape(" ".join(to_plain(markdown).split()), quote=False)))


def _in_gap(html: str) -> str:
    text = html.translate(_IN_GAP)
    return f"{text[:-1]}&#92;" if text.endswith("\\") else text


def _without_emoticons(html: str) -> str:
    """Outside math, Moodle would show the `(h)` of `f(h)` as a heart."""
    if not any(map(html.__contains__, _EMOTICONS)):
        return html
    return _MATH_OR_EMOTICON.sub(
        lambda found: f'<span class="nolink">{found[1]}</span>' if found[1] else found[0], html
    )
