"""The citation keys that exports have given."""

from sqlite_utils import Database


def migrate(db: Database) -> None:
    db.executescript("""
        -- A paper's first key is its own. After a merge it has more, since a manuscript may cite any of them.
        CREATE TABLE citation_keys (
            number INTEGER PRIMARY KEY AUTOINCREMENT,
            paper_id INTEGER NOT NULL REFERENCES papers ON DELETE CASCADE,
            key TEXT NOT NULL UNIQUE
        );
        CREATE INDEX citation_keys_by_paper ON citation_keys (paper_id);
    """)
