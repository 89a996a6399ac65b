"""Write a command's files all together or not at all, and never lose a key."""

from __future__ import annotations

import os
import re
import shutil
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, suppress
from functools import partial
from itertools import chain, count
from pathlib import Path

from boostdrill.answer_keys.errors import InputError

_LONGEST_STEM = 56
# Windows reserves these whatever follows their first full stop.
_WINDOWS_DEVICES = [
    "con.",
    "prn.",
    "aux.",
    "nul.",
    *(f"{d}{i}." for d in ("com", "lpt") for i in range(10)),
]


def safe_names(texts: Iterable[str]) -> Iterator[str]:
    """A file name for each text that is safe on every system, and distinct even where case is not."""
    taken = set(_WINDOWS_DEVICES)
    for text in texts:
        stem = re.sub(r"[^\w@.-]+", "_", unicodedata.normalize("NFC", text))[:_LONGEST_STEM].strip(
            "._-"
        )
        names = chain([stem or "_"], (f"{number}_{stem}" for number in count(2)))
        name = next(
            n for n in names if not taken & {n.casefold(), n.casefold().split(".")[0] + "."}
        )
        taken.add(name.casefold())
        yield name


def refuse_to_overwrite(paths: Iterable[Path], force: bool) -> None:
    for path in paths:
        if os.path.isdir(path):
            raise InputError(f"{path} is a folder. Name a file in it.")
        if os.path.lexists(path) and not force:
            raise InputError(f"{path} exists already. Choose another name, or add --force.")


def write_files(
    files: Mapping[Path, bytes], *, force: bool, key: Path | None = None
) -> Path | None:
    """Returns the name under which a replaced `key` was kept, since its papers may be printed.

    Files are written under hidden names first. Old files then step aside, and the key takes its
    place before any other, so even a kill never leaves a sheet beside a key that is not its own.
    """
    refuse_to_overwrite(files, force)
    ordered = sorted(files, key=lambda path: path != key)
    hidden = {
        path: path.with_name(f".boostdrill-{os.getpid()}-{i}") for i, path in enumerate(ordered)
    }
    folders = {f for parent in {path.parent for path in files} for f in (parent, *parent.parents)}
    kept, path = None, Path()
    try:
        with ExitStack() as undo:
            for path in sorted(folder for folder in folders if not os.path.exists(folder)):
                undo.callback(_quietly, path.rmdir)
                path.mkdir(exist_ok=True)
            for path in ordered:
                undo.callback(_quietly, hidden[path].unlink)
                hidden[path].write_bytes(files[path])
            if key and key.exists() and key.read_bytes() != files[key]:
                names = (key.with_suffix(f".old-{number}{key.suffix}") for number in count(1))
                kept = path = next(name for name in names if not name.exists())
                undo.callback(_quietly, kept.unlink)
                shutil.copy2(key, kept)
            old = {p: hidden[p].with_suffix(".old") for p in ordered if os.path.lexists(p)}
            for path, aside in old.items():
                if path == key:  # Copied, so that at no moment is there no key.
                    undo.callback(_quietly, aside.unlink)
                    shutil.copy2(path, aside)
                undo.callback(_quietly, partial(aside.replace, path))
                if path != key:
                    path.replace(aside)
            for path in ordered:
                if path not in old:
                    undo.callback(_quietly, path.unlink)
                hidden[path].replace(path)
            undo.pop_all()
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from error
    for aside in old.values():
        _quietly(aside.unlink)
    return kept


def _quietly(action: Callable[[], object]) -> None:
    with suppress(OSError):
        action()
