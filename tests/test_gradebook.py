"""Marking a class from a long table."""

import csv
import json

import pytest
import xlsxwriter
from support import STEP, own, run

from boostdrill.answer_keys.files.keys import key_bytes
from boostdrill.generator.engine.question import Question

STUDENTS = ["007", "008", "=cmd", "010"]
ANSWERS = [
    ["student", "label", "part", "answer"],
    ["7", "LABEL0", "beta", "3/2"],
    ["007", "label0", "Risk", "0,25"],
    ["008", "LABEL1", "beta", "2"],
    ["008", "LABEL1", "risk", "1/3"],
    ["", "LABEL2", "a", "=1+"],
    ["", "LABEL2", "b", "46026"],
    ["011", "NOSUCH", "beta", "1"],
]


@pytest.fixture
def key(tmp_path):
    entry = Question.from_code(own("line-search", **STEP)).checked_entry()
    entry["parts"] = [part | {"points": 2.5} for part in entry["parts"]]
    entries = [
        entry | {"label": f"LABEL{i}", "student": s, "number": 1} for i, s in enumerate(STUDENTS)
    ]
    students = [{"id": student, "name": f"Student <{student}>"} for student in STUDENTS]
    (tmp_path / "key.json").write_bytes(key_bytes("1", entries, title="Quiz", students=students))
    return tmp_path / "key.json"


def table(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def mark(key, rows, *options, delimiter=",", encoding="utf-8"):
    with (key.parent / "answers.csv").open("w", newline="", encoding=encoding) as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)
    return run("gradebook", key, key.parent / "answers.csv", "-o", key.parent / "out", *options)


def totals(key):
    return {row["student"]: row["total"] for row in table(key.parent / "out/marks.csv")}


@pytest.mark.parametrize(
    ("delimiter", "encoding"), [(",", "utf-8"), (";", "cp1252"), ("\t", "utf-16")]
)
def test_marks_however_the_table_was_saved(key, delimiter, encoding):
    rows = [["Résultats"], [], [name.title() for name in ANSWERS[0]], *ANSWERS[1:], []]
    assert mark(key, rows, delimiter=delimiter, encoding=encoding).exit_code == 0
    assert totals(key) == {"007": "5", "008": "2.5", "'=cmd": "0", "010": ""}


def test_nothing_is_dropped_silently_and_text_stays_text(key):
    mark(key, ANSWERS)
    out = key.parent / "out"
    review = [
        (row["issue"].split(":")[0], row["answer"], row["row"]) for row in table(out / "review.csv")
    ]
    assert review == [
        ("not marked", "1", "8"),
        ("invalid", "'=1+", "6"),
        ("perhaps a date", "46026", "7"),
        ("absent", "", ""),
    ]
    feedback = (out / "feedback/008.html").read_text("utf-8")
    assert "wrong-baseline" in feedback
    assert "Student &lt;008&gt;" in feedback
    assert "generate line-search --trap wrong-baseline" in (out / "report.html").read_text("utf-8")
    assert [row["Quiz"] for row in table(out / "canvas-grades.csv")] == ["5", "5", "2.5", "0", ""]
    assert table(out / "moodle-grades.csv")[1] == {
        "ID number": "008",
        "Email address": "",
        "Quiz": "2.5",
    }


def test_an_override_survives_a_second_run(key):
    mark(key, ANSWERS)
    with (key.parent / "out/overrides.csv").open("a") as overrides:
        overrides.write("8,1,beta,1.5,Right method\n")
    assert mark(key, ANSWERS).exit_code == 2
    for _ in range(2):
        mark(key, ANSWERS, "--force")
        assert totals(key)["008"] == "4"
    with (key.parent / "out/overrides.csv").open("a") as overrides:
        overrides.write("007,1,beta,9,\n")
    assert "row 3: points must be a number from 0 to 2.5" in mark(key, ANSWERS, "--force").stderr


def override(key, row):
    (key.parent / "mine.csv").write_text(f"student,question,part,points,note\n{row}\n")
    return mark(key, ANSWERS, "--overrides", key.parent / "mine.csv")


@pytest.mark.parametrize("start", ['008,1,beta,"1,5"', "8.0,1.0,beta,1.5E+00", "'008,Q1,a,1.5"])
def test_overrides_as_people_type_them(key, start):
    override(key, f"{start},Right method, wrong sum")
    assert totals(key)["008"] == "4"
    assert "Right method, wrong sum" in (key.parent / "out/feedback/008.html").read_text("utf-8")


def test_a_bare_decimal_comma_does_not_round_an_override_down(key):
    assert "row 2: The points could be 1 or 1,5" in override(key, "008,1,beta,1,5").stderr


def test_rows_that_name_nobody_do_not_go_to_student_zero(key):
    key.write_text(key.read_text().replace('"010"', '"000"'))
    mark(key, [row[1:] for row in ANSWERS])
    assert totals(key) == {"007": "5", "008": "2.5", "'=cmd": "0", "000": ""}


@pytest.mark.parametrize(("counts", "total"), [("best", "2.5"), ("first", "0"), ("last", "0")])
def test_which_attempt_counts(key, counts, total):
    mark(
        key,
        [ANSWERS[0], *(["007", "LABEL0", "beta", beta] for beta in ("9", "3/2", "8"))],
        "--attempt",
        counts,
    )
    assert totals(key)["007"] == total
    assert "3 attempts" in (key.parent / "out/review.csv").read_text()


def test_a_cell_that_became_a_date_is_listed(key):
    with xlsxwriter.Workbook(key.parent / "answers.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["label", "part", "answer"])
        sheet.write_row(1, 0, ["LABEL0", "beta", 1.5])
        sheet.write_row(2, 0, ["LABEL0", "risk"])
        sheet.write(2, 2, 46026, book.add_format({"num_format": "d-mmm"}))
    run("gradebook", key, key.parent / "answers.xlsx", "-o", key.parent / "out")
    assert totals(key)["007"] == "2.5"
    assert "looks like a date" in table(key.parent / "out/review.csv")[0]["issue"]


def test_the_reports_command_keeps_the_courses_conventions(tmp_path):
    key = tmp_path / "set.json"
    run("generate", "line-search", "--seed", 1, "--risk", "rss", "-o", key)
    (entry,) = json.loads(key.read_text())["questions"]
    wrong = entry["parts"][1]["mistakes"]["risk-scale"]
    mark(key, [ANSWERS[0], ["1", entry["label"], "risk", wrong]])
    assert "--trap risk-scale --risk rss -n" in (tmp_path / "out/report.html").read_text("utf-8")


def test_an_edited_key_is_refused(key):
    key.write_text(key.read_text().replace('"answer": "3/2"', '"answer": "2"'))
    assert "Was the key edited?" in mark(key, ANSWERS).stderr
    assert not (key.parent / "out").exists()


def test_a_shared_sheet_needs_students_and_counts_unanswered_questions(tmp_path):
    key = tmp_path / "set.json"
    run("generate", "line-search", "-n", 3, "--seed", 1, "-o", key)
    entry = json.loads(key.read_text())["questions"][1]
    row = [entry["label"], "beta", entry["parts"][0]["answer"]]
    assert "`student` column" in mark(key, [ANSWERS[0][1:], row]).stderr
    mark(key, [ANSWERS[0], ["s1", *row]])
    (marks,) = table(tmp_path / "out/marks.csv")
    assert (marks["total"], marks["max"], marks["q2.beta"]) == ("1", "6", "1")
