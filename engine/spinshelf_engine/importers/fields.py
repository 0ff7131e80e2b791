"""What every format needs done to its fields."""

import re
from collections.abc import Iterable
from datetime import date

from msgspec.structs import replace

from spinshelf_engine.domain import identifiers, kinds
from spinshelf_engine.domain.records import Author, Caution, Problem, Record
from spinshelf_engine.domain.text import distinct, tidy
from spinshelf_engine.identity import published
from spinshelf_engine.identity.same_paper import is_preprint, is_preprint_server
from spinshelf_engine.importers import limits, screened
from spinshelf_engine.importers.source import Entry
from spinshelf_engine.parsing.names import is_somebody

NO_PAPERS = frozenset({"attachment", "note", "annotation"})
"""Zotero's item types that are left out, from its database and from its exports."""

OUTSIDE_BRACKETS = r"(?![^()]{0,400}+\))"
"""After a comma in a pattern: "wing injury (diagnosis, surgery)" is one keyword."""

INDEXES = ("pmid:", "wos:", "scopus:", "openalex:")

_NO_PAPER_KINDS = (kinds.UNKNOWN, *kinds.PRIVATE)
_YEAR = re.compile(r"(?<!\d)(1\d{3}|20\d\d)(?:[01]\d[0-3]\d|\d\d)?(?!\d)")
_DAY = re.compile(r"(\d{4})[-./](\d\d?)[-./](\d\d?)")
_ISSN = re.compile(r"(?<![\d-])\d{4}-?\d{3}[\dXx](?![\d-])")
_ISBN = re.compile(r"(?<![\d-])(?:97[89][ -]?)?(?:\d[ -]?){9}[\dXx](?![\d-])")
_DASH = re.compile(r" ?[-‐‑‒–—−]+ ?")
_MAY_BE_PREPRINTS = frozenset({"", kinds.UNKNOWN, "manuscript", "report", "webpage"})
# What follows a space is a note, unless it ends the name of a file.
_WEB_LINK = re.compile(r"https?://(?:[^\s/]++/[^:\s]*+(?: [^:\s]++){1,4}(?<=\.pdf)$|\S+)", re.IGNORECASE)
_DOI_LINK = re.compile(r"(?:doi\.org|/doi(?:/\w+)?|rxiv\.org/content)/10\.", re.IGNORECASE)
_PATH = re.compile(r"://|^(?:file:|[A-Za-z]:[\\/]|[~.]*/\w)|\.(?:pdf|docx?|tex)$", re.IGNORECASE)
_MESSAGE = re.compile(r"\b(?:personal|private|pers\.)[ _](?:comm(?!unications)|corresp)", re.IGNORECASE)
_MESH_QUALIFIERS = re.compile(
    r"(?:/\*?(?:abnormalities|a[a-z]+ (?:&|and) (?:dosage|histology|derivatives|inhibitors)|adverse effects"
    r"|agonists|analysis|biosynthesis|blood(?: supply)?|cerebrospinal fluid|chemi[a-z ]+|classification"
    r"|complications|congenital|deficiency|diagnos[a-z ]+|(?:diet|drug) therapy|(?:drug|radiation) effects"
    r"|economics|education|[a-z]+ology|ethics|genetics|history|injuries|innervation|instrumentation"
    r"|(?:growth|isolation|legislation|organization|prevention|statistics|supply) (?:&|and) [a-z ]+|metabolism"
    r"|methods|mortality|nursing|pathogenicity|pharmacokinetics|poisoning|radio[a-z]+|rehabilitation|secondary"
    r"|secretion|standards|surgery|therap(?:y|eutic use)|toxicity|transmission|transplantation|trends"
    r"|ultra[a-z]+|urine|utilization|veterinary)\*?)++$|/[a-z, *]++\[[^\[\]]++]$"
)
_CITATION_KEY = re.compile(r"\bcitation key: ?(\S+)", re.IGNORECASE)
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
    if first.isdigit() and not last:
        return first
    pages = _DASH.sub("–", tidy(first)).strip("–")
    return pages if "–" in pages else "–".join(distinct([pages, last.strip("- ")]))


def keywords_in(text: str) -> list[str]:
    """Commas separate keywords only where no semicolon does, as in "Aged, 80 and over; Dogs"."""
    return re.split(";" if ";" in text else f",{OUTSIDE_BRACKETS}", text)


def tags(keywords: Iterable[str], from_database: bool = False) -> tuple[str, ...]:
    """A subject heading gives the same tag with and without its qualifiers and the star of a major one."""
    given = list(keywords)
    bare = [_MESH_QUALIFIERS.sub("", tag) if "/" in tag and not tag.islower() else tag for tag in given]
    return distinct((tag.strip("*/") for tag in bare) if from_database or bare != given else given)


def people(names: Iterable[Author]) -> tuple[Author, ...]:
    return tuple(filter(is_somebody, names))


def with_extra(record: Record, extra: str) -> Record:
    """Takes identifiers, citation key and status from Zotero's `extra`, or CSL's `note`, and none of its text."""
    doi, ids, categories = record.doi, list(record.ids), list(record.arxiv_categories)
    for label, value, category in _EXTRA.findall(extra):
        scheme = label.lower().partition(" ")[0]
        if scheme == "doi":
            doi = doi or identifiers.parse_doi(value)
        else:
            ids.append(identifiers.parse_labelled(f"{scheme}:{value}"))
            categories.append(category if scheme == "arxiv" else "")
    record = replace(record, doi=doi, ids=tuple(ids), arxiv_categories=distinct(categories))
    if not record.citation_key and (pinned := _CITATION_KEY.search(extra)):
        record = replace(record, citation_key=pinned[1])
    return _with_status(record, extra)


def finished(
    record: Record, where: str, links: Iterable[str] = (), remarks: str = "", genres: Iterable[str] = ()
) -> Entry:
    """The record with what its links and venue tell, or a problem if nothing in it names a paper.

    `remarks` are its notes, status and date as typed, and `genres` what it is called. Either may show that it is
    unpublished. Their words are not kept.
    """
    web_links = [found[0] for link in (record.url, *links) if (found := _WEB_LINK.match(link.strip()))]
    doi = record.doi or next(
        (identifiers.parse_doi(link) for link in web_links if _DOI_LINK.search(link)), ""
    )
    ids = {*record.ids, *map(identifiers.parse_labelled, web_links)}
    kind, venue = record.kind, "" if _PATH.search(record.venue) else record.venue
    if is_preprint_server(venue):
        # Google Scholar writes "arXiv preprint arXiv:1810.04805", and DBLP "CoRR, abs/1810.04805".
        if number := identifiers.parse_arxiv(venue):
            ids.add(number)
            venue = "arXiv"
        ids.add(identifiers.parse_arxiv(record.volume.removeprefix("abs/")))
        if kind not in kinds.PRIVATE or _is_on_a_server(doi, ids):
            kind = kinds.PREPRINT
    elif kind in _MAY_BE_PREPRINTS and not venue and _is_on_a_server(doi, ids):
        kind = kinds.PREPRINT
    ids.discard("")

    if not (record.title or record.authors or record.editors or doi or ids):
        return Problem(where, "It has no title, author or identifier.", record.key)
    record = screened.with_notes(record, remarks)
    url, isbn, issn = tidy(web_links[0]) if web_links else "", "", ""
    if record.isbn or record.issn:
        # RIS and EndNote have one field for both numbers, and Mendeley mixes them up.
        numbers = f"{record.isbn}; {record.issn}"
        isbn, issn = (" ".join(distinct(number.findall(numbers))) for number in (_ISBN, _ISSN))
    record = replace(
        record, doi=doi, ids=tuple(sorted(ids)), kind=kind, venue=venue, url=url, isbn=isbn, issn=issn
    )
    if venue and not kind and not published.is_registered(record):
        record = replace(record, kind=kinds.UNKNOWN)
    # An index has a long list of its own types, such as "Comparative Study".
    is_indexed = any(name.startswith(INDEXES) for name in ids)
    odd = [
        genre
        for genre in genres
        if published.says_unpublished(genre) or (not is_indexed and kinds.described(genre) in _NO_PAPER_KINDS)
    ]
    beside = f"{venue}\n{record.publisher}\n{record.volume}\n{record.pages}"
    return within_limits(_with_status(record, "\n".join([remarks, *odd]), beside), where)


def within_limits(record: Record, where: str) -> Entry:
    if len(record.title) > limits.TITLE_CHARACTERS:
        return Problem(where, f"Its title is longer than {limits.TITLE_CHARACTERS:,} characters.", record.key)
    return record


def _with_status(record: Record, remarks: str, beside: str = "") -> Record:
    """`beside` is what its other fields say, which is no remark unless it is known to be one."""
    if record.kind in kinds.PRIVATE:
        return record
    said = f"{remarks}\n{beside}"
    is_message = _MESSAGE.search(said)
    if not (is_message or published.says_unpublished(remarks) or published.says_unpublished(beside)):
        is_remarked = not (record.caution or published.is_bibliographic(remarks))
        return replace(record, caution=Caution.REMARK) if is_remarked else record
    if record.doi or published.is_registered(record) or published.is_printed(record):
        # The note may be out of date, so the entry is still cited as what it says it is.
        return replace(record, caution=Caution.UNPUBLISHED)
    return replace(record, kind="personal_communication" if is_message else "manuscript")


def _is_on_a_server(doi: str, ids: set[str]) -> bool:
    return is_preprint(Record(doi=doi, ids=tuple(ids)))
