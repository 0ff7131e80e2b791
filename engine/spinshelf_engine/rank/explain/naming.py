"""Between the graph's nodes and their names. The graph holds hashes; a paper's record spells them out."""

from collections.abc import Mapping

from spinshelf_engine.domain.preferences import Facet
from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.wording import counted
from spinshelf_engine.graph import namesakes
from spinshelf_engine.graph.arrays import row
from spinshelf_engine.graph.spin import Spin, degrees_at
from spinshelf_engine.graph.terms import Spellings, phrase_terms, tag_hash, text_of
from spinshelf_engine.rank.explain.phrases import in_both, vocabulary_of
from spinshelf_engine.rank.reader import Reader
from spinshelf_engine.rank.schema import NodeKind

OR_BY_YOU = " or by you"
"""Ends the noun of a reader who also starts from publications of the user's that the library lacks."""
CLOSEST = "the papers closest to your text"
"""The noun for the papers that stand in for a text."""
_COMMON_TAG = 0.08
_COLLECTIONS = {
    "papers": ("your library", "in your library"),
    "rest": ("your library", "in the rest of your library"),
    "references": ("your references", "among your references"),
}
"""By `Reader.noun`. Any other noun, such as "this topic", is used as it is."""


def facet_names(spin: Spin, facet: Facet, paper: int, record: Record) -> dict[int, str]:
    """A paper's authors, tags or venue, by node. What the record no longer says is left out."""
    if facet is Facet.VENUE:
        return dict.fromkeys(row(spin.venues.forward, paper).tolist(), record.venue) if record.venue else {}
    if facet is Facet.TAG:
        nodes = row(spin.tags.forward, paper)
        hashes, names = spin.tag_hashes[nodes], {tag_hash(tag): tag for tag in record.tags}
    else:
        nodes, first = row(spin.authors.forward, paper), spin.authors.forward.indptr[paper]
        hashes = spin.spellings[first : first + len(nodes)]
        names = {namesakes.spelling(author): author.name for author in record.authors}
    return {
        node: names[key] for node, key in zip(nodes.tolist(), hashes.tolist(), strict=True) if key in names
    }


def is_telling_tag(spin: Spin, node: int, name: str) -> bool:
    """A tag such as "Humans", which much of the field has, sets no two papers apart."""
    return not vocabulary_of(spin).is_broad(name) and int(degrees_at(spin.tags.backward, node)) <= max(
        _COMMON_TAG * len(spin), 30
    )


class Whose:
    """How sentences speak of the papers that a reader starts from. "Your" is for what the user wrote."""

    def __init__(self, reader: Reader) -> None:
        noun, self._also, _ = reader.noun.partition(OR_BY_YOU)
        named = _COLLECTIONS.get(noun, (noun, f"in {noun}"))
        self.all, self.place = named if reader.are_own or noun == CLOSEST else ("that paper", "")

    def label(self, label: str) -> str:
        """A path's label, for a reader who does not start from the library or a part of it."""
        is_apart = self.all == "your references" or not self.place
        return (
            label.replace("in your library", "by your library").replace("your library", self.all)
            if is_apart
            else label
        )

    def some(self, count: int) -> str:
        if self.all in ("your references", CLOSEST):
            return f"{count:,} of {self.all}"
        return f"{counted(count, 'paper')} {self.place}{self._also}".strip()

    def one(self, title: str) -> str:
        return f"{title}, one of {CLOSEST}" if self.all == CLOSEST else f"{title} {self.place}".strip()


class Namer:
    def __init__(self, spin: Spin, reader: Reader, records: Mapping[int, Record]) -> None:
        self._spin, self._reader, self._records = spin, reader, records
        self._facets: dict[tuple[NodeKind, int], dict[int, str]] = {}
        self._spellings: dict[int, Spellings] = {}

    def title(self, paper: int) -> str:
        record = self._records.get(paper)
        return (record.title or record.doi or "Untitled") if record else "a paper that is no longer here"

    def name(self, kind: NodeKind, node: int, on_paper: int) -> str | None:
        """The node's name as this paper, which is linked to it, gives it."""
        if kind is NodeKind.COLLEAGUE:
            return self._reader.colleagues.names[node]
        if on_paper not in self._records:
            return None
        if kind is NodeKind.WORD:
            return self._spelled(int(self._spin.lexicon.terms[node]), on_paper)
        if (kind, on_paper) not in self._facets:
            record = self._records[on_paper]
            self._facets[kind, on_paper] = facet_names(self._spin, Facet[kind.name], on_paper, record)
        return self._facets[kind, on_paper].get(node)

    def in_both(self, word: str, paper: int) -> str:
        """The word without its ending, if this paper has it so."""
        forms = (self._spelled(term, paper) for term in phrase_terms(word)[:1])
        return in_both(word, next(forms, None) or word)

    def _spelled(self, term: int, paper: int) -> str | None:
        if paper not in self._spellings:
            self._spellings[paper] = Spellings(text_of(self._records.get(paper, Record())))
        return self._spellings[paper].of(term)


def without_parts(words: list[str]) -> list[str]:
    """Drops a word that another holds: "graph drawing" says more than "graph"."""
    return [
        word for word in dict.fromkeys(words) if not any(word != other and word in other for other in words)
    ]
