"""A built site, on a plain host in a sub-folder."""

import shutil

import pytest
from playwright.sync_api import expect
from sites import answer, build, go_on, shown, solve
from support import sample

FOLDER = "courses/ml 401/"
IS_SAVED = "navigator.serviceWorker.controller?.state === 'activated'"


@pytest.fixture(scope="module")
def served(tmp_path_factory, runtime, host):
    root = tmp_path_factory.mktemp("host")
    build(root / FOLDER, "line-search", "adaboost", "-n", 4, "--alpha", "full", runtime=runtime)
    server = host(root)
    server.root, server.site = root, server.address + FOLDER
    return server


def test_a_student_practises_and_opens_a_printed_code(each_browser, served):
    with each_browser.new_context() as context:
        page, asked = context.new_page(), []
        context.on("request", lambda request: asked.append(request.url))
        served.sent.clear()
        page.goto(served.site)
        go_on(page, "[data-family=adaboost] a")
        assert shown(page).conventions.alpha == "full"
        assert answer(page, shown(page).parts[0]) == "correct"
        before = [path.endswith("offline.js") for path, _ in [*served.sent, ("offline.js", 0)]]
        assert 6e6 < sum(size for _, size in served.sent[: before.index(True)]) < 8e6
        printed = sample("risk-curve")[0]
        page.goto(f"{served.site}?code={printed.code}")
        assert solve(page) == printed.code
    assert all(url.removeprefix("blob:").startswith((served.address, "data:")) for url in asked)
    assert all(path.startswith("/courses/ml%20401/") for path, _ in served.sent)


def test_a_problem_can_be_typed_into_while_there_is_no_runtime(chromium, served):
    with chromium.new_context(service_workers="block") as context:
        page, held = context.new_page(), []
        context.route("**/pyodide.asm.wasm.bin", lambda route: held.append(route))
        page.goto(f"{served.site}?family=line-search")
        part = shown(page).parts[0]
        form = page.locator(f"[data-part={part.name}]")
        form.locator("input").fill(str(part.answer))
        form.locator("input").press("Enter")
        expect(form).to_contain_text("still loading")
        held[0].continue_()
        expect(form).to_have_attribute("data-verdict", "correct")


def test_it_works_offline_and_follows_a_new_build_once_that_is_whole(chromium, served, runtime):
    site, away, new = (served.root / name for name in ("site", "away", "new"))
    shutil.copytree(served.root / FOLDER, site)
    build(new, "risk-curve", "-n", 2, "--title", "Week 2", runtime=runtime)
    address = f"{served.address}site/"

    def practise_offline(family):
        site.rename(away)
        context.set_offline(True)
        page.goto(f"{address}?family={family}")
        assert answer(page, shown(page).parts[0]) == "correct"
        context.set_offline(False)
        away.rename(site)

    with chromium.new_context() as context:
        page = context.new_page()
        page.goto(f"{address}?family=line-search")
        solve(page)
        page.wait_for_function(IS_SAVED)

        shutil.copy(new / "offline.js", site)
        failed = """async () => {
          const { installing } = await (await navigator.serviceWorker.ready).update();
          return new Promise((resolve) => (installing.onstatechange = () => resolve(installing.state)));
        }"""
        assert page.evaluate(failed) == "redundant"
        practise_offline("adaboost")

        shutil.copytree(new, site, dirs_exist_ok=True)
        served.sent.clear()
        page.goto(address)
        expect(page.locator("#home h1")).to_have_text("Week 2")
        assert sum(size for _, size in served.sent) < 1e6  # The runtime is not fetched again.
        practise_offline("risk-curve")
        assert page.evaluate("JSON.parse(localStorage[localStorage.key(0)]).problems.length") == 3


def test_numpy_is_saved_for_offline_only_after_the_first_check(chromium, served):
    has_numpy = """async () => (await (await caches.open((await caches.keys())[0])).keys())
      .some(({ url }) => url.includes("numpy"))"""
    with chromium.new_context() as context:
        page = context.new_page()
        served.sent.clear()
        page.goto(f"{served.site}?family=line-search")
        page.wait_for_function(IS_SAVED, timeout=120_000)
        assert sum(size for _, size in served.sent) < 8e6
        solve(page)
        assert any(page.wait_for_timeout(100) or page.evaluate(has_numpy) for _ in range(300))
        context.set_offline(True)
        printed = sample("risk-curve")[0]
        page.goto(f"{served.site}?code={printed.code}")
        assert solve(page) == printed.code


def test_the_runtime_may_come_from_an_address(chromium, served, runtime):
    shutil.copytree(runtime, served.root / "pyodide")
    build(served.root / "light", "line-search", "-n", 2, runtime=f"{served.address}pyodide")
    with chromium.new_context() as context:
        page = context.new_page()
        page.goto(f"{served.address}light/?family=line-search")
        solve(page)
        page.wait_for_function(IS_SAVED)
        shutil.rmtree(served.root / "pyodide")
        page.goto(f"{served.address}light/?family=line-search")
        solve(page)


def test_opened_as_a_file_it_says_why_it_does_not_start(chromium, served):
    with chromium.new_page() as page:
        page.goto((served.root / FOLDER / "index.html").as_uri())
        expect(page.get_by_text("If you opened it as a file")).to_be_visible()
