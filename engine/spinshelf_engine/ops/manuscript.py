"""What a manuscript does not cite yet. Checking one changes neither the library nor the weights."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
from msgspec import Struct

from spinshelf_engine import importers
from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.domain.ranking import Mode, Recommendation
from spinshelf_engine.domain.records import Paper, Problem, Record
from spinshelf_engine.graph.facts import Node
from spinshelf_engine.identity import same_paper
from spinshelf_engine.ops.recommending import explained
from spinshelf_engine.profile import graph, readers
from spinshelf_engine.profile.library import library_by_id
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.rank.model import Request
from spinshelf_engine.rank.models import model_named, rank
from spinshelf_engine.store import papers, settings
from spinshelf_engine.store.database import writing


class Manuscript(Struct, frozen=True):
    bib: str
    cited: str | None = None
    """The .tex, .aux or .bcf that says which entries are really cited."""


class Reference(Struct, frozen=True):
    paper: Paper
    """One that is neither in the library nor in the pool has a negative id, as it has in evidence."""
    keys: tuple[str, ...]
    """Its entries in the file. More than one is a duplicate."""

    @property
    def matched(self) -> bool:
        return self.paper.id > 0


class ManuscriptCheck(Struct, frozen=True):
    records: int
    matched: int
    """Entries that the library or the pool knows. The others still count, through their authors and words."""
    references: list[Reference]
    in_library: list[Recommendation]
    not_in_library: list[Recommendation]
    missing_keys: list[str]
    """Keys that the text cites and the .bib lacks."""
    problems: list[Problem]

    @property
    def retracted(self) -> list[Reference]:
        return [reference for reference in self.references if reference.paper.record.retracted]

    @property
    def duplicates(self) -> list[Reference]:
        return [reference for reference in self.references if len(reference.keys) > 1]


def check_manuscript(
    profile: Profile, bib: Path, *, cited: Path | None = None, top: int = 30, progress: Progress = quiet
) -> ManuscriptCheck:
    """Each of the two lists has up to `top` papers."""
    entries = list(importers.read_file(bib, progress).entries)
    keys = importers.cited_keys(cited) if cited else None
    missing = []
    if keys is not None:
        # BibTeX itself ignores the letter case of keys.
        wanted, present = {key.casefold() for key in keys}, {entry.key.casefold() for entry in entries}
        missing = sorted(key for key in keys if key.casefold() not in present)
        entries = [entry for entry in entries if entry.key.casefold() in wanted]
    references = _references(profile, [entry for entry in entries if isinstance(entry, Record)])
    if not references:
        raise InputError(f"{cited} cites nothing from {bib}. Check that the two belong together.")

    guests = [Node(each.paper.id, each.paper.record, pooled=False) for each in references if not each.matched]
    corpus = graph.corpus_with(profile, sorted(guests, key=lambda guest: guest.id), progress)
    reader = readers.starting_from(profile, corpus, {each.paper.id: each.paper for each in references})
    reader = replace(reader, noun="references", added=np.full(len(reader.papers), np.nan))
    scores = rank(model_named("paths"), corpus, reader, Request(Mode.MANUSCRIPT, count=top), None)
    best = scores.best(len(scores.papers))
    is_owned = np.isin(scores.papers[best], corpus.spin.known_positions(library_by_id(profile)))
    owned, others = (
        explained(profile, corpus, scores, best[part][:top].tolist()) for part in (is_owned, ~is_owned)
    )
    return ManuscriptCheck(
        len(entries),
        sum(len(each.keys) for each in references if each.matched),
        references,
        list(owned.values()),
        list(others.values()),
        missing,
        [entry for entry in entries if isinstance(entry, Problem)],
    )


def manuscripts(profile: Profile) -> list[Manuscript]:
    """Those that the window lists, the latest first."""
    return settings.get(profile.db, "manuscripts", list[Manuscript], [])


def remember_manuscript(profile: Profile, bib: Path, cited: Path | None = None) -> Manuscript:
    manuscript = Manuscript(str(bib.resolve()), str(cited.resolve()) if cited else None)
    with writing(profile.db):
        forget_manuscript(profile, manuscript)
        settings.put(profile.db, "manuscripts", [manuscript, *manuscripts(profile)])
    return manuscript


def forget_manuscript(profile: Profile, manuscript: Manuscript) -> None:
    with writing(profile.db):
        settings.put(
            profile.db,
            "manuscripts",
            [other for other in manuscripts(profile) if other.bib != manuscript.bib],
        )


def _references(profile: Profile, records: list[Record]) -> list[Reference]:
    keys: dict[int, list[str]] = defaultdict(list)
    guests: dict[int, Paper] = {}
    by_mark: dict[str, list[Paper]] = defaultdict(list)
    for record in records:
        paper_id, marks = papers.find(profile.db, record), same_paper.marks(record)
        if paper_id is None:
            twins = (
                guest.id
                for mark in marks
                for guest in by_mark[mark]
                if same_paper.match(record, guest.record)
            )
            paper_id = next(twins, -1 - len(guests))
            if paper_id not in guests:
                guests[paper_id] = Paper(paper_id, record)
                for mark in marks:
                    by_mark[mark].append(guests[paper_id])
        keys[paper_id].append(record.key)
    known = papers.load(profile.db, keys) | guests
    return [Reference(known[paper_id], tuple(its_keys)) for paper_id, its_keys in keys.items()]
