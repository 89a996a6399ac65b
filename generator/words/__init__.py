"""A question's words: templates, and their Markdown in other languages."""
