"""Write a site's files as a folder or a zip file. A folder may hold the user's own files too."""

from __future__ import annotations

import json
from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.files.writing import refuse_to_overwrite, write_files
from boostdrill.generator.formats.lms.packages import zipped

_RECORD = "boostdrill-site.json"
"""The hash of each file that was written, by which the next run knows what it may replace."""


def is_zip(output: Path) -> bool:
    return output.suffix.lower() == ".zip"


def check_output(output: Path, force: bool) -> None:
    if is_zip(output):
        refuse_to_overwrite([output], force)
    elif output.exists() and not output.is_dir():
        raise InputError(f"{output} is a file. Name a folder, or a file that ends in .zip.")


def write_site(output: Path, files: Mapping[str, bytes], force: bool, most: int | None) -> int:
    """Returns its size in bytes. `most` limits a zip file."""
    if is_zip(output):
        package = zipped(files, effort=6)
        if most and len(package) > most:
            raise InputError(
                f"The package would be over {most / 1e6:g} MB. Lower -n, or use --runtime URL."
            )
        write_files({output: package}, force=force, public=[output])
        return len(package)
    hashes = {name: sha256(content).hexdigest() for name, content in files.items()}
    new = {output / name: content for name, content in files.items()}
    ours = _untouched(output)
    refuse_to_overwrite([path for path in new if path not in ours], force)
    new[output / _RECORD] = json.dumps(hashes, indent=0).encode()
    stale = sorted(ours - new.keys())
    write_files(new, force=True, order=list(new), public=new, stale=stale)
    for folder in {path.parent for path in stale}:
        with suppress(OSError):  # It is not empty.
            folder.rmdir()
    return sum(map(len, new.values()))


def _untouched(folder: Path) -> set[Path]:
    """The files of an earlier run that nobody has edited since."""
    try:
        hashes = dict(json.loads((folder / _RECORD).read_bytes()))
    except (OSError, ValueError, TypeError):
        return set()
    return {
        path
        for name, digest in hashes.items()
        if (path := folder / name).is_file()
        and path.resolve().is_relative_to(folder.resolve())
        and sha256(path.read_bytes()).hexdigest() == digest
    }
