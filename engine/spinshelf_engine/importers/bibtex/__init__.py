"""BibTeX and BibLaTeX."""

import re
from collections.abc import Iterator

from spinshelf_engine.importers.source import Entry, Format, Source


def _read(source: Source) -> Iterator[Entry]:
    # bibtexparser is slow to load.
    from spinshelf_engine.importers.bibtex import entries

    return entries.read(source)


ODD_OPENER = (
    r"@(?![ \t]*+\w++\s*+[{(])([^\n{}=@]{0,100}?)(?:\{| (?=\S++[ \t]*+\n))(?=[^\s,{}=]*+,\s*+\w++\s*+=)"
)
"""An entry whose type is no single word, as in Semantic Scholar's @['Review', 'Book']{, or that lacks its brace."""
_SIGN = re.compile(rf"^(?:[ \t]*+|[^%@\n]{{1,10}} )@[ \t]*+\w++\s*+[{{(]|^{ODD_OPENER}", re.MULTILINE)
BIBTEX = Format("BibTeX", _SIGN, _read)
