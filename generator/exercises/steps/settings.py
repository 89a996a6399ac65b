"""The shrinkage and the number of stages, which many families take."""

from boostdrill.generator.family import ONE, Q, Work
from boostdrill.generator.solver.line_search import shrinkage_fault


def need_shrinkage(w: Work, shrinkage: Q) -> None:
    fault = shrinkage_fault(shrinkage)
    w.need(not fault, fault)


def shrinkage_used(w: Work, shrinkage: Q) -> Q:
    return ONE if shrinkage != 1 and w.makes("forgot_shrinkage") else shrinkage


def need_stages(w: Work, stages: int, least: int, most: int) -> None:
    w.need(least <= stages <= most, f"A question takes {least} to {most} stages.")
