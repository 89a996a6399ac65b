"""The grammar of one number or polynomial, read by recursive descent into an exact value.

    sum     = product {("+" | "-") product}
    product = signed {("*" | "/") signed | power}        (the last is a product by juxtaposition)
    signed  = {"+" | "-"} power
    power   = atom ["^" signed]
    atom    = number [fraction] | bracket | frac | "beta" | function argument | "e" "^" signed

Where people disagree on what a form means, as with `6/2(1+2)`, it is refused.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from boostdrill.answer_keys import closed_forms
from boostdrill.answer_keys.closed_forms import BETA, Form, NoClosedForm, NotReal, Real
from boostdrill.answer_keys.errors import Unreadable
from boostdrill.answer_keys.policy import Number
from boostdrill.answer_keys.rationals import Q, power_of_ten
from boostdrill.answer_keys.reading.spelling import CLOSING, MOST_NESTING, OPENING

MOST_POWER, MOST_EXPONENT, MOST_BITS, MOST_DEGREE = 64, 308, 4096, 8
_MOST_EFFORT = 2500

_TOKEN = re.compile(
    r"""\s*(?:
      (?P<number>(?P<whole>\d+|(?=\.\d))(?:(?:\.(?!\.)|,(?=\d))(?P<places>\d*)
                 (?:\\(?:overline|bar)\s*\{(?P<repeat>\d+)\})?)?
                 (?:\.{3,})?(?:[eE](?P<exponent>[-+]?\d+))?(?P<percent>\s*%)?)
      |(?P<word>\\?[^\W\d_]+)
      |(?P<symbol>\*\*|.)
    )""",
    re.X | re.S,
)
_TIMES_TEN = re.compile(
    r"([-+]?\s*[\d.,]+)\s*[*xX]\s*10\s*(?:\^|\*\*)\s*[({]?\s*([-+]?\d+)\s*[)}]?"
)
_FUNCTIONS: dict[str, Callable[[Real], Real]] = {
    "ln": closed_forms.log,
    "log": closed_forms.log,
    "sqrt": closed_forms.sqrt,
    "√": closed_forms.sqrt,
    "exp": closed_forms.exp,
}
_NAMES = {*_FUNCTIONS, "beta", "e"}
KNOWN_WORDS = {*_NAMES, "frac", "overline", "bar"} - {"beta"}
_TOO_LARGE = "This number is too large or too long to work with."
_TWO_READINGS = "This can be read in two ways. Add brackets or a * to say which you mean."
_ONE_ANSWER = "Give one value, not a range or a choice of values."


class _Token(NamedTuple):
    text: str
    number: Number | None = None


_END = _Token("")


class Parsed(NamedTuple):
    number: Number
    literals: Sequence[Number]
    """Every number that was written with decimals."""


# A class types the same few numbers again and again.
@lru_cache(maxsize=4096)
def parse(text: str, *, allow_beta: bool = False) -> Parsed:
    if scientific := _TIMES_TEN.fullmatch(text):
        text = f"{scientific[1]}e{scientific[2]}"
    if re.match(r"\+\s*/?\s*-", text):
        raise Unreadable(_ONE_ANSWER)
    tokens = [_token(found) for found in _TOKEN.finditer(text.strip())]
    literals = [token.number for token in tokens if token.number and token.number.has_decimals]
    try:
        number = _Parser(tokens, allow_beta).whole()
    except ZeroDivisionError:
        raise Unreadable("This divides by zero.") from None
    except NotReal:
        raise Unreadable(
            "This is not a real number: check what is under the root or log."
        ) from None
    except NoClosedForm:
        raise Unreadable(
            "This cannot be compared exactly. Simplify it, or give a decimal."
        ) from None
    except OverflowError:
        raise Unreadable(_TOO_LARGE) from None
    return Parsed(number._replace(has_decimals=bool(literals)), literals)


def _token(found: re.Match[str]) -> _Token:
    if not found["number"]:
        return _Token(
            "^" if found["symbol"] == "**" else (found["word"] or found["symbol"]).lower()
        )
    text, places = found["number"], found["places"] or ""
    exponent = int(found["exponent"] or 0)
    if abs(exponent) > MOST_EXPONENT:
        raise Unreadable(f"An exponent of ten may be at most {MOST_EXPONENT}.")
    exponent -= 2 if found["percent"] else 0
    digits, unit = Q(int(found["whole"] + places or 0)), power_of_ten(exponent - len(places))
    if repeat := found["repeat"]:
        return _Token(text, Number((digits + Q(int(repeat), 10 ** len(repeat) - 1)) * unit))
    is_bare = not (places or found["exponent"] or found["percent"])
    return _Token(text, Number(digits * unit, exponent - len(places), has_decimals=not is_bare))


class _Parser:
    def __init__(self, tokens: list[_Token], allow_beta: bool) -> None:
        self._tokens, self._at = tokens, 0
        self._allow_beta = allow_beta
        self._depth = self._effort = 0

    def whole(self) -> Number:
        number = self._sum()
        if self._peek() is not _END:
            raise self._unexpected(self._peek())
        return number

    def _peek(self, ahead: int = 0) -> _Token:
        at = self._at + ahead
        return self._tokens[at] if 0 <= at < len(self._tokens) else _END

    def _take(self, *texts: str) -> str:
        """Move past the next token if it is one of these, and return it; else the empty string."""
        text = self._peek().text
        self._at += text in texts
        return text if text in texts else ""

    def _sum(self) -> Number:
        total = self._product()
        while sign := self._take("+", "-"):
            term = self._product().value
            total = self._checked(total.value + term if sign == "+" else total.value - term)
        return total

    def _product(self) -> Number:
        result, after_division = self._signed(), False
        while True:
            if operator := self._take("*", "/"):
                factor, after_division = self._signed().value, operator == "/"
            elif self._peek().text in (*OPENING, "\\frac", *_NAMES):
                self._refuse_two_readings(after_division)
                factor = self._power().value
            else:
                return result
            self._spend(_size(result.value) * _size(factor))
            result = self._checked(
                result.value / factor if operator == "/" else result.value * factor
            )

    def _refuse_two_readings(self, after_division: bool) -> None:
        before, coming = self._peek(-1), self._peek()
        could_repeat = (
            coming.text == "(" and self._peek(1).text.isdigit() and self._peek(2).text == ")"
        )
        if could_repeat and before.number and not before.text.isdigit():
            raise Unreadable(
                "This could be a product or a repeating decimal. Use a * or a fraction."
            )
        if after_division and coming.text not in _NAMES and not self._bracket_holds_a_name():
            raise Unreadable(_TWO_READINGS)

    def _bracket_holds_a_name(self) -> bool:
        depth = 0
        for text, _ in self._tokens[self._at :]:
            depth += (text in OPENING) - (text in CLOSING)
            if depth == 0 or text in _NAMES:
                return depth > 0
        return False

    def _signed(self) -> Number:
        is_negative = False
        while sign := self._take("+", "-"):
            is_negative ^= sign == "-"
        number = self._power()
        return number._replace(value=-number.value) if is_negative else number

    def _power(self) -> Number:
        self._depth += 1
        if self._depth > 2 * MOST_NESTING:
            raise Unreadable("This is nested too deeply.")
        base = self._atom()
        if self._take("^"):
            base = self._raised(base.value, self._signed().value)
        self._depth -= 1
        return base

    def _raised(self, base: Real, exponent: Real) -> Number:
        if isinstance(exponent, Form) or exponent.denominator > 2:
            raise NoClosedForm
        if abs(exponent) > MOST_POWER:
            raise Unreadable(f"A power may be at most {MOST_POWER}.")
        if exponent.denominator == 2:
            base = self._applied("sqrt", base).value
        times = int(exponent.numerator)
        if isinstance(base, Form):
            if base.degree * times > MOST_DEGREE:
                raise Unreadable(f"A polynomial may have degree {MOST_DEGREE} at most.")
            self._spend(
                abs(times) * _size(base) * (1 if _size(base) == 1 else abs(times) * _size(base))
            )
        elif (_bits(base) - 1) * abs(times) > MOST_BITS:
            raise OverflowError
        elif base == 0 and times <= 0:
            raise ZeroDivisionError
        return self._checked(base**times)

    def _atom(self) -> Number:
        token = self._peek()
        self._at += 1
        if token.number:
            return self._with_fraction(token, token.number)
        if token is not _END and token.text in OPENING:
            inner = self._sum()
            if not self._take(CLOSING[OPENING.index(token.text)]):
                raise self._unexpected(self._peek())
            return inner
        if token.text == "\\frac":
            top, bottom = self._frac_argument(), self._frac_argument()
            self._spend(_size(top) * _size(bottom))
            return self._checked(top / bottom)
        if token.text in _FUNCTIONS:
            return self._applied(token.text, self._function_argument(token.text))
        if token.text == "e" and self._take("^"):
            return self._applied("exp", self._signed().value)
        if token.text == "beta" and self._allow_beta:
            return Number(BETA)
        raise self._unexpected(token)

    def _with_fraction(self, token: _Token, whole: Number) -> Number:
        """A number, or a mixed number such as `1 1/2` or `1\\frac{1}{2}`."""
        ahead = " ".join(["n" if (t := self._peek(i).text).isdigit() else t for i in range(7)])
        if ahead.startswith("n / n"):
            top, bottom, length = self._peek().text, self._peek(2).text, 3
        elif ahead.startswith(("\\frac { n } { n }", "\\frac { n } n")):
            length = 7 if self._peek(4).text == "{" else 5
            top, bottom = self._peek(2).text, self._peek(5 if length == 7 else 4).text
        else:
            return whole
        before, after = self._peek(-2).text, self._peek(length).text
        if length > 3 and (not token.text.isdigit() or before == "^"):
            return whole
        if not token.text.isdigit() or not 0 < int(top) < int(bottom):
            raise Unreadable(
                "A mixed number needs a whole number and a proper fraction, as in 1 1/2."
            )
        if before in ("/", "^", *_FUNCTIONS) or after in ("/", "^"):
            raise Unreadable(_TWO_READINGS)
        self._at += length
        return Number(whole.value + Q(int(top), int(bottom)))

    def _frac_argument(self) -> Real:
        token = self._peek()
        if token.number and len(token.text) == 1:
            self._at += 1
            return token.number.value
        if token.text not in ("{", "beta"):
            raise Unreadable("Write a fraction as \\frac{a}{b} or a/b.")
        return self._atom().value

    def _function_argument(self, function: str) -> Real:
        if self._peek().text in ("(", "{"):
            return self._atom().value
        if self._peek().text in ("[", "_"):
            raise Unreadable("Only square roots and natural logarithms can be read.")
        argument, after = self._power().value, self._peek().text
        # A root sign covers only its number, so √3/2 has one reading; ln 3/2 has two.
        if function != "√" and after in ("/", "*", "beta", "\\frac", *OPENING):
            raise Unreadable(f"Put brackets round what the {function} applies to.")
        return argument

    def _applied(self, function: str, argument: Real) -> Number:
        if isinstance(argument, Form) and argument.degree:
            raise Unreadable("This is not a polynomial in beta.")
        self._spend(_size(argument) ** 2 + min(_bits(argument), 24) * 4 + _bits(argument) // 4)
        return self._checked(_FUNCTIONS[function](argument))

    def _spend(self, effort: int) -> None:
        """Bound the whole answer's work, since many steps within the limits could still add up."""
        self._effort += effort
        if self._effort > _MOST_EFFORT:
            raise OverflowError

    def _checked(self, value: Real) -> Number:
        if _bits(value) > MOST_BITS:
            raise OverflowError
        if isinstance(value, Form) and value.degree > MOST_DEGREE:
            raise Unreadable(f"A polynomial may have degree {MOST_DEGREE} at most.")
        self._spend(_size(value) - 1)
        return Number(value)

    def _unexpected(self, token: _Token) -> Unreadable:
        if token is _END:
            return Unreadable("The answer stops where a number should follow.")
        if token.number:
            return Unreadable(f"An operator is missing before {token.text}. Give one number.")
        if token.text in ("or", "±", "\\pm", "<", ">", "≤", "≥", ",", ";"):
            return Unreadable(_ONE_ANSWER)
        if token.text in ("nan", "inf", "infinity", "∞", "\\infty", "na"):
            return Unreadable(f"{token.text} is not a real number.")
        if token.text[-1].isalpha():
            wanted = "a polynomial in beta" if self._allow_beta else "a number"
            return Unreadable(f"{token.text[:30]!r} has no meaning here. Give {wanted}.")
        return Unreadable(f"{token.text!r} is out of place.")


def _size(value: Real) -> int:
    return len(value.terms) if isinstance(value, Form) else 1


def _bits(value: Real) -> int:
    if isinstance(value, Form):
        return max(max(_bits(w), t.radicand.bit_length()) for t, w in value.terms.items())
    return max(abs(value.numerator), value.denominator).bit_length()
