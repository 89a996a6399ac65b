"""The practice pages, used in Chromium as a student would."""

import re
import runpy

import pytest
from playwright.sync_api import expect, sync_playwright
from support import ROOT, every_family, program, sample

from boostdrill import generate
from boostdrill.answer_keys.parts import as_text
from boostdrill.generator.engine.question import Question

AXE = ROOT / ".tools/node_modules/axe-core/axe.min.js"
PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1200, "height": 800}
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def context():
    chromium = program("chromium")
    running_server = runpy.run_path(str(ROOT / "benchmarks/web.py"))["running_server"]
    with running_server() as (address, _), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        made = browser.new_context(base_url=address)
        made.new_page().goto("/")
        yield made
        browser.close()


@pytest.fixture
def page(context):
    """A phone with no progress. A script error or a breach of the security policy fails the test."""
    (page,), faults = context.pages, []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda message: "Security Policy" in message.text and faults.append(message),
    }
    for event, listener in listeners.items():
        page.on(event, listener)
    page.set_viewport_size(PHONE)
    yield page
    page.evaluate("localStorage.clear()")
    for event, listener in listeners.items():
        page.remove_listener(event, listener)
    assert not faults


def give(page, part, value):
    """Answer and check a part, and return its result."""
    form = page.locator(f"[data-part={part.name}]")
    if part.options:
        for option in [value] if isinstance(value, str) else value:
            form.locator("input").nth(part.options.index(option)).press("Space")
    else:
        form.locator("input").fill(as_text(value))
    form.locator("input").first.press("Enter")
    return form.locator(".result")


def shown_question(page):
    page.wait_for_url("**/p/*")
    return Question.from_code(page.locator("#problem").get_attribute("data-code"))


def reveal(page):
    page.locator("#reveal").press("Enter")
    expect(page.locator("#solution h2")).to_be_focused()


def make_mistake(page, name="wrong-baseline"):
    (question,) = generate("line-search", seed=1, trap=name)
    page.goto(f"/p/{question.code}")
    beta = question.parts[0]
    result = give(page, beta, next(m.value for m in beta.mistakes if m.name == name))
    expect(result).to_contain_text("You fitted")
    return question


def solve(page, question):
    for part in question.parts:
        give(page, part, part.answer)
    expect(page.locator("#finished")).to_contain_text("Every part is correct")


@every_family
def test_every_family_can_be_solved_on_a_phone(page, family):
    question = sample(family, "standard", 1)[0]
    page.goto(f"/p/{question.code}")
    solve(page, question)
    reveal(page)
    page.evaluate("Promise.all([...document.images].map((image) => image.decode()))")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert "$" not in page.locator("main").inner_text()


def test_by_keyboard_from_a_code_to_the_solution(page):
    question = sample("line-search")[0]
    page.goto("/")
    page.get_by_label("Code from a sheet").fill(question.code.lower())
    page.keyboard.press("Enter")
    assert shown_question(page).code == question.code
    for _ in range(4):
        page.keyboard.press("Tab")
    expect(page.locator(":focus")).to_have_accessible_name(re.compile(r"minimises R\(F \+ β ?h\)"))
    page.keyboard.type("1234/10")
    expect(page.locator(".reading mfrac")).to_have_text("123410")
    page.keyboard.press("Enter")
    expect(page.locator(".result").first).to_contain_text("Not yet")
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".hint")).to_be_focused()
    page.get_by_label("Hint for (a)").press("Enter")
    expect(page.locator(".hint")).to_have_count(2)
    expect(page.get_by_label("Hint for (a)")).to_be_disabled()
    page.reload()
    expect(page.locator("#answer-a")).to_have_value("1234/10")


def test_a_mistake_is_shown_until_it_is_avoided_twice(page):
    make_mistake(page)
    with page.expect_navigation():
        page.get_by_role("link", name="Another like this").click()
    for badge in ("To work on", "Mended"):
        question = shown_question(page)
        assert "wrong-baseline" in question.changed_by
        solve(page, question)
        page.goto("/")
        expect(page.locator(".mistake .badge")).to_have_text(badge)
        page.get_by_role("link", name="wrong baseline").click()
    shown_question(page)
    page.goto("/")
    expect(page.locator("[data-family=line-search] .score")).to_have_text("80%")
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Forget my progress").click()
    expect(page.locator("#mistakes")).to_be_hidden()


def test_progress_steers_the_next_problem(page):
    make_mistake(page)
    page.goto("/")
    page.evaluate("() => { Math.random = () => 0.5 }")
    with page.expect_request("**/new?*trap=wrong-baseline"):
        page.get_by_role("button", name="Practise all topics").click()
    assert shown_question(page).family.name == "line-search"


def test_two_clean_problems_raise_the_level(page):
    page.goto("/")
    page.get_by_role("button", name="Line search").click()
    for _ in range(2):
        question = shown_question(page)
        assert question.level == "easy"
        solve(page, question)
        with page.expect_navigation():
            page.get_by_role("button", name="Next problem").click()
    assert shown_question(page).level == "standard"


@pytest.mark.parametrize(
    ("family", "stops"),
    [
        ("line-search", {"Best step": "risk"}),
        ("stagewise-vs-joint", {"Stage 2": "stagewise_risk", "Joint fit": "joint_risk"}),
    ],
)
def test_the_picture_shows_the_risks_of_the_key(page, family, stops):
    (question,) = generate(family, seed=3, level="hard", risk="rss/n")
    page.goto(f"/p/{question.code}")
    reveal(page)
    risks = []
    for button, part in stops.items():
        page.get_by_role("button", name=button).click()
        risks.append(float(page.locator("output").inner_text()))
        assert risks[-1] == pytest.approx(float(question.work.steps[part]), rel=1e-3)
    page.locator(".dot").drag_to(
        page.locator(".playground > svg"), target_position={"x": 60, "y": 30}
    )
    dragged = float(page.locator("output").inner_text())
    assert dragged > risks[-1]
    page.get_by_role("slider").first.press("ArrowRight")
    assert float(page.locator("output").inner_text()) != dragged


def test_damaged_progress_and_a_lost_server_are_survived(page):
    page.evaluate("localStorage.setItem('boostdrill-progress-1', '{\"problems\": [1]}')")
    make_mistake(page)
    page.context.set_offline(True)
    page.locator("#answer-a").press("Enter")
    expect(page.locator(".result").first).to_contain_text("The server does not answer")
    page.context.set_offline(False)


@pytest.mark.parametrize(("scheme", "size"), [("light", DESKTOP), ("dark", PHONE)])
def test_axe_finds_no_violation(page, scheme, size):
    if not AXE.exists():
        pytest.skip("axe-core is not installed; run .ci/axe")

    def violations():
        page.evaluate(AXE.read_text("utf-8"))
        found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        return [(each["id"], each["nodes"][0]["html"][:200]) for each in found]

    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size(size)
    question = make_mistake(page)
    expect(give(page, question.parts[1], question.parts[1].answer)).to_contain_text("Correct")
    page.get_by_label("Hint for (a)").click()
    reveal(page)
    assert violations() == []
    for path in ("/open?code=nonsense", f"/p/{sample('greedy-choice')[0].code}", "/nowhere"):
        page.goto(path)
        assert violations() == []
