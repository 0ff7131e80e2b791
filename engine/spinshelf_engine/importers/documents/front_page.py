"""What a paper's first page says about it: title, authors, abstract, and where it appeared."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import dropwhile, islice, pairwise, takewhile

from msgspec.structs import replace

from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.text import fold, title_key
from spinshelf_engine.identity.published import says_unpublished
from spinshelf_engine.importers.documents import citation, imprint
from spinshelf_engine.importers.documents.front_authors import authors, names_on
from spinshelf_engine.importers.documents.lines import joined
from spinshelf_engine.importers.documents.pdf_text import Line

_BANNER = re.compile(
    r"(?:(?:original|research|review|regular|full|short|brief|length|case|technical|invited|article|articles|paper"
    r"|report|reports|letters?|communications?|openaccess|inpress|accepted|manuscript|author|note|preprint|draft"
    r"|confidential|perspective|position|totheeditor|editorial|abstract|summary|introduction|keywords|contents|references|sciencedirect"
    r"|elsevier|nihpublicaccess|hhspublicaccess|forpeerreview|only|journalpreproof|checkforupdates|\d+)+)"
)
_MASTHEAD = re.compile(
    r"^(?:the )?(?:\w+ )?(?:journal|proceedings|transactions|annals) o[fn]\b|^proc\. |^\S*\d\S*$|journal$"
    r"|https?:|www\.|©|@"
    r"|\bvol\. ?\d|\bdoi\b",
    re.IGNORECASE,
)
_ABSTRACT = re.compile(
    r"(?:a ?b ?s ?t ?r ?a ?c ?t|summary)\b(?:\s*[.:—–-]+\s*|$|\s+(?=(?-i:[A-Z])))", re.IGNORECASE
)
_AFTER_ABSTRACT = re.compile(
    r"(?:(?:[1I]\.? )?introduction\b|key ?words|index terms|ccs concepts|©|acm reference|categories and subject)",
    re.IGNORECASE,
)
_YEAR_OF_ISSUE = re.compile(
    r"(?:\bpublished\b[^;]{0,70}?|©.{0,20}?|copyright\b.{0,6}?|arXiv:.*? )(?<![\w/-])((?:19|20)\d\d)\b(?![./-]\d)",
    re.IGNORECASE,
)
_LONGEST_TITLE = 400
_LONGEST_ABSTRACT = 4000


def describe(lines: Sequence[Line], stated_title: str) -> Record:
    """`stated_title` is the PDF's own field, which counts only if the page bears it out."""
    upright = [_unnumbered(line) for line in lines if line.is_upright]
    heading, byline = _heading(upright, title_key(stated_title))
    title = joined([line.text for line in heading])
    if heading and heading[-1].cells.endswith("*"):
        title = re.sub(r"(?<=[a-z]{3}) ?\d$| ?[^\w)+]+$", "", title)
    title = title.rstrip("*∗†‡⋆☆✩ ")
    # The field has the better capitals and hyphens, unless it lost the space at a line break.
    is_whole = len(fold(stated_title).split()) >= len(fold(title).split())
    if title_key(title) == title_key(stated_title) and is_whole and not stated_title.isupper():
        title = stated_title
    place = _place(upright)
    years = [int(found[1]) for line in lines if (found := _YEAR_OF_ISSUE.search(line.text))]
    return replace(
        place,
        title=title,
        authors=authors(byline) if byline else (),
        year=place.year or next(iter(years), None),
        abstract=_abstract(upright),
    )


def _unnumbered(line: Line) -> Line:
    """A manuscript may number its lines."""
    number = re.match(r"[\d*]+ \| ", line.cells)
    return (
        line._replace(text=line.text.partition(" ")[2], cells=line.cells[number.end() :]) if number else line
    )


def _blocks(lines: Sequence[Line]) -> list[list[Line]]:
    """Runs of lines in one size with no gap between them."""
    blocks = [[line] for line in lines[:1]]
    for above, line in pairwise(lines):
        # In one size, only initials or marks tell "Ann Ash and Bo Birch" from a title's second line.
        is_byline = re.search(r"\b[A-Z]\. |[a-z][\d*†]", line.cells) and names_on(line.cells)
        if (
            abs(line.size - above.size) > 0.04 * line.size
            or not 0 < line.gap < (2.5 if line.size > 11.5 else 1.7)
            or _is_banner(above.text)
            or (is_byline and (len(is_byline) > 1 or line.size < 13) and not names_on(above.cells))
        ):
            blocks.append([])
        blocks[-1].append(line)
    return blocks


def _is_banner(text: str) -> bool:
    key = title_key(text)
    return len(key) < 60 and bool(_BANNER.fullmatch(re.sub(r"\d+", "0", key)))


def _heading(lines: Sequence[Line], stated: str) -> tuple[list[Line], list[Line]]:
    """The title's lines, and the authors': the block that stands out most, above all by names under it."""
    sizes = Counter[float]()
    for line in lines:
        sizes[line.size] += len(line.text)
    body = max(sizes, key=sizes.__getitem__, default=0)
    best: tuple[float, list[Line], list[Line]] = (0, [], [])
    blocks, end = _blocks(lines), 0
    for above, block, following in zip([[], *blocks], blocks, [*blocks[1:], []], strict=False):
        start, end = end, end + len(block)
        first, text = block[0], " ".join(line.text for line in block)
        key = title_key(text)
        if first.depth > 0.65 or first.size < body - 0.1 or not 3 < len(key) < _LONGEST_TITLE:
            continue
        if _is_banner(text) or _MASTHEAD.search(text) or any("homepage" in line.text for line in following):
            continue
        is_stated = len(key) > 15 and stated.startswith(key)
        # A subtitle is set smaller. It belongs to the title after a colon, or if the PDF's field says so.
        subtitle = title_key("".join(line.text for line in following))
        has_subtitle = len(following) < 4 and (text.endswith(":") or key + subtitle == stated)
        heading = block + following * has_subtitle
        byline = _byline(lines[start + len(heading) :], heading[-1], body)
        # Some journals print the authors above the title.
        is_under = 0 < len(above) < 4 and 0 < first.gap < 4 and body <= above[0].size < first.size
        if is_under and not byline and len(names_on(above[0].cells)) > 1:
            byline = above
        if not (byline or is_stated or len(re.findall(r"[^\W\d]{3,}", text)) > 1 or not text.isascii()):
            continue
        if first.size < 1.08 * body and not (is_stated or (byline and start < 8) or start == 0):
            continue
        is_near = byline and (
            byline is above or byline[0] in lines[end : end + 2] or 0 < following[0].gap < 2
        )
        score = min(first.size / body, 3) * (1.4 if is_near else 1) * (1.5 if is_stated else 1)
        score *= (0.7 if len(text.split()) < 3 else 1) * (0.75 if names_on(first.cells) else 1)
        if score > best[0]:
            best = score, heading, byline
    return best[1:]


def _byline(lines: Sequence[Line], title: Line, body: float) -> list[Line]:
    """From the most prominent names under the title, up to the abstract or the text."""
    # A magazine sums the article up, in large type, above the names.
    below = dropwhile(
        lambda line: line.size > 1.1 * body and _is_prose(line) and not _ABSTRACT.match(line.text),
        (line for line in lines if line.depth > title.depth),
    )
    head = list(takewhile(lambda line: not _is_prose(line), islice(below, 80)))
    named = [line for line in head[:6] if names_on(line.cells) and not _is_banner(line.text)]
    first = next((line for line in named if 1.15 * line.size > max(each.size for each in named)), None)
    return head[head.index(first) :] if first else []


def _is_prose(line: Line) -> bool:
    words = line.text.split()
    return bool(_ABSTRACT.match(line.text)) or (
        line.size > 8 and sum(word.isalpha() and word.islower() for word in words) > max(7, 0.6 * len(words))
    )


def _abstract(lines: Sequence[Line]) -> str:
    place = next((place for place, line in enumerate(lines) if _ABSTRACT.match(line.text)), None)
    if place is None:
        return ""
    opening, rest = _ABSTRACT.sub("", lines[place].text, count=1), lines[place + 1 :]
    size = lines[place].size
    if rest and not opening:
        # A heading that was drawn apart from its text is followed by whatever was drawn next.
        if not 0 < rest[0].gap < 10:
            return ""
        size = rest[0].size
        # A structured abstract may itself begin with "Introduction".
        if len(rest[0].text.split()) > 4:
            opening, rest = rest[0].text, rest[1:]
    body = takewhile(lambda line: abs(line.size - size) < 0.6 and not _AFTER_ABSTRACT.match(line.text), rest)
    return joined([opening, *(line.text for line in body)])[:_LONGEST_ABSTRACT]


def _place(lines: Sequence[Line]) -> Record:
    """Templates print a made-up volume on every draft, but number its pages from 1. Only an issue does not."""
    for place, line in enumerate(lines):
        # A line that goes on from the one above is the end of a footnote or of the text.
        is_apart = line.depth < 0.2 or not 0 < line.gap < 2 or abs(line.size - lines[place - 1].size) > 0.7
        if not (line.is_marginal and is_apart and line.text[:1].isupper()) or says_unpublished(line.text):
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
