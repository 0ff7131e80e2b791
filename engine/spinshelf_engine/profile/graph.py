"""The profile's graph: built from the database, cached on disk, and updated with what has changed."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout
from msgspec.structs import replace

from spinshelf_engine.domain.access import has_own_pdf
from spinshelf_engine.domain.identifiers import LOCAL
from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.domain.ranking import Filters
from spinshelf_engine.domain.records import Record, Role
from spinshelf_engine.domain.sources import Statement
from spinshelf_engine.graph import cache
from spinshelf_engine.graph.arrays import Array
from spinshelf_engine.graph.facts import Facts, Node, gather, revise
from spinshelf_engine.graph.spin import Spin, connect
from spinshelf_engine.identity.merging import as_published
from spinshelf_engine.profile import people, search
from spinshelf_engine.profile.full_texts import with_citations
from spinshelf_engine.profile.library import library_by_id
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.rank.likeness import Meaning
from spinshelf_engine.rank.model import Corpus
from spinshelf_engine.rank.vectors import Vectors
from spinshelf_engine.store import full_texts, papers
from spinshelf_engine.store.database import reading

_ALWAYS_REBUILT = 5_000
"""A graph this small is built afresh in a second or two, which keeps its word statistics exact."""
_MOST_DRIFT = 0.1
"""A larger one is, once this share of its papers has changed."""
_RECORDS_KEPT = 20_000


def is_stale(profile: Profile) -> bool:
    state = papers.state(profile.db)
    cached = cache.newest(_folder(profile), state.epoch)
    return cached is None or cached[0] != state.revision


def corpus(profile: Profile, progress: Progress = quiet) -> Corpus | None:
    """The graph with its papers. None only without `auto_refresh`, if the graph has not been prepared."""
    return current_corpus(profile, progress) if profile.auto_refresh else _cached(profile)


def current_corpus(profile: Profile, progress: Progress = quiet, *, afresh: bool = False) -> Corpus:
    """With `afresh`, a stale graph is not patched but rebuilt, so that it owes nothing to when it was last built."""
    if not is_stale(profile) and (found := _cached(profile)):
        return found
    profile.cache.forget("corpus")
    profile.cache.forget("spin")
    with _building(profile, progress), reading(profile.db):
        # Another process may have done it while this one waited.
        if not is_stale(profile) and (found := _cached(profile)):
            return found
        state = papers.state(profile.db)
        facts = gather(_nodes(profile, -1, progress)) if afresh else _current_facts(profile, progress)
        progress("Connecting papers", 0, 0)
        spin = connect(facts)
        cache.save(_folder(profile), state.epoch, state.revision, facts, spin)
    built = _kept(profile, profile.cache.get("spin", state, lambda: spin), state)
    people.refresh(profile, built)
    return built


def corpus_with(profile: Profile, guests: Sequence[Node], progress: Progress = quiet) -> Corpus:
    """The graph with further papers, under negative ids, which are stored nowhere."""
    home = current_corpus(profile, progress)
    if not guests:
        return home
    with reading(profile.db):
        facts = _current_facts(profile, progress)
    spin = connect(revise(facts, guests, facts.papers["id"]))
    return _with_records(profile, spin, home.version, {guest.id: guest.record for guest in guests})


def passing(profile: Profile, spin: Spin, filters: Filters) -> Array | None:
    """A mask of the papers that pass, or None if nothing is filtered."""
    if filters == Filters():
        return None
    at_hand = np.isin(
        spin.papers["id"], [each.id for each in library_by_id(profile).values() if has_own_pdf(each.record)]
    )
    mask: Array = search.fits(filters, spin.papers["year"].astype(int), spin.papers["open_access"], at_hand)
    worded = search.worded(profile, filters)
    return mask if worded is None else mask & np.isin(spin.papers["id"], list(worded))


def _folder(profile: Profile) -> Path:
    return profile.home / "cache"


@contextmanager
def _building(profile: Profile, progress: Progress) -> Iterator[None]:
    _folder(profile).mkdir(exist_ok=True)
    lock = FileLock(_folder(profile) / "graph.lock")
    while not lock.is_locked:
        try:
            lock.acquire(timeout=0.5)
        except Timeout:
            progress("Waiting for another Spinshelf", 0, 0)
    try:
        yield
    finally:
        lock.release()


def _cached(profile: Profile) -> Corpus | None:
    epoch = papers.state(profile.db).epoch
    newest = cache.newest(_folder(profile), epoch)
    if newest is None:
        return None
    revision, file = newest

    state = papers.State(epoch, revision)
    spin = profile.cache.get("spin", state, lambda: cache.load(file, Spin))
    if spin is None:
        profile.cache.forget("spin")
        return None
    return _kept(profile, spin, state)


def _kept(profile: Profile, spin: Spin, state: papers.State) -> Corpus:
    """A corpus never changes, so more vectors make a new one."""
    vectors = Vectors.of(profile.home)
    return profile.cache.get(
        "corpus", (spin, vectors and vectors.version()), lambda: _with_records(profile, spin, state)
    )


def _current_facts(profile: Profile, progress: Progress) -> Facts:
    state = papers.state(profile.db)
    newest = cache.newest(_folder(profile), state.epoch)
    facts = cache.load(newest[1], Facts) if newest and newest[0] <= state.revision else None
    if newest and facts:
        if newest[0] == state.revision:
            return facts
        remaining = np.array(papers.all_ids(profile.db), np.int64)
        changed = (
            papers.count_changed_since(profile.db, newest[0])
            + np.isin(facts.papers["id"], remaining, invert=True).sum()
        )
        if len(remaining) > _ALWAYS_REBUILT and facts.drift + changed < _MOST_DRIFT * len(remaining):
            return revise(facts, _nodes(profile, newest[0], progress), remaining)
    del facts
    return gather(_nodes(profile, -1, progress))


def _nodes(profile: Profile, since: int, progress: Progress) -> Iterator[Node]:
    total = papers.count_changed_since(profile.db, since)
    with full_texts.opened(profile.home) as texts:
        citing = partial(with_citations, texts, full_texts.source(profile.db))
        for done, (paper_id, said) in enumerate(papers.changed_since(profile.db, since)):
            if done % 1000 == 0:
                progress("Building the graph", done, total)
            pooled = any(statement.role is not Role.LIBRARY for statement in said)
            yield Node(paper_id, as_published([citing(_scoped(statement)) for statement in said]), pooled)


def _scoped(statement: Statement) -> Statement:
    """Ties ids such as "p17" to their own source, so that two files' numberings never meet."""
    record = statement.record
    if not any(name.startswith(LOCAL) for name in (*record.ids, *record.references)):
        return statement

    def scoped(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(f"{name}@{statement.source_id}" if name.startswith(LOCAL) else name for name in names)

    return replace(
        statement, record=replace(record, ids=scoped(record.ids), references=scoped(record.references))
    )


def _with_records(
    profile: Profile, spin: Spin, version: object, guests: dict[int, Record] | None = None
) -> Corpus:
    loaded: dict[int, Record] = {}

    def records(positions: Sequence[int]) -> dict[int, Record]:
        if len(loaded) > _RECORDS_KEPT:
            loaded.clear()
        ids = dict(zip(positions, spin.ids(np.array(positions, np.int64)), strict=True))
        loaded.update(guests or {})
        missing = papers.statements_of(
            profile.db, [paper_id for paper_id in ids.values() if paper_id not in loaded]
        )
        loaded.update((paper_id, as_published(said)) for paper_id, said in missing.items())
        return {position: loaded[paper_id] for position, paper_id in ids.items() if paper_id in loaded}

    def matches(text: str) -> Array:
        found, scores = search.matches(profile, text), np.zeros(len(spin) + 1, np.float32)
        # A paper that came after the graph was built has the position -1.
        scores[spin.positions(found)] = list(found.values())
        return scores[:-1]

    def meaning() -> Meaning | None:
        vectors = Vectors.of(profile.home)
        return vectors.meaning(spin) if vectors else None

    return Corpus(
        spin, records, lru_cache(16)(matches), _folder(profile), str(version), lru_cache(1)(meaning)
    )
