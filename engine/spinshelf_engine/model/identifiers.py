"""Identifiers: "scheme:value" strings that name a paper, in `Record.ids` and `Record.references`."""

from spinshelf_engine.model.records import Record
from spinshelf_engine.model.text import fold, title_key

LOCAL = "local:"
"""The scheme of an id such as "p17", which means something only inside its own file."""


def of_doi(doi: str) -> str:
    """The identifier for a bare DOI. An arXiv DOI gives "arxiv:", so that one preprint has one name."""
    doi = doi.lower()
    preprint = doi.removeprefix("10.48550/arxiv.")
    return f"doi:{doi}" if preprint == doi else f"arxiv:{preprint}"


def of_place(family: str, year: int, volume: str, pages: str) -> str:
    """How a printed reference list names a paper: first author, year, volume and first page."""
    surname, first_page = fold(family).rpartition(" ")[2], fold(pages).partition(" ")[0]
    return f"place:{surname}|{year}|{fold(volume)}|{first_page}"


def of_title(title: str, year: int) -> str:
    return f"title:{title_key(title)}|{year}"


def assigned(record: Record) -> tuple[str, ...]:
    """The identifiers that a registry or the source gave to this paper."""
    return (of_doi(record.doi), *record.ids) if record.doi else record.ids


def citable_as(record: Record) -> list[str]:
    """Every identifier by which a reference list may name this paper."""
    names = list(assigned(record))
    if record.year and record.title:
        names.append(of_title(record.title, record.year))
    if record.year and record.authors and record.volume and record.pages:
        names.append(of_place(record.authors[0].family, record.year, record.volume, record.pages))
    return names
