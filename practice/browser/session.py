"""What worker.js calls. This module runs only in the browser, from the files of `bundle`."""

from __future__ import annotations

import json
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.parts import as_text
from boostdrill.generator.engine import catalogue, plugins
from boostdrill.generator.words import templating
from boostdrill.practice import problems, service, views

_SETTINGS = json.loads(Path(__file__).with_name("settings.json").read_bytes())
problems.checked_codes.update(_SETTINGS["checked"])
# latex2mathml's imports reach this, which is slow to compile and of no use in a browser.
sys.modules["urllib.request"] = ModuleType("urllib.request")


def answer(sent: str, can_load_numpy: bool) -> str | None:
    """The reply to a request, both as JSON. None asks the worker to load NumPy and call again."""
    try:
        request = json.loads(sent)
        if _needs_plugins(request):
            for source in _SETTINGS["plugins"]:
                plugins.load_family(source)
        reply = service.respond(request)
    except Exception as error:
        missing = error.__cause__ or error
        if not isinstance(missing, ModuleNotFoundError):
            traceback.print_exc()
            reply = service.refusal(error)
        elif missing.name == "numpy" and can_load_numpy:
            return None
        else:
            reply = service.refusal(InputError(views.piece("missing_package", missing.name)))
    return json.dumps(reply)


def _needs_plugins(request: dict[str, Any]) -> bool:
    """A plug-in may import NumPy, which a built-in problem of the stock must not wait for."""
    code, listed = request.get("code"), request.get("parameters", {}).get("family") or ""
    if code and (code not in problems.checked_codes or code.startswith(catalogue.OWN_PREFIX)):
        return True
    return not {*listed.split(",")} <= {"", *catalogue.TOPICS, *catalogue.family_names()}


def warm_up(code: str) -> Iterator[None]:
    """Import and compile, a step at a time, what a check of this problem would wait for."""
    question = problems.open_question(code)
    yield
    for name in (f"families/{question.family.name}", "titles", "mistakes", "slips", "phrases"):
        templating.template(f"{name}.md.j2")
        yield
    for part in question.parts:
        for value in (part.answer, *[mistake.value for mistake in part.mistakes[:1]]):
            asked = {"code": code, "part": part.name, "answers": {part.name: as_text(value)}}
            for name in ("check", "read"):
                service.respond({"name": name, **asked})
                yield
