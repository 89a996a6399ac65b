"""What the tests share."""

import json
import shutil
import subprocess
from fractions import Fraction
from functools import cache
from pathlib import Path

import pytest
from click.testing import CliRunner

from boostdrill import generate
from boostdrill.answer_keys.parts import as_text
from boostdrill.cli import commands
from boostdrill.generator.conventions import LEVELS, conventions_from
from boostdrill.generator.engine import catalogue
from boostdrill.generator.engine.codes import Coded
from boostdrill.generator.engine.problem_json import from_json
from boostdrill.generator.engine.question import Question

ROOT = Path(__file__).parent.parent
FAMILIES = catalogue.family_names()
every_family = pytest.mark.parametrize("family", FAMILIES)
every_level = pytest.mark.parametrize("level", LEVELS)


@cache
def sample(family, level="standard", count=20):
    """Seeded, checked questions, drawn once for all tests."""
    return generate(family, count, seed="tests", level=level)


def own(family, conventions=None, **problem):
    """The code of a problem that is written out in a test."""
    found = catalogue.family(family)
    coded = Coded(
        found, "standard", conventions_from(conventions or {}), from_json(found.problem, problem)
    )
    return Question.of(coded).code


STEP = {"y": [2, 2, 0], "start": [1, 0, 1], "learners": {"h": [1, 1, 0]}}


def key_answers(question):
    return {part.name: as_text(part.answer) for part in question.parts}


def run(*arguments, input=None):
    """The command line, in this process. An uncaught exception fails the test."""
    return CliRunner().invoke(commands, list(map(str, arguments)), input, catch_exceptions=False)


def cases(name):
    return [
        json.loads(line) for line in (ROOT / "tests/cases" / name).read_text("utf-8").splitlines()
    ]


def solver_cases(*methods):
    chosen = [case for case in cases("solver.jsonl") if case["problem"]["method"] in methods]
    return pytest.mark.parametrize("case", chosen, ids=lambda case: case["id"])


def assert_matches(found, expected, tolerance=1e-9):
    """Compare a result of `solve`, whose numbers are strings, with a case's `expect`."""
    if isinstance(expected, dict):
        for name, value in expected.items():
            assert_matches(found[name], value, tolerance)
    elif isinstance(expected, list):
        for item, value in zip(found, expected, strict=True):
            assert_matches(item, value, tolerance)
    elif isinstance(expected, bool | str):
        assert found == expected
    elif isinstance(found, str) and ("log" in found or "sqrt" in found):
        from boostdrill.answer_keys.reading import read_key

        assert_matches(float(read_key(found, "expression")), expected, tolerance)
    else:
        assert float(Fraction(found)) == pytest.approx(expected, rel=tolerance, abs=tolerance)


def program(name):
    """The path of a system program; the test is skipped without it."""
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def pdflatex(source):
    """Compile, and return the log."""
    command = [program("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", source.name]
    done = subprocess.run(
        command, cwd=source.parent, capture_output=True, text=True, errors="replace"
    )
    assert done.returncode == 0, done.stdout[-2000:]
    return source.with_suffix(".log").read_text("latin-1")
