"""Exams for a class."""
