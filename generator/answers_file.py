"""A student's answers to a whole sheet: a code on one line, then a `part = answer` line each."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.grading import name_of_part
from boostdrill.answer_keys.input_files import read_text
from boostdrill.generator.problem_files import at
from boostdrill.generator.question import Question

_LARGEST_FILE = 2**20
_ANSWER = re.compile(r"\s*([^=:]+?)\s*[=:](.*)")
_CODE = re.compile(r"[A-Za-z]{2}([- ]?\w{4,8}){2,}([- ]\w+)?")


def blank_answers(questions: Iterable[Question]) -> str:
    from boostdrill.generator.formats.plain import to_plain
    from boostdrill.generator.templating import render

    listed = list(questions)
    if not all(question.code for question in listed):
        raise InputError("A problem here is too large for a code, so it has no answers file.")
    return render("layouts/answers.txt.j2", {"questions": listed, "to_plain": to_plain})


def read_answers(path: Path) -> list[tuple[Question, dict[str, str]]]:
    sheet: list[tuple[Question, dict[str, str]]] = []
    for number, line in enumerate(read_text(path, _LARGEST_FILE).splitlines(), 1):
        text = line.strip()
        answer = _ANSWER.fullmatch(text)
        is_title = not sheet and not (
            _CODE.fullmatch(text.strip("[] ")) and re.search(r"\d|-", text)
        )
        if not text or text.startswith("#") or (is_title and "=" not in text):
            continue
        with at(f"{path}, line {number}"):
            if answer is None:
                sheet.append((Question.from_code(text), {}))
                continue
            if not sheet:
                raise InputError("Put the question's code on a line above its answers.")
            question, answers = sheet[-1]
            name = name_of_part([part.name for part in question.parts], answer[1])
            if name in answers:
                raise InputError(f"The part {name} is answered twice.")
            answers[name] = answer[2]
    if not sheet:
        raise InputError(f"{path} holds no code. Write one on a line, then `part = answer` lines.")
    return sheet
