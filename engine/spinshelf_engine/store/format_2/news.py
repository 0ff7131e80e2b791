"""What has been announced as new."""

from sqlite_utils import Database


def migrate(db: Database) -> None:
    db.executescript("""
        -- A paper is known here by its marks, not its id, so that it is the same when it leaves and comes back.
        CREATE TABLE announced (
            channel TEXT NOT NULL,
            what TEXT NOT NULL,
            mark INTEGER NOT NULL,
            PRIMARY KEY (channel, what, mark)
        ) WITHOUT ROWID;
        -- Each channel's first visit: the latest year of the papers then known, and the year of the calendar.
        CREATE TABLE first_visits (channel TEXT PRIMARY KEY, latest INTEGER NOT NULL, year INTEGER NOT NULL);

        -- Format 1 kept the id of the last paper that each channel had seen.
        CREATE TEMP TABLE seen AS
        SELECT substr(name, 9) AS channel, records.id, json_extract(data, '$.year') AS year
        FROM settings JOIN records ON paper_id <= CAST(value AS INTEGER) WHERE name LIKE 'visited %';
        INSERT INTO first_visits
        SELECT channel, max(year), strftime('%Y') FROM seen WHERE year <= CAST(strftime('%Y') AS INTEGER)
        GROUP BY channel;
        INSERT OR IGNORE INTO announced
        SELECT channel, 'shown', mark FROM seen JOIN first_visits USING (channel) JOIN marks ON record_id = seen.id
        WHERE seen.year >= latest - 3;
        DROP TABLE seen;
        DELETE FROM settings WHERE name LIKE 'visited %';
    """)
