"""The practice server, started by its command and asked over loopback."""

import re
import runpy
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress

import httpx
import psutil
import pytest
from support import ROOT, every_family, key_answers, run, sample

from boostdrill import generate
from boostdrill.answer_keys.parts import as_text
from boostdrill.generator.engine.question import Question
from boostdrill.generator.figures import Figure, Plot, Series
from boostdrill.practice import plots, problems

benchmark = runpy.run_path(str(ROOT / "benchmarks/web.py"))

OWN_FAMILY = """
from typing import NamedTuple
from boostdrill.answer_keys.rationals import Vec
from boostdrill.generator.family import Family

class Problem(NamedTuple):
    y: Vec

def work(p, w):
    w.ask("mean", p.y.total() / 3, no_division=(lambda: p.y.total()) if w.level != "easy" else None)

FAMILY = Family(
    "mean", Problem, lambda dice: Problem(dice.vector(3, 1, 9)), work, ("mean",), ("no-division",)
)
"""
OWN_WORDS = """
<% block title %>The mean<% endblock %>
<% block stem %>Here $y = << y >>$.<% endblock %>
<% block ask_mean %>What is the mean?<% endblock %>
<% block solution %>It is $<< mean >>$.<% endblock %>
<% block mistake_no_division %>Divide by three.<% endblock %>
"""


def client(address):
    return httpx.Client(base_url=address, follow_redirects=True, trust_env=False, timeout=60)


@pytest.fixture(scope="module")
def web(tmp_path_factory):
    plugin = tmp_path_factory.mktemp("own") / "mean.py"
    plugin.write_text(OWN_FAMILY)
    plugin.with_suffix(".md.j2").write_text(OWN_WORDS)
    with benchmark["running_server"]("--plugin", plugin) as (address, _), client(address) as made:
        yield made


@pytest.fixture
def question():
    return generate("line-search", seed=1, trap="wrong-baseline")[0]


def ask(web, name, **request):
    return web.post("/ask", json={"name": name, **request}).json()


def check(web, question, part, answers):
    return ask(web, "check", code=question.code, part=part, answers=answers)


def read(web, question, typed):
    return ask(web, "read", code=question.code, part="beta", answers={"beta": typed})["html"]


def new(web, **parameters):
    return Question.from_code(ask(web, "new", parameters=parameters)["code"])


def mistaken(question, name):
    return {p.name: as_text(m.value) for p in question.parts for m in p.mistakes if m.name == name}


@every_family
def test_the_server_marks_as_the_grader_does(web, family):
    question = sample(family, "hard", 1)[0]
    assert new(web, family=family, level="hard").family.name == family
    for part in question.parts:
        assert check(web, question, part.name, key_answers(question))["verdict"] == "correct"
        for mistake in part.mistakes[:2]:
            answers = {part.name: as_text(mistake.value)}
            found = check(web, question, part.name, answers)
            expected = question.grade(answers).parts[part.name]
            assert (found["verdict"], found["mistake"]) == (expected.verdict, expected.mistake)
            assert found["avoided"] == []


def test_follow_through_counts_earlier_answers(web, question):
    answers = mistaken(question, "wrong-baseline")
    beta = question.grade(answers).parts["beta"].value
    problem = question.problem
    left = problem.y - problem.start - beta * problem.learners["h"]
    answers["risk"] = as_text(left @ left / (2 * len(left)))
    assert check(web, question, "risk", answers)["verdict"] == "follow-through"
    assert check(web, question, "risk", {"risk": answers["risk"]})["verdict"] == "wrong"


def test_a_slip_is_pointed_at_with_its_value_folded_away(web):
    question = Question.from_code("LS-NHAJ-Q5RM-T52R-6RA0-Z")
    for part in ("beta", "risk"):
        html = check(web, question, part, {"beta": "-5/9", "risk": "145/27"})["html"]
        shown, folded = html.split("<details>")
        assert "Check the residual" in shown
        assert ("It is" in shown, "It is" in folded) == (False, True)


def test_a_page_differs_between_problems_only_in_the_given_data(web):
    def without_data(question):
        page = ask(web, "problem", code=question.code)["html"].replace(question.code, "")
        return re.sub(r"<table>.*</table>", "", page, flags=re.S)

    questions = sample("line-search", "easy", 5)
    assert len({question.parts[0].answer for question in questions}) > 1
    assert len(set(map(without_data, questions))) == 1


def test_a_reading_is_the_same_whatever_the_key(web):
    questions = sample("line-search", "easy", 5)
    for typed in (as_text(questions[0].parts[0].answer), "0.167", "1/", "2 or 3"):
        replies = {read(web, q, typed) for q in questions}
        assert len(replies) == 1


@pytest.mark.parametrize(
    ("typed", "shown"),
    [("1 1/2", "<mfrac><mn>3</mn><mn>2</mn></mfrac>"), ("0,167", "<mn>0.167</mn>")],
)
def test_a_reading_is_typeset(web, question, typed, shown):
    assert shown in read(web, question, typed)


def test_a_new_problem_has_the_mistake_and_the_conventions(web):
    another = new(web, family="line-search", trap="wrong-baseline", risk="rss/n")
    assert another.conventions.risk == "rss/n"
    assert "beta" in mistaken(another, "wrong-baseline")


def test_a_problem_drawn_ahead_is_given_out_once(web):
    assert len({new(web, family="line-search").code for _ in range(10)}) == 10


def test_a_slip_that_is_no_trap_gives_a_plain_problem(web):
    question = new(web, family="line-search", level="hard", trap="sign-slip")
    assert (question.family.name, question.level) == ("line-search", "hard")


def test_an_own_family_works_and_an_impossible_trap_keeps_the_level(web):
    assert "The mean" in web.get("/").text
    wanted = {"family": "mean", "trap": "no-division"}
    easy = ask(web, "new", parameters=wanted | {"level": "easy"})
    assert (easy["level"], easy["has_trap"]) == ("easy", False)
    page = ask(web, "new", parameters=wanted)
    assert page["has_trap"]
    total = sum(map(int, re.findall(r"<mn>(\d)</mn>", page["html"])))
    result = ask(web, "check", code=page["code"], part="mean", answers={"mean": str(total)})
    assert "Divide by three." in result["html"]


def test_a_code_opens_however_it_is_spelled(web, question):
    links = [f"{web.base_url}/{path}{question.code}" for path in ("p/", "?code=")]
    for typed in (question.code.lower().replace("-", " "), f"Code {question.code}", *links):
        assert ask(web, "problem", code=typed)["code"] == question.code
    refusal = ask(web, "problem", code=question.code[:-1])
    assert (refusal["status"], refusal["suggestion"]) == (400, question.code)


def test_a_misspelt_parameter_is_named(web):
    parameters = {"alpah": "full", "risk": "rss/n", "utm_source": "mail"}
    for name in ("new", "link"):
        assert "Did you mean &#39;alpha&#39;?" in ask(web, name, parameters=parameters)["html"]
    assert ask(web, "link", parameters=parameters)["conventions"] == {"risk": "rss/n"}


def test_a_new_problem_is_not_one_that_the_student_has_seen(monkeypatch):
    monkeypatch.setattr(problems.secrets, "token_hex", lambda _: "always the same")
    for trap in (None, "wrong-baseline"):
        spec = problems.ProblemSpec("line-search", "standard", trap)
        first = problems.new_code(spec)
        assert problems.new_code(spec) == first != problems.new_code(spec, [first])


def test_every_mistake_has_a_title(web):
    titles = ask(web, "titles")["titles"]
    assert "not the residuals" in titles["line-search"]["wrong-baseline"]
    assert titles["mean"]["no-division"] == "No division"
    assert titles["mean"]["sign-slip"] == "A sign is wrong"


def test_a_figure_puts_points_and_ticks_on_one_scale():
    plot = Plot("p", [Series("stems", [0, 1, 2], [5, 10, 20])], whole_x=True, reverse_x=True)
    layout = plots.laid_out(Figure(plot, "", {}))
    x, y = ({label: at for at, label in layout[ticks]} for ticks in ("x_ticks", "y_ticks"))
    assert layout["drawn"][0][1] == [(x["0"], y["5"]), (x["1"], y["10"]), (x["2"], y["20"])]
    assert list(x) == ["0", "1", "2"] and x["0"] > x["2"] and layout["zero"] == y["0"] > y["20"]


def test_typed_text_stays_text(web, question):
    typed = '"><b>$x$</b>'
    shown = [ask(web, "problem", code=typed)["html"]]
    for parameters in ({"level": typed}, {"family": typed}, {typed: ""}):
        shown += [ask(web, name, parameters=parameters)["html"] for name in ("new", "link")]
    assert all("&lt;b&gt;$x$" in page for page in shown)
    shown += [read(web, question, typed), check(web, question, "beta", {"beta": typed})["html"]]
    assert not any("<b>" in page or "<math" in page for page in shown)


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("/p/" + "A" * 3000, None, 414),
        ("/static/%2e%2e/server.py", None, 404),
        ("/exam.key.json", None, 404),
        ("/ask", '{"name": "problem", "code": "LS-0000"}', 400),
        ("/ask", '{"name": "new", "parameters": {"risk": "other"}}', 400),
        ("/ask", '{"name": "hint", "code": "CODE", "part": "beta", "number": 3}', 404),
        ("/ask", '{"name": "check", "code": "CODE", "part": "other"}', 404),
        ("/ask", "[1]", 400),
        ("/ask", '{"name": "check", "answers": {"beta": 1}}', 400),
        ("/ask", '{"name": "check", "answers": {"beta": "\\ud800"}}', 400),
        ("/ask", "[" * 5000, 400),
        ("/ask", "1" * 40_000, 413),
        ("/ask", [b"1" * 20_000] * 2, 413),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_requests_are_refused_in_words(web, question, path, body, status):
    body = body.replace("CODE", question.code) if isinstance(body, str) else body
    reply = web.request("POST" if body else "GET", path, content=body)
    assert reply.status_code == status
    assert "notice invalid" in reply.text
    assert "went wrong on the server" not in reply.text
    assert "unsafe" not in reply.headers["content-security-policy"]


def test_the_benchmark_counts_requests_and_the_servers_work():
    result = benchmark["measure"](students=3, seconds=2, pause=0.02)
    assert result["errors"] == 0
    assert result["requests"] >= sum(kind["count"] for kind in result["latency"].values()) > 0
    assert result["server_peak_megabytes"] > 0


@contextmanager
def strained_server(seconds, errors):
    """A server with macOS's 256 files. Gives its address, and a way to open a connection to it."""
    program = (
        "import resource; from boostdrill.practice import server;"
        "resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256));"
        f"server._SECONDS_FOR_AN_EXCHANGE = {seconds}; server.serve(port=0, open_browser=False)"
    )
    with ExitStack() as stack:
        pipes = {"stdout": subprocess.PIPE, "stderr": stack.enter_context(errors.open("w"))}
        process = stack.enter_context(subprocess.Popen([sys.executable, "-Pc", program], **pipes))
        stack.callback(process.terminate)
        address = httpx.URL(process.stdout.readline().decode().strip())

        def connect(start):
            connection = socket.create_connection(("127.0.0.1", address.port), timeout=15)
            stack.enter_context(connection).sendall(start)
            return connection

        yield address, connect


UNFINISHED = [
    b"",
    b"GET / HTTP/1.1\r\nHost: x\r\nSlow: ",
    b"GET /static/icon.svg HTTP/1.1\r\nHost: x\r\n\r\nGET /",
    b"POST /none HTTP/1.1\r\nHost: x\r\nContent-Length: 9999\r\n\r\n",
]


def is_closed_while_dribbling(connection, byte):
    connection.settimeout(0.1)
    for _ in range(150):
        try:
            connection.sendall(byte)
            with suppress(TimeoutError):
                if not connection.recv(1 << 20):
                    return True
        except ConnectionError:
            return True
    return False


def test_silent_and_slow_connections_are_closed(tmp_path):
    slow_body = UNFINISHED[-1].replace(b"/none", b"/ask")
    with strained_server(0.5, tmp_path / "errors") as (_, connect):
        for start in [*UNFINISHED, slow_body]:
            assert is_closed_while_dribbling(connect(start), b"a" if start else b""), start
    assert (tmp_path / "errors").read_text() == "Press Ctrl+C to stop.\n"


def test_more_waiting_connections_than_files_do_not_stop_the_server(tmp_path):
    with strained_server(600, tmp_path / "errors") as (address, connect), client(address) as web:
        for start in [*UNFINISHED, b"nonsense\r\n\r\n"] * 100:
            connect(start)
        for path in ("/", "/static/page.css", "/new?family=line-search"):
            assert web.get(path, timeout=15).status_code == 200
    assert (tmp_path / "errors").read_text() == "Press Ctrl+C to stop.\n"


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = run("practice", "--no-browser", "--port", port)
    assert result.exit_code == 2
    assert f"port {port}" in result.output


def test_lost_workers_are_replaced_and_none_outlives_the_server():
    with benchmark["running_server"]() as (address, process), client(address) as web:
        server = psutil.Process(process.pid)
        for child in server.children():
            if "spawn_main" in " ".join(child.cmdline()):
                child.kill()
        assert [ask(web, "new", parameters={"risk": "rss"})["status"] for _ in range(2)] == [
            503,
            200,
        ]
        children = server.children()
    _, left = psutil.wait_procs(children, timeout=3)
    assert all(child.status() == psutil.STATUS_ZOMBIE for child in left)
