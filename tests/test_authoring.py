"""What the engine does for a family's author: names, exact values, the cache, and bugs shown."""

import json
import re
from fractions import Fraction
from typing import NamedTuple

import numpy as np
import pytest
import sympy
from support import ROOT, run

from boostdrill import generate, grade, load_family
from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.parts import as_text
from boostdrill.generator.conventions import DEFAULT, LEVELS
from boostdrill.generator.engine import catalogue, plugins
from boostdrill.generator.engine.drawing import Request, draw_questions
from boostdrill.generator.engine.plugin_values import work_exactly
from boostdrill.generator.engine.reworking import bugs_in_mistakes
from boostdrill.generator.family import Family, Mat, Q, Vec
from boostdrill.generator.words import templating
from boostdrill.generator.work import Rework, Work

TUTORIAL = ROOT / "examples/ridge_step.py"
NO_PENALTY = "lambda: c / s"
beta = sympy.Symbol("beta")


@pytest.fixture
def plugin(tmp_path, monkeypatch):
    """The tutorial with one edit, forgotten again after the test."""
    monkeypatch.setattr(plugins, "_loaded", {})

    def edited(old="", new=""):
        assert old in TUTORIAL.read_text()
        path = tmp_path / "mine.py"
        path.write_text(TUTORIAL.read_text().replace(old, new))
        path.with_suffix(".md.j2").write_text(TUTORIAL.with_suffix(".md.j2").read_text())
        return path

    yield edited
    catalogue.own_families.clear()
    templating.own_templates.clear()
    templating.use_templates(None)


def listed(path):
    return json.loads(run("list", "--json", "--plugin", path).stdout)[-1]


def test_parts_and_mistakes_come_from_work_and_the_name_from_the_file(plugin):
    row = listed(plugin('NAME = "ridge-step"', ""))
    assert row["name"] == "mine"
    assert (row["parts"], row["mistakes"]) == (["beta", "residual"], ["no-penalty"])


def test_a_family_may_still_give_its_lists_by_position(plugin):
    declared = """from boostdrill.generator.family import Family
FAMILY = Family("old", Problem, draw, work, ("residual", "beta"), ("no-penalty",), ("no-penalty",))
def check("""
    path = plugin("def check(", declared)
    assert listed(path)["parts"] == ["residual", "beta"]
    (question,) = generate("old", seed=1, trap="no-penalty")
    wrong = question.parts[0].mistakes[0].value
    assert grade(question.code, {"beta": wrong}).parts["beta"].mistake == "no-penalty"


class Number(NamedTuple):
    n: int


def test_names_are_found_at_every_level_and_behind_a_trap():
    def draw(dice):
        return Number(-1 if dice.trap == "lost-sign" else dice.integer(1, 9))

    def work(p, w):
        w.ask("first", Q(p.n), lost_sign=(lambda: Q(1)) if p.n < 0 else None, never=None)
        if w.level == "hard" and not w.makes("skipped__wholly"):
            w.ask("middle", Q(p.n))
        w.ask("last", Q(p.n))

    family = Family("numbers", Number, draw, work)
    assert family.parts == ("first", "middle", "last")
    assert family.mistakes == ("skipped", "lost-sign")


def asked(value, **keywords):
    w = Work("hard", DEFAULT)
    work_exactly("mine", lambda _, w: w.ask("it", value, **keywords), None, w)
    return w.parts[0]


@pytest.mark.parametrize(
    ("value", "kind", "text"),
    [
        (3, "number", "3"),
        (np.int64(3), "number", "3"),
        (Fraction(1, 3), "number", "1/3"),
        (sympy.Rational(-2, 3), "number", "-2/3"),
        (sympy.log(3) / 2, "expression", "log(3)/2"),
        (1 / (1 + sympy.sqrt(2)), "expression", "-1 + sqrt(2)"),
        ((beta - 1) ** 2 / 2, "expression", "beta**2/2 - beta + 1/2"),
        ([1, Fraction(1, 2)], "vector", "(1, 1/2)"),
        (Vec([1, 2]), "vector", "(1, 2)"),
        (np.array([1, 2]), "vector", "(1, 2)"),
        (sympy.Matrix([1, 2]), "vector", "(1, 2)"),
        ([[1, 2], [3, 4]], "matrix", "[[1, 2], [3, 4]]"),
        (Mat.of([[1], [2]]), "matrix", "[[1], [2]]"),
    ],
)
def test_exact_values_of_any_type_can_be_asked(value, kind, text):
    part = asked(value)
    assert (part.kind, as_text(part.answer)) == (kind, text)


@pytest.mark.parametrize(
    ("value", "says"),
    [
        (0.5, "0.5 is a float"),
        (Q(1, 3) * 0.5, "is a float"),
        (Vec.of([1, 2]) * 0.5, "is a float"),
        (np.array([0.5]), "is a float"),
        (beta * 0.5, "is a float"),
        (sympy.pi, "no exact form of pi"),
        (sympy.Symbol("x") + 1, r"no exact form of x \+ 1"),
        (sympy.sqrt(-2), "no exact form"),
        (sympy.cbrt(2), "no exact form"),
        (None, "None cannot be asked"),
        (True, "True cannot be asked"),
        ([], r"\[\] cannot be asked"),
        ([[1, 2], [3]], "cannot be asked"),
        ({"a": 1}, "cannot be asked"),
        ("yes", "needs options"),
    ],
)
def test_other_values_get_a_message_that_names_the_part(value, says):
    with pytest.raises(InputError, match=f"The family mine, part it: .*{says}"):
        asked(value)


@pytest.mark.parametrize(
    ("work", "says"),
    [
        (lambda p, w: None, "mine asks for nothing"),
        (lambda p, w: w.ask("it"), "part it: None"),
        (lambda p, w: w.ask("it", "c", options="ab"), "part it: The answer 'c' is not among"),
        (lambda p, w: w.choose("it", {1: 2, 3: 4}), "part it: A choice needs options"),
        (lambda p, w: w.choose("it", [1, 2]), "part it: w.choose takes a dictionary"),
        (lambda p, w: [w.ask("it", 1), w.ask("it", 2)], "it is asked twice"),
    ],
)
def test_a_part_that_cannot_be_marked_is_refused(work, says):
    with pytest.raises(InputError, match=says):
        work_exactly("mine", work, None, Work("hard", DEFAULT))


def test_a_mistake_may_give_a_float(plugin):
    load_family(plugin(NO_PENALTY, "lambda: float(c) / float(s) ** 0.5 + 1"))
    (question,) = generate("ridge-step", seed=1)
    r, h, _ = question.problem
    typed = f"{float(r @ h) / float(h @ h) ** 0.5 + 1:.5f}"
    assert grade(question, {"beta": typed}).parts["beta"].mistake == "no-penalty"


def test_reworkings_share_a_result_until_its_arguments_change():
    calls = []

    def doubled(v):
        calls.append(v)
        return v * 2

    for v in ([1, 2], [1, 2], [1, 3]):
        assert Rework("easy", DEFAULT, {}, {}).once(doubled, Vec.of(v)) == Vec.of(v) * 2
    assert calls == [(1, 2), (1, 3)]


def audited(path):
    done = run("audit", "ridge-step", "--plugin", path, "-n", 6, "--json")
    return done.exit_code, re.findall(r"ridge-step: the mistake [^\"]*", done.stdout)


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ("p.h[9]", "IndexError"),
        ("{}['s']", "KeyError"),
        ("p.h @ Vec()", "ValueError: vectors differ"),
        ("c / t", "NameError"),
        ("p.h", "not the kind of value"),
    ],
)
def test_the_audit_shows_a_bug_in_a_mistake(plugin, wrong, cause):
    status, bugs = audited(plugin(NO_PENALTY, f"lambda: {wrong}"))
    line = TUTORIAL.read_text().partition(NO_PENALTY)[0].count("\n") + 1
    assert status == 1
    assert re.search(rf"no-penalty fails at .*mine.py, line {line}: .*{cause}", bugs[0])


@pytest.mark.parametrize("wrong", ["c / (s - s)", "__import__('math').log(0)", "None"])
def test_a_wrong_turn_with_no_result_is_no_bug(plugin, wrong):
    assert audited(plugin(NO_PENALTY, f"lambda: {wrong}")) == (0, [])


@pytest.mark.parametrize("name", catalogue.family_names())
def test_no_built_in_mistake_hides_a_bug(name):
    with bugs_in_mistakes() as bugs:
        for level in LEVELS:
            list(draw_questions(Request(catalogue.family(name), level), "bugs", 10))
    assert not list(bugs)


@pytest.mark.parametrize("name", ["adaboost", "adaboost-vote"])
@pytest.mark.parametrize("level", LEVELS)
def test_an_exam_has_one_number_of_points(name, level):
    questions = draw_questions(Request(catalogue.family(name), level, even=True), "exam", 20)
    assert len({len(question.problem.y) for question in questions}) == 1
