"""The words that the user added to a topic, or struck from it."""

from sqlite_utils import Database


def migrate(db: Database) -> None:
    db.executescript("""
        CREATE TABLE topic_words (
            topic_id INTEGER NOT NULL REFERENCES topics ON DELETE CASCADE,
            text TEXT NOT NULL,
            wanted INTEGER NOT NULL,
            PRIMARY KEY (topic_id, text)
        );
    """)
