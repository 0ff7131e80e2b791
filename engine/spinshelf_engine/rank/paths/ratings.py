"""What ratings say of single words, tags, references and authors: a ridge regression, fitted at every ranking."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from spinshelf_engine.domain.preferences import Facet
from spinshelf_engine.domain.ranking import Reason
from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.wording import listed, quoted
from spinshelf_engine.graph.arrays import Array, Matrix, evenly, largest, locate
from spinshelf_engine.graph.spin import Spin
from spinshelf_engine.graph.terms import Spellings, text_of
from spinshelf_engine.rank.explain.generic_words import is_generic
from spinshelf_engine.rank.explain.naming import facet_names, is_telling_tag, without_parts
from spinshelf_engine.rank.explain.reasons import adjustment
from spinshelf_engine.rank.model import Corpus
from spinshelf_engine.rank.paths.weights import libraryness
from spinshelf_engine.rank.reader import Reader
from spinshelf_engine.rank.traits import Trait, trait_at, traits_of, usual_traits

_HALF_SAY = 30
"""After this many ratings, they have half of the share of the score that they can come to have."""
_LEFT_TO_A_LIBRARY = 0.35
"""The share that the paths from a whole library always keep. Those from a few seeds keep none."""
_LIBRARY_SAMPLE = 100
_DISMISSED, _POOL = 0.5, 1.0
"""What all the dismissed papers count, and the pool's average paper, against 1 for all the wanted ones."""
_RIDGE, _STEPS = 1.0, 30
_INTERCEPT = 3
_CONSIDERED, _NAMED = 12, 3


def say_of_ratings(reader: Reader) -> float:
    """Their share of the score, from 0 to 1."""
    kept = len(_kept(reader))
    # A topic is told of the dismissals in all topics, and many of those say little about it.
    count = kept + min(len(reader.dismissed), _HALF_SAY + 20 * kept)
    return (1 - _LEFT_TO_A_LIBRARY * libraryness(reader)) * count / (count + _HALF_SAY)


def _kept(reader: Reader) -> Array:
    """Without those that were kept for another topic."""
    return reader.liked[locate(reader.papers, reader.liked) >= 0]


class FromRatings:
    """Tells the reader's papers from those that they dismissed, and from the average paper."""

    def __init__(self, spin: Spin, reader: Reader, papers: Array) -> None:
        self._spin, self._papers = spin, papers
        wanted = np.union1d(_kept(reader), evenly(reader.papers, _LIBRARY_SAMPLE))
        examples, average = (
            traits_of(spin, np.concatenate([wanted, reader.dismissed])),
            usual_traits(spin).weights,
        )
        rated = examples.shape[0]
        sizes = np.array([len(wanted), len(reader.dismissed), 1])
        # A few dismissals must not weigh as much as a whole library.
        shares = np.array([1, _DISMISSED * min(1, 3 * sizes[1] / max(sizes[0], 1)), _POOL])
        importance = np.repeat(rated * shares / np.maximum(sizes, 1) / shares.sum(), sizes)
        self._terms = traits_of(spin, papers)
        weights = _ridge(examples, average, np.repeat([1.0, -1, -1], sizes), importance)
        self._terms.data *= weights[self._terms.indices]
        self.values: Array = self._terms.sum(axis=1).astype(float)

    def reason(self, corpus: Corpus, place: int, contribution: float) -> Reason:
        paper, terms = int(self._papers[place]), self._terms[[place]]
        record = corpus.records([paper]).get(paper, Record())
        towards = terms.data * np.sign(contribution)
        strongest = largest(towards, _CONSIDERED)
        names = without_parts(
            list(self._names(corpus, paper, record, terms.indices[strongest[towards[strongest] > 0]]))
        )
        text = (
            f"By your ratings, it suits you {'better' if contribution > 0 else 'less'} than most candidates"
        )
        text += f", above all for {listed(names[:_NAMED])}." if names else "."
        return adjustment("ratings", "your ratings", contribution, text)

    def _names(self, corpus: Corpus, paper: int, record: Record, columns: Array) -> Iterator[str]:
        spin, spellings = self._spin, Spellings(text_of(record))
        for trait, node in trait_at(spin, columns):
            if trait in (Trait.WORD, Trait.TITLE_WORD):
                word = spellings.of(int(spin.lexicon.terms[node]))
                if word and not is_generic(word):
                    yield quoted(word)
            elif trait is Trait.TAG:
                tag = facet_names(spin, Facet.TAG, paper, record).get(node)
                if tag and is_telling_tag(spin, node, tag):
                    yield f"the tag {quoted(tag)}"
            elif trait is Trait.AUTHOR:
                if author := facet_names(spin, Facet.AUTHOR, paper, record).get(node):
                    yield f"the author {author}"
            elif node != paper and node < len(spin) and (other := corpus.records([node]).get(node)):
                yield f"{'citing' if trait is Trait.REFERENCE else 'being cited by'} {quoted(other.title)}"


def _ridge(examples: Matrix, average: Array, targets: Array, importance: Array) -> Array:
    """The weight of each column. The dual problem has an unknown for each example, and for the average."""
    # Imported here, because it would slow every launch.
    from scipy.sparse.linalg import LinearOperator, cg

    used, numbers = np.unique(examples.indices, return_inverse=True)
    rows = csr_array((examples.data, numbers, examples.indptr), (examples.shape[0], len(used)))
    transposed: Matrix = rows.T.tocsr()
    slack = _RIDGE / np.maximum(importance, 1e-9)
    like_average = np.append(examples @ average, average @ average)

    def times(duals: Array) -> Array:
        likeness = np.append(
            rows @ (transposed @ duals[:-1].astype(np.float32)), like_average[:-1] @ duals[:-1]
        )
        product: Array = likeness + like_average * duals[-1] + _INTERCEPT * duals.sum() + slack * duals
        return product

    duals, _ = cg(LinearOperator((len(targets),) * 2, times, dtype=float), targets, maxiter=_STEPS, rtol=1e-3)
    weights: Array = np.float32(duals[-1]) * average
    weights[used] += transposed @ duals[:-1]
    return weights
