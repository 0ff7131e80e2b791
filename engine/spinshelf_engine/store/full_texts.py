"""The full texts of the library's PDFs.

Passages and citing sentences have a file of their own, which no backup holds and which can be deleted. The works
that the PDFs cite are candidates, so they are records in the profile's database.
"""

import os
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace
from sqlite_utils import Database

from spinshelf_engine.domain import identifiers
from spinshelf_engine.domain.errors import ProfileError
from spinshelf_engine.domain.full_texts import FullText, Passage
from spinshelf_engine.domain.hashing import hash64
from spinshelf_engine.domain.records import Record, Role
from spinshelf_engine.domain.sources import Source, SourceKind
from spinshelf_engine.store import departures, search, sources
from spinshelf_engine.store.database import IN_LIST, id_list
from spinshelf_engine.store.format_3.search import TABLES
from spinshelf_engine.store.paper_writer import PaperWriter, digest

FILE_NAME = "full-texts.sqlite"
_SCHEMA = f"""
    -- `cites` lists an identifier for each reference.
    CREATE TABLE files (path TEXT PRIMARY KEY, stamp TEXT NOT NULL, cites TEXT NOT NULL);
    CREATE TABLE passages (id INTEGER PRIMARY KEY, path TEXT NOT NULL, page INTEGER NOT NULL, text TEXT NOT NULL);
    CREATE INDEX passages_by_file ON passages (path);
    CREATE TABLE contexts (
        path TEXT NOT NULL, cited TEXT NOT NULL, page INTEGER NOT NULL, text TEXT NOT NULL, label TEXT NOT NULL
    );
    CREATE INDEX contexts_by_file ON contexts (path);
    CREATE INDEX contexts_by_work ON contexts (cited);
    -- What the sources were when every file had last been read.
    CREATE TABLE state AS SELECT NULL AS basis;
    {TABLES}
"""
_VERSION = hash64(_SCHEMA) % 2**31
_KEY_DIGITS = 19
_MOST_PASSAGES = 3_000


@contextmanager
def opened(home: Path, *, create: bool = False) -> Iterator[Database]:
    """A file that is missing, or of another version, reads as empty. One that is found damaged is deleted."""
    file, is_there = home / FILE_NAME, is_usable(home)
    if create and not is_there:
        _create(file)
    try:
        with closing(sqlite3.connect(file if create or is_there else ":memory:", timeout=60)) as connection:
            if not (create or is_there):
                connection.executescript(_SCHEMA)
            yield Database(connection, execute_plugins=False)
    except sqlite3.DatabaseError as error:
        if not is_there or _ask(file, "PRAGMA quick_check(1)") == "ok":
            raise
        _discard(file)
        raise ProfileError("The full texts were damaged. The next sync reads your PDFs again.") from error


def is_usable(home: Path) -> bool:
    return _ask(home / FILE_NAME, "PRAGMA user_version") == _VERSION


def _create(file: Path) -> None:
    """Under another name first, so that no other process finds it half made."""
    _discard(file)
    new = file.with_suffix(f".{os.getpid()}")
    with closing(sqlite3.connect(new)) as connection:
        connection.executescript(f"{_SCHEMA} PRAGMA user_version = {_VERSION}; PRAGMA journal_mode = WAL;")
    new.replace(file)


def _discard(file: Path) -> None:
    for ending in ("", "-wal", "-shm"):
        Path(f"{file}{ending}").unlink(missing_ok=True)


def _ask(file: Path, pragma: str) -> object:
    if file.exists():
        with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(file, timeout=60)) as connection:
            return connection.execute(pragma).fetchone()[0]
    return None


def basis(texts: Database) -> str | None:
    found: str | None = texts.execute("SELECT basis FROM state").fetchone()[0]
    return found


def set_basis(texts: Database, value: str) -> None:
    texts.execute("UPDATE state SET basis = ?", [value])


def stamps(texts: Database) -> dict[str, str]:
    return dict(texts.execute("SELECT path, stamp FROM files").fetchall())


def source(db: Database) -> Source | None:
    """The one that holds the references."""
    return sources.find(db, SourceKind.CITED, Role.POOL, "")


def library_files(db: Database) -> dict[str, set[int]]:
    """The papers of each PDF that an entry of the library names."""
    found: dict[str, set[int]] = {}
    sql = (
        "SELECT json_extract(data, '$.file') AS file, paper_id FROM records"
        " WHERE source_id IN (SELECT id FROM sources WHERE role = ?) AND file NOT NULL"
    )
    for path, paper_id in db.execute(sql, [Role.LIBRARY]):
        found.setdefault(path, set()).add(paper_id)
    return found


def file_key(path: str) -> str:
    """How the keys of a PDF's references begin. They are numbers, which exports take for no citation key."""
    return _digits(hash64(path))


def citing_file(record: Record) -> str:
    """The `file_key` of the PDF in which a reference stands."""
    return record.key[:_KEY_DIGITS]


def name_of(record: Record) -> str:
    """The identifier by which a PDF cites its own record of a work, whatever paper that is merged into."""
    return f"cited:{record.key}"


def put(db: Database, writer: PaperWriter, texts: Database, path: str, stamp: str, text: FullText) -> None:
    """Replaces what is known of one file."""
    _delete(texts, path)
    records, contexts, names = {}, [], []
    for reference in text.references:
        record = reference.record
        if record.title:
            record = replace(record, key=file_key(path) + _digits(digest(record)))
            records[digest(record)] = record
        # A reference without a title is no candidate, but may still name a paper that is known.
        for name in [name_of(record)] if record.title else identifiers.citable_as(record)[:1]:
            names.append(name)
            contexts += [(path, name, each.page, each.text, reference.label) for each in reference.contexts]
    _replace_records(db, writer, path, records)
    texts.execute("INSERT INTO files VALUES (?, ?, ?)", [path, stamp, id_list(names)])
    texts.conn.executemany("INSERT INTO contexts VALUES (?, ?, ?, ?, ?)", contexts)
    first = texts.execute("SELECT ifnull(max(id), 0) + 1 FROM passages").fetchone()[0]
    rows = [(number, path, each.page, each.text) for number, each in enumerate(text.passages, first)]
    texts.conn.executemany("INSERT INTO passages VALUES (?, ?, ?, ?)", rows)
    search.add(texts, ((number, Record(abstract=words)) for number, _, _, words in rows))


def keep_only(db: Database, writer: PaperWriter, texts: Database, paths: Collection[str]) -> None:
    """Forgets every other file, and the candidates that only they brought."""
    for path in stamps(texts).keys() - paths:
        _delete(texts, path)
    if cited := source(db):
        sql = f"SELECT id FROM records WHERE source_id = ? AND substr(key, 1, {_KEY_DIGITS}) NOT {IN_LIST}"
        _remove(db, writer, [row[0] for row in db.execute(sql, [cited.id, id_list(map(file_key, paths))])])


def cited_by(texts: Database, path: str) -> list[str]:
    row = texts.execute("SELECT cites FROM files WHERE path = ?", [path]).fetchone()
    return msgspec.json.decode(row[0], type=list[str]) if row else []


def contexts(texts: Database, names: Iterable[str]) -> dict[str, list[tuple[int, str, str]]]:
    """By file, the page, text and label of each sentence that cites a work by any of these identifiers."""
    sql = f"SELECT DISTINCT path, page, text, label FROM contexts WHERE cited {IN_LIST} ORDER BY page, rowid"
    found: dict[str, list[tuple[int, str, str]]] = {}
    for path, page, text, label in texts.execute(sql, [id_list(names)]):
        found.setdefault(path, []).append((page, text, label))
    return found


def best_passages(texts: Database, text: str) -> dict[str, Passage]:
    """By file, the passage with every word and phrase that has the highest BM25. The best come first."""
    query = search.all_words(texts, search.without_stop_words(text))
    sql = (
        "SELECT path, max(score), page, text FROM (SELECT rowid, -rank AS score FROM search(?) ORDER BY rank LIMIT ?)"
        " AS found JOIN passages ON id = found.rowid GROUP BY path ORDER BY 2 DESC"
    )
    rows = texts.execute(sql, [query, _MOST_PASSAGES]) if query else ()
    return {path: Passage(page, passage) for path, _, page, passage in rows}


def _digits(number: int) -> str:
    return f"{number % 2**63:0{_KEY_DIGITS}}"


def _replace_records(db: Database, writer: PaperWriter, path: str, records: Mapping[int, Record]) -> None:
    cited = source(db) or sources.ensure(db, SourceKind.CITED, Role.POOL, "References in your PDFs", "")
    sql = "SELECT digest, id FROM records WHERE source_id = ?1 AND key BETWEEN ?2 AND ?2 || 'z'"
    stored = dict(db.execute(sql, [cited.id, file_key(path)]).fetchall())
    new = {fingerprint: record for fingerprint, record in records.items() if fingerprint not in stored}
    earlier = departures.unchanged(db, cited.id, new)
    for fingerprint, record in new.items():
        writer.add(cited.id, record, succeeds=earlier.get(fingerprint))
    _remove(
        db, writer, [record_id for fingerprint, record_id in stored.items() if fingerprint not in records]
    )


def _remove(db: Database, writer: PaperWriter, record_ids: list[int]) -> None:
    if record_ids:
        departures.remember(db, record_ids)
        writer.remove(record_ids)


def _delete(texts: Database, path: str) -> None:
    rows = texts.execute("SELECT id, text FROM passages WHERE path = ?", [path])
    search.remove(texts, ((number, Record(abstract=text)) for number, text in rows))
    for table in ("passages", "contexts", "files"):
        texts.execute(f"DELETE FROM {table} WHERE path = ?", [path])
