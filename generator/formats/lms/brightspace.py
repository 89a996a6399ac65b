"""A Brightspace question library: a section for each family, of Fill in the Blanks questions."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape
from itertools import accumulate, pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from boostdrill.generator.formats import Sheet, Written
from boostdrill.generator.formats.lms.composer import Composer
from boostdrill.generator.formats.lms.formulas import mathml_2
from boostdrill.generator.formats.lms.gaps import Asked, Gap, all_gaps
from boostdrill.generator.formats.lms.items import Variant
from boostdrill.generator.formats.lms.packages import xml_file, zipped
from boostdrill.generator.formats.lms.pictures import digest
from boostdrill.generator.formats.lms.qti12 import material, metadata
from boostdrill.generator.formats.lms.spellings import BOX_WIDTH
from boostdrill.generator.formats.pages import points_text

if TYPE_CHECKING:
    from boostdrill.generator.engine.question import AnyQuestion

_NAMESPACE = 'xmlns:d2l_2p0="http://desire2learn.com/xsd/d2lcp_v2p0"'
_BOX = "\0"


def bank(sheet: Sheet, path: Path) -> Written:
    library, sections = _Library(sheet), list[str]()
    for group in library.groups:
        title = f"{library.title}: {group.title}" if sheet.title else group.title
        ident, items = f"SECT_{group.variants[0].name}", map(library.item, group.variants)
        sections += f'\n<section ident="{ident}" title="{escape(title)}">', *items, "</section>"
    name = digest("".join(library.gaps))
    files = {
        "imsmanifest.xml": xml_file(
            f'<manifest identifier="D2L_{name}" {_NAMESPACE} xmlns="http://www.imsglobal.org/xsd/imscp_v1p1">'
            '<resources><resource identifier="res_question_library" type="webcontent" '
            'd2l_2p0:material_type="d2lquestionlibrary" d2l_2p0:link_target="" '
            'href="questiondb.xml" title="Question Library"/></resources></manifest>'
        ),
        "questiondb.xml": xml_file(
            f'<questestinterop {_NAMESPACE}><objectbank ident="QLIB_{name}">',
            *sections,
            "</objectbank></questestinterop>",
        ),
    }
    return Written({path: zipped(files | library.pictures.package)}, library.gaps)


class _Library(Composer):
    # The text between two boxes is HTML of its own, so no element may span a box.
    line = "{}<br/>"
    has_patterns = True

    def math(self, tex: str, display: bool) -> str:
        return mathml_2(tex, display)

    def box(self, question: AnyQuestion, gap: Gap) -> str:
        return _BOX

    def item(self, variant: Variant) -> str:
        name, solution = f"QUES_{variant.name}", self.solution(variant)
        feedback = f'<itemfeedback ident="{name}">{material(solution)}</itemfeedback>'
        body = (
            self._essay(variant, name, feedback)
            if variant.is_essay
            else self._blanks(variant, name) + feedback
        )
        fields = {
            "qmd_computerscored": "yes",  # Brightspace's own exports say so of essays too.
            "qmd_questiontype": "Long Answer" if variant.is_essay else "Fill in the Blanks",
            "qmd_weighting": points_text(variant.worth),
        }
        return (
            f'\n<item ident="OBJ_{variant.name}" label="{name}" d2l_2p0:page="1" '
            f'title="{escape(variant.title)}">{metadata("qti_metadatafield", fields)}{body}</item>'
        )

    def _essay(self, variant: Variant, name: str, feedback: str) -> str:
        return (
            f"<presentation><flow>{material(self.question(variant))}"
            f'<response_str ident="{name}_STR" rcardinality="Multiple">'
            f'<render_fib rows="{variant.asked[0].part.lines}" columns="80" prompt="Box" fibtype="String">'
            f'<response_label ident="{name}_LA"/></render_fib></response_str></flow></presentation>'
            f"{feedback}<answer_key><answer_key_material><flow_mat>{material(self.rubric(variant))}"
            "</flow_mat></answer_key_material></answer_key>"
        )

    def _blanks(self, variant: Variant, name: str) -> str:
        asked = variant.asked
        first, *texts = self.question(variant).split(_BOX)
        flow, outcomes, conditions = [material(first)], [], []
        for gap, text, percent in zip(all_gaps(asked), texts, _percents(asked), strict=True):
            blank = f"{name}_B{gap.number}"
            flow.append(
                f'<response_str ident="{blank}_STR" rcardinality="Single">'
                f'<render_fib rows="1" columns="{BOX_WIDTH}" prompt="Box" fibtype="String">'
                f'<response_label ident="{blank}_ANS"/></render_fib></response_str>{material(text)}'
            )
            outcomes.append(
                f'<decvar vartype="Integer" minvalue="0" maxvalue="100" varname="Blank_{gap.number}"/>'
            )
            conditions.append(
                f'<respcondition><conditionvar><varequal respident="{blank}_ANS" case="no">'
                f"{escape(gap.pattern, quote=False)}</varequal><var_extension>"
                "<d2l_2p0:answer_is_regexp>yes</d2l_2p0:answer_is_regexp></var_extension>"
                f'</conditionvar><setvar action="Set">{percent:.2f}</setvar></respcondition>'
            )
        return (
            f"<presentation><flow>{''.join(flow)}</flow></presentation><resprocessing>"
            f"<outcomes>{''.join(outcomes)}</outcomes>{''.join(conditions)}</resprocessing>"
        )


def _percents(asked: Sequence[Asked]) -> list[float]:
    """Each box's share to two decimals. Rounding the running total keeps the sum at 100."""
    total = sum(item.part.points for item in asked)
    shares = [item.part.points / len(item.gaps) / total for item in asked for _ in item.gaps]
    marks = [round(100 * reached, 2) for reached in accumulate(shares, initial=0.0)]
    return [after - before for before, after in pairwise(marks)]
