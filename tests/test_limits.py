"""Input past each limit is refused by a process that is short of memory and CPU time."""

import json
import subprocess
import sys
from io import BytesIO
from zipfile import ZipFile

import pytest
from openpyxl import Workbook
from support import STEP, own

from boostdrill import mark

resource = pytest.importorskip("resource", reason="this system has no resource limits")

MB = 2**20


def problem(rows, columns, **fields):
    data = [[(i * j + j) % 7 + i for i in range(rows)] for j in range(columns + 1)]
    if fields.get("method") in ("stumps", "adaboost"):
        return {
            "y": [(-1) ** i for i in range(rows)],
            "x": list(zip(*data[1:], strict=True)),
        } | fields
    return {"y": data[0], "learners": {f"h{j}": h for j, h in enumerate(data[1:])}} | fields


def cap():
    resource.setrlimit(resource.RLIMIT_CPU, (15, 15))
    resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))


def capped(*arguments, folder):
    command = [sys.executable, "-P", "-m", "boostdrill.cli", *map(str, arguments)]
    done = subprocess.run(
        command, cwd=folder, capture_output=True, encoding="utf-8", preexec_fn=cap
    )
    assert (done.returncode, "Traceback" in done.stderr) == (2, False), done.stderr[-500:]
    return done.stderr


PROBLEMS = {
    "rows": (lambda: problem(10_001, 1), "10,000"),
    "learners": (lambda: problem(2, 1001), "1,000"),
    "digits": (lambda: {"y": ["1" * 41], "learners": {"h": [1]}}, "40"),
    "stages": (lambda: problem(3, 2, stages=1001), "1,000"),
    "subsets": (lambda: problem(60, 60, method="joint", size=10), "subsets"),
    "refits": (lambda: problem(80, 80, method="omp", stages=70), "50"),
    "path": (lambda: problem(3, 201, method="lasso-path"), "200"),
    "stumps": (lambda: problem(4, 1, method="stumps", stages=1001), "1,000"),
    "adaboost": (lambda: problem(4, 1, method="adaboost", stages=1001), "1,000"),
    "smoother": (
        lambda: {
            "method": "smoother",
            "x": list(range(2001)),
            "y": [1] * 2001,
            "kernel": "uniform",
            "bandwidth": 2,
        },
        "2,000",
    ),
}


@pytest.mark.parametrize("name", PROBLEMS)
def test_a_problem_past_a_limit(name, tmp_path):
    make, says = PROBLEMS[name]
    (tmp_path / "problem.json").write_text(json.dumps(make()))
    assert says in capped("solve", "problem.json", folder=tmp_path)


def test_a_file_past_the_limit(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(2**32)
    assert "50 MB" in capped("solve", "huge.csv", "--response", "y", folder=tmp_path)


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["generate", "line-search", "-n", 200_001], "200,000"),
        (["generate", "concepts", "--level", "easy", "-n", 100_000], "only about"),
        (["show", "LS-" + "7" * 10_000], "too long"),
    ],
)
def test_a_request_past_a_limit(arguments, says, tmp_path):
    assert says in capped(*arguments, folder=tmp_path)


def table(rows, columns):
    return (
        ",".join(["y", *map("x{}".format, range(columns))]) + f"\n{'1,' * columns}1" * rows
    ).encode()


def roster(size, id_="s", name="A"):
    return ("id,name\n" + "".join(f"{id_}{i},{name}\n" for i in range(size))).encode()


def plan(questions):
    return b'[[question]]\nfamily = "line-search"\n' * questions


def workbook_that_unpacks_to(size):
    file = BytesIO()
    with ZipFile(file, "w") as archive:
        archive.writestr("xl/workbook.xml", "")
        archive.infolist()[0].file_size = size
    return file.getvalue()


def workbook_with_a_cell(place):
    book, file = Workbook(), BytesIO()
    book.active["A1"], book.active[place] = "y", 1
    book.save(file)
    return file.getvalue()


EXAM = "exam one.toml -o out"
# The command, the content or else the size of its FILE, and what the refusal says.
REFUSALS = {
    "unpacked": ("solve FILE.xlsx", lambda: workbook_that_unpacks_to(501 * MB), "500 MB"),
    "stray cell": ("solve FILE.xlsx", lambda: workbook_with_a_cell("XFD1048576"), "column XFD"),
    "key": ("gradebook FILE.json none.csv -o out", lambda: 500 * MB + 1, "500 MB"),
    "plan file": ("exam FILE.toml --copies 1 -o out", lambda: MB + 1, "1 MB"),
    "answers file": ("grade FILE.txt", lambda: MB + 1, "1 MB"),
    "table rows": ("solve FILE.csv", lambda: table(10_001, 1), "10,000"),
    "table rows by far": ("solve FILE.csv", lambda: table(12_000_000, 1), "10,000"),
    "table columns": ("solve FILE.csv", lambda: table(2, 1001), "1,000"),
    "table numbers": ("solve FILE.csv", lambda: table(501, 999), "500,000"),
    "table digits": ("solve FILE.csv", lambda: table(1, 1) + b"1" * 40, "40"),
    "students": (f"{EXAM} --roster FILE.csv", lambda: roster(20_001), "20,000"),
    "id": (f"{EXAM} --roster FILE.csv", lambda: roster(1, id_="s" * 100), "100"),
    "name": (f"{EXAM} --roster FILE.csv", lambda: roster(1, name="A" * 201), "200"),
    "papers": (f"{EXAM} --copies 20001", None, "20,000"),
    "questions a paper": ("exam FILE.toml --copies 1 -o out", lambda: plan(101), "100"),
    "questions in all": ("exam FILE.toml --copies 2001 -o out", lambda: plan(100), "200,000"),
    "pdf": ("generate line-search -n 1001 -o out.pdf", None, "1,000"),
    "pdf by far": ("generate lasso -n 60000 -o out.pdf", None, "1,000"),
    "title": (f"generate omp -n 99999 --format moodle -o out --title {'t' * 201}", None, "200"),
}
# The longest or largest typed answer that is read, and the first that is not.
TYPED = {
    "characters": ("1." + "0" * 498, "1." + "0" * 499),
    "brackets": ("(" * 20 + "1" + ")" * 20, "(" * 21 + "1" + ")" * 21),
    "power": ("2^64", "2^65"),
    "exponent": ("1e308", "1e309"),
    "bits": ("(2^63)^64", "(2^64)^64*2"),
}
MANY = """
import json, sys
from click.testing import CliRunner
from boostdrill.cli import commands

runs = {name: CliRunner().invoke(commands, words) for name, words in json.load(sys.stdin).items()}
json.dump({name: (run.exit_code, run.output) for name, run in runs.items()}, sys.stdout)
"""


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    """One capped process runs all of these commands, which spares each its imports."""
    folder, commands = tmp_path_factory.mktemp("limits"), {}
    (folder / "one.toml").write_bytes(plan(1))
    for name, (command, make, _) in REFUSALS.items():
        commands[name] = [word.replace("FILE", name) for word in command.split()]
        for word in filter(lambda word: word.startswith(f"{name}."), commands[name]):
            with (folder / word).open("wb") as file:
                content = make()
                file.truncate(content) if isinstance(content, int) else file.write(content)
    for name, pair in TYPED.items():
        for side, typed in zip(("at", "past"), pair, strict=True):
            commands[f"{side} {name}"] = [
                "grade",
                own("line-search", **STEP),
                f"beta={typed}",
                "--json",
            ]
    for rows in (65, 66):
        ones = {"y": [1] * (rows - 1) + [0], "learners": {"h": [1] * rows}}
        (folder / f"{rows}.json").write_text(json.dumps(ones))
        commands[f"{rows} rows"] = f"generate line-search --from {rows}.json --format json".split()
    done = subprocess.run(
        [sys.executable, "-P", "-c", MANY],
        input=json.dumps(commands),
        cwd=folder,
        capture_output=True,
        text=True,
        preexec_fn=cap,
    )
    assert done.returncode == 0, done.stderr[-500:]
    assert not list(folder.glob("out*"))
    return json.loads(done.stdout)


@pytest.mark.parametrize("name", REFUSALS)
def test_other_input_past_a_limit(name, outcomes):
    status, message = outcomes[name]
    assert (status, REFUSALS[name][2] in message) == (2, True), message


@pytest.mark.parametrize("name", TYPED)
def test_a_typed_answer_past_a_limit(name, outcomes):
    marks = [json.loads(outcomes[f"{side} {name}"][1])["parts"]["beta"] for side in ("at", "past")]
    assert [mark["verdict"] for mark in marks] == ["wrong", "invalid"]


def test_a_polynomial_past_the_limit():
    assert [mark(f"beta^{d}", "beta^2", "expression").verdict for d in (8, 9)] == [
        "wrong",
        "invalid",
    ]


def test_a_problem_too_large_for_a_code_gets_a_label(outcomes):
    questions = [json.loads(outcomes[f"{rows} rows"][1])["questions"][0] for rows in (65, 66)]
    assert [(bool(q["label"]), bool(q["code"])) for q in questions] == [(True, True), (True, False)]
