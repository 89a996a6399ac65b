"""`generate`: a set of questions as files, with its solutions and key."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.files.keys import key_bytes, load_key
from boostdrill.answer_keys.files.writing import refuse_to_overwrite, write_files
from boostdrill.generator import formats
from boostdrill.generator.conventions import LEVELS, Conventions
from boostdrill.generator.engine.question import Question, checked_entries
from boostdrill.generator.engine.sets import drawn, families_for, labelled, own_questions

_MOST_QUESTIONS_WITH_FIGURES = 50
_CODES_APART = (
    "Codes open the solutions, so they are not on the sheet; --self-check puts them there. "
    "No key is saved without -o, so keep these:"
)


class Selection(NamedTuple):
    """Which questions a set has."""

    families: Sequence[str]
    count: int | None  # type: ignore[assignment]
    seed: str
    level: str
    trap: str | None
    source: Path | None
    conventions: Conventions


class PageStyle(NamedTuple):
    """How a set is written. None leaves the choice to the output's name and size."""

    format_name: str | None
    title: str
    paper: str
    self_check: bool
    figures: bool | None
    to_terminal: bool = False
    """Standard output is a screen, and not a file that may be handed out."""


def format_for(path: Path | None, named: str | None) -> str:
    if named in (*formats.BANKS, "pdf") and path is None:
        raise InputError(f"The format {named} needs a file to write: add -o FILE.")
    if named or path is None:
        return named or "markdown"
    by_suffix = {suffix: name for name, suffix in formats.SHEETS.items()} | {".json": "json"}
    if path.suffix.lower() not in by_suffix:
        raise InputError(
            f"{path} does not say which format to write. End it in {', '.join(by_suffix)}, "
            f"or add --format with one of {', '.join(formats.FORMATS)}."
        )
    return by_suffix[path.suffix.lower()]


def key_path(path: Path, format_name: str) -> Path:
    if not path.name:
        raise InputError(f"{path} is a folder. Name a file in it.")
    return path if format_name == "json" else path.with_suffix(".key.json")


def publish(
    selection: Selection,
    style: PageStyle,
    output: Path | None,
    blank: Path | None,
    *,
    force: bool,
    progress: Callable[[Iterable[Question]], Iterable[Question]],
) -> tuple[bytes, list[str]]:
    """Write the set. Returns what goes to standard output, and messages for the instructor."""
    format_name = format_for(output, style.format_name)
    key = key_path(output, format_name) if output else None
    is_bank = format_name in formats.BANKS  # A large one is written in parts, under other names.
    refuse_to_overwrite(filter(None, (None if is_bank else output, key, blank)), force)
    if style.figures and output is None and format_name != "html":
        raise InputError("Figures are files beside the sheet: add -o FILE.")
    if blank and output and not style.self_check:
        raise InputError("An answers file holds codes, which open the solutions: add --self-check.")
    if blank and output and blank in (output, key, formats.solutions_path(output)):
        raise InputError(f"{blank} is one of the set's own files. Give --blank another name.")
    count, selected = _selected(selection)
    formats.check_limits(format_name, style.title, count)
    # Only a bare key can be written without holding all its questions.
    is_streamed = format_name == "json" and not blank
    questions: Iterable[Question] = (
        labelled(progress(selected), selection.seed)
        if is_streamed
        else list(labelled(list(progress(selected)), selection.seed))
    )
    path, files, messages = output or Path("standard-output"), {}, list[str]()
    public, stale = [blank] if blank and style.self_check else [], []
    if format_name == "json":
        files[path] = key_bytes(
            selection.seed, (question.checked_entry() for question in questions)
        )
    else:
        sheet = _sheet(list(questions), style, format_name, output, messages)
        entries = checked_entries(sheet.questions)
        if key:
            written = formats.write(format_name, sheet, path)
            for entry in entries:
                entry |= {"gaps": written.gaps[entry["label"]]} if written.gaps else {}
            about: dict[str, Any] = {"title": style.title} if style.title else {}
            if is_bank:
                about["uploads"] = _uploads(path, written.files)
                stale = [old for old in _earlier_uploads(path, key) if old not in written.files]
            else:
                public += _for_students(path, written.files)
            files |= {**written.files, key: key_bytes(selection.seed, entries, **about)}
            messages += written.notes
        else:
            files |= formats.document(format_name, sheet, path, solutions=False)
            if not sheet.codes and (codes := [f"{q.label}  {q.code}" for q in questions if q.code]):
                messages += [_CODES_APART, *codes]
    if blank:
        from boostdrill.generator.commands.answers_file import blank_answers

        files[blank] = blank_answers(questions).encode()
    printed = b"" if output else files.pop(path)
    if kept := write_files(files, force=force, key=key, public=public, stale=stale):
        messages.append(f"The key that was there is kept as {kept}.")
    if stale:
        messages.append(f"Removed what is left of the earlier bank: {', '.join(map(str, stale))}.")
    shown = [str(file) for file in files if file == blank or file.parent == path.parent]
    return printed, [f"Wrote {', '.join(shown)}.", *messages] if shown else messages


def _for_students(sheet: Path, files: Mapping[Path, bytes]) -> list[Path]:
    """The sheet, and the figures that it links to."""
    figures = [path for path in files if path.parent != sheet.parent]
    return [sheet, *(path for path in figures if f"{path.parent.name}/".encode() in files[sheet])]


def _uploads(bank: Path, files: Iterable[Path]) -> list[str]:
    """The names of the bank's parts, which its key keeps so that --force can tell them."""
    parts = [path for path in files if (path.parent, path.suffix) == (bank.parent, bank.suffix)]
    for part in parts:
        if part != bank and (other := key_path(part, "")).exists():
            raise InputError(
                f"{part} belongs to the set with the key {other}. Choose another name."
            )
    return [part.name for part in parts]


def _earlier_uploads(bank: Path, key: Path) -> list[Path]:
    try:
        earlier = load_key(key)
    except InputError:
        return []
    names = earlier.get("uploads")
    if not isinstance(
        names, list
    ):  # Before keys listed them, parts were named by family and level.
        families = "|".join({re.escape(entry["family"]) for entry in earlier["questions"]})
        part = re.compile(rf"{re.escape(bank.stem)}(-({families})-({'|'.join(LEVELS)})(-\d+)?)?")
        names = [path.name for path in bank.parent.iterdir() if part.fullmatch(path.stem)]
    found = [p for p in bank.parent.iterdir() if p.name in names and p.suffix == bank.suffix]
    return sorted(p for p in found if p.is_file() and (p == bank or not key_path(p, "").exists()))


def _selected(selection: Selection) -> tuple[int, Iterable[Question]]:
    """How many questions there will be, before any is drawn, and the questions."""
    families, count, seed, level, trap, source, conventions = selection
    if source is None:
        count = count or 1
        size = count * len(families_for(families, trap))
        return size, drawn(families, count, seed, level, trap, conventions)
    if trap or count not in (None, 1):
        raise InputError(
            "--from asks each problem of the file once, so -n and --trap do not apply."
        )
    own = list(own_questions(families, source, level, conventions))
    return len(own), own


def _sheet(
    questions: list[Question],
    style: PageStyle,
    format_name: str,
    output: Path | None,
    messages: list[str],
) -> formats.Sheet:
    figures = style.figures
    if figures is None and output and format_name in formats.SHEETS:
        figures = len(questions) <= _MOST_QUESTIONS_WITH_FIGURES
        if not figures:
            messages.append("A set this large is written without figures; --figures adds them.")
    messages += [
        f"The answers to {name} are not checked: that family supplies no check."
        for name in dict.fromkeys(q.family.name for q in questions if not q.is_checkable)
    ]
    codes = style.self_check or (output is None and style.to_terminal)
    return formats.Sheet(
        questions, style.title, codes=codes, figures=bool(figures), paper=style.paper
    )
