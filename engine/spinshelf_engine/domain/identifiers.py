"""Identifiers: "scheme:value" strings that name a paper, in `Record.ids` and `Record.references`."""

import re
from urllib.parse import quote, unquote

from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.text import romanised, title_key

LOCAL = "local:"
"""The scheme of an id such as "p17", which means something only inside its own file."""

_DOI = re.compile(r"(?<![\d.])10\.\d{4,9}(?:\.\d+){0,3}/[^\s\"]+")
# What publishers' addresses put after a DOI. Mendeley and people copy it along.
_WEB_TAIL = re.compile(
    r"(?:/(?:asset|suppl_file|cite|figures|tables|metrics|attachment|full-?text(?:\.\w+)?|mediaobjects)(?:/.*)?"
    r"|/(?:abstract|full|e?pdf|meta|bibtex|html?|xml|summary|references|epub|-/dc\w+(?:/.*)?)/?"
    r"|\.(?:full|abstract|short|long|full-text)(?:\.pdf(?:\+html)?)?|\.pdf|[?&;]\w+=.*|#[a-z].*)$",
    re.IGNORECASE,
)
_PREPRINT_VERSION = re.compile(r"(10\.(?:1101|64898)/[\d.]+)v\d+", re.IGNORECASE)
# Oxford's addresses go on with the article's number and title.
_OXFORD_TAIL = re.compile(r"(10\.1093/[a-z]+/[a-z]+\d+)/\d{5,}(?:/.*)?", re.IGNORECASE)
_ARXIV_NUMBER = r"(\d\d[01]\d\.\d{4,5}|[a-z]{2,8}(?:-[a-z]{2,3})?(?:\.[a-z]{2})?/\d\d[01]\d{4})(?:v\d+)?"
_BARE_ARXIV = re.compile(_ARXIV_NUMBER + r"(?: ?\[[\w.-]+\])?")
_NAMED_ARXIV = re.compile(r"arxiv(?:\.org/(?:abs|pdf|html)/|[:. ] ?)" + _ARXIV_NUMBER + r"(?!\d)")
_PMID = re.compile(
    r"(?:pmid:? ?|pubmed:? ?|medline:|(?:https?://)?(?:www\.)?(?:pubmed\.)?ncbi\.nlm\.nih\.gov/(?:pubmed/)?)?"
    r"0*([1-9]\d{0,8})/?"
)
_OPENALEX = re.compile(r"(?:openalex:|(?:https?://)?(?:api\.)?openalex\.org/(?:works/)?)?w(\d+)")
_WOS = re.compile(r"(?:wos|isi):([a-z0-9]{15})")
_SCOPUS = re.compile(r"(?:2-s2\.0-|scopus(?:_id)?:)(\d+)")
_CATALOGUED = re.compile(r"(?P<lens>\d{3}(?:-\d{3}){3}-\d\d[\dX])|(?P<dimensions>pub\.\d{10})")
_CLOSERS = {")": "(", "]": "[", "}": "{", ">": "<"}
_GLOBAL_LENGTH = 12
_LONGEST_DOI = 500


def parse_doi(text: str) -> str:
    """The first DOI in a field, link or sentence, bare and in its own letter case; "" if there is none."""
    if "://" in text or "%2" in text:
        text = unquote(re.sub(r"[?#]\S+", "", text) if "://" in text else text)
    found = _DOI.search(text.replace("\\", "").replace("{", "").replace("}", ""))
    if not found:
        return ""
    doi = found[0].rstrip(".,;'")
    # A DOI may end in a bracket of its own, but not in one that closes the sentence around it.
    if doi[-1] in _CLOSERS and doi.count(doi[-1]) > doi.count(_CLOSERS[doi[-1]]):
        doi = doi[:-1].rstrip(".,;'")
    prefix, _, suffix = doi.partition("/")
    suffix, has_tail = suffix[:_LONGEST_DOI], 1
    while has_tail:
        suffix, has_tail = _WEB_TAIL.subn("", suffix)
    doi = f"{prefix}/{suffix}"
    bare = _PREPRINT_VERSION.fullmatch(doi) or _OXFORD_TAIL.fullmatch(doi)
    return bare[1] if bare else doi if doi.partition("/")[2] else ""


def parse_arxiv(text: str) -> str:
    """Gives "arxiv:1810.04805" for a bare number, or a label, link or DOI in the text; else ""."""
    text = text.strip().lower()
    found = _BARE_ARXIV.fullmatch(text) or _NAMED_ARXIV.search(text)
    # The subject class in "math.GT/0309136" is no part of the number.
    return "arxiv:" + re.sub(r"\.[a-z]{2}/", "/", found[1]) if found else ""


def parse_pmid(text: str) -> str:
    """Gives "pmid:123" for a bare number, a labelled one or a PubMed link; else ""."""
    found = _PMID.fullmatch(text.strip().lower())
    return f"pmid:{found[1]}" if found else ""


def parse_openalex(text: str) -> str:
    """Gives "openalex:W123" for a work's id or link; else ""."""
    found = _OPENALEX.fullmatch(text.strip().lower())
    return f"openalex:W{found[1]}" if found else ""


def parse_wos(text: str) -> str:
    """Gives "wos:000169205600003" for a Web of Science accession number; else ""."""
    found = _WOS.fullmatch(text.strip().lower())
    return f"wos:{found[1]}" if found else ""


def parse_scopus(text: str) -> str:
    """Gives "scopus:85012345678" for a Scopus EID, alone or in a link; else ""."""
    found = _SCOPUS.search(text.lower())
    return f"scopus:{found[1]}" if found else ""


def parse_catalogued(text: str) -> str:
    """Gives "lens:…" or "dimensions:…" for the ids by which those databases name cited works; else ""."""
    found = _CATALOGUED.fullmatch(text.strip())
    return f"{found.lastgroup}:{found[0]}" if found else ""


def parse_labelled(text: str) -> str:
    """The identifier in a link, or in text that names its scheme, such as "PMID: 123"; else "". No DOIs."""
    if ":" not in text and "/" not in text:
        return parse_scopus(text)
    for parse in (parse_wos, parse_openalex, parse_arxiv, parse_pmid, parse_scopus):
        if identifier := parse(text):
            return identifier
    return ""


def value_of(record: Record, scheme: str) -> str:
    """The record's identifier of one scheme without its label, such as "123" for "pmid"; else ""."""
    label = f"{scheme}:"
    return next((name.removeprefix(label) for name in record.ids if name.startswith(label)), "")


def doi_link(doi: str) -> str:
    return f"https://doi.org/{quote(doi, safe='/:;()')}"


def of_pool_id(raw: str | int) -> str:
    """The identifier for a pool file's `id`, or for one of its `references`."""
    text = str(raw).strip()
    if ":" not in text and "/" not in text:
        # "W12" or "17" may be anybody's numbering; no real OpenAlex id is that short.
        known = len(text) > 7 and (parse_openalex(text) or parse_arxiv(text) or parse_scopus(text))
        return known or (f"id:{text}" if len(text) >= _GLOBAL_LENGTH else LOCAL + text)
    if "10." in text and (doi := parse_doi(text)):
        return of_doi(doi)
    return parse_labelled(text) or f"id:{text}"


def of_doi(doi: str) -> str:
    """The identifier for a bare DOI. An arXiv DOI gives "arxiv:", so that one preprint has one name."""
    doi = doi.lower()
    preprint = doi.removeprefix("10.48550/arxiv.")
    return f"doi:{doi}" if preprint == doi else f"arxiv:{preprint}"


def of_place(family: str, year: int, volume: str, pages: str) -> str:
    """How a printed reference list names a paper: first author, year, volume and first page."""
    surname, first_page = romanised(family).rpartition(" ")[2], romanised(pages).partition(" ")[0]
    return f"place:{surname}|{year}|{romanised(volume)}|{first_page}"


def of_title(title: str, year: int) -> str:
    return f"title:{title_key(title)}|{year}"


def assigned(record: Record) -> tuple[str, ...]:
    """The identifiers that a registry or the source gave to this paper."""
    return tuple(dict.fromkeys((of_doi(record.doi), *record.ids))) if record.doi else record.ids


def citable_as(record: Record) -> list[str]:
    """Every identifier by which a reference list may name this paper."""
    names = list(assigned(record))
    if record.year and record.title:
        names.append(of_title(record.title, record.year))
    if record.year and record.authors and record.volume and record.pages:
        names.append(of_place(record.authors[0].family, record.year, record.volume, record.pages))
    return names
