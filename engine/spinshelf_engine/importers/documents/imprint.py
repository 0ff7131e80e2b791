"""Where a work appeared, as printed after its title or at the head of its first page."""

import re

from msgspec.structs import replace

from spinshelf_engine.domain.kinds import PREPRINT
from spinshelf_engine.domain.records import Record
from spinshelf_engine.identity.same_paper import is_preprint_server
from spinshelf_engine.importers import fields
from spinshelf_engine.importers.documents.bylines import byline

YEAR = r"(?:1[5-9]\d\d|20\d\d)"

_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?"
    r"|Nov(?:ember)?|Dec(?:ember)?|Spring|Summer|Autumn|Fall|Winter)\b\.?"
)
_LABEL = r"(?i:vol(?:ume)?|no|nos|number|issue|iss|pp?|pages?|art(?:icle)?(?: id)?|suppl(?:ement)?|pt)\b\.?"
_NUMBER = r"[A-Za-z]{0,4}\d++[A-Za-z]?\d*+\b"
_TOKEN = rf"(?:{_NUMBER}|{_LABEL}|{_MONTH})"
_RUN = re.compile(
    rf"(?:(?<=[ ,.;:])|^)\(?(?=\d|{_LABEL} ?{_NUMBER}"
    rf"|{_MONTH} \d){_TOKEN}(?:[ ,.;:()/–—−‐-]{{0,4}}+{_TOKEN}){{0,24}}+\)?"
)
_DASH = r" ?[–—−‐-]{1,2} ?"
_RANGE = rf"({_NUMBER}){_DASH}({_NUMBER})"
_PAGES = re.compile(rf"\b(?i:pp?\.?|pages?) ?({_NUMBER})(?:{_DASH}({_NUMBER}))?")
_YEARS = (
    rf"\((?:[^()]{{0,60}} )?(?<!ol\. )(?<!p\. )({YEAR})[a-z]?\)",
    rf"^({YEAR})(?=[.,;:] ?\w| {_MONTH})(?: {_MONTH}(?:[-/]{_MONTH})?(?: \d\d?\b)?)?",
    rf"^.*(?<![\w–—−‐:-])(?<!p\. )(?<!ol\. )({YEAR})[a-z]?(?![\w–—−‐-])",
)
_MEETING = re.compile(
    r"\b(?:proc(?:eedings|\.)|conf(?:erence|\.)|symp(?:osium|\.)|workshop|congress|meeting)", re.I
)
_JOURNAL = re.compile(
    r"\b(?:journal|transactions|letters|annals|bulletin|quarterly|zeitschrift|revue|revista|acta|plos|lancet)\b"
    r"|^(?:nature|science|cell|pnas|bmj|jama|elife)\b(?! (?:of|and|in)\b)|\bJ\.? [A-Z]",
    re.IGNORECASE,
)
_PUBLISHER = re.compile(
    r"\b(?:Press|UP|Publish\w+|Publications|Verlag|Books|[ÉE]ditions|Springer|Wiley|Elsevier|Routledge"
    r"|Sage|SAGE|Penguin"
    r"|Blackwell|Macmillan|Palgrave|McGraw|Pearson|Prentice|Addison|Kaufmann|O['’]Reilly|Norton|Erlbaum|Guilford|CRC"
    r"|Chapman|Gruyter|Brill|Kluwer|Harper\w*|Random House|Freeman|Dover|SIAM|Polity|Verso|Bloomsbury|Pergamon)\b"
)
_CITY_AND_PUBLISHER = re.compile(
    r"(?:^|\. )[A-Z][\w ]{2,20}(?:, [A-Z][\w. ]{1,15}| \(\w+\))? ?: ([A-Z][^.,;:]{2,60})"
)
_IMPRINT = re.compile(
    rf"[^,;.:]*{_PUBLISHER.pattern}|\w+ edn?\.|[^;:]{{3,60}}, Eds?\.;"
    r"|[A-Z][\w ]{2,20}(?:, [A-Z][\w.]{1,6})? ?: [A-Z][^,;.]*, \d{4}"
)
_INSTITUTION = re.compile(
    r"Universi|Department|Institut|School|College|Laborator|Author|Ministry|Office|Ltd|Inc\b"
)
_GREY = {
    "thesis": re.compile(r"\b(?:thesis|dissertation|diss\.)", re.IGNORECASE),
    "report": re.compile(
        r"\b(?:tech(?:nical|\.) rep|working paper|report no|white paper|deliverable)", re.IGNORECASE
    ),
    "personal_communication": re.compile(
        r"\b(?:e-?mail|letter|message) to\b|\binterview(?:ed)? (?:by|with)\b", re.I
    ),
    "speech": re.compile(
        r"\b(?:presented (?:at|to)|poster|talk (?:at|given)|presentation\]|lecture (?:at|given))", re.I
    ),
}
_EDITORS = re.compile(r".{3,300}?(?:\((?:[Ee]ds?|Hrsg)\.?\)[.,:]?|, (?:eds?\.|editors?[.,]),?) (?=\D)")
_VENUE_END = re.compile(
    rf",? \(?(?:pp?\.|pages?|[Vv]ol\.|volume|edited by|eds?\.?|ed\. by) |[,.]? {_RANGE}(?:[.,]| \(|$)"
    rf"|[,.;] (?:{_MONTH} )?{YEAR}\b"
    rf"| \({YEAR}\)|(?<=[\w)]{{2}}\))\. |(?<=\w{{7}})\. |\. (?=[A-Z][\w ,]+: )|\.$"
)
SMALL_WORDS = frozenset(["of", "the", "and", "for", "in", "on", "&", "de", "der", "für", "und", "la"])


def numbers_in(text: str) -> re.Match[str] | None:
    """The run of volume, issue, pages and date that places an article in a journal."""
    runs = [run for run in _RUN.finditer(text) if _is_a_place(run[0], text[: run.start()], text[run.end() :])]
    return runs[-1] if runs else None


def is_journal_name(text: str) -> bool:
    """Whether the text could be no more than an abbreviated journal, such as "Phys. Rev. Lett." or "ApJ"."""
    parts = [part.split() for part in text.split(". ")]
    words = [word for part in parts for word in part if word not in SMALL_WORDS]
    is_short = (
        len(parts[0]) <= 2 and len(parts[0][-1] if parts[0] else "") <= 8
        if len(parts) > 1
        else len(words) <= 3 or names_a_venue(text)
    )
    return is_short and "," not in text and 0 < len(words) <= 8 and all(word[0].isupper() for word in words)


def publisher_in(text: str, marks: str) -> int:
    """The place of the mark at which a book's title gives way to its editors, edition or publisher; or 0."""
    for mark in re.finditer(f"[{marks}] ", text):
        if _IMPRINT.match(text, mark.end()):
            return mark.start()
    return 0


def names_a_venue(text: str) -> bool:
    return bool(_JOURNAL.search(text) or _MEETING.search(text) or _PUBLISHER.search(text))


def parse(text: str, *, dated: bool = False) -> Record:
    """A record of the kind "" if nothing in the text shows that the work was published.

    `dated` says that the year stood elsewhere, so that 2004 here is more likely a page.
    """
    text = re.sub(r"^\([^()]{3,80}, Eds?\.\)", "", text).strip(" ,.;")
    year = _year(text)[0]
    for kind, sign in _GREY.items():
        if sign.search(text):
            return Record(kind=kind, year=year)
    within = re.match(r"[Ii]n:? ", text)
    if within and _JOURNAL.search(text) and not (_MEETING.search(text) or _EDITORS.match(text)):
        text, within = text[within.end() :], None
    numbers = numbers_in(text)
    if numbers and not within and not re.search(r"(?i)edited by|\(eds?\.?\)", text):
        venue = text[: numbers.start()].strip(" ,.;:(")
        record = _placed(numbers[0], dated)
        if re.search(r"\b[A-Z]\w*\. ", venue) and text[len(venue) :].startswith("."):
            venue += "."
        if record.volume or not (_MEETING.search(venue) or _PUBLISHER.search(venue)):
            # "Proc. R. Soc. B" is a journal.
            is_meeting = _MEETING.search(re.sub(r"(?i)^proc\S*", "", venue) if record.volume else venue)
            kind = "paper-conference" if is_meeting and not record.issue else "article-journal"
            is_journal = bool(venue) and (record.volume or "–" in record.pages or names_a_venue(venue))
            return replace(record, venue=venue, year=record.year or year, kind=kind if is_journal else "")
    return replace(_unnumbered(text[within.end() :] if within else text, bool(within)), year=year)


def _unnumbered(text: str, is_within: bool) -> Record:
    editors = _EDITORS.match(text)
    people = byline(text) if editors else None
    body = text[editors.end() :] if editors and people else text
    venue = _VENUE_END.split(body, maxsplit=1)[0].strip(" ,.;:")
    pages = _PAGES.search(body) or re.search(rf" {_RANGE}(?:[.,]| \(|$)", body)
    record = Record(
        venue=venue,
        editors=people.names if people else (),
        pages=_page_range(pages[1], pages[2] or "") if pages else "",
        publisher=_publisher(body),
    )
    if is_preprint_server(venue):
        return replace(record, kind=PREPRINT)
    if _MEETING.search(venue):
        return replace(record, kind="paper-conference")
    if is_within or "edited by" in text:
        is_book = people or "edited by" in text or _PUBLISHER.search(body)
        return replace(record, kind="chapter" if is_book else "paper-conference")
    if record.publisher:
        return Record(kind="book", publisher=record.publisher)
    if online := re.search(r"(?i)\. advance online publication", body):
        return replace(record, kind="article-journal", venue=body[: online.start()])
    if _JOURNAL.search(venue):
        return replace(record, kind="article-journal")
    return Record(venue="" if re.fullmatch(r"[\W\d]*", venue) else venue)


def _publisher(text: str) -> str:
    parts = re.split(r"[,;:()]|(?<=\w\w)\.(?: |$)", text)
    if known := [part.strip() for part in parts if _PUBLISHER.search(part)]:
        return known[-1]
    placed = _CITY_AND_PUBLISHER.search(text)
    return placed[1].strip() if placed and not _INSTITUTION.search(placed[1]) else ""


def _is_a_place(run: str, before: str, after: str) -> bool:
    if re.match(r" ?[a-z]{2}|\. [A-Z][^.]*\. .*\d", after) and not re.search(r"[:;(]|pp?\.", run):
        return False
    is_whole_date = re.fullmatch(
        rf"\(?(?:\d\d? )?(?:{_MONTH} )?(?:\d\d?, )?{YEAR}[a-z]?(?:{_DASH}\d+| {_MONTH}(?: \d\d?)?)?\)?", run
    )
    is_last = not after.strip(" .")
    return not is_whole_date and (
        (len(re.findall(r"\d+", run)) > 1 and (is_last or bool(re.search(r"[:;,(]|pp?\.", run))))
        or run.lower().startswith("vol")
        or (is_last and before.endswith(", "))
    )


def _year(text: str) -> tuple[int | None, str]:
    """The year, and the text without it."""
    for pattern in _YEARS:
        if found := re.search(pattern, text):
            start = found.start(1) if pattern.startswith("^.*") else found.start()
            return int(found[1]), f"{text[:start]} ; {text[found.end() :]}"
    return None, text


def _placed(run: str, dated: bool) -> Record:
    year, rest = _year(run)
    if dated and not re.search(rf"[( ]{year}\)", run):
        year, rest = None, run
    rest = re.sub(rf"(?:\b\d\d? (?={_MONTH} ;))?{_MONTH}(?: \d\d?\b(?=,? +;))?|\b\d+ pages", "", rest)
    labelled = {}
    for name, pattern in (
        ("pages", _PAGES.pattern),
        ("volume", rf"\b(?i:vol(?:ume)?)\.? ?({_NUMBER})()"),
        (
            "issue",
            r"(?:\b(?<!Art\. )(?i:nos?|number|issue|iss)\.? ?"
            rf"|\((?=[^()]*\)))({_NUMBER})(?:[–/-]({_NUMBER}))?[^(),:;]*",
        ),
    ):
        if found := re.search(pattern, rest):
            labelled[name] = _page_range(found[1], found[2] or "") if name == "pages" else found[1]
            rest = f"{rest[: found.start()]} ; {rest[found.end() :]}"
    loose = re.findall(rf"({_NUMBER})(?:{_DASH}({_NUMBER}))?", rest)
    if loose and "volume" not in labelled and (not loose[0][1] or len(loose) > 1):
        labelled["volume"] = "–".join(filter(None, loose.pop(0)))
    # ACM prints "8, 2 (2021)" for volume 8, issue 2.
    if loose and "pages" not in labelled:
        labelled["pages"] = _page_range(*loose.pop())
    if loose and "issue" not in labelled:
        labelled["issue"] = loose[0][0]
    volume, issue, pages = (labelled.get(name, "") for name in ("volume", "issue", "pages"))
    return Record(year=year, volume=volume, issue=issue, pages=pages)


def _page_range(first: str, last: str) -> str:
    """Medicine prints 1234–9 for 1234–1239."""
    if first.isdigit() and last.isdigit() and len(last) < len(first):
        last = first[: -len(last)] + last
    return fields.page_range(first, last)
