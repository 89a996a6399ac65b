"""Files as people save them."""

import csv
import random

import openpyxl
import pytest
from support import STEP, own

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.files.keys import key_bytes, load_key
from boostdrill.answer_keys.files.tables import read_rows, read_text
from boostdrill.generator.commands.answers_file import read_answers
from boostdrill.generator.engine.problem_files import read_problems

CELLS = [
    "7",
    "0,5",
    "(1, 2)",
    "1; 2",
    "Müller, Zoë",
    "a|b",
    'say "x"',
    "two\nlines; here",
    "\\frac{1}{2}",
    "",
]


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_any_table_reads_back(tmp_path, delimiter, encoding):
    dice = random.Random(delimiter + encoding)
    for _ in range(60):
        width = dice.randint(2, 6)
        rows = [["Results, term 1"]] * dice.randint(0, 1) + [[f"column {j}" for j in range(width)]]
        rows += [[f"s{i}", *dice.choices(CELLS, k=width - 1)] for i in range(dice.randint(3, 8))]
        with (tmp_path / "table.csv").open("w", newline="", encoding=encoding) as file:
            csv.writer(file, delimiter=delimiter).writerows(rows)
        assert [row.cells for row in read_rows(tmp_path / "table.csv")] == rows


def test_one_non_ascii_character_is_still_utf_8(tmp_path):
    (tmp_path / "a.txt").write_text("a,b\n0,−3\n", "utf-8")
    assert read_text(tmp_path / "a.txt") == "a,b\n0,−3\n"


@pytest.mark.parametrize(("name", "says"), [("a.csv", "not text"), ("a.xlsx", "workbook")])
def test_binary_rubbish_is_refused(tmp_path, name, says):
    (tmp_path / name).write_bytes(bytes(range(256)))
    with pytest.raises(InputError, match=says):
        read_rows(tmp_path / name)


def cells(path):
    return [row.cells for row in read_rows(path)]


def test_an_open_quotation_does_not_swallow_the_rows_below(tmp_path):
    (tmp_path / "a.csv").write_text('id,name\n1,"Pat" Lee\n2,"Bob\n3,Sam')
    with pytest.raises(InputError, match="row 3: a quotation mark is opened"):
        read_rows(tmp_path / "a.csv")


def test_protected_cells_and_joined_files(tmp_path):
    (tmp_path / "a.csv").write_text('a,b\r="007",="1/6"\r\n\ufeffa,b\u200b', "utf-8", newline="")
    assert cells(tmp_path / "a.csv") == [["a", "b"], ["007", "1/6"], ["a", "b"]]


def test_a_hidden_sheet_is_passed_over_and_an_error_cell_is_not_blank(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["last year"])
    book.create_sheet().append(["beta", "#NAME?"])
    book.worksheets[0].sheet_state, book.active = "hidden", 1
    book.save(tmp_path / "a.xlsx")
    assert cells(tmp_path / "a.xlsx") == [["beta", "#NAME?"]]


@pytest.mark.parametrize(
    ("name", "text", "says"),
    [
        ("p.json", '{"y": [1, 2,\n]}', "no comma before a closing bracket"),
        ("p.json", '// mine\n{"y": [1]}', "line 1, column 1.*no comments"),
        ("p.json", "{'y': [1]}", "double quotation marks"),
        ("p.json", "{“y”: [1]}", "left double quotation mark"),
        ("p.json", '```json\n{"y": [1]}\n```', "Delete the lines"),
        ("p.json", '[{"y": [1]}, {"y": [1], "Y": [2]}]', "problem 2: 'y' is given twice"),
        ("p.toml", "y = [1]\nstages =\xa02\n", "line 2.*no-break space"),
        ("p.toml", 'source = "C:\\data"', "Write a path with /"),
    ],
)
def test_a_mistyped_problem_file_is_told_its_cause(tmp_path, name, text, says):
    (tmp_path / name).write_text(text, "utf-8")
    with pytest.raises(InputError, match=says):
        read_problems(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "text", "count"),
    [("p.toml", "y = [1_000.5]", 1), ("p.jsonl", '\ufeff{"y": [1000.5]}\r\n' * 2, 2)],
)
def test_problem_files_as_they_are_saved(tmp_path, name, text, count):
    (tmp_path / name).write_text(text, "utf-8")
    assert [found for _, found in read_problems(tmp_path / name)] == [{"y": ["1000.5"]}] * count


@pytest.mark.parametrize("title", ["Assignment 3", "Name: Zoë", "Name" + "_" * 200 + "!"])
@pytest.mark.parametrize("dash", ["-", "\N{EN DASH}", " ", ""])
def test_an_answers_file_may_have_a_title(tmp_path, title, dash):
    code = own("line-search", **STEP)
    (tmp_path / "a.txt").write_text(f"{title}\n{code.replace('-', dash)}\nBeta : 3/2\n", "cp1252")
    [(question, answers)] = read_answers(tmp_path / "a.txt")
    assert (question.code, answers) == (code, {"beta": " 3/2"})


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_key_that_notepad_saved(tmp_path, encoding):
    (tmp_path / "key.json").write_text(key_bytes("7", []).decode(), encoding, newline="\r\n")
    assert load_key(tmp_path / "key.json")["seed"] == "7"
