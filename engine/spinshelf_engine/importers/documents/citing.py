"""Which works a sentence cites. Where a mark could mean two works, or something else, it cites none."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.text import fold, title_key
from spinshelf_engine.importers.documents.imprint import YEAR
from spinshelf_engine.importers.documents.layout import LOWERED
from spinshelf_engine.importers.documents.reference_list import Listed

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_DASH = "[-‐‑–—−]"
_NUMBERS = rf"\d{{1,3}}(?: ?(?:[,;]|{_DASH}) ?\d{{1,3}})*+"
_MARKS = (
    re.compile(
        rf"\[ ?({_NUMBERS}(?:\] ?{_DASH} ?\[\d{{1,3}})?)(?:, (?:p|Ch|Sec|Th|Fig|Tab)[^\[\]]{{1,20}})? ?\]"
    ),
    re.compile(rf"\((?<![\w)]\()(?:refs?\. ?)?({_NUMBERS})\)"),
    re.compile(rf"([{_RAISED}]+(?: ?(?:,|{_DASH}) ?[{_RAISED}]+)*+)(?![^\W\d]|[+−/]| (?:[B-H]|[NOP])\b)"),
)
"""In brackets, in parentheses, and raised. A paper cites in one of these ways, and the others mean other things."""
_BEFORE_ANOTHER_NUMBER = (
    re.compile(r"(?:[∈=×] ?|\b[a-z]{1,2}|\b(?:interval|range) )$"),
    re.compile(r"(?i)(?:^|[:;=] |\b(?:eqs?|eqn|equations?|formula|compounds?|steps?|and|or|in|to|of)\.? )$"),
    re.compile(
        r"(?:^|; |[\d(\[=/^−-]|(?<![^\W\d])(?:[^\W\d]|[cdkmnµμ][mLlg]|mol|min|ft|sin|cos)|[-−×] ?10) ?$"
    ),
)
"""For each way, what shows an interval, an equation or item, or a power."""
_DATE = re.compile(rf"(?<![\d.–-])({YEAR})([a-z](?:, ?[a-z])*\b)?(?![\d–-]|\w)")
_BEFORE_THE_DATE = re.compile(rf"(?:[’']s?)?[ ,(\[]*(?:{YEAR}[a-z]?(?:, ?[a-z]\b)*[,;] ?)*$")
_SECOND_AUTHOR = re.compile(r"\b[A-Z][^\W\d]+,? (?:and|&) $")
_KEY = re.compile(r"\[([^\[\]]+)\]")
_LONGEST_RANGE = 40


class Citation(NamedTuple):
    sentence: int
    offset: int
    work: int


def citations(sentences: Sequence[str], works: Sequence[Listed]) -> list[Citation]:
    """By the way of citing that accounts for most of the works. Numbers are places in the two sequences."""
    runs = [(label, list(places)) for label, places in groupby(range(len(works)), lambda at: works[at].label)]
    # Each chapter of a book may count from 1 again.
    uses = Counter(label for label, _ in runs)
    labels = {label: places for label, places in runs if label and uses[label] == 1}
    ways = [list(_by_name(sentences, works))]
    if any(map(str.isdecimal, labels)):
        ways += [
            list(_by_number(sentences, labels, *way))
            for way in zip(_MARKS, _BEFORE_ANOTHER_NUMBER, strict=True)
        ]
    elif labels:
        ways.append(list(_by_key(sentences, labels)))
    best = max(ways, key=_works_cited)
    # Footnotes and equations are numbered too, but account for few of the works.
    return best if best is ways[0] or 3 * _works_cited(best) >= len(works) else ways[0]


def _works_cited(found: list[Citation]) -> int:
    return len({citation.work for citation in found})


def _by_number(
    sentences: Sequence[str], labels: dict[str, list[int]], mark: re.Pattern[str], decoy: re.Pattern[str]
) -> Iterator[Citation]:
    highest = max(int(label) for label in labels if label.isdecimal())
    for place, sentence in enumerate(sentences):
        for found in mark.finditer(sentence):
            if decoy.search(sentence[max(0, found.start() - 12) : found.start()]):
                continue
            spans = re.findall(rf"(\d+)(?:\]? ?{_DASH} ?\[?(\d+))?", found[1].translate(LOWERED))
            ranges = [range(int(first), int(last or first) + 1) for first, last in spans]
            if all(
                0 < len(each) <= _LONGEST_RANGE and each[0] > 0 and each[-1] <= highest for each in ranges
            ):
                numbers = (str(number) for each in ranges for number in each)
                yield from (
                    Citation(place, found.start(), work) for each in numbers for work in labels.get(each, ())
                )


def _by_key(sentences: Sequence[str], labels: dict[str, list[int]]) -> Iterator[Citation]:
    for place, sentence in enumerate(sentences):
        for found in _KEY.finditer(sentence):
            keys = found[1].replace(" ", "").split(",")
            yield from (Citation(place, found.start(), work) for key in keys for work in labels.get(key, ()))


def _by_name(sentences: Sequence[str], works: Sequence[Listed]) -> Iterator[Citation]:
    dated = defaultdict(list)
    for place, work in enumerate(works):
        if isinstance(work.entry, Record) and (year := work.entry.year):
            letter = re.search(rf"\b{year}([a-z])\b", work.text)
            dated[f"{year}{letter[1] if letter else ''}"].append((place, work.entry))
    for place, sentence in enumerate(sentences):
        for date in _DATE.finditer(sentence):
            before = sentence[max(0, date.start() - 120) : date.start()]
            for letter in re.findall("[a-z]", date[2] or "") or [""]:
                if (cited := _named(before, dated.get(date[1] + letter, []))) is not None:
                    yield Citation(place, date.start(), cited)


def _named(before: str, works: list[tuple[int, Record]]) -> int | None:
    """The one work whose authors the text ends with."""
    if not works:
        return None
    names = _BEFORE_THE_DATE.sub("", before, count=1)
    said = fold(names.replace("&", " and ")).split()
    # Accents come apart from their letters in many PDFs, so spaces do not count.
    endings = {"".join(said[-count:]): count for count in range(1, 13)}
    lengths = {place: max(endings.get(form, 0) for form in _short_forms(record)) for place, record in works}
    longest = max(lengths.values())
    fitting = [place for place, length in lengths.items() if length == longest]
    is_second = longest == 1 and _SECOND_AUTHOR.search(names[: names.rfind(" ") + 1])
    return fitting[0] if longest and len(fitting) == 1 and not is_second else None


def _short_forms(record: Record) -> list[str]:
    """The ways in which a sentence may name its authors, without spaces."""
    names = [title_key(person.family) for person in (record.authors or record.editors)[:6]] or [""]
    whole = f"{''.join(names[:-1])}and{names[-1]}" if len(names) > 1 else names[0]
    if len(names) == 2:
        return [whole]
    # A list may itself say "et al." after one name.
    others = ("etal", "andcolleagues", "andcoworkers", "andothers")
    return [whole, *(names[0] + ending for ending in others), "".join(names[:2]) + "etal"]
