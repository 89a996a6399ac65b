"""Users' files: tables, rosters, keys, and all-or-nothing writing."""
