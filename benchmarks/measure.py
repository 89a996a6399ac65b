"""Whole-process CPU time and peak memory, as multiples of `python -c "import sympy"`."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from typing import NamedTuple

PYTHON = sys.executable
BOOSTDRILL = str(Path(sys.executable).with_name("boostdrill"))
_RUNS_FOR_A_TARGET = 5


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def cost(command, folder=None):
    """The CPU time of one run with its workers, and the peak memory of its largest process."""
    with tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(
            list(map(str, command)), cwd=folder, stdout=subprocess.DEVNULL, stderr=errors
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        errors.seek(0)
        said = errors.read().decode()
    # `grade` ends with 1 when an answer is wrong.
    if process.returncode not in (0, 1) or "Traceback" in said:
        raise SystemExit(f"{command} failed:\n{said}")
    return Cost(
        usage.ru_utime + usage.ru_stime,
        usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10),
    )


class Table:
    """Prints a row for each job. The unit is measured again before each run, as machines drift."""

    def __init__(self):
        self._units = [self._unit() for _ in range(5)]
        print(f"{'job':<52}{'CPU s':>8}{'units':>8}{'target':>8}{'MB':>7}")

    @staticmethod
    def _unit():
        return cost([PYTHON, "-c", "import sympy"]).seconds

    def time(self, job, command, folder=None, target=None):
        """`command` is called for each run, so that each can have a fresh seed and folder."""
        costs = []
        for _ in range(_RUNS_FOR_A_TARGET if target else 1):
            self._units = [*self._units[1:], self._unit()]
            costs.append(cost(command(), folder))
        self.report(job, sorted(costs)[len(costs) // 2], target)

    def report(self, job, found, target=None):
        units = found.seconds / median(self._units)
        verdict = "  MISSED" if target and units > target else ""
        print(
            f"{job:<52}{found.seconds:>8.2f}{units:>8.2f}{target or '':>8}{found.megabytes:>7.0f}{verdict}",
            flush=True,
        )
