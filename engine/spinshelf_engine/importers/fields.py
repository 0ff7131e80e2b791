"""What every format needs done to its fields."""

import re
from collections.abc import Iterable
from datetime import date

from msgspec.structs import replace

from spinshelf_engine.domain import identifiers
from spinshelf_engine.domain.kinds import PREPRINT
from spinshelf_engine.domain.records import Author, Problem, Record
from spinshelf_engine.domain.text import distinct, tidy
from spinshelf_engine.identity.same_paper import is_preprint_server
from spinshelf_engine.importers import limits
from spinshelf_engine.importers.source import Entry
from spinshelf_engine.parsing.markup import unstyled
from spinshelf_engine.parsing.names import is_somebody, parse_name

_YEAR = re.compile(r"(?<!\d)(1\d{3}|20\d\d)(?:[01]\d[0-3]\d|\d\d)?(?!\d)")
_DAY = re.compile(r"(\d{4})[-./](\d\d?)[-./](\d\d?)")
_ISSN = re.compile(r"(?<![\d-])\d{4}-?\d{3}[\dXx](?![\d-])")
_ISBN = re.compile(r"(?<![\d-])(?:97[89][ -]?)?(?:\d[ -]?){9}[\dXx](?![\d-])")
_DASH = re.compile(r" ?[-‐‑‒–—−]+ ?")
_UNPUBLISHED_KINDS = frozenset({"", "manuscript", "report", "webpage"})
_DOI_LINK = re.compile(r"doi\.org/10\.|/doi/(?:\w+/)?10\.", re.IGNORECASE)
_EXTRA = re.compile(r"\b(doi|pmid|arxiv(?: id)?|openalex|wos|scopus): ?(\S+)(?: \[([\w.-]+)\])?", re.I)


def year_in(text: str) -> int | None:
    """The first year in a date however it is spelled; None for "in press"."""
    found = _YEAR.search(text)
    return int(found[1]) if found else None


def day_in(text: str) -> str:
    """YYYY-MM-DD for a date that starts with its year; else ""."""
    found = _DAY.match(text.strip())
    try:
        return date(*map(int, found.groups())).isoformat() if found else ""
    except ValueError:
        return ""


def page_range(first: str, last: str = "") -> str:
    pages = _DASH.sub("–", tidy(first)).strip("–")
    return pages if "–" in pages else "–".join(distinct([pages, last.strip("- ")]))


def keywords_in(text: str) -> list[str]:
    """Commas separate keywords only where no semicolon does, as in "Aged, 80 and over; Dogs"."""
    return text.split(";" if ";" in text else ",")


def catalogue_names(names: Iterable[str]) -> tuple[Author, ...]:
    """Names from RIS or EndNote, where an organisation ends in a comma and doubles its own."""
    return people(
        Author(name.removesuffix(",").replace(",,", ",")) if _is_marked_whole(name) else parse_name(name)
        for name in map(unstyled, names)
    )


def _is_marked_whole(name: str) -> bool:
    return ",," in name or (name.endswith(",") and name.count(",") == 1)


def people(names: Iterable[Author]) -> tuple[Author, ...]:
    return tuple(filter(is_somebody, names))


def with_extra(record: Record, extra: str) -> Record:
    """Takes the identifiers from Zotero's `extra`, or CSL's `note`, and none of its other text."""
    doi, ids, categories = record.doi, list(record.ids), list(record.arxiv_categories)
    for label, value, category in _EXTRA.findall(extra):
        scheme = label.lower().partition(" ")[0]
        if scheme == "doi":
            doi = doi or identifiers.parse_doi(value)
        else:
            ids.append(identifiers.parse_labelled(f"{scheme}:{value}"))
            categories.append(category if scheme == "arxiv" else "")
    return replace(record, doi=doi, ids=tuple(ids), arxiv_categories=distinct(categories))


def finished(record: Record, where: str, links: Iterable[str] = ()) -> Entry:
    """The record with what its links and venue tell, or a problem if nothing in it names a paper."""
    web_links = [link for link in distinct([record.url, *links]) if re.match("https?://", link, re.I)]
    doi = record.doi or next((_doi_of_link(link) for link in web_links if _DOI_LINK.search(link)), "")
    ids = {*record.ids, *map(identifiers.parse_labelled, web_links)}
    kind, venue = record.kind, record.venue
    if is_preprint_server(venue):
        kind = PREPRINT
        # Google Scholar writes "arXiv preprint arXiv:1810.04805", and DBLP "CoRR, abs/1810.04805".
        if number := identifiers.parse_arxiv(venue):
            ids.add(number)
            venue = "arXiv"
        ids.add(identifiers.parse_arxiv(record.volume.removeprefix("abs/")))
    elif kind in _UNPUBLISHED_KINDS and not venue and _is_on_arxiv(doi, ids):
        kind = PREPRINT
    ids.discard("")

    if not (record.title or record.authors or record.editors or doi or ids):
        return Problem(where, "It has no title, author or identifier.", record.key)
    if len(record.title) > limits.TITLE_CHARACTERS:
        return overlong_title(where, record.key)
    url = web_links[0] if web_links else ""
    # RIS and EndNote have one field for both numbers, and Mendeley mixes them up.
    numbers = f"{record.isbn}; {record.issn}"
    isbn, issn = (" ".join(distinct(number.findall(numbers))) for number in (_ISBN, _ISSN))
    return replace(
        record, doi=doi, ids=tuple(sorted(ids)), kind=kind, venue=venue, url=url, isbn=isbn, issn=issn
    )


def overlong_title(where: str, key: str) -> Problem:
    return Problem(where, f"Its title is longer than {limits.TITLE_CHARACTERS:,} characters.", key)


def _doi_of_link(link: str) -> str:
    return re.sub(r"(?:/(?:abstract|full|e?pdf|meta)|\.pdf)$", "", identifiers.parse_doi(link))


def _is_on_arxiv(doi: str, ids: set[str]) -> bool:
    names = [identifiers.of_doi(doi)] if doi else ids
    return any(name.startswith("arxiv:") for name in names)
