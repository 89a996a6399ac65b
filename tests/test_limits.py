"""Input past each limit is refused by a process that is short of memory and CPU time."""

import json
import subprocess
import sys

import pytest

resource = pytest.importorskip("resource", reason="this system has no resource limits")


def problem(rows, columns, **fields):
    data = [[(i * j + j) % 7 + i for i in range(rows)] for j in range(columns + 1)]
    if fields.get("method") in ("stumps", "adaboost"):
        return {
            "y": [(-1) ** i for i in range(rows)],
            "x": list(zip(*data[1:], strict=True)),
        } | fields
    return {"y": data[0], "learners": {f"h{j}": h for j, h in enumerate(data[1:])}} | fields


def capped(*arguments, folder):
    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (15, 15))
        resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))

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
