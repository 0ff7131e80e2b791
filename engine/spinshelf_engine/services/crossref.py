"""Crossref: finds the DOI for a title at no cost, and knows DOIs that OpenAlex does not."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import msgspec

from spinshelf_engine.domain import identifiers
from spinshelf_engine.domain.records import Author, Record
from spinshelf_engine.domain.text import distinct, fold
from spinshelf_engine.parsing.markup import plain
from spinshelf_engine.parsing.names import is_somebody, name_from_parts
from spinshelf_engine.services.abilities import Catalogue, TitleFinder
from spinshelf_engine.services.replies import Params, Refused, Reply
from spinshelf_engine.services.web import T

_KINDS = {
    "book": "book",
    "book-chapter": "chapter",
    "dataset": "dataset",
    "dissertation": "thesis",
    "edited-book": "book",
    "journal-article": "article-journal",
    "monograph": "book",
    "posted-content": "article",
    "proceedings-article": "paper-conference",
    "report": "report",
}
_NAMED_AUTHORS = 6
_WORKS_OF_AUTHORS = 40
_NOTICES = frozenset({"correction", "corrigendum", "erratum", "expression_of_concern", "retraction"})
_PULLED = frozenset({"retraction", "withdrawal", "removal"})


class _Items(msgspec.Struct):
    items: list[Any]


class _Listing(msgspec.Struct):
    message: _Items


def parse_list(body: bytes) -> list[Record]:
    records = []
    for item in msgspec.json.decode(body, type=_Listing).message.items:
        with suppress(AttributeError, LookupError, TypeError, ValueError):
            records.append(item_to_record(item))
    return records


def _parse_links(body: bytes) -> dict[str, str]:
    links = {}
    for item in msgspec.json.decode(body, type=_Listing).message.items:
        with suppress(AttributeError, LookupError, TypeError):
            links[identifiers.of_doi(item["DOI"])] = identifiers.parse_doi(
                item["relation"]["is-preprint-of"][0]["id"]
            )
    return links


def item_to_record(item: dict[str, Any]) -> Record:
    def text(field: str) -> str:
        value = item.get(field) or ""
        return plain((value[0] or "") if isinstance(value, list) else str(value))

    def objects(field: str) -> list[dict[str, Any]]:
        return [found for found in item.get(field) or () if found]

    title, subtitle = text("title"), text("subtitle")
    dates = (item.get("issued") or {}).get("date-parts") or [[]]
    year = next(iter(dates[0] or ()), None)
    people = (
        name_from_parts(person.get("family") or person.get("name") or "", person.get("given") or "")
        for person in objects("author")
    )
    cited_by = item.get("is-referenced-by-count")
    return Record(
        key=item["DOI"].lower(),
        title=title if fold(subtitle) in fold(title) else f"{title}: {subtitle}",
        kind=_KINDS.get(text("type"), ""),
        authors=tuple(filter(is_somebody, people)),
        year=int(year) if year else None,
        venue=text("container-title"),
        abstract=text("abstract").removeprefix("Abstract "),
        volume=text("volume"),
        issue=text("issue"),
        pages=text("page").replace("-", "–"),
        publisher=text("publisher"),
        issn=text("ISSN"),
        doi=item["DOI"],
        references=distinct(
            identifiers.of_doi(cited["DOI"]) for cited in objects("reference") if cited.get("DOI")
        ),
        cited_by_count=None if cited_by is None else int(cited_by),
        retracted=any(update.get("type") in _PULLED for update in objects("updated-by")),
        # A publisher may record a correction against the corrected article itself.
        ancillary=text("type") in ("peer-review", "component")
        or any(
            u.get("type") in _NOTICES and str(u.get("DOI")).lower() != item["DOI"].lower()
            for u in objects("update-to")
        ),
    )


class Crossref(Catalogue, TitleFinder):
    name = "Crossref"
    addresses = ("https://api.crossref.org",)
    variable = "SPINSHELF_CROSSREF_URL"
    sent = (
        "Title, first author and year of your preprints, and of papers with no DOI or a doubtful one (with no title: "
        "journal, volume and page), if the entry proves that it is published; otherwise only authors and year. "
        "DOIs of preprints, and those that OpenAlex lacks."
    )
    interval = 1.0
    optional = False
    schemes = ("doi:",)
    links_versions = True
    _was_too_fast = False

    def titled(self, record: Record) -> list[Record]:
        first_author = record.authors[0].family if record.authors else ""
        what = record.title or f"{record.venue} {record.volume} {record.pages}"
        description = f"{what[:300]} {first_author[:100]} {record.year or ''}"
        return self._list({"query.bibliographic": " ".join(description.split()), "rows": 3}, parse_list)

    def written_by(self, authors: Sequence[Author], year: int) -> list[Record]:
        names = " ".join(author.name[:100] for author in authors[:_NAMED_AUTHORS])
        years = f"from-pub-date:{year - 1},until-pub-date:{year + 1}"
        return self._list({"query.author": names, "filter": years, "rows": _WORKS_OF_AUTHORS}, parse_list)

    def batch_of(self, name: str) -> str:
        """Crossref's filters have no way to escape a comma."""
        return "all" if "," not in name and len(name) <= 100 else ""

    def works(self, names: Sequence[str]) -> list[Record]:
        return self._list({"filter": ",".join(names), "rows": 100}, parse_list)

    def published_as(self, names: Sequence[str]) -> dict[str, str]:
        condition = ",".join(filter(self.batch_of, names))
        return self._list({"filter": condition, "rows": 100}, _parse_links) if condition else {}

    def check(self) -> str:
        params: Params = {"query.bibliographic": "the structure and analysis of data", "rows": 1}
        if not any(work.title for work in self._list(params, parse_list)):
            raise Refused("Crossref answered, but not with a work that has a title.")
        return "It found a work by its title."

    def _list(self, params: Params, parse: Callable[[bytes], T]) -> T:
        return self.get(f"{self.addresses_in_use()[0]}/works", params, parse)

    def _inspect(self, reply: Reply) -> None:
        """Takes the pace that the headers allow, until that proves too fast."""
        stated = "/".join(reply.headers.get(f"x-rate-limit-{name}", "") for name in ("limit", "interval"))
        if reply.status == 429:
            self._was_too_fast, self.interval = True, max(self.interval, Crossref.interval)
        elif not self._was_too_fast and (rate := re.fullmatch(r"([1-9]\d*)/(\d\d?)s", stated)):
            self.interval = int(rate[2]) / int(rate[1])
