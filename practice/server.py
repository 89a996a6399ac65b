"""Start the practice server."""

from __future__ import annotations

import contextlib
import errno
import ipaddress
import socket
import threading
import webbrowser

import click
import uvicorn

from boostdrill.answer_keys.errors import InputError
from boostdrill.practice.app import create_app
from boostdrill.practice.views import load_templates

_USUAL_PORT = 8000
_MOST_HEADER_BYTES = 32_768


def serve(host: str = "127.0.0.1", port: int | None = None, open_browser: bool = True) -> None:
    """Serve until interrupted. With no port, take the usual one or else a free one."""
    with _listener(host, port) as listener:
        bound, bound_port = listener.getsockname()[:2]
        is_everywhere = ipaddress.ip_address(bound).is_unspecified
        loopback = "::1" if listener.family == socket.AF_INET6 else "127.0.0.1"
        address = _address(loopback if is_everywhere else bound, bound_port)

        def announce() -> None:
            click.echo(address)
            if is_everywhere:
                public = _address(socket.gethostname(), bound_port)
                click.echo(f"Students reach this computer by its name, as in {public}", err=True)
            if port is None and bound_port != _USUAL_PORT:
                click.echo(
                    f"Port {_USUAL_PORT} is taken. Browsers keep progress apart for each port.",
                    err=True,
                )
            click.echo("Press Ctrl+C to stop.", err=True)
            if open_browser:  # Some browsers return only when they are closed.
                threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()

        load_templates()  # A fault in an instructor's template is reported before the server starts.
        config = uvicorn.Config(
            create_app(on_ready=announce),
            log_level="warning",
            access_log=False,
            server_header=False,
            http="h11",
            ws="none",
            lifespan="on",
            h11_max_incomplete_event_size=_MOST_HEADER_BYTES,
            timeout_keep_alive=60,
            timeout_graceful_shutdown=2,
        )
        with contextlib.suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _address(host: str, port: int) -> str:
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def _listener(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    wanted = _USUAL_PORT if port is None else port
    try:
        listener = socket.create_server((host, wanted), family=family, backlog=1024)
    except (OSError, TypeError) as error:
        if port is None and getattr(error, "errno", None) == errno.EADDRINUSE:
            return _listener(host, 0)
        raise InputError(
            f"Cannot listen on {host}, port {wanted}: {error}. Try another --host or --port."
        ) from error
    # Connections inherit this. Without it a body waits 40 ms for its headers' acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
