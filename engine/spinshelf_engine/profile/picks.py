"""From a start to scored papers, in the order of their list."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from spinshelf_engine.domain.lists import Query, References, Start
from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.domain.ranking import Mode
from spinshelf_engine.domain.records import Paper
from spinshelf_engine.domain.topics import Topic
from spinshelf_engine.identity import titles
from spinshelf_engine.profile import readers
from spinshelf_engine.profile.library import paper_id_of, papers_by_id
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.profile.sublists import Pick, Sublist, picks_of, sublist_of, sublists_of
from spinshelf_engine.rank.model import Corpus, Request
from spinshelf_engine.rank.models import model_named, rank
from spinshelf_engine.rank.reader import Reader
from spinshelf_engine.store import papers


def scored(
    profile: Profile, corpus: Corpus, query: Query, request: Request, progress: Progress = quiet
) -> list[Sublist]:
    """The library and its topics rank with what was learned of them, and any other start with the shipped weights."""
    start = query.start
    if start is None or isinstance(start, Topic):
        return sublists_of(profile, corpus, request, start, query.model, progress)
    reader = _reader(profile, corpus, start)
    mode = Mode.FOR_YOU if isinstance(start, str) else Mode.MANUSCRIPT
    request = replace(request, mode=mode, specificity=query.specificity or 0)
    return [Sublist(rank(model_named("paths"), corpus, reader, request, None), reader, reader)]


def _reader(profile: Profile, corpus: Corpus, start: str | Paper | References) -> Reader:
    if isinstance(start, str):
        return replace(readers.starting_from(profile, corpus, {}), about=start)
    if isinstance(start, Paper):
        seed = {paper.id: paper for paper in papers_by_id(profile, [paper_id_of(profile, start.id)])}
        return replace(
            readers.as_user(profile, corpus, readers.starting_from(profile, corpus, seed)), are_own=False
        )
    reader, own = (
        readers.starting_from(profile, corpus, {each.id: each for each in start.papers}),
        start.manuscript,
    )
    itself = [
        each.paper_id for each in papers.alike(profile.db, own) if titles.same(each.record.title, own.title)
    ]
    return replace(
        reader,
        noun="references",
        added=np.full(len(reader.papers), np.nan),
        about=f"{own.title}. {own.abstract}".strip(". "),
        known=np.union1d(reader.known, corpus.spin.known_positions(itself)),
    )


def best_first(profile: Profile, corpus: Corpus, paper_ids: Iterable[int], start: Start = None) -> list[Pick]:
    """These papers, whatever links them to the start. Equals keep their order."""
    given = {
        paper: number for number, paper in enumerate(corpus.spin.positions(paper_ids).tolist()) if paper >= 0
    }
    wanted = np.array(sorted(given), np.int64)
    if start is None or isinstance(start, Topic):
        reader = readers.reader_of(profile, corpus, start)
        reader = replace(reader, noun="this topic") if start else reader
        # The reader's own papers are scored from the rest, or each would explain itself.
        is_start, rest = np.isin(wanted, reader.papers), ~np.isin(reader.papers, wanted)
        noun = "the rest of this topic" if start else "the rest of your library"
        parts = [
            (sublist_of(profile, corpus, reader, Request(also=part), start, only=only, noun=noun), part)
            for part, only in ((wanted[~is_start], None), (wanted[is_start], rest))
            if len(part)
        ]
    else:
        parts = [(each, wanted) for each in scored(profile, corpus, Query(start), Request(also=wanted))]
    picks = [
        pick
        for each, part in parts
        for pick in picks_of(each, np.flatnonzero(np.isin(each.scores.papers, part)))
    ]
    return sorted(
        picks, key=lambda pick: (not pick.is_linked, -pick.score * pick.is_linked, given[pick.paper])
    )
