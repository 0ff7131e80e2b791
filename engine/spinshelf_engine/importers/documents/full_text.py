"""The whole of one PDF: its passages, its references, and the sentences that cite each. It runs in a worker."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.full_texts import FullText, Passage, Reference
from spinshelf_engine.domain.records import Caution, Record
from spinshelf_engine.domain.terms import UNSPACED
from spinshelf_engine.identity.published import caution_of
from spinshelf_engine.importers.documents import citing, layout, reference_list
from spinshelf_engine.importers.documents.layout import Row
from spinshelf_engine.importers.documents.lines import joined
from spinshelf_engine.importers.documents.pdf_text import opened

_RAISED = r"[⁰¹²³⁴-⁹][⁰¹²³⁴-⁹,–−-]*"
_BRACKETED = r"\[[\d⁰¹²³⁴-⁹][\w,– -]*\]"
_SENTENCE_END = re.compile(
    r"[.?!](?<!\b[A-Z]\.)(?<!\b(?:al|vs|cf|ca|sp|St|Dr|Mr|No|no|Eq|eq|pp)\.)"
    r"(?<!\b(?:e\.g|i\.e|[Ff]ig|[Rr]ef|Eqs|spp|var|viz|Sec)\.)(?<!\b(?:Figs|[Rr]efs|Prof)\.)"
    rf"[”’\")]?(?: ?{_RAISED}| ?{_BRACKETED})*+ (?=[“‘\"(]?[^\W\d_a-z])"
    rf"|\. ?(?:{_RAISED}|{_BRACKETED}) (?=[A-Z][a-z])|(?<=[\])])\. (?=\d)|。"
)
_WHOLE = re.compile(rf"[^a-z].*[.?!:。][”’\")]?(?: ?{_RAISED}| ?{_BRACKETED}| ?\([\d,– -]+\))*")
_PASSAGE_CHARACTERS = 300
_LONGEST_SENTENCE = 900


class _Sentence(NamedTuple):
    text: str
    page: int
    turn: int
    """The place in the text at which the next page begins, or its length."""
    last_page: int
    size: int

    def at(self, offset: int) -> Passage:
        return Passage(self.page if offset < self.turn else self.last_page, self.text)


def read(path: Path) -> FullText:
    """Raises `InputError` with the cause, for a scan or a file that cannot be opened."""
    with opened(path) as document:
        rows = layout.rows_of(document)
    if not rows:
        raise InputError("It has no text, so it is probably a scan. Run text recognition (OCR) on it.")
    sample = re.sub(r"[\d .,]", "", "".join(row.text for row in rows[::10]))
    if 2 * sum(map(str.isalpha, sample)) < len(sample):
        raise InputError("Its fonts do not say which letters they show. Run text recognition (OCR) on it.")
    works, body = reference_list.in_pages(rows)
    paragraphs = [list(_sentences(each)) for each in layout.paragraphs_of(body)]
    prose = _running_text([sentence for paragraph in paragraphs for sentence in paragraph])
    contexts: dict[int, dict[int, Passage]] = defaultdict(dict)
    for found in citing.citations([sentence.text for sentence in prose], works):
        contexts[found.work].setdefault(found.sentence, prose[found.sentence].at(found.offset))
    references = (
        Reference(replace(work.entry, caution=Caution.PDF), tuple(contexts[place].values()), work.label)
        for place, work in enumerate(works)
        if isinstance(work.entry, Record) and caution_of(work.entry) is not Caution.UNPUBLISHED
    )
    return FullText(tuple(_passages(paragraphs)), tuple(references))


def _sentences(paragraph: list[Row]) -> Iterator[_Sentence]:
    text, starts, pages = "", [], []
    for page, rows in groupby(paragraph, lambda row: row.page):
        starts.append(len(text))
        pages.append(page)
        text = joined([text, joined([row.text for row in rows])])
    start = 0
    for end in [*(found.end() for found in _SENTENCE_END.finditer(text)), len(text)]:
        # A full stop inside brackets ends no sentence.
        if (
            end < len(text)
            and text.count("(", start, end) > text.count(")", start, end)
            and ")" in text[end : end + 80]
        ):
            continue
        if sentence := text[start:end].strip():
            first, last = (bisect_right(starts, place) - 1 for place in (start + 1, end - 1))
            turn = starts[last] - start if last > first else len(sentence)
            yield _Sentence(sentence, pages[first], turn, pages[last], round(paragraph[-1].size))
        start = end


def _running_text(sentences: list[_Sentence]) -> list[_Sentence]:
    """In the sizes that carry the text. Numbers in the small print point to affiliations and tables' notes."""
    prose = [sentence for sentence in sentences if _is_prose(sentence.text)]
    sizes = Counter(sentence.size for sentence in prose)
    return [sentence for sentence in prose if sizes[sentence.size] > len(prose) / 7]


def _is_prose(text: str) -> bool:
    """Not so a byline, a table's row, or the half of a sentence."""
    if len(text) > _LONGEST_SENTENCE or not _WHOLE.fullmatch(text):
        return False
    words = text.split()
    return sum(map(str.islower, words)) > max(2, len(words) / 5) or bool(UNSPACED.search(text))


def _passages(paragraphs: list[list[_Sentence]]) -> Iterator[Passage]:
    for paragraph in paragraphs:
        parts = [
            (page, text.strip())
            for each in paragraph
            for page, text in ((each.page, each.text[: each.turn]), (each.last_page, each.text[each.turn :]))
            if text
        ]
        for page, on_page in groupby(parts, lambda part: part[0]):
            passage = ""
            for _, text in on_page:
                if len(passage) > _PASSAGE_CHARACTERS:
                    yield Passage(page, passage)
                    passage = ""
                passage = f"{passage} {text}".lstrip()
            if re.search(r"[^\W\d]{2}", passage):
                yield Passage(page, passage)
