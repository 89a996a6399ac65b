"""Write a command's files all together or not at all, and never lose a key."""

from __future__ import annotations

import os
import re
import shutil
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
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

    Files are written under hidden names first. The key then takes its place before any other, so
    even a kill never leaves a sheet without its key.
    """
    refuse_to_overwrite(files, force)
    ordered = sorted(files, key=lambda path: path != key)
    staged = {path: path.with_name(f".{os.getpid()}-{i}.partial") for i, path in enumerate(ordered)}
    folders = {
        folder for parent in {p.parent for p in files} for folder in (parent, *parent.parents)
    }
    new_folders = sorted(folder for folder in folders if not os.path.exists(folder))
    placed, kept, path = [], None, Path()
    try:
        for path in new_folders:
            path.mkdir(exist_ok=True)
        for path in ordered:
            staged[path].write_bytes(files[path])
        if key and key.exists() and key.read_bytes() != files[key]:
            names = (key.with_suffix(f".old-{number}{key.suffix}") for number in count(1))
            kept = path = next(name for name in names if not name.exists())
            placed.append(kept)
            shutil.copy2(key, kept)
            placed.clear()
        for path in ordered:
            is_new = not path.exists()
            staged[path].replace(path)
            placed += [path] if is_new else []
    except BaseException as error:
        for leftover in (*staged.values(), *placed):
            with suppress(OSError):
                leftover.unlink()
        for folder in reversed(new_folders):
            with suppress(OSError):
                folder.rmdir()
        if isinstance(error, OSError):
            raise InputError(f"{path} cannot be written: {error.strerror}.") from error
        raise
    return kept
