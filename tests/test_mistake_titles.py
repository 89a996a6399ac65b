"""Every mistake has a title: one plain sentence that shows nothing of the problem."""

import pytest

from boostdrill import generate
from boostdrill.answer_keys.marking import COMMON_MISTAKES
from boostdrill.generator.engine import catalogue
from boostdrill.generator.words.plain_text import to_plain


@pytest.mark.parametrize("family", catalogue.family_names())
def test_every_mistake_has_a_title_of_its_own(family):
    names = [*catalogue.family(family).mistakes, *COMMON_MISTAKES]
    first, second = (
        {name: question.words.mistake_title(name) for name in names}
        for question in generate(family, 2, seed=1)
    )
    assert first == second
    assert len(set(first.values())) == len(first)
    for name, title in first.items():
        assert title.lower() != name.replace("-", " ")
        plain = to_plain(title)
        assert plain.startswith(("You", "The working", "A sign")), name
        assert len(plain) <= 80, name
        assert not {".", "\n", "\\", "$"} & set(plain), name
