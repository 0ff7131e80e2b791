"""The phrases that two papers share, and that say what both are about."""

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.terms import stems
from spinshelf_engine.domain.wording import listed, quoted
from spinshelf_engine.graph.spin import Spin
from spinshelf_engine.graph.terms import Spellings, phrase_terms, text_of, word_terms
from spinshelf_engine.rank.explain.generic_words import is_filler, is_generic

_RUN = re.compile(r"\w+(?:(?:-| |['’](?=s\b))\w+)*")
_ADDRESS = re.compile(r"(?:https?:|www\.)\S+|\.(?:org|com|net|io|edu)\b\S*")
_LONGEST, _NAMED = 4, 3
WORTH_NAMING = 0.45
"""Beside the best phrase, one with less than this share of its weight adds nothing."""
_SAMPLE = 20_000
_COMMON = 0.08
"""A word that a larger share of all papers have is the field's, and sets no two of them apart."""
_FIELD_WIDE = 0.25
_FEW = 10


class Phrase(NamedTuple):
    text: str
    """In lower case, as both papers spell it, or else the second."""
    weight: float
    is_telling: bool
    """It sets the two papers apart from the rest of their field."""
    is_subject: bool
    """It is telling enough to lead a card."""


class Vocabulary:
    """How the papers of one graph use each word."""

    def __init__(self, spin: Spin) -> None:
        rows = np.arange(0, len(spin), 1 + len(spin) // _SAMPLE)
        self._lexicon, self._papers = spin.lexicon, len(rows)
        self._in_titles = np.bincount(spin.titles[rows].indices, minlength=len(spin.lexicon.terms))
        self._in_texts = np.maximum((1 + len(rows)) * np.exp(1 - spin.lexicon.rarity) - 1, self._in_titles)
        titled = self._in_titles > 0
        self._usual = self._in_titles.sum() / max(self._in_texts[titled].sum(), 1)
        self._words: dict[str, tuple[float, float, float]] = {}

    def shared(
        self, ours: Record, theirs: Record, *, titles_only: bool = False, every: bool = False
    ) -> list[Phrase]:
        """The most telling first, no two with a word in common. With `every`, all but the generic."""
        titles = _grams(ours.title), _grams(theirs.title)
        first = titles[0] if titles_only else _grams(text_of(ours))
        # Of an abstract, a short text needs only the words that it has itself.
        among = None if ours.abstract else frozenset(first)
        second = titles[1] if titles_only else _grams(text_of(theirs), among)
        phrases = (
            self._phrase(in_both(second[key], first[key]), sum(key in title for title in titles))
            for key in first.keys() & second.keys()
        )
        chosen, used = [], set[str]()
        for phrase in sorted(
            (each for each in phrases if each and (every or each.is_telling)),
            key=lambda phrase: (not phrase.is_telling, -phrase.weight, phrase.text),
        ):
            words = set(stems(phrase.text))
            if not words & used:
                chosen.append(phrase)
                used |= words
        return chosen

    def typical(self, records: list[Record], said: str, most: int) -> list[str]:
        """The phrases that best set these papers apart, each with a word that was not `said` and none in common."""
        texts = [_grams(text_of(record)) for record in records]
        holders = Counter(key for grams in texts for key in grams)
        titles = Counter(key for record in records for key in _grams(record.title))
        weighed = []
        for key, count in holders.items():
            if count >= max(len(records) / 8, 2):
                spelled = Counter(grams[key] for grams in texts if key in grams).most_common(1)[0][0]
                phrase = self._phrase(spelled, titles[key] > 1)
                if phrase and phrase.is_telling:
                    weighed.append((count**0.7 * phrase.weight, spelled))
        chosen, used, known = [], set[str](), set(stems(said))
        for _, spelled in sorted(weighed, reverse=True):
            new = set(stems(" ".join(word for word in spelled.split() if not is_generic(word)))) - known
            if new and not new & used:
                chosen.append(spelled)
                used |= new
        return [as_written(each, *records) for each in chosen[:most]]

    def is_broad(self, phrase: str) -> bool:
        """Whether each of its words is generic, or in so many papers that it names the whole field."""
        words = re.findall(r"\w+", phrase.lower())
        return all(is_generic(word) or self._word(word)[2] > _FIELD_WIDE for word in words)

    def _phrase(self, gram: str, titles: int) -> Phrase | None:
        if is_generic(gram):
            return None
        words = [self._word(word) for word in re.split("[ -]", gram)]
        # Titles name subjects, so a word that they seldom have, such as "whilst", is seldom one.
        aboutness = min(about for _, about, _ in words)
        rarity = sum(rarity for rarity, _, _ in words) / len(words) ** 0.3 * (0.7 if len(words) == 1 else 1)
        is_common = all(share > _COMMON for _, _, share in words)
        if len(words) == 1:
            is_telling = not is_common and (titles > 0 or aboutness >= 1)
            is_subject = titles == 2 or (titles == 1 and aboutness >= 1)
        else:
            is_telling = titles > 0 or aboutness >= 0.35
            is_subject = titles > 0 or (aboutness >= 0.7 and not is_common)
        if gram.endswith("ed") and " " in gram:
            rarity, is_subject = rarity / 2, False  # Its noun is missing, as in "randomised controlled".
        return Phrase(
            gram, rarity * (1 + titles) * min(aboutness + 0.3, 1.3), is_telling, is_telling and is_subject
        )

    def _word(self, word: str) -> tuple[float, float, float]:
        """Its rarity; how much likelier than usual it is to be in a title; and the share of papers that have it."""
        if word not in self._words:
            columns = self._lexicon.columns(phrase_terms(word))
            columns = columns[columns >= 0]
            if not len(columns):
                self._words[word] = 3.0, 1.0, 0.0
            else:
                in_texts, in_titles = float(self._in_texts[columns[0]]), float(self._in_titles[columns[0]])
                self._words[word] = (
                    float(self._lexicon.rarity[columns[0]]) * (0.5 if is_generic(word) else 1),
                    (in_titles + 1) / (in_texts * self._usual + 2),
                    in_texts / self._papers if in_texts > _FEW else 0.0,
                )
        return self._words[word]


def vocabulary_of(spin: Spin) -> Vocabulary:
    return spin.cache.get("vocabulary", None, lambda: Vocabulary(spin))


def shared_with_text(spin: Spin, text: str, record: Record) -> tuple[str, bool]:
    """The best few phrases of a text that a paper has too, in quotation marks, and whether one names a subject."""
    vocabulary, asked = vocabulary_of(spin), Record(title=text)
    others = " , ".join([*record.tags, *(author.name for author in record.authors), record.venue])
    shared = vocabulary.shared(asked, record, every=True) or vocabulary.shared(
        asked, Record(title=others), every=True
    )
    found = [as_written(each.text, record, asked) for each in shared]
    if not found:
        # Phrases are cut at spaces, which some scripts lack, and leave out the words that every field uses.
        spellings, theirs = Spellings(text), word_terms(f"{text_of(record)} {others}")
        found = [word for term in word_terms(text) if term in theirs and (word := spellings.of(term))]
    return listed([quoted(each) for each in found[:_NAMED]]), any(each.is_subject for each in shared)


def in_both(one: str, other: str) -> str:
    """Of two forms of a word or phrase, the first, unless it only adds an ending to the other."""
    return other if one.startswith(other) else one


def as_written(phrase: str, *records: Record) -> str:
    """With the capitals of its names and acronyms."""
    abstracts = " ".join(record.abstract for record in records)
    titles = " ".join(record.title for record in records if not record.title.isupper())

    def written(match: re.Match[str]) -> str:
        word = match[0]
        if word in abstracts or word in titles:
            return word
        # A first capital says nothing in a title, at the start of a sentence, or before an acronym in brackets.
        for pattern, text in (
            (rf"(?<=[a-z,] ){word}(?![\w -]{{0,30}}\()", abstracts),
            (word, f"{titles} {abstracts}"),
        ):
            found = re.search(pattern, text, re.IGNORECASE)
            if found and (text is abstracts or found[0][1:] != word[1:]):
                return found[0]
        return word

    first, *rest = re.split(r"(\W+)", re.sub(r"\w+", written, phrase))
    return "".join([first, *(word.lower() if first.islower() and word.istitle() else word for word in rest)])


@lru_cache(maxsize=2_000)
def _grams(text: str, among: frozenset[str] | None = None) -> dict[str, str]:
    """Each run of a few words without filler: by its stems, the shortest way in which the text spells it."""
    grams: dict[str, str] = {}
    for run in _RUN.findall(_ADDRESS.sub(",", text.lower())):
        open_grams: list[tuple[str, str]] = []
        for word in run.split(" "):
            if (among is not None and _stemmed(word) not in among) or is_filler(word):
                open_grams = []
                continue
            stemmed = _stemmed(word)
            longer = [(f"{key} {stemmed}", f"{gram} {word}") for key, gram in open_grams[: _LONGEST - 1]]
            open_grams = [(stemmed, word), *longer]
            for key, gram in open_grams:
                grams[key] = min(grams.get(key, gram), gram, key=len)
    return grams


@lru_cache(maxsize=1 << 16)
def _stemmed(word: str) -> str:
    return " ".join(stems(word))
