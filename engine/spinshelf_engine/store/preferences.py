"""What the user follows, or wants less of."""

import msgspec
from sqlite_utils import Database

from spinshelf_engine.domain.people import Person
from spinshelf_engine.domain.preferences import Facet, Leaning, Preference
from spinshelf_engine.store import people
from spinshelf_engine.store.database import IN_LIST, id_list, reading, writing


def preferences(db: Database) -> list[Preference]:
    rows = db.query(
        "SELECT preferences.id, facet, ifnull(people.name, preferences.name) AS name, leaning,"
        " ifnull(paper_id, 0) AS paper_id, ifnull(person_id, 0) AS person_id"
        " FROM preferences LEFT JOIN people ON people.id = person_id ORDER BY 1"
    )
    return msgspec.convert(list(rows), list[Preference])


def people_with(db: Database, leaning: Leaning) -> list[Person]:
    with reading(db):
        stored = people.people(db)
        return [
            stored[each.person_id] for each in preferences(db) if each.person_id and each.leaning is leaning
        ]


def add_preference(
    db: Database, facet: Facet, name: str, leaning: Leaning, paper_id: int, person_id: int = 0
) -> Preference:
    row = {"facet": facet, "name": name, "leaning": leaning}
    added = db.table("preferences").insert(
        row | {"paper_id": paper_id or None, "person_id": person_id or None}
    )
    return Preference(added.last_rowid or 0, facet, name, leaning, paper_id, person_id)


def delete_preferences(db: Database, preference_ids: list[int]) -> None:
    with writing(db):
        db.execute(f"DELETE FROM preferences WHERE id {IN_LIST}", [id_list(preference_ids)])
        people.forget_the_unused(db)
