"""Topics that can be corrected, and that screen a file of search results."""

from sqlite_utils import Database


def migrate(db: Database) -> None:
    db.executescript("""
        -- A topic that follows a collection or a tag can have a paper taken out of it.
        ALTER TABLE topic_papers ADD COLUMN removed INTEGER NOT NULL DEFAULT 0;

        -- The search results that are a topic's only candidates.
        ALTER TABLE topics ADD COLUMN results_id INTEGER REFERENCES sources ON DELETE SET NULL;
        -- Each rating that was given while screening them. `step` is counted together with that of `history`.
        CREATE TABLE decisions (
            step INTEGER NOT NULL,
            paper_id INTEGER NOT NULL REFERENCES papers,
            topic_id INTEGER NOT NULL REFERENCES topics ON DELETE CASCADE,
            rating TEXT CHECK (rating IN ('keep', 'later', 'dismiss')),
            at TEXT NOT NULL,
            PRIMARY KEY (step, paper_id)
        );
        CREATE INDEX decisions_by_paper ON decisions (paper_id);
    """)
