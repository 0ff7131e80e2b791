"""A search index of stems, which knows where each stands."""

from sqlite_utils import Database

TABLES = """
    CREATE VIRTUAL TABLE search USING fts5 (
        title, authors, venue, tags, numbers, abstract, content = '', tokenize = "porter ascii tokenchars '+#'"
    );
    -- Every word that was indexed, by which an unfinished one is completed.
    CREATE TABLE words (word TEXT PRIMARY KEY) WITHOUT ROWID;
"""


def migrate(db: Database) -> None:
    db.executescript(f"DROP TRIGGER unindex_record; DROP TABLE search; DROP VIEW record_text; {TABLES}")
