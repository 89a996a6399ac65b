"""Questions on problems that a test writes out."""

from boostdrill.generator.conventions import DEFAULT
from boostdrill.generator.engine import catalogue
from boostdrill.generator.engine.codes import Coded
from boostdrill.generator.engine.problem_json import from_json
from boostdrill.generator.engine.question import Question


def ask(name, problem, level="standard", conventions=DEFAULT):
    """The question, once it has been checked and worded."""
    family = catalogue.family(name)
    question = Question.of(Coded(family, level, conventions, from_json(family.problem, problem)))
    question.checked_entry()
    assert question.words.stem and question.words.solution
    return question
