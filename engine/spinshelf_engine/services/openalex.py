"""OpenAlex: metadata and citations for the library, and the candidates around it."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import timedelta
from functools import cached_property
from typing import Any, NamedTuple
from urllib.parse import quote

import msgspec
import requests

from spinshelf_engine.domain import identifiers
from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.online import Ending
from spinshelf_engine.domain.records import Record
from spinshelf_engine.parsing.openalex import work_to_record
from spinshelf_engine.services import keys
from spinshelf_engine.services.web import Params, Refused, Reply, Service, Unavailable

PAGE_SIZE = 100
MOST_PAGES = 100
DOIS_PER_CALL = 50
MOST_TOPICS = 10
NEWEST = "publication_date:desc"
MOST_CITED = "cited_by_count:desc"

FIELDS = (
    "id,doi,ids,title,type,publication_year,biblio,authorships,primary_location,best_oa_location,"
    "abstract_inverted_index,referenced_works,topics,keywords,mesh,cited_by_count,is_retracted"
)
_FILTERS = {"doi": "doi", "pmid": "ids.pmid", "openalex": "ids.openalex"}
_PLAIN_VALUE = re.compile(r"[\w./:;()<>\[\]-]{1,100}", re.ASCII)
"""What can stand in a filter without being read as an operator, and without making the URL too long."""


class Page(NamedTuple):
    works: list[Record]
    is_last: bool


class _Listing(msgspec.Struct):
    results: list[Any]


def parse_work(body: bytes) -> Record:
    try:
        return work_to_record(msgspec.json.decode(body))
    except InputError as error:
        raise ValueError(error) from error


def parse_page(body: bytes) -> Page:
    results = msgspec.json.decode(body, type=_Listing).results
    works = []
    for result in results:
        with suppress(InputError):
            works.append(work_to_record(result))
    return Page(works, len(results) < PAGE_SIZE)


def known_as(record: Record) -> list[str]:
    """The record's identifiers that OpenAlex can look up, the surest first."""
    names = identifiers.assigned(record)
    schemes = ("openalex:", "doi:", "pmid:", "arxiv:")
    return [name for scheme in schemes for name in names if name.startswith(scheme)]


def filter_for(identifier: str) -> str:
    """The filter that finds such identifiers in bulk; "" if this one must be looked up alone."""
    scheme, value = _spelled(identifier)
    return _FILTERS[scheme] if _PLAIN_VALUE.fullmatch(value) else ""


def any_of(name: str, values: Iterable[str]) -> str:
    """A filter. Ids come from files too, so one that would change its meaning is left out."""
    return f"{name}:" + "|".join(value for value in values if _PLAIN_VALUE.fullmatch(value))


def _spelled(identifier: str) -> tuple[str, str]:
    scheme, _, value = identifier.partition(":")
    return ("doi", f"10.48550/arxiv.{value}") if scheme == "arxiv" else (scheme, value)


class OpenAlex(Service):
    name = "OpenAlex"
    addresses = ("https://api.openalex.org",)
    variable = "SPINSHELF_OPENALEX_URL"
    sent = (
        "DOIs, PubMed ids and arXiv ids of your papers; titles of those found in no other way; OpenAlex's "
        "own ids of papers, authors, venues and subjects in and around your library; any key that you set."
    )
    interval = 0.11
    credits = 0
    credits_left: int | None = None
    _selects_fields = True

    def work(self, identifier: str) -> Record | None:
        """One work. This costs nothing, and is answered even when the budget is spent."""
        scheme, value = _spelled(identifier)
        name = value if scheme == "openalex" else f"{scheme}:{value}"
        # With its slashes left in, a DOI that holds "/../" would name another path.
        url = self._url("/" + quote(name, safe=":" if "/." in name else ":/"))
        try:
            return self.get(url, self._select(), parse_work, if_missing=lambda: None)
        except Refused as refusal:
            self._drop_select_or_raise(refusal)
            return self.work(identifier)

    def works(self, names: Sequence[str]) -> list[Record]:
        """Those that one filter finds, in any order. All the identifiers have the same `filter_for`."""
        return self.page(any_of(filter_for(names[0]), (_spelled(name)[1] for name in names))).works

    def page(self, condition: str, sort: str = "", number: int = 1) -> Page:
        """Pages by number, because a cursor needs a key."""
        params: Params = {"filter": condition, "per_page": PAGE_SIZE, "page": number}
        return self._list({**params, "sort": sort} if sort else params)

    def titled(self, title: str) -> list[Record]:
        """A search, at ten times the price of a page."""
        # In lower case and without punctuation, no word is an operator.
        words = " ".join(re.findall(r"[^\W_]+", title.lower())[:30])
        return self._list({"filter": f"title.search:{words}", "per_page": 10}).works if words else []

    def check(self) -> str:
        params: Params = {"filter": "type:article", "sort": MOST_CITED, "per_page": 1, "page": 1}
        page = self.get(self._url(), {**params, **self._select()}, parse_page, attempts=1)
        if not any(work.title and work.year for work in page.works):
            raise Refused("OpenAlex answered, but not with a work that has a title and a year.")
        left = "" if self.credits_left is None else f"; {self.credits_left:,} credits are left today"
        return f"It listed a work, {'with' if self._key else 'without'} a key{left}."

    def is_up(self) -> bool:
        """Tells one query that keeps failing from an outage."""
        try:
            self.get(self._url("/W2741809807"), {}, bytes, if_missing=bytes, attempts=1)
        except (Refused, Unavailable):
            return False
        return True

    @cached_property
    def _key(self) -> str:
        return keys.find()[1]

    def _url(self, path: str = "") -> str:
        return f"{self.addresses_in_use()[0]}/works{path}"

    def _list(self, params: Params) -> Page:
        try:
            return self.get(self._url(), {**params, **self._select()}, parse_page)
        except Refused as refusal:
            self._drop_select_or_raise(refusal)
            return self._list(params)

    def _select(self) -> Params:
        return {"select": FIELDS} if self._selects_fields else {}

    def _drop_select_or_raise(self, refusal: Refused) -> None:
        """Should a field be renamed, whole works cost only bandwidth."""
        if not (self._selects_fields and "select" in str(refusal)):
            raise refusal
        self._selects_fields = False

    def _sign(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        if self._key:
            if not keys.is_well_formed(self._key):
                raise Unavailable(f"{keys.VARIABLE} does not hold a key. Correct or unset it.", Ending.KEY)
            request.headers["Authorization"] = f"Bearer {self._key}"
        return request

    def _complaint(self, reply: Reply) -> str:
        complaint = super()._complaint(reply)
        return complaint.replace(self._key, "[key]") if self._key else complaint

    def _inspect(self, reply: Reply) -> None:
        used, left = (reply.headers.get(f"X-RateLimit-{name}", "") for name in ("Credits-Used", "Remaining"))
        if reply.status == 200:
            self.credits += int(used) if used.isdecimal() else 0
            self.credits_left = int(left) if left.isdecimal() else None
            return
        details = reply.details()
        said = f"{details.get('error')} {details.get('message')} {details.get('reason')}"
        if "Plan upgrade required" in said:
            raise Refused("OpenAlex keeps this kind of request for paid plans.")
        if reply.status == 403 and "key_not_activated" in said:
            raise Unavailable("Confirm the e-mail from OpenAlex to activate your key.", Ending.KEY)
        if reply.status == 401:
            cause = (
                "did not accept your key. Replace or remove it" if self._key else "asks for a key. Set one"
            )
            raise Unavailable(f"OpenAlex {cause}, then try again.", Ending.KEY)
        wait = self._retry_after(reply)
        if reply.status == 429 and ("daily_budget" in said or self._is_long(wait)):
            raise self._spent(wait)

    def _spent(self, wait: timedelta) -> Unavailable:
        now = self._clock.now()
        midnight = now.replace(hour=0, minute=0, second=0, microsecond=0) + timedelta(days=1)
        until = now + wait if wait else midnight
        advice = (
            "" if self._key else " A free OpenAlex key gives you ten times as much, and it is not shared."
        )
        message = (
            f"OpenAlex's budget is spent. Fetch again after {until.astimezone():%H:%M} to go on.{advice}"
        )
        return Unavailable(message, Ending.BUDGET, until)
