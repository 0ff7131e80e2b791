"""Whether a record shows that its work is published. Nothing else may leave the machine, so doubt says no."""

import re

from spinshelf_engine.domain import identifiers, kinds
from spinshelf_engine.domain.records import Record
from spinshelf_engine.identity.same_paper import is_preprint, is_preprint_server

_REGISTRIES = ("doi:", "pmid:", "pmcid:", "arxiv:", "openalex:", "wos:", "scopus:")

_IN_A_VENUE = frozenset(
    {"article-journal", "article-magazine", "article-newspaper", "paper-conference", "review", "review-book"}
)
_IN_A_BOOK = frozenset({"book", "chapter", "entry-dictionary", "entry-encyclopedia"})
_NOT_YET = re.compile(
    r"\b(?:in[ -]?prep(?:aration|\b)|submitted|(?:in|under|for)[ -](?:re)?submission|to be (?:submitted|published)"
    r"|(?:in|under)[ -](?:peer[ -])?(?:review|revision|consideration)\b(?! of)|revise (?:and|&) resubmit"
    r"|unpubl(?:ished|\b)"
    r"|not (?:yet )?published|draft\b|manuscript\b(?! (?:studies|research|cultures?))|confidential\b|embargoed|mimeo"
    r"|(?:personal|private|pers\.) (?:comm(?!unications)|corresp)"
    r"|internal (?:report|memo|note|document|use)|work in progress\b"
    r"|in[ -]?press\b|to appear|forthcoming|accepted\b"
    r"|in vorbereitung|eingereicht|unveröffentlicht|en pr[ée]paration|soumis|en preparaci[oó]n|in[ée]dito?\b)",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(r"\W*(?:x+|0+|tb[acd]|todo|n/?a|none|unknown|\?+)?\W*", re.IGNORECASE)


def says_unpublished(text: str) -> bool:
    """For a venue, a status or a note such as "In preparation" or "submitted to Nature"."""
    return bool(_NOT_YET.search(text))


def is_registered(record: Record) -> bool:
    """Whether a public registry has given it an identifier. A draft may bear a DOI that is only reserved."""
    names = [name for name in identifiers.assigned(record) if name.startswith(_REGISTRIES)]
    if any(name.startswith("arxiv:") for name in names) or (record.doi and is_preprint(record)):
        return True
    return bool(names) and record.kind not in kinds.PRIVATE


def is_printed(record: Record) -> bool:
    """Whether it has a place in print, which no draft has."""
    return is_published(record) and any(map(_is_given, (record.volume, record.pages, record.isbn)))


def is_published(record: Record) -> bool:
    if is_registered(record):
        return True
    if any(
        map(says_unpublished, (record.venue, record.publisher, record.volume, record.issue, record.pages))
    ):
        return False
    if record.kind == kinds.PREPRINT:
        return is_preprint_server(record.venue or record.publisher)
    if record.kind in _IN_A_BOOK:
        return _is_given(record.isbn) or (bool(record.year) and _is_given(record.publisher or record.venue))
    return record.kind in _IN_A_VENUE and bool(record.year) and _is_given(record.venue)


def _is_given(text: str) -> bool:
    return not _PLACEHOLDER.fullmatch(text)
