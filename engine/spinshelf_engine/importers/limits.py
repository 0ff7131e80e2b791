"""Bounds on what is read, far above any real library, so that a hostile file is refused quickly."""

FILE_BYTES = 256 * 2**20
"""A file that is read whole, after unpacking. JSON Lines are streamed and have no such bound."""

LINES = 50_000_000
LINE_CHARACTERS = 16 * 2**20
FIELD_CHARACTERS = 2**20
TITLE_CHARACTERS = 10_000
NESTING = 100

EXPANSION = 20
"""How many times its own size a file may grow through abbreviations, aliases or links."""

LEADING_PROBLEMS = 10_000
"""A file that starts with this many unreadable entries is no library."""

REFERENCE_CHARACTERS = 10_000
REFERENCE_LINES = 100
REFERENCE_TITLE_CHARACTERS = 500
"""A longer "title" in a printed reference is a paragraph of prose."""

DOCUMENT_BYTES = 64 * 2**20
"""The text of a Word or LibreOffice document, unpacked and without its pictures."""
DOCUMENT_ELEMENTS = 3_000_000
ARCHIVE_INDEX_BYTES = 4 * 2**20
"""The list of the files in a ZIP archive, which is loaded whole."""

WORKER_SECONDS = 20
WORKER_MEMORY_BYTES = 512 * 2**20
"""For one file, in the process that parses it."""

PDF_BYTES = 2**30
PDF_PAGES = 1000
"""Those that are read, counted from the end, where the references are."""
PAGE_CHARACTERS = 40_000
FOLDER_ENTRIES = 200_000


def allowance(size: int) -> int:
    """The characters to which a text of this size may grow."""
    return EXPANSION * size + FIELD_CHARACTERS
