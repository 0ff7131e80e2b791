"""Which papers answer some words or a question. The search index finds them, and the graph's words refine that."""

import re

import numpy as np

from spinshelf_engine.domain.records import Paper
from spinshelf_engine.domain.text import title_key
from spinshelf_engine.graph.arrays import Array, largest
from spinshelf_engine.graph.spin import Spin
from spinshelf_engine.graph.stop_words import STOP_WORDS
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.store import fulltext, papers, user_data

_MOST_WORDS = 24
_CANDIDATES = 200
_LEADERS = 10
_SHORTEST_STEM = 4
_ENDING = re.compile(r"(?:ations?|ating|ated|ates?|ings?|ies|ed|(?<![sui])s|e?ly|es?|y)$")
_OF_ASKING = frozenset(
    "best better came come find get good happen help know mean need reveal right say see start tell way ways".split()  # noqa: SIM905
)
"""In a question, these are part of the asking and not of the subject."""
_SPELLINGS = (("our", "or"), ("is", "iz"), ("ys", "yz"), ("ae", "e"), ("artef", "artif"), ("centr", "center"))
"""British and American."""


def relevance(profile: Profile, spin: Spin | None, text: str, count: int) -> dict[int, float]:
    """At least so many papers, if so many have any of the words. Without the graph, only the index is asked."""
    words = _telling_words(text)
    found = _covered(profile, words, count + _CANDIDATES)
    # The index knows nothing of the user's notes, of "C++", or of scripts without spaces.
    among = (
        None if fulltext.query(text).patterns else {*user_data.notes(profile.db), *user_data.tags(profile.db)}
    )
    if among is None or among:
        whole = papers.search(profile.db, text if among is None else " ".join(words), among)
        found |= {
            paper_id: found.get(paper_id, 0) / 2 + 0.7 for paper_id in sorted(whole)[-count - _CANDIDATES :]
        }
    return _refined(spin, text, found) if spin and found else found


def closeness(text: str, paper: Paper) -> int:
    """2 if the text is the paper's title, and 1 if it is the main title or a long beginning."""
    typed, title = title_key(text), paper.record.title
    if not typed or not title_key(title).startswith(typed):
        return 0
    if title_key(title) == typed:
        return 2
    is_main_title = title_key(re.split(r"[:?]| [-–—] ", title)[0]) == typed
    return int(len(text.split()) > 3 or is_main_title)


def _telling_words(text: str) -> list[str]:
    words = list(dict.fromkeys(fulltext.words_of(text)))
    idle = STOP_WORDS | _OF_ASKING if text.endswith("?") or STOP_WORDS.intersection(words[:1]) else STOP_WORDS
    telling = [word for word in words if word not in idle and len(word) > 1]
    return (telling or words)[:_MOST_WORDS]


def _forms(word: str) -> list[str]:
    """What the index is asked for: "cities" gives "cities*" and "city", and "farming" gives "farm*"."""
    if len(word) < 3 or word.isdigit():
        return [word] if len(word) < 2 or word.isdigit() else [word, f"{word}s"]
    stem = _ENDING.sub("", word)
    if len(stem) < _SHORTEST_STEM:
        return [f"{word}*", re.sub("ies$", "y", word).removesuffix("s")]
    variants = (stem.replace(*pair) for both in _SPELLINGS for pair in (both, both[::-1]))
    return [f"{each}*" for each in {stem, *variants} if each == stem or len(each) > _SHORTEST_STEM]


def _covered(profile: Profile, words: list[str], count: int) -> dict[int, float]:
    """The share of the words that each paper has, from 0 to 1. A word counts in full in a title or a name."""
    db, total = profile.db, fulltext.last_record(profile.db)
    scores, most = np.zeros(total + 1, np.float32), 0.0
    for word in words:
        # Two letters are the start of a word while nothing else has been typed.
        forms = [f"{word}*"] if len(word) == 2 and len(words) == 1 else _forms(word)
        anywhere, in_title = (_ids(fulltext.records_with(db, forms, where), total) for where in ("", "title"))
        if len(anywhere):
            prominent = np.union1d(
                in_title, _ids(fulltext.records_with(db, [word], "authors numbers"), total)
            )
            # Words such as "easiest" and "quickly" are rare enough, but they seldom make a title.
            of_a_subject = (len(prominent) + 1) / (len(anywhere) + 4)
            weight = np.log1p(total / len(anywhere)) * min(of_a_subject, 0.3) ** 0.5
            most += weight
            scores[anywhere] += 0.72 * weight
            scores[prominent] += 0.28 * weight
    matching = np.flatnonzero(scores)
    best = matching[largest(scores[matching], 3 * count)]
    owners = fulltext.papers_of(db, best.tolist())
    return {
        owners[record]: float(scores[record] / most) ** 1.5
        for record in best[::-1].tolist()
        if record in owners
    }


def _ids(joined: str, last: int) -> Array:
    ids = np.fromstring(joined, np.int64, sep=" ")
    return ids[ids <= last]


def _refined(spin: Spin, text: str, found: dict[int, float]) -> dict[int, float]:
    """Adds how alike each paper is to the text, and to the papers that answer it best."""
    query = spin.lexicon.of_text(text).toarray()[0]
    # Among thousands that have a word in their title, those that have little else there.
    titled = spin.titles @ query
    leading = largest(titled, _LEADERS)
    found = dict.fromkeys(spin.ids(leading[titled[leading] > 0.5]), max(found.values())) | found
    positions, scores = spin.positions(found), np.array(list(found.values()))
    known = positions >= 0
    words = spin.words[positions[known]]

    def add(likeness: Array, weight: float) -> None:
        added = weight * likeness / (likeness.max(initial=0) or 1)
        scores[known] += added
        # A paper that came after the graph was built is taken to be as alike as the better ones.
        scores[~known] += np.quantile(added, 0.75) if len(added) else 0

    add(words @ query, 0.3)
    add(titled[positions[known]], 0.1)
    leaders = largest(scores[known], _LEADERS)
    shared: Array = words[leaders].sqrt().sum(axis=0) * ((words[leaders] > 0).sum(axis=0) > 1)
    add(words @ shared, 0.3)
    add(np.log1p(np.diff(spin.citations.backward.indptr)[positions[known]]), 0.1)
    return dict(zip(found, scores.tolist(), strict=True))
