"""The encodings of a corpus: those that were kept, and new ones for the rest."""

from collections.abc import Iterator

import numpy as np

from spinshelf_engine.domain.hashing import hash64
from spinshelf_engine.domain.progress import Progress
from spinshelf_engine.domain.records import Record
from spinshelf_engine.graph.arrays import Array, locate
from spinshelf_engine.rank.cah.array_cache import ArrayCache
from spinshelf_engine.rank.cah.source import Source
from spinshelf_engine.rank.cah.words import Encodings, key_of, passage
from spinshelf_engine.rank.model import Corpus

_SHARD = 256
"""Papers are saved in shards of this many, so a job that is stopped loses at most one."""


def encodings_of(corpus: Corpus, source: Source, saved: ArrayCache, progress: Progress) -> Encodings:
    """A row for each paper of the graph, which must have some."""
    keys = np.zeros(len(corpus.spin), np.int64)
    for positions, records in _in_shards(corpus, np.arange(len(keys))):
        progress("Reading papers", int(positions[0]), len(keys))
        keys[positions] = [key_of(record) for record in records]
    distinct, holders = np.unique(keys, return_index=True)
    parts = list(_kept(saved, distinct))
    is_new = ~np.isin(distinct, np.concatenate([distinct[:0], *(part.keys for part in parts)]))
    new = np.sort(holders[is_new])
    if len(new):
        # Imported here because transformers takes seconds to load, and most updates bring no new text.
        from spinshelf_engine.rank.cah.encoder import Encoder

        encoder, done = Encoder(source.obtain(progress)), len(distinct) - len(new)
        for positions, records in _in_shards(corpus, new):
            batches = []
            for batch in encoder.batches([passage(record, corpus.spin.lexicon) for record in records]):
                progress("Encoding papers", done, len(distinct))
                batches.append(batch)
                done += len(batch.keys)
            parts.append(Encodings.joined(batches))
            _save(saved, parts[-1])
            # Another process may have changed a paper since it was first read.
            edited = dict(zip(keys[positions].tolist(), map(key_of, records), strict=True))
            for before, after in edited.items():
                if before != after:
                    keys[keys == before] = after
    everything = Encodings.joined(parts)
    parts.clear()
    order = np.argsort(everything.keys)
    return everything.take(order[locate(everything.keys[order], keys)])


def _in_shards(corpus: Corpus, positions: Array) -> Iterator[tuple[Array, list[Record]]]:
    for start in range(0, len(positions), _SHARD):
        chosen = positions[start : start + _SHARD]
        records = corpus.records(chosen.tolist())
        yield chosen, [records.get(position, Record()) for position in chosen.tolist()]


def _kept(saved: ArrayCache, wanted: Array) -> Iterator[Encodings]:
    """Also discards what has left the pool, once that is most of a shard."""
    for name in saved.names("words"):
        if arrays := saved.load(name):
            shard = Encodings(**arrays)
            living = shard.take(locate(wanted, shard.keys) >= 0)
            if len(living.keys) < len(shard.keys) / 2:
                if len(living.keys):
                    _save(saved, living)
                saved.discard(name)
            yield living


def _save(saved: ArrayCache, shard: Encodings) -> None:
    saved.save(f"words{hash64(shard.keys.tobytes()):+x}", shard._asdict())
