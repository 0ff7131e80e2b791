"""What a record shows about whether its work is public.

Text leaves the machine on proof, never for lack of a warning word: a word that no list here knows counts against it.
"""

import re
from datetime import date
from functools import lru_cache

from msgspec.structs import replace

from spinshelf_engine.domain import identifiers, kinds
from spinshelf_engine.domain.records import Caution, Record
from spinshelf_engine.identity.same_paper import is_preprint, is_preprint_server

_REGISTRIES = ("doi:", "pmid:", "pmcid:", "arxiv:", "openalex:", "wos:", "scopus:")

_IN_A_VENUE = frozenset(
    {"article-journal", "article-magazine", "article-newspaper", "paper-conference", "review", "review-book"}
)
_IN_A_BOOK = frozenset({"book", "chapter", "entry-dictionary", "entry-encyclopedia"})
_NOT_YET = re.compile(
    r"\b(?:in[ -]?prep(?:aration|\b)|submitted|(?:in|under|for)[ -](?:re)?submission|to be (?:submitted|published)"
    r"|(?:in|under)[ -](?:peer[ -])?(?:review|revision|consideration)\b(?! of)|revise (?:and|&) resubmit"
    r"|unpubl(?:ished|\b)"
    r"|not (?:yet )?published|draft\b|manuscript\b(?! (?:studies|research|cultures?))|confidential\b|embargoed|mimeo"
    r"|(?:personal|private|pers\.) (?:comm(?!unications)|corresp)"
    r"|internal (?:report|memo|note|document|use)|work in progress\b"
    r"|in[ -]?press\b|to appear|forthcoming|accepted\b"
    r"|in vorbereitung|eingereicht|unveröffentlicht|en pr[ée]paration|soumis|en preparaci[oó]n|in[ée]dito?\b)",
    re.IGNORECASE,
)
_YEARS_TO_APPEAR = 3
"""An entry may name the venue that its authors hope for, but hardly for so long."""
_BIBLIOGRAPHIC = re.compile(
    r"(?:\\url ?)?(?:https?://|www\.)\S+|\b10\.\d{4,9}/\S+|(?<=\d)(?:st|nd|rd|th|[a-z])\b|(?<=\d)T(?=\d)"
    r"|\b(?:doi|pmc?id|arxiv(?: id)?|_eprint|is[sb]n|oclc|id|zscc|mr|openalex|wos|scopus|citation key|coden)"
    r": ?\S+(?: \[[a-z-]+\.[a-z-]+\])?"
    r"|\b(?:(?:publisher|place|conference name|correspondence address|funding \w+|references):|conference of )[^;\n]*"
    r"|(?:(?:total )?times cited[a-z ]{0,40}|cited reference count): *\d+"
    r"|\b(?:vol(?:ume)?s?|no|nr|number|iss(?:ue)?|suppl(?:ement)?|pp?|pages?|art(?:icle)?|ed(?:ition|n|s|itors?)?"
    r"|chap(?:ter)?|is[sb]n|doi|epub|cited(?: by)?|export date|conference (?:date|code)|through"
    r"|accessed|available|online|at|on|includes (?:bibliographical references|index)(?: and index)?"
    r"|jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    r"|nov(?:ember)?|dec(?:ember)?|spring|summer|autumn|fall|winter|[a-z]{1,3}\d{3,}|s\d+)\b",
    re.IGNORECASE,
)
_NOT_A_NUMBER = re.compile(r"[^\d\s.,;:/()\[\]+–—-]")
_ASIDES = re.compile(r"^[(\[*].*?[)\]*]|[(\[*][^(\[]*[)\]*]\.?$| [-–—]+ [^-–—]{1,25}$|^[^:]{1,25}? [-–—]+ ")
_LABEL = re.compile(r"[\w ]{1,25}(?=:)")
_WORD = re.compile(r"\b[^\W\d_][^\W\d_A-Z]{2,}\b")
_PLACEHOLDER = re.compile(r"\W*(?:x+|0+|tb[acd]|todo|n/?a|none|unknown|\?+)?\W*", re.IGNORECASE)


@lru_cache(maxsize=1 << 12)
def says_unpublished(text: str) -> bool:
    """For a venue, a status or a note such as "In preparation" or "submitted to Nature"."""
    return bool(_NOT_YET.search(text))


def is_bibliographic(note: str) -> bool:
    """Whether a note holds nothing but numbers, dates, identifiers, links, and the words that label them."""
    return not _NOT_A_NUMBER.search(_BIBLIOGRAPHIC.sub("", note.strip()))


def caution_of(record: Record) -> Caution | None:
    """Why the record's own text may not leave the machine. None if the record proves that it is public."""
    asides, label = _ASIDES.findall(record.title), _LABEL.match(record.title)
    numbers = f"{record.volume} {record.issue} {record.pages}"
    if (
        record.kind in kinds.PRIVATE
        or record.caution is Caution.UNPUBLISHED
        or any(map(says_unpublished, (record.venue, record.publisher, numbers)))
        or any(_NOT_YET.match(part.strip("([*-–— ")) for part in asides)
        or (label and _NOT_YET.fullmatch(label[0]))
    ):
        return Caution.UNPUBLISHED
    if record.is_from_a_pdf:
        return Caution.PDF
    if not (
        record.kind in _IN_A_VENUE | _IN_A_BOOK or (record.kind == kinds.PREPRINT and is_published(record))
    ):
        return Caution.KIND
    if record.caution:
        return record.caution
    # People also type a status beside the title, the venue or the pages.
    is_in_print = _is_given(record.isbn) or all(map(_is_a_number, (record.volume, record.pages)))
    is_old = _is_given(record.venue) and 0 < (record.year or 0) <= date.today().year - _YEARS_TO_APPEAR
    beside = f"{numbers} {' '.join(_ASIDES.findall(record.venue))}"
    has_aside = asides or _WORD.search(_BIBLIOGRAPHIC.sub("", beside))
    return None if (is_in_print or is_old) and not has_aside else Caution.NO_PROOF


def is_catalogued(record: Record) -> bool:
    """For a record from a file of a field's papers. Being listed there is its proof, unless it says otherwise."""
    caution = caution_of(as_article(record))
    is_only_odd = caution in (Caution.REMARK, Caution.KIND) and is_registered(record)
    return caution in (None, Caution.NO_PROOF) or is_only_odd


def is_published_version(record: Record) -> bool:
    """Whether the user may be told that a preprint has since appeared as this."""
    is_placed = bool(record.venue or record.doi) and is_published(as_article(record))
    return is_placed and is_catalogued(record) and not is_preprint(record)


def as_article(record: Record) -> Record:
    """A file of a field's papers need not name their kind."""
    return record if record.kind else replace(record, kind="article-journal")


def is_registered(record: Record) -> bool:
    """Whether a public registry has given it an identifier. A draft may bear a DOI that is only reserved."""
    names = [name for name in identifiers.assigned(record) if name.startswith(_REGISTRIES)]
    if any(name.startswith("arxiv:") for name in names) or (record.doi and is_preprint(record)):
        return True
    return bool(names) and record.kind not in kinds.PRIVATE


def is_printed(record: Record) -> bool:
    """Whether it has a place in print, which no draft has."""
    return is_published(record) and any(map(_is_given, (record.volume, record.pages, record.isbn)))


def is_published(record: Record) -> bool:
    """Whether it looks so. That is enough to give it a kind, but is no proof."""
    if is_registered(record):
        return True
    if any(
        map(says_unpublished, (record.venue, record.publisher, record.volume, record.issue, record.pages))
    ):
        return False
    if record.kind == kinds.PREPRINT:
        return is_preprint_server(record.venue or record.publisher)
    if record.kind in _IN_A_BOOK:
        return _is_given(record.isbn) or (bool(record.year) and _is_given(record.publisher or record.venue))
    return record.kind in _IN_A_VENUE and bool(record.year) and _is_given(record.venue)


def _is_a_number(text: str) -> bool:
    """Templates have "0" or "xx" until the number is known."""
    return bool(re.search("[1-9]", text))


def _is_given(text: str) -> bool:
    return not _PLACEHOLDER.fullmatch(text)
