"""Processes for slow work, so that it never holds up the marking of an answer."""

from __future__ import annotations

import asyncio
import multiprocessing
import signal
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar

from boostdrill.generator.engine import plugins
from boostdrill.generator.engine.workers import join_parent

T = TypeVar("T")

_MOST_WAITING = 300


class Busy(Exception):
    """So much work is waiting that more would only time out."""


class Worker:
    """One process, which knows the same plugins and templates as the server."""

    def __init__(self, prepare: Callable[[], None]) -> None:
        self._prepare = prepare
        self._waiting = 0
        self._pool = self._start()

    async def run(self, job: Callable[..., T], *arguments: object) -> T:
        if self._waiting >= _MOST_WAITING:
            raise Busy
        pool = self._pool
        self._waiting += 1
        try:
            return await asyncio.wrap_future(pool.submit(job, *arguments))
        except BrokenProcessPool as error:
            if pool is self._pool:
                self._pool = self._start()
            raise Busy from error
        finally:
            self._waiting -= 1

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def _start(self) -> ProcessPoolExecutor:
        context = multiprocessing.get_context("spawn")
        pool = ProcessPoolExecutor(1, context, _settle_in, (plugins.settings(),))
        pool.submit(self._prepare)
        return pool


def _settle_in(settings: plugins.Settings) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the server's to handle.
    join_parent(settings)
