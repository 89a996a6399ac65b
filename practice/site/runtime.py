"""Pyodide, the Python that a site runs in the browser: one release, known by its hashes."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path

from boostdrill.answer_keys.errors import InputError
from boostdrill.generator.formats.site_links import web_address
from boostdrill.generator.words import templating

VERSION = "314.0.8"
ADDRESS = f"https://cdn.jsdelivr.net/pyodide/v{VERSION}/full/"
HASHES = {
    "pyodide-lock.json": "5dc2fc119108bc148c7457dc86e7675b5c87e1cafd420b9c34c1eaef7b36c010",
    "pyodide.mjs": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
    "pyodide.asm.mjs": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
    "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
    "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
}
NUMPY = "numpy-2.4.6-cp314-cp314-pyemscripten_2026_0_wasm32.whl"
"""The checker needs it for a printed code. The release's lock file holds its hash."""


def find_runtime(given: str | None, tell: Callable[[str], None]) -> Path | str:
    """A folder that holds the runtime, or the address from which browsers will load it."""
    if given is None:
        return _downloaded(tell)
    if "://" in given:
        return web_address(given, "--runtime")
    folder = Path(given)
    for name, digest in HASHES.items():
        if not (folder / name).is_file():
            raise InputError(f"{folder} holds no copy of Pyodide {VERSION}: {name} is missing.")
        if sha256((folder / name).read_bytes()).hexdigest() != digest:
            raise InputError(
                f"{folder / name} is damaged, or is not from Pyodide {VERSION}, which a site needs."
            )
    return folder


def addresses(runtime: Path | str) -> dict[str, str]:
    """What a site loads from another host, with its hash. NumPy has none, as it may be missing."""
    hashes = HASHES | {NUMPY: ""}
    return {} if isinstance(runtime, Path) else {runtime + n: h for n, h in hashes.items()}


def notice(runtime: Path | str) -> dict[str, bytes]:
    """Pyodide's licence asks whoever hands it on to say where its source is."""
    values = {"version": VERSION, "holds_runtime": isinstance(runtime, Path)}
    return {"NOTICE.txt": templating.render("site/NOTICE.txt.j2", values).encode()}


def _downloaded(tell: Callable[[str], None]) -> Path:
    import pooch

    cache = os.environ.get("BOOSTDRILL_CACHE") or pooch.os_cache("boostdrill")
    folder = Path(cache, f"pyodide-{VERSION}")
    pooch.get_logger().disabled = True
    if not (folder / NUMPY).exists():
        tell(f"Fetching Pyodide {VERSION} from {ADDRESS}. It is kept in {folder} for next time.")

    def fetch(name: str, digest: str) -> None:
        instead = f"Try again, or give a copy of Pyodide {VERSION} with --runtime DIR."
        try:
            pooch.retrieve(ADDRESS + name, f"sha256:{digest}", name, folder)
        except ValueError as error:
            raise InputError(
                f"{ADDRESS}{name} is not the file expected, so it was not used. {instead}"
            ) from error
        except OSError as error:
            if error.filename:  # The disk's fault, not the network's.
                raise
            raise InputError(f"{ADDRESS}{name} could not be fetched. {instead}") from error

    for name, digest in HASHES.items():
        fetch(name, digest)
    lock = json.loads((folder / "pyodide-lock.json").read_bytes())
    fetch(NUMPY, lock["packages"]["numpy"]["sha256"])
    return folder
