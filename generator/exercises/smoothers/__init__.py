"""Kernel smoothers, and boosting them."""
