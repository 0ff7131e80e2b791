"""A record from values under a format's own names. Tables, tagged text, XML and plain JSON all end here."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from spinshelf_engine.domain import identifiers, kinds
from spinshelf_engine.domain.records import Author, Record
from spinshelf_engine.domain.text import distinct, tidy
from spinshelf_engine.importers import fields, reference_lists
from spinshelf_engine.importers.citation_line import Place, place_in
from spinshelf_engine.importers.source import Entry
from spinshelf_engine.parsing.markup import plain, unstyled
from spinshelf_engine.parsing.names import parse_names

Names = Mapping[str, Sequence[str]]
"""For each field that this module asks for, what a format calls it, with the best name first."""

_MOST_TELLING = ("chapter", "article-journal", "thesis", "paper-conference", *kinds.PRIVATE)
_EDITED_KINDS = frozenset({"book", "chapter", "paper-conference", "entry-encyclopedia"})
_NOTICES = frozenset(
    {"erratum", "published erratum", "correction", "retraction", "retraction of publication"}
)
_RETRACTED = frozenset({"retracted", "retracted publication"})
_EMTREE_SUBHEADINGS = re.compile(r" \([a-z, ]{6,}+\)$")
_OVID_LABEL = re.compile(
    r"\.? \[(?:References|Review|Article|Report|Miscellaneous(?: Article)?|\d+ refs)]\.?"
)


def tags(**names: str) -> Names:
    """From names that hold no spaces, given with spaces between them."""
    return {field: spellings.lower().split() for field, spellings in names.items()}


class Values:
    def __init__(self, names: Names, given: Iterable[tuple[str, str]], has_markup: bool = False) -> None:
        self.names = names
        self.in_order = [(name, text) for name, text in given if text and not text.isspace()]
        self.text = plain if has_markup else unstyled
        self._by_name: defaultdict[str, list[str]] = defaultdict(list)
        for name, text in self.in_order:
            self._by_name[name].append(text)

    def given(self, *wanted: str) -> list[str]:
        """The names under which these fields have values, the best first."""
        return [name for field in wanted for name in self.names.get(field, ()) if name in self._by_name]

    def groups(self, *wanted: str) -> list[list[str]]:
        return [self._by_name[name] for name in self.given(*wanted)]

    def every(self, *wanted: str) -> list[str]:
        return [text for group in self.groups(*wanted) for text in group]

    def best(self, *wanted: str) -> list[str]:
        return next(iter(self.groups(*wanted)), [])

    def first(self, *wanted: str) -> str:
        return next(map(tidy, self.best(*wanted)), "")


def whole(organisation: str) -> str:
    """A name marked as RIS and EndNote mark one that must not be divided."""
    return organisation.replace(",", ",,") + ","


def record(values: Values, where: str) -> Entry:
    first, every, text = values.first, values.every, values.text
    database = " ".join(every("database")).lower()
    place = place_in(first("citation"))
    doi = next(filter(None, map(identifiers.parse_doi, every("doi"))), "")
    ids = _ids(values, database)
    types = [
        [tidy(name) for text in group for name in re.split("[;|]", text)] for group in values.groups("type")
    ]
    described = {name.lower() for group in types for name in group}
    kind = _kind(values, types, place, doi, ids)
    title = first("title", "book")
    dates = every("year")
    built = Record(
        key=first("key"),
        title=text(_OVID_LABEL.sub("", title) if "ovid" in database else title),
        kind=kind,
        authors=_people(values, "authors", "group_authors"),
        # Elsewhere it may hold anything: Ovid fills it with the authors that an article cites.
        editors=_people(values, "editors")
        or (_people(values, "second_authors") if kind in _EDITED_KINDS else ()),
        year=next(filter(None, map(fields.year_in, dates)), place.year),
        venue=text(_venue(values, kind, place)),
        abstract=plain(" ".join(distinct(values.best("abstract")))),
        volume=first("volume") or place.volume,
        issue=next((issue for issue in map(tidy, every("issue")) if ":" not in issue), place.issue),
        pages=fields.page_range(first("pages") or place.pages or first("article_number"), first("last_page")),
        publisher=text(first("publisher")),
        isbn="; ".join(number for number in every("numbers") if "/" not in number),
        doi=doi,
        ids=ids,
        tags=_tags(values, database),
        references=_references(values, database),
        retracted=bool(described & _RETRACTED) or first("retracted").lower() == "true",
        ancillary=bool(described & _NOTICES),
        collections=distinct(every("collections")),
        added=fields.day_in(first("added")),
    )
    if extra := "\n".join(every("extra")):
        built = fields.with_extra(built, extra)
    links = [link for text in every("links") for link in re.split(r"[;,]? +(?=http)|[|\n]", text)]
    return fields.finished(built, where, links, "\n".join([*every("notes"), *dates]), sorted(described))


def _kind(values: Values, types: list[list[str]], place: Place, doi: str, ids: tuple[str, ...]) -> str:
    # In a researcher's own table, a "Source" may be a colleague or a notebook.
    is_from_a_database = doi or ids or place.volume or values.given("database", "of_a_database")
    if values.given("book") and not values.given("venue", "short_venue"):
        implied = "chapter" if values.given("title") else "book"
    elif values.given("venue", "short_venue") or (place.venue and is_from_a_database):
        implied = "article-journal"
    else:
        implied = "paper-conference" if values.given("conference") else ""
    if not types:
        return implied
    described = [[kinds.described(name) for name in group] for group in types]
    if any(kinds.PREPRINT in group for group in described):
        return kinds.PREPRINT
    known = ([kind for kind in group if kind not in ("", kinds.UNKNOWN)] for group in described)
    named = next(filter(None, known), [kinds.UNKNOWN if any(map(any, described)) else ""])
    kind = next((kind for kind in _MOST_TELLING if kind in named), named[0])
    # To an index of journals, a letter is one to the editor, and a type may be the design of a study.
    is_indexed = any(name.startswith(fields.INDEXES) for name in ids) or (
        doi and types[0][0].lower() == "letter"
    )
    is_loose = kind in (kinds.UNKNOWN, "article-journal", "personal_communication", "interview")
    return (implied or kind) if is_indexed and is_loose else kind


def _venue(values: Values, kind: str, place: Place) -> str:
    # Without a title of its own, the record is the book.
    book = ("book",) if values.given("title") else ()
    if kind == "chapter":
        return values.first(*book, "venue", "short_venue") or place.venue
    conference = ("conference",) if kind == "paper-conference" else ()
    return values.first("venue", *book, *conference, "short_venue") or place.venue


def _people(values: Values, field: str, organisations: str = "") -> tuple[Author, ...]:
    person, bodies = values.given(field)[:1], values.given(organisations)
    found: list[Author] = []
    for name, given in values.in_order if person or bodies else ():
        if name in bodies:
            found += map(Author, distinct(unstyled(given).split(";")))
        elif name in person:
            text = unstyled(given)
            if ",," in text or (text.endswith(",") and text.count(",") == 1):
                found.append(Author(text.removesuffix(",").replace(",,", ",")))
            else:
                found += parse_names(text, commas_invert=True)
    return fields.people(found)


def _ids(values: Values, database: str) -> tuple[str, ...]:
    pmids = values.every("pmid")
    # A bare number is a PMID only where the database that wrote the record says so.
    if "scopus" in database:
        pmids += values.every("pmid_in_scopus")
    elif re.search("pubmed|nlm|medline", database) and "embase" not in database:
        pmids += values.every("accession")
    labelled = values.every("ids", "accession")
    return distinct(
        [
            *(
                identifiers.parse_labelled(text.strip()) or identifiers.parse_catalogued(text)
                for text in labelled
            ),
            *(identifiers.parse_pmid(text.partition("[")[0]) for text in pmids),
            *map(identifiers.parse_arxiv, values.every("arxiv")),
        ]
    )


def _tags(values: Values, database: str) -> tuple[str, ...]:
    def listed(field: str) -> list[str]:
        # Where a tag is repeated for each keyword, a semicolon is part of one.
        groups = (list(map(unstyled, group)) for group in values.groups(field))
        lists = (re.split("[;；]", group[0]) if len(group) == 1 else group for group in groups)
        return [keyword.strip() for keywords in lists for keyword in keywords]

    headings = [heading.partition("/")[0] for heading in listed("headings")]
    keywords = listed("keywords")
    if "embase" in database or values.given("of_embase"):
        keywords = [_EMTREE_SUBHEADINGS.sub("", keyword) for keyword in keywords]
    return fields.tags(
        [*headings, *keywords, *listed("tags")], bool(database or headings or values.given("pmid"))
    )


def _references(values: Values, database: str) -> tuple[str, ...]:
    for note in values.every("notes"):
        if (
            note.startswith("References: ")
            and "scopus" in " ".join([database, *values.every("links")]).lower()
        ):
            return reference_lists.from_scopus(note.removeprefix("References: "))
    return reference_lists.cited(listed) if (listed := values.best("references")) else ()
