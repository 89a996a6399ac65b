"""A line search is a greedy choice among one learner, so one check serves both."""

from boostdrill.answer_keys.checks.line_search import expected

__all__ = ["expected"]
