"""The parts of a cosine, put into words: the nearest library papers, the words, and the neighbours behind each."""

from collections.abc import Iterator

import numpy as np

from spinshelf_engine.domain.ranking import Evidence, Kind, Reason
from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.wording import listed, quoted
from spinshelf_engine.graph.arrays import Array, largest, row
from spinshelf_engine.graph.terms import Spellings
from spinshelf_engine.rank.cah.index import MEANING, MEANING_LABEL, Index, Parts
from spinshelf_engine.rank.cah.metapaths import CITATIONS, META_PATHS, MetaPath
from spinshelf_engine.rank.cah.tracing import SHOWN, Findings, Tie, Tracer
from spinshelf_engine.rank.cah.words import text_of
from spinshelf_engine.rank.explain.generic_words import is_generic
from spinshelf_engine.rank.explain.naming import Namer, Whose, facet_names
from spinshelf_engine.rank.explain.reasons import largest_first
from spinshelf_engine.rank.model import Corpus
from spinshelf_engine.rank.preferences import links_of
from spinshelf_engine.rank.reader import Reader


def reasons(
    corpus: Corpus, reader: Reader, index: Index, parts: Parts, papers: Array
) -> list[tuple[Reason, ...]]:
    """For the papers at these positions, all of which the index has."""
    rows = index.rows(corpus.spin)
    positions = np.full(len(index.text), -1)
    positions[rows[rows >= 0]] = np.flatnonzero(rows >= 0)
    library, chosen = rows[reader.papers], rows[papers].tolist()
    tracer = Tracer(index, parts, library[library >= 0], positions >= 0)
    findings = [tracer.findings(paper) for paper in chosen]
    needed = {*chosen, *(paper for found in findings for paper in found.rows())}
    writer = _Writer(corpus, reader, index, {paper: int(positions[paper]) for paper in needed})
    return [
        largest_first(writer.reasons(paper, parts.values[:, paper].tolist(), found))
        for paper, found in zip(chosen, findings, strict=True)
    ]


def attended_words(corpus: Corpus, reader: Reader, index: Index, count: int) -> list[str]:
    """The reader's feature words: those on which their papers together spend most attention."""
    rows = index.rows(corpus.spin)[reader.papers]
    papers, terms = reader.papers[rows >= 0], index.terms[rows[rows >= 0]]
    distinct, first, numbers = np.unique(terms.ravel(), return_index=True, return_inverse=True)
    attention = index.word_attention[rows[rows >= 0]].ravel() * (terms.ravel() != 0)
    best = largest(np.bincount(numbers, attention), count)
    holders = papers[first[best] // terms.shape[1]].tolist()
    records = corpus.records(holders)
    spelled = (
        Spellings(text_of(records[holder])).of(term)
        for holder, term in zip(holders, distinct[best].tolist(), strict=True)
        if term and holder in records
    )
    return [word for word in spelled if word and not is_generic(word)]


class _Writer:
    def __init__(self, corpus: Corpus, reader: Reader, index: Index, positions: dict[int, int]) -> None:
        """`positions` holds every row that will be named."""
        self._spin, self._index, self._positions, self._whose = corpus.spin, index, positions, Whose(reader)
        self._records = corpus.records(sorted(positions.values()))
        self._namer = Namer(corpus.spin, reader, self._records)

    def reasons(self, paper: int, values: list[float], found: Findings) -> Iterator[Reason]:
        if values[0]:
            yield self._meaning(paper, values[0], found.nearest)
        for path, value, ties in zip(META_PATHS, values[1:], found.ties, strict=True):
            if value:
                yield self._circle(path, paper, value, ties)

    def _meaning(self, paper: int, value: float, nearest: list[int]) -> Reason:
        words = self._words(paper)
        evidence = []
        for yours in nearest if value > 0 else ():
            shared = next((word for term, word in words.items() if term in self._index.terms[yours]), None)
            evidence.append(
                self._evidence(yours, shared and self._namer.in_both(shared, self._positions[yours]))
            )
        if evidence:
            text = f"Its meaning is close to {self._whose.one(quoted(evidence[0].title))}"
        else:
            text = f"Its meaning leans {_direction(value)} that of {self._whose.all}"
        if words:
            text += f", with most attention on {listed([quoted(word) for word in words.values()][:SHOWN])}"
        return Reason(MEANING, MEANING_LABEL, Kind.WORDS, value, f"{text}.", tuple(evidence), route="U-P-W-P")

    def _circle(self, path: MetaPath, paper: int, value: float, ties: list[Tie]) -> Reason:
        evidence = tuple(self._tie(path, paper, tie) for tie in ties)
        facet = None
        if not ties:
            text = f"Through {path.label}, it leans {_direction(value)} {self._whose.all}."
        elif (between := ties[0].between) is None:
            facet, name = path.facet, f" ({evidence[0].via})" if evidence[0].via else ""
            text = f"It {self._link(path, paper, ties[0].yours)} {self._whose.one(quoted(evidence[0].title))}{name}."
        else:
            onward = (
                "is close in meaning to" if ties[0].by_meaning else self._link(path, between, ties[0].yours)
            )
            text = (
                f"It {self._link(path, paper, between)} {quoted(evidence[0].via or '')}, "
                f"which {onward} {self._whose.one(quoted(evidence[0].title))}."
            )
        return Reason(path.name, path.label, path.kind, value, text, evidence, facet, path.route)

    def _link(self, path: MetaPath, paper: int, other: int) -> str:
        """The walks follow citations both ways, but a reader wants to know which paper cites which."""
        if path is CITATIONS:
            references = self._spin.citations.forward
            first, second = self._positions[paper], self._positions[other]
            if second in row(references, first):
                return "cites"
            if first in row(references, second):
                return "is cited by"
        return path.link

    def _tie(self, path: MetaPath, paper: int, tie: Tie) -> Evidence:
        if tie.between is not None:
            between = self._positions[tie.between]
            return self._evidence(tie.yours, self._namer.title(between), self._id(between))
        position = self._positions[paper]
        if path.facet is None or position not in self._records:
            return self._evidence(tie.yours, None)
        links = links_of(self._spin, path.facet)
        names = facet_names(self._spin, path.facet, position, self._records[position])
        shared = [node for node in row(links.forward, self._positions[tie.yours]).tolist() if node in names]
        # A walk most often goes through the rarest.
        rarest = min(shared, key=lambda node: len(row(links.backward, node)), default=None)
        return self._evidence(tie.yours, None if rarest is None else names[rarest])

    def _evidence(self, yours: int, via: str | None, via_paper: int | None = None) -> Evidence:
        position = self._positions[yours]
        return Evidence(self._id(position), self._namer.title(position), via, via_paper)

    def _id(self, position: int) -> int:
        return int(self._spin.papers["id"][position])

    def _words(self, paper: int) -> dict[int, str]:
        """The paper's feature words by their hash, from the most attention to the least."""
        spellings = Spellings(text_of(self._records.get(self._positions[paper], Record())))
        terms = self._index.terms[paper][np.argsort(-self._index.word_attention[paper])].tolist()
        return {
            term: word for term in terms if term and (word := spellings.of(term)) and not is_generic(word)
        }


def _direction(value: float) -> str:
    return "towards" if value > 0 else "away from"
