"""Componentwise boosting, forward stagewise regression and the lasso."""
