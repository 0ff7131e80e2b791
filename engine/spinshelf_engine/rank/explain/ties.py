"""What ties a paper to the reader's, as clauses. All is counted in the graph, whatever the model's weights."""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import tee
from typing import NamedTuple

import numpy as np

from spinshelf_engine.domain.preferences import Facet, Leaning
from spinshelf_engine.domain.wording import counted, listed, quoted
from spinshelf_engine.graph.arrays import Array, Matrix, largest, locate, row
from spinshelf_engine.graph.spin import degrees_at
from spinshelf_engine.rank.explain.naming import CLOSEST, Whose, is_telling_tag
from spinshelf_engine.rank.explain.pairs import Pairs
from spinshelf_engine.rank.explain.phrases import shared_with_text
from spinshelf_engine.rank.likeness import ToText, words_of
from spinshelf_engine.rank.reader import NOBODY, Reader

VERSION = "version"
_NEAREST = 4
_NAMED = 2
_LARGE_LIBRARY = 100
_ALWAYS_SAID = 3
"""A paper that so many of the reader's cite says so, whatever else is true of it."""


class Tie(NamedTuple):
    text: str
    """As in "cites 4 papers in your library"."""
    among: Array | None = None
    """The papers that were counted, of which one is named if there is room."""
    subject: str = ""
    """The author, tag or venue."""
    essential: bool = False
    sequel: str = ""
    """The same, to follow a clause that ends by saying where the papers are."""
    kind: str = ""
    """Set for those that are worth saying beside another."""
    shared: tuple[tuple[int, str], ...] = ()
    """Each phrase that it names, with the paper that has it too."""


class Ties:
    """Between one reader and the papers of a list."""

    def __init__(self, pairs: Pairs, reader: Reader, own: Array) -> None:
        """`own` is all that the user wrote, whether or not this reader starts from it."""
        self._pairs, self._spin, self._reader = pairs, pairs.spin, reader
        self.whose, self.title = Whose(reader), pairs.title
        self._has, self._wrote = np.zeros((2, len(pairs.spin)), bool)
        self._has[reader.papers], self._wrote[own] = True, True
        self._our_words = pairs.spin.words[reader.papers]
        self._leanings = {(each.facet, each.node): each for each in reader.preferences}
        self._found: dict[tuple[Callable[..., object], int], Iterator[Tie]] = {}

    def countable(self, paper: int) -> Iterator[Tie]:
        """The most convincing first."""
        return self._again(Ties._countable, paper)

    def likenesses(self, paper: int) -> Iterator[Tie]:
        """What else there is to say of a paper, the most convincing first."""
        return self._again(Ties._likenesses, paper)

    def _again(self, find: Callable[["Ties", int], Iterator[Tie]], paper: int) -> Iterator[Tie]:
        """Each tie is sought only when it is first needed, and then serves later lists too."""
        self._found[find, paper], ties = tee(self._found.get((find, paper)) or find(self, paper))
        return ties

    def _countable(self, paper: int) -> Iterator[Tie]:
        citations, whose = self._spin.citations, self.whose
        cited, citing = row(citations.forward, paper), row(citations.backward, paper)
        yield from self._own_work(paper, cited[self._wrote[cited]], citing[self._wrote[citing]])
        cited, citing = cited[self._has[cited]], citing[self._has[citing]]
        is_cited = Tie(
            f"cited by {whose.some(len(citing))}",
            citing,
            essential=len(citing) >= _ALWAYS_SAID,
            sequel=f", and is cited by {len(citing)} too" if len(citing) < _ALWAYS_SAID else "",
            kind="cited",
        )
        cites = Tie(
            f"cites {whose.some(len(cited))}", cited, sequel=f", and cites {len(cited)} too", kind="cites"
        )
        several = [is_cited] if len(citing) > 1 else []
        if len(cited) > 1 and not self._wrote[cited].all():
            several.append(cites)
        if len(cited) > len(citing) and not is_cited.essential:
            several.reverse()
        yield from several[:1]
        yield from self._followed(paper)
        yield from self._colleagues(paper)
        yield from self._collected(paper)
        yield from several[1:]
        if self._reader.about:
            yield from self._built_on(paper)
        yield from self._versions(paper)

    def _likenesses(self, paper: int) -> Iterator[Tie]:
        citations = self._spin.citations
        if self._reader.about:
            yield from self._with_the_text(paper)
        for verb, onward, links in (
            ("cited by", "is cited by", citations.backward),
            ("cites", "cites", citations.forward),
        ):
            among = self._holding(links, paper, paper)
            if len(among) == 1 and not self._wrote[among[0]]:
                sequel = f", and {onward} one, {self.title(int(among[0]))}"
                yield Tie(f"{verb} {self._some(among)}", sequel=sequel, kind=verb)
        likeness = self._our_words @ words_of(self._spin, paper) * (self._reader.papers != paper)
        nearest = [int(self._reader.papers[at]) for at in largest(likeness, _NEAREST) if likeness[at] > 0]
        strong, faint = self._phrases(paper, nearest)
        yield from strong
        yield from self._tags(paper)
        yield from self._cited_together(paper)
        yield from faint
        yield from self._shared_authors(paper)
        yield from self._shared_references(paper)
        for other in nearest[:1]:
            yield Tie(f"its wording is closest to {self.whose.one(self.title(other))}")
        for node, name in self._names(Facet.VENUE, paper).items():
            if len(among := self._holding(self._spin.venues.backward, node, paper)):
                yield Tie(f"published in {name}, like {self._some(among)}", subject=name)

    @property
    def none(self) -> str:
        """What to say of a paper that has no ties."""
        if self._reader.has_start:
            return f"Nothing in particular links it to {self.whose.all}."
        return f"There is nothing in {self.whose.all} yet to compare it with."

    def nearest(self, paper: int, among: Array) -> int:
        """Of some papers, the one whose words are most like this one's."""
        return self._pairs.nearest(paper, tuple(among.tolist()))

    def _versions(self, paper: int) -> Iterator[Tie]:
        for other in self._pairs.siblings(paper).tolist() if len(self._reader.papers) else ():
            if self._has[other] and self._pairs.are_versions(paper, other):
                text = f"it may be another version of {self.whose.one(self.title(other))}"
                yield Tie(text, essential=True, kind=VERSION)
                return

    def _own_work(self, paper: int, cited: Array, citing: Array) -> Iterator[Tie]:
        if self._wrote[paper]:
            yield Tie("you wrote it", essential=True)
        if len(cited):
            one = f"your paper {self.title(int(cited[0]))}"
            yield Tie(
                f"cites {one if len(cited) == 1 else f'{len(cited)} of your own papers'}", essential=True
            )
        if len(citing):
            one = self.title(int(citing[0]))
            yield Tie(
                f"you cited it in {one if len(citing) == 1 else f'{len(citing)} of your own papers'}",
                kind="own",
            )

    def _followed(self, paper: int) -> Iterator[Tie]:
        if not self._leanings:
            return
        for facet, wording in (
            (Facet.AUTHOR, "by {}, whom you follow"),
            (Facet.TAG, "tagged {}, which you follow"),
            (Facet.VENUE, "published in {}, which you follow"),
        ):
            names = [
                quoted(name) if facet is Facet.TAG else name
                for node, name in self._names(facet, paper).items()
                if (facet, node) in self._leanings
            ]
            if names:
                text = wording.format(listed(names[:_NAMED]))
                yield Tie(text, subject=names[0], essential=facet is Facet.AUTHOR, kind=facet)

    def _colleagues(self, paper: int) -> Iterator[Tie]:
        colleagues = self._reader.colleagues
        holders = [each for each in row(colleagues.read_by.forward, paper).tolist() if each != colleagues.me]
        names = [colleagues.names[each] for each in holders[: _NAMED + 1]]
        if len(holders) > len(names):
            names[_NAMED:] = [counted(len(holders) - _NAMED, "other")]
        if names:
            who = f"colleagues {listed(names)} have" if len(names) > 1 else f"colleague {names[0]} has"
            yield Tie(f"your {who} it", essential=True)

    def _collected(self, paper: int) -> Iterator[Tie]:
        """Authors of several of the reader's papers, the most collected first."""
        least = 3 if len(self._reader.papers) > _LARGE_LIBRARY else 2
        if len(self._reader.papers) < least:
            return
        names = self._names(Facet.AUTHOR, paper)
        for node, among in self._by_author(paper)[: _NAMED + 1]:
            if len(among) < least or self._wrote[paper] or (Facet.AUTHOR, node) in self._leanings:
                continue
            if len(sure := self._beyond_doubt(node, paper, among)) >= least:
                about = "at least " if len(sure) < len(among) else ""
                yield Tie(
                    f"by {names[node]}, who wrote {about}{self.whose.some(len(sure))}",
                    sure,
                    names[node],
                    sequel=f"; its author {names[node]} has {about}{len(sure)} papers there",
                    kind="author",
                )

    def _shared_authors(self, paper: int) -> Iterator[Tie]:
        names = self._names(Facet.AUTHOR, paper)
        for node, among in self._by_author(paper)[:_NAMED]:
            sure = self._beyond_doubt(node, paper, among)
            verb, among = ("shares", sure) if len(sure) else ("may share", among)
            yield Tie(f"{verb} an author, {names[node]}, with {self._some(among)}", subject=names[node])

    def _by_author(self, paper: int) -> list[tuple[int, Array]]:
        """Its authors who have papers among the reader's, with those papers; the most collected first."""
        written = self._spin.authors.backward
        found = ((node, self._holding(written, node, paper)) for node in self._names(Facet.AUTHOR, paper))
        return sorted((each for each in found if len(each[1])), key=lambda each: -len(each[1]))

    def _beyond_doubt(self, author: int, paper: int, among: Array) -> Array:
        return np.array(self._pairs.beyond_doubt(author, paper, tuple(among.tolist())), np.int64)

    def _built_on(self, paper: int) -> Iterator[Tie]:
        citers = self._closest_citers(paper)
        if len(citers) >= _ALWAYS_SAID:
            text = f"cited by {len(citers)} of {CLOSEST}"
            yield Tie(text, citers, kind="built on")

    def _with_the_text(self, paper: int) -> Iterator[Tie]:
        words, is_subject = shared_with_text(self._spin, self._reader.about, self._pairs.record(paper))
        ties = [Tie(f"shares {words} with your text", kind="text")] if words else []
        if self._text.is_close[paper] and not is_subject:
            ties.insert(0, Tie("close in meaning to your text", kind="meaning"))
        citers = self._closest_citers(paper)
        if is_subject:
            yield from ties
        if len(citers):
            yield Tie(f"cited by {self.title(self.nearest(paper, citers))}, one of {CLOSEST}")
        if not is_subject:
            yield from ties
        if ties and len(others := self._closest[self._closest != paper]):
            yield ties[0]._replace(
                text=f"{ties[0].text}, and resembles {self.title(self.nearest(paper, others))}"
            )

    def _closest_citers(self, paper: int) -> Array:
        citers = row(self._spin.citations.backward, paper)
        found: Array = citers[locate(self._closest, citers) >= 0]
        return found

    def _phrases(self, paper: int, nearest: list[int]) -> tuple[list[Tie], list[Tie]]:
        """Those that name a subject, and the others."""
        shared = ((rank, self._pairs.wording(paper, other)) for rank, other in enumerate(nearest))
        found = [(each.weight * 0.85**rank, each, nearest[rank]) for rank, each in shared if each]
        strong, faint = list[Tie](), list[Tie]()
        for _, wording, other in sorted(found, key=lambda each: -each[0]):
            shares, title = f"shares {listed(list(map(quoted, wording.phrases)))} with", self.title(other)
            tie = Tie(f"{shares} {self.whose.one(title)}", sequel=f", and {shares} {title}", kind="phrase")
            tie = tie._replace(shared=tuple((other, phrase) for phrase in wording.phrases))
            (strong if wording.is_subject else faint).append(tie)
        return strong, faint

    def _tags(self, paper: int) -> Iterator[Tie]:
        found = [
            (self._holding(self._by_tag, node, paper), node, name)
            for node, name in self._names(Facet.TAG, paper).items()
            if is_telling_tag(self._spin, node, name)
        ]
        sizes = self._spin.tags.backward
        for among, _, name in sorted(
            found, key=lambda each: -(len(each[0]) ** 2) / degrees_at(sizes, each[1])
        ):
            if len(among):
                yield Tie(f"tagged {quoted(name)}, like {self._some(among)}", subject=name)

    def _cited_together(self, paper: int) -> Iterator[Tie]:
        citations = self._spin.citations
        yield from self._commonest(
            paper, citations.backward, citations.forward, "cited together with {} by {} papers"
        )

    def _shared_references(self, paper: int) -> Iterator[Tie]:
        references = self._spin.references
        yield from self._commonest(
            paper, references.forward, references.backward, "has {1} references in common with {0}"
        )

    def _commonest(self, paper: int, there: Matrix, back: Matrix, wording: str) -> Iterator[Tie]:
        reached = back[row(there, paper)].indices
        others, counts = np.unique(reached[self._has[reached] & (reached != paper)], return_counts=True)
        if counts.max(initial=0) > 1:
            yield Tie(wording.format(self._some(others[[counts.argmax()]]), counts.max()))

    def _some(self, among: Array) -> str:
        return self.whose.one(self.title(int(among[0]))) if len(among) == 1 else self.whose.some(len(among))

    def _holding(self, holders: Matrix, node: int, paper: int) -> Array:
        """The reader's papers, other than this one, that have an author, tag or venue."""
        papers = row(holders, node)
        among: Array = papers[self._has[papers]]
        return among[among != paper] if self._has[paper] else among

    def _names(self, facet: Facet, paper: int) -> dict[int, str]:
        """Without what the user wants less of."""
        return {
            node: name
            for node, name in self._pairs.names(facet, paper).items()
            if (facet, node) not in self._leanings or self._leanings[facet, node].leaning is Leaning.FOLLOW
        }

    @cached_property
    def _closest(self) -> Array:
        return self._text.closest(without=NOBODY)[0]

    @cached_property
    def _text(self) -> ToText:
        return self._pairs.corpus.to_text(self._reader.about)

    @cached_property
    def _by_tag(self) -> Matrix:
        return self._reader.tags.as_keywords.T.tocsr()
