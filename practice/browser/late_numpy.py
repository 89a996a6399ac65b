"""NumPy is as large as all the rest, so the worker fetches it only once Python has missed it."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType
from typing import Any


class Watcher:
    """Last in `sys.meta_path`. The error itself may never arrive: the grader expects dead ends."""

    missed = ""

    def find_spec(self, name: str, *_: Any) -> None:
        if name in ("numpy", "sympy"):  # A site never has SymPy, and must not mark without it.
            self.missed = name


class _Placeholder(ModuleType):
    def __getattr__(self, name: str) -> Any:
        self.withdraw()
        return getattr(import_module("numpy"), name)

    def withdraw(self) -> None:
        if sys.modules.get("numpy") is self:
            del sys.modules["numpy"]


@contextmanager
def postponed() -> Iterator[None]:
    """`import numpy` waits for its first use. Most plug-ins use it only in their `check`."""
    sys.modules.setdefault("numpy", placeholder := _Placeholder("numpy"))
    try:
        yield
    finally:
        placeholder.withdraw()
