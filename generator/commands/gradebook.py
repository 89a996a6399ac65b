"""`gradebook`: mark a class's responses, and write the marks, feedback and report."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path
from statistics import fmean, median
from typing import Any

from boostdrill.answer_keys.errors import InputError, at
from boostdrill.answer_keys.files.keys import load_key
from boostdrill.answer_keys.files.writing import refuse_to_overwrite, safe_names, write_files
from boostdrill.answer_keys.gradebook import analysis, exports
from boostdrill.answer_keys.gradebook.overrides import COLUMNS as OVERRIDE_COLUMNS
from boostdrill.answer_keys.gradebook.overrides import apply_overrides
from boostdrill.answer_keys.gradebook.papers import Entry, Key
from boostdrill.answer_keys.gradebook.responses import read_responses
from boostdrill.answer_keys.gradebook.results import Result, mark_class, to_review
from boostdrill.answer_keys.grading import Grade
from boostdrill.generator.engine.catalogue import own_families
from boostdrill.generator.engine.question import Question
from boostdrill.generator.words.markup import to_html
from boostdrill.generator.words.templating import render
from boostdrill.generator.words.wording import family_title


@cache
def _html(markdown: str) -> str:
    return to_html(markdown, inline=True)


class _Questions:
    """Each question of the key, rebuilt from its stored problem when it is first needed."""

    def __init__(self, key_path: Path) -> None:
        self._key_path = key_path
        self._built: dict[str, Question] = {}

    def __call__(self, entry: Entry) -> Question:
        if entry["label"] not in self._built:
            with at(str(self._key_path)):
                self._built[entry["label"]] = Question.from_entry(entry)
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
    id_column: str | None,
    encoding: str | None,
    force: bool,
    progress: Callable[[Iterable[Result]], Iterable[Result]],
) -> list[str]:
    """Returns messages for the instructor."""
    key_path, responses_path = inputs
    refuse_to_overwrite([output / "marks.csv"], force)
    key, questions = Key(load_key(key_path)), _Questions(key_path)
    responses = read_responses(responses_path, key)
    remarks = list(responses.remarks)
    results = list(progress(mark_class(key, responses, questions.grade, attempt, remarks)))
    own_overrides = output / "overrides.csv"
    source = overrides or (own_overrides if own_overrides.exists() else None)
    overridden = apply_overrides(source, key, results) if source else 0
    present = [result for result in results if not result.is_absent]
    if not present:
        cause = f" Row {remarks[0].row} was {remarks[0].issue}." if responses.remarks else ""
        raise InputError(f"{responses_path} holds no answer to a question of {key_path}.{cause}")
    remarks += to_review(results)
    title = key.title or "Boosting exercises"
    files = {
        output / "marks.csv": exports.marks_table(results),  # The first is the last to appear.
        output / "moodle-grades.csv": exports.moodle_grades(key, results, title),
        output / "canvas-grades.csv": exports.canvas_grades(key, results, title),
        output / "review.csv": exports.review_table(remarks),
        output / "report.html": _report(title, present, len(results), len(remarks), questions),
    }
    if not own_overrides.exists():
        files[own_overrides] = exports.csv_bytes([OVERRIDE_COLUMNS])
    for result, name in zip(
        present, safe_names([result.student for result in present]), strict=True
    ):
        files[output / "feedback" / f"{name}.html"] = _feedback(title, result, questions)
    for given in (key_path, responses_path):
        if given.resolve() in {path.resolve() for path in files if path.parent == output}:
            raise InputError(f"{given} would be replaced by the results. Choose another folder.")
    write_files(files, force=force)
    unmarked = sum(remark.issue.startswith("not marked") for remark in remarks)
    counts = {
        "Students marked": len(present),
        "absent": len(results) - len(present),
        "rows not marked": unmarked,
        "marks set by hand": overridden,
        "lines to review": len(remarks),
    }
    return [
        "; ".join(f"{what}: {count:,}" for what, count in counts.items()) + ".",
        f"Wrote {output}. Start with report.html and review.csv.",
    ]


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


def _options(question: Question) -> str:
    """What `generate` needs to ask more of this question under the course's conventions."""
    settings = question.conventions.changed()
    settings |= {"plugin": "FILE"} if question.family.name in own_families else {}
    return "".join(f" --{name.replace('_', '-')} {value}" for name, value in settings.items())


def _report(
    title: str, present: Sequence[Result], enrolled: int, to_check: int, questions: _Questions
) -> bytes:
    totals = [result.total for result in present]
    values = {
        "title": title,
        "present": len(present),
        "absent": enrolled - len(present),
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
                held.name in questions(held.example).family.mistakes,
            )
            for held in analysis.misconceptions(present)
        ],
    }
    return render("gradebook/report.html.j2", values).encode()
