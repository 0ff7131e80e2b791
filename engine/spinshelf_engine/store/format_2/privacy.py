"""Papers that stay on the machine unless the user releases them."""

from sqlite_utils import Database


def migrate(db: Database) -> None:
    db.executescript("""
        CREATE TABLE released (paper_id INTEGER PRIMARY KEY REFERENCES papers, title TEXT NOT NULL);

        -- Format 1 dropped notes such as "submitted", so its records may look published and not be.
        INSERT INTO settings SELECT 'last record of format 1', max(id) FROM records HAVING count(*);
        UPDATE sources SET stamp = '';
    """)
