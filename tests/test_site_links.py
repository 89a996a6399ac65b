"""Links from a self-check sheet to a site, read back as a phone or a PDF reader would."""

import json
import subprocess

import pytest
import zxingcpp
from PIL import Image
from pypdf import PdfReader
from support import pdflatex, program, run

SITE = "https://example.edu/~a_b/ml%20401"


def sheet_with_links(path):
    chosen = "line-search", "adaboost", "--level", "hard", "--seed", 1, "--no-figures"
    result = run("generate", *chosen, "--self-check", "--site", SITE, "-o", path)
    assert result.exit_code == 0, result.stderr
    entries = json.loads(path.with_suffix(".key.json").read_bytes())["questions"]
    return [f"{SITE}/?code={entry['code']}" for entry in entries]


@pytest.mark.parametrize("suffix", ["pdf", "tex", "html"])
def test_each_printed_question_has_its_link_and_qr_code(tmp_path, request, suffix):
    links = sheet_with_links(sheet := tmp_path / f"set.{suffix}")
    if suffix == "tex":
        pdflatex(sheet)
    if suffix == "html":
        with request.getfixturevalue("chromium").new_page() as page:
            page.goto(sheet.as_uri())
            page.pdf(path=tmp_path / "set.pdf")
    subprocess.run([program("pdftoppm"), "-r", "150", "set.pdf", "page"], cwd=tmp_path, check=True)
    pictures = map(Image.open, sorted(tmp_path.glob("page*")))
    scanned = [code.text for picture in pictures for code in zxingcpp.read_barcodes(picture)]
    assert sorted(scanned) == sorted(links)
    notes = [n for page in PdfReader(tmp_path / "set.pdf").pages for n in page.annotations or ()]
    assert {note.get_object()["/A"]["/URI"] for note in notes} >= set(links)


def test_markdown_has_the_links(tmp_path):
    for link in sheet_with_links(tmp_path / "set.md"):
        assert f"]({link})" in (tmp_path / "set.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--site", SITE], "--self-check"),
        (["--site", SITE, "--self-check", "--format", "moodle"], "for a sheet"),
        (["--site", "example.edu/practice", "--self-check"], "address of a folder"),
        (["--site", SITE + "/?family=omp", "--self-check"], "without any ?"),
    ],
)
def test_a_link_needs_codes_and_an_address(tmp_path, arguments, cause):
    result = run("generate", "line-search", *arguments, "-o", tmp_path / "set.md")
    assert (result.exit_code, cause in result.stderr) == (2, True)
