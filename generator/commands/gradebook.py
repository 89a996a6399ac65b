"""`gradebook`: mark a class's responses, and write the marks, feedback and report."""

from __future__ import annotations

import html
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import groupby
from math import isnan
from pathlib import Path
from statistics import fmean, median
from typing import Any

from boostdrill.answer_keys.errors import InputError, at
from boostdrill.answer_keys.files.keys import load_key
from boostdrill.answer_keys.files.rosters import some
from boostdrill.answer_keys.files.writing import refuse_to_overwrite, safe_names, write_files
from boostdrill.answer_keys.gradebook import analysis, exports
from boostdrill.answer_keys.gradebook.overrides import COLUMNS as OVERRIDE_COLUMNS
from boostdrill.answer_keys.gradebook.overrides import apply_overrides
from boostdrill.answer_keys.gradebook.papers import Entry, Key, Remark
from boostdrill.answer_keys.gradebook.responses import read_responses
from boostdrill.answer_keys.gradebook.results import Result, mark_class
from boostdrill.answer_keys.gradebook.review import to_review
from boostdrill.answer_keys.grading import Grade
from boostdrill.generator.engine.catalogue import own_families
from boostdrill.generator.engine.question import AnyQuestion, Question, question_from_entry
from boostdrill.generator.words.markup import to_html
from boostdrill.generator.words.templating import render
from boostdrill.generator.words.wording import family_title

# Whose feedback a page is: by the line that ends it, or in the heading of one from version 0.2.0.
_SIGNATURE = "<!-- boostdrill feedback for {} -->\n"
_OWNER = re.compile(rb"<!-- boostdrill feedback for (.*) -->|</bdi> (.*): <strong>[\d.]+ of ")
_NEEDS_ATTENTION = {
    "no grade": "Students with no grade in the grade files, as an answer could not be marked",
    "lower than Moodle's grade": "Students with a lower grade than Moodle gave them",
    "retries ignored": "Students whose retries cost nothing here",
    "later tries ignored": "Attempts of which the download has only the first try",
    "perhaps retries ignored": "Students whose right answers Moodle gave less, as after a retry",
}


@cache
def _html(markdown: str) -> str:
    return to_html(markdown, inline=True)


class _Questions:
    """Each question of the key, rebuilt from its stored problem when it is first needed."""

    def __init__(self, key: Key) -> None:
        self._key = key
        self._built: dict[str, AnyQuestion] = {}

    def __call__(self, entry: Entry) -> AnyQuestion:
        if entry["label"] not in self._built:
            with at(str(self._key.path(entry))):
                self._built[entry["label"]] = question_from_entry(entry)
        return self._built[entry["label"]]

    def grade(self, entry: Entry, answers: Mapping[str, str]) -> Grade:
        return self(entry).grade(answers)

    def feedback(self, entry: Entry, mistake: str) -> str:
        return _html(self(entry).words.feedback(mistake))


def write_gradebook(
    inputs: Sequence[Path],
    output: Path,
    *,
    attempt: str,
    overrides: Path | None,
    out_of: float | None,
    drop: Sequence[str],
    imprecise: str | None,
    follow_through: str | None,
    id_column: str | None,
    encoding: str | None,
    force: bool,
    progress: Callable[[Iterable[Result]], Iterable[Result]],
) -> list[str]:
    """Returns messages for the instructor."""
    refuse_to_overwrite([output / "marks.csv"], force)
    if out_of and isnan(out_of):
        raise InputError("--out-of needs a number, such as 10.")
    key_paths, response_paths = _sorted_inputs(inputs)
    key = Key({path: load_key(path) for path in key_paths})
    questions = _Questions(key)
    responses = read_responses(response_paths, key, id_column, encoding)
    remarks = list(responses.remarks)
    results = list(progress(mark_class(responses, questions.grade, attempt, remarks)))
    own_overrides = output / "overrides.csv"
    source = overrides or (own_overrides if own_overrides.exists() else None)
    by_hand = apply_overrides(source, encoding, responses.roll, results, remarks) if source else 0
    present = [result for result in results if result.parts and not result.is_absent]
    if not present or not (responses.has_answers or any(result.has_grade for result in present)):
        cause = next((f" Row {r.row} was {r.issue}." for r in remarks if _is_unmarked(r)), "")
        raise InputError(
            f"There is no answer in {', '.join(map(str, response_paths))} to a question of "
            f"{', '.join(map(str, key_paths))}.{cause}"
        )
    grades = exports.GradeFiles(results, responses.roll.people, key.grade_item, out_of)
    remarks += to_review(results)
    issue = f"not in moodle-grades.csv: no {grades.moodle_id} is known"
    remarks += [Remark(issue, student) for student in grades.not_in_moodle]
    absent = sum(result.is_absent for result in results)
    files = {
        output / "marks.csv": exports.marks_table(results),  # The first is the last to appear.
        output / "moodle-grades.csv": grades.moodle(),
        output / "canvas-grades.csv": grades.canvas(),
        output / "review.csv": exports.review_table(remarks),
        output / "report.html": _report(key.title, present, absent, len(remarks), questions),
    }
    if not own_overrides.exists():
        files[own_overrides] = exports.csv_bytes([OVERRIDE_COLUMNS])
    replaced = {path.resolve() for path in files}
    for given in filter(None, (*inputs, overrides)):
        if given.resolve() in replaced:
            raise InputError(f"{given} would be replaced by the results. Choose another folder.")
    for result, name in zip(present, safe_names(r.student for r in present), strict=True):
        page = _feedback(key.title, result, questions) + _SIGNATURE.format(name).encode()
        files[output / "feedback" / f"{name}.html"] = page
    write_files(files, force=force, stale=_earlier_pages(output / "feedback", files))
    counts = {
        "Students marked": len(present),
        "absent": absent,
        "rows not marked": len({(r.file, r.row) for r in remarks if _is_unmarked(r)}),
        "marks set by hand": by_hand,
        "lines to review": len(remarks),
    }
    kinds = Counter(remark.issue.split(":")[0] for remark in remarks)
    scale = f"out of {grades.out_of}" if out_of else "percentages, for a grade item out of 100"
    return [
        *responses.messages,
        "; ".join(f"{what}: {count:,}" for what, count in counts.items()) + ".",
        *(f"{words}: {kinds[kind]:,}." for kind, words in _NEEDS_ATTENTION.items() if kinds[kind]),
        f"The grades in the column {grades.heading!r} of the grade files are {scale}."
        + ("" if out_of else " --out-of N sets another maximum."),
        f"In Moodle, map the students by {grades.moodle_id!r}."
        + (f" Left out for lack of one: {some(left)}." if (left := grades.not_in_moodle) else ""),
        f"Wrote {output}. Start with report.html and review.csv.",
    ]


def _sorted_inputs(inputs: Sequence[Path]) -> tuple[list[Path], list[Path]]:
    """The keys are the .json files, or else the first file."""
    paths = [*dict.fromkeys(inputs)]
    keys = [path for path in paths if path.suffix.lower() == ".json"] or paths[:1]
    if not (responses := [path for path in paths if path not in keys]):
        raise InputError("Name a key and the responses, as in: gradebook key.json responses.csv")
    return keys, responses


def _is_unmarked(remark: Remark) -> bool:
    return remark.issue.startswith("not marked")


def _earlier_pages(folder: Path, new: Iterable[Path]) -> list[Path]:
    """Feedback that an earlier run wrote. A copy under another name is the user's own."""
    replaced, stale = {str(path).casefold(): path for path in new}, []
    for page in sorted(folder.glob("*.html")):
        with suppress(OSError):
            twin = replaced.get(str(page).casefold())
            if page.is_file() and not (twin and twin.exists() and twin.samefile(page)):
                found = _OWNER.search(page.read_bytes())
                owner = (found[1] or found[2] or b"").decode(errors="replace") if found else None
                if owner and page.stem in (owner, *safe_names([html.unescape(owner)])):
                    stale.append(page)
    return stale


def _feedback(title: str, result: Result, questions: _Questions) -> bytes:
    sections: list[dict[str, Any]] = []
    for number, group in groupby(result.parts, key=lambda part: part.question):
        parts = list(group)
        entry = parts[0].entry
        rows = [
            (
                part,
                stored["answer"],
                questions.feedback(entry, part.mark.mistake) if part.mark.mistake else "",
            )
            for part, stored in zip(parts, entry["parts"], strict=True)
        ]
        # Where nothing was answered, the entry may only stand in for the variant that was drawn.
        is_known = bool(entry.get("student")) or any(part.typed for part in parts)
        title_html = _title(entry["family"])
        sections.append(
            {
                "number": number,
                "title": title_html,
                "entry": entry,
                "rows": rows,
                "is_known": is_known,
            }
        )
    return render(
        "gradebook/feedback.html.j2", {"title": title, "result": result, "sections": sections}
    ).encode()


@cache
def _title(family: str) -> str:
    return _html(family_title(family))


def _options(question: AnyQuestion) -> str:
    """What `generate` needs to ask more of this question under the course's conventions."""
    settings = question.conventions.changed()
    settings |= {"plugin": "FILE"} if question.tags[0] in own_families else {}
    return "".join(f" --{name.replace('_', '-')} {value}" for name, value in settings.items())


def _report(
    title: str, present: Sequence[Result], absent: int, to_check: int, questions: _Questions
) -> bytes:
    totals = [result.total for result in present]
    values = {
        "title": title,
        "present": len(present),
        "absent": absent,
        "incomplete": sum(bool(result.unmarked) for result in present),
        "to_check": to_check,
        "most": max(result.most for result in present),
        "mean": fmean(totals),
        "median": median(totals),
        "options_of": lambda entry: _options(questions(entry)),
        "distribution": analysis.distribution(present),
        "parts": analysis.part_statistics(present),
        "misconceptions": [
            (
                held,
                questions.feedback(held.example, held.name),
                isinstance(asked := questions(held.example), Question)
                and held.name in asked.family.mistakes,
            )
            for held in analysis.misconceptions(present)
        ],
    }
    return render("gradebook/report.html.j2", values).encode()
