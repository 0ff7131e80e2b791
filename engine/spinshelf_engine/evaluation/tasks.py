"""Pool and readers files, held in memory as each reader's own installation would hold them."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TypeVar

import msgspec
import numpy as np

from spinshelf_engine import importers
from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.domain.ranking import Mode
from spinshelf_engine.domain.records import Problem, Record
from spinshelf_engine.graph.arrays import Array
from spinshelf_engine.graph.facts import Node, gather
from spinshelf_engine.graph.spin import connect
from spinshelf_engine.rank.model import Corpus, Request
from spinshelf_engine.rank.reader import Colleagues, Reader, plain_reader
from spinshelf_engine.rank.vectors import Vectors
from spinshelf_engine.store import search

T = TypeVar("T")
PoolId = str | int
POOL_FILE = "pool.jsonl.gz"


class Question(msgspec.Struct, frozen=True, omit_defaults=True):
    """One line of a readers file."""

    reader: str | int
    task: Mode
    library: list[PoolId] = []
    added: dict[str, float | None] | None = None
    wrote: list[PoolId] | None = None
    since: int | None = None
    kept: list[PoolId] | None = None
    dismissed: list[PoolId] | None = None
    about: str | None = None
    candidates: list[PoolId] | None = None


def read_records(path: Path, progress: Progress = quiet) -> list[Record]:
    entries = list(importers.read_file(path, progress).entries)
    for entry in entries:
        if isinstance(entry, Problem) and entry.cut_short:
            raise InputError(f"{path}, {entry.where}: {entry.why}")
    return [entry for entry in entries if isinstance(entry, Record)]


@dataclass(frozen=True)
class Pool:
    """A pool file. Each of its lines is one paper, because answers name papers by their ids."""

    records: list[Record]
    corpus: Corpus
    positions: dict[str, int]

    @classmethod
    def read(cls, path: Path, progress: Progress = quiet) -> "Pool":
        return cls.of(read_records(path, progress))

    @classmethod
    def of(cls, records: Sequence[Record]) -> "Pool":
        distinct = list({record.key: record for record in records}.values())
        spin = connect(gather(Node(position, record) for position, record in enumerate(distinct)))
        index = cache(lambda: search.in_memory(enumerate(distinct)))

        def matches(text: str) -> Array:
            found, scores = search.ranked(index(), text), np.zeros(len(spin), np.float32)
            scores[list(found)] = list(found.values())
            return scores

        corpus = Corpus(
            spin, lambda positions: {position: distinct[position] for position in positions}, matches
        )
        return cls(distinct, corpus, {record.key: position for position, record in enumerate(distinct)})

    def encoded(self, vectors: Vectors, progress: Progress = quiet) -> "Pool":
        """With the meaning of every paper."""
        vectors.add(
            self.corpus, np.flatnonzero(~vectors.has(self.corpus.spin)), progress, os.cpu_count() or 1
        )
        meaning = vectors.meaning(self.corpus.spin)
        return replace(self, corpus=replace(self.corpus, meaning=lambda: meaning))

    def find(self, ids: Sequence[PoolId]) -> Array:
        """The positions of those ids that the pool has."""
        return np.array([self.positions[key] for key in map(str, ids) if key in self.positions], np.int64)

    def keys(self, positions: Array) -> list[str]:
        return [self.records[position].key for position in positions]

    def colleagues(self, questions: Sequence[Question]) -> Colleagues:
        """Each reader as a colleague, in the order given."""
        return Colleagues.of(
            self.corpus.spin, {str(n): self.find(q.library) for n, q in enumerate(questions)}
        )

    def reader(self, question: Question, colleagues: Colleagues | None = None) -> Reader:
        """As in the app, a kept paper joins the library, as its latest addition."""
        kept = np.unique(self.find(question.kept or []))
        owned = np.union1d(self.find(question.library), kept)
        dismissed = np.setdiff1d(self.find(question.dismissed or []), owned)
        reader = plain_reader(
            self.corpus.spin, {at: self.records[at].tags for at in owned.tolist()}, colleagues
        )
        added = np.array([(question.added or {}).get(key) for key in self.keys(owned)], float)
        if not np.isnan(added).all():
            added[np.isnan(added) & np.isin(owned, kept)] = np.nanmax(added)
        return replace(
            reader,
            added=added,
            wrote=np.isin(owned, self.find(question.wrote or [])),
            known=np.union1d(owned, dismissed),
            liked=kept,
            dismissed=dismissed,
            about=question.about or "",
            among=None if question.candidates is None else np.unique(self.find(question.candidates)),
        )

    def request(self, question: Question, count: int = 100) -> Request:
        years = self.corpus.spin.papers["year"]
        return Request(question.task, None if question.since is None else years >= question.since, count)


class Answer(msgspec.Struct, frozen=True):
    wanted: list[PoolId]
    ignore: list[PoolId] = []
    """Papers to drop from a ranking before it is scored."""
    grades: dict[str, float] = {}
    """How relevant each wanted paper is, where judges have said."""


@dataclass(frozen=True)
class Task:
    name: str
    pool: Pool
    questions: list[Question]
    answers: dict[str, Answer]

    @property
    def mode(self) -> Mode:
        return self.questions[0].task


def read_tasks(folder: Path) -> list[Task]:
    """A folder that holds `pool.jsonl.gz`, and for each task `NAME.readers.jsonl` and `NAME.answers.json`; or a
    folder of such folders. One that is named for a year may leave out its pool: it is the outer one up to then.
    A folder of judged papers has `readers.jsonl` and `grades.json` instead."""
    tasks = list(_tasks(folder, None))
    if not tasks:
        raise InputError(f"{folder} holds no NAME.readers.jsonl.")
    return tasks


def _tasks(folder: Path, records: list[Record] | None) -> Iterator[Task]:
    files = sorted(folder.glob("*.readers.jsonl"))
    if (folder / POOL_FILE).exists() or (files and records is None):
        records = read_records(folder / POOL_FILE)
    elif records and folder.name.isdecimal():
        records = [record for record in records if record.year and record.year <= int(folder.name)]
    for inner in sorted(path for path in folder.glob("*") if path.is_dir()):
        yield from _tasks(inner, records)
    is_judged = (folder / "grades.json").exists()
    pool = Pool.of(records if (files or is_judged) and records else [])
    if is_judged:
        grades = _decoded(folder / "grades.json", dict[str, dict[str, float]])
        judged = {
            reader: Answer([key for key in its if its[key]], grades=its) for reader, its in grades.items()
        }
        yield Task(folder.name, pool, read_questions(folder / "readers.jsonl"), judged)
    for readers in files:
        name = readers.name.removesuffix(".readers.jsonl")
        answers = _decoded(folder / f"{name}.answers.json", dict[str, Answer])
        yield Task(f"{folder.name} {name}", pool, read_questions(readers), answers)


def _decoded(file: Path, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(file.read_bytes(), type=kind)
    except (OSError, msgspec.DecodeError) as error:
        raise InputError(f"{file} cannot be read as answers: {error}") from error


def read_questions(path: Path) -> list[Question]:
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        raise InputError(f"{path} cannot be read as a readers file in UTF-8: {error}") from error
    questions = list(_questions(path, lines))
    if not questions:
        raise InputError(f"{path} holds no readers.")
    return questions


def _questions(path: Path, lines: list[str]) -> Iterator[Question]:
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                yield msgspec.json.decode(line, type=Question)
        except msgspec.DecodeError as error:
            raise InputError(f"{path}, line {number}, is not a reader: {error}.") from error
