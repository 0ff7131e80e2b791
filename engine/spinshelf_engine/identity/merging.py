"""Several records of one paper, made one."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from msgspec.structs import asdict, replace

from spinshelf_engine.domain import identifiers
from spinshelf_engine.domain.records import Author, Record, Role
from spinshelf_engine.domain.sources import Statement
from spinshelf_engine.domain.text import fold, romanised
from spinshelf_engine.identity.likeness import is_online_first, surname
from spinshelf_engine.identity.same_paper import is_preprint

_PRIVATE: dict[str, Any] = {
    "citation_key": "",
    "collections": (),
    "added": "",
    "mine": False,
    "annotations": 0,
    "last_read": "",
    "zotero_link": "",
    "zotero_pdf_link": "",
    "file": "",
    "retraction_hidden": False,
}
_JOINED = ("ids", "references", "collections", "topic_ids", "arxiv_categories", "related")

_OF_THE_VERSION = (
    "kind",
    "year",
    "venue",
    "venue_id",
    "volume",
    "issue",
    "pages",
    "publisher",
    "isbn",
    "issn",
)
"""Filled from a preprint and its published version together, these would cite a paper that does not exist."""


def without_private(record: Record) -> Record:
    """The record without what only its library knows."""
    return replace(record, **_PRIVATE)


def as_shown(statements: Sequence[Statement]) -> Record:
    """The user's own fields, with other sources filling the gaps."""
    in_order = _in_order(statements, own_first=True)
    record = _merged([s.record if s.role is Role.LIBRARY else without_private(s.record) for s in in_order])
    return replace(record, retracted=False) if record.retraction_hidden else record


def as_published(statements: Sequence[Statement]) -> Record:
    """The paper as the world knows it, which is how the graph holds it.

    The user's tags are left out: with them, a library paper that is held out for learning would be
    found by tags that no candidate can have.
    """
    return _merged(
        [
            replace(s.record, **_PRIVATE, tags=() if s.role is Role.LIBRARY else s.record.tags)
            for s in _in_order(statements, own_first=False)
        ]
    )


def as_public(statements: Sequence[Statement]) -> Record:
    """The paper as the user sees it, without their tags or anything else that only their library knows."""
    return replace(without_private(as_shown(statements)), tags=as_published(statements).tags)


def as_judged(statements: Sequence[Statement]) -> Statement:
    """The record whose title the user saw when they first worked on the paper."""
    return min(statements, key=lambda s: (s.late, s.role is not Role.LIBRARY, _precedence(s)))


def _precedence(statement: Statement) -> tuple[bool, bool, bool, int]:
    """The published version comes first, and the printed one before the one that was online first."""
    record = statement.record
    return is_preprint(record), statement.role is Role.COLLEAGUE, is_online_first(record), statement.id


def _in_order(statements: Sequence[Statement], *, own_first: bool) -> Sequence[Statement]:
    """What was guessed from a PDF comes last, whoever owns it, so that it only fills gaps."""
    if len(statements) == 1:
        return statements
    return sorted(
        statements,
        key=lambda s: (s.record.is_from_a_pdf, (s.role is Role.LIBRARY) != own_first, _precedence(s)),
    )


def _merged(records: Sequence[Record]) -> Record:
    first = records[0]
    if len(records) == 1:
        return first
    fields, of_the_version = _filled(records), _filled(_of_the_leading_version(records))
    for name in _OF_THE_VERSION:
        fields[name] = of_the_version[name]
    for name in _JOINED:
        fields[name] = tuple(dict.fromkeys([item for record in records for item in getattr(record, name)]))
    other_dois = [
        identifiers.of_doi(r.doi) for r in records if r.doi.lower() not in ("", fields["doi"].lower())
    ]
    fields["ids"] = tuple(dict.fromkeys([*fields["ids"], *other_dois]))
    fields["tags"] = distinct_tags(tag for record in records for tag in record.tags)
    fields["authors"] = _with_keys(fields["authors"], records)
    fields["added"] = min((record.added for record in records if record.added), default="")
    return Record(**fields)


def _filled(records: Sequence[Record]) -> dict[str, Any]:
    """Each field from the first record that has it."""
    fields = asdict(records[0])
    for record in records[1:]:
        fields = {name: value or getattr(record, name) or value for name, value in fields.items()}
    return fields


def _of_the_leading_version(records: Sequence[Record]) -> list[Record]:
    """The records of the version that the first names. One with no venue or DOI names none."""
    telling = [record for record in records if record.venue or record.doi]
    return [r for r in records if not (r.venue or r.doi) or is_preprint(r) == is_preprint(telling[0])]


def distinct_tags(tags: Iterable[str]) -> tuple[str, ...]:
    spellings: dict[str, str] = {}
    for tag in dict.fromkeys(tags):
        spellings.setdefault(fold(tag) or tag, tag)
    return tuple(spellings.values())


def _with_keys(authors: tuple[Author, ...], records: Sequence[Record]) -> tuple[Author, ...]:
    """Gives each author the identity that another record has for the same name, if only one fits."""
    keys: dict[tuple[str, str], set[str]] = {}
    for record in records:
        for author in record.authors:
            if author.key:
                keys.setdefault(_short_name(author), set()).add(author.key)
    if not keys:
        return authors
    fitting = ((author, keys.get(_short_name(author), set())) for author in authors)
    return tuple(replace(a, key=min(found)) if len(found) == 1 and not a.key else a for a, found in fitting)


@lru_cache(maxsize=1 << 15)
def _short_name(author: Author) -> tuple[str, str]:
    return surname(author), romanised(author.given)[:1]
