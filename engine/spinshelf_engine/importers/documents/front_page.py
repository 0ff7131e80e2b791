"""What a paper's first page says about it: title, authors, abstract, and where it appeared."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

from msgspec.structs import replace

from spinshelf_engine.domain.records import Author, Record
from spinshelf_engine.domain.text import title_key
from spinshelf_engine.identity.published import says_unpublished
from spinshelf_engine.importers import fields
from spinshelf_engine.importers.documents import citation, imprint
from spinshelf_engine.importers.documents.bylines import is_name
from spinshelf_engine.importers.documents.lines import joined
from spinshelf_engine.importers.documents.pdf_text import Line
from spinshelf_engine.parsing.names import parse_name

_BANNER = re.compile(
    r"(?:(?:original|research|review|regular|full|short|brief|length|case|technical|invited|article|articles|paper"
    r"|report|reports|letters?|communications?|openaccess|inpress|accepted|manuscript|author|note|preprint|draft"
    r"|confidential|perspective|editorial|abstract|summary|introduction|keywords|contents|references|sciencedirect"
    r"|elsevier|nihpublicaccess|hhspublicaccess|forpeerreview|only|journalpreproof|checkforupdates|\d+)+)"
)
_MASTHEAD = re.compile(
    r"^(?:the )?(?:\w+ )?(?:journal|proceedings|transactions|annals) o[fn]\b|^proc\. |^\S*\d\S*$|journal$"
    r"|https?:|www\.|©|@"
    r"|\bvol\. ?\d|\bdoi\b",
    re.IGNORECASE,
)
_AFFILIATION = re.compile(
    r"universi|institut|department|\bdept\b|school|college|laborator|\blabs?\b|cent(?:er|re)\b|faculty"
    r"|hospital|research"
    r"|academy|division|\binc\b|corporation|google|microsoft|\bUSA\b|@|\bsciences?\b|technolog|museum|\bgroup\b",
    re.IGNORECASE,
)
_NO_NAME = re.compile(
    r"\b(?:(?:(?:Senior|Student|Graduate|Life) )*(?:Member|Fellow)|IEEE|ACM|M\.?D|Ph\.?D|M\.?Sc|MPH|MBBS"
    r"|RN|Dr|Prof|Jr)\b\.?"
    r"|^[Bb]y\b|\([^()]*\)|\[[^\[\]]*\]"
)
_MARKS = re.compile(r"[\d*∗†‡§¶⋆⇑✉#¹²³⁴⁵⁶⁷⁸⁹]+| [a-h](?= ?,|$| and )")
_ABSTRACT = re.compile(
    r"(?:a ?b ?s ?t ?r ?a ?c ?t|summary)\b(?:\s*[.:—–-]+\s*|$|\s+(?=(?-i:[A-Z])))", re.IGNORECASE
)
_AFTER_ABSTRACT = re.compile(
    r"(?:(?:[1I]\.? )?introduction\b|key ?words|index terms|ccs concepts|©|acm reference|categories and subject)",
    re.IGNORECASE,
)
_YEAR_OF_ISSUE = re.compile(
    rf"(?:\bpublished\b[^.;]{{0,40}}?|©.{{0,20}}?|copyright\b.{{0,6}}?|arXiv:.*? )\b({imprint.YEAR})\b(?!\.\d)",
    re.IGNORECASE,
)
_LONGEST_TITLE = 400
_LONGEST_ABSTRACT = 4000


def describe(lines: Sequence[Line], stated_title: str) -> Record:
    """`stated_title` is the PDF's own field, which counts only if the page bears it out."""
    upright = [line for line in lines if line.is_upright]
    start, end = _title_lines(upright, stated_title)
    title = re.sub(r"\s*[*∗†‡⋆☆✩]+$", "", joined([line.text for line in upright[start:end]]))
    if title_key(title) == title_key(stated_title) and not stated_title.isupper():
        title = stated_title
    place = _place(upright)
    years = [int(found[1]) for line in lines if (found := _YEAR_OF_ISSUE.search(line.text))]
    return replace(
        place,
        title=title,
        authors=_authors(upright[end:]) if title else (),
        year=place.year or next(iter(years), None),
        abstract=_abstract(upright),
    )


def _blocks(lines: Sequence[Line]) -> list[tuple[int, int]]:
    """Runs of lines in one size with no gap between them."""
    starts = [
        place
        for place, line in enumerate(lines)
        if not place
        or abs(line.size - lines[place - 1].size) > 0.04 * line.size
        or not 0 < line.gap < (2.5 if line.size > 11.5 else 1.7)
        or _is_banner(lines[place - 1].text)
        or (_is_banner(line.text) and line.gap > 1.5)
        or (len(_names(line.cells)) > 1 and _ends_a_title(lines[place - 1].text, line.text))
    ]
    return list(zip(starts, [*starts[1:], len(lines)], strict=False))


def _ends_a_title(last: str, names: str) -> bool:
    """In one size, only initials or footnote marks tell "Ann Ash and Bo Birch" from a title's second line."""
    return bool(re.search(r"\b[A-Z]\. |[a-z][\d*†]", names)) and not _names(last)


def _is_banner(text: str) -> bool:
    key = title_key(text)
    return len(key) < 60 and bool(_BANNER.fullmatch(re.sub(r"\d+", "0", key)))


def _title_lines(lines: Sequence[Line], stated_title: str) -> tuple[int, int]:
    sizes = Counter[float]()
    for line in lines:
        sizes[line.size] += len(line.text)
    body = max(sizes, key=sizes.__getitem__, default=0)
    running_heads = [
        title_key(line.text) for line in lines if line.is_marginal and re.search(r"\d", line.text)
    ]
    scored = []
    for start, end in _blocks(lines):
        first, text = lines[start], " ".join(line.text for line in lines[start:end])
        key = title_key(text)
        if first.depth > 0.65 or first.size < body - 0.1 or not 3 < len(key) < _LONGEST_TITLE:
            continue
        following = lines[end : end + 3]
        if (
            _is_banner(text)
            or _MASTHEAD.search(text)
            or any("homepage" in line.text for line in following[:1])
        ):
            continue
        is_journal = len(text.split()) < 7 and any(
            head.startswith(key) and head != key for head in running_heads
        )
        has_authors = any(_names(line.cells) for line in following[:2])
        is_stated = len(key) > 15 and key == title_key(stated_title)
        if not (has_authors or is_stated or len(re.findall(r"[^\W\d]{3,}", text)) > 1 or not text.isascii()):
            continue
        if first.size < 1.08 * body and not (is_stated or (has_authors and start < 8) or start == 0):
            continue
        score = first.size / body * (1.4 if has_authors else 1) * (1.5 if is_stated else 1)
        score *= (0.4 if is_journal else 1) * (0.7 if len(text.split()) < 3 else 1)
        scored.append((score * (0.75 if _names(text) else 1), -start, end))
    if not scored:
        return 0, 0
    _, start, end = max(scored)
    # A subtitle is set smaller, after a colon.
    if lines[end - 1].text.endswith(":"):
        end = next((stop for begin, stop in _blocks(lines) if begin == end and stop - begin < 4), end)
    return -start, end


def _names(text: str) -> list[str]:
    """The names on a line that holds nothing else, or that goes on with an affiliation."""
    text = _MARKS.sub(",", _NO_NAME.sub("", text))
    parts = [part.strip() for part in re.split(r"[,;·•|&]|\b(?:and|AND)\b", text) if len(part.strip()) > 1]
    names = list(takewhile(lambda part: not _AFFILIATION.search(part), parts))
    if len(names) < len(parts):
        names = names[:1]
    return names if sum(map(is_name, names)) >= max(1, 0.7 * len(names)) and not _is_banner(text) else []


def _authors(lines: Sequence[Line]) -> tuple[Author, ...]:
    first = next((place for place, line in enumerate(lines[:3]) if _names(line.cells)), None)
    if first is None:
        return ()
    paragraphs: list[str] = []
    for before, line in zip([None, *lines[first:]], lines[first : first + 30], strict=False):
        if _ABSTRACT.match(line.text) or (
            len(line.text) > 60 and not _names(line.cells) and not _AFFILIATION.search(line.text)
        ):
            break
        if abs(line.size - lines[first].size) > 0.3:
            continue
        goes_on = before and before.size == line.size and 0 < line.gap < 2.1
        if goes_on and before and _AFFILIATION.search(before.text) and not _AFFILIATION.search(line.text):
            continue
        if (
            goes_on
            and paragraphs
            and before
            and "," in before.text
            and not _AFFILIATION.search(paragraphs[-1] + line.text)
        ):
            paragraphs[-1] = joined([paragraphs[-1], line.cells])
        else:
            paragraphs.append(line.cells)
    names = [name for text in paragraphs for name in _names(text) if is_name(name)]
    if any("anonymous" in name.lower() for name in names):
        return ()
    return fields.people(
        parse_name(name.title() if name.isupper() else name) for name in dict.fromkeys(names)
    )


def _abstract(lines: Sequence[Line]) -> str:
    place = next((place for place, line in enumerate(lines) if _ABSTRACT.match(line.text)), None)
    if place is None:
        return ""
    opening, rest = _ABSTRACT.sub("", lines[place].text, count=1), lines[place + 1 :]
    size = lines[place].size if opening or not rest else rest[0].size
    body = takewhile(lambda line: abs(line.size - size) < 0.6 and not _AFTER_ABSTRACT.match(line.text), rest)
    return joined([opening, *(line.text for line in body)])[:_LONGEST_ABSTRACT]


def _place(lines: Sequence[Line]) -> Record:
    """Templates print a made-up volume on every draft, but number its pages from 1. Only an issue does not."""
    for place, line in enumerate(lines):
        # A line that goes on from the one above is the end of a footnote or of the text.
        is_apart = line.depth < 0.2 or not 0 < line.gap < 2 or abs(line.size - lines[place - 1].size) > 0.7
        if not (line.is_marginal and is_apart and line.text[0].isupper()) or says_unpublished(line.text):
            continue
        record = imprint.parse(re.split(r"(?i)[,.;]? (?:doi\b|https?:|©)", line.text)[0])
        first, _, last = record.pages.partition("–")
        is_in_an_issue = first.isdigit() and last.isdigit() and 1 < int(first) < int(last)
        # "18–20" may be the days of a meeting.
        are_pages = (record.volume and record.kind == "article-journal") or re.search(
            r"\b(?:pp\.|pages)", line.text
        )
        is_cited = citation.begins_a_reference(line.text) and not imprint.is_journal_name(record.venue)
        if (
            record.kind
            and record.year
            and is_in_an_issue
            and are_pages
            and not is_cited
            and len(record.venue) < 150
        ):
            return record
    return Record()
