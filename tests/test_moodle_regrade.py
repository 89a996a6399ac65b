"""A Moodle quiz marked again from its Responses download."""

import csv
import html
import re

import pytest
from lxml import etree
from support import ROOT, every_family, run

HEADER = [
    "Last name",
    "First name",
    "Email address",
    "Status",
    "Started",
    "Question 1",
    "Response 1",
]


def bank(folder, *arguments):
    """Each question's text, and the first right alternative of each gap, as Moodle shows them."""
    run("generate", *arguments, "--seed", 1, "--format", "moodle", "-o", folder / "bank.xml")
    for text in etree.parse(folder / "bank.xml").xpath("//questiontext/text/text()"):
        gaps = re.findall(r"\{\d+:([A-Z]+):(.*?)(?<!\\)\}", text, re.S)
        rights = [
            (kind, [html.unescape(a[1:].split("#")[0]) for a in body.split("~") if a[0] == "="])
            for kind, body in gaps
        ]
        answers = [
            "; ".join(texts if kind == "MULTIRESPONSE" else texts[:1]) for kind, texts in rights
        ]
        yield re.sub("<[^>]*>", " ", text), answers


def attempt(student, text, answers, started="2 January 2027  2:09 PM", status="Finished"):
    response = "; ".join(f"part {number}: {answer}" for number, answer in enumerate(answers, 1))
    return ["01", "Student", f"{student}@example.invalid", status, started, text, response]


def regrade(folder, rows, *options, header=HEADER):
    with (folder / "download.csv").open("w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file).writerows([header, *rows])
    return run(
        "gradebook",
        folder / "bank.key.json",
        folder / "download.csv",
        "-o",
        folder / "out",
        *options,
    )


def marks(folder):
    return list(csv.DictReader((folder / "out/marks.csv").read_text("utf-8-sig").splitlines()))


@every_family
def test_what_moodle_calls_right_earns_full_marks(family, tmp_path):
    variants = bank(tmp_path, family, "-n", 3, "--level", "hard")
    regrade(tmp_path, [attempt(f"s{i}", *variant) for i, variant in enumerate(variants)])
    assert [row["total"] == row["max"] for row in marks(tmp_path)] == [True] * 3


@pytest.mark.parametrize(("counts", "total"), [("best", "2"), ("first", "1"), ("last", "0")])
def test_attempts_go_by_their_start_and_get_follow_through(tmp_path, counts, total):
    ((text, _),) = bank(tmp_path, "--from", ROOT / "examples/line-search.toml")
    rows = [
        attempt("s", text, ["1 1/2", "25%"], "2 January 2027  11:00 AM"),
        attempt("s", text, ["1; part 2: 9", "1/4"], "2 January 2027  1:00 PM"),
        attempt("s", text, ["2", "0,333"], "30 December 2026  9:00 PM"),
        attempt("s", text, ["3/2", "1/4"], "3 January 2027  1:00 PM", "In progress"),
    ]
    regrade(tmp_path, rows, "--attempt", counts)
    assert [(row["student"], row["total"]) for row in marks(tmp_path)] == [
        ("s@example.invalid", total)
    ]
    review = (tmp_path / "out/review.csv").read_text()
    assert all(text in review for text in ("cannot be told apart", "in progress", "3 attempts"))


def test_a_download_without_question_text_says_which_box_to_tick(tmp_path):
    list(bank(tmp_path, "line-search"))
    assert 'tick "question text"' in regrade(tmp_path, [], header=[*HEADER[:5], HEADER[6]]).stderr
