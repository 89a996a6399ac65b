"""Pure Python for the little that we use of three compiled packages, which a browser lacks."""
