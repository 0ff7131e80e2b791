"""A text as a start. It matches papers itself, and the closest of those stand in for it on the ordinary paths."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from spinshelf_engine.domain.ranking import Reason
from spinshelf_engine.graph.arrays import Array, largest, locate
from spinshelf_engine.rank import catalogue
from spinshelf_engine.rank.catalogue import CLOSEST_PATHS, MATCHES_MEANING, MATCHES_TEXT, TEXT_PATHS
from spinshelf_engine.rank.explain.naming import CLOSEST
from spinshelf_engine.rank.explain.reasons import Share, path_reasons, text_reason
from spinshelf_engine.rank.likeness import guessed, having, peak
from spinshelf_engine.rank.model import Corpus
from spinshelf_engine.rank.paths.adjustments import SHORTLIST
from spinshelf_engine.rank.paths.features import concave
from spinshelf_engine.rank.reader import Reader
from spinshelf_engine.rank.walks import Walker

_COUNTS_AS = 5
"""The text counts as much as this many of the reader's papers."""
_WORDS, _MEANING = map(CLOSEST_PATHS.index, (catalogue.WORDS_OF_CLOSEST, catalogue.MEANING_OF_CLOSEST))


def say_of_text(reader: Reader) -> float:
    """Its share of the score, from 0 to 1."""
    return _COUNTS_AS / (_COUNTS_AS + len(reader.papers)) if reader.about else 0


class FromText:
    def __init__(self, corpus: Corpus, reader: Reader) -> None:
        self._corpus, self.likeness = corpus, corpus.to_text(reader.about)
        self.by_meaning = bool(self.likeness.meaning.any())
        struck = [np.flatnonzero(having(corpus.spin, word.text)) for word in reader.words if not word.wanted]
        papers, says = self.likeness.closest(without=np.concatenate([reader.dismissed, *struck]))
        self._closest = replace(
            reader,
            papers=papers,
            added=np.full(len(papers), np.nan),
            wrote=np.zeros(len(papers), bool),
            interest=says,
            tags=replace(reader.tags, as_keywords=corpus.spin.tags.forward),
            noun=CLOSEST,
            are_candidates=True,
        )
        self._walker = self._walker_from(self._closest)

    def _walker_from(self, closest: Reader) -> Walker:
        meaning = self._corpus.meaning() if self.by_meaning else None
        return Walker(self._corpus.spin, closest, closest.interest[None], meaning)

    def promising(self, eligible: Array, count: int) -> Array:
        """The best first."""
        nodes, cited = self._walker.reach(catalogue.CITED_BY_CLOSEST.steps)
        promise = self.likeness.both / peak(self.likeness.both)
        promise[nodes] += cited[0] / peak(cited[0])
        candidates = np.flatnonzero(eligible)
        found: Array = candidates[largest(promise[candidates], count)]
        return found

    def features(self, papers: Array) -> Array:
        """Papers × `TEXT_FEATURES`, without the adjustments. The first `SHORTLIST` papers set the scales."""
        usual, says = slice(SHORTLIST), self._closest.interest
        walked = np.array([self._walker.at(path.steps, papers)[0] for path in CLOSEST_PATHS])
        # No walk leads from a paper to itself, so the other closest papers make up for its own say.
        own = np.append(says, 0)[locate(self._closest.papers, papers)]
        walked *= np.minimum(says.sum() / np.maximum(says.sum() - own, 1e-9), 2)
        walked[_MEANING] = guessed(walked[_MEANING], walked[_WORDS], self.likeness.known[papers], usual)
        reached = np.vstack([self.likeness.words[papers], self.likeness.meaning[papers], walked])
        scaled = reached / peak(reached[:, usual])[:, None]
        return np.vstack([scaled, concave(scaled)], dtype=np.float32).T

    def reasons(self, papers: Array, contributions: Array) -> Iterator[list[Reason]]:
        """From papers × `TEXT_PATHS`."""
        for paper, parts in zip(papers.tolist(), contributions, strict=True):
            by_path = dict(zip(TEXT_PATHS, parts.tolist(), strict=True))
            walker = self._walker_from(self._closest.starting_from(self._closest.papers != paper))
            shares = [Share(path, np.array([by_path[path]]), np.ones(1)) for path in CLOSEST_PATHS]
            yield path_reasons(self._corpus, walker, np.array([paper]), shares)[0] + [
                text_reason(self._corpus, path, self._closest.about, paper, by_path[path])
                for path in (MATCHES_TEXT, MATCHES_MEANING)
                if by_path[path]
            ]
