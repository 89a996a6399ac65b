"""Building a site, and using it as a student does."""

import gzip
import json

from playwright.sync_api import expect
from support import run

from boostdrill.answer_keys.parts import as_text
from boostdrill.generator.engine.question import Question

expect.set_options(timeout=60_000)
ELSEWHERE = "http://127.0.0.1:9/pyodide"  # For sites that no browser opens.


def build(output, *arguments, runtime=ELSEWHERE):
    result = run("site", *arguments, "--runtime", runtime, "-o", output)
    assert result.exit_code == 0, result.stderr
    return result.stderr


def made_in_advance(folder, name="list"):
    return json.loads(gzip.decompress((folder / f"stock/{name}.bin").read_bytes()))


def shown(page):
    return Question.from_code(page.locator("#problem").get_attribute("data-code"))


def answer(page, part, typed=None):
    """Check an answer, by default the right one. Gives the verdict."""
    form = page.locator(f"[data-part={part.name}]")
    if part.options:
        form.locator("input").nth(part.options.index(part.answer)).check()
    else:
        form.locator("input").fill(typed or as_text(part.answer))
    form.locator("button.primary").click()
    page.locator(f"[data-part={part.name}][data-verdict]:not([data-verdict=''])").wait_for()
    return form.get_attribute("data-verdict")


def solve(page):
    question = shown(page)
    assert {answer(page, part) for part in question.parts} == {"correct"}
    return question.code


def go_on(page, control="#next button"):
    problem = page.locator("#problem")
    last = problem.get_attribute("data-code") if problem.count() else ""
    page.locator(control).click()
    expect(problem).not_to_have_attribute("data-code", last)
