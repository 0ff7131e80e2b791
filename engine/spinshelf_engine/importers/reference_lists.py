"""The reference lists in databases' exports, as one identifier for each cited work."""

import re

from spinshelf_engine.domain import identifiers
from spinshelf_engine.domain.text import distinct, title_key

_LONGEST_REFERENCE = 2000
_SHORTEST_TITLE = 12
"""In letters. "Editorial" and a year name no single paper."""

# "Amgoud, L., Prade, H., " until 2022, and "Amgoud L., Prade H., " since.
_SCOPUS_AUTHOR = re.compile(r"([^,()]{2,40}?),? (?:-?[^\W\d_a-z][a-z]?\.){1,5}(?:,? Jr\.)?, |[Ee]t al\., ")
_SCOPUS_YEAR = re.compile(r"\((1[5-9]\d\d|20\d\d)\)")
_SCOPUS_PLACE = re.compile(r", (\d+)(?: \([^()]*\)|, [\d-]+)?, pp?\. (\w+)")
_WOS_REFERENCE = re.compile(r"(?P<author>[^,]+), (?P<year>\d{4}), (?P<source>[^,]+)")
_WOS_INITIALS = re.compile(r" (?:[A-Z]{1,4}|(?:[A-Z]\.[ -]?)+[A-Z]?)$")
_WOS_START = re.compile(r"[^,]++, (?:\d{4}, [^,a-z]++(?:,|$)|\d{4}, [^,]++, (?:V\w|DOI ))")
_FULL_NAME = re.compile(
    r"([^,()]{2,30}), [^\W\d_a-z][a-z][\w'-]*+(?: [^\W\d_a-z][\w.'-]*+){0,2}, (?=[^,]*+,.*,)"
)


def cited(texts: list[str]) -> tuple[str, ...]:
    """For a list in any database's style, given whole or one reference at a time."""
    if len(texts) == 1 and texts[0].startswith("[") and "]|" in texts[0]:
        return distinct(map(_dimensions, texts[0].split(";[")))
    listed = [part[:_LONGEST_REFERENCE].strip() for text in texts for part in re.split(r";\s|[|\n]", text)]
    is_web_of_science = 2 * sum(bool(_WOS_START.match(reference)) for reference in listed) >= len(listed)
    read = _web_of_science if is_web_of_science else _scopus
    return distinct(_identifier(reference) or read(reference) for reference in listed)


def _identifier(text: str) -> str:
    return "" if " " in text else identifiers.parse_catalogued(text) or identifiers.parse_labelled(text)


def _dimensions(reference: str) -> str:
    """Authors, their ids, source, year, volume, issue, pages, DOI, id and citations, between bars."""
    doi, own = [*reference.split("|")[7:9], "", ""][:2]
    doi = identifiers.parse_doi(doi)
    return identifiers.of_doi(doi) if doi else identifiers.parse_catalogued(own)


def from_scopus(text: str) -> tuple[str, ...]:
    return distinct(_scopus(reference[:_LONGEST_REFERENCE]) for reference in re.split(r";\s", text))


def from_web_of_science(lines: list[str]) -> tuple[str, ...]:
    return distinct(_web_of_science(line[:_LONGEST_REFERENCE].strip()) for line in lines)


def _scopus(reference: str) -> str:
    if doi := identifiers.parse_doi(reference):
        return identifiers.of_doi(doi)
    rest, families = reference.strip(), []
    while author := _SCOPUS_AUTHOR.match(rest):
        families.append(author[1] or "")
        rest = rest[author.end() :]
    if not families and (author := _FULL_NAME.match(rest)):
        families, rest = [author[1]], rest[author.end() :]
    if not (dated := _SCOPUS_YEAR.search(rest)):
        return identifiers.parse_arxiv(reference)
    year, before, after = int(dated[1]), rest[: dated.start()], rest[dated.end() :]
    place = _SCOPUS_PLACE.search(rest)
    if before.endswith(", "):
        title = _title_before_source(before[: place.start()] if place else before[:-2], bool(place))
    else:
        # A book's title follows the year. So does a journal's, where the article has none.
        title = before or ("" if place else after.partition(",")[0])
    if len(title_key(title)) >= _SHORTEST_TITLE:
        return identifiers.of_title(title, year)
    return identifiers.of_place(families[0], year, *place.groups()) if families and place else ""


def _title_before_source(text: str, has_source: bool) -> str:
    """In the newer layout, commas alone part "Title, Journal, 12, 3"."""
    parts = text.split(", ")
    while parts and re.fullmatch(r"(?:pp?\. )?[\d-]+", parts[-1]):
        parts.pop()
    return ", ".join(parts[:-1] if has_source or len(parts) > 1 else parts)


def _web_of_science(reference: str) -> str:
    if doi := identifiers.parse_doi(reference):
        return identifiers.of_doi(doi)
    found = _WOS_REFERENCE.match(reference.rstrip("."))
    if not found:
        return ""
    volume, page = re.search(r", V(\w+)", reference), re.search(r", [Pp]([A-Z]?\d+)", reference)
    # A book has no volume. Its short title keeps it apart from the author's other works of that year.
    return identifiers.of_place(
        _WOS_INITIALS.sub("", found["author"]),
        int(found["year"]),
        volume[1] if volume else found["source"],
        page[1] if page else "",
    )
