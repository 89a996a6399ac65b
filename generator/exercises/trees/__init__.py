"""Boosted regression stumps, and other ensembles of them."""
