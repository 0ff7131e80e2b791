"""Learned weights. Recent ones are kept, so that taking back a rating brings back the earlier list."""

import msgspec
from sqlite_utils import Database

from spinshelf_engine.domain.ranking import Learned
from spinshelf_engine.store.database import writing

_KEPT = 30


def exact(db: Database, model: str, scope: str, basis: int) -> Learned | None:
    return _one(db, "model = ? AND scope = ? AND basis = ?", [model, scope, basis])


def latest(db: Database, model: str, scope: str) -> Learned | None:
    return _one(db, "model = ? AND scope = ? ORDER BY id DESC", [model, scope])


def save(db: Database, model: str, scope: str, basis: int, learned: Learned) -> None:
    with writing(db):
        db.execute(
            "INSERT OR REPLACE INTO weights (model, scope, basis, data) VALUES (?, ?, ?, ?)",
            [model, scope, basis, msgspec.json.encode(learned).decode()],
        )
        db.execute(
            "DELETE FROM weights WHERE id IN"
            " (SELECT id FROM weights WHERE model = ? AND scope = ? ORDER BY id DESC LIMIT -1 OFFSET ?)",
            [model, scope, _KEPT],
        )


def _one(db: Database, where: str, parameters: list[object]) -> Learned | None:
    row = db.execute(f"SELECT data FROM weights WHERE {where}", parameters).fetchone()
    return msgspec.json.decode(row[0], type=Learned) if row else None
