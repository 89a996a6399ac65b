"""Reading rosters."""

import openpyxl
import pytest

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.files.rosters import Student, identity, read_roster

ROSTERS = {
    "plain": "id,name\n007,Student Á\n008,Student B\n",
    "copied from a chat": "```csv\nid,name\n007,Student Á\n008,Student B\n```\n",
    "title and semicolons": "Class list;\n\nFull Name;Student no.\nStudent Á;007\nStudent B;008\n",
    "protected zeros": 'ID,Name\n="007",Student A\u0301\n="008",Student  B\n',
    "moodle": '"First name","Last name","ID number","Email address"\n'
    "Student,Á,007,a@example.org\nStudent,B,008,b@example.org\n",
    "name and surname": "Surname\tName\tid\nÁ\tStudent\t007\nB\tStudent\t008\n",
    "canvas": "Student,ID,SIS User ID,Section,Quiz (1)\n,,,,Manual Posting\n"
    "    Points Possible,,,,10\nStudent Á,007,x1,S,\nStudent B,008,x2,S,\n",
}


# A heading and a row as each system writes them, the id, and the number, login, email and Canvas id.
EXPORTS = {
    "canvas gradebook": (
        "LastName,FirstName,ID,SIS User ID,SIS Login ID,Section,Quiz (1)\n,,,,,,Manuell\n"
        "    Points Possible,,,,,,10\nA,Student,55,007,sa,S1,9\nStudent,Test,59,,9f3a,S1,\n"
        f"Testteilnehmer,,60,,{'9f3a' * 10},S1,",
        "55", "007,sa,,55",
    ),
    "canvas class roster": (
        "Student Name,Student ID,Student SIS ID,Email,Section Name\n"
        "Student A,55,007,a@example.org,S1\nStudent A,55,007,a@example.org,S2\nTest Student,59,,,S1",
        "007", "007,,a@example.org,55",
    ),
    "canvas without sis ids": (
        "Student Name,Student ID,Student SIS ID,Email\nStudent A,55,,a@example.org",
        "55", ",,a@example.org,55",
    ),
    "german moodle": (
        "Vorname,Nachname,ID-Nummer,Institution,E-Mail-Adresse\nStudent,A,007,,a@example.org",
        "007", "007,,a@example.org,",
    ),
    "french moodle": (
        "Prénom;Nom de famille;Numéro d’identification;Adresse de courriel\nStudent;A;007;a@example.org",
        "007", "007,,a@example.org,",
    ),
    "older french moodle": (
        "Nom,Prénom,Adresse de courriel\nA,Student,a@example.org",
        "a@example.org", ",,a@example.org,",
    ),
    "spanish moodle": (
        "Nombre,Apellido(s),Número de ID,Dirección de correo\nStudent,A,007,a@example.org",
        "007", "007,,a@example.org,",
    ),
    "blackboard": (
        '"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Last Access"\n'
        '"A"\t"Student"\t"sa"\t"007"\t""\n"T_PreviewUser"\t"T"\t"t_previewuser"\t""\t""',
        "007", "007,sa,,",
    ),
    "brightspace": (
        "OrgDefinedId,Username,Last Name,First Name,Email,End-of-Line Indicator\n"
        "#007,#sa,A,Student,a@example.org,#",
        "007", "007,sa,a@example.org,",
    ),
    "gradescope": (
        "First Name,Last Name,SID,Email,Role\nStudent,A,007,a@example.org,Student\nT,A,,t@example.org,TA",
        "007", "007,,a@example.org,",
    ),
    "prairielearn": (
        "UID,UIN,Name,Role,HW1\nt@example.org,1,T,Staff,\na@example.org,007,Student A,Student,90",
        "007", "007,a@example.org,a@example.org,",
    ),
    "microsoft forms": (
        "ID,Start time,Completion time,Email,Name\n1,x,x,a@example.org,Student A\n2,y,y,a@example.org,Student A",
        "a@example.org", ",,a@example.org,",
    ),
    "anonymous microsoft forms": (
        "Id,Start time,Completion time,Email,Name,Name2,What is your student ID?\n1,x,x,anonymous,,Student A,007",
        "007", "007,,,",
    ),
    "google forms": (
        "Timestamp,Username,Your name\nx,a@example.org,Student A",
        "a@example.org", ",a@example.org,a@example.org,",
    ),
}  # fmt: skip


def roster(tmp_path, text, saved="utf-8", **options):
    (tmp_path / "roster.xls").write_text(text, saved)
    return read_roster(tmp_path / "roster.xls", **options)


def read(*arguments, **options):
    return roster(*arguments, **options).students


@pytest.mark.parametrize("system", EXPORTS)
def test_each_system_gives_one_student_whom_an_export_can_find(system, tmp_path):
    text, student_id, known_by = EXPORTS[system]
    (student,), notes = roster(tmp_path, text, "utf-16")
    assert student[:2] == (student_id, "Student A")
    assert ",".join(identity(student._asdict())[:4]) == known_by
    assert f"such as {student_id} for Student A" in notes[0]


@pytest.mark.parametrize(
    ("stored", "known_by"),
    [
        ({"id": "007"}, "007,,,"),
        ({"id": "a@example.org", "roster": {"id": "a@example.org"}}, ",,a@example.org,"),
        ({"id": "#007", "roster": {"OrgDefinedId": "#007", "Born": "2001"}}, "007,,,"),
        ({"id": "55", "roster": {"Student ID": "55", "Student SIS ID": "007"}}, "007,,,55"),
        ({"id": "1", "roster": {"ID": "1", "Start time": "x", "Email": "a@b"}}, ",,a@b,"),
    ],
)
def test_who_a_student_of_an_older_key_is(stored, known_by):
    assert ",".join(identity(stored)[:4]) == known_by


def test_a_student_with_no_id_number_goes_by_email_even_after_getting_one(tmp_path):
    text = (
        "First name,Last name,ID number,Email address\nS,1,{},a@example.org\nS,2,008,b@example.org"
    )
    students, notes = roster(tmp_path, text.format(""))
    assert [student.id for student in students] == ["a@example.org", "008"]
    assert "'ID number', such as 008" in notes[0] and "a@example.org" in notes[1]
    later = read(tmp_path, text.format("007"), earlier=students)
    assert (later[0].id, identity(later[0]._asdict()).number) == ("a@example.org", "007")


def test_a_chosen_column_holds_for_later_rosters(tmp_path):
    text = "Seat,id,name\nk1,007,A\n"
    students = read(tmp_path, text, id_column="seat")
    assert [s.id for s in read(tmp_path, text + "k2,008,B", earlier=students)] == ["k1", "k2"]
    with pytest.raises(InputError, match="Did you mean 'Seat'"):
        read(tmp_path, text, id_column="seats")


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("Name,SID,Email\nB,008,b@example.org\nA,007,a@example.org", ["b@example.org", "a@example.org"]),
        ("Name,OrgDefinedId\nB,#008\nA,#007", ["008", "#007"]),
        ("Name,id\nB,008\nA,007", ["008", "7"]),
    ],
)  # fmt: skip
def test_ids_that_an_older_version_chose_are_kept(text, ids, tmp_path):
    assert [s.id for s in read(tmp_path, text, earlier=[Student(ids[1], "A", {})])] == ids


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("kind", ROSTERS)
def test_usual_rosters(kind, encoding, tmp_path):
    students = read(tmp_path, ROSTERS[kind], encoding)
    assert [student[:2] for student in students] == [("007", "Student Á"), ("008", "Student B")]


def test_only_who_it_is_is_kept_and_an_empty_id_column_is_passed_over(tmp_path):
    (student,) = read(
        tmp_path, "First name,Surname,ID number,Email address,Born\nS,1,,a@example.org,2001\n"
    )
    assert student.id == student.roster["Email address"] == "a@example.org"
    assert list(student.roster) == ["First name", "Surname", "ID number", "Email address"]


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in [("id", "name"), ("007", "Student A"), (20270001, "Student B")]:
        book.active.append(row)
    book.save(tmp_path / "roster.xlsx")
    students = read_roster(tmp_path / "roster.xlsx").students
    assert [student.id for student in students] == ["007", "20270001"]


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
