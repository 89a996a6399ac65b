from collections.abc import Mapping

from boostdrill.answer_keys.checks import Data
from boostdrill.answer_keys.checks._selection import selection


def expected(problem: Data, conventions: Mapping[str, str], level: str) -> Data:
    return selection(problem, conventions, refit_to_rank=False)
