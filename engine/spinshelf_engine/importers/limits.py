"""Bounds on what is read, far above any real library, so that a hostile file is refused quickly."""

FILE_BYTES = 256 * 2**20
"""A file that is read whole, after unpacking. JSON Lines are streamed and have no such bound."""

LINES = 50_000_000
LINE_CHARACTERS = 16 * 2**20
FIELD_CHARACTERS = 2**20
TITLE_CHARACTERS = 10_000
NESTING = 100

EXPANSION = 20
"""How many times its own size a BibTeX file may grow through its abbreviations and macros."""

LEADING_PROBLEMS = 10_000
"""A file that starts with this many unreadable entries is no library."""
