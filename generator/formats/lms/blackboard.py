"""Blackboard's tab-delimited upload: files for each group, and a line for each item."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.parts import LETTERS, Kind, Part, entries
from boostdrill.answer_keys.rationals import Q
from boostdrill.generator.formats import Sheet, Written, document, solutions_path
from boostdrill.generator.formats.lms import tolerances
from boostdrill.generator.formats.lms.composer import Composer
from boostdrill.generator.formats.lms.formulas import safe_tex
from boostdrill.generator.formats.lms.gaps import Asked, Gap, all_gaps, split
from boostdrill.generator.formats.lms.items import Variant
from boostdrill.generator.words.plain_text import to_plain

if TYPE_CHECKING:
    from boostdrill.generator.engine.question import AnyQuestion

_MOST_BLANKS = 10
_MOST_LINES = 250
_BOX = "\0"
_IMAGE = re.compile(r'<img src="[^"]*" alt="([^"]*)"[^>]*>')
_IN_LINE = str.maketrans({"[": "&#91;", "]": "&#93;", "\t": " ", "\n": " ", "\r": " "})


def bank(sheet: Sheet, path: Path) -> Written:
    upload = _Upload(sheet._replace(figures=False))
    uploads, by_source = {}, dict[str, list[str]]()
    for group in upload.groups:
        by_source.setdefault(group.source, []).extend(map(upload.text_line, group.variants))
    for source, lines in by_source.items():
        for number, start in enumerate(range(0, len(lines), _MOST_LINES), 1):
            name = f"{source}-{number}" if len(lines) > _MOST_LINES else source
            content = "\r\n".join(lines[start : start + _MOST_LINES]).encode()
            uploads[path.with_name(f"{path.stem}-{name}{path.suffix}")] = content
    crowded = {
        v.question.tags[0]: None
        for v in upload.variants
        for g in all_gaps(v.asked)
        if len(g.keys) > 1
    }
    solutions = solutions_path(path.with_suffix(".md"))
    notes = [
        "Blackboard's upload holds no feedback, figures or points. Set the points after uploading; "
        f"the solutions{' and figures' if sheet.figures else ''} are in {solutions}."
    ]
    if len(uploads) == 1:
        uploads = {path: uploads.popitem()[1]}
    else:
        notes.append(
            f"The bank is split into {len(uploads)} files, each of one family or plan question and at most "
            f"{_MOST_LINES} questions. Upload each to a pool of its own."
        )
    if crowded:
        notes.append(
            f"A Blackboard question has at most {_MOST_BLANKS} boxes, so in {', '.join(crowded)} "
            "some vectors share one box, which takes fractions and no decimals."
        )
    if any(question.is_own for question in sheet.questions):
        notes.append(
            "An own question's file has one line for each part. Put all of them in the test."
        )
    if upload.images:
        folder = path.with_name(f"{path.stem}-images")
        uploads |= {folder / name: data for name, data in upload.images.items()}
        notes.append(
            f"The upload holds no images. Those in {folder} are named after their questions: add "
            "each in Blackboard's editor, where the text has its description."
        )
    files = uploads | document("markdown", sheet, solutions, solutions=True)
    return Written(files, upload.gaps, notes)


class _Upload(Composer):
    # Ultra strips styles.
    table_start = '<table border="1" cellpadding="6">'

    def __init__(self, sheet: Sheet) -> None:
        super().__init__(sheet)
        self.images: dict[str, bytes] = {}

    def math(self, tex: str, display: bool) -> str:
        return f"$${safe_tex(tex)}$$"

    def cell_start(self, tag: str, side: str) -> str:
        return f"<{tag}>"

    def box(self, question: AnyQuestion, gap: Gap) -> str:
        return _BOX

    def text_line(self, variant: Variant) -> str:
        """In ASCII, since the encoding that Blackboard assumes is not documented."""
        html, asked = self.question(variant), variant.asked
        for number, (file, data) in enumerate(self.pictures.used_in(html).items(), 1):
            self.images[f"{variant.name}-{number}{Path(file).suffix}"] = data
        text, *rest = self._field(html).split(_BOX)
        if variant.is_essay:
            return f"ESS\t{text}\t{self._field(self.rubric(variant))}".rstrip("\t")
        if (part := asked[0].part).tolerance and self.is_numerical(part):
            numbers = tolerances.centred(asked[0].gaps[0].keys[0], part.tolerance)
            return "\t".join(["NUM", text + rest[0], *map(tolerances.decimal, numbers)])
        blanks = []
        for gap, after in zip(all_gaps(asked), rest, strict=True):
            name = f"box{LETTERS[gap.number - 1]}"
            text += f"[{name}]{after}"
            is_number = bool(gap.keys)
            texts = [typed for typed in gap.accepted if typed.isascii() or not is_number]
            blanks.append("\t".join([name, *texts]))
        return f"FIB_PLUS\t{text}\t" + "\t\t".join(blanks)

    def _field(self, html: str) -> str:
        html = _IMAGE.sub(lambda image: self.say("no_image", "own", alt=image[1]), html)
        return html.translate(_IN_LINE).encode("ascii", "xmlcharrefreplace").decode()

    def is_numerical(self, part: Part) -> bool:
        return bool(part.tolerance) and not part.shape

    def stands_alone(self, part: Part) -> bool:
        """That lets the teacher give each part its own points."""
        return True

    def split(self, question: AnyQuestion, parts: Sequence[Part]) -> list[Asked]:
        """The longest rational vectors and rows go into one box each, until few enough are left."""
        joinable = [
            part
            for part in parts
            if part.kind in (Kind.VECTOR, Kind.MATRIX)
            and part.tolerance is None
            and all(isinstance(entry, Q) for entry in entries(part.answer))
        ]
        names = [part.name for part in sorted(joinable, key=lambda part: -part.shape[-1])]
        for count in range(len(names) + 1):
            asked = split(question, parts, names[:count])
            if len(all_gaps(asked)) <= _MOST_BLANKS:
                return asked
        raise InputError(
            f"The question {to_plain(question.words.title)} ({question.tags[-1]}) needs {len(all_gaps(asked))} boxes, "
            f"and Blackboard allows {_MOST_BLANKS}. Choose another level or format."
        )
