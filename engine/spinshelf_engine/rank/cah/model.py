"""`cah` ranks by the cosine of a paper's vector with the reader's."""

from dataclasses import fields, replace
from functools import lru_cache

import numpy as np

from spinshelf_engine.domain.hashing import hash64
from spinshelf_engine.domain.progress import Progress
from spinshelf_engine.domain.ranking import Learned, Reason
from spinshelf_engine.domain.wording import counted, listed, quoted
from spinshelf_engine.graph.arrays import Array, largest
from spinshelf_engine.graph.spin import Spin
from spinshelf_engine.rank.cah.array_cache import ArrayCache, cache_of
from spinshelf_engine.rank.cah.encoding import encodings_of
from spinshelf_engine.rank.cah.explaining import attended_words, reasons
from spinshelf_engine.rank.cah.index import STARTING_GATES, Index, named_weights
from spinshelf_engine.rank.cah.metapaths import META_PATHS
from spinshelf_engine.rank.cah.source import Source
from spinshelf_engine.rank.model import Corpus, Request, Scores
from spinshelf_engine.rank.paths.model import PATHS_MODEL
from spinshelf_engine.rank.reader import Reader

_FEWEST_SCORED = 1_000
_WORDS_IN_NOTE = 5


class Cah:
    def is_indexed(self, corpus: Corpus) -> bool:
        return (
            not len(corpus.spin) or _stored(cache_of(corpus, Source.chosen()), _name(corpus.spin)) is not None
        )

    def learn(self, corpus: Corpus, reader: Reader, progress: Progress) -> Learned:
        if not len(corpus.spin):
            return Learned(self.weights(reader, None), False, "There are no papers to learn from.")
        source = Source.chosen()
        index = _current_index(corpus, source, progress)
        note = f"CAH has read {counted(len(corpus.spin), 'paper')} with {source.name}."
        if words := attended_words(corpus, reader, index, _WORDS_IN_NOTE):
            note += f" In yours, most attention is on {listed([quoted(word) for word in words])}."
        return Learned(named_weights(META_PATHS, index.shares, index.gates), False, note)

    def learns_for_all(self, reader: Reader) -> bool:
        return True

    def weights(self, reader: Reader, learned: Learned | None) -> dict[str, float]:
        if learned:
            return learned.weights
        return named_weights(
            META_PATHS, np.array([path.start for path in META_PATHS]), np.array(STARTING_GATES)
        )

    def score(self, corpus: Corpus, reader: Reader, request: Request, learned: Learned | None) -> Scores:
        """Papers that came after the latest index wait for the next. Until there is one, `paths` stands in."""
        saved, spin = cache_of(corpus, Source.chosen()), corpus.spin
        index = next(filter(None, (_stored(saved, name) for name in reversed(saved.names("index")))), None)
        rows = index.rows(spin) if index else np.full(len(spin), -1)
        is_read = rows[reader.papers] >= 0
        if index is None or not is_read.any():
            scores = PATHS_MODEL.score(corpus, reader, replace(request, overrides={}), None)
            return replace(scores, stand_in=True)

        parts = index.parts(rows[reader.papers][is_read], reader.interest[is_read])
        for number, (name, weight) in enumerate(named_weights(META_PATHS, index.shares, index.gates).items()):
            parts.values[number] *= request.overrides.get(name, weight) / weight
        totals = parts.values.sum(axis=0)[rows]
        eligible = np.flatnonzero(request.eligible(spin, reader) & (rows >= 0))
        best = eligible[largest(totals[eligible], max(request.count, _FEWEST_SCORED))]
        papers = np.union1d(best, request.also[rows[request.also] >= 0])

        def explain(places: Array) -> list[tuple[Reason, ...]]:
            return reasons(corpus, reader, index, parts, papers[places])

        return Scores(papers, totals[papers], parts.values[:, rows[papers]].max(axis=0) > 0, explain)


def _current_index(corpus: Corpus, source: Source, progress: Progress) -> Index:
    saved, name = cache_of(corpus, source), _name(corpus.spin)
    if index := _stored(saved, name):
        return index
    texts = encodings_of(corpus, source, saved, progress)
    # Imported here so that ranking, and a rating that changes no paper, never load PyTorch.
    from spinshelf_engine.rank.cah.building import build

    index = build(corpus.spin, texts, saved, progress)
    saved.save(name, {field.name: getattr(index, field.name) for field in fields(index)})
    for old in set(saved.names("index")) - {name}:
        saved.discard(old)
    return index


def _name(spin: Spin) -> str:
    """Changes with the papers, their words and their links, and not with the reader's ratings."""
    matrices = [spin.words, *(path.steps(spin)[0] for path in META_PATHS)]
    arrays = [spin.papers["id"], spin.papers["work"]]
    arrays += [array.astype(np.int32) for matrix in matrices for array in (matrix.indptr, matrix.indices)]
    return f"index{hash64(b''.join(array.tobytes() for array in arrays)):+x}"


def _stored(saved: ArrayCache, name: str) -> Index | None:
    try:
        return _loaded(saved, name) if name in saved.names("index") else None
    except FileNotFoundError:
        return None


@lru_cache(maxsize=1)
def _loaded(saved: ArrayCache, name: str) -> Index:
    """Raises rather than return None, so that a failure is not remembered."""
    arrays = saved.load(name)
    if arrays is None:
        raise FileNotFoundError(name)
    return Index(**arrays)


CAH = Cah()
