"""BibTeX and BibLaTeX."""

import re
from collections.abc import Iterator

from spinshelf_engine.importers.source import Entry, Format, Source


def _read(source: Source) -> Iterator[Entry]:
    # bibtexparser is slow to load.
    from spinshelf_engine.importers.bibtex import entries

    return entries.read(source)


BIBTEX = Format("BibTeX", re.compile(r"^(?:[ \t]*+|[^%@\n]{1,10} )@[ \t]*+\w++\s*+[{(]", re.MULTILINE), _read)
