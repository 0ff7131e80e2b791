"""arXiv: the day's new preprints, which reach OpenAlex only later."""

import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import fromstring

from spinshelf_engine.domain import identifiers
from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.text import distinct, tidy
from spinshelf_engine.parsing.names import is_somebody, parse_name
from spinshelf_engine.services.crossref import Crossref
from spinshelf_engine.services.openalex import OpenAlex
from spinshelf_engine.services.web import Refused, Service

IDS_PER_CALL = 100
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


def name_of(record: Record) -> str:
    """The record's "arxiv:" identifier, or ""."""
    return next((name for name in identifiers.assigned(record) if name.startswith("arxiv:")), "")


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


class Arxiv(Service):
    name = "arXiv"
    addresses = ("https://export.arxiv.org", "https://rss.arxiv.org")
    variable = "SPINSHELF_ARXIV_URL"
    sent = "Only if your library has arXiv papers: their ids, and their most common subject categories."
    interval = 3.0

    @classmethod
    def addresses_in_use(cls) -> tuple[str, ...]:
        """Whoever points the other services at a mirror or a test server does not expect a real host."""
        if not cls.replacement() and (OpenAlex.replacement() or Crossref.replacement()):
            return ()
        return super().addresses_in_use()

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
