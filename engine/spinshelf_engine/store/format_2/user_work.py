"""Notes, and corrections that outlive their records."""

from sqlite_utils import Database


def migrate(db: Database) -> None:
    pass
