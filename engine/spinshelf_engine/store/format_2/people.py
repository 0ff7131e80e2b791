"""People with stored ids."""

from sqlite_utils import Database


def migrate(db: Database) -> None:
    db.executescript("""
        -- Only those whom a preference or "me" points to. `found_keys` are what their papers say today.
        CREATE TABLE people (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            name TEXT NOT NULL,
            keys TEXT NOT NULL DEFAULT '[]',
            found_keys TEXT NOT NULL DEFAULT '[]',
            is_me INTEGER NOT NULL DEFAULT 0
        );
        CREATE TABLE authorships (
            paper_id INTEGER NOT NULL REFERENCES papers,
            person_id INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
            name TEXT NOT NULL,
            PRIMARY KEY (paper_id, person_id)
        );
        -- The publications of "me", worked out again whenever the graph is built.
        CREATE TABLE own_papers (paper_id INTEGER PRIMARY KEY REFERENCES papers ON DELETE CASCADE);

        INSERT INTO people (id, name) SELECT id, name FROM preferences WHERE facet = 'author';
        INSERT INTO authorships SELECT paper_id, id, name FROM preferences WHERE facet = 'author';

        ALTER TABLE preferences RENAME TO old_preferences;
        CREATE TABLE preferences (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            facet TEXT NOT NULL,
            name TEXT NOT NULL,
            leaning TEXT NOT NULL,
            paper_id INTEGER REFERENCES papers,
            person_id INTEGER REFERENCES people
        );
        INSERT INTO preferences SELECT *, CASE facet WHEN 'author' THEN id END FROM old_preferences;
        DROP TABLE old_preferences;
    """)
