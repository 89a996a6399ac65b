"""Instructors' own Markdown: every writer shows all of it, or refuses it with the place."""

import random
import re
from base64 import b64encode
from io import BytesIO
from pathlib import Path

import lxml.html
import pytest
from PIL import Image
from pypdf import PdfReader
from support import ROOT, pdflatex, run

from boostdrill import generate
from boostdrill.answer_keys.errors import InputError
from boostdrill.generator import formats
from boostdrill.generator.formats import Sheet
from boostdrill.generator.formats.markdown import portable
from boostdrill.generator.words.images import embed_images, picture
from boostdrill.generator.words.markup import to_html
from boostdrill.generator.words.plain_text import to_plain
from boostdrill.generator.words.templating import use_templates


def raster(kind, size=(30, 20), **options):
    Image.new("RGB", size, "red").save(data := BytesIO(), kind, **options)
    return data.getvalue()


def uri(kind, data):
    return f"data:image/{kind};base64,{b64encode(data).decode()}"


def svg(inner='<rect width="9" height="9"/>'):
    drawing = f'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">{inner}</svg>'
    return uri("svg+xml", drawing.encode())


PNG = uri("png", raster("png"))
ADDRESS = "https://example.org/a_b/~c?x=1&y=50%25#top"
CODE = r"""df$y * df$x # 9% {a} \end{verbatim} \input{x} ]"); #panic() 'r' --x"""
RICH = f"""See [notes]({ADDRESS}) and <b>raw</b>, for $5 or $6.\\
Broken.

![A plot]({PNG})

> Quoted

After

```r
{CODE}
```

3. third
   1. inner
4. fourth

---

<div onclick="f()">
<span>block</span>
</div>
"""
SHOWN = [
    "notes", "<b>raw</b>", "$5 or $6", "Broken", "Quoted", "After", CODE, "third", "inner",
    "<span>block</span>",
]  # fmt: skip
every_sheet = pytest.mark.parametrize("format_name", formats.SHEETS)


def files(format_name, stem, folder=Path(), prompt=None, **options):
    (question,) = generate("line-search", seed=1)
    question.words.stem = stem
    if prompt:
        question.words.prompt = lambda part: prompt
    path = folder / f"set{formats.SHEETS[format_name]}"
    return formats.document(format_name, Sheet([question], **options), path, solutions=False)


def pages(format_name, stem, folder, **options):
    for path, content in files(format_name, stem, folder, **options).items():
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)
    if format_name == "latex":
        assert "Overfull" not in pdflatex(folder / "set.tex")
    return PdfReader(folder / "set.pdf").pages


def squeezed(text):
    return "".join(text.split())


@pytest.mark.parametrize("format_name", ["pdf", "latex"])
def test_paper_shows_everything(format_name, tmp_path):
    page = pages(format_name, RICH, tmp_path)[0]
    text = squeezed(page.extract_text())
    for words in [*SHOWN, ADDRESS, "3. third 1. inner 4. fourth"]:
        assert squeezed(words) in text
    assert re.search(r"\$6\.\s*\nBroken\.\s*\n\s*Quoted\s*\n\s*After", page.extract_text())
    assert [image.image.size for image in page.images] == [(30, 20)]
    assert {link.get_object()["/A"]["/URI"] for link in page["/Annots"]} == {ADDRESS}


@pytest.mark.parametrize("markdown", [RICH, portable(RICH)], ids=["html", "markdown"])
def test_a_page_shows_everything(markdown):
    page = lxml.html.fragment_fromstring(to_html(markdown), create_parent="main")
    assert all(words in page.text_content() for words in SHOWN)
    assert [link for _, _, link, _ in page.iterlinks()] == [ADDRESS, PNG]
    tags = {"main", "p", "a", "br", "img", "blockquote", "pre", "code", "ol", "li", "hr"}
    assert {element.tag for element in page.iter()} == tags
    assert page.find("ol").get("start") == "3"


def test_a_sheet_styles_an_image_unlike_a_figure():
    assert b".part img" in files("html", "Stem", prompt=f"![a]({PNG})")[Path("set.html")]


def test_code_holds_no_sign_that_an_lms_would_read():
    page = to_html("```\na[box1]\n\t{1:SA:=x}\n```")
    assert not re.search(r"[\[\]{}\n\t]", page)
    assert list(lxml.html.fromstring(page).itertext()) == ["a[box1]", "    {1:SA:=x}"]


def test_plain_text_shows_everything():
    text = to_plain(RICH, 60)
    assert all(squeezed(words) in squeezed(text) for words in [*SHOWN, ADDRESS, "A plot"])
    assert f"> Quoted\n\nAfter\n\n    {CODE}\n\n3. third\n   1. inner\n4. fourth\n\n─" in text


@pytest.mark.parametrize(
    ("markdown", "cause"),
    [
        ("[a](javascript:f())", "A link must start"),
        ("[a](JaVa&#115;cript:f)", "A link must start"),
        ("<file:///notes.txt>", "A link must start"),
        ("[a][b]\n\n[b]: notes.pdf", "'notes.pdf' does not"),
        ("![a](https://example.org/a.png)", "example.org/a.png.*nothing is fetched"),
        ("![a](plot.png)", "'plot.png' is not"),
        (f"![a]({uri('gif', raster('gif'))})", "is not a PNG, JPEG or SVG"),
        (f"![a]({uri('png', raster('png')[:45])})", "damaged"),
        (f"![a]({uri('png', raster('jpeg'))})", "not a PNG"),
        ("![a](" + svg('<image href="other.png"/>') + ")", "needs 'other.png'"),
        (f"![a]({svg('<script/>')})", "holds a script"),
        ("```\nopen", "never closed"),
        ("[Hint]: bias", "would vanish"),
        ("$\beta$", "U\\+0008"),
        ("$50%$", "cannot hold %"),
        (r"$\def\a{b}\a$", r"cannot hold \\def"),
    ],
)
@every_sheet
def test_every_writer_refuses_with_the_place(format_name, markdown, cause):
    with pytest.raises(InputError, match=rf"Question 1 \(Line search\): Line 3 .*{cause}"):
        files(format_name, f"Füße.\n\n{markdown}")


@every_sheet
def test_a_row_with_too_many_cells_is_refused(format_name):
    with pytest.raises(InputError, match=r"Line 3 .*more cells"):
        files(format_name, "| a | b |\n|--|--|\n| $|x|$ | 2 |")


@pytest.mark.parametrize("format_name", ["pdf", "latex", "html"])
@pytest.mark.parametrize("tex", [r"\input{x}", r"\text{\csname a\endcsname}", r"\begin{tikzcd}"])
def test_what_is_not_mathematics_is_refused_by_name(format_name, tex):
    with pytest.raises(InputError, match=r"Line 2 .*Unknown \w+ .\\?(input|csname|tikzcd)"):
        files(format_name, f"Fine: $x$.\nNot: ${tex}$")


def test_an_svg_is_shown_where_it_can_be(tmp_path):
    drawing = "![a](" + svg('<text y="8">Q7</text>') + ")"
    assert "Q7" in pages("pdf", drawing, tmp_path)[0].extract_text()
    with pytest.raises(InputError, match="LaTeX cannot show an SVG"):
        files("latex", drawing)


@pytest.mark.parametrize("format_name", ["pdf", "latex"])
@pytest.mark.parametrize("place", ["stem", "prompt"])
def test_a_long_listing_runs_on_to_the_next_page(format_name, place, tmp_path):
    listing = "```\n" + "".join(f"row{i}\n" for i in range(120)) + "```"
    found = pages(format_name, folder=tmp_path, **{"stem": "Short.", place: listing})
    counts = [page.extract_text().count("row") for page in found]
    assert sum(counts) >= 120
    assert max(counts) < 75


LECTURERS_TEX = r"""
\hat\beta = \arg\min_{\beta \in \mathbb{R}^p} \|y - X\beta\|^2 \argmin_x \operatorname*{arg\,max}_x
\underbrace{a + b}_{\text{bias}} \binom{n}{k} \widetilde{xy} \widehat{f} \ddot x \mathbb{1} \bm{x}
\left\{ x \middle| y \right\} \left. \frac{a}{b} \right|_0 \sum_{\substack{i \\ j}} \cancel{x} α ≤ β
\begin{cases} 1 & \text{if } x \\[2ex] 2 \end{cases} \begin{bmatrix} 1 & 2 \\ 3 & 4 \end{bmatrix}
\begin{array}{l|r} 1 & 2 \\ \hline 3 & 4 \end{array} \textcolor{red}{x} \xrightarrow{n} \boxed{y}
\begin{align} a &= b \\ c &= d \end{align}
\begin{split} a &= b \\ &= c \end{split}
a = b \\ c = d
""".strip().splitlines()


@pytest.mark.parametrize("format_name", ["pdf", "latex"])
def test_common_tex_compiles(format_name, tmp_path):
    stem = "η ≤ 1\n\n" + "\n\n".join(f"$${tex}$$" for tex in LECTURERS_TEX)
    text = squeezed("".join(page.extract_text() for page in pages(format_name, stem, tmp_path)))
    assert all(word in text for word in ("argmin", "argmax", "bias", "(2)"))
    assert "2ex" not in text


@pytest.mark.parametrize("format_name", ["pdf", "latex"])
def test_text_stays_text_whatever_its_signs(format_name, tmp_path):
    dice = random.Random(1)
    words = ["".join(dice.choices("\\{}[]#$%&_^~\"'<>@/*-,;!?|=a", k=12)) for _ in range(12)]
    stem = "```\n" + "\n".join(words) + "\n```\n\n" + " ".join(f"`x{w}`" for w in words)
    text = squeezed("".join(page.extract_text() for page in pages(format_name, stem, tmp_path)))
    assert "".join(words) + "x" + "x".join(words) in text


def test_markdown_keeps_each_questions_links_and_blocks_apart():
    assert portable("[a][] [b]\n\n[a]: http://a.org\n[b]: http://b.org 'B'").startswith(
        '[a](http://a.org) [b](http://b.org "B")\n'
    )
    (sheet,) = files("markdown", "Stem", prompt="```\nx\n```").values()
    assert to_html(sheet.decode()).count("<pre>") == 2


def test_markdown_with_figures_writes_an_image_as_a_file():
    written = files("markdown", f"![a]({PNG})", figures=True)
    assert b"![a](set-figures/image-1.png)" in written[Path("set.md")]
    assert written[Path("set-figures/image-1.png")] == raster("png")


def test_images_are_embedded_and_nothing_else_changes(tmp_path):
    (tmp_path / "my plot.png").write_bytes(raster("png"))
    text = 'é `![a](no.png)` [![*a*\\]]({}"T")](http://a.org) ![]{} ![c]{}\n\n[r]: <my plot.png>'
    embedded = embed_images(text.format("my%20plot.png ", "(<my plot.png>)", "[r]"), tmp_path)
    assert embedded == text.format(f"{PNG} ", f"({PNG})", f"({PNG})")
    assert to_html(embedded).count("<img") == 3


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("none.png", "There is no image"),
        ("large.png", "the limit is 200"),
        ("../outside.png", "outside the folder"),
        ("notes.pdf", "must be a .png"),
        ("/a/b.png", "'/a/b.png' is not"),
        ("empty.jpg", "damaged"),
    ],
)
def test_an_image_that_cannot_be_embedded_is_named(address, cause, tmp_path):
    (folder := tmp_path / "in").mkdir()
    (tmp_path / "outside.png").write_bytes(raster("png"))
    (folder / "large.png").write_bytes(raster("png", (500, 500)))
    (folder / "empty.jpg").touch()
    with pytest.raises(InputError, match=f"Line 2 .*{cause}"):
        embed_images(f"See\n![a]({address})", folder, 200)


def test_a_phones_photo_is_turned_upright():
    (exif := Image.Exif())[0x0112] = 6
    upright = picture(uri("jpeg", raster("jpeg", exif=exif)))
    assert Image.open(BytesIO(upright.data)).size == (20, 30)


def test_a_template_shows_an_image_from_its_own_folder(tmp_path, request):
    request.addfinalizer(lambda: use_templates(None))
    (folder := tmp_path / "house" / "families").mkdir(parents=True)
    words = (ROOT / "templates/families/line-search.md.j2").read_text("utf-8")
    words = words.replace("<% block stem %>", "<% block stem %>![Logo](logo.png)\n\n")
    (folder / "line-search.md.j2").write_text(words, "utf-8")
    command = ("generate", "line-search", "--templates", folder.parent, "-o", tmp_path / "a.html")
    assert re.search(r"line-search.md.j2, block stem: Line 1 .*no image", run(*command).stderr)
    (folder / "logo.png").write_bytes(raster("png"))
    assert run(*command).exit_code == 0
    assert PNG in (tmp_path / "a.html").read_text("utf-8")
