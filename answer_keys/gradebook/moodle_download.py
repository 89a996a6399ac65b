"""A Moodle quiz's Responses download: one row per attempt or try, with each gap as it was typed."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.files.tables import Row
from boostdrill.answer_keys.gradebook.moodle_gaps import answers_in, is_blank
from boostdrill.answer_keys.gradebook.papers import (
    Answered,
    Attempt,
    Cell,
    Entry,
    Key,
    MoodleGrade,
    Remark,
    is_by_hand,
    is_in_bank,
)
from boostdrill.answer_keys.gradebook.students import Roll, Table, cell_at
from boostdrill.answer_keys.parts import LETTERS

# Moodle's words in English, German, French and Spanish.
_QUESTION = re.compile(r"(?:question|frage|pregunta) (.+)")
_RESPONSE = re.compile(r"(?:response|antwort|réponse|respuesta) (?!correct[ea] )(.+)")
_STATUS = re.compile(r"status|state|état|statut|estado|estatus")
_STARTED = re.compile(r"started|begonnen|commencé|comenzado")
_FINISHED = re.compile(r"finished|submitted|beendet|terminée?|finalizado|", re.I)
_MONTHS = (
    "jan|jän|ene", "feb|fév", "mar|mär", "apr|avr|abr", "may|mai", "jun|juin", "jul|juil",
    "aug|aoû|ago", "sep", "oct|okt", "nov", "dec|dez|déc|dic",
)  # fmt: skip

_GRADE = re.compile(r"[^/]+/ ?(\d+(?:[.,](\d+))?)")
_LABEL = re.compile(r"\b([A-Z][A-Z0-9]{5})(?:-([a-z]))?\b", re.I)
_CLOCK = re.compile(r"(\d+):(\d\d)(?::\d\d)?\s*([ap](?=\.?\s?m))?")


def is_moodle_header(header: Sequence[str]) -> bool:
    """A title such as "Response sheet" has no other column, and no number."""
    slots = [found[1] for found in map(_RESPONSE.fullmatch, header) if found]
    has_question = any(found and found[1] in slots for found in map(_QUESTION.fullmatch, header))
    return has_question or (len(header) > 1 and any(slot[0].isdigit() for slot in slots))


def read_moodle_download(
    table: Table, key: Key, roll: Roll, remarks: list[Remark]
) -> list[Attempt]:
    download = _Download(table, key, roll, remarks)
    attempts = [attempt for tries in download.tries() if (attempt := download.attempt(tries))]
    # Where a student's variant is unknown, another's stands in for its points.
    quiz = {n: Answered(q.entry, {}) for a in attempts[::-1] for n, q in a.questions.items()}
    return [
        a._replace(questions=quiz | a.questions, stand_ins=frozenset(quiz.keys() - a.questions))
        for a in attempts
    ]


class _Download:
    def __init__(self, table: Table, key: Key, roll: Roll, remarks: list[Remark]) -> None:
        self._table, self._key, self._roll, self._remarks = table, key, roll, remarks
        self._slots = _slots(table.header)
        if table.id_column is None:
            raise InputError(
                'This Moodle download has no "Email address" column to know students by. '
                "Name another with --id-column."
            )
        if not any(map(is_in_bank, key.entries.values())):
            raise InputError("This is a Moodle download, but the key is not that of a Moodle bank.")
        self._status, self._started, self._grade = (
            next((column for column, heading in enumerate(table.header) if matches(heading)), None)
            for matches in (_STATUS.fullmatch, _STARTED.match, _GRADE.fullmatch)
        )

    def tries(self) -> Iterator[list[Row]]:
        """Each attempt's rows. Of several tries, the first has the email and the last the status."""
        tries: list[Row] = []
        for row in self._table.rows:
            if tries and not self._is_retry(row, tries[-1]):
                yield tries
                tries = []
            tries.append(row)
        if tries:
            yield tries

    def _is_retry(self, row: Row, before: Row) -> bool:
        table = self._table
        same = [self._started] if table.columns.emails else [self._started, table.id_column]
        return (
            self._status is not None
            and not any(cell_at(row.cells, column) for column in table.columns.emails)
            and not cell_at(before.cells, self._status)
            and all(cell_at(row.cells, column) == cell_at(before.cells, column) for column in same)
        )

    def attempt(self, tries: Sequence[Row]) -> Attempt | None:
        first, last, table = tries[0], tries[-1], self._table
        place = Cell("", first.number, str(table.path))
        student = self._roll.identify(table, first)
        status, grade = cell_at(last.cells, self._status), self._moodle_grade(last)

        def note(issue: str) -> None:
            self._remarks.append(Remark(issue, student, "", "", "", *place))

        if not student:
            note("not marked: no student is named")
            return None
        if not (grade or _FINISHED.fullmatch(status)):
            if not is_blank(status):
                note(f"not marked: the attempt is {status.lower()}")
            return Attempt(student, {}, is_made=False)
        if self._status is not None and not status:
            note('later tries ignored: only the first is here, so download "Last try" instead')
        questions, unmarked = dict[str, Answered](), list[Remark]()
        numbers, with_gaps = dict[str, str](), set[str]()
        for slot, (question, column) in self._slots.items():
            # A question with fewer tries than another has a dash in the later rows.
            row = next((r for r in tries[::-1] if cell_at(r.cells, column).strip("'-")), first)
            cell = Cell(cell_at(row.cells, column), row.number, place.file)
            entry, essay = self._item(cell_at(first.cells, question))
            answers = None
            if entry:
                # An own question's essays have slots of their own. All count under the first.
                number = numbers.setdefault(entry["label"], slot) if "own" in entry else slot
                written = "" if cell.text.strip("'") == "-" else cell.text
                answers = {essay: written} if essay else answers_in(cell.text, entry)
                cells = {name: cell._replace(text=text) for name, text in (answers or {}).items()}
                questions.setdefault(number, Answered(entry, {})).cells.update(cells)
                with_gaps |= set() if essay else {number}
            if answers is None:
                cause = "its gaps cannot be told apart" if entry else "the key has no such question"
                number, label = (number, entry["label"]) if entry else (slot, "")
                self._remarks.append(
                    Remark(f"not marked: {cause}", student, number, label, "", *cell)
                )
                unmarked += [] if is_blank(cell.text) else self._remarks[-1:]
        issue = "not marked: the quiz has only this question's essay, so --drop its other parts"
        unmarked += [
            Remark(issue, student, number, entry["label"], part["name"], *place)
            for number, (entry, _) in questions.items()
            for part in entry["parts"]
            if number not in with_gaps and not is_by_hand(part)
        ]
        started = _time(cell_at(first.cells, self._started).lower())
        return Attempt(
            student, questions, True, tuple(unmarked), started, grade, len(tries), is_download=True
        )

    def _item(self, question: str) -> tuple[Entry | None, str]:
        """The entry whose label starts this text, and the part's name if this is an essay."""
        for label, letter in _LABEL.findall(question[:60]):
            if (entry := self._key.entries.get(label.upper())) and is_in_bank(entry):
                part = dict(zip(LETTERS, entry["parts"], strict=False)).get(letter.lower() or "a")
                return entry, part["name"] if part and is_by_hand(part) else ""
        return None, ""

    def _moodle_grade(self, row: Row) -> MoodleGrade | None:
        """Moodle writes the decimal mark of the language, and no thousands mark."""
        heading = _GRADE.fullmatch(cell_at(self._table.header, self._grade))
        grade = cell_at(row.cells, self._grade)
        if not heading or not re.fullmatch(r"\d+([.,]\d+)?", grade):
            return None
        earned, most = (float(text.replace(",", ".")) for text in (grade, heading[1]))
        rounding = 0.501 / 10 ** len(heading[2] or "")
        return MoodleGrade(earned / most, rounding / most) if most else None


def _slots(header: Sequence[str]) -> dict[str, tuple[int, int]]:
    """The columns of each question and its response, by a number that a teacher may set freely."""
    questions, responses = (
        [
            (found[1], column)
            for column, name in enumerate(header)
            if (found := kind.fullmatch(name))
        ]
        for kind in (_QUESTION, _RESPONSE)
    )
    slots: dict[str, tuple[int, int]] = {}
    for number, column in responses:
        if not (question := next((q for q in questions if q[0] == number), None)):
            raise InputError(
                "This Moodle download does not say which variant each student drew. In the quiz's "
                'Responses report, tick "question text" under "Show the", and download it again.'
            )
        questions.remove(question)
        slots[f"{number}-{len(slots) + 1}" if number in slots else number] = question[1], column
    return slots


def _time(text: str) -> datetime | None:
    """From `2 january 2027 2:12 pm`, `2. januar 2027 14:12`, `2 de enero de 2027 14:12` or ISO."""
    with suppress(ValueError):
        return datetime.fromisoformat(text).replace(tzinfo=None)
    clock, numbers = _CLOCK.search(text), re.findall(r"\d+", _CLOCK.sub("", text))
    months = [n for n, month in enumerate(_MONTHS, 1) if re.search(rf"\b({month})", text)]
    if not clock or len(numbers) != 2 or len(months) != 1:
        return None
    hour = int(clock[1]) % 12 + 12 * (clock[3] == "p") if clock[3] else int(clock[1])
    with suppress(ValueError, OverflowError):
        return datetime(int(numbers[1]), months[0], int(numbers[0]), hour, int(clock[2]))
    return None
