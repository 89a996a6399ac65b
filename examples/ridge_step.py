from typing import NamedTuple

import numpy as np

from boostdrill.generator.family import Vec

NAME = "ridge-step"


class Problem(NamedTuple):
    r: Vec
    h: Vec
    penalty: int


def draw(dice):
    n = dice.by_level(2, 3, 4)
    return Problem(dice.vector(n, -6, 6), dice.vector(n, -2, 2), dice.integer(1, 4))


def work(p, w):
    c, s = w.step("c", p.r @ p.h), w.step("s", p.h @ p.h)
    w.require(c != 0)
    beta = w.ask("beta", c / (s + p.penalty), no_penalty=lambda: c / s)
    w.trivial_if(beta == 0)
    w.ask("residual", p.r - beta * p.h)


def check(problem, conventions, level):
    # Ridge is least squares with one more row.
    h, r = np.append(problem["h"], problem["penalty"] ** 0.5), np.append(problem["r"], 0)
    (beta,) = np.linalg.lstsq(h[:, None], r)[0]
    return {"beta": beta, "residual": problem["r"] - beta * problem["h"]}
