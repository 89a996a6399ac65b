"""Let Ctrl-C, `kill` and a closed terminal wait until a command has tidied up."""

from __future__ import annotations

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

STOPS = [stop for stop in signal.Signals if stop.name in ("SIGINT", "SIGTERM", "SIGHUP")]


@contextmanager
def stops_deferred() -> Iterator[Callable[[], None]]:
    """Yields a function that raises KeyboardInterrupt once a stop has been asked for.

    The signal itself takes effect when the block is left.
    """
    received: list[int] = []

    def stop_if_asked() -> None:
        if received:
            raise KeyboardInterrupt

    is_main = threading.current_thread() is threading.main_thread()  # No other gets signals.
    handlers = {
        stop: signal.signal(stop, lambda number, _: received.append(number))
        for stop in STOPS
        if is_main and signal.getsignal(stop) not in (signal.SIG_IGN, None)
    }
    try:
        yield stop_if_asked
    finally:
        for stop, handler in handlers.items():
            signal.signal(stop, handler)
        if received:
            signal.raise_signal(received[0])
