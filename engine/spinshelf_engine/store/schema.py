"""The stored format. Its number is the count of migrations; a released migration never changes."""

from collections.abc import Callable

from sqlite_utils import Database, Migrations

from spinshelf_engine.store import format_2 as to_format_2
from spinshelf_engine.store import format_3 as to_format_3

migrations = Migrations("spinshelf")
FORMAT_NAMES: list[str] = []


def next_format(migrate: Callable[[Database], None]) -> None:
    migrations()(migrate)
    FORMAT_NAMES.append(migrate.__name__)


@next_format
def format_1(db: Database) -> None:
    db.executescript("""
        CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL CHECK (json_valid(value)));

        -- `revision` grows with every change to papers. `epoch` is drawn anew by a restore, so that a cache
        -- of one history is never taken for another.
        CREATE TABLE state (epoch TEXT NOT NULL, revision INTEGER NOT NULL);
        INSERT INTO state VALUES (lower(hex(randomblob(8))), 0);

        CREATE TABLE sources (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            kind TEXT NOT NULL,
            role TEXT NOT NULL,
            name TEXT NOT NULL,
            location TEXT NOT NULL,
            parent_id INTEGER REFERENCES sources,
            stamp TEXT NOT NULL DEFAULT '',
            synced_at TEXT NOT NULL DEFAULT '',
            trouble TEXT NOT NULL DEFAULT ''
        );

        -- Ids are never reused, so they also tell the order of arrival.
        CREATE TABLE papers (id INTEGER PRIMARY KEY AUTOINCREMENT, revision INTEGER NOT NULL);
        CREATE INDEX papers_by_revision ON papers (revision);
        CREATE TABLE former_ids (
            id INTEGER PRIMARY KEY,
            paper_id INTEGER NOT NULL REFERENCES papers ON DELETE CASCADE
        );
        CREATE INDEX former_ids_by_paper ON former_ids (paper_id);

        -- What each source said: authors, venue, tags, collections and citations, as a JSON `Record`.
        CREATE TABLE records (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            source_id INTEGER NOT NULL REFERENCES sources,
            paper_id INTEGER NOT NULL REFERENCES papers,
            key TEXT NOT NULL,
            digest INTEGER NOT NULL,
            pinned INTEGER NOT NULL,
            data TEXT NOT NULL
        );
        CREATE INDEX records_by_paper ON records (paper_id);
        CREATE INDEX records_by_source ON records (source_id, key, digest, paper_id);

        -- The paper of each record that left its source. If the file was only half saved, it gets its id back.
        CREATE TABLE departed (
            source_id INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
            digest INTEGER NOT NULL,
            former_id INTEGER NOT NULL,
            PRIMARY KEY (source_id, digest)
        ) WITHOUT ROWID;

        CREATE TABLE marks (
            mark INTEGER NOT NULL,
            record_id INTEGER NOT NULL REFERENCES records ON DELETE CASCADE,
            PRIMARY KEY (mark, record_id)
        ) WITHOUT ROWID;
        CREATE INDEX marks_by_record ON marks (record_id);

        -- New records are indexed in bulk by `store.paper_writer`, which is faster than a trigger.
        CREATE VIEW record_text AS SELECT
            id,
            json_extract(data, '$.title') AS title,
            -- Without the schemes of the authors' keys, or "open" would find every paper from OpenAlex.
            replace(replace(json_extract(data, '$.authors'), '"openalex:', '"0'), '"key:', '"') AS authors,
            json_extract(data, '$.venue') AS venue,
            json_extract(data, '$.tags') AS tags,
            ifnull(json_extract(data, '$.year'), '') || ' ' || ifnull(json_extract(data, '$.doi'), '') AS numbers,
            json_extract(data, '$.abstract') AS abstract
        FROM records;
        CREATE VIRTUAL TABLE search USING fts5 (
            title, authors, venue, tags, numbers, abstract,
            content = record_text, content_rowid = id, columnsize = 0, detail = column,
            tokenize = 'unicode61 remove_diacritics 2'
        );
        CREATE TRIGGER unindex_record BEFORE DELETE ON records BEGIN
            INSERT INTO search (search, rowid, title, authors, venue, tags, numbers, abstract)
            SELECT 'delete', * FROM record_text WHERE id = old.id;
        END;

        -- The user's own work. No cascade reaches it: a paper that it names cannot be deleted.
        CREATE TABLE ratings (
            paper_id INTEGER PRIMARY KEY REFERENCES papers,
            rating TEXT NOT NULL CHECK (rating IN ('keep', 'later', 'dismiss')),
            rated_at TEXT NOT NULL,
            read_at TEXT
        );
        CREATE TABLE history (
            step INTEGER NOT NULL,
            paper_id INTEGER NOT NULL REFERENCES papers,
            rating TEXT CHECK (rating IN ('keep', 'later', 'dismiss')),
            previous TEXT CHECK (previous IN ('keep', 'later', 'dismiss')),
            at TEXT NOT NULL,
            previous_at TEXT,
            previous_read_at TEXT,
            PRIMARY KEY (step, paper_id)
        );
        CREATE INDEX history_by_paper ON history (paper_id);
        CREATE TABLE topics (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            name TEXT NOT NULL UNIQUE COLLATE NOCASE,
            kind TEXT NOT NULL,
            value TEXT NOT NULL
        );
        CREATE TABLE topic_papers (
            paper_id INTEGER NOT NULL REFERENCES papers,
            topic_id INTEGER NOT NULL REFERENCES topics ON DELETE CASCADE,
            PRIMARY KEY (paper_id, topic_id)
        );
        CREATE TABLE preferences (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            facet TEXT NOT NULL,
            name TEXT NOT NULL,
            leaning TEXT NOT NULL,
            paper_id INTEGER NOT NULL REFERENCES papers
        );

        -- How far the search for each library paper has come.
        CREATE TABLE lookups (
            paper_id INTEGER PRIMARY KEY REFERENCES papers ON DELETE CASCADE,
            data TEXT NOT NULL
        );
        -- The requests that a fetch has yet to make.
        CREATE TABLE queue (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            task TEXT NOT NULL UNIQUE,
            refusals INTEGER NOT NULL DEFAULT 0,
            parked INTEGER NOT NULL DEFAULT 0
        );
        -- OpenAlex's works, authors, venues and topics around which papers were already sought.
        CREATE TABLE explored (kind TEXT, key TEXT, PRIMARY KEY (kind, key)) WITHOUT ROWID;
        -- The id that each pruned candidate had, and gets back if it is fetched again.
        CREATE TABLE pruned (key TEXT PRIMARY KEY, former_id INTEGER NOT NULL) WITHOUT ROWID;

        -- `basis` is a hash of what the weights were learned from.
        CREATE TABLE weights (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            model TEXT NOT NULL,
            scope TEXT NOT NULL,
            basis INTEGER NOT NULL,
            data TEXT NOT NULL,
            UNIQUE (model, scope, basis)
        );
    """)


@next_format
def format_2(db: Database) -> None:
    to_format_2.migrate(db)


@next_format
def format_3(db: Database) -> None:
    to_format_3.migrate(db)


USER_WORK = (
    "topic_papers",
    "decisions",
    "preferences",
    "released",
    "held",
    "notes",
    "tags",
    "authorships",
    "citation_keys",
)
"""The tables whose `paper_id` follows a paper through a merge. All but its citation keys also keep it alive."""
