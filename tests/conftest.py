"""With BOOSTDRILL_NO_SKIPS set, as in CI, a skipped test is a failed one."""

import os

import pytest

pytest.register_assert_rewrite("support")
pytest_plugins = ["browsers", "practice_pages"]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("BOOSTDRILL_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"No test may be skipped: {report.longrepr}"
    return report
