"""The migration from format 2, a module for each subject."""

from sqlite_utils import Database

from spinshelf_engine.store.format_3 import citation_keys, decisions, privacy, reviews, search, topic_words


def migrate(db: Database) -> None:
    for subject in (decisions, reviews, search, citation_keys, privacy, topic_words):
        subject.migrate(db)
