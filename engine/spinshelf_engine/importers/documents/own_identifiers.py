"""A PDF's own DOI and arXiv id, as against those of the works that it cites. Doubt takes none."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from spinshelf_engine.domain import identifiers
from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.text import fold, title_key
from spinshelf_engine.importers.documents import citation, imprint, reference_list
from spinshelf_engine.importers.documents.pdf_text import Line

_STAMP = re.compile(r"arXiv:\S+(?: \[[\w.-]+\])? \d\d? [A-Z][a-z]{2} \d{4}$")
_DOI_START = re.compile(
    r"(?i)(?:(?:digital object identifier|doi)(?: no\.)?[:. ]*)?(?:(?:https?://)?(?:dx\."
    r"|www\.)?doi\.org/ ?)?\b10\.\d{4,9}/"
)
_PLACEHOLDER = re.compile(
    r"(?i)x{3}|n{4}|\?|[./]0{5,}(?:\.0+)?$|\.doi\b|1122445\.1122456|/123_4|/(?-i:[A-Z-]+)$|v0i0|\.0322000"
    r"|3306307\.3328180|1234567|^10\.0000"
)
_DEPOSIT = re.compile(r"10\.(?:5281|5061|6084|7910|17632|17605|13039|1594)/")
"""Archives of data and code, and the register of funders."""
_ITSELF = re.compile(
    r"(?i)\b(?:cite (?:this|as)|how to cite|to link to this|(?:recommended|suggested|please) cit\w+|citation:"
    r"|acm reference format|this (?:article|paper)['’]s doi|rxiv preprint doi|version of record|published version)"
)
_ANOTHER = re.compile(
    r"(?i)\b(?:see(?! last page)|cf|(?:correction|erratum|corrigendum|addendum|reply|response|refers?) to"
    r"|comment(?:ary)? on|retraction of|original (?:article|paper) (?:can|is|was)|doi of original"
    r"|(?:related|companion|linked) (?:article|paper)|(?:data|dataset|code)s?(?: availability| is| are|(?=:))"
    r"|(?:extended|earlier|previous|preliminary|shorter) (?:version|work|paper|study)|builds on|extends"
    r"|(?:reported|described|appeared) in)\b"
)
_GOES_ON = re.compile(r"^[./_-] (?!\d ?[A-Z])\S*[\d/]|^\w [./_-]\w")
"""A DOI is broken after one of its signs, or before one. A footnote's number does not continue it."""
_FIELD = re.compile(r"(?i)key ?words|index terms|pacs")
_WATERMARK = re.compile(r"Downloaded from \S+/doi/\S*$")
_NOTE_MARK = re.compile(r"\[\d+\] ?|\d{1,3}\.? ?(?=[A-Z])")
_IMPRINT = re.compile(
    r"(?i)©|\b(?:copyright|received|accepted|published|issn|isbn|vol(?:ume)?)\b|\$\d+\.\d\d"
)


def arxiv_id(front: Sequence[Line]) -> str:
    """From the stamp that arXiv prints down the margin."""
    stamps = (
        line.text for line in front if _STAMP.match(line.text) and (not line.is_upright or line.is_marginal)
    )
    return identifiers.parse_arxiv(next(stamps, ""))


def doi_in_fields(values: Sequence[str]) -> str:
    """From the PDF's own fields, which a publisher fills with the DOI alone or with a short citation."""
    fitting = (value for value in values if len(value) < 200 and not _ANOTHER.search(value))
    return next(filter(_is_real, map(identifiers.parse_doi, fitting)), "")


def doi_on_front(lines: Sequence[Line], paper: Record) -> str:
    headings = (place for place, line in enumerate(lines) if reference_list.HEADING.fullmatch(line.text))
    references = next(headings, len(lines))
    ranked = []
    for place, doi, paragraph, after in _dois(lines):
        line, lead = lines[place], paragraph[-1]
        # Among a first page's labelled fields, or under its copyright, a DOI ends no sentence.
        is_field = line.text.startswith("DOI") and _FIELD.match(paragraph[0])
        before = [lead] if is_field or "©" in paragraph[-2:][0] else paragraph
        text = " ".join(before).strip()
        if _names_itself(text, "", paper) or (
            _WATERMARK.search(lead) and (line.is_marginal or not line.is_upright)
        ):
            ranked.append((3, doi))
        elif not (
            _ANOTHER.search(" ".join(before[-2:]))
            or _is_a_citation(before, paper)
            or _runs_on(text, after)
            or (place > references and (len(before) > 1 or 0 < line.gap < 3) and not _IMPRINT.search(text))
        ):
            if not lead:
                ranked.append((2, doi))
            elif (
                line.is_marginal
                or not line.is_upright
                or _IMPRINT.search(line.text)
                or (line.depth < 0.5 and imprint.numbers_in(lead.rstrip(" ,|")))
            ):
                ranked.append((1, doi))
    best = {doi.lower(): doi for rank, doi in ranked if rank == max(ranked)[0]}
    return next(iter(best.values())) if len(best) == 1 else ""


def doi_in_margins(pages: Sequence[Sequence[Line]]) -> str:
    """What stands at one height on several pages is a running head or foot, whatever its words."""
    places = Counter(
        (doi, round(lines[place].depth, 2)) for lines in pages for place, doi, _, _ in _dois(lines)
    )
    running = {doi for (doi, depth), count in places.items() if count > 1 and not 0.2 < depth < 0.8}
    return running.pop() if len(running) == 1 else ""


def doi_on_back(lines: Sequence[Line], paper: Record) -> str:
    """Some publishers print it only after the references, beside how to cite the article."""
    for place, doi, before, after in _dois(lines):
        following, text = lines[place + 1].text if place + 1 < len(lines) else "", " ".join(before)
        if not before[-1] and _ITSELF.match(following):
            is_own = _names_itself("", after, paper) and not _is_a_citation(before, paper)
        else:
            is_own = bool(_ITSELF.search(text)) and _names_itself(text, after, paper)
        if is_own:
            return doi
    return ""


def year_beside(doi: str, lines: Sequence[Line]) -> int | None:
    """From the journal, year and volume that lead up to the paper's own DOI."""
    places = (imprint.parse(before[-1].rstrip("| ")) for _, each, before, _ in _dois(lines) if each == doi)
    return next((place.year for place in places if place.volume), None)


def _is_real(doi: str) -> bool:
    return bool(doi) and not _PLACEHOLDER.search(doi) and not _DEPOSIT.match(doi)


def _dois(lines: Sequence[Line]) -> Iterator[tuple[int, str, list[str], str]]:
    """Each DOI, with its line's place, the lines of its paragraph up to it, and the text after it."""
    for place, line in enumerate(lines):
        if "10" not in line.text:
            continue
        start, end = place, place + 1
        while start > max(0, place - 5) and _is_one_paragraph(lines[start - 1], lines[start]):
            start -= 1
        while end < min(len(lines), place + 3) and _is_one_paragraph(lines[end - 1], lines[end]):
            end += 1
        below = [each.text for each in lines[place + 1 : end]]
        text, following = line.text, " ".join(below[:1])
        if re.search(r"\b10(?:\.\S*)?$", text) and _GOES_ON.search(f"{text[-1]} {following}"):
            text += below.pop(0)
        text = text.replace("–", "-")
        for found in _DOI_START.finditer(text):
            doi = identifiers.parse_doi(text[found.start() :])
            before = [*(each.text for each in lines[start:place]), text[: found.start()].strip()]
            if _is_real(doi):
                yield place, doi, before, " ".join([text[found.end() :].partition(" ")[2], *below]).strip()


def _is_one_paragraph(above: Line, below: Line) -> bool:
    """Up to double spacing."""
    return abs(above.size - below.size) < 0.7 and 0 < below.gap < 2.2


def _names_itself(before: str, after: str, paper: Record) -> bool:
    text, title = f"{before} {after}", title_key(paper.title)
    if re.search(r"(?i)(?:correction|erratum|corrigendum|comment|reply)\w* (?:to|on)", text):
        return False
    has_title = len(title) > 20 and title[:60] in title_key(text) and re.search(r"\d{4}\b", text)
    return bool(_ITSELF.search(text) or has_title)


def _is_a_citation(before: list[str], paper: Record) -> bool:
    """Whether the DOI ends a reference to another work, as in a footnote."""
    own = fold(paper.authors[0].family) if paper.authors else ""
    for start in range(len(before)):
        text = " ".join(before[start:])
        mark = _NOTE_MARK.match(text)
        if (
            mark
            and citation.is_dated(text)
            and not re.search(r"(?i)©|copyright|received|accepted|published", text)
        ):
            return True
        for part in (text[mark.end() :] if mark else text, text.partition(": ")[2]):
            cited = citation.parse(part)
            if cited and cited.kind and cited.authors and cited.authors[0].given:
                # A running head names the first author and the journal, but no title.
                return fold(cited.authors[0].family) != own or (
                    len(cited.title.split()) > 2 and bool(cited.pages)
                )
    return False


def _runs_on(before: str, after: str) -> bool:
    """Whether the DOI stands inside a sentence."""
    is_led_in = re.search(r"(?:\b[a-z]+ [a-z]+[:,]?|\()$", before) and not re.search(
        r"(?i)online(?: at)?:?$|reserved$", before
    )
    return bool(is_led_in or re.match(r"(?!published)[a-z]+ [a-z]+ ", after))
