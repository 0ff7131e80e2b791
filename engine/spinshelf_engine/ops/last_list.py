"""The latest For you list, kept so that the window has something true to show before the graph is loaded."""

from contextlib import suppress
from pathlib import Path

import msgspec

from spinshelf_engine import __version__
from spinshelf_engine.model.hashing import hash64
from spinshelf_engine.ops.recommending import Ranking
from spinshelf_engine.ops.shelf import Shelf
from spinshelf_engine.store import desk, papers, settings


def keep_list(shelf: Shelf, ranking: Ranking) -> None:
    with suppress(OSError):
        _file(shelf).write_bytes(msgspec.json.encode((_basis(shelf), ranking)))


def last_list(shelf: Shelf) -> Ranking | None:
    """None if a paper, rating, topic, preference or setting has changed since it was kept."""
    try:
        basis, ranking = msgspec.json.decode(_file(shelf).read_bytes(), type=tuple[int, Ranking])
    except (OSError, ValueError, msgspec.DecodeError):
        return None
    return ranking if basis == _basis(shelf) else None


def _file(shelf: Shelf) -> Path:
    return shelf.home / "cache" / "for-you.json"


def _basis(shelf: Shelf) -> int:
    db = shelf.db
    chosen = {
        name: value for name, value in settings.everything(db).items() if not name.startswith("visited ")
    }
    parts = (
        __version__,
        tuple(papers.state(db)),
        desk.judgements(db),
        desk.topics(db),
        desk.preferences(db),
        chosen,
    )
    return hash64(msgspec.json.encode(parts))
