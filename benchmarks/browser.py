"""A site in a new browser: the wait and the bytes before its first check, and later checks' times.

bash .ci/pyodide; .venv/bin/python benchmarks/browser.py [firefox] [first]
"""

import json
import shutil
import sys
import threading
import time
from collections import defaultdict
from functools import partial
from http.server import ThreadingHTTPServer
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from browsers import LikeMoodle
from support import ROOT, key_answers, run

from boostdrill.generator.commands.simulated_class import invented_script, script_with_a_slip
from boostdrill.generator.dice import Dice
from boostdrill.generator.engine.question import Question

TIMED = """async (request) => {
  const { ask } = await import("./static/backend.js");
  const start = performance.now();
  const reply = await ask(JSON.parse(request));
  if (reply.status !== 200) throw new Error(JSON.stringify(reply));
  return performance.now() - start;
}"""
NOTE_VERDICT = """() => addEventListener("verdict", ({ target }) => {
  if (target.dataset.verdict) window.checkedAt ??= performance.now();
}, true)"""
STOCK = """async () => {
  const { body } = await fetch("stock/list.bin");
  return new Response(body.pipeThrough(new DecompressionStream("gzip"))).json();
}"""


def cpu_by_thread():
    processes = psutil.Process().children(recursive=True)
    return {t.id: t.user_time + t.system_time for process in processes for t in process.threads()}


def first_check(page, server):
    before, start = cpu_by_thread(), time.perf_counter()
    page.goto(f"http://127.0.0.1:{server.server_port}/?family=line-search")
    page.locator("[data-part=beta] input").fill("1234")
    readable = time.perf_counter() - start
    page.evaluate(NOTE_VERDICT)
    page.locator("[data-part=beta] input").press("Enter")
    page.wait_for_selector("[data-part=beta][data-verdict=wrong]", timeout=60_000)
    waited = page.evaluate("checkedAt") / 1000
    # The verdict sets off the saving for offline, which may be done before Playwright tells us.
    sent = sum(size for _, size in takewhile(lambda file: file[0] != "/offline.js", server.sent))
    cpu = [seconds - before.get(thread, 0) for thread, seconds in cpu_by_thread().items()]
    print(
        f"typed into after {readable:.2f} s; first check after {waited:.2f} s and {sent / 1e6:.2f} MB"
    )
    print(f"CPU: {sum(cpu):.2f} s, of which {max(cpu):.2f} s in the busiest thread")


def later_checks(page):
    times = defaultdict(list)
    for code in {
        (one["family"], one["level"]): one["code"] for one in page.evaluate(STOCK)
    }.values():
        question = Question.from_code(code)
        page.evaluate(TIMED, json.dumps({"name": "prepare", "code": code}))
        page.wait_for_timeout(300)  # Far less than a student takes to read.
        dice = Dice(code, question.level)
        for kind, answers in {
            "right": key_answers(question),
            "one slip": script_with_a_slip(question, dice),
            "all wrong": invented_script(question, dice),
        }.items():
            if answers:
                asked = {"code": code, "part": question.parts[-1].name, "answers": answers}
                times[kind].append(page.evaluate(TIMED, json.dumps({"name": "check", **asked})))
    for kind, taken in times.items():
        taken.sort()
        print(
            f"{kind}: {len(taken)} checks, median {taken[len(taken) // 2]:.0f} ms, "
            f"longest {taken[-1]:.0f} ms, {sum(ms >= 100 for ms in taken)} of 100 ms or more"
        )


def main():
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        site = Path(scratch, "site")
        built = run("site", "--runtime", ROOT / ".tools/pyodide", "-n", 1, "-o", site)
        assert built.exit_code == 0, built.output
        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(LikeMoodle, directory=site))
        server.sent = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        if "firefox" in sys.argv:
            path = shutil.which("firefox-esr")
            browser = playwright.firefox.launch(channel="moz-firefox", executable_path=path)
        else:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with browser:
            page = browser.new_page()
            page.wait_for_timeout(3000)  # The browser's own start is not the site's.
            first_check(page, server)
            if "first" not in sys.argv:
                later_checks(page)


if __name__ == "__main__":
    main()
