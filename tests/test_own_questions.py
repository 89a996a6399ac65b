import tomllib
from pathlib import Path

import pytest

from boostdrill.answer_keys.files.keys import key_bytes, load_key
from boostdrill.generator.engine.own_question import read_own_question
from boostdrill.generator.engine.question import question_from_entry

BAGGING = r"""
title = "Bagging"
text = 'A bootstrap sample draws $n$ of $n$ rows with replacement.'

[[part]]
name = "share"
ask = 'For large $n$, what share of the rows does it hold?'
answer = "0.632"
tolerance = 0.005
solution = 'A row is missed with probability $(1 - 1/n)^n \to 1/e$.'

[[part]]
name = "lowers"
ask = "What does bagging mainly lower?"
options = ["Bias", "Variance", "Noise"]
answer = "B"

[[part]]
name = "why"
ask = "Explain why."
points = 3
lines = 6
rubric = [{ points = 2, text = "Averaging" }, { points = 1, text = "Correlation sets a floor" }]
"""


def read(table, folder=Path(), label="BCDFGH"):
    question = read_own_question(table, folder)
    question.label = label
    return question


def bagging(label="BCDFGH"):
    return read(tomllib.loads(BAGGING), label=label)


def one_part(**fields):
    return read({"title": "One", "part": [{"ask": "What?", **fields}]})


def test_it_is_marked_and_a_written_part_stays_unmarked():
    grade = bagging().grade({"a": "0.63", "lowers": "variance", "why": "It averages."})
    assert [mark.verdict for mark in grade.parts.values()] == ["correct", "correct", "unmarked"]
    assert (grade.score, grade.max) == (2, 5)
    assert bagging().grade({}).parts["why"].verdict == "unmarked"


def test_a_key_holds_it_once_and_gives_it_back_with_its_points(tmp_path):
    entry = bagging().with_points({"share": 2.5, "why": 6}).entry()
    data = key_bytes("seed", [entry | {"label": f"L{n}"} for n in range(250)])
    assert data.count(b"bootstrap sample") == 1
    (tmp_path / "key.json").write_bytes(data)
    key = load_key(tmp_path / "key.json")
    question = question_from_entry(key["questions"][7])
    assert (key["format"], question.label, question.points) == (2, "L7", 9.5)
    assert question.grade({"share": "0.636"}).score == pytest.approx(2.5)
    assert "Averaging (4 points)" in question.words.solution
