"""A SCORM package in Chromium, played by scorm-again and served as Moodle serves it."""

import json
import shutil
from contextlib import contextmanager
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect
from sites import answer, build, go_on, made_in_advance, shown, solve
from support import FAMILIES, ROOT, sample

PLAYER = ROOT / ".tools/scorm12.js"
LAUNCH = "pluginfile.php/42/mod_scorm/content/1/"
LMS = """<!doctype html><script src="scorm12.js"></script><script>
var API = new Scorm12API({ logLevel: 5 }), faults = [], saved = null, isDown = false, isFinished = false;
API.loadFromJSON(JSON.parse(decodeURIComponent(location.hash.slice(1))));
for (const name of ["LMSInitialize", "LMSGetValue", "LMSSetValue", "LMSCommit", "LMSFinish"]) {
  const call = API[name].bind(API);
  API[name] = (...given) => {
    if (name === "LMSCommit" && isDown) return "false";
    const result = call(...given);
    if (API.LMSGetLastError() !== "0") faults.push([name, ...given, API.LMSGetLastError()]);
    if (name === "LMSCommit") saved = JSON.parse(JSON.stringify(API.cmi));
    isFinished ||= name === "LMSFinish";
    return result;
  };
}
</script><iframe src="LAUNCHindex.html" width="1000" height="700"></iframe>""".replace(
    "LAUNCH", LAUNCH
)


@pytest.fixture(scope="module")
def lms(tmp_path_factory, runtime, host):
    root = tmp_path_factory.mktemp("lms")
    shutil.copy(PLAYER if PLAYER.exists() else pytest.skip("Run .ci/scorm-player first"), root)
    (root / "index.html").write_text(LMS)
    chosen = "line-search", "risk-curve", "--level", "easy", "-n", 4
    build(root / "week.zip", *chosen, "--scorm", "--credit", 2, runtime=runtime)
    with ZipFile(root / "week.zip") as package:
        package.extractall(root / LAUNCH)
    server = host(root)
    server.package = root / LAUNCH
    return server


@pytest.fixture(scope="module")
def computer(chromium):
    with chromium.new_context() as context:
        yield context


@pytest.fixture
def visit(computer, lms):
    """`record` is what the LMS holds of a student. It is updated when the visit ends."""

    @contextmanager
    def visiting(record):
        with computer.new_page() as page:
            page.goto(f"{lms.address}#{json.dumps({'cmi': record})}")
            frame = page.frames[1]
            frame.locator("#not-started").wait_for(state="detached")
            yield frame
            frame.goto("about:blank")
            assert page.evaluate("[faults, isFinished]") == [[], True]
            if saved := page.evaluate("saved"):
                assert saved["core"]["exit"] == "suspend"
                record["suspend_data"] = saved["suspend_data"]
                record["core"] |= {name: saved["core"][name] for name in ("score", "lesson_status")}

    return visiting


def student(name, **core):
    return {"core": {"student_id": name, "credit": "credit", **core}}


def result(record):
    return record["core"]["score"]["raw"], record["core"]["lesson_status"]


def test_credit_builds_up_over_visits_and_belongs_to_one_student(visit):
    first, second = student("s1"), student("s2")
    with visit(first) as frame:
        go_on(frame, "[data-family=line-search] a")
        solve(frame)
        frame.page.wait_for_function("saved.core.score.raw === '25'")  # Before the page is left.
        expect(frame.locator("#credit-outcome")).to_contain_text("counts. Your score is 25%")
        go_on(frame)
        slipped = shown(frame)
        assert (
            answer(frame, slipped.parts[0], "-" + str(slipped.parts[0].answer) + "+97") == "wrong"
        )
    assert result(first) == ("25", "incomplete")

    with visit(second) as frame:
        expect(frame.locator("#credit")).to_contain_text("Your score: 0%")
        expect(frame.locator("#bars-note")).to_be_hidden()
        assert frame.evaluate("localStorage.length") == 0
    assert result(second) == ("0", "incomplete")

    with visit(first) as frame:
        expect(frame.locator(".part").first).to_have_attribute("data-verdict", "wrong")
        assert solve(frame) == slipped.code
        expect(frame.locator("#credit-outcome")).to_contain_text("does not count")
        go_on(frame)
        frame.locator("#reveal").click()
        expect(frame.locator("#solution")).to_be_visible()
        solve(frame)
        frame.locator("nav a").click()
        frame.locator("#code").fill(sample("line-search", "easy")[0].code)
        go_on(frame, "#open button")
        solve(frame)
    assert result(first) == ("25", "incomplete")

    with visit(first) as frame:
        go_on(frame, "[data-family=line-search] a")
        solve(frame)
        frame.locator("#credit summary").click()
        for _ in range(2):
            go_on(frame, "[data-group=risk-curve] a")
            solve(frame)
    assert result(first) == ("100", "completed")


def test_a_score_never_falls_though_the_rest_is_lost_and_a_failed_save_is_tried_again(visit):
    record = student("s3", score={"raw": "75"}) | {"suspend_data": "damaged"}
    with visit(record) as frame:
        frame.page.evaluate("isDown = true")
        go_on(frame, "[data-family=line-search] a")
        solve(frame)
        expect(frame.locator("#not-saved")).to_be_visible()
        frame.page.evaluate("isDown = false")
        expect(frame.locator("#not-saved")).to_be_hidden()
    assert result(record) == ("75", "incomplete")


def test_a_student_who_has_missed_every_problem_can_still_earn_credit(visit):
    with visit(record := student("s6")) as frame:
        for control in ("[data-family=line-search] a", *["#next button"] * 3):
            go_on(frame, control)
            frame.locator("#reveal").click()
            expect(frame.locator("#credit-outcome")).to_contain_text("does not count")
        go_on(frame)
        solve(frame)
    assert result(record) == ("25", "incomplete")


def test_a_tab_left_open_does_not_save_a_lower_score(visit):
    record = student("s4")
    with visit(record) as old, visit(student("s4")) as frame:
        go_on(frame, "[data-family=line-search] a")
        solve(frame)
        expect(old.locator("#credit")).to_contain_text("Your score: 25%")
    assert result(record) == ("25", "incomplete")


def test_a_student_is_told_when_nothing_counts(visit, computer, lms):
    with visit(record := student("s5", credit="no-credit")) as frame:
        expect(frame.locator("#not-counted")).to_be_visible()
    assert "suspend_data" not in record
    with computer.new_page() as page:
        page.goto(f"{lms.address}{LAUNCH}index.html")
        expect(page.locator("#not-connected")).to_be_visible()


@pytest.mark.parametrize(("credited", "least_kept"), [(54, 60), (200, 20)])
def test_the_longest_record_fits_and_keeps_all_the_credit(computer, lms, credited, least_kept):
    model = made_in_advance(lms.package)[0] | {"parts": list("abcdef"), "close": ["f"]}
    model |= {"first": {"a": True, "b": False}, "typed": {"a": ["−√2 <é>" * 20]}}
    problems = [model | {"code": f"LS-{n}", "family": FAMILIES[n % 27]} for n in range(1000)]
    mistake = {"family": "stagewise-vs-joint", "count": 12, "owed": 2, "isTrap": True}
    mistakes = [mistake | {"name": f"a-long-name-{n}"} for n in range(150)]
    progress = {"level": "hard", "ticked": ["trees"], "problems": problems, "mistakes": mistakes}
    script = """async ([address, progress, credited]) => {
      const { idOf, pack, unpack } = await import(address);
      const stock = new Map(progress.problems.map((one) => [idOf(one.code), one])), earned = {};
      for (const one of progress.problems.slice(0, credited)) (earned[one.family] ??= []).push(idOf(one.code));
      const text = pack({ earned, progress }, stock);
      return [text, earned, unpack(text, stock)];
    }"""
    with computer.new_page() as page:
        page.goto(f"{lms.address}{LAUNCH}NOTICE.txt")
        module = f"/{LAUNCH}static/suspend_data.js"
        text, earned, resumed = page.evaluate(script, [module, progress, credited])
    assert len(text) <= 4096
    assert resumed["earned"] == earned
    kept = resumed["progress"]["problems"]
    assert len(kept) >= least_kept
    for before, after in zip(problems[::-1], kept[::-1], strict=False):
        assert [after[n] for n in ("code", "first", "close")] == [
            before["code"],
            model["first"],
            ["f"],
        ]
