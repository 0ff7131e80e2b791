"""OpenAlex: metadata and citations for the library, and the candidates around it."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import timedelta
from functools import cached_property
from typing import Any
from urllib.parse import quote

import msgspec
from msgspec.structs import replace

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.intentions import PAGE_SIZE, Listing, Order, Query, Reading
from spinshelf_engine.domain.online import Ending
from spinshelf_engine.domain.people import ORCID, Person, parse_orcid
from spinshelf_engine.domain.records import Author, Record
from spinshelf_engine.domain.text import distinct
from spinshelf_engine.parsing.openalex import author_to_person, work_to_record
from spinshelf_engine.services import keys
from spinshelf_engine.services.abilities import Index, Page, TitleFinder, search_words
from spinshelf_engine.services.replies import Params, Partial, Refused, Reply, Unavailable
from spinshelf_engine.services.web import T

FIELDS = (
    "id,doi,ids,title,type,publication_year,biblio,authorships,primary_location,best_oa_location,"
    "abstract_inverted_index,referenced_works,topics,keywords,mesh,cited_by_count,is_retracted,"
    "locations,related_works"
)
_SELECTIONS = (f"{FIELDS},is_pulled", FIELDS, "")
"""Each is tried if the one before is refused. Whole works cost only bandwidth."""
_SEARCHED = 50
_NAMED_AUTHORS = 4
_LONGEST_TEXT = 2000
"""In bytes of the address, which must stay under 4,000."""
_LONGEST_MEANING = 1500
"""In characters, for a caller who does not pay."""
_SECONDS_BETWEEN_MEANINGS = 1.0
_SORTS = {Order.NEWEST: "publication_date:desc", Order.MOST_CITED: "cited_by_count:desc"}
_FILTERS = {"doi": "doi", "pmid": "ids.pmid", "openalex": "ids.openalex"}
_PLAIN_VALUE = re.compile(r"[\w./:;()<>\[\]-]{1,100}", re.ASCII)
"""What can stand in a filter without being read as an operator, and without making the URL too long."""


class _Listing(msgspec.Struct):
    results: list[Any]
    meta: dict[str, Any] | None = None


def parse_work(body: bytes) -> Record:
    try:
        return work_to_record(msgspec.json.decode(body))
    except InputError as error:
        raise ValueError(error) from error


def parse_page(body: bytes) -> Page:
    listing = msgspec.json.decode(body, type=_Listing)
    if listing.meta and listing.meta.get("timed_out"):
        raise Partial
    results, works = listing.results, []
    for result in results:
        with suppress(InputError):
            works.append(work_to_record(result))
    meta = listing.meta or {}
    is_last_of_all = isinstance(page := meta.get("page"), int) and meta.get("count") == page * PAGE_SIZE
    return Page(works, len(results) < PAGE_SIZE or is_last_of_all)


def _parse_people(body: bytes) -> list[Person]:
    reply = msgspec.json.decode(body, type=dict[str, Any])
    people = []
    for author in reply.get("results", [reply]) or ():
        with suppress(InputError):
            people.append(author_to_person(author))
    return people


def _shortened(text: str) -> str:
    while len(quote(text)) > _LONGEST_TEXT:
        text = text[: len(text) * 9 // 10].rsplit(" ", 1)[0]
    return text


def _filter(query: Query) -> str:
    lists = [
        ("cites", query.citing),
        ("cites", query.also_citing),
        ("authorships.author.id", [key for key in query.authors if not key.startswith(ORCID)]),
        (
            "authorships.author.orcid",
            [key.removeprefix(ORCID) for key in query.authors if key.startswith(ORCID)],
        ),
        ("primary_location.source.id", query.venues),
        ("topics.id", query.subjects),
    ]
    conditions = [_any_of(name, values) for name, values in lists if values]
    days = {"from": query.since, "to": query.until}
    return ",".join([*conditions, *(f"{end}_publication_date:{day}" for end, day in days.items() if day)])


def _any_of(name: str, values: Iterable[str]) -> str:
    """Ids come from files too, so one that would change the filter's meaning is left out."""
    return f"{name}:" + "|".join(v.removeprefix("openalex:") for v in values if _PLAIN_VALUE.fullmatch(v))


def _spelled(identifier: str) -> tuple[str, str]:
    scheme, _, value = identifier.partition(":")
    return ("doi", f"10.48550/arxiv.{value}") if scheme == "arxiv" else (scheme, value)


class OpenAlex(Index, TitleFinder):
    name = "OpenAlex"
    addresses = ("https://api.openalex.org",)
    variable = "SPINSHELF_OPENALEX_URL"
    sent = (
        "DOIs, PubMed ids and arXiv ids of your papers; for those found in no other way, the title if the entry "
        "proves that it is published, and otherwise only authors and year; OpenAlex's own ids of papers, authors, "
        "venues and subjects in and around your library; the author ids or ORCIDs of you and those whom you "
        "follow; what you ask to search for online; any key that you set."
    )
    interval = 0.11
    optional = False
    schemes = ("openalex:", "doi:", "pmid:", "arxiv:")
    is_costly = True
    _selections: Sequence[str] = _SELECTIONS
    _has_selected = False
    _next_meaning_at = 0.0

    def work(self, identifier: str) -> Record | None:
        scheme, value = _spelled(identifier)
        name = value if scheme == "openalex" else f"{scheme}:{value}"
        # With its slashes left in, a DOI that holds "/../" would name another path.
        url = self._url("/" + quote(name, safe=":" if "/." in name else ":/"))
        return self._selected(url, {}, parse_work, if_missing=lambda: None)

    def batch_of(self, name: str) -> str:
        scheme, value = _spelled(name)
        return _FILTERS[scheme] if _PLAIN_VALUE.fullmatch(value) else ""

    def works(self, names: Sequence[str]) -> list[Record]:
        condition = _any_of(_FILTERS[_spelled(names[0])[0]], (_spelled(name)[1] for name in names))
        return self._list({"filter": condition, "per_page": PAGE_SIZE, "page": 1}).works

    def page(self, listing: Listing) -> Page:
        """Pages by number, because a cursor needs a key."""
        params: Params = {"filter": _filter(listing.query), "per_page": PAGE_SIZE, "page": listing.page}
        return self._list({**params, "sort": _SORTS[listing.order]})

    def titled(self, record: Record) -> list[Record]:
        words = _shortened(" ".join(search_words(record.title)[:30]))
        return (
            self._list({"filter": f"title.search:{words}", "per_page": 10}, attempts=2).works if words else []
        )

    def written_by(self, authors: Sequence[Author], year: int) -> list[Record]:
        """Every word must be in some author's name, and given names are too often cut to initials."""
        words = " ".join(search_words(" ".join(author.family[:100] for author in authors[:_NAMED_AUTHORS])))
        years = f"from_publication_date:{year - 1}-01-01,to_publication_date:{year + 1}-12-31"
        params: Params = {
            "filter": f"raw_author_name.search:{_shortened(words)},{years}",
            "per_page": PAGE_SIZE,
        }
        return self._list(params, attempts=2).works if words else []

    def search(self, text: str, reading: Reading) -> list[Record]:
        if reading is Reading.MEANING:
            return self._by_meaning(text)
        if reading is not Reading.AS_WRITTEN:
            text = _shortened((" OR " if reading is Reading.ANY_WORD else " ").join(search_words(text)))
        return self._list({"search": text, "per_page": _SEARCHED}, attempts=2).works

    def _by_meaning(self, text: str) -> list[Record]:
        """Even here a bar, or a "!" that begins a word, is refused as an operator."""
        plain = " ".join(word.lstrip("!") for word in text.replace("|", " ").split())
        params: Params = {"search.semantic": _shortened(plain[:_LONGEST_MEANING]), "per_page": _SEARCHED}
        self._hold(self._next_meaning_at - self._clock.seconds())
        try:
            return self._list(params, attempts=2).works
        finally:
            self._next_meaning_at = self._clock.seconds() + _SECONDS_BETWEEN_MEANINGS

    def people(self, name_or_orcid: str) -> list[Person]:
        """The free requests come first."""
        if orcid := parse_orcid(name_or_orcid):
            found = self._people_if_possible(f"/authors/{ORCID}{orcid}", {}) or self._by_works(ORCID + orcid)
            return [replace(person, keys=distinct([*person.keys, ORCID + orcid])) for person in found]
        family, comma, given = name_or_orcid[:200].partition(",")
        name = f"{given.strip()} {family}" if comma else family
        return self._people_if_possible("/autocomplete/authors", {"q": name}) or self._people(
            "/authors", {"search": " ".join(search_words(name)), "per_page": 10}
        )

    def _people(self, path: str, params: Params) -> list[Person]:
        return self.get(self.addresses_in_use()[0] + path, params, _parse_people, if_missing=list)

    def _people_if_possible(self, path: str, params: Params) -> list[Person]:
        try:
            return self._people(path, params)
        except (Refused, Unavailable) as fault:
            if isinstance(fault, Unavailable) and fault.ending is not Ending.SERVICE:
                raise
            return []

    def _by_works(self, key: str) -> list[Person]:
        works = self.page(Listing("", Query(authors=(key,)), Order.NEWEST, 1)).works
        same = [a for work in works for a in work.authors if ORCID + a.orcid == key]
        return [Person(same[0].name, "", len(works), distinct(a.key for a in same))] if same else []

    def check(self) -> str:
        params: Params = {"filter": "type:article", "sort": _SORTS[Order.MOST_CITED], "per_page": 1}
        page = self._list(params)
        if not any(work.title and work.year for work in page.works):
            raise Refused("OpenAlex answered, but not with a work that has a title and a year.")
        left = "" if self.credits_left is None else f"; {self.credits_left:,} credits are left today"
        return f"It listed a work, {'with' if self._key else 'without'} a key{left}."

    def is_up(self) -> bool:
        try:
            self.get(self._url("/W2741809807"), {}, bytes, if_missing=bytes, attempts=1)
        except (Refused, Unavailable):
            return False
        return True

    @cached_property
    def _key(self) -> str:
        return keys.find(self._home)[1]

    def _url(self, path: str = "") -> str:
        return f"{self.addresses_in_use()[0]}/works{path}"

    def _list(self, params: Params, **options: Any) -> Page:
        return self._selected(self._url(), params, parse_page, **options)

    def _selected(self, url: str, params: Params, parse: Callable[[bytes], T], **options: Any) -> T:
        for place, fields in enumerate(self._selections):
            try:
                answer = self.get(url, {**params, "select": fields} if fields else params, parse, **options)
            except Refused as refusal:
                said = str(refusal)
                is_unexplained = "HTTP 400" in said and not (
                    self._has_selected or re.search("field|filter", said)
                )
                if not (fields and (re.search("select|is_pulled", said) or is_unexplained)):
                    raise
            else:
                self._selections, self._has_selected = self._selections[place:], True
                break
        return answer

    def _credentials(self) -> dict[str, str]:
        if self._key and not keys.is_well_formed(self._key):
            raise Unavailable(f"{keys.VARIABLE} does not hold a key. Correct or unset it.", Ending.KEY)
        return {"Authorization": f"Bearer {self._key}"} if self._key else {}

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
        message = f"OpenAlex's budget is spent. Try again after {until.astimezone():%H:%M}.{advice}"
        return Unavailable(message, Ending.BUDGET, until)
