"""A review has its own copy of its searches, where a screening only named a linked file."""

from sqlite_utils import Database

_COPY = (
    "INSERT INTO records (source_id, paper_id, key, digest, pinned, origin, late, data)"
    " SELECT ?, paper_id, key, digest, pinned, origin, late, data FROM records WHERE {} ORDER BY id"
)


def migrate(db: Database) -> None:
    db.executescript("""
        -- `reasons` is a JSON list. `step` is where the log of decisions stood when the last file had come in.
        CREATE TABLE reviews (
            topic_id INTEGER PRIMARY KEY REFERENCES topics ON DELETE CASCADE,
            criteria TEXT NOT NULL,
            reasons TEXT NOT NULL,
            step INTEGER NOT NULL
        );
        CREATE TABLE review_files (
            source_id INTEGER PRIMARY KEY REFERENCES sources ON DELETE CASCADE,
            topic_id INTEGER NOT NULL REFERENCES reviews,
            unreadable INTEGER NOT NULL
        );
        CREATE VIEW review_records AS
        SELECT topic_id, id, paper_id FROM review_files CROSS JOIN records USING (source_id);
        -- Doubtful duplicates that the user called two studies.
        CREATE TABLE told_apart (
            record_id INTEGER NOT NULL REFERENCES records ON DELETE CASCADE,
            other_id INTEGER NOT NULL REFERENCES records ON DELETE CASCADE,
            PRIMARY KEY (record_id, other_id)
        ) WITHOUT ROWID;
        CREATE INDEX told_apart_by_other ON told_apart (other_id);

        INSERT INTO reviews SELECT id, iif(kind = 'about', value, ''), '[]', 0 FROM topics WHERE results_id NOT NULL;
    """)
    screenings = (
        "SELECT topics.id, results_id, sources.name FROM topics JOIN sources ON sources.id = results_id"
    )
    for topic_id, results_id, name in db.execute(screenings).fetchall():
        db.execute(_COPY.format("source_id = ?"), [_new_file(db, topic_id, name), results_id])
        # The file may have been saved over since they were decided.
        lost = (
            "id IN (SELECT min(id) FROM records WHERE paper_id IN (SELECT paper_id FROM standing"
            f" WHERE scope = {topic_id} AND rating NOT NULL EXCEPT SELECT paper_id FROM records"
            f" WHERE source_id = {results_id}) GROUP BY paper_id)"
        )
        if db.execute(f"SELECT 1 FROM records WHERE {lost}").fetchall():
            db.execute(_COPY.format(lost), [_new_file(db, topic_id, f"Decided, but not in {name}")])
    db.execute("ALTER TABLE topics DROP COLUMN results_id")


def _new_file(db: Database, topic_id: int, name: str) -> int | None:
    sql = "INSERT INTO sources (kind, role, name, location) VALUES ('search', 'pool', ?, '')"
    source_id = db.execute(sql, [name]).lastrowid
    db.execute("INSERT INTO review_files VALUES (?, ?, 0)", [source_id, topic_id])
    return source_id
