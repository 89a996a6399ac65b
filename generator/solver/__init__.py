"""Exact mathematics: no text and no randomness."""
