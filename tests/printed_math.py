"""Read printed TeX as a student with a calculator would. It shares no code with the product."""

import re
from math import comb

import numpy as np

_FORMULA = re.compile(r"\$\$(.+?)\$\$|\$(.+?)\$", re.DOTALL)
_TOKEN = re.compile(r"\\(?:text|begin|end|operatorname)\{[^{}]*\}|\\[a-zA-Z]+|\\.|\d+(?:\.\d+)?|\S")
_LAYOUT = {r"\left", r"\right", r"\,", r"\;", r"\!", "\\ ", r"\displaystyle", r"\big", r"\bigl",
           r"\bigr", r"\begin{aligned}", r"\end{aligned}"}  # fmt: skip
_PAIRS = {"(": ")", "[": "]", "{": "}", r"\{": r"\}", r"\lvert": r"\rvert", r"\lVert": r"\rVert",
          r"\begin{pmatrix}": r"\end{pmatrix}", r"\begin{cases}": r"\end{cases}"}  # fmt: skip
_FUNCTIONS = {r"\ln": np.log, r"\exp": np.exp, r"\max": np.max, r"\min": np.min,
              r"\operatorname{sign}": np.sign}  # fmt: skip
_FRACTIONS = (r"\frac", r"\tfrac", r"\dfrac")
_PRODUCTS = (r"\cdot", r"\times", "/")
ORDERS = {"<": np.less, ">": np.greater, r"\le": np.less_equal, r"\ge": np.greater_equal,
          r"\ne": np.not_equal}  # fmt: skip
RELATIONS = {"=", r"\approx", *ORDERS}
_STATEMENT_ENDS = {",", ";", ".", ":", r"\qquad", r"\quad", "\\\\"}


class Symbolic(Exception):
    """The expression holds a name that has no value."""


def formulas(markdown):
    return [display or inline for display, inline in _FORMULA.findall(markdown)]


def tokens(tex):
    return [token for token in _TOKEN.findall(tex) if token not in _LAYOUT]


def chains(tex):
    """Each statement of a formula, as pairs of a relation and the tokens that follow it."""
    found, depth, stream = [[("=", [])]], 0, tokens(tex)
    for at, token in enumerate(stream):
        depth += (token in _PAIRS) - (token in _PAIRS.values())
        if depth == 0 and token in RELATIONS:
            found[-1].append((token, []))
        elif depth == 0 and token == "\\\\" and stream[at + 1 : at + 2] == ["&"]:
            continue  # The chain goes on in the next row.
        elif depth == 0 and (token in _STATEMENT_ENDS or token.startswith(r"\text")):
            found.append([("=", [])])
        elif depth or token != "&":
            found[-1][-1][1].append(token)
    return [chain for chain in found if len(chain) > 1]


def evaluate(tex, **names):
    """A name is written without its backslash and braces: `lambda`, `G_L`."""
    reader = _Reader(tokens(tex) if isinstance(tex, str) else tex, names)
    value = reader.sum()
    if reader.next:
        raise Symbolic(reader.next)
    return value


class _Reader:
    def __init__(self, stream, names):
        self.stream, self.names = list(stream), names

    @property
    def next(self):
        return self.stream[0] if self.stream else ""

    def take(self, *wanted):
        return self.stream.pop(0) if self.next in wanted else None

    def sum(self):
        value = 0.0 if self.next in ("+", "-") else self.product()
        while sign := self.take("+", "-"):
            value = value + self.product() * (1 if sign == "+" else -1)
        return value

    def product(self):
        value = self.touching()
        while sign := self.take(*_PRODUCTS):
            other = -self.touching() if self.take("-") else self.touching()
            if sign == "/":
                value = value / other
            else:
                value = value @ other if np.ndim(value) and np.ndim(other) else value * other
        return value

    def touching(self):
        value = self.power()
        while self.next not in {"", "+", "-", ",", "&", "\\\\", *_PRODUCTS, *_PAIRS.values()}:
            other = self.power()
            value = value @ other if np.ndim(value) == 2 and np.ndim(other) else value * other
        return value

    def power(self):
        value = self.atom()
        if not self.take("^"):
            return value
        exponent = self.atom()
        return (
            np.linalg.matrix_power(value, int(exponent)) if np.ndim(value) == 2 else value**exponent
        )

    def atom(self):
        if not self.next:
            raise Symbolic("nothing")
        token = self.stream.pop(0)
        if token[0].isdigit():
            return float(token)
        if token in _FRACTIONS:
            return self.atom() / self.atom()
        if token == r"\sqrt":
            return np.sqrt(self.atom())
        if token == r"\binom":
            return comb(int(self.atom()), int(self.atom()))
        if token in _PAIRS:
            return self.bracketed(token)
        if token in _FUNCTIONS:
            return _FUNCTIONS[token](self.atom())
        if token == "e" and self.take("^"):
            return np.exp(self.atom())
        if token == r"\sum":  # Over all observations: an indexed name holds one value for each.
            self.script("_"), self.script("^")
            return np.sum(self.touching())
        name = token.lstrip("\\") + self.script("_")
        if name not in self.names:
            raise Symbolic(name)
        return self.names[name](self.atom()) if callable(self.names[name]) else self.names[name]

    def script(self, mark):
        if not self.take(mark):
            return ""
        length = self.stream.index("}") + 1 if self.next == "{" else 1
        text, self.stream = "".join(self.stream[:length]), self.stream[length:]
        return mark + text.strip("{}")

    def bracketed(self, opening):
        rows = [[self.sum()]]
        while mark := self.take(",", "&", "\\\\"):
            rows += [[]] * (mark == "\\\\")
            rows[-1].append(self.sum())
        if not self.take(_PAIRS[opening]):
            raise Symbolic(self.next)
        value = np.array(rows if len(rows) > 1 else rows[0] if len(rows[0]) > 1 else rows[0][0])
        return {r"\lvert": np.abs, r"\lVert": np.linalg.norm}.get(opening, np.asarray)(value)


def table(markdown):
    """The first table's rows of numbers, by the formula that heads each."""
    rows = re.search(r"(?:^\|.*\n?)+", markdown, re.MULTILINE)[0].splitlines()[2:]
    return {head: np.array([evaluate(c) for c in cells]) for head, *cells in map(formulas, rows)}
