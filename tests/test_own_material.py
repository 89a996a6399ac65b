"""Instructors' own families and templates. Each run is a process, since both are global to one."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from support import ROOT, run

from boostdrill import generate, grade
from boostdrill.generator.formats import BANKS, FORMATS, SHEETS

TUTORIAL = ROOT / "examples/ridge_step.py"


def boostdrill(*arguments, **options):
    command = [sys.executable, "-P", "-m", "boostdrill.cli", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert "Traceback" not in done.stderr
    return done


def edited_tutorial(folder, old, new):
    shutil.copy(TUTORIAL.with_suffix(".md.j2"), folder)
    assert old in TUTORIAL.read_text()
    (folder / TUTORIAL.name).write_text(TUTORIAL.read_text().replace(old, new))
    return folder / TUTORIAL.name


def test_the_tutorial_is_short_and_is_the_one_in_the_docs():
    assert len(TUTORIAL.read_text().splitlines()) < 40
    assert TUTORIAL.read_text() in (ROOT / "docs/own-material.md").read_text("utf-8")


def test_an_own_family_gets_codes_and_diagnosis_but_a_code_loads_nothing():
    (entry,) = json.loads(
        boostdrill("generate", "ridge-step", "--plugin", TUTORIAL, "--format", "json").stdout
    )["questions"]
    assert entry["checked"]
    typed = f"beta={entry['parts'][0]['mistakes']['no-penalty']}"
    assert "no-penalty" in boostdrill("grade", entry["code"], typed, "--plugin", TUTORIAL).stdout
    refused = boostdrill("grade", entry["code"], typed, cwd=TUTORIAL.parent)
    assert (refused.returncode, "--plugin" in refused.stderr) == (2, True)


@pytest.mark.parametrize("name", FORMATS)
def test_an_own_family_goes_into_every_format(name, tmp_path):
    path = tmp_path / f"set{(SHEETS | BANKS).get(name, '.json')}"
    done = boostdrill("generate", "ridge-step", "--plugin", TUTORIAL, "--format", name, "-o", path)
    assert done.returncode == 0, done.stderr
    assert path.stat().st_size > 200


def test_an_installed_family_is_loaded_by_its_entry_point(tmp_path):
    edited_tutorial(tmp_path, "ridge-step", "ridge-step")
    (tmp_path / "own-1.dist-info").mkdir()
    (tmp_path / "own-1.dist-info/METADATA").write_text("Name: own\nVersion: 1\n")
    (tmp_path / "own-1.dist-info/entry_points.txt").write_text(
        "[boostdrill.families]\nridge = ridge_step\n"
    )
    paths = os.pathsep.join(filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")]))
    assert (
        "ridge-step"
        in boostdrill("list", "--plugin", "ridge", env=os.environ | {"PYTHONPATH": paths}).stdout
    )


@pytest.mark.parametrize(
    ("old", "new", "status", "says"),
    [
        ("def check(", "def unused(", 0, "not checked"),
        ("c / (s + p.penalty)", "c / (s + 2 * p.penalty)", 2, "The checker disagrees"),
        ("p.r @ p.h", "p.r @ p.g", 2, r"ridge_step.py, line \d+: AttributeError"),
        ("c / (s + p.penalty)", "float(c)", 2, "ridge-step, part beta: .* is a float"),
        ("def work(", "def solve(", 2, "must define work"),
        ("def draw(dice):", "def draw(dice)", 2, r"ridge_step.py, line 16: SyntaxError"),
    ],
)
def test_faults_in_an_own_family_are_named(tmp_path, old, new, status, says):
    done = boostdrill(
        "generate",
        "own",
        "--plugin",
        edited_tutorial(tmp_path, old, new),
        "-o",
        tmp_path / "set.md",
    )
    assert (done.returncode, bool(re.search(says, done.stderr))) == (status, True), done.stderr
    assert (tmp_path / "set.md").exists() == (status == 0)


@pytest.mark.parametrize(
    ("new", "says"),
    [
        ("Welcher Koeffizient", "Welcher Koeffizient"),
        ("<< beta >>", r"line-search.md.j2, line 12: 'beta' is undefined"),
        ("<% if %>", r"line-search.md.j2, line 12"),
    ],
)
def test_a_copied_template_overrides_and_its_faults_have_a_line(tmp_path, new, says):
    assert run("templates", "line-search", "-o", tmp_path).exit_code == 0
    copy = tmp_path / "families/line-search.md.j2"
    copy.write_text(copy.read_text("utf-8").replace("Which coefficient", new), "utf-8")
    done = boostdrill("generate", "line-search", "--templates", tmp_path)
    assert re.search(says, done.stdout + done.stderr), done.stderr


def test_a_notebook_shows_a_question_and_its_grade():
    (question,) = generate("line-search", seed=1)
    assert "$\\beta$" in question._repr_markdown_()
    assert "Solution" not in question._repr_markdown_()
    marked = grade(question, {"beta": -question.parts[0].answer})
    assert "sign-slip" in marked._repr_markdown_()
    assert "check the signs" in marked._repr_markdown_()
