import json
import shutil
import tomllib
from pathlib import Path

import pytest
from PIL import Image
from support import run, sample

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.files.keys import key_bytes, load_key
from boostdrill.generator import formats
from boostdrill.generator.engine.chosen_parts import with_parts
from boostdrill.generator.engine.own_question import read_own_question
from boostdrill.generator.engine.own_tables import FieldError
from boostdrill.generator.engine.question import question_from_entry
from boostdrill.generator.style import Style
from boostdrill.generator.words.templating import PACKAGED, use_style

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


@pytest.mark.parametrize(
    ("fields", "right", "not_right"),
    [
        ({"answer": "0.632", "tolerance": 0.005}, ["0.627", "0,637", "12/19"], ["0.6371", "63.2"]),
        ({"answer": 1000, "tolerance": 0.5}, ["1000.5", "1,000"], ["1000.6", "1001"]),
        ({"answer": 0.1, "tolerance": 0}, ["1/10", "0.100"], ["0.10001"]),
        ({"answer": 1e-7, "tolerance": 1e-9}, ["1.01e-7"], ["0", "1.02e-7"]),
        ({"answer": "log(3)/2", "tolerance": 0.01}, ["0.54", "ln(3)/2"], ["0.53"]),
        ({"answer": [0, 2], "tolerance": 0.1}, ["(0.1, 1.9)", "0, 2"], ["(?, 2)", "(0.2, 2)"]),
        ({"answer": "1/3"}, ["0.333", "2/6"], ["0.33", "333/1000"]),
        ({"answer": "0.333"}, ["1/3", "0.3333"], ["0.33", "3/10"]),
        ({"answer": "0.5"}, ["1/2"], ["1001/2000"]),
        ({"answer": "(1/2, -3)"}, ["0.5, -3"], ["(-3, 0.5)"]),
        ({"answer": "[[1, 2], [3, 4]]"}, ["1 2; 3 4"], ["1 3; 2 4"]),
        ({"answer": "(1 + 2)/4"}, ["0.75"], ["3"]),
        ({"answer": "1 - 1/e"}, ["0.632", "1 - exp(-1)"], ["0.63"]),
        ({"answer": 0}, ["0", "0.0"], ["0.1"]),
        ({"options": [3, 1, 2], "answer": "b"}, ["B", "(b)", "1"], ["2", "A or B"]),
        ({"options": ["True", "False"], "answer": "False"}, ["B", "false"], ["true"]),
        ({"options": ["x", "y", "z"], "answer": ["C", "A"]}, ["A, C", "ca"], ["A", "A, B, C"]),
    ],
)
def test_answers_are_marked(fields, right, not_right):
    question = one_part(**fields)
    for asked in question, question_from_entry(json.loads(json.dumps(question.entry()))):
        verdicts = {text: asked.grade({"a": text}).parts["a"].verdict for text in right + not_right}
        assert [text for text, verdict in verdicts.items() if verdict == "correct"] == right


@pytest.mark.parametrize(
    ("answer", "printed"),
    [
        ("0.50", "$0.50$"),
        ("1/3", r"$\frac{1}{3}$"),
        ("1 - 1/e", r"$\approx 0.6321$"),
        ("2.5e-3", "$0.0025$"),
    ],
)
def test_a_key_is_printed_and_stored_as_its_author_would_know_it(answer, printed):
    question = one_part(answer=answer)
    assert question.words.value(question.parts[0].answer) == printed
    assert question.entry()["parts"][0]["answer"] == answer


def test_a_vector_earns_by_entry_and_a_lost_sign_is_named():
    question = one_part(answer=[1.5, 2, 7], tolerance=0.1, points=3)
    assert question.grade({"a": "1.45, 2.2, 7"}).score == 2
    mark = question.grade({"a": "-1.5, -2, -7"}).parts["a"]
    assert "check the signs" in question.words.remarks(mark)[0]


@pytest.mark.parametrize(
    ("fields", "field", "cause"),
    [
        ({"ask": None}, "ask", "missing"),
        ({"ask": "Is\n$\\nosuch{x}$ so?"}, "ask", "Line 2 of the text"),
        ({"ask": "$\beta$"}, "ask", "backslash"),
        ({"ask": "$n \to 1$"}, "ask", r"backslash of \\to "),
        ({"ask": "Find $\rho$."}, "ask", r"backslash of \\rho "),
        ({"ask": "Find $\nu$."}, "ask", r"backslash of \\nu "),
        ({"ask": "x" * 20_001}, "ask", "20,000"),
        ({"solution": "![A plot](gone.png)"}, "solution", "There is no image"),
        ({"solution": "![A plot](https://example.org/a.png)"}, "solution", "nothing is fetched"),
        ({"answr": 1}, "answr", "Did you mean 'answer'"),
        ({"name": "first"}, "name", "called first too"),
        ({"name": "a"}, "name", "letter of a part"),
        ({"name": "two words"}, "name", "short word"),
        ({"answer": "1,000"}, "answer", "one number or several"),
        ({"answer": "Variance"}, "answer", "give options"),
        ({"answer": True}, "answer", "number or a vector"),
        ({"answer": ""}, "answer", "by hand"),
        ({"answer": float("nan")}, "answer", "not a number"),
        ({"answer": "(1, ?)"}, "answer", "every entry"),
        ({"answer": "(1,5; 2,5)"}, "answer", "one number or several"),
        ({"options": ["x", "y"]}, "answer", '"A" to "B"'),
        ({"options": ["x", "y"], "answer": "C"}, "answer", '"A" to "B"'),
        ({"options": ["x", "y"], "answer": 1}, "answer", '"A" to "B"'),
        ({"options": ["B", "A"], "answer": "A"}, "options", "letter of another"),
        ({"options": ["x", "x"], "answer": "A"}, "options", "option B"),
        ({"options": ["x", "y"], "answer": []}, "answer", "no option is right"),
        ({"answer": 1, "tolerance": -0.1}, "tolerance", "decimal"),
        ({"answer": 1, "tolerance": "5%"}, "tolerance", "decimal"),
        ({"tolerance": 0.1}, "tolerance", "only a part"),
        ({"answer": 1, "rubric": []}, "rubric", "not marked by hand"),
        ({"rubric": ["Averaging"]}, "rubric", "write it as"),
        ({"points": 3, "rubric": [{"points": 2, "text": "x"}]}, "points", "adds up to 2"),
        ({"points": "2"}, "points", "unquoted"),
        ({"lines": 0}, "lines", "whole number"),
    ],
)
def test_a_bad_part_is_refused_with_its_place(fields, field, cause):
    parts = [{"name": "first", "ask": "So?"}, {"ask": "What?", **fields}]
    with pytest.raises(FieldError, match=cause) as raised:
        read({"title": "Bad", "part": parts})
    assert (raised.value.part, raised.value.field) == (2, field)
    assert str(raised.value).startswith("part (b)")


def test_a_file_holds_the_same_fields_and_its_images_lie_beside_it(tmp_path):
    (tmp_path / "own").mkdir()
    Image.new("RGB", (4, 3)).save(tmp_path / "own/plot.png")
    text = BAGGING.replace("replacement.", "replacement. ![A plot](plot.png)")
    cut_from_a_plan = "[[question]]" + text.replace("[[part]]", "[[question.part]]")
    entries = []
    for content in (text, cut_from_a_plan, "\ufeff" + text.replace("\n", "\r\n")):
        (tmp_path / "own/bagging.toml").write_bytes(content.encode())
        entries.append(read({"file": "own/bagging.toml"}, tmp_path).entry())
    assert entries[0] == entries[1] == entries[2]
    shutil.rmtree(tmp_path / "own")
    assert "data:image/png" in question_from_entry(entries[0]).words.stem


@pytest.mark.parametrize("edit", [{"file": "bagging.toml"}, {"text": "![A plot](plot.png)"}])
def test_a_key_can_name_no_file(edit, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("bagging.toml").write_text(BAGGING)
    Image.new("RGB", (4, 3)).save("plot.png")
    entry = bagging().entry()
    entry["own"] = edit if "file" in edit else entry["own"] | edit
    with pytest.raises(InputError, match="The own question BCDFGH"):
        question_from_entry(entry)


@pytest.mark.parametrize("format_name", ["markdown", "html", "latex"])
def test_the_text_is_never_run_and_no_answer_reaches_the_sheet(format_name):
    code = "<< 7 * 191 >> <% if x %> <# y #> {{ 7 * 191 }}"
    table = tomllib.loads(BAGGING) | {"title": "T << 7 * 191 >>", "text": code}
    table["part"][1] |= {"ask": code, "options": [code, "Other"], "solution": code}
    table["part"][2]["rubric"][0]["text"] += code
    sheet = formats.Sheet([read(table)])
    paper, solutions = (
        b"".join(formats.document(format_name, sheet, Path("p"), solutions=shown).values())
        for shown in (False, True)
    )
    assert b"191" in paper and b"1337" not in paper + solutions
    for secret in b"0.632", b"Averaging", b"is missed":
        assert secret in solutions and secret not in paper


def test_only_a_key_that_the_last_release_would_mismark_has_a_new_format():
    whole = sample("line-search")[0]
    some = with_parts(whole, ["risk"]).with_points({"risk": 2.5})
    entries = [whole.entry(), whole.with_points({"risk": 3}).entry(), some.entry()]
    assert [json.loads(key_bytes("s", [entry]))["format"] for entry in entries] == [1, 1, 2]
    again = question_from_entry(entries[2])
    assert [(part.name, part.points) for part in again.parts] == [("risk", 2.5)]
    assert again.grade({"a": str(some.parts[0].answer)}).score == 2.5


def test_a_key_names_its_templates_and_never_loads_them(tmp_path, request, monkeypatch):
    request.addfinalizer(lambda: use_style(Style()))
    monkeypatch.chdir(tmp_path)
    Path("words/families").mkdir(parents=True)
    ours = (PACKAGED / "families/line-search.md.j2").read_text()
    Path("words/families/line-search.md.j2").write_text(ours.replace("Line search", "Our step"))
    run("generate", "line-search", "--templates", "words", "--paper", "letter", "-o", "set.md")
    assert "Our step" in Path("set.md").read_text()
    use_style(Style())
    key = load_key(Path("set.key.json"))
    assert key["style"] == {"templates": "words", "paper": "letter"}
    assert question_from_entry(key["questions"][0]).words.title == "Line search"
