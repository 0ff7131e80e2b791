"""A PDF's own DOI and arXiv id, as against those of the works that it cites. Doubt takes none."""

import re
from collections.abc import Iterator, Sequence

from spinshelf_engine.domain import identifiers
from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.text import fold, title_key
from spinshelf_engine.importers.documents import citation, reference_list
from spinshelf_engine.importers.documents.front_page import is_in_margin
from spinshelf_engine.importers.documents.lines import joined
from spinshelf_engine.importers.documents.pdf_text import Line

_STAMP = re.compile(r"arXiv:\S+(?: \[[\w.-]+\])? \d\d? [A-Z][a-z]{2} \d{4}$")
_DOI_START = re.compile(
    r"(?i)(?:(?:digital object identifier|doi)(?: no\.)?[:. ]*)?(?:(?:https?://)?(?:dx\."
    r"|www\.)?doi\.org/ ?)?\b10\.\d{4,9}/"
)
_PLACEHOLDER = re.compile(
    r"(?i)x{3}|n{4}|\?|[./]0{5,}(?:\.0+)?$|\.doi\b|1122445\.1122456|/123_4|1234567|^10\.0000"
)
_DEPOSIT = re.compile(r"10\.(?:5281|5061|6084|7910|17632|17605|13039|1594)/")
"""Archives of data and code, and the register of funders."""
_ITSELF = re.compile(
    r"(?i)\b(?:cite (?:this|as)|how to cite|to link to this|(?:recommended|suggested|please) cit\w+|citation:"
    r"|acm reference format|this (?:article|paper)['’]s doi|rxiv preprint doi|version of record|published version)"
)
_ANOTHER = re.compile(
    r"(?i)\b(?:see|cf|(?:correction|erratum|corrigendum|addendum|reply|response|refers?) to"
    r"|comment(?:ary)? on|retraction of"
    r"|original (?:article|paper) (?:can|is|was)|(?:related|companion|linked) (?:article|paper)|data(?:sets?)?|code"
    r"|extend\w+|earlier|previous\w*|preliminary|based on|builds on|review of|discuss\w+|reported|described)\b"
)
_IMPRINT = re.compile(
    r"(?i)©|\b(?:copyright|received|accepted|published|issn|isbn|vol(?:ume)?)\b|\$\d+\.\d\d"
)


def arxiv_id(front: Sequence[Line]) -> str:
    """From the stamp that arXiv prints down the margin."""
    stamps = (
        line.text for line in front if _STAMP.match(line.text) and (not line.is_upright or is_in_margin(line))
    )
    return identifiers.parse_arxiv(next(stamps, ""))


def doi_in_fields(values: Sequence[str]) -> str:
    """From the PDF's own fields, which a publisher fills with the DOI alone or with a short citation."""
    fitting = (value for value in values if len(value) < 200 and not _ANOTHER.search(value))
    return next(filter(_is_real, map(identifiers.parse_doi, fitting)), "")


def doi_on_front(lines: Sequence[Line], paper: Record) -> str:
    body = next(
        (place for place, line in enumerate(lines) if reference_list.HEADING.fullmatch(line.text)), len(lines)
    )
    ranked = []
    for place, doi, before, after in _dois(lines):
        line = lines[place]
        lead = _DOI_START.split(line.text)[0]
        if _names_itself(before, "", paper):
            rank = 3
        elif (
            (_ANOTHER.search(before[-200:]) and not _IMPRINT.search(before))
            or _is_a_citation(before, paper)
            or (place > body and not (is_in_margin(line) and line.gap > 2))
        ):
            continue
        elif not lead and not _runs_on(before, after):
            rank = 2
        elif (is_in_margin(line) or not line.is_upright or _IMPRINT.search(lead)) and not _runs_on(
            before, after
        ):
            rank = 1
        else:
            continue
        ranked.append((rank, doi))
    best = {doi.lower(): doi for rank, doi in ranked if rank == max(ranked)[0]}
    return next(iter(best.values())) if len(best) == 1 else ""


def doi_on_back(lines: Sequence[Line], paper: Record) -> str:
    """Some publishers print it only after the references, beside how to cite the article."""
    for place, doi, before, after in _dois(lines):
        is_alone = not _DOI_START.split(lines[place].text)[0]
        following = lines[place + 1].text if place + 1 < len(lines) else ""
        if is_alone and _ITSELF.match(following):
            is_own = _names_itself("", after, paper) and not _is_a_citation(before, paper)
        else:
            is_own = bool(_ITSELF.search(before)) and _names_itself(before, after, paper)
        if is_own:
            return doi
    return ""


def _is_real(doi: str) -> bool:
    return bool(doi) and not _PLACEHOLDER.search(doi) and not _DEPOSIT.match(doi)


def _dois(lines: Sequence[Line]) -> Iterator[tuple[int, str, str, str]]:
    """Each DOI, with its line's place and the text of its paragraph before and after it."""
    for place, line in enumerate(lines):
        if "10." not in line.text:
            continue
        start, end = place, place + 1
        while start > max(0, place - 5) and _is_one_paragraph(lines[start - 1], lines[start]):
            start -= 1
        while end < min(len(lines), place + 3) and _is_one_paragraph(lines[end - 1], lines[end]):
            end += 1
        is_broken = end > place + 1 and re.search(r"\b10\.\S*[./_-]$|\b10\.$", line.text)
        text = joined([each.text for each in lines[place : place + 1 + bool(is_broken)]])
        if (found := _DOI_START.search(text)) and _is_real(
            doi := identifiers.parse_doi(text[found.start() :])
        ):
            before = joined([*(each.text for each in lines[start:place]), text[: found.start()]])
            rest = text[found.end() :].partition(" ")[2]
            yield (
                place,
                doi,
                before,
                joined([rest, *(each.text for each in lines[place + 1 + bool(is_broken) : end])]),
            )


def _is_one_paragraph(above: Line, below: Line) -> bool:
    return abs(above.size - below.size) < 0.7 and 0 < below.gap < 1.7


def _names_itself(before: str, after: str, paper: Record) -> bool:
    text, title = f"{before} {after}", title_key(paper.title)
    if re.search(r"(?i)(?:correction|erratum|corrigendum|comment|reply)\w* (?:to|on)", text):
        return False
    has_title = len(title) > 20 and title[:60] in title_key(text) and re.search(r"\d{4}\b", text)
    return bool(_ITSELF.search(text) or has_title)


def _is_a_citation(before: str, paper: Record) -> bool:
    """Whether the DOI ends a reference to another work, as in a footnote."""
    if re.match(r"\[\d+\]|\d\d?\.? ?[A-Z][\w-]*[,.] ", before) and not _IMPRINT.search(before):
        return True
    starts = [0, *(found.end() for found in re.finditer(r"(?:^|[.:] )[\d*†]{1,2} ?|: ", before))]
    cited = (citation.parse(before[start:]) for start in starts[:6])
    own = fold(paper.authors[0].family) if paper.authors else ""
    return any(
        each
        and each.authors
        and each.authors[0].given
        and (each.title or fold(each.authors[0].family) != own)
        for each in cited
    )


def _runs_on(before: str, after: str) -> bool:
    """Whether the DOI stands inside a sentence."""
    is_led_in = re.search(r"(?:\b[a-z]+ [a-z]+[:,]?|\()$", before) and not re.search(
        r"(?i)online(?: at)?:?$|reserved$", before
    )
    return bool(is_led_in or re.match(r"[a-z]+ [a-z]+ ", after))
