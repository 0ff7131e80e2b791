"""Tasks cut from a dated pool, in which a later citation stands in for a wish to read."""

import gzip
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.identifiers import LOCAL
from spinshelf_engine.domain.ranking import Mode
from spinshelf_engine.domain.records import Record
from spinshelf_engine.evaluation.tasks import POOL_FILE, Answer, Pool, PoolId, Question
from spinshelf_engine.graph.arrays import Array, row

_MOST_READERS = 300
_FEWEST_REFERENCES, _SHOWN_REFERENCES = 8, 0.7

Simulated = tuple[Question, Answer]


class _Rule(NamedTuple):
    years_back: int
    fewest_papers: int
    fewest_wanted: int


_RULES = {Mode.FOR_YOU: _Rule(0, 15, 3), Mode.NEW: _Rule(1, 10, 2)}


class Cut:
    """The papers up to a year are the pool, and the later ones give the answers."""

    def __init__(self, whole: Pool, year: int) -> None:
        self._whole, self._spin, self._year = whole, whole.corpus.spin, year
        self._years = self._spin.papers["year"]
        self._is_pooled = (self._years > 0) & (self._years <= year)
        self.records = [whole.records[position] for position in np.flatnonzero(self._is_pooled)]

    def tasks(self) -> dict[str, list[Simulated]]:
        """Those that have a reader, by name."""
        found = {"manuscript": self._manuscripts(), "about": self._texts()}
        found |= {mode.value: self._authors(mode) for mode in _RULES}
        return {
            name: readers
            for name, simulated in found.items()
            if (readers := [reader for reader, _ in zip(simulated, range(_MOST_READERS), strict=False)])
        }

    def _ids(self, positions: Array) -> list[PoolId]:
        return list(self._whole.keys(positions))

    def _later_papers(self) -> Iterator[tuple[Record, Array]]:
        """Each with its references in the pool, all in a seeded random order."""
        chance = np.random.default_rng(0)
        for paper in chance.permutation(np.flatnonzero(self._years > self._year)).tolist():
            cited = row(self._spin.citations.forward, paper)
            if self._is_pooled[cited].sum() >= _FEWEST_REFERENCES:
                yield self._whole.records[paper], chance.permutation(cited[self._is_pooled[cited]])

    def _manuscripts(self) -> Iterator[Simulated]:
        for record, cited in self._later_papers():
            shown = round(_SHOWN_REFERENCES * len(cited))
            yield (
                Question(record.key, Mode.MANUSCRIPT, self._ids(cited[:shown])),
                Answer(self._ids(cited[shown:])),
            )

    def _texts(self) -> Iterator[Simulated]:
        for record, cited in self._later_papers():
            text = f"{record.title}. {record.abstract}"
            yield Question(record.key, Mode.FOR_YOU, about=text), Answer(self._ids(cited))

    def _authors(self, mode: Mode) -> Iterator[Simulated]:
        rule, years = _RULES[mode], self._years
        until = self._year - rule.years_back
        writing_later = np.unique(self._spin.authors.forward[np.flatnonzero(years > self._year)].indices)
        for author in np.random.default_rng(0).permutation(writing_later).tolist():
            wrote = row(self._spin.authors.backward, author)
            met = self._first_met(wrote[years[wrote] > 0])
            library = [paper for paper, year in met.items() if year <= until and years[paper] <= until]
            offered = [paper for paper in met if mode is not Mode.NEW or years[paper] == self._year]
            wanted = [paper for paper in offered if met[paper] > self._year]
            if len(library) >= rule.fewest_papers and len(wanted) >= rule.fewest_wanted:
                keys = self._whole.keys(np.array(library))
                yield (
                    Question(
                        f"author {author}",
                        mode,
                        list(keys),
                        added={key: met[paper] for key, paper in zip(keys, library, strict=True)},
                        wrote=self._ids(np.intersect1d(wrote, library)),
                        since=self._year if mode is Mode.NEW else None,
                    ),
                    Answer(
                        self._ids(np.array(wanted)), self._ids(np.setdiff1d(offered, [*wanted, *library]))
                    ),
                )

    def _first_met(self, wrote: Array) -> dict[int, int]:
        """For each pool paper that an author wrote or cited, the year in which they first did."""
        met: dict[int, int] = {}
        for own in wrote[np.argsort(self._years[wrote], kind="stable")].tolist():
            for paper in (own, *row(self._spin.citations.forward, own).tolist()):
                if self._is_pooled[paper]:
                    met.setdefault(paper, int(self._years[own]))
        return met


def write_tasks(whole: Pool, year: int, folder: Path) -> dict[str, int]:
    """Makes a task folder, and says how many readers each task has."""
    cut = Cut(whole, year)
    tasks = cut.tasks()
    if not tasks:
        raise InputError(
            f"No reader can be simulated: that takes papers from after {year} which cite "
            f"{_FEWEST_REFERENCES} or more of the file's earlier ones."
        )
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} already exists. Name a new or empty folder.")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / POOL_FILE).write_bytes(
        gzip.compress(_lines([_pool_line(each) for each in cut.records]), mtime=0)
    )
    for name, readers in tasks.items():
        (folder / f"{name}.readers.jsonl").write_bytes(_lines([question for question, _ in readers]))
        answers = {question.reader: answer for question, answer in readers}
        (folder / f"{name}.answers.json").write_bytes(msgspec.json.encode(answers))
    return {name: len(readers) for name, readers in tasks.items()}


def _lines(items: Sequence[object]) -> bytes:
    return msgspec.json.Encoder().encode_lines(items)


def _pool_line(record: Record) -> dict[str, object]:
    return {
        "id": record.key,
        "doi": record.doi,
        "title": record.title,
        "abstract": record.abstract,
        "authors": [", ".join(filter(None, [author.family, author.given])) for author in record.authors],
        "author_keys": [author.key.removeprefix("key:") for author in record.authors],
        "venue": record.venue,
        "year": record.year,
        "keywords": record.tags,
        "references": [name.removeprefix(LOCAL).removeprefix("id:") for name in record.references],
    }
