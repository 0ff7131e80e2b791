"""What a file seems to be, when it is nothing that can be imported."""

import re

from spinshelf_engine.domain.identifiers import parse_doi

_EXPORT = "Export your library as BibTeX, RIS or CSL-JSON, and import that."

_BY_FIRST_BYTES = (
    (rb"%PDF-", "a PDF. Import the file itself."),
    (rb"PK\x03\x04.*?(?:\[Content_Types]|_rels/|opendocument)", f"an office document. {_EXPORT}"),
    (rb"PK\x03\x04", "a ZIP archive. Unpack it, and import the file inside."),
    (rb"\xd0\xcf\x11\xe0", "an old Word document, or one locked with a password. Save it as .docx or .xlsx."),
    (rb"\{\\rtf", f"an RTF document. {_EXPORT}"),
    (rb"SQLite format 3\0", f"an SQLite database. {_EXPORT}"),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a", f"an image. {_EXPORT}"),
    (
        rb"BZh\d|\xfd7zXZ|7z\xbc\xaf|\x28\xb5\x2f\xfd|Rar!",
        "an archive. Unpack it, and import the file inside.",
    ),
    (
        rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:(?:html|meta|table|style)\b.*?(?<=<)t[rd]\b|\?xml.*?schemas-microsoft-com:office:spreadsheet)",
        "a table saved as a web page. Open it in a spreadsheet, save it as .xlsx or CSV, and import that.",
    ),
    (rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html)", f"an HTML page. {_EXPORT}"),
    (
        rb"(?:\xef\xbb\xbf)?\s*(?:1\. )?[^\n.]{2,120}\. \d{4}[\w -]{0,12}(?:[;:]\w|\. doi).*?\nPMID: \d",
        "PubMed's abstracts as text, which labels no field. In PubMed, save them in the format “PubMed”.",
    ),
    (rb"version https://git-lfs", "a Git LFS pointer. Fetch the real file with `git lfs pull`."),
)
SCOPUS_TEXT = re.compile(
    r"(?m)\A\s*Scopus\s*\nEXPORT DATE|^SOURCE: ?Scopus\s*$|^\(\d{4}\) .*\n(?:.*\n){0,2}https?://www\.scopus\.com/"
)
"""Its lines look like printed references, and are none."""
_BY_TEXT = (
    (
        SCOPUS_TEXT.pattern,
        "Scopus's plain text, which labels no title. In Scopus, export the papers as CSV or RIS.",
    ),
    (r"\\documentclass|\\begin\{", "a LaTeX document. Import the .bib file that it cites from."),
    (r"\A\s*<", f"XML, but not from EndNote, PubMed or Zotero. {_EXPORT}"),
    (r"\A\s*[\[{]", f"JSON without papers. {_EXPORT}"),
    (r"[\x01-\x08\x0e-\x19]", f"binary data. {_EXPORT}"),
)


def binary_kind(head: bytes) -> str:
    """The kind and what to do, for a file that its first bytes rule out; else ""."""
    return next((kind for sign, kind in _BY_FIRST_BYTES if re.match(sign, head, re.DOTALL)), "")


def text_kind(opening: str) -> str:
    return next((kind for sign, kind in _BY_TEXT if re.search(sign, opening)), "")


def plain_text(opening: str) -> str:
    if parse_doi(opening):
        return "plain text that mentions DOIs. To import those, put each on a line with nothing else."
    return f"plain text. {_EXPORT}"
