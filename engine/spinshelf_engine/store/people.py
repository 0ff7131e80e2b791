"""The people whom the user follows, wants less of, or is."""

import json
from collections.abc import Iterable

from msgspec.structs import replace
from sqlite_utils import Database

from spinshelf_engine.domain.people import Authorship, Person
from spinshelf_engine.domain.text import distinct
from spinshelf_engine.store.database import IN_LIST, id_list


def people(db: Database, *, with_found_keys: bool = True) -> dict[int, Person]:
    authorships: dict[int, list[Authorship]] = {}
    for person_id, *authorship in db.execute("SELECT person_id, paper_id, name FROM authorships"):
        authorships.setdefault(person_id, []).append(Authorship(*authorship))
    return {
        person_id: Person(
            name,
            keys=distinct(json.loads(keys) + (json.loads(found) if with_found_keys else [])),
            authorships=tuple(authorships.get(person_id, ())),
            id=person_id,
        )
        for person_id, name, keys, found in db.execute("SELECT id, name, keys, found_keys FROM people")
    }


def keep(db: Database, person: Person) -> Person:
    """Stores a person, or adds to what is known of one who has an id."""
    earlier = people(db, with_found_keys=False).get(person.id, Person(""))
    sql = "INSERT INTO people (id, name, keys) VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET name = ?2, keys = ?3"
    keys = distinct([*earlier.keys, *person.keys])
    added = db.execute(sql, [earlier.id or None, person.name, id_list(keys)])
    person_id = earlier.id or added.lastrowid or 0
    db.conn.executemany(
        "INSERT OR IGNORE INTO authorships SELECT id, ?, ? FROM papers WHERE id = ?",
        [(person_id, name, paper_id) for paper_id, name in person.authorships],
    )
    return replace(person, id=person_id)


def set_found_keys(db: Database, person_id: int, keys: Iterable[str]) -> None:
    db.execute("UPDATE people SET found_keys = ? WHERE id = ?", [id_list(keys), person_id])


def forget_the_unused(db: Database) -> None:
    db.execute(
        "DELETE FROM people WHERE NOT is_me AND NOT EXISTS (SELECT 1 FROM preferences WHERE person_id = people.id)"
    )


def me(db: Database) -> Person | None:
    row = db.execute("SELECT id FROM people WHERE is_me").fetchone()
    return people(db).get(row[0]) if row else None


def set_me(db: Database, person_id: int | None) -> None:
    db.execute("UPDATE people SET is_me = id IS ?", [person_id])
    set_own_ids(db, ())
    forget_the_unused(db)


def own_ids(db: Database) -> frozenset[int]:
    """The publications of "me", in the library or not. Dismissing one says that it is a namesake's."""
    sql = "SELECT paper_id FROM own_papers EXCEPT SELECT paper_id FROM ratings WHERE rating = 'dismiss'"
    return frozenset(paper_id for (paper_id,) in db.conn.execute(sql))


def set_own_ids(db: Database, paper_ids: Iterable[int]) -> None:
    db.execute("DELETE FROM own_papers")
    db.execute(f"INSERT INTO own_papers SELECT id FROM papers WHERE id {IN_LIST}", [id_list(paper_ids)])
