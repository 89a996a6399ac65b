"""A roster's optional columns, and versions for a roster."""

import json
import random
from itertools import product
from pathlib import Path

import pytest
from pypdf import PdfReader
from support import run

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.files.roster_arrangements import extra_minutes
from boostdrill.answer_keys.files.rosters import Student, read_roster
from boostdrill.generator.commands.exams.papers import Paper
from boostdrill.generator.commands.exams.seating import with_versions

ROSTER = """id,name,Room,Seat,Large print,Extra time,Accommodation
1,Student One,Hall,B10,yes (low vision),25% (dyslexia),diabetes
2,Student Two,Hall,B2,no,,
3,Student Three,Annex,A1,,,
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("plan.toml").write_text('minutes = 45\n[[question]]\nfamily = "line-search"')


def exam(roster, *options, status=0):
    Path("roster.csv").write_text(roster)
    result = run("exam", "plan.toml", "--roster", "roster.csv", "-o", "out", *options)
    assert result.exit_code == status, result.stderr
    return result.stderr


def key():
    return json.loads(Path("out/key.json").read_text())


def arranged(heading, cell):
    Path("roster.csv").write_text(f'id,name,{heading}\n1,A,"{cell}"')
    return read_roster(Path("roster.csv")).students[0].arrangements


@pytest.mark.parametrize(
    ("heading", "cell", "minutes"),
    [
        *[("Extra time", c, 12) for c in ("25%", "+25 %", "0.25", "1,25", "1.25x", "12 min", "12")],
        *[("extra_time", cell, 0) for cell in ("", "no", "-", "0", "0%", "N/A")],
        ("Extra time (%)", "100", 45),
        ("Extra time (%)", "0.25", 12),
        ("Extra minutes", "2", 2),
        ("Extra time", "0.5 hours", 30),
    ],
)
def test_extra_time_as_people_write_it(heading, cell, minutes):
    assert extra_minutes(arranged(heading, cell)["extra_time"], 45) == minutes


@pytest.mark.parametrize(
    ("heading", "cell"),
    [("Extra time", "yes"), ("Extra time", "1"), ("Extra time", "1:30"), ("Large print", "maybe")],
)
def test_an_unclear_arrangement_is_refused(heading, cell):
    with pytest.raises(InputError, match=f"row 2, under '{heading}'"):
        arranged(heading, cell)


def printed_order():
    text = "".join(page.extract_text() for page in PdfReader("out/print.pdf").pages)
    return sorted(("One", "Two", "Three"), key=lambda name: text.index(f"Student {name}"))


def test_papers_have_the_arrangements_and_nothing_has_a_reason():
    assert "Extra time: 1 (25%)" in exam(ROSTER)
    assert printed_order() == ["Three", "Two", "One"]
    path = Path("out/papers/1_Student_One.pdf")
    paper, before = PdfReader(path).pages[0].extract_text(), path.read_bytes()
    assert all(words in paper for words in ("57 minutes", "Hall", "B10"))
    written = paper + Path("out/key.json").read_text() + Path("out/answers.html").read_text()
    assert not any(reason in written for reason in ("vision", "dyslexia", "diabetes"))
    assert [len(student["arrangements"]) for student in key()["students"]] == [4, 2, 2]
    exam("id,name\n1,Student One", "--reprint", 1)
    assert path.read_bytes() == before


def test_new_arrangements_wait_for_a_reprint():
    exam(ROSTER)
    roster = "id,name,Print order\n1,Student One,9\n2,Student Two,10\n3,Student Three,11"
    assert "new arrangements for 1, 2, 3" in exam(roster)
    exam(roster, "--force")
    assert printed_order() == ["One", "Two", "Three"]


def test_a_roster_takes_versions_and_a_late_student_one_that_neighbours_lack():
    roster = "id,name,seat\n1,A,1\n3,C,3\n4,D,4\n5,E,5\n"
    exam(roster, "--copies", 3, "--format", "markdown")
    before = key()["questions"]
    exam(roster + "2,B,2")
    assert key()["questions"][:4] == before
    assert "".join(student["version"] for student in key()["students"]) == "ABCAC"
    problems = [json.dumps(entry["problem"]) for entry in key()["questions"]]
    assert [problems.index(problem) for problem in problems] == [0, 1, 2, 0, 2]
    assert len({entry["label"] for entry in key()["questions"]}) == 5
    assert "it has 3 versions" in exam(roster, "--copies", 4, status=2)


@pytest.mark.parametrize(("copies", "step"), list(product((2, 3, 4, 5), (1, 2))))
@pytest.mark.parametrize("written", ["{letter}{seat}", "{seat}{letter}", "Row {row} seat {seat}"])
def test_neighbours_differ(copies, step, written):
    places = list(product(("Hall", "Annex"), range(0, 12, step), range(1, 14, step)))
    random.Random(copies).shuffle(places)
    papers = []
    for room, row, seat in places:
        where = {"room": room, "seat": written.format(letter=chr(65 + row), row=row, seat=seat)}
        papers.append(Paper(str(len(papers)), Student("", "", {}, where), "", []))
    version = dict(zip(places, [p.version for p in with_versions([], papers, copies)], strict=True))
    around = [(0, step), (step, 0)] + [(step, step), (step, -step)] * (copies > 3)
    for (room, row, seat), (down, right) in product(places, around):
        assert version[room, row, seat] != version.get((room, row + down, seat + right))
