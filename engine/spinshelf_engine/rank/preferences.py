"""What the user asked for outright. It applies on top of any model, as reasons without evidence."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from spinshelf_engine.domain.preferences import Facet, Leaning
from spinshelf_engine.domain.ranking import Reason
from spinshelf_engine.domain.topics import TopicWord
from spinshelf_engine.domain.wording import quoted
from spinshelf_engine.graph.arrays import Array, largest, row
from spinshelf_engine.graph.spin import Links, Spin, degrees_at
from spinshelf_engine.rank.explain.reasons import adjustment, largest_first
from spinshelf_engine.rank.likeness import by_words, having
from spinshelf_engine.rank.model import Corpus, Request, Scores
from spinshelf_engine.rank.reader import NOBODY, Reader, ResolvedPreference

# In units of the model's spread: how far its best paper stands above its hundredth.
_LEANING = 0.5
_STRUCK = 1.0
_DISMISSAL = 0.6
_SPECIFICITY = 0.3
_UNRELATED = 0.05
"""Papers whose words are less alike than this say nothing about each other."""
_LINKING = ("followed", "added-word")
"""These offer a paper that no path reaches."""


class _Shift(NamedTuple):
    name: str
    label: str
    amounts: Array
    sentence: Callable[[int], str]


def links_of(spin: Spin, facet: Facet) -> Links:
    return {Facet.AUTHOR: spin.authors, Facet.TAG: spin.tags, Facet.VENUE: spin.venues}[facet]


def followed_papers(spin: Spin, reader: Reader, eligible: Array) -> Array:
    """The newest papers of what the reader follows or added, which are scored even if no path favours them."""
    found = [NOBODY]
    for preference in reader.preferences:
        if preference.leaning is Leaning.FOLLOW:
            papers = row(links_of(spin, preference.facet).backward, preference.node)
            papers = papers[eligible[papers]]
            found.append(papers[largest(spin.statistics.recency[papers], 100)])
    for word in reader.words:
        if word.wanted:
            papers = np.flatnonzero(having(spin, word.text) & eligible)
            found.append(papers[largest(spin.statistics.recency[papers], 100)])
    return np.concatenate(found)


def with_preferences(corpus: Corpus, reader: Reader, request: Request, scores: Scores) -> Scores:
    shifts = list(_shifts(corpus, reader, request, scores.papers)) if len(scores.papers) else []
    if not shifts:
        return scores
    best = scores.values[largest(scores.values, 100)]
    spread = float(best[0] - best[-1] or abs(best[0]) or 1)

    def explain(places: Array) -> list[tuple[Reason, ...]]:
        explained = []
        for place, reasons in zip(places.tolist(), scores.explain(places), strict=True):
            further = [
                adjustment(
                    shift.name, shift.label, float(spread * shift.amounts[place]), shift.sentence(place)
                )
                for shift in shifts
                if shift.amounts[place]
            ]
            explained.append(largest_first([*reasons, *further]))
        return explained

    total = np.sum([shift.amounts for shift in shifts], axis=0)
    followed = np.any(
        [scores.linked, *(shift.amounts > 0 for shift in shifts if shift.name in _LINKING)], axis=0
    )
    return replace(scores, values=scores.values + spread * total, linked=followed, explain=explain)


def _shifts(corpus: Corpus, reader: Reader, request: Request, papers: Array) -> Iterator[_Shift]:
    for preference in reader.preferences:
        yield _leaning(corpus.spin, preference, papers)
    for word in reader.words:
        yield _word(corpus.spin, word, papers)
    if len(reader.dismissed):
        yield _dismissals(corpus, reader.dismissed, papers)
    if request.specificity:
        yield _specificity(corpus.spin, request.specificity, papers)


def _leaning(spin: Spin, preference: ResolvedPreference, papers: Array) -> _Shift:
    has_it = np.isin(papers, row(links_of(spin, preference.facet).backward, preference.node))
    name = quoted(preference.name) if preference.facet is Facet.TAG else preference.name
    if preference.leaning is Leaning.FOLLOW:
        return _Shift("followed", "you follow this", _LEANING * has_it, lambda _: f"You follow {name}.")
    return _Shift(
        "less-wanted", "you asked for less", -_LEANING * has_it, lambda _: f"You asked for less of {name}."
    )


def _word(spin: Spin, word: TopicWord, papers: Array) -> _Shift:
    has_it, said = having(spin, word.text)[papers], f"It has {quoted(word.text)}, which you"
    if word.wanted:
        return _Shift(
            "added-word", "a word you added", _LEANING * has_it, lambda _: f"{said} added to this topic."
        )
    return _Shift(
        "struck-word", "a word you struck", -_STRUCK * has_it, lambda _: f"{said} struck from this topic."
    )


def _dismissals(corpus: Corpus, dismissed: Array, papers: Array) -> _Shift:
    likeness = by_words(corpus.spin, papers, dismissed)

    def sentence(place: int) -> str:
        nearest = int(dismissed[likeness[place].argmax()])
        record = corpus.records([nearest]).get(nearest)
        return f"Its words resemble those of {quoted(record.title) if record else 'a paper'}, which you dismissed."

    amounts = -_DISMISSAL * np.maximum(likeness.max(axis=1).astype(float) - _UNRELATED, 0)
    return _Shift("dismissed-similar", "like one you dismissed", amounts, sentence)


def _specificity(spin: Spin, specificity: float, papers: Array) -> _Shift:
    citations = np.maximum(degrees_at(spin.citations.backward, papers), spin.papers["cited_by_count"][papers])
    fame = np.log1p(citations.astype(float))
    fame = (fame - fame.mean()) / (fame.std() or 1)
    label = "specific to you" if specificity > 0 else "foundations"

    def sentence(place: int) -> str:
        side = "papers specific to you" if specificity > 0 else "foundations"
        return f"You asked for {side}, and it is cited {'more' if fame[place] > 0 else 'less'} than other candidates."

    return _Shift("specificity", label, -_SPECIFICITY * specificity * fame, sentence)
