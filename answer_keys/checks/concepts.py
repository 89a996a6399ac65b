"""A claim is true if it holds in every trial. This decides each statement and each reason."""

from collections.abc import Mapping
from functools import cache
from zlib import crc32

import numpy as np

from boostdrill.answer_keys.checks import (
    Data,
    _claims_learners,
    _claims_linear,
    _claims_losses,
    _claims_stagewise,
)
from boostdrill.answer_keys.checks._trials import Trial

CONCEPTS = (
    *_claims_stagewise.CONCEPTS,
    *_claims_learners.CONCEPTS,
    *_claims_linear.CONCEPTS,
    *_claims_losses.CONCEPTS,
)
"""In the order of the statements' numbers, two to a concept."""


@cache
def decide(concept: int, trials: int = 12, seed: int = 1) -> list[bool]:
    random = np.random.RandomState(seed)
    outcomes = [CONCEPTS[concept](Trial(random, is_first=k == 0)) for k in range(trials)]
    return [all(claim) for claim in zip(*outcomes, strict=True)]


def expected(problem: Data, conventions: Mapping[str, str], level: str) -> Data:
    numbers, answers = [int(number) for number in problem["statements"]], {}
    for k, number in enumerate(numbers, 1):
        concept, form = divmod(number - 1, 2)
        holds = decide(concept)
        flips = crc32(" ".join(map(str, (number, *numbers))).encode()) % 4
        answers[f"verdict_{k}"] = "true" if holds[form] else "false"
        # Unless exactly one reason holds, this matches no option.
        answers[f"reason_{k}"] = " and ".join(
            letter for place, letter in enumerate("ABCD") if holds[2 + (place ^ flips)]
        )
    return answers
