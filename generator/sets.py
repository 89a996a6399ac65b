"""From a request to a set of labelled questions, and from that to its files."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from boostdrill.answer_keys.errors import InputError, at, unknown
from boostdrill.answer_keys.key_file import key_bytes
from boostdrill.answer_keys.output_files import refuse_to_overwrite, write_files
from boostdrill.generator import catalogue, formats
from boostdrill.generator.codes import Coded
from boostdrill.generator.conventions import LEVELS, Conventions
from boostdrill.generator.drawing import Labeller, Request, draw_questions
from boostdrill.generator.family import Family
from boostdrill.generator.problem_files import read_problems
from boostdrill.generator.problems import from_json
from boostdrill.generator.question import Question, checked_entries

MOST_QUESTIONS = 200_000
_MOST_QUESTIONS_WITH_FIGURES = 50


class Order(NamedTuple):
    """Which questions a set has."""

    families: Sequence[str]
    count: int | None  # type: ignore[assignment]
    seed: str
    level: str
    trap: str | None
    source: Path | None
    conventions: Conventions


class Look(NamedTuple):
    """How a set is written. None leaves the choice to the output's name and size."""

    format_name: str | None
    title: str
    paper: str
    self_check: bool
    figures: bool | None


def seed_or_secret(seed: object) -> str:
    return secrets.token_hex(16) if seed is None else str(seed)


def families_for(names: Sequence[str], trap: str | None) -> list[Family[Any]]:
    """With no names, the stagewise families, or else all that know the trap."""
    chosen = catalogue.expand(names or (catalogue.family_names() if trap else ["stagewise"]))
    families = [catalogue.family(name) for name in chosen]
    if trap is None:
        return families
    for family in families:
        if family.name in names and trap not in family.mistakes:
            raise unknown(f"trap for {family.name},", trap, family.mistakes)
    if trapping := [family for family in families if trap in family.mistakes]:
        return trapping
    raise unknown("trap", trap, sorted({name for family in families for name in family.mistakes}))


def drawn(
    names: Sequence[str],
    count: int,
    seed: str,
    level: str,
    trap: str | None,
    conventions: Conventions,
) -> Iterator[Question]:
    """`count` variants of each family."""
    if level not in LEVELS:
        raise unknown("level", level, LEVELS)
    families = families_for(names, trap)
    if not 0 < count * len(families) <= MOST_QUESTIONS:
        raise InputError(
            f"A set holds 1 to {MOST_QUESTIONS:,} questions, not {count * len(families):,}."
        )
    for family in families:
        yield from draw_questions(Request(family, level, trap, conventions), seed, count)


def own_questions(
    names: Sequence[str], path: Path, level: str, conventions: Conventions
) -> Iterator[Question]:
    """The file's problems as each named family, or else as the first family that fits."""
    families = [catalogue.family(name) for name in catalogue.expand(names)]
    for place, data in read_problems(path):
        with at(place):
            for family in families:
                yield _adopted(family, data, level, conventions)
            if not families:
                yield _first_fit(data, level, conventions)


def _adopted(
    family: Family[Any], data: Mapping[str, Any], level: str, conventions: Conventions
) -> Question:
    problem = from_json(family.problem, data, family.implied)
    return Question.of(Coded(family, level, conventions, problem))


def _first_fit(data: Mapping[str, Any], level: str, conventions: Conventions) -> Question:
    method, reasons = str(data.get("method", "stagewise")).lower(), []
    for family in map(catalogue.family, catalogue.family_names()):
        if family.method == method:
            try:
                return _adopted(family, data, level, conventions)
            except InputError as error:
                reasons.append(f"\n  {family.name}: {error}")
    raise InputError(f"No family can ask this {method} problem.{''.join(reasons)}")


def labelled(questions: Iterable[Question], seed: str) -> Iterator[Question]:
    return map(Labeller(seed), questions)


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
    order: Order,
    look: Look,
    output: Path | None,
    blank: Path | None,
    *,
    force: bool,
    progress: Callable[[Iterable[Question]], Iterable[Question]],
) -> tuple[bytes, list[str]]:
    """Write the set. Returns what goes to standard output, and messages for the instructor."""
    format_name = format_for(output, look.format_name)
    key = key_path(output, format_name) if output else None
    refuse_to_overwrite(filter(None, (output, key, blank)), force)
    if look.figures and output is None and format_name != "html":
        raise InputError("Figures are files beside the sheet: add -o FILE.")
    if blank and output and not look.self_check:
        raise InputError("An answers file holds codes, which open the solutions: add --self-check.")
    if blank and output and blank in (output, key, formats.solutions_path(output)):
        raise InputError(f"{blank} is one of the set's own files. Give --blank another name.")
    count, ordered = _ordered(order)
    formats.check_limits(format_name, look.title, count)
    # Only a bare key can be written without holding all its questions.
    is_streamed = format_name == "json" and not blank
    questions: Iterable[Question] = (
        labelled(progress(ordered), order.seed)
        if is_streamed
        else list(labelled(list(progress(ordered)), order.seed))
    )
    path, files, messages = output or Path("standard-output"), {}, list[str]()
    if format_name == "json":
        files[path] = key_bytes(order.seed, (question.checked_entry() for question in questions))
    else:
        sheet = _sheet(list(questions), look, format_name, output, messages)
        entries = checked_entries(sheet.questions)
        if key:
            written = formats.write(format_name, sheet, path)
            for entry in entries:
                entry |= {"gaps": written.gaps[entry["label"]]} if written.gaps else {}
            files |= {**written.files, key: key_bytes(order.seed, entries)}
            messages += written.notes
        else:
            files |= formats.document(format_name, sheet, path, solutions=False)
    if blank:
        from boostdrill.generator.answers_file import blank_answers

        files[blank] = blank_answers(questions).encode()
    printed = b"" if output else files.pop(path)
    if kept := write_files(files, force=force, key=key):
        messages.append(f"The key that was there is kept as {kept}.")
    shown = [str(file) for file in files if file == blank or file.parent == path.parent]
    return printed, [f"Wrote {', '.join(shown)}.", *messages] if shown else messages


def _ordered(order: Order) -> tuple[int, Iterable[Question]]:
    """How many questions there will be, before any is drawn, and the questions."""
    families, count, seed, level, trap, source, conventions = order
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
    look: Look,
    format_name: str,
    output: Path | None,
    messages: list[str],
) -> formats.Sheet:
    figures = look.figures
    if figures is None and output and format_name in formats.SHEETS:
        figures = len(questions) <= _MOST_QUESTIONS_WITH_FIGURES
        if not figures:
            messages.append("A set this large is written without figures; --figures adds them.")
    messages += [
        f"The answers to {name} are not checked: that family supplies no check."
        for name in dict.fromkeys(q.family.name for q in questions if not q.is_checkable)
    ]
    codes = look.self_check or output is None
    return formats.Sheet(
        questions, look.title, codes=codes, figures=bool(figures), paper=look.paper
    )
