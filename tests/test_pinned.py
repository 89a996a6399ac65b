"""Keys and codes of the first release open in every later one. Never regenerate this file's data."""

import pytest
from support import FAMILIES, ROOT

from boostdrill.answer_keys.key_file import load_key
from boostdrill.generator.question import Question

PINNED = load_key(ROOT / "tests/cases/pinned.key.json")["questions"]


@pytest.mark.parametrize("entry", PINNED, ids=lambda entry: entry["code"])
def test_a_printed_code_and_a_saved_key_give_the_stored_answers(entry):
    answers = {part["name"]: part["answer"] for part in entry["parts"]}
    for question in (Question.from_code(entry["code"]), Question.from_entry(entry)):
        assert question.entry()["problem"].items() >= entry["problem"].items()
        assert {p["name"]: p["answer"] for p in question.entry()["parts"]} == answers


def test_every_family_is_pinned():
    assert {entry["family"] for entry in PINNED} == set(FAMILIES)
