"""Fixtures: `chromium`, `firefox`, `each_browser`, Pyodide's `runtime`, and a static `host`."""

import threading
from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from support import ROOT, program


# One module at a time: while Playwright runs, nothing else can start an event loop.
@pytest.fixture(scope="module")
def playwright():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as running:
        yield running


@pytest.fixture(scope="module")
def chromium(playwright):
    with playwright.chromium.launch(executable_path=program("chromium")) as browser:
        yield browser


@pytest.fixture(scope="module")
def firefox(playwright):
    """The system's own Firefox, which Playwright drives by WebDriver BiDi."""
    path = program("firefox-esr")
    with playwright.firefox.launch(channel="moz-firefox", executable_path=path) as browser:
        yield browser


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def each_browser(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def runtime():
    folder = ROOT / ".tools/pyodide"
    return folder if folder.is_dir() else pytest.skip("Run .ci/pyodide first")


class LikeMoodle(SimpleHTTPRequestHandler):
    """No compression, and the wrong types for modules and WebAssembly."""

    def guess_type(self, path):
        wrong = {"mjs": "text/plain", "wasm": "application/octet-stream"}
        return wrong.get(path.rpartition(".")[2]) or super().guess_type(path)

    def copyfile(self, source, output):
        content = source.read()
        self.server.sent.append((self.path, len(content)))
        output.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def host():
    """`host(folder)` serves it on loopback. It gives the `address`, and paths and sizes as `sent`."""
    with ExitStack() as stack:

        def serve(folder):
            server = ThreadingHTTPServer(("127.0.0.1", 0), partial(LikeMoodle, directory=folder))
            stack.enter_context(server).sent = []
            threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
            stack.callback(server.shutdown)
            address = f"http://127.0.0.1:{server.server_port}/"
            return SimpleNamespace(address=address, sent=server.sent)

        yield serve
