"""One paper as a line of a reference list, in the manner of APA 7."""

import re
from collections.abc import Sequence

from spinshelf_engine.domain import identifiers
from spinshelf_engine.domain.records import Author, Record

_MOST_NAMES = 20


def citation(record: Record) -> str:
    """Plain text, with whatever is unknown left out."""
    people = _names(record.authors or record.editors)
    if record.editors and not record.authors:
        people += " (Ed.)" if len(record.editors) == 1 else " (Eds.)"
    date = f"({record.year or 'n.d.'})"
    opening = [people, date, record.title] if people else [record.title, date]
    sentences = [_sentence(part) for part in (*opening, _place(record)) if part]
    return " ".join([*sentences, link(record)]).strip()


def _names(people: Sequence[Author]) -> str:
    names = [f"{person.family}, {_initials(person.given)}".removesuffix(", ") for person in people]
    if len(names) > _MOST_NAMES:
        return f"{', '.join(names[: _MOST_NAMES - 1])}, … {names[-1]}"
    return f"{', '.join(names[:-1])}, & {names[-1]}" if len(names) > 1 else "".join(names)


def _initials(given: str) -> str:
    if given.isalpha() and given.isupper() and len(given) <= 3:
        given = " ".join(given)
    names = re.split(r"\s+|\.(?!-)", given)
    return " ".join("-".join(f"{part[0]}." for part in name.split("-") if part) for name in names if name)


def _place(record: Record) -> str:
    if not record.venue:
        return record.publisher
    volume = record.volume + (f"({record.issue})" if record.issue else "")
    return ", ".join(filter(None, [record.venue, volume, record.pages]))


def link(record: Record) -> str:
    if record.doi:
        return identifiers.doi_link(record.doi)
    arxiv = identifiers.value_of(record, "arxiv")
    return f"https://arxiv.org/abs/{arxiv}" if arxiv else record.url


def _sentence(text: str) -> str:
    return text if text.endswith((".", "?", "!")) else f"{text}."
