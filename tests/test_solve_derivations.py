"""The derivations that `solve` prints, and that nothing else pays for SymPy."""

import json
import subprocess
import sys

import pytest
from support import STEP, own
from test_paths import degenerate_problems

from boostdrill.generator.commands.solve import worked_solution
from boostdrill.generator.conventions import Conventions
from boostdrill.generator.learners import Learners
from boostdrill.generator.words.plain_text import to_plain

TWO = {"y": [3, 1], "learners": {"a": [1, 1], "b": [1, 0]}}
ONE_FEATURE = {"x": [1, 2, 3, 4, 5], "y": [0, 0, 1, 1, 0]}
SPREAD = {"y": [1, 2, 4, 9], "learners": {"h": [1, 1, 1, 1]}}


def words(problem, **conventions):
    return " ".join(to_plain(worked_solution(problem, Conventions(**conventions))).split())


@pytest.mark.parametrize(
    ("problem", "conventions", "lines"),
    [
        (TWO, {}, ["R(β) = (1/4)β² − (3/2)β + 5/2", "(1/2)β − 3/2 is 0 at β = 3", "R(3) = 9/4"]),
        (TWO, {"risk": "rss"}, ["R(β) = β² − 6β + 10", "R(0) − R(3) = 9."]),
        (TWO, {"numbers": "decimals"}, ["R(β) = 0.25β² − 1.5β + 2.5"]),
        (TWO | {"shrinkage": 0.5}, {}, ["would lower the risk by 9/4"]),
        (TWO | {"bounds": [0, 1]}, {}, ["is 0 at β = 2", "The bounds do not permit it"]),
        (SPREAD | {"loss": "absolute"}, {}, ["1 ≤ β ≤ 2 −(1/2)β + 7/2 −1/2", "from 2 to 4"]),
        (SPREAD | {"loss": "huber", "delta": 2}, {}, ["to positive at β = 3", "= 23/8"]),
        (
            TWO | {"method": "joint"},
            {"risk": "rss"},
            ["∂R/∂b₁ = 4b₁ + 2b₂ − 8 = 0", "∂R/∂b₂ = 2b₁ + 2b₂ − 6 = 0", "b₁ = 1 and b₂ = 2"],
        ),
        (
            {"method": "joint", "y": [2], "learners": {"a": [1], "b": [2]}},
            {},
            ["b₁ = −2b₂ + 2. Any value will do for b₂"],
        ),
        (TWO | {"method": "omp"}, {}, ["coefficients of b and a", "b₁ = 2 and b₂ = 1"]),
        (
            ONE_FEATURE | {"method": "newton-stump", "loss": "logistic"},
            {},
            ["left (3/4)w² + w (3/2)w + 1 −2/3 −1/3", "right (7/8)w² − (1/2)w"],
        ),
        (ONE_FEATURE | {"method": "newton-stump", "gamma": 9}, {}, ["single 3w² − 2w 6w − 2 1/3"]),
        (ONE_FEATURE | {"method": "stumps"}, {}, ["left w² + (4/5)w 2w + 4/5 −2/5"]),
        (
            ONE_FEATURE | {"method": "adaboost", "stages": 2},
            {},
            ["(1/5)e^α − (4/5)e^(−α) is 0 at α = ln 2", "is 0 at α = (1/2) ln 3"],
        ),
        (ONE_FEATURE | {"method": "adaboost"}, {"alpha": "full"}, ["is 0 at α = 2 ln 2"]),
    ],
)
def test_a_small_problem_is_derived(problem, conventions, lines):
    text = words(problem, **conventions)
    assert [line for line in lines if line not in text] == []
    assert "\\" not in text


@pytest.mark.parametrize(
    "fields",
    [
        {"stages": 2},
        {"loss": "absolute"},
        {"loss": "huber", "delta": 1},
        {"method": "joint", "size": 1},
        {"method": "forward-selection"},
        {"method": "newton-stump", "lambda": 0},
        {"method": "stumps"},
    ],
    ids=str,
)
def test_degenerate_data_are_derived_too(fields):
    for y, columns in degenerate_problems(15):
        assert "\\" not in words({"y": y, "learners": Learners.numbered(columns)} | fields)


def test_only_a_derivation_imports_sympy(tmp_path):
    (tmp_path / "small.json").write_text(json.dumps(TWO))
    (tmp_path / "long.json").write_text(json.dumps(TWO | {"y": [3.14159265, 1]}))
    (tmp_path / "tall.json").write_text(json.dumps({"y": [1] * 13, "learners": {"h": [2] * 13}}))
    commands = [
        ["solve", "small.json", "--json"],
        ["solve", "long.json"],
        ["solve", "tall.json"],
        ["generate", "line-search", "risk-curve", "adaboost", "--seed", "1"],
        ["grade", own("line-search", **STEP), "beta=3/2"],
        ["solve", "small.json"],
    ]
    program = f"""
import sys
from click.testing import CliRunner
from boostdrill.cli import commands
for arguments in {commands}:
    print(CliRunner().invoke(commands, arguments).exit_code, "sympy" in sys.modules)
"""
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert printed.splitlines() == ["0 False"] * 5 + ["0 True"]
