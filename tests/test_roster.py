"""Reading rosters."""

import openpyxl
import pytest

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.files.rosters import read_roster

ROSTERS = {
    "plain": "id,name\n007,Student Á\n008,Student B\n",
    "title and semicolons": "Class list;\n\nFull Name;Student no.\nStudent Á;007\nStudent B;008\n",
    "protected zeros": 'ID,Name\n="007",Student A\u0301\n="008",Student  B\n',
    "moodle": '"First name","Last name","ID number","Email address"\n'
    "Student,Á,007,a@example.org\nStudent,B,008,b@example.org\n",
    "name and surname": "Surname\tName\tid\nÁ\tStudent\t007\nB\tStudent\t008\n",
    "canvas": "Student,ID,SIS User ID,Section,Quiz (1)\n,,,,Manual Posting\n"
    "    Points Possible,,,,10\nStudent Á,007,x1,S,\nStudent B,008,x2,S,\n",
}


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "roster.csv").write_text(text, encoding)
    return read_roster(tmp_path / "roster.csv")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("kind", ROSTERS)
def test_usual_rosters(kind, encoding, tmp_path):
    students = read(tmp_path, ROSTERS[kind], encoding)
    assert [student[:2] for student in students] == [("007", "Student Á"), ("008", "Student B")]


def test_the_row_is_kept_and_an_empty_id_column_is_passed_over(tmp_path):
    (student,) = read(tmp_path, "First name,Surname,ID number,Email address\nS,1,,a@example.org\n")
    assert student.id == student.roster["Email address"] == "a@example.org"
    assert list(student.roster) == ["First name", "Surname", "ID number", "Email address"]


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in [("id", "name"), ("007", "Student A"), (20270001, "Student B")]:
        book.active.append(row)
    book.save(tmp_path / "roster.xlsx")
    assert [student.id for student in read_roster(tmp_path / "roster.xlsx")] == ["007", "20270001"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,name\na1,A\nb2,B\nA1,C\n", "row 4: the id A1 is a duplicate of row 2"),
        ("id,name\n1,A\n,B\n", "row 3: the cell under 'id' is empty"),
        ("id,name\n1,A\n2,B,C\n3,D\n", "row 3 has more cells"),
        ("id,name\n1.23457E+11,A\n", "row 2: a spreadsheet has rounded"),
        ("id,name\n", "no students"),
        ("who,what\n1,A\n", "Row 1 has: who, what"),
        ("", "needs a column"),
    ],
)
def test_refusals_name_the_place(text, message, tmp_path):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)
