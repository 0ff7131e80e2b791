"""Notes, tags and reasons, and corrections that outlive their records."""

from sqlite_utils import Database


def migrate(db: Database) -> None:
    db.executescript("""
        CREATE TABLE notes (paper_id INTEGER PRIMARY KEY REFERENCES papers, text TEXT NOT NULL, at TEXT NOT NULL);
        CREATE TABLE tags (paper_id INTEGER NOT NULL REFERENCES papers, tag TEXT NOT NULL, PRIMARY KEY (paper_id, tag));

        -- A paper's rating is always the last line of its history, and a step's number is never used again.
        ALTER TABLE ratings ADD COLUMN reason TEXT NOT NULL DEFAULT '';
        ALTER TABLE ratings ADD COLUMN topic_id INTEGER REFERENCES topics ON DELETE SET NULL;
        ALTER TABLE history ADD COLUMN reason TEXT NOT NULL DEFAULT '';
        ALTER TABLE history ADD COLUMN topic_id INTEGER;
        ALTER TABLE history DROP COLUMN previous;
        ALTER TABLE history DROP COLUMN previous_at;
        DELETE FROM history WHERE step > (
            SELECT max(step) FROM history AS standing JOIN ratings USING (paper_id, rating)
            WHERE standing.paper_id = history.paper_id
        );
        ALTER TABLE state ADD COLUMN step INTEGER NOT NULL DEFAULT 0;
        UPDATE state SET step = (SELECT ifnull(max(step), 0) FROM history);

        -- `origin` is the paper that a record belonged to before any merge, and null if there was none.
        -- `late` says that the user had worked on its paper before it came.
        ALTER TABLE records ADD COLUMN origin INTEGER;
        ALTER TABLE records ADD COLUMN late INTEGER NOT NULL DEFAULT 0;
        CREATE INDEX pinned_records ON records (paper_id) WHERE pinned;
        -- Format 1 pinned only one side of a correction.
        UPDATE records SET pinned = 1 WHERE source_id IN (SELECT id FROM sources WHERE kind != 'online')
        AND paper_id IN (
            SELECT alike.paper_id FROM records AS placed JOIN sources ON sources.id = placed.source_id
            JOIN marks AS ours ON ours.record_id = placed.id JOIN marks AS theirs USING (mark)
            JOIN records AS alike ON alike.id = theirs.record_id WHERE placed.pinned AND kind != 'online'
        );

        -- Each merge, in order. `paper_id` is where the id leads today, and that paper may be away for a time.
        -- `work` is what `store.merges` needs to take the merge back.
        ALTER TABLE former_ids RENAME TO old_former_ids;
        CREATE TABLE former_ids (
            number INTEGER PRIMARY KEY,
            id INTEGER NOT NULL UNIQUE,
            paper_id INTEGER NOT NULL,
            merged_into INTEGER NOT NULL,
            work TEXT
        );
        INSERT INTO former_ids (id, paper_id, merged_into) SELECT id, paper_id, paper_id FROM old_former_ids;
        DROP TABLE old_former_ids;
        CREATE INDEX former_ids_by_paper ON former_ids (paper_id);

        -- The place of each record that left its source, which may have been unlinked since.
        ALTER TABLE departed RENAME TO old_departed;
        CREATE TABLE departed (
            source_id INTEGER NOT NULL,
            digest INTEGER NOT NULL,
            former_id INTEGER NOT NULL,
            pinned INTEGER NOT NULL DEFAULT 0,
            late INTEGER NOT NULL DEFAULT 0,
            data TEXT,
            PRIMARY KEY (source_id, digest)
        ) WITHOUT ROWID;
        INSERT INTO departed (source_id, digest, former_id) SELECT * FROM old_departed;
        DROP TABLE old_departed;
        CREATE INDEX departed_with_data ON departed (former_id) WHERE data NOT NULL;
    """)
