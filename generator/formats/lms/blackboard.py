"""Blackboard's tab-delimited upload: files for each family, and a FIB_PLUS line for each variant."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.parts import Kind, entries
from boostdrill.answer_keys.rationals import Q
from boostdrill.generator.formats import Sheet, Written, document, solutions_path
from boostdrill.generator.formats.lms.composer import Composer, Variant
from boostdrill.generator.formats.lms.formulas import safe_tex
from boostdrill.generator.formats.lms.gaps import Asked, Gap, all_gaps, split

if TYPE_CHECKING:
    from boostdrill.generator.engine.question import AnyQuestion

_MOST_BLANKS = 10
_MOST_LINES = 250
_BOX = "\0"
_IN_LINE = str.maketrans({"[": "&#91;", "]": "&#93;", "\t": " ", "\n": " ", "\r": " "})


def bank(sheet: Sheet, path: Path) -> Written:
    upload = _Upload(sheet._replace(figures=False))
    uploads, crowded = {}, dict[str, None]()
    for group in upload.groups:
        lines = list(map(upload.text_line, group.variants))
        if any(len(gap.keys) > 1 for v in group.variants for gap in all_gaps(v.asked)):
            crowded[group.variants[0].question.tags[0]] = None
        for number, start in enumerate(range(0, len(lines), _MOST_LINES), 1):
            name = f"{group.name}-{number}" if len(lines) > _MOST_LINES else group.name
            content = "\r\n".join(lines[start : start + _MOST_LINES]).encode()
            uploads[path.with_name(f"{path.stem}-{name}{path.suffix}")] = content
    solutions = solutions_path(path.with_suffix(".md"))
    notes = [
        "Blackboard's upload holds no feedback, figures or points. Set the points after uploading; "
        f"the solutions{' and figures' if sheet.figures else ''} are in {solutions}."
    ]
    if len(uploads) == 1:
        uploads = {path: uploads.popitem()[1]}
    else:
        notes.append(
            f"The bank is split into {len(uploads)} files, each of one family and at most "
            f"{_MOST_LINES} questions. Upload each family to a pool of its own."
        )
    if crowded:
        notes.append(
            f"A Blackboard question has at most {_MOST_BLANKS} boxes, so in {', '.join(crowded)} "
            "some vectors share one box, which takes fractions and no decimals."
        )
    files = uploads | document("markdown", sheet, solutions, solutions=True)
    return Written(files, upload.gaps, notes)


class _Upload(Composer):
    # Ultra strips styles.
    table_start = '<table border="1" cellpadding="6">'

    def math(self, tex: str, display: bool) -> str:
        return f"$${safe_tex(tex)}$$"

    def cell_start(self, tag: str, side: str) -> str:
        return f"<{tag}>"

    def box(self, question: AnyQuestion, gap: Gap) -> str:
        return _BOX

    def text_line(self, variant: Variant) -> str:
        """In ASCII, since the encoding that Blackboard assumes is not documented."""
        question, asked, _, _ = variant
        text, *rest = self.question(question, asked).translate(_IN_LINE).split(_BOX)
        blanks = []
        for gap, after in zip(all_gaps(asked), rest, strict=True):
            name = f"box{chr(ord('a') + gap.number - 1)}"
            text += f"[{name}]{after}"
            is_number = bool(gap.keys)
            texts = [typed for typed in gap.accepted if typed.isascii() or not is_number]
            blanks.append("\t".join([name, *texts]))
        text = text.encode("ascii", "xmlcharrefreplace").decode()
        return f"FIB_PLUS\t{text}\t" + "\t\t".join(blanks)

    def split(self, question: AnyQuestion) -> list[Asked]:
        """The longest rational vectors and rows go into one box each, until few enough are left."""
        joinable = [
            part
            for part in question.parts
            if part.kind in (Kind.VECTOR, Kind.MATRIX)
            and all(isinstance(entry, Q) for entry in entries(part.answer))
        ]
        names = [part.name for part in sorted(joinable, key=lambda part: -part.shape[-1])]
        for count in range(len(names) + 1):
            asked = split(question.parts, names[:count])
            if len(all_gaps(asked)) <= _MOST_BLANKS:
                return asked
        raise InputError(
            f"A {question.tags[-1]} {question.tags[0]} question needs {len(all_gaps(asked))} boxes, "
            f"and Blackboard allows {_MOST_BLANKS}. Choose another level or format."
        )
