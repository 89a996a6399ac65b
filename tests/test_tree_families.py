"""The families of stumps, on problems worked by hand."""

import pytest
from by_hand import ask
from support import cases, sample

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.parts import as_text
from boostdrill.generator.commands.solve import result
from boostdrill.generator.conventions import Conventions

PROBLEMS = {
    "residual-stumps": {
        "x": [1, 2, 5, 6], "y": [26, 4, 5, 21], "stages": 2, "shrinkage": "1/2", "new": [3],
    },
    "early-stopping": {
        "x": [1, 2, 3, 4], "y": [18, 0, 18, -4], "stages": 3,
        "validation_x": [3, 4], "validation_y": [12, -3],
    },
    "ensembles": {
        "x": [[0, 1, 1], [0, 0, 0], [1, 0, 0], [1, 0, 1], [1, 1, 1], [1, 1, 0], [1, 0, 1]],
        "y": [12, 5, 1, 10, 2, 2, 3],
        "resamples": [[0, 2, 2, 1, 0], [0, 0, 1, 2, 2]], "withheld": [3, 1],
    },
    "logistic-boosting": {
        "x": [1, 1, 1, 2, 2, 3, 3, 4, 4], "y": [1, 0, 1, 0, 0, 0, 1, 0, 0],
        "shrinkage": "1/2", "row": 9,
    },
    "newton-stump": {"x": [1, 4, 5, 7], "y": [-1, -2, 8, 5], "start": 1, "lambda": 2, "gamma": 20},
}  # fmt: skip


def question(name, changes=None, **conventions):
    return ask(name, PROBLEMS[name] | (changes or {}), conventions=Conventions(**conventions))


def key(made):
    return [as_text(part.answer) for part in made.parts]


@pytest.mark.parametrize(
    ("name", "conventions", "answers"),
    [
        ("residual-stumps", {}, ["A", "(12, -4)", "C", "(-3, 9)", "21/2", "149/8"]),
        (
            "residual-stumps",
            {"start": "zero", "risk": "rss"},
            ["A", "(26, 10)", "C", "(4, 16)", "7", "198"],
        ),
        ("early-stopping", {}, ["(15, -1)", "(27, 21, 17/2)", "(1/4, 13/4, 13/4)", "1"]),
        ("ensembles", {}, ["C", "13/2", "61/8", "29/16", "5/2", "forest"]),
        ("logistic-boosting", {}, ["-log(2)", "(2/3, -1/3)", "A", "(3/2, -3/4)", "-3/8 - log(2)"]),
        ("logistic-boosting", {"start": "zero"}, ["A", "(2/3, -4/3)", "-2/3"]),
        ("newton-stump", {}, ["B", "61/2", "(-5/4, 11/4)", "1", "yes"]),
        ("newton-stump", {"gain": "half"}, ["B", "61/4", "(-5/4, 11/4)", "1", "no"]),
    ],
)
def test_keys_worked_by_hand(name, conventions, answers):
    assert key(question(name, **conventions)) == answers


@pytest.mark.parametrize(
    ("name", "part", "typed", "mistake"),
    [
        ("residual-stumps", "leaves_1", "26, 10", "wrong-start"),
        ("residual-stumps", "leaves_1", "12, -12", "leaf-sum"),
        ("early-stopping", "stop", "3", "stopped-on-training"),
        ("ensembles", "forest", "61/8", "ignored-subsets"),
        ("logistic-boosting", "start", "1/3", "probability-for-log-odds"),
        ("logistic-boosting", "leaves", "1/3, -1/6", "mean-for-newton"),
        ("newton-stump", "gain", "64", "forgot-lambda"),
    ],
)
def test_mistakes_worked_by_hand(name, part, typed, mistake):
    assert question(name).grade({part: typed}).parts[part].mistake == mistake


@pytest.mark.parametrize(
    ("name", "first", "following"),
    [
        ("residual-stumps", {"split_1": "C"}, {"leaves_1": "-7/3, 7"}),
        ("logistic-boosting", {"start": "ln(3)"}, {"residuals": "1/4, -3/4"}),
        ("logistic-boosting", {"start": "1"}, {"residuals": "0.269, -0.731"}),
        ("newton-stump", {"split": "A"}, {"gain": "122/15", "keep": "no"}),
    ],
)
def test_a_slip_is_followed_through(name, first, following):
    marks = question(name).grade(first | following).parts
    assert {marks[part].verdict for part in following} == {"follow-through"}


@pytest.mark.parametrize(
    ("ties", "letter", "word"), [("first", "A", "lowest"), ("last", "B", "highest")]
)
@pytest.mark.parametrize("name", ["residual-stumps", "newton-stump"])
def test_an_own_problem_follows_the_stated_tie_rule(name, ties, letter, word):
    made = question(name, {"x": [1, 2, 3], "y": [4, -2, 4]}, ties=ties)
    assert made.parts[0].answer == letter
    assert f"{word} threshold" in made.words.stem


def test_small_reference_cases_can_be_asked():
    asked = 0
    for case in cases("solver.jsonl"):
        problem = case["problem"]
        if problem["method"] == "stumps" and problem["stages"] <= 3 and len(problem["y"]) <= 8:
            made = question("residual-stumps", problem | {"new": None})
            assert key(made)[-1] == result(problem)["risk"]
            asked += 1
        elif problem["method"] == "newton-stump":
            assert (key(question("newton-stump", problem))[-1] == "yes") == case["expect"]["split"]
            asked += 1
    assert asked > 20


def test_solve_agrees_with_the_validation_curve():
    for made in sample("early-stopping")[:5]:
        found = result(made.entry()["problem"] | {"method": "stumps"})
        assert f"({', '.join(found['validation_risks'][1:])})" == key(made)[2]
        assert str(found["best_stage"]) == key(made)[3]


@pytest.mark.parametrize(
    ("name", "changes", "message"),
    [
        ("residual-stumps", {"stages": 4}, "1 to 3 stages"),
        ("residual-stumps", {"x": [1, 1, 1, 1]}, "no split"),
        ("residual-stumps", {"new": [[1, 2]]}, "one row"),
        ("early-stopping", {"validation_y": [1]}, "one length"),
        ("early-stopping", {"y": [1, 1, 5, 5]}, "in round 2"),
        ("ensembles", {"resamples": [[1, 1, 1, 1, 2]]}, "adds up"),
        ("ensembles", {"resamples": [[5, 0, 0, 0, 0]], "withheld": []}, "Resample 1"),
        ("ensembles", {"withheld": [4, 1]}, "withheld"),
        ("logistic-boosting", {"y": [1] * 9}, "one class"),
        ("logistic-boosting", {"y": [1, -1, 1] * 3}, "0 or 1"),
        ("logistic-boosting", {"row": 10}, "row must"),
        ("newton-stump", {"gamma": -1}, "negative"),
    ],
)
def test_senseless_problems_are_refused(name, changes, message):
    with pytest.raises(InputError, match=message):
        question(name, changes)
