"""A Canvas quiz in QTI 1.2: a pick-one group for each family, and an item for each variant.

Canvas accepts every text listed for a blank, so mistakes appear only in the general feedback.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.parts import Kind
from boostdrill.generator.formats import Sheet, Written
from boostdrill.generator.formats.lms.composer import Composer, Group, Variant, digest
from boostdrill.generator.formats.lms.formulas import safe_tex
from boostdrill.generator.formats.lms.gaps import Gap, all_gaps, right_options
from boostdrill.generator.formats.lms.packages import xml_file, zipped
from boostdrill.generator.formats.lms.qti12 import material, metadata
from boostdrill.generator.formats.pages import points_text

if TYPE_CHECKING:
    from boostdrill.generator.engine.question import Question

_LONGEST_QUESTION = 16_384
_LABELS_PER_BLANK = 1000


def bank(sheet: Sheet, path: Path) -> Written:
    quiz, sections = _Quiz(sheet), list[str]()
    for group in quiz.groups:
        sections += _section_start(group), *map(quiz.item, group.variants), "</section>"
    name = f"q{digest(quiz.title + ''.join(quiz.gaps))}"
    pictures = quiz.picture_files()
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
    notes, variants = [], [variant for group in quiz.groups for variant in group.variants]
    if any(len({len(item.gaps) for item in variant.asked}) > 1 for variant in variants):
        notes.append("Canvas weighs every box the same, so a part with more boxes is worth more.")
    return Written({path: zipped(files | pictures)}, quiz.gaps, notes)


class _Quiz(Composer):
    picture_folder = "%24IMS-CC-FILEBASE%24/images/"

    def math(self, tex: str, display: bool) -> str:
        # "\[" alone does not make Canvas load MathJax.
        return f"\\(\\displaystyle {safe_tex(tex)}\\)" if display else f"\\({safe_tex(tex)}\\)"

    def box(self, question: Question, gap: Gap) -> str:
        return f"[box{gap.number}]"

    def is_typed(self, question: Question, gap: Gap) -> bool:
        """An item has dropdowns or blanks, never both."""
        return any(part.kind is not Kind.CHOICE or part.tied for part in question.parts)

    def item(self, variant: Variant) -> str:
        question, asked, worth, title = variant
        text, gaps = self.question(question, asked), all_gaps(asked)
        if len(text) > _LONGEST_QUESTION:
            raise InputError(
                f"A {question.family.name} question takes {len(text):,} characters, and Canvas "
                f"holds {_LONGEST_QUESTION:,}. Use a smaller problem, or another format."
            )
        is_typed = self.is_typed(question, gaps[0])
        responses, conditions = [], []
        for gap in gaps:
            texts, right = gap.accepted, 0
            if not is_typed:
                texts = tuple(self.option_texts(question, gap))
                right = gap.part.options.index(right_options(gap.part)[0])
            responses.append(_response(gap.number, texts))
            conditions.append(
                f'<respcondition><conditionvar><varequal respident="response_box{gap.number}">'
                f"{gap.number * _LABELS_PER_BLANK + right}</varequal></conditionvar>"
                f'<setvar varname="SCORE" action="Add">{100 / len(gaps):.2f}</setvar></respcondition>'
            )
        kind = "fill_in_multiple_blanks_question" if is_typed else "multiple_dropdowns_question"
        fields = {"question_type": kind, "points_possible": points_text(worth)}
        return (
            f'\n<item ident="i{digest(text)}" title="{escape(title)}">'
            f"{metadata('qtimetadatafield', fields)}"
            f"<presentation>{material(text)}{''.join(responses)}</presentation><resprocessing>"
            '<outcomes><decvar varname="SCORE" vartype="Decimal" minvalue="0" maxvalue="100"/></outcomes>'
            '<respcondition continue="Yes"><conditionvar><other/></conditionvar>'
            '<displayfeedback feedbacktype="Response" linkrefid="general_fb"/></respcondition>'
            f'{"".join(conditions)}</resprocessing><itemfeedback ident="general_fb">'
            f"<flow_mat>{material(self.solution(question, asked))}</flow_mat></itemfeedback></item>"
        )


@lru_cache(maxsize=4096)
def _response(number: int, texts: tuple[str, ...]) -> str:
    labels = [
        f'<response_label ident="{ident}">{material(text, "plain")}</response_label>'
        for ident, text in enumerate(texts, number * _LABELS_PER_BLANK)
    ]
    return (
        f'<response_lid ident="response_box{number}"><material><mattext>box{number}</mattext>'
        f"</material><render_choice>{''.join(labels)}</render_choice></response_lid>"
    )


def _section_start(group: Group) -> str:
    ident = digest("".join(variant.question.label for variant in group.variants))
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
