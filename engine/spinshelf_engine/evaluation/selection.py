"""Which paths are worth a weight: all that the schema allows, put to the hits and accuracy tests of Lao and Cohen."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from spinshelf_engine.graph.arrays import Array
from spinshelf_engine.rank import schema
from spinshelf_engine.rank.schema import NodeKind, Relation

_FEWEST_HITS = 0.05
_LEAST_ACCURACY = 1.0

RELATIONS = [relation for relation in vars(schema).values() if isinstance(relation, Relation)]
# The library's own tags exist only on its papers, and words of a title lead back to titles.
_ONLY_FIRST = (schema.HAS_TAG, schema.CLOSE_IN_MEANING)
_PAIRED = {schema.HAS_WORD: schema.WORD_OF, schema.HAS_TITLE_WORD: schema.TITLE_WORD_OF}


class Support(NamedTuple):
    """For each path."""

    hits: Array
    """The share of readers for whom it reaches a wanted paper."""
    accuracy: Array
    """The mean chance that its walk ends on a wanted paper, as a multiple of a blind guess's."""

    @property
    def passes(self) -> Array:
        return (self.hits >= _FEWEST_HITS) & (self.accuracy > _LEAST_ACCURACY)


def support(readers: Sequence[tuple[Array, Array]]) -> Support:
    """From each reader's candidates × paths, and their mask of wanted candidates."""
    on_wanted = np.array(
        [walks[wanted].sum(axis=0) / (walks.sum(axis=0) + 1e-30) for walks, wanted in readers]
    )
    blind = np.mean([wanted.mean() for _, wanted in readers])
    return Support((on_wanted > 0).mean(axis=0), on_wanted.mean(axis=0) / blind)


def enumerate_paths(longest: int, start: tuple[Relation, ...] = ()) -> Iterator[tuple[Relation, ...]]:
    """Every chain of at most this many relations from a paper to a paper."""
    kind = start[-1].target if start else NodeKind.PAPER
    if start and kind is NodeKind.PAPER:
        yield start
    if len(start) == longest or schema.CLOSE_IN_MEANING in start:
        return
    for relation in RELATIONS:
        fits = relation.source is kind and relation is not schema.LINKED_BY_CITATION
        if fits and (
            not start or (relation not in _ONLY_FIRST and _PAIRED.get(start[-1], relation) is relation)
        ):
            yield from enumerate_paths(longest, (*start, relation))
