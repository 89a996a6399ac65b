"""Write the table in docs/families/parts-and-minutes.md."""

from pathlib import Path

from boostdrill.generator.conventions import LEVELS
from boostdrill.generator.engine import catalogue, effort
from boostdrill.generator.engine.drawing import Request, fixed_sample

PAGE = Path(__file__).with_name("families") / "parts-and-minutes.md"
HEAD = "| Family | easy | standard | hard | Minutes of each part, at `standard` |\n|---|--:|--:|--:|---|\n"


def page():
    rows = []
    for name in catalogue.family_names():
        each = [fixed_sample(Request(catalogue.family(name), level), 1)[0] for level in LEVELS]
        parts = [f"`{part}` {time:.1f}" for part, time in effort.part_minutes(each[1]).items()]
        cells = [f"`{name}`", *[str(effort.minutes(question)) for question in each]]
        rows.append(f"| {' | '.join(cells)} | {', '.join(parts)} |\n")
    return PAGE.read_text("utf-8").partition(HEAD)[0] + HEAD + "".join(rows)


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
