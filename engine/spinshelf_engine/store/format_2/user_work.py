"""Notes, tags and reasons, and corrections that outlive their records."""

from sqlite_utils import Database


def migrate(db: Database) -> None:
    db.executescript("""
        CREATE TABLE notes (paper_id INTEGER PRIMARY KEY REFERENCES papers, text TEXT NOT NULL, at TEXT NOT NULL);
        CREATE TABLE tags (paper_id INTEGER NOT NULL REFERENCES papers, tag TEXT NOT NULL, PRIMARY KEY (paper_id, tag));

        -- A paper's rating is always the last line of its history, and a step's number is never used again.
        ALTER TABLE ratings ADD COLUMN reason TEXT NOT NULL DEFAULT '';
        ALTER TABLE ratings ADD COLUMN topic_id INTEGER REFERENCES topics ON DELETE SET NULL;
        ALTER TABLE history ADD COLUMN reason TEXT NOT NULL DEFAULT '';
        ALTER TABLE history ADD COLUMN topic_id INTEGER;
        ALTER TABLE history DROP COLUMN previous;
        ALTER TABLE history DROP COLUMN previous_at;
        DELETE FROM history WHERE step > (
            SELECT max(step) FROM history AS standing JOIN ratings USING (paper_id, rating)
            WHERE standing.paper_id = history.paper_id
        );
        ALTER TABLE state ADD COLUMN step INTEGER NOT NULL DEFAULT 0;
        UPDATE state SET step = (SELECT ifnull(max(step), 0) FROM history);
    """)
