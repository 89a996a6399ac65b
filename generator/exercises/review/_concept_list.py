"""The concepts behind the true-or-false statements."""

from typing import NamedTuple


class Concept(NamedTuple):
    name: str
    """Its macro in `templates/topics/concepts-TOPIC.md.j2`, and its counterexample's function."""
    topic: str
    group: str
    """Concepts of one group would help to answer each other, so no question holds two."""
    misconception: str
    is_basic: bool = False


# Concept k, counted from 1, has the true statement 2k - 1 and the false statement 2k.
# Codes hold those numbers, so this list only ever grows at its end.
CONCEPTS = (
    Concept("baseline", "stagewise", "objective", "wrong-baseline", is_basic=True),
    Concept("risk_scale", "stagewise", "objective", "risk-scale", is_basic=True),
    Concept("zero_learner", "stagewise", "objective", "zero-learner", is_basic=True),
    Concept("rescaling", "stagewise", "gain", "raw-correlation", is_basic=True),
    Concept("ranking", "stagewise", "gain", "raw-correlation", is_basic=True),
    Concept("coefficient_size", "stagewise", "gain", "largest-coefficient"),
    Concept("negative_product", "stagewise", "descent", "signed-correlation", is_basic=True),
    Concept("unit_step", "stagewise", "descent", "unit-coefficient"),
    Concept("progress", "stagewise", "descent", "always-converges", is_basic=True),
    Concept("second_search", "stagewise", "residual", "stale-residual", is_basic=True),
    Concept("repeats", "stagewise", "residual", "no-repeats"),
    Concept("shrunk_repeat", "stagewise", "residual", "forgot-shrinkage"),
    Concept("refit", "stagewise", "joint", "refit-for-frozen", is_basic=True),
    Concept("separate_fits", "stagewise", "joint", "separate-fits"),
    Concept("best_pair", "stagewise", "joint", "greedy-is-best"),
    Concept("shrunk_gain", "stagewise", "parabola", "linear-shrunk-gain"),
    Concept("clipping", "stagewise", "parabola", "ignored-bounds", is_basic=True),
    Concept("bounded_gain", "stagewise", "parabola", "clipped-after-ranking"),
    Concept("leaf_sums", "trees", "leaves", "forgot-shrinkage"),
    Concept("stump_start", "trees", "leaves", "wrong-start"),
    Concept("validation", "trees", "parabola", "training-for-validation"),
    Concept("averaging", "trees", "averaging", "average-is-best"),
    Concept("hat_rows", "smoothers", "weights", "column-normalised"),
    Concept("twicing", "smoothers", "weights", "smoothed-the-fit"),
    Concept("convergence", "smoothers", "spectrum", "always-converges"),
    Concept("freedom", "smoothers", "spectrum", "trace-of-parts"),
    Concept("first_knot", "lasso", "optimality", "lambda-scale"),
    Concept("soft_threshold", "lasso", "optimality", "hard-threshold"),
    Concept("lasso_drop", "lasso", "paths", "no-drop"),
    Concept("small_steps", "lasso", "paths", "stagewise-is-lasso"),
    Concept("componentwise", "lasso", "componentwise", "always-shrunk"),
    Concept("second_column", "selection", "selection", "omp-for-forward"),
    Concept("third_column", "selection", "selection", "greedy-is-best"),
    Concept("omp_refit", "selection", "residual", "frozen-for-refit"),
    Concept("likelihood", "selection", "logistic", "assumed-intercept"),
    Concept("reweighting", "classification", "reweighting", "unnormalised-weights"),
    Concept("error_bound", "classification", "exponential", "bound-is-error"),
    Concept("worse_than_chance", "classification", "exponential", "signed-correlation"),
    Concept("vote", "classification", "vote", "majority-vote"),
    Concept("median", "losses", "median", "unweighted-median"),
    Concept("huber", "losses", "huber", "residual-for-gradient"),
    Concept("newton_step", "losses", "logistic", "newton-is-exact"),
    Concept("leaf_penalty", "losses", "penalty", "ignored-penalty"),
)
