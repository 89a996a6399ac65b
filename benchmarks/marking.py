"""How long one wrong submission takes to mark, for each family: CPU milliseconds at the 95th percentile."""

import secrets
from statistics import quantiles
from time import process_time

from boostdrill.generator.commands.simulated_class import invented_script, script_with_a_slip
from boostdrill.generator.conventions import DEFAULT, LEVELS
from boostdrill.generator.dice import Dice
from boostdrill.generator.engine import catalogue, sets

QUESTIONS_PER_LEVEL = 20


def milliseconds(question, answers):
    start = process_time()
    question.grade(answers)
    return 1000 * (process_time() - start)


if __name__ == "__main__":
    seed = secrets.token_hex(8)
    dice = Dice(seed, "standard")
    for name in catalogue.family_names():
        questions = [
            question
            for level in LEVELS
            for question in sets.drawn([name], QUESTIONS_PER_LEVEL, seed, level, None, DEFAULT)
        ]
        line = f"  {name:<22}"
        for kind, script in (("one slip", script_with_a_slip), ("all invented", invented_script)):
            times = [milliseconds(q, script(q, dice) or {}) for q in questions]
            line += f"{kind} {quantiles(times, n=20)[-1]:>5.1f}   "
        print(line, flush=True)
