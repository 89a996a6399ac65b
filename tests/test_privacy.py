"""Who can read the files that a command writes."""

import os
from pathlib import Path

import pytest
from support import run

from boostdrill.answer_keys.files.writing import write_files
from boostdrill.generator.formats import BANKS

pytestmark = pytest.mark.skipif(os.name != "posix", reason="this system has no file modes")


@pytest.fixture(autouse=True)
def usual_umask(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("plan.toml").write_text('[[question]]\nfamily = "line-search"')
    before = os.umask(0o022)
    yield
    os.umask(before)


def mode(path):
    return Path(path).stat().st_mode & 0o777


def public_after(command):
    """The names at the top of `out` that hold a file that others can read."""
    assert run(*command.split()).exit_code == 0
    modes = {(p.parts[1], mode(p)) for p in Path("out").rglob("*") if p.is_file()}
    assert {found for _, found in modes} <= {0o600, 0o644}
    assert len(dict(modes)) == len(modes)
    return {name for name, found in modes if found == 0o644}


@pytest.mark.parametrize(
    ("command", "public"),
    [
        ("generate adaboost -o out/a.md", {"a.md", "a-figures"}),
        ("generate adaboost -o out/a.tex", {"a.tex", "a-figures"}),
        ("generate omp -o out/a.pdf --self-check --blank out/b.txt", {"a.pdf", "b.txt"}),
        ("generate omp --blank out/b.txt", set()),
        ("generate omp -o out/a.json", set()),
        *((f"generate omp --format {name} -o out/a{BANKS[name]}", set()) for name in BANKS),
        ("exam plan.toml --copies 1 -o out", {"papers", "print.pdf"}),
        ("exam plan.toml --copies 1 -o out --format markdown --figures", {"papers"}),
        ("templates layouts/sheet.md.j2 -o out", {"layouts"}),
    ],
)
def test_only_what_students_get_is_public(command, public):
    assert public_after(command) == public


def test_a_rerun_closes_open_secrets_and_the_kept_key():
    command = "exam plan.toml --copies 1 --format markdown -o out"
    run(*command.split())
    for path in Path("out").rglob("*.*"):
        path.chmod(0o644)
    assert public_after(f"{command} --redeal") == {"papers"}
    assert Path("out/key.old-1.json").exists()


@pytest.mark.parametrize("is_public", [False, True])
@pytest.mark.parametrize("before", [0o400, 0o600, 0o640, 0o444, 0o666])
def test_a_rerun_never_widens_a_mode(before, is_public):
    path = Path("a")
    path.touch()
    path.chmod(before)
    write_files({path: b"new"}, force=True, public=[path] * is_public)
    assert (path.read_bytes(), mode(path)) == (b"new", before & (0o644 if is_public else 0o600))


def test_stale_files_go_only_when_the_new_ones_have_come(monkeypatch):
    old, new, replace = Path("old"), Path("new"), Path.replace
    old.write_text("old")

    def stopping(path, target):
        if target == new:
            raise KeyboardInterrupt
        return replace(path, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", stopping)
        write_files({new: b""}, force=True, stale=[old])
    assert sorted(os.listdir()) == ["old", "plan.toml"]
    write_files({new: b""}, force=True, stale=[old, Path("absent")])
    assert sorted(os.listdir()) == ["new", "plan.toml"]
