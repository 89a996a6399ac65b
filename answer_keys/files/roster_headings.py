"""What the columns of a roster mean, by the headings that each system gives them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence

# Headings as `plain` writes them; the best comes first.
_LMS_NUMBERS = (
    "idnumber", "idnummer", "numerodidentification", "numerodeid", "numeroid",
    "numerodeidentificacion", "sisuserid", "studentsisid", "sisid", "orgdefinedid", "sid", "uin",
)  # fmt: skip
_USUAL_IDS = ("id", "studentid")
_OTHER_NUMBERS = (
    "studentnumber", "studentno", "studentidnumber", "matriculationnumber", "matrikelnummer",
    "numerodetudiant", "numeroetudiant", "registrationnumber", "candidatenumber", "rollnumber",
    "rollno", "userid",
)  # fmt: skip
_LOGINS = (
    "sisloginid", "netid", "username", "anmeldename", "nomdutilisateur", "nombredeusuario",
    "loginid", "login", "uid",
)  # fmt: skip
_EMAILS = (
    "emailaddress", "email", "emailadresse", "adressedecourriel", "adresseemail", "courriel",
    "adressedemessagerie", "direcciondecorreo", "direccionemail", "correoelectronico",
    "direcciondecorreoelectronico",
)  # fmt: skip
_WHOLE_OR_HALF_NAMES = ("name", "nom", "nombre")
_WHOLE_NAMES = (
    "fullname", "studentname", "student", "displayname", "sortablename", "vollstandigername",
    "nomcomplet", "nombrecompleto",
)  # fmt: skip
_FIRST_NAMES = ("firstname", "givenname", "givennames", "forename", "first", "vorname", "prenom")
_LAST_NAMES = (
    "lastname", "surname", "familyname", "last", "nachname", "nomdefamille", "apellidos", "apellido",
)  # fmt: skip
_CANVAS_SIGNS = ("sisloginid", "sisuserid", "studentsisid")
_MICROSOFT_FORMS_SIGNS = ("starttime", "startzeit", "heurededebut", "horadeinicio")
# A form's headings are its questions, and a repeated one is numbered.
_FORM_WORDING = re.compile(r"^(please)?(whatis|enter)?your|(?<=name)\d$|(?<=email)\d$")


def plain(text: str) -> str:
    """In lower case, without accents, spaces or punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text))).casefold()


class Columns:
    """The positions of each kind of column, the best first."""

    def __init__(self, headings: Iterable[str]) -> None:
        self._headings = [_FORM_WORDING.sub("", plain(heading)) for heading in headings]
        self.is_canvas = bool(self._find(_CANVAS_SIGNS))
        # Canvas numbers its own users. The ID of Microsoft Forms only counts the responses.
        self.canvas_ids = self._find(_USUAL_IDS)[:1] if self.is_canvas else []
        self.counter = self._find(["id"])[:1] if self._find(_MICROSOFT_FORMS_SIGNS) else []
        usual = [c for c in self._find(_USUAL_IDS) if c not in self.counter]
        lms, others = self._find(_LMS_NUMBERS), self._find(_OTHER_NUMBERS)
        self.numbers = [c for c in lms + usual + others if c not in self.canvas_ids]
        self.logins, self.emails = self._find(_LOGINS), self._find(_EMAILS)
        self.sections = self._find(["section", "sectionname"]) if self.is_canvas else []
        self.roles = self._find(["role"])
        self._names = [
            self._find(kind)
            for kind in (_WHOLE_OR_HALF_NAMES, _WHOLE_NAMES, _FIRST_NAMES, _LAST_NAMES)
        ]
        self.ids = [
            *self._find(["studentsisid"]), *usual, *lms, *others, *self.logins, *self.emails,
            *self._find(["identifier"]),
        ]  # fmt: skip

    def names(self, row: Sequence[str]) -> list[int]:
        """The columns that make up the name in this row."""
        either, whole, first, last = ([c for c in kind if row[c]][:1] for kind in self._names)
        if first and last:
            return first + last
        # Beside one half of a name, "name" is the other half.
        return first + either + last if either else whole or first + last

    def _find(self, wanted: Iterable[str]) -> list[int]:
        return [i for name in wanted for i, found in enumerate(self._headings) if found == name]
