"""arXiv: new preprints, which reach OpenAlex only later."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import fromstring

from spinshelf_engine.domain import identifiers
from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.text import distinct, tidy
from spinshelf_engine.parsing.names import is_somebody, parse_name
from spinshelf_engine.parsing.tex import to_text
from spinshelf_engine.services.abilities import Catalogue, Feed
from spinshelf_engine.services.replies import Params, Refused, Unavailable
from spinshelf_engine.services.web import T

_MOST_CATEGORIES = 5
_LEAST_SHARE = 0.15
"""Of the commonest category's count. A stray cross-listing would bring hundreds of papers a day."""
_PAGE_SIZE = 1000
_PAGES_OF_NEWS = 5
_MODERATION = timedelta(days=4)
"""A paper is announced some days after it was submitted, and only that can be asked for."""
_NAMESPACES = {
    "": "http://www.w3.org/2005/Atom",
    "arxiv": "http://arxiv.org/schemas/atom",
    "dc": "http://purl.org/dc/elements/1.1/",
}
_CATEGORY = re.compile(r"[a-z]+(-[a-z]+)?(\.[A-Za-z-]+)?")
_WELL_FORMED = re.compile(
    r"arxiv:(?:\d{4}\.\d{4,5}|(?:(?:astro|atom|acc|chem|plasm|quant)-ph|hep-(?:ex|lat|ph|th)|nucl-(?:ex|th)|gr-qc"
    r"|cond-mat|math|math-ph|nlin|physics|cs|q-bio|q-alg|alg-geom|dg-ga|funct-an|chao-dyn|solv-int|patt-sol"
    r"|adap-org|comp-gas|cmp-lg|mtrl-th|supr-con|ao-sci|bayes-an)/\d\d[01]\d{4})(?:v\d+)?"
)
"""One id of any other form has the whole list refused. No archive has given numbers of its own since 2007."""
_NEW_YORK_IN_WINTER, _NEW_YORK_IN_SUMMER = timedelta(hours=-5), timedelta(hours=-4)
"""The feed turns at midnight there. Taking the worse of the two at most asks for a day twice."""
_AFFILIATION = re.compile(r"\([^()]*\)")


def is_category(text: str) -> bool:
    """Entries also list other classifications, such as "I.2.7"."""
    return bool(_CATEGORY.fullmatch(text))


def parse_feed(body: bytes) -> list[Record]:
    """Reads the daily feed and the API alike. Announcements of revised versions are left out."""
    records = [_record(e) for e in _entries(body) if _text(e, "arxiv:announce_type") in ("", "new", "cross")]
    return [record for record in records if record.key and record.title]


def _parse_links(body: bytes) -> dict[str, str]:
    return {_name(entry): identifiers.parse_doi(_text(entry, "arxiv:doi")) for entry in _entries(body)}


def _entries(body: bytes) -> list[Element]:
    try:
        feed = fromstring(body)
    except ParseError as error:
        raise ValueError(error) from error
    if not feed.tag.endswith("}feed"):
        raise ValueError("not an Atom feed")
    return feed.findall("entry", _NAMESPACES)


def _name(entry: Element) -> str:
    return identifiers.parse_arxiv(_text(entry, "id").replace("oai:arXiv.org:", ""))


def _creators(text: str) -> list[str]:
    """The feed has the authors as they were submitted: one line of TeX, with affiliations in brackets."""
    while _AFFILIATION.search(text):
        text = _AFFILIATION.sub("", text)
    return re.split(r",| and ", _from_tex(text.partition("(")[0]))


def _from_tex(text: str) -> str:
    """Submitters write TeX for accents and formulas, but leave a per cent sign bare."""
    with suppress(InputError):
        return to_text(re.sub(r"(?<!\\)%", r"\\%", text)) if re.search(r"[\\{$~]", text) else text
    return text


def _record(entry: Element) -> Record:
    own = _name(entry)
    number = own.removeprefix("arxiv:")
    names = [name.text or "" for name in entry.findall("author/name", _NAMESPACES)]
    names += _creators(_text(entry, "dc:creator"))
    terms = (category.get("term", "") for category in entry.findall("category", _NAMESPACES))
    year = _text(entry, "published")[:4]
    return Record(
        key=number,
        title=_from_tex(_text(entry, "title")),
        kind="article",
        authors=tuple(filter(is_somebody, map(parse_name, names))),
        year=int(year) if year.isdecimal() else None,
        venue="arXiv",
        abstract=re.sub(r"^arXiv:\S+ Announce Type: \S+ Abstract: ", "", _text(entry, "summary")),
        url=f"https://arxiv.org/abs/{number}",
        ids=(own,),
        open_access_url=f"https://arxiv.org/pdf/{number}",
        arxiv_categories=distinct(filter(is_category, terms)),
    )


def _text(entry: Element, path: str) -> str:
    return tidy(entry.findtext(path, "", _NAMESPACES))


class Arxiv(Catalogue, Feed):
    name = "arXiv"
    addresses = ("https://export.arxiv.org", "https://rss.arxiv.org")
    variable = "SPINSHELF_ARXIV_URL"
    sent = "Only if your library has arXiv papers: their ids, and their most common subject categories."
    interval = 3.0
    schemes = ("arxiv:",)
    batch_size = 100
    attempts = 3
    links_versions = True

    @classmethod
    def serves(cls, library: Sequence[Record]) -> bool:
        return any(
            name.startswith(cls.schemes) for record in library for name in identifiers.assigned(record)
        )

    def known_as(self, record: Record) -> list[str]:
        return list(filter(_WELL_FORMED.fullmatch, super().known_as(record)))

    def today(self) -> date:
        return (self._clock.now() + _NEW_YORK_IN_WINTER).date()

    def works(self, names: Sequence[str]) -> list[Record]:
        return self._by_ids(names, parse_feed)

    def published_as(self, names: Sequence[str]) -> dict[str, str]:
        return self._by_ids(names, _parse_links)

    def new_papers(self, library: Sequence[Record], since: date) -> Iterator[list[Record]]:
        """The feed and the API are two servers, and one often fails alone. Each gives what it can."""
        owned, faults = [record for record in library if self.known_as(record)], []
        unknown = [self.known_as(record)[0] for record in owned if not record.arxiv_categories]
        try:
            yield (found := self.works(unknown[-self.batch_size :]) if unknown else [])
            owned += found
        except (Refused, Unavailable) as fault:
            faults.append(fault)
        counts = Counter(name for record in owned for name in record.arxiv_categories if is_category(name))
        commonest = counts.most_common(_MOST_CATEGORIES)
        categories = [name for name, count in commonest if count >= _LEAST_SHARE * commonest[0][1]]
        missed_days = since < (self._clock.now() + _NEW_YORK_IN_SUMMER).date() - timedelta(days=1)
        try:
            yield self._announced(categories) if categories else []
        except (Refused, Unavailable):
            if faults:
                raise
            missed_days = True
        if faults:
            raise faults[0]
        if categories and missed_days:
            yield from self._submitted(categories, since - _MODERATION)

    def _announced(self, categories: Sequence[str]) -> list[Record]:
        """Today's papers. The feed has no history, and is empty at weekends."""
        return self.get(f"{self.addresses_in_use()[-1]}/atom/{'+'.join(categories)}", {}, parse_feed)

    def _submitted(self, categories: Sequence[str], since: date) -> Iterator[list[Record]]:
        fields = " OR ".join(f"cat:{name}" for name in categories)
        fields = f"({fields})" if len(categories) > 1 else fields
        query = f"{fields} AND submittedDate:[{since:%Y%m%d}0000 TO {self._clock.now():%Y%m%d}2359]"
        for page in range(_PAGES_OF_NEWS):
            params: Params = {"search_query": query, "sortBy": "submittedDate", "start": page * _PAGE_SIZE}
            yield (found := self._query({**params, "max_results": _PAGE_SIZE}, parse_feed))
            if len(found) < _PAGE_SIZE:
                return
        self.stopped_at_cap = True

    def _by_ids(self, names: Sequence[str], parse: Callable[[bytes], T]) -> T:
        numbers = [name.removeprefix("arxiv:") for name in names]
        return self._query({"id_list": ",".join(numbers), "max_results": len(numbers)}, parse)

    def _query(self, params: Params, parse: Callable[[bytes], T]) -> T:
        return self.get(f"{self.addresses_in_use()[0]}/api/query", params, parse)

    def check(self) -> str:
        papers = self._announced(["cs.DL"])
        if not all(paper.authors and paper.abstract for paper in papers):
            raise Refused("arXiv answered, but its entries lack authors or abstracts.")
        return f"Today's feed for cs.DL was read, with {len(papers)} new."
