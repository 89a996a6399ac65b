"""The addresses of the web app, and what each answers."""

from __future__ import annotations

import asyncio
import json
import mimetypes
import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing
from itertools import product
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from boostdrill.answer_keys.errors import InputError, unknown
from boostdrill.answer_keys.parts import Part
from boostdrill.answer_keys.policy import Verdict
from boostdrill.generator.conventions import CHOICES, LEVELS, Conventions, conventions_from
from boostdrill.generator.engine import catalogue
from boostdrill.generator.engine.question import Question
from boostdrill.practice import problems, views
from boostdrill.practice.background import Busy, Worker
from boostdrill.practice.playground import playground
from boostdrill.practice.problems import ProblemSpec
from boostdrill.practice.stock import Stock

MOST_BODY_BYTES = 32_768
MOST_ADDRESS_BYTES = 2_048
_SECONDS_FOR_A_BODY = 10

_HEADERS = {
    b"content-security-policy": b"default-src 'none'; script-src 'self'; style-src 'self'; "
    b"img-src 'self' data:; font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    b"frame-ancestors 'none'",
    b"x-content-type-options": b"nosniff",
    b"referrer-policy": b"no-referrer",
    b"cache-control": b"no-cache",
}
# Matplotlib's SVG is styled inline.
_FIGURE_HEADERS = {
    "content-security-policy": "default-src 'none'; style-src 'unsafe-inline'; sandbox",
    "cache-control": "max-age=3600",
}


async def home(request: Request) -> Response:
    return HTMLResponse(_home_page(_conventions(request)))


async def open_code(request: Request) -> Response:
    typed = request.query_params.get("code", "")
    try:
        question = problems.open_question(typed.strip().rpartition("/p/")[2])
    except InputError as error:
        return HTMLResponse(_home_page(_conventions(request), typed, str(error)), 400)
    return RedirectResponse(f"/p/{question.code}", 303)


async def new_problem(request: Request) -> Response:
    asked, conventions = request.query_params, _conventions(request)
    level, trap = asked.get("level") or "standard", asked.get("trap")
    if level not in LEVELS:
        raise unknown("level", level, LEVELS)
    wanted = asked.get("family")
    names = catalogue.expand([wanted]) if wanted else catalogue.family_names()
    trapping = [name for name in names if trap and trap in catalogue.family(name).mistakes]
    spec = ProblemSpec(
        secrets.choice(trapping or names), level, trap if trapping else None, conventions
    )
    # The page does not name the trap: in spot-the-error that would be the answer.
    return RedirectResponse(f"/p/{await request.state.stock.take(spec)}", 303)


async def problem(request: Request) -> Response:
    question = _question(request)
    return HTMLResponse(
        views.page(
            "problem",
            question=question,
            topics=catalogue.by_topic(),
            topic=catalogue.topic_of(question.family.name),
            conventions=question.conventions.changed(),
        )
    )


async def read(request: Request) -> Response:
    answers, question = await _answers(request), _question(request)
    part = _part(request, question)
    return JSONResponse({"html": views.reading(question, part, answers.get(part.name, ""))})


async def check(request: Request) -> Response:
    """Mark one part. The other answers only serve to follow it through, and get no verdict."""
    answers, question = await _answers(request), _question(request)
    part = _part(request, question)
    grade = question.grade({own.name: answers.get(own.name, "") for own in question.parts})
    mark = grade.parts[part.name]
    if mark.verdict is Verdict.FOLLOW_THROUGH:
        mark = mark._replace(slip=grade.slip)  # This answer may be what gave the slip away.
    is_correct, is_trap = mark.verdict is Verdict.CORRECT, mark.mistake in question.family.mistakes
    if is_trap:
        another = ProblemSpec(
            question.family.name, question.level, mark.mistake, question.conventions
        )
        request.state.stock.expect(another)
    return JSONResponse(
        {
            "verdict": mark.verdict.value,
            "mistake": mark.mistake,
            "is_trap": is_trap,
            "avoided": sorted({mistake.name for mistake in part.mistakes}) if is_correct else [],
            "html": views.piece("result", question, mark),
        }
    )


async def hint(request: Request) -> Response:
    question = _question(request)
    hints, number = question.words.hints(_part(request, question)), request.path_params["number"]
    if not 1 <= number <= len(hints):
        raise HTTPException(404)
    return JSONResponse(
        {"html": views.piece("hint", number, hints[number - 1]), "is_last": number == len(hints)}
    )


async def solution(request: Request) -> Response:
    question = _question(request)
    html = views.page("solution", question=question, playground=playground(question))
    return JSONResponse({"html": html})


async def figure(request: Request) -> Response:
    place, number = request.path_params["place"], request.path_params["number"]
    figures = _question(request).words.figures(in_question=place == "question")
    if place not in ("question", "solution") or not 1 <= number <= len(figures):
        raise HTTPException(404)
    svg = await request.state.plotter.run(problems.figure_svg, figures[number - 1])
    return Response(svg, media_type="image/svg+xml", headers=_FIGURE_HEADERS)


def _home_page(conventions: Conventions, typed: str = "", fault: str = "") -> str:
    return views.page(
        "home",
        topics=catalogue.by_topic(),
        conventions=conventions.changed(),
        typed=typed,
        fault=fault,
    )


def _conventions(request: Request) -> Conventions:
    return conventions_from({name: request.query_params.get(name) for name in CHOICES})


def _question(request: Request) -> Question:
    return problems.open_question(request.path_params["code"])


def _part(request: Request, question: Question) -> Part:
    for part in question.parts:
        if part.name == request.path_params["part"]:
            return part
    raise HTTPException(404)


async def _answers(request: Request) -> dict[str, str]:
    """The body: a JSON object of typed answers by part name."""
    if int(request.headers.get("content-length", 0)) > MOST_BODY_BYTES:
        raise HTTPException(413)
    body = b""
    try:
        async with asyncio.timeout(_SECONDS_FOR_A_BODY):
            async for chunk in request.stream():
                body += chunk
                if len(body) > MOST_BODY_BYTES:
                    raise HTTPException(413)
        answers = json.loads(body)
        # Refuses all but an object of strings, and half characters that no reply could hold.
        "".join(answers.values()).encode()
    except (TimeoutError, ClientDisconnect) as error:
        raise HTTPException(408) from error
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise HTTPException(400) from error
    return dict(answers)


async def _refuse(request: Request, error: Exception) -> Response:
    """A page for a person, or a piece for the script, that says what went wrong."""
    detail, headers = "", None
    if isinstance(error, HTTPException):
        status, headers = error.status_code, error.headers
    elif isinstance(error, InputError):
        status, detail = 400, str(error)
    else:
        status = 503 if isinstance(error, Busy) else 500
    if request.headers.get("accept") == "application/json":
        return JSONResponse({"html": views.piece("refusal", status, detail)}, status, headers)
    return HTMLResponse(views.page("refused", status=status, detail=detail), status, headers)


def _guarded(app: ASGIApp) -> ASGIApp:
    """Refuse overlong addresses, and put the security headers on every reply."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = list((_HEADERS | dict(message["headers"])).items())
            await send(message)

        is_overlong = scope["type"] == "http" and (
            len(scope["path"]) + len(scope["query_string"]) > MOST_ADDRESS_BYTES
        )
        answer = await _refuse(Request(scope), HTTPException(414)) if is_overlong else app
        await answer(scope, receive, send_with_headers)

    return guarded


def create_app(on_ready: Callable[[], None] = lambda: None) -> Starlette:
    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[dict[str, Any]]:
        with closing(Stock()) as stock, closing(Worker(problems.load_plotting)) as plotter:
            problems.load_families()
            for name, level in product(catalogue.family_names(), LEVELS):
                stock.expect(ProblemSpec(name, level))
            on_ready()
            yield {"stock": stock, "plotter": plotter}

    # Windows' registry may call scripts plain text, which browsers refuse to run.
    mimetypes.add_type("text/javascript", ".js")
    # An editable install's files are links.
    static = StaticFiles(directory=Path(__file__).with_name("static"), follow_symlink=True)
    return Starlette(
        routes=[
            Route("/", home),
            Route("/new", new_problem),
            Route("/open", open_code),
            Route("/p/{code}", problem),
            Route("/p/{code}/read/{part}", read, methods=["POST"]),
            Route("/p/{code}/check/{part}", check, methods=["POST"]),
            Route("/p/{code}/hint/{part}/{number:int}", hint),
            Route("/p/{code}/solution", solution),
            Route("/p/{code}/figure/{place}/{number:int}.svg", figure),
            Mount("/static", static),
        ],
        middleware=[Middleware(_guarded)],
        exception_handlers=dict.fromkeys((HTTPException, InputError, Busy, Exception), _refuse),
        lifespan=lifespan,
    )
