"""One set of axes serves every figure, and must remember none of them."""

from support import sample

from boostdrill.generator.formats.figure_images import image


def test_a_figure_does_not_depend_on_the_one_before():
    families = ("line-search", "lasso-path", "early-stopping", "twicing")
    first, *others = [sample(family)[0].words.figures(in_question=False)[0] for family in families]
    alone = image(first, "svg")
    for other in others:
        assert image(other, "svg") != alone
        assert image(first, "svg") == alone
