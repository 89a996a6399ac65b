"""Own questions and a plan's points in each bank."""

import html
import json
import random
import re
import tomllib
from base64 import b64decode
from fractions import Fraction
from pathlib import Path

import pytest
from lms_systems import READERS, canvas_quiz, export, only_file, step, unzipped, variants
from lxml import etree
from PIL import Image
from test_lms_qti import assert_canvas_is_valid, assert_valid, player
from test_moodle_regrade import HEADER, marks, regrade
from test_own_questions import bagging, one_part, read

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.files.keys import key_bytes
from boostdrill.answer_keys.rationals import Q
from boostdrill.generator.formats import BANKS
from boostdrill.generator.formats.lms import tolerances

every_bank = pytest.mark.parametrize("system", BANKS)

AWKWARD = r"""
title = 'If $a<b$ & <b>so'
text = '''
Type {1:SA:x}, {#1} or [box1], [BOXX1] and [boxa], as in ${1:NM:2}$ and `{2:MC:a~b}`.

3. third, see [the $x$ notes](https://example.org/a?b=1&c=2 "Notes")
   1. inner
4. fourth

| only | a head |
|---|---|

> quoted

---

# A heading

![A red {:SA:y} square](red.png "Red") ![A drawing](dot.svg)
'''

[[part]]
ask = '''
```python
x = {1: 2}[1]
```
'''
answer = "(1, 2.5)"
solution = "![Blue](blue.png)"

[[part]]
ask = "- Why?\n- How?"

[[part]]
ask = "Which?"
options = ["{1:SA:z}", "$x$", "[box1]"]
answer = ["A", "C"]

[[part]]
ask = "About how many?"
answer = [100, -0.3]
tolerance = 5
"""


@pytest.fixture
def awkward(tmp_path):
    for colour in ("red", "blue"):
        Image.new("RGB", (40, 30), colour).save(tmp_path / f"{colour}.png")
    (tmp_path / "dot.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><circle r="4"/></svg>'
    )
    return read(tomllib.loads(AWKWARD), tmp_path)


def moodle_questions(written):
    return etree.fromstring(only_file(written)).xpath("question[@type!='category']")


def test_moodle_has_a_cloze_question_and_an_essay_in_categories_of_their_own():
    written = export("moodle", [bagging()], plan_numbers=[3])
    root = etree.fromstring(only_file(written))
    assert root.xpath("//category/text/text()") == [
        "top/Boosting/3. Bagging (a, b)",
        "top/Boosting/3. Bagging (c)",
    ]
    cloze, essay = moodle_questions(written)
    assert "{1:NUMERICAL:=0.632:0.005}" in cloze.findtext("questiontext/text")
    assert (essay.get("type"), essay.findtext("defaultgrade")) == ("essay", "3")
    assert "Averaging (2 points)" in essay.findtext("graderinfo/text")
    assert "mainly lower" in essay.findtext("questiontext/text")
    assert only_file(written).count(b"Averaging") == 1
    assert "2 for 3. Bagging (a, b); 3 for 3. Bagging (c)" in written.notes[0]


def test_moodle_lists_texts_where_it_would_read_a_fraction_as_a_right_whole_number():
    (item,) = READERS["moodle"](export("moodle", [one_part(answer=2, tolerance=0.1)]))
    typed = ["2", "2.1", "1.95", "2/3", "2.11"]
    assert [item.score([text]) for text in typed] == [1, 1, 1, 0, 0]
    assert "Round to the nearest 0.01" in item.text


def test_canvas_has_an_item_for_each_part():
    written = export("canvas", [bagging()])
    root = etree.fromstring(canvas_quiz(written))
    assert [entry.text for entry in root.iter("{*}fieldentry")] == [
        "numerical_question", "1", "multiple_dropdowns_question", "1", "essay_question", "3",
    ]  # fmt: skip
    assert [points.text for points in root.iter("{*}points_per_item")] == ["1", "1", "3"]
    assert (root.findtext(".//{*}vargte"), root.findtext(".//{*}varlte")) == ("0.627", "0.637")
    assert len({item.get("ident") for item in root.iter("{*}item", "{*}section")}) == 7
    assert "Averaging" in list(root.iter("{*}itemfeedback"))[2].findtext(".//{*}mattext")


def test_blackboard_has_a_line_for_each_part():
    files = export("blackboard", [bagging()]).files
    (upload,) = [data.decode() for path, data in files.items() if path.suffix == ".txt"]
    number, choice, essay = [line.split("\t") for line in upload.split("\r\n")]
    assert (number[0], number[2:]) == ("NUM", ["0.632", "0.005"])
    assert (choice[0], choice[2:]) == ("FIB_PLUS", ["boxa", "B"])
    assert essay[0] == "ESS" and "Averaging" in essay[2] and "Averaging" not in essay[1]


def test_brightspace_keeps_the_rubric_in_the_essays_answer_key():
    library = unzipped(export("brightspace", [bagging()]))["questiondb.xml"]
    _, essay = etree.fromstring(library).iter("item")
    assert [entry.text for entry in essay.iter("fieldentry")][1:] == ["Long Answer", "3"]
    assert "Averaging" in essay.findtext("answer_key//mattext")
    assert library.count(b"Averaging") == 1


def test_packages_are_valid(awkward):
    questions = [bagging("CDFGHJ"), awkward]
    assert_canvas_is_valid(canvas_quiz(export("canvas", questions)))
    files = unzipped(export("qti21", questions))
    assert_valid(files)
    assert b"Averaging" in etree.tostring(
        etree.fromstring(files["item-CDFGHJ-c.xml"]).find(".//{*}rubricBlock[@view='scorer']")
    )
    shown = "".join(etree.fromstring(files["item-BCDFGH-a.xml"]).itertext())
    assert "3. third" in shown and "4. fourth" in shown and "notes (Notes)" in shown


def test_an_independent_player_applies_the_tolerance_and_the_points(tmp_path):
    question = bagging().with_points({"share": 2.5})
    with player(tmp_path, [question]) as play:
        typed = ["0.632", "0.627", ".6369999", "0,63", "0.63701", "-0.632", "0.632/2", "10.632"]
        results = play("BCDFGH-a", [[text, "lowers-2"] for text in typed])
    assert [float(result["SCORE"]) for result in results] == [3.5] * 4 + [1] * 4


def test_prose_never_becomes_a_blank(awkward):
    written = export("moodle", [awkward], instructions="Not {1:SA:this}.")
    cloze, essay = (node.findtext("questiontext/text") for node in moodle_questions(written))
    starts = re.findall(r"\{(?:#\d|\d*:\w+)", cloze + essay)
    assert starts == ["{1:SHORTANSWER"] * 2 + ["{2:MULTIRESPONSE"] + ["{1:SHORTANSWER"] * 2
    assert "Type {1:SA:x}, {#1}" in html.unescape(cloze)
    for item in etree.fromstring(canvas_quiz(export("canvas", [awkward]))).iter("{*}item"):
        text = html.unescape(item.findtext("{*}presentation/{*}material/{*}mattext")).lower()
        for blank in item.iter("{*}response_lid"):
            assert text.count(f"[{blank.findtext('{*}material/{*}mattext')}]") == 1
    (upload, *_) = export("blackboard", [awkward]).files.values()
    assert re.findall(rb"\[(.*?)\]", upload) == [b"boxa", b"boxb", b"boxa", b"boxa", b"boxb"]


def test_moodle_attaches_each_image_to_the_field_that_shows_it(awkward, tmp_path):
    cloze, _ = moodle_questions(export("moodle", [awkward]))
    for field, names in ("questiontext", ["red.png", "dot.svg"]), ("generalfeedback", ["blue.png"]):
        files = {file.get("name"): b64decode(file.text) for file in cloze.find(field).iter("file")}
        assert re.findall('src="@@PLUGINFILE@@/(.*?)"', cloze.findtext(f"{field}/text")) == [*files]
        assert [*files.values()] == [(tmp_path / name).read_bytes() for name in names]


@pytest.mark.parametrize("system", ["canvas", "qti21", "brightspace"])
def test_packages_hold_images_as_files(system, awkward):
    files = unzipped(export(system, [awkward]))
    text = b"".join(data for name, data in files.items() if name.endswith(".xml")).decode()
    shown = set(re.findall(r'src="[^"]*?(images/[^"]+)"', text))
    assert shown == {name for name in files if name.startswith("images/")}
    assert len(shown) == 3 and "data:" not in text


def test_blackboard_says_where_an_image_must_be_added(awkward, tmp_path):
    written = export("blackboard", [awkward])
    assert b"(Image: A drawing)" in next(iter(written.files.values()))
    assert "Those in bank-images" in written.notes[-1]
    assert written.files[Path("bank-images/BCDFGH-a-1.png")] == (tmp_path / "red.png").read_bytes()


@pytest.mark.parametrize("system", ["moodle", "brightspace"])
def test_parts_weigh_as_the_plan_says(system):
    (item,) = READERS[system](export(system, [step().with_points({"beta": 1.5, "risk": 0.5})]))
    assert (item.score(["3/2", ""]), item.score(["", "1/4"])) == (0.75, 0.25)


def test_canvas_says_that_it_cannot_weigh_a_drawn_questions_parts():
    assert not export("canvas", [step()]).notes
    assert "whatever its points" in export("canvas", [step().with_points({"beta": 3})]).notes[0]


@pytest.mark.parametrize("system", READERS)
def test_each_question_of_a_plan_is_one_group(system):
    questions = [*variants("line-search"), variants("greedy-choice")[0]]
    groups = [
        item.group for item in READERS[system](export(system, questions, plan_numbers=[1, 1, 2, 2]))
    ]
    assert groups[0] == groups[1] != groups[2] == groups[3]


@pytest.mark.parametrize("seed", range(40))
def test_a_tolerance_takes_what_the_grader_takes_and_no_more(seed):
    dice = random.Random(seed)
    unit = Fraction(10) ** dice.randint(-6, 3)
    key = Q(unit * dice.choice([0, dice.randint(-30, 30), dice.randint(-9999, 9999)]))
    key /= dice.choice([1, 1, 3])
    tolerance = Q(unit * dice.choice([1, 2, 5, 25, 50, 999]))
    question = one_part(answer=str(key), tolerance=tolerances.decimal(tolerance))

    def is_right(text):
        return question.grade({"a": text}).score == 1

    listed, pattern = tolerances.listed(key, tolerance), tolerances.pattern(key, tolerance)
    assert all(map(is_right, listed)) and all(re.search(pattern, text) for text in listed)
    step_size = tolerances.rounding(tolerance)
    assert tolerances.decimal(round(key / step_size) * step_size) in listed
    centre, margin = tolerances.centred(key, tolerance)
    assert abs(centre - key) + margin <= tolerance < margin * Q(1001, 1000)
    for size in (tolerance / 1000, tolerance / 10, step_size):
        for middle in (key - tolerance, key, key + tolerance, -key, 10 * key):
            for k in range(-4, 5):
                text = tolerances.decimal((round(middle / size) + k) * size)
                if abs(Q(text) - centre) <= margin or not is_right(text):
                    assert bool(re.search(pattern, text)) == is_right(text), text


@every_bank
def test_an_exact_root_cannot_be_typed_into_a_bank(system):
    with pytest.raises(InputError, match="tolerance above 0"):
        export(system, [one_part(answer="sqrt(2)", tolerance=0)])


def test_a_decimal_key_is_shown_as_one():
    (item,) = READERS["moodle"](export("moodle", [one_part(answer="0.632")]))
    assert item.boxes[0].answers[0][0] == "0.632"


def test_a_moodle_download_is_marked_again_with_its_essay_left_open(tmp_path):
    question = bagging()
    written = export("moodle", [question])
    entry = question.entry() | {"gaps": json.loads(json.dumps(written.gaps["BCDFGH"]))}
    (tmp_path / "bank.key.json").write_bytes(key_bytes("seed", [entry]))
    cloze, essay = (
        re.sub("<[^>]*>", " ", node.findtext("questiontext/text"))
        for node in moodle_questions(written)
    )
    who = ["01", "Student", "s1@example.invalid", "Finished", "2 January 2027  2:09 PM"]
    answered = [cloze, "part 1: 0.63; part 2: B"], [essay, "part 1: it averages"]
    for first, second in (answered, answered[::-1]):
        header = [*HEADER, "Question 2", "Response 2"]
        regrade(tmp_path, [[*who, *first, *second]], "--force", header=header)
        (row,) = marks(tmp_path)
        assert (row["q1.share"], row["q1.lowers"], row["q1.why"], row["total"]) == (
            "1",
            "1",
            "",
            "",
        )
        assert [line["answer"] for line in marks(tmp_path, "review")] == ["part 1: it averages"]


@pytest.mark.parametrize("answer", ["0.632", "1.234", "1 - 1/e", 1e-7, "6.02e23", -1000, "sqrt(2)"])
def test_every_listed_spelling_of_an_own_key_is_right_for_the_grader(answer):
    question = one_part(answer=answer)
    (item,) = READERS["moodle"](export("moodle", [question]))
    right = [text for text, share, _ in item.boxes[0].answers if share]
    assert right and [text for text in right if not question.grade({"a": text}).score] == []
