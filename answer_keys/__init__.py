"""Exact values, parts and key files, the independent checker, and marking."""
