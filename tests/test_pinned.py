"""Keys and codes of the first release open in every later one. Never regenerate these files' data."""

import shutil

import pytest
from support import FAMILIES, ROOT, run

from boostdrill.answer_keys.files.keys import load_key
from boostdrill.generator.engine.question import Question

PINNED = load_key(ROOT / "tests/cases/pinned.key.json")["questions"]


@pytest.mark.parametrize("entry", PINNED, ids=lambda entry: entry["code"])
def test_a_printed_code_and_a_saved_key_give_the_stored_answers(entry):
    answers = {part["name"]: part["answer"] for part in entry["parts"]}
    for question in (Question.from_code(entry["code"]), Question.from_entry(entry)):
        assert question.entry()["problem"].items() >= entry["problem"].items()
        assert {p["name"]: p["answer"] for p in question.entry()["parts"]} == answers


def test_a_saved_exam_takes_a_late_student_and_is_marked(tmp_path):
    folder = shutil.copytree(ROOT / "tests/cases/pinned-exam", tmp_path / "exam")
    key, roster, answers = folder / "key.json", tmp_path / "roster.csv", tmp_path / "answers.csv"
    before = load_key(key)["questions"]
    roster.write_text("id,name\n001,Student 1\n002,Student 2\n003,Student 3\n")
    assert run("exam", folder / "plan.toml", "--roster", roster, "-o", folder).exit_code == 0
    after = load_key(key)["questions"]
    assert (after[:4], len(after)) == (before, 6)

    plan = folder / "plan.toml"
    plan.write_text("imprecise = 0.5\nfollow_through = 0.25\n" + plan.read_text())
    assert run("exam", plan, "-o", folder, "--force").exit_code == 0
    for old, new in zip(after, load_key(key)["questions"], strict=True):
        conventions = old["conventions"] | {"imprecise": "0.5", "follow_through": "0.25"}
        assert new == old | {"conventions": conventions, "code": new["code"]}

    rows = [f"{q['label']};{p['name']};{p['answer']}" for q in after for p in q["parts"]]
    answers.write_text("\n".join(["label;part;answer", *rows]))
    assert run("gradebook", key, answers, "-o", tmp_path / "marks").exit_code == 0
    marks = (tmp_path / "marks/marks.csv").read_text().splitlines()[1:]
    most = 10 + len(before[1]["parts"])
    assert [row.split(",")[:3] for row in marks] == [
        [student, str(most), str(most)] for student in ("001", "002", "003")
    ]


def test_every_family_is_pinned():
    assert {entry["family"] for entry in PINNED} == set(FAMILIES)
