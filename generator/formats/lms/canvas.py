"""A Canvas quiz in QTI 1.2: a pick-one group for each family, and an item for each variant.

Canvas accepts every text listed for a blank, so mistakes appear only in the general feedback.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache, partial
from html import escape, unescape
from pathlib import Path
from typing import TYPE_CHECKING

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.parts import Kind, Part, is_polynomial
from boostdrill.answer_keys.rationals import Q
from boostdrill.generator.formats import Sheet, Written, document, solutions_path
from boostdrill.generator.formats.lms import spellings, tolerances
from boostdrill.generator.formats.lms.composer import Composer
from boostdrill.generator.formats.lms.formulas import safe_tex, short_tex
from boostdrill.generator.formats.lms.gaps import Gap, all_gaps, right_options
from boostdrill.generator.formats.lms.items import Group, Variant
from boostdrill.generator.formats.lms.packages import xml_file, zipped
from boostdrill.generator.formats.lms.pictures import digest
from boostdrill.generator.formats.lms.qti12 import material, metadata
from boostdrill.generator.formats.pages import points_text

if TYPE_CHECKING:
    from boostdrill.generator.engine.question import AnyQuestion

_LONGEST_QUESTION = 16_384
# Classic saves 5,120 characters, after its import and editor have added some of their own.
_LONGEST_FEEDBACK = 4_900
_NEXT_PART_OR_MISTAKE = re.compile(r"<p><strong>|(?<=</li>)<li>")
_LABELS_PER_BLANK = 1000
_BOX = "\0"
_ONE_BOX = (
    '<response_str ident="response1" rcardinality="Single"><render_fib fibtype="{}">'
    '<response_label ident="answer1"/></render_fib></response_str>'
)
_LEAST_MARGIN = Q(1, 1000)  # A numerical box rounds what is typed to four decimals.


def bank(sheet: Sheet, path: Path) -> Written:
    quiz, sections = _Quiz(sheet), list[str]()
    for group in quiz.groups:
        sections += _section_start(group), *map(quiz.item, group.variants), "</section>"
    name = f"q{digest(quiz.title + ''.join(quiz.gaps))}"
    pictures = quiz.pictures.package
    files = {
        "imsmanifest.xml": xml_file(_manifest(name, list(pictures))),
        f"{name}/{name}.xml": xml_file(
            '<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">'
            f'<assessment ident="{name}" title="{escape(quiz.title)}">'
            '<section ident="root_section">',
            *sections,
            "</section></assessment></questestinterop>",
        ),
    }
    notes, variants = [], quiz.variants
    if any(len({round(a.part.points / len(a.gaps), 6) for a in v.asked}) > 1 for v in variants):
        notes.append(
            "Canvas weighs every box of a question the same, so a part with more boxes is worth "
            "more, whatever its points."
        )
    written = {path: zipped(files | pictures)}
    if quiz.shortened:
        solutions = solutions_path(path.with_suffix(".html"))
        whole = quiz.sheet._replace(questions=list(dict.fromkeys(quiz.shortened)))
        written |= document("html", whole, solutions, solutions=True)
        notes.append(
            f"Canvas has no room for the end of the feedback in {len(quiz.shortened)} of the "
            f"{len(variants)} questions. Their whole solutions are in {solutions}."
        )
    return Written(written, quiz.gaps, notes)


class _Quiz(Composer):
    picture_folder = "%24IMS-CC-FILEBASE%24/images/"
    # Feedback is short of room, so cells have no style, and formulas are written tightly.
    table_start = '<table border="1" cellpadding="5" style="border-collapse:collapse;text-align:right;margin:1em 0">'

    def __init__(self, sheet: Sheet) -> None:
        super().__init__(sheet)
        self.shortened: list[AnyQuestion] = []

    def cell_start(self, tag: str, side: str) -> str:
        return f"<{tag}>"

    def math(self, tex: str, display: bool) -> str:
        # "\[" alone does not make Canvas load MathJax.
        tex = short_tex(safe_tex(tex))
        return f"\\(\\displaystyle {tex}\\)" if display else f"\\({tex}\\)"

    def box(self, question: AnyQuestion, gap: Gap) -> str:
        return "" if self.is_numerical(gap.part) else f"{_BOX}{gap.number}]"

    def is_typed(self, question: AnyQuestion, gap: Gap) -> bool:
        """An item has dropdowns or blanks, never both."""
        parts = [gap.part] if question.is_own else question.parts
        return any(part.kind is not Kind.CHOICE or part.tied for part in parts)

    def polish(self, html: str) -> str:
        return super().polish(html).replace("[", "&#91;")

    def stands_alone(self, part: Part) -> bool:
        """That gives each part its own points, and the type of question that suits it."""
        return True

    def is_numerical(self, part: Part) -> bool:
        return not part.shape and (part.tolerance or 0) >= _LEAST_MARGIN

    def item(self, variant: Variant) -> str:
        text, first = self.question(variant), variant.asked[0].gaps[0]
        if variant.is_essay:
            kind, responses, conditions = "essay", _ONE_BOX.format("String"), ""
        elif self.is_numerical(first.part):
            kind, responses, conditions = "numerical", _ONE_BOX.format("Decimal"), _within(first)
        else:
            # Canvas decodes entities, so only a name that the text lacks is sure to be the blank.
            prefix, words = "box", unescape(text).lower()
            while f"[{prefix}" in words:
                prefix += "x"
            text = text.replace(_BOX, f"[{prefix}")
            kind, responses, conditions = self._blanks(variant, prefix)
        if len(text) > _LONGEST_QUESTION:
            raise InputError(
                f"The question {variant.title} takes {len(text):,} characters, and Canvas "
                f"holds {_LONGEST_QUESTION:,}. Use a smaller problem, or another format."
            )
        fields = {
            "question_type": f"{kind}_question",
            "points_possible": points_text(variant.worth),
        }
        return (
            f'\n<item ident="i{digest(text)}" title="{escape(variant.title)}">'
            f"{metadata('qtimetadatafield', fields)}"
            f"<presentation>{material(text)}{responses}</presentation><resprocessing>"
            '<outcomes><decvar varname="SCORE" vartype="Decimal" minvalue="0" maxvalue="100"/></outcomes>'
            '<respcondition continue="Yes"><conditionvar><other/></conditionvar>'
            '<displayfeedback feedbacktype="Response" linkrefid="general_fb"/></respcondition>'
            f'{conditions}</resprocessing><itemfeedback ident="general_fb">'
            f"<flow_mat>{material(self._feedback(variant))}</flow_mat></itemfeedback></item>"
        )

    def _blanks(self, variant: Variant, prefix: str) -> tuple[str, str, str]:
        question, gaps = variant.question, all_gaps(variant.asked)
        is_typed = self.is_typed(question, gaps[0])
        responses, conditions = [], []
        for gap in gaps:
            right = 0
            if gap.keys:
                texts = gap.spelled(
                    partial(spellings.few, is_sign_expected=is_polynomial(gap.part.answer))
                )
            elif is_typed:
                texts = gap.accepted
            else:
                texts = tuple(self.option_texts(question, gap))
                right = gap.part.options.index(right_options(gap.part)[0])
            responses.append(_response(prefix, gap.number, texts))
            conditions.append(
                f'<respcondition><conditionvar><varequal respident="response_{prefix}{gap.number}">'
                f"{gap.number * _LABELS_PER_BLANK + right}</varequal></conditionvar>"
                f'<setvar varname="SCORE" action="Add">{100 / len(gaps):.2f}</setvar></respcondition>'
            )
        kind = "fill_in_multiple_blanks" if is_typed else "multiple_dropdowns"
        return kind, "".join(responses), "".join(conditions)

    def _feedback(self, variant: Variant) -> str:
        """The other two feedback fields are no help: a partly right answer shows neither."""
        text = self.solution(variant)
        if variant.is_essay:  # There is no field that only the grader sees.
            text = f"{self.scroller}{self.rubric(variant)}</div>"
        if len(text) <= _LONGEST_FEEDBACK:
            return text
        self.shortened.append(variant.question)
        ending = self.html(self.say("shortened", "systems")) + "</div>"
        room = _LONGEST_FEEDBACK - len(f"</ul>{ending}")
        cuts = [found.start() for found in _NEXT_PART_OR_MISTAKE.finditer(text, 0, room)]
        kept = text[: max(cuts, default=len(self.scroller))]
        return kept + "</ul>" * kept.endswith("</li>") + ending


@lru_cache(maxsize=4096)
def _response(prefix: str, number: int, texts: tuple[str, ...]) -> str:
    labels = [
        f'<response_label ident="{ident}">{material(text, "plain")}</response_label>'
        for ident, text in enumerate(texts, number * _LABELS_PER_BLANK)
    ]
    return (
        f'<response_lid ident="response_{prefix}{number}"><material><mattext>{prefix}{number}</mattext>'
        f"</material><render_choice>{''.join(labels)}</render_choice></response_lid>"
    )


def _within(gap: Gap) -> str:
    centre, margin = tolerances.centred(gap.keys[0], gap.part.tolerance or _LEAST_MARGIN)
    equal, least, most = (
        f'<var{test} respident="response1">{tolerances.decimal(value)}</var{test}>'
        for test, value in (("equal", centre), ("gte", centre - margin), ("lte", centre + margin))
    )
    return (
        f'<respcondition continue="No"><conditionvar><or>{equal}<and>{least}{most}</and></or>'
        '</conditionvar><setvar varname="SCORE" action="Set">100</setvar></respcondition>'
    )


def _section_start(group: Group) -> str:
    ident = digest("".join(variant.name for variant in group.variants))
    worth = points_text(max(variant.worth for variant in group.variants))
    return (
        f'\n<section ident="g{ident}" title="{escape(group.title)}"><selection_ordering><selection>'
        "<selection_number>1</selection_number>"
        f"<selection_extension><points_per_item>{worth}</points_per_item></selection_extension>"
        "</selection></selection_ordering>"
    )


def _manifest(name: str, pictures: Sequence[str]) -> str:
    resources = [
        f'<resource identifier="f{digest(file)}" type="webcontent" href="{file}">'
        f'<file href="{file}"/></resource>'
        for file in pictures
    ]
    return (
        f'<manifest identifier="m{name}" xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1">'
        f'<organizations/><resources><resource identifier="{name}" type="imsqti_xmlv1p2">'
        f'<file href="{name}/{name}.xml"/></resource>{"".join(resources)}</resources></manifest>'
    )
