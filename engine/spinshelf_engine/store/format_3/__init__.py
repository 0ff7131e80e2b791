"""The migration from format 2, a module for each subject."""

from sqlite_utils import Database

from spinshelf_engine.store.format_3 import decisions, search


def migrate(db: Database) -> None:
    for subject in (decisions, search):
        subject.migrate(db)
