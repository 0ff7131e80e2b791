"""arXiv: the day's new preprints, which reach OpenAlex only later."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import fromstring

from spinshelf_engine.domain import identifiers
from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.text import distinct, tidy
from spinshelf_engine.parsing.names import is_somebody, parse_name
from spinshelf_engine.services.abilities import Catalogue, Feed
from spinshelf_engine.services.web import Refused

_MOST_CATEGORIES = 5
_LEAST_SHARE = 0.15
"""Of the commonest category's count. A stray cross-listing would bring hundreds of papers a day."""
_NAMESPACES = {
    "": "http://www.w3.org/2005/Atom",
    "arxiv": "http://arxiv.org/schemas/atom",
    "dc": "http://purl.org/dc/elements/1.1/",
}
_CATEGORY = re.compile(r"[a-z]+(-[a-z]+)?(\.[A-Za-z-]+)?")
_AFFILIATION = re.compile(r"\([^()]*\)")


def is_category(text: str) -> bool:
    """Entries also list other classifications, such as "I.2.7"."""
    return bool(_CATEGORY.fullmatch(text))


def parse_feed(body: bytes) -> list[Record]:
    """Reads the daily feed and the API alike. Announcements of revised versions are left out."""
    try:
        feed = fromstring(body)
    except ParseError as error:
        raise ValueError(error) from error
    if not feed.tag.endswith("}feed"):
        raise ValueError("not an Atom feed")
    entries = feed.findall("entry", _NAMESPACES)
    records = [_record(e) for e in entries if _text(e, "arxiv:announce_type") in ("", "new", "cross")]
    return [record for record in records if record.key and record.title]


def _record(entry: Element) -> Record:
    own = identifiers.parse_arxiv(_text(entry, "id").replace("oai:arXiv.org:", ""))
    number = own.removeprefix("arxiv:")
    names = [name.text or "" for name in entry.findall("author/name", _NAMESPACES)]
    names += re.split(r",| and ", _AFFILIATION.sub("", _text(entry, "dc:creator")))
    terms = (category.get("term", "") for category in entry.findall("category", _NAMESPACES))
    year = _text(entry, "published")[:4]
    return Record(
        key=number,
        title=_text(entry, "title"),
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

    def new_papers(self, library: Sequence[Record]) -> Iterator[list[Record]]:
        owned = [record for record in library if self.known_as(record)][-self.batch_size :]
        if unknown := [self.known_as(record)[0] for record in owned if not record.arxiv_categories]:
            yield (found := self.works(unknown))
            owned += found
        counts = Counter(name for record in owned for name in record.arxiv_categories if is_category(name))
        if commonest := counts.most_common(_MOST_CATEGORIES):
            yield self.announced([name for name, n in commonest if n >= _LEAST_SHARE * commonest[0][1]])

    def works(self, names: Sequence[str]) -> list[Record]:
        numbers = [name.removeprefix("arxiv:") for name in names]
        url = f"{self.addresses_in_use()[0]}/api/query"
        return self.get(
            url, {"id_list": ",".join(numbers), "max_results": len(numbers)}, parse_feed, attempts=3
        )

    def announced(self, categories: Sequence[str], attempts: int = 3) -> list[Record]:
        """Today's papers. The feed has no history, and is empty at weekends."""
        url = f"{self.addresses_in_use()[-1]}/atom/{'+'.join(categories)}"
        return self.get(url, {}, parse_feed, attempts=attempts)

    def check(self) -> str:
        papers = self.announced(["cs.DL"], attempts=1)
        if not all(paper.authors and paper.abstract for paper in papers):
            raise Refused("arXiv answered, but its entries lack authors or abstracts.")
        return f"Today's feed for cs.DL was read, with {len(papers)} new."
