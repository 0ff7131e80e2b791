"""What has been announced as new."""

from sqlite_utils import Database


def migrate(db: Database) -> None:
    pass
