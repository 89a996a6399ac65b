"""Tables as people save them."""

import csv
import random

import pytest

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.input_files import read_rows, read_text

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
