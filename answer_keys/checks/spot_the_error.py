"""Work each line as it should be and as it is printed, and take the first at which the two part."""

from collections.abc import Mapping

import numpy as np

from boostdrill.answer_keys.checks import Data, _script_lines
from boostdrill.answer_keys.checks._trials import same


def lines(problem: Data, conventions: Mapping[str, str]) -> list[_script_lines.Line]:
    scenario = getattr(_script_lines, problem["scenario"].replace("-", "_"))
    with np.errstate(all="ignore"):  # A slip that is not planted may divide by zero.
        return list(scenario(problem, conventions))


def expected(problem: Data, conventions: Mapping[str, str], level: str) -> Data:
    for k, line in enumerate(lines(problem, conventions), 1):
        printed = line[problem["slip"].replace("-", "_") if k == problem["planted_at"] else "right"]
        if not same(printed, line["right"]):
            return {"line": f"line {k}", "mended": float(line["right"])}
    return {}
