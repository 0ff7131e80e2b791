"""BibTeX and BibLaTeX."""

import re
from collections.abc import Iterator

from spinshelf_engine.importers.bibtex.opener import ODD_OPENER
from spinshelf_engine.importers.source import Entry, Format, InputFile


def _read(source: InputFile) -> Iterator[Entry]:
    # bibtexparser is slow to load.
    from spinshelf_engine.importers.bibtex import entries

    return entries.read(source)


_SIGN = re.compile(rf"^(?:[ \t]*+|[^%@\n]{{1,10}} )@[ \t]*+\w++\s*+[{{(]|^{ODD_OPENER}", re.MULTILINE)
BIBTEX = Format("BibTeX", _SIGN, _read)
