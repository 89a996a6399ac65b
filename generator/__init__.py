"""Drawing, working, wording and writing questions."""
