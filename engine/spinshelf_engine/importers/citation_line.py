"""Where a paper appeared, from the one line that some databases give for it: "J Owls. 2021;8(1):1-9"."""

import re
from typing import NamedTuple

from spinshelf_engine.importers import fields

_LONGEST = 1000
_DATABASES = frozenset({"scopus", "pubmed", "medline", "embase", "web of science", "wos", "google scholar"})
_AFTER_VENUE = re.compile(
    r"\. (?=\d|[Vv]ol\b|Conference:|\(no pag)|[,;] (?=[Vv]ol\b|v?\d|[A-Z][a-z]{2} ?\d{4}\b)"
    r"| (?=\(\d{4}\) \d|v\d+ [np]\d)|^(?=v\d)"
)
_DATE_FIRST = re.compile(r"(?:[A-Z][a-z]{2} ?)?(?:1[89]|20)\d\d\b(?!\(|:\d)[^;:,.]*[;,]? ?")
_VOLUME = re.compile(
    r"(?:vol\.? ?|v)?(\d+)(?: ?\((?!pp|no )([^()]+)\)|(?: n|,? no\. | issue )([\w-]+))?", re.IGNORECASE
)
_PAGES = re.compile(r"(?::|\bpp?\.? ?)([A-Za-z]?\d+(?:-[A-Za-z]?\d+)?)")
_EMBASE = re.compile(r"\((\d{4})\) (\d+)(?::([\w-]+))?(?:[^()]*+\(([\w-]+)\))?")


class Place(NamedTuple):
    venue: str = ""
    year: int | None = None
    volume: str = ""
    issue: str = ""
    pages: str = ""


def place_in(line: str) -> Place:
    # Scopus, and tables merged by hand, have a column "Source" that names the database.
    if not line or line.lower() in _DATABASES:
        return Place()
    venue, *more = _AFTER_VENUE.split(line[:_LONGEST], 1)
    if not more:
        return Place(venue)
    rest = re.split(r"\bdoi\b|Date of Publication", more[0])[0]
    if embase := _EMBASE.match(rest):
        return Place(venue, int(embase[1]), embase[2], embase[3] or "", embase[4] or "")
    dated = _DATE_FIRST.match(rest)
    rest = rest[dated.end() :] if dated else rest
    volume, pages = _VOLUME.match(rest), _PAGES.search(rest)
    undated = (rest[volume.end() :] if volume else rest).replace(pages[0] if pages else "\n", " ")
    year = fields.year_in(dated[0] if dated else undated)
    number, issue = (volume[1], volume[2] or volume[3] or "") if volume else ("", "")
    return Place(venue, year, number, issue, pages[1] if pages else "")
