"""Any paper can be held back, and no text leaves without proof that it is public."""

from sqlite_utils import Database


def migrate(db: Database) -> None:
    db.executescript("""
        CREATE TABLE held (paper_id INTEGER PRIMARY KEY REFERENCES papers);

        -- Earlier formats dropped notes and statuses, so their records prove nothing until they are read again.
        DELETE FROM settings WHERE name = 'last record of format 1';
        INSERT INTO settings SELECT 'last record of format 2', max(id) FROM records HAVING count(*);
        UPDATE sources SET stamp = '';
        DELETE FROM queue WHERE json_extract(task, '$.text') NOT NULL;
    """)
