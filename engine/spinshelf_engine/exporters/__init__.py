"""Records as BibTeX, RIS, CSL-JSON or a formatted reference."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.records import Record
from spinshelf_engine.exporters import bibtex, csl, ris
from spinshelf_engine.exporters.keys import with_citation_keys
from spinshelf_engine.exporters.reference import citation

__all__ = ["FORMATS", "Format", "citation", "export", "for_a_colleague", "format_named"]


@dataclass(frozen=True)
class Format:
    label: str
    ending: str
    """With its dot."""
    write: Callable[[Sequence[Record]], str]


FORMATS = {
    "bibtex": Format("BibTeX", ".bib", bibtex.write),
    "ris": Format("RIS", ".ris", ris.write),
    "csl-json": Format("CSL-JSON", ".json", csl.write),
}


def format_named(name: str) -> Format:
    if name not in FORMATS:
        raise InputError(f"There is no export format “{name}”. Choose one of {', '.join(FORMATS)}.")
    return FORMATS[name]


def export(records: Sequence[Record], format: str) -> str:
    """The text of a file, to be saved as UTF-8, in which each record has a citation key of its own."""
    return format_named(format).write(with_citation_keys(records))


def for_a_colleague(records: Sequence[Record]) -> str:
    """BibTeX to be imported, which holds the entries and nothing else."""
    return bibtex.write(with_citation_keys(records), for_latex=False)
