"""What the graph knows of each paper, a row each. Only the rows of changed papers are ever read again."""

from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy.sparse import vstack

from spinshelf_engine.domain import identifiers
from spinshelf_engine.domain.access import is_open_access
from spinshelf_engine.domain.hashing import hash64
from spinshelf_engine.domain.records import Record
from spinshelf_engine.graph import namesakes
from spinshelf_engine.graph.arrays import Array, Matrix, Ragged
from spinshelf_engine.graph.terms import Lexicon, Texts, tag_hash, text_of
from spinshelf_engine.identity.same_paper import is_preprint_server, main_title_key, work_key
from spinshelf_engine.identity.titles import is_notice
from spinshelf_engine.identity.venues import venue_words

_BATCH = 250

PAPER = np.dtype(
    [
        ("id", "<i8"),
        ("work", "<i8"),  # The same for versions of one work, or 0.
        ("main_work", "<i8"),  # What `work` would be without the subtitle, or 0.
        ("text", "<i8"),  # A hash of its title and abstract.
        ("venue", "<i4"),  # A place in `Facts.venues`, or -1.
        ("cited_by_count", "<i4"),  # As a service counts it, or 0.
        ("year", "<i2"),  # Or 0.
        ("pooled", "?"),
        ("offered", "?"),  # It has a title and is neither retracted nor a notice of a correction.
        ("open_access", "?"),
    ]
)


class Node(NamedTuple):
    id: int
    record: Record
    pooled: bool = True
    """A source other than the user's library has it."""


@dataclass(frozen=True)
class Facts:
    """Rows are in order of id. Names are held as hashes; the records spell them out."""

    papers: Array
    mentions: Ragged
    tags: Ragged
    aliases: Ragged
    references: Ragged
    words: Matrix
    titles: Matrix
    venues: list[str]
    lexicon: Lexicon
    drift: int
    """How many rows have changed since the lexicon was fitted."""


def gather(nodes: Iterable[Node]) -> Facts:
    """The facts of these papers, which come in order of id."""
    facts = _read(nodes, [], None)
    namesakes.identify(facts.mentions, facts.mentions.values["short"])
    return facts


def revise(facts: Facts, changed: Iterable[Node], remaining_ids: Array) -> Facts:
    """Adds or replaces the changed papers, and drops others unless they remain. The lexicon stays as it is."""
    fresh = _read(changed, facts.venues, facts.lexicon)
    stays = np.isin(facts.papers["id"], remaining_ids) & ~np.isin(facts.papers["id"], fresh.papers["id"])
    papers = np.concatenate([facts.papers, fresh.papers])
    rows = np.flatnonzero(np.concatenate([stays, np.ones(len(fresh.papers), bool)]))
    rows = rows[np.argsort(papers["id"][rows])]

    def spliced(old: Ragged, new: Ragged) -> Ragged:
        return old.followed_by(new).take(rows)

    mentions = spliced(facts.mentions, fresh.mentions)
    departed = facts.mentions.take(np.flatnonzero(~stays))
    namesakes.identify(mentions, np.concatenate([departed.values["short"], fresh.mentions.values["short"]]))
    return Facts(
        papers[rows],
        mentions,
        spliced(facts.tags, fresh.tags),
        spliced(facts.aliases, fresh.aliases),
        spliced(facts.references, fresh.references),
        vstack([facts.words, fresh.words], format="csr")[rows],
        vstack([facts.titles, fresh.titles], format="csr")[rows],
        fresh.venues,
        facts.lexicon,
        facts.drift + max(len(fresh.papers), len(departed.lengths)),
    )


class _HashRows:
    def __init__(self) -> None:
        self._values, self._starts = array("q"), array("q", [0])

    def add(self, rows: Iterable[Iterable[int]]) -> None:
        for hashes in rows:
            self._values.extend(hashes)
            self._starts.append(len(self._values))

    def ragged(self) -> Ragged:
        return Ragged(np.frombuffer(self._values, np.int64), np.frombuffer(self._starts, np.int64))


def _row(node: Node, venues: dict[str, int]) -> tuple[int, ...]:
    """A `PAPER`. A venue that is new gets the next number."""
    paper_id, record, pooled = node
    venue = "" if is_preprint_server(record.venue) else " ".join(venue_words(record.venue))
    work, main_work = work_key(record), main_title_key(record)
    return (
        paper_id,
        hash64(work) if work else 0,
        hash64(main_work) if main_work else 0,
        hash64(text_of(record)),
        venues.setdefault(venue, len(venues)) if venue else -1,
        min(max(record.cited_by_count or 0, 0), 2**31 - 1),
        record.year if record.year and 0 < record.year < 10_000 else 0,
        pooled,
        bool(record.title) and not (record.retracted or record.ancillary or is_notice(record.title)),
        is_open_access(record),
    )


def _read(nodes: Iterable[Node], known_venues: list[str], lexicon: Lexicon | None) -> Facts:
    venues = {name: number for number, name in enumerate(known_venues)}
    rows, mentions, author_counts = [], bytearray(), []
    tags, aliases, references = _HashRows(), _HashRows(), _HashRows()
    texts, titles = Texts(), Texts(with_pairs=False)
    remaining = iter(nodes)
    # One kind of work at a time, on many papers, keeps its tables in the processor's cache.
    while batch := list(islice(remaining, _BATCH)):
        records = [node.record for node in batch]
        rows += [_row(node, venues) for node in batch]
        mentions += b"".join([namesakes.mention(author) for each in records for author in each.authors])
        author_counts += [len(each.authors) for each in records]
        tags.add(filter(None, map(tag_hash, each.tags)) for each in records)
        aliases.add(map(hash64, identifiers.citable_as(each)) for each in records)
        references.add(map(hash64, each.references) for each in records)
        # A word of the title counts twice.
        texts.add(f"{each.title}. {each.title}. {each.abstract}" for each in records)
        titles.add(each.title for each in records)
    papers = np.array(rows, PAPER)
    del rows
    lexicon = lexicon or Lexicon.fit(texts)
    return Facts(
        papers,
        Ragged.of(np.frombuffer(mentions, namesakes.MENTION), np.array(author_counts, np.int64)),
        tags.ragged(),
        aliases.ragged(),
        references.ragged(),
        lexicon.weigh(texts),
        lexicon.weigh(titles),
        list(venues),
        lexicon,
        drift=0,
    )
