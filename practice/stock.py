"""New problems, drawn one ahead: most draws take milliseconds, but a few take a second."""

from __future__ import annotations

import asyncio
from collections.abc import Collection
from contextlib import suppress

from boostdrill.answer_keys.errors import InputError
from boostdrill.practice import problems
from boostdrill.practice.background import Busy, Worker
from boostdrill.practice.problems import ProblemSpec

_MOST_KINDS = 1024


class Stock:
    def __init__(self) -> None:
        # Apart, so that nobody waits behind a problem that nobody has asked for yet.
        self._now = Worker(problems.load_families)
        self._ahead = Worker(problems.load_families)
        self._codes: dict[ProblemSpec, asyncio.Task[str | None]] = {}

    async def take(self, spec: ProblemSpec, seen: Collection[str] = ()) -> str:
        """A code that nobody has been given, and that this student has not `seen`."""
        drawn = self._codes.get(spec)
        code = self._codes.pop(spec).result() if drawn and drawn.done() else None
        if not code or code in seen:
            code = await self._now.run(problems.new_code, spec, seen)
        self.expect(spec)
        return code

    def expect(self, spec: ProblemSpec) -> None:
        if spec not in self._codes:
            if len(self._codes) >= _MOST_KINDS:
                self._codes.pop(next(iter(self._codes))).cancel()
            self._codes[spec] = asyncio.create_task(self._draw_ahead(spec))

    def close(self) -> None:
        for drawing in self._codes.values():
            drawing.cancel()
        self._now.close()
        self._ahead.close()

    async def _draw_ahead(self, spec: ProblemSpec) -> str | None:
        with suppress(Busy, InputError):  # Whoever asks for this problem is told.
            return await self._ahead.run(problems.new_code, spec)
        return None
