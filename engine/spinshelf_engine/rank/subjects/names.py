"""What to call a group of papers."""

import re
from collections import Counter, defaultdict

from msgspec.structs import replace

from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.terms import stems
from spinshelf_engine.graph.arrays import Array, row
from spinshelf_engine.graph.terms import phrase_terms
from spinshelf_engine.rank.model import Corpus
from spinshelf_engine.rank.reader import Reader

Phrase = tuple[str, ...]

_READ_FOR_A_NAME = 250
_WORTH_BY_LENGTH = {1: 1.0, 2: 2.4, 3: 2.9, 4: 3.2}
"""One word is in more titles than a phrase, but seldom names a subject."""
_TAG_AND_TITLE = 1.5
_ONLY_A_TAG = 0.45
_ENOUGH = 0.5
"""A phrase that this share of a cluster has names it alone."""
_WORTH_ADDING = 0.3
# Chinese and Japanese have no spaces, so each character counts as a word.
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W_]+(?:['’-][^\W_]+)*")
_ADJECTIVE = re.compile(r"(?:ical|[^a]tial|ional|[^s]ural|[^l]ic|[^t]ive|ulent|ous|[^e]ed|ular)$")
_UNFINISHED = 0.4
"""A name that ends in an adjective, such as "Hierarchical", lacks its noun."""
_JOINT = re.compile("['’-]")
_STOCK_PHRASE = re.compile("state.of.the.art", re.IGNORECASE)
_GENRE_WORDS = frozenset(stems("approach case introduction overview report survey toward"))
"""They tell a paper's kind and not its subject, except in a long name such as "Sloan Digital Sky Survey"."""


def names_of(corpus: Corpus, reader: Reader, groups: list[Array]) -> list[str]:
    """Each group's name, or "" if its papers share no tag and no phrase of their titles."""
    samples = (papers[:: 1 + len(papers) // _READ_FOR_A_NAME] for papers in groups)
    return _names([_with_own_tags(corpus, reader, sample) for sample in samples])


def _with_own_tags(corpus: Corpus, reader: Reader, papers: Array) -> list[Record]:
    tags = reader.tags
    return [
        replace(record, tags=tuple(tags.names[tag] for tag in row(tags.holders, paper)))
        for paper, record in corpus.records(papers.tolist()).items()
    ]


def _names(groups: list[list[Record]]) -> list[str]:
    """For each group, the tag or title phrase that sets it apart, and a second if that leaves many papers out."""
    spellings: dict[Phrase, Counter[str]] = defaultdict(Counter)
    holders: list[dict[Phrase, set[int]]] = [defaultdict(set) for _ in groups]
    tags, in_titles = set[Phrase](), set[Phrase]()
    for group, held in zip(groups, holders, strict=True):
        for number, record in enumerate(group):
            own_tags = [tag for tag in record.tags if tag in _phrases(tag)]
            phrases = _phrases(record.title)
            tags.update(map(_key, own_tags))
            in_titles.update(map(_key, phrases))
            for text in (*own_tags, *phrases):
                held[_key(text)].add(number)
                spellings[_key(text)][text] += 1

    def worth(phrase: Phrase, place: int) -> float:
        """Of each paper that has the phrase. It is little if the other groups have the phrase too."""
        shares = [len(held.get(phrase, ())) / len(group) for held, group in zip(holders, groups, strict=True)]
        form = _WORTH_BY_LENGTH[len(phrase)]
        if _ADJECTIVE.search(spellings[phrase].most_common(1)[0][0].lower()):
            form *= _UNFINISHED
        if phrase not in in_titles:
            # A one-word tag that no title has, such as "not-cited", is mostly the reader's bookkeeping.
            form *= _ONLY_A_TAG if len(phrase) > 1 else 0
        elif phrase in tags:
            form *= _TAG_AND_TITLE
        # What only two or three titles share is a coincidence, or one paper in two versions.
        count = len(holders[place][phrase])
        return float(form * (shares[place] / sum(shares)) ** 1.5 * (1 - 1.5 / count) * shares[place] ** 0.3)

    names, taken = [], set[Phrase]()
    for place, (group, held) in enumerate(zip(groups, holders, strict=True)):
        shared = [phrase for phrase, papers in held.items() if len(papers) > 1 and phrase not in taken]
        worthy = {phrase: each for phrase in shared if (each := worth(phrase, place))}
        chosen = _choose(worthy, held, len(group))
        taken.update(chosen)
        name = " and ".join(_as_in_prose(spellings[phrase].most_common(1)[0][0], group) for phrase in chosen)
        names.append(name[:1].upper() + name[1:])
    return names


def _choose(worth: dict[Phrase, float], holders: dict[Phrase, set[int]], size: int) -> list[Phrase]:
    if not worth:
        return []
    first = max(worth, key=lambda phrase: worth[phrase] * len(holders[phrase]))
    if len(first) > 1 and len(holders[first]) >= _ENOUGH * size:
        return [first]
    # The second speaks above all for the papers that the first leaves out.
    others = {
        phrase: each * (len(holders[phrase]) + len(holders[phrase] - holders[first]))
        for phrase, each in worth.items()
        if _parts(phrase).isdisjoint(_parts(first))
    }
    second = max(others, key=others.__getitem__, default=None)
    is_telling = second and others[second] > _WORTH_ADDING * worth[first] * 2 * len(holders[first])
    return [first, second] if second and is_telling else [first]


def _phrases(text: str) -> list[str]:
    """Every run of a few words that no punctuation or stop word interrupts."""
    found: list[str] = []
    run: list[re.Match[str]] = []
    text = _STOCK_PHRASE.sub(",", text)
    for word in _WORD.finditer(text):
        if run and text[run[-1].end() : word.start()].strip():
            run = []
        is_stop_word = not any(map(phrase_terms, _JOINT.split(word[0])))
        run = [] if is_stop_word else [*run, word][-max(_WORTH_BY_LENGTH) :]
        found += [text[first.start() : word.end()] for first in run]
    return [phrase for phrase in found if len(_key(phrase)) > 2 or _GENRE_WORDS.isdisjoint(_key(phrase))]


def _key(text: str) -> Phrase:
    return tuple("-".join(stems(word)) for word in _WORD.findall(text))


def _parts(phrase: Phrase) -> set[str]:
    return {part[:5] for word in phrase for part in _JOINT.split(word)}


def _as_in_prose(phrase: str, records: list[Record]) -> str:
    """With the capitals of names and acronyms, and without those that only a title gives it."""
    plain_titles = [
        record.title
        for record in records
        if 2 * sum(map(str.islower, record.title.split())) > len(record.title.split())
    ]
    prose = "\n".join([*plain_titles, *(record.abstract for record in records)])
    if seen := Counter(re.findall(rf"(?<=[a-z] )(?i:{re.escape(phrase)})", prose)):
        return phrase.lower() if phrase.lower() in seen else str(seen.most_common(1)[0][0])
    if phrase.isupper() and " " in phrase:
        return phrase.lower()
    return _WORD.sub(lambda word: word[0].lower() if word[0].istitle() else word[0], phrase)
