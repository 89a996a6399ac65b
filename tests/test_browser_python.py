"""The worker's Python in Chromium and Firefox, against the same requests in ordinary Python."""

import gzip
import html
import json
import pickle
import re
import shutil
import subprocess
import sys
from xml.etree.ElementTree import fromstring

import pytest
from PIL import Image
from support import FAMILIES, ROOT, cases, every_family, key_answers, sample

from boostdrill import generate
from boostdrill.answer_keys.parts import as_text
from boostdrill.generator.commands.simulated_class import invented_script, script_with_a_slip
from boostdrill.generator.conventions import LEVELS
from boostdrill.generator.dice import Dice
from boostdrill.generator.words.plain_text import spelled
from boostdrill.practice import service
from boostdrill.practice.browser import bundle

PAGE = """<!doctype html><script>
const worker = new Worker("static/worker.js", {type: "module"});
const ask = (request) => new Promise((resolve, reject) => {
  setTimeout(() => reject(new Error("The worker did not answer")), 120000);
  const start = performance.now();
  worker.onmessage = ({data}) => resolve({...data, ms: performance.now() - start});
  worker.postMessage({id: 1, request});
});
async function askAll(requests) {
  const replies = [];
  for (const request of JSON.parse(requests)) replies.push(await ask(request));
  return JSON.stringify(replies);
}
</script>"""


def write_site(folder, files):
    worker = (ROOT / "practice/static/worker.js").read_bytes()
    for name, content in (
        files | {"index.html": PAGE.encode(), "static/worker.js": worker}
    ).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def opened(browser, site):
    """A function that gives the worker's message for each request."""
    page = browser.new_page()
    page.on("console", lambda message: print(message.text))
    page.goto(site.address)
    return lambda *requests: json.loads(page.evaluate("(r) => askAll(r)", json.dumps(requests)))


def as_read(reply):
    """Other libraries write the browser's HTML, so formulas are compared as they are spelled."""
    text = re.sub(r"(?s)<math.*?</math>", lambda m: spelled(fromstring(m[0])), reply["html"])
    text = re.sub(r"\.\.\.|···", "…", html.unescape(text))
    return reply | {"html": "".join(text.split())}


def assert_same(ask, requests):
    for request, message in zip(requests, ask(*requests), strict=True):
        assert as_read(message["reply"]) == as_read(service.respond(request)), request


def questions_of(family):
    return [sample(family, level, 1)[0] for level in LEVELS]


def scripts(question):
    """Right, mistaken, slipped, invented, partial, rounded and unreadable answers."""
    dice, key = Dice(question.code, question.level), key_answers(question)
    yield key
    for name in sorted(question.changed_by)[:2]:
        made = {
            p.name: as_text(m.value) for p in question.parts for m in p.mistakes if m.name == name
        }
        yield key | made
    yield script_with_a_slip(question, dice) or {}
    yield invented_script(question, dice)
    yield {p.name: f"{float(p.answer):.2g}" for p in question.parts if p.kind == "number"}
    yield {name: re.sub(r"\d+(?=\D*$)", "97", typed) for name, typed in key.items()}
    yield {
        name: dice.pick(["1/", "0.3", "2^9999", "ln(7)/2", "(1, 2", "<b>", "the first", ""])
        for name in key
    }


def requests_for(question):
    code, last = question.code, question.parts[-1].name
    yield {"name": "problem", "code": code}
    yield {"name": "solution", "code": code}
    yield {"name": "hint", "code": code, "part": last, "number": 1}
    for at, answers in enumerate(scripts(question)):
        faulty = [n for n, m in question.grade(answers).parts.items() if m.verdict != "correct"]
        for part in dict.fromkeys([*faulty[:2], last]):
            yield {"name": "check", "code": code, "part": part, "answers": answers}
            if at % 2 == 0:
                yield {"name": "read", "code": code, "part": part, "answers": answers}


@pytest.fixture(scope="module")
def site(tmp_path_factory, runtime, host):
    codes = [question.code for family in FAMILIES for question in questions_of(family)]
    return host(write_site(tmp_path_factory.mktemp("site"), bundle.worker_files(runtime, codes)))


@pytest.fixture(scope="module")
def ask(each_browser, site):
    site.sent.clear()
    return opened(each_browser, site)


def right_answer(question):
    part = question.parts[0].name
    return {"name": "check", "code": question.code, "part": part, "answers": key_answers(question)}


@every_family
def test_the_browser_marks_and_explains_as_python_does(ask, site, family):
    assert_same(ask, [asked for q in questions_of(family) for asked in requests_for(q)])
    assert (
        sum(size for _, size in site.sent) < 7_200_000
    )  # The page and its font need the rest of 8 MB.


def test_odd_and_extreme_spellings_are_read_alike(ask):
    extreme = [
        "(" * 90 + "1" + ")" * 90,
        "(" * 2000,
        "-" * 190 + "1",
        "9^9^9",
        "1e9999",
        "1/0",
        "0^0",
    ]
    extreme += ["9" * 190, "sqrt(" * 30 + "2" + ")" * 30, "exp(700)", "2^(1/3)", "ln(10^60+1)", "٣"]
    code = questions_of("line-search")[0].code
    asked = [
        {"name": name, "code": code, "part": "beta", "answers": {"beta": typed}}
        for typed in {*extreme, *[case["typed"] for case in cases("typed.jsonl")]}
        for name in ("read", "check")
    ]
    assert_same(ask, asked)


def test_the_compared_answers_earn_every_verdict():
    grades = [q.grade(answers) for f in FAMILIES for q in questions_of(f) for answers in scripts(q)]
    verdicts = {mark.verdict.value for grade in grades for mark in grade.parts.values()}
    assert verdicts == {
        "correct",
        "wrong",
        "partial",
        "follow-through",
        "imprecise",
        "invalid",
        "blank",
    }
    assert sum(bool(grade.slip) for grade in grades) > len(FAMILIES)


def test_a_printed_code_of_any_family_is_checked_when_it_is_opened(ask, site):
    course = {"risk": "rss/n", "alpha": "full", "numbers": "decimals", "gain": "half"}
    printed = [generate(family, seed="printed", **course)[0] for family in FAMILIES]
    typed = [f"Code {q.code.lower()}" for q in printed] + [printed[0].code[:-1], "LS-0000"]
    assert_same(ask, [{"name": "problem", "code": code} for code in typed])
    assert_same(ask, list(map(right_answer, printed)))
    assert [path for path, _ in site.sent].count("/python/numpy.bin") == 1


def test_without_numpy_a_code_from_outside_the_stock_is_refused(chromium, runtime, host, tmp_path):
    shutil.copytree(runtime, tmp_path / "runtime", ignore=shutil.ignore_patterns("numpy*"))
    stocked, printed = sample("line-search", "easy", 2)
    files = bundle.worker_files(tmp_path / "runtime", [stocked.code])
    ask = opened(chromium, host(write_site(tmp_path, files)))
    refused, marked = ask(right_answer(printed), right_answer(stocked))
    assert "without the package numpy" in refused["reply"]["html"]
    assert marked["reply"]["verdict"] == "correct"


def test_a_runtime_at_an_address_is_tried_again_after_it_failed(chromium, runtime, host, tmp_path):
    (question,) = sample("line-search", "easy", 1)
    files = bundle.worker_files("pyodide", [])
    assert sum(map(len, files.values())) < 1_000_000
    ask = opened(chromium, host(write_site(tmp_path, files)))
    assert "status 404" in ask(right_answer(question))[0]["error"]
    served = shutil.copytree(runtime, tmp_path / "pyodide")
    listed = json.loads((served / "pyodide-lock.json").read_bytes())["packages"]["numpy"]
    next(served.glob(bundle.NUMPY_WHEEL)).rename(served / listed["file_name"])
    (answer,) = ask(right_answer(question))
    assert answer.get("reply", {}).get("verdict") == "correct", answer


WITH_OWN_MATERIAL = """
import pickle, sys
from pathlib import Path
from boostdrill import generate, load_family
from boostdrill.generator.words.templating import use_templates
from boostdrill.practice import service
from boostdrill.practice.browser import bundle

for source in sys.argv[2:]:
    load_family(source)
use_templates(Path("words"))
codes = [generate(name, seed=1)[0].code for name in ("line-search", "ridge-step", "packaged")]
files = bundle.worker_files(Path(sys.argv[1]), codes)
requests = [{"name": name, "code": code} for code in codes for name in ("problem", "solution")]
sys.stdout.buffer.write(pickle.dumps((files, requests, list(map(service.respond, requests)))))
"""


def with_own_material(folder, runtime, *sources):
    command = [sys.executable, "-c", WITH_OWN_MATERIAL, runtime, *sources]
    return subprocess.run(command, cwd=folder, capture_output=True)


@pytest.fixture
def course(tmp_path):
    """Changed words with an image, and the example plug-in again as a package that needs NumPy."""
    for folder in ("words/families", "ours", "ours-1.dist-info"):
        (tmp_path / folder).mkdir(parents=True)
    words = (ROOT / "templates/families/line-search.md.j2").read_text("utf-8")
    words = words.replace(
        "<% block stem %>", "<% block stem %>Our <b>café</b>: ![A dot](dot.png)\n\n"
    )
    (tmp_path / "words/families/line-search.md.j2").write_text(words, "utf-8-sig")
    Image.new("L", (4, 4)).save(tmp_path / "words/families/dot.png")
    (tmp_path / "words/secret.key.json").write_text("{}")
    shutil.copy(ROOT / "examples/ridge_step.md.j2", tmp_path / "ours/packaged.md.j2")
    plugin = (ROOT / "examples/ridge_step.py").read_text().replace("ridge-step", "packaged")
    (tmp_path / "ours/packaged.py").write_text(f"{plugin}\nnp.zeros(1)\n")
    (tmp_path / "ours/__init__.py").touch()
    (tmp_path / "ours-1.dist-info/METADATA").write_text("Name: ours\nVersion: 1\n")
    (tmp_path / "ours-1.dist-info/entry_points.txt").write_text(
        "[boostdrill.families]\np = ours.packaged"
    )
    return tmp_path


def test_an_instructors_words_and_families_go_along(chromium, runtime, host, course):
    built = with_own_material(course, runtime, ROOT / "examples/ridge_step.py", "p")
    assert built.returncode == 0, built.stderr.decode()
    files, requests, expected = pickle.loads(built.stdout)
    assert "&lt;b&gt;café" in expected[0]["html"] and "data:image/png" in expected[0]["html"]
    python = gzip.decompress(files["python/boostdrill.bin"]).decode()
    assert not any(private in python for private in ("secret.key", str(course), str(ROOT)))
    site = host(write_site(course / "site", files))
    ask = opened(chromium, site)
    messages = ask(*requests[:4])
    assert not any("numpy" in path for path, _ in site.sent)
    messages += ask(*requests[4:])
    assert [as_read(message["reply"]) for message in messages] == list(map(as_read, expected))


def test_a_plugin_that_a_browser_cannot_import_is_refused(runtime, course):
    plugin = course / "ours/packaged.py"
    plugin.write_text(plugin.read_text() + "\nimport sympy\n")
    built = with_own_material(course, runtime, ROOT / "examples/ridge_step.py", plugin)
    assert b"packaged.py imports sympy, which a site does not have" in built.stderr
