"""What the families that take a shrinkage or a number of stages need of an instructor's values."""

from boostdrill.generator.family import Q, Work


def need_shrinkage(w: Work, shrinkage: Q) -> None:
    w.need(0 < shrinkage <= 1, "shrinkage must be above 0 and at most 1.")


def need_stages(w: Work, stages: int, least: int, most: int) -> None:
    w.need(least <= stages <= most, f"A question takes {least} to {most} stages.")
