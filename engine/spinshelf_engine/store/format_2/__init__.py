"""The migration from format 1, a module for each subject."""

from sqlite_utils import Database

from spinshelf_engine.store.format_2 import fetching, news, people, privacy, topics, user_work


def migrate(db: Database) -> None:
    for subject in (user_work, topics, privacy, people, news, fetching):
        subject.migrate(db)
