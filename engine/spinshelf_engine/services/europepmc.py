"""Europe PMC: the abstracts and MeSH terms that OpenAlex lacks, and new preprints in biology and medicine."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from typing import Any

import msgspec

from spinshelf_engine.domain import identifiers, kinds
from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.text import distinct
from spinshelf_engine.parsing.markup import plain
from spinshelf_engine.parsing.names import is_somebody, name_from_parts
from spinshelf_engine.services.abilities import Feed, Supplement
from spinshelf_engine.services.replies import Params, Refused

_SERVERS = ("bioRxiv", "medRxiv")
_SERVER_DOIS = ("10.1101/", "10.64898/")
_BIOMEDICAL_SHARE = 0.5
"""PubMed also lists some journals of other fields, so a few PubMed ids do not make a library biomedical."""
_PAGE_SIZE = 1000
_PAGES_OF_NEWS = 4
_PLAIN_NAME = re.compile(r"pmid:\d+|doi:[\w./:;()<>\[\]-]{1,100}", re.ASCII)
_ANCILLARY = frozenset({"published erratum", "correction", "retraction of publication", "retraction notice"})
_PULLED = frozenset({"retracted publication", "preprint-withdrawal", "preprint-removal"})

Result = dict[str, Any]


def parse_page(body: bytes) -> tuple[list[Record], str]:
    """The records, and the mark of the next page."""
    reply = msgspec.json.decode(body, type=dict[str, Any])
    if reply.get("errCode"):
        raise Refused(f"Europe PMC refused the request (error {str(reply['errCode'])[:20]}).")
    results = reply.get("resultList")
    if not isinstance(results, dict):
        raise ValueError("no list of results")
    records = []
    for result in results.get("result") or ():
        with suppress(AttributeError, LookupError, TypeError, ValueError):
            records.append(_record(result))
    return [record for record in records if record.title], str(reply.get("nextCursorMark") or "")


def _record(result: Result) -> Record:
    def listed(name: str) -> list[Any]:
        return [item for item in (result.get(f"{name}List") or {}).get(name) or () if item]

    issue = result.get("journalInfo") or {}
    server = (result.get("bookOrReportDetails") or {}).get("publisher")
    people = (
        name_from_parts(
            person.get("lastName") or person.get("collectiveName") or "",
            person.get("firstName") or " ".join(person.get("initials") or ""),
        )
        for person in listed("author")
    )
    types = {name.lower() for name in listed("pubType")}
    free = (place["url"] for place in listed("fullTextUrl") if place.get("availabilityCode") in ("OA", "F"))
    return Record(
        key=f"{result['source']}/{result['id']}",
        title=plain(result.get("title") or "").removesuffix("."),
        kind=kinds.PREPRINT if result["source"] == "PPR" else "article-journal",
        authors=tuple(filter(is_somebody, people)),
        year=int(result["pubYear"]) if result.get("pubYear") else None,
        venue=plain((issue.get("journal") or {}).get("title") or server or ""),
        abstract=plain(re.sub(r"<h4>(.*?):?</h4>", r" \1: ", result.get("abstractText") or "")),
        volume=str(issue.get("volume") or ""),
        issue=str(issue.get("issue") or ""),
        pages=str(result.get("pageInfo") or "").replace("-", "–"),
        doi=identifiers.parse_doi(result.get("doi") or ""),
        ids=distinct([identifiers.parse_pmid(str(result.get("pmid") or ""))]),
        tags=distinct(
            [*(term["descriptorName"] for term in listed("meshHeading")), *map(plain, listed("keyword"))]
        ),
        retracted=bool(types & _PULLED),
        ancillary=bool(types & _ANCILLARY),
        open_access_url=next(free, ""),
    )


def _condition(name: str) -> str:
    scheme, _, value = name.partition(":")
    return f'DOI:"{value}"' if scheme == "doi" else f"EXT_ID:{value} AND SRC:MED"


class EuropePmc(Supplement, Feed):
    name = "Europe PMC"
    addresses = ("https://www.ebi.ac.uk/europepmc/webservices/rest",)
    variable = "SPINSHELF_EUROPEPMC_URL"
    sent = "Only if your library is mostly biomedical: DOIs and PubMed ids of papers in and around it."
    interval = 0.2
    attempts = 3
    schemes = ("doi:", "pmid:")
    batch_size = 25
    _takes_batches = True

    @classmethod
    def serves(cls, library: Sequence[Record]) -> bool:
        named = [record for record in library if identifiers.assigned(record)]
        biomedical = sum(
            bool(identifiers.value_of(record, "pmid")) or record.doi.startswith(_SERVER_DOIS)
            for record in named
        )
        return biomedical > _BIOMEDICAL_SHARE * len(named)

    def works(self, names: Sequence[str]) -> list[Record]:
        """Batches are not documented, so single requests stand in if one is refused."""
        conditions = [_condition(name) for name in names if _PLAIN_NAME.fullmatch(name)]
        if len(conditions) > 1 and self._takes_batches:
            with suppress(Refused):
                return self._search(" OR ".join(f"({c})" if " " in c else c for c in conditions), 100)[0]
            self._takes_batches = False
        return [record for condition in conditions for record in self._search(condition, 10)[0]]

    def new_papers(self, library: Sequence[Record], since: date) -> Iterator[list[Record]]:
        """By the day on which they were indexed, so that none is missed for being late."""
        for server in _SERVERS:
            query = (
                f'SRC:PPR AND PUBLISHER:"{server}" AND FIRST_IDATE:[{since} TO {self._clock.now().date()}]'
            )
            mark = "*"
            for _ in range(_PAGES_OF_NEWS):
                records, following = self._search(query, _PAGE_SIZE, mark)
                yield records
                if not records or following in ("", mark):
                    break
                mark = following
            else:
                self.stopped_at_cap = True

    def check(self) -> str:
        return f"It answered a search for one PubMed id, with {len(self.works(['pmid:13054692']))} found."

    def _search(self, query: str, size: int, mark: str = "*") -> tuple[list[Record], str]:
        params: Params = {"query": query, "format": "json", "resultType": "core", "pageSize": size}
        return self.get(f"{self.addresses_in_use()[0]}/search", {**params, "cursorMark": mark}, parse_page)
