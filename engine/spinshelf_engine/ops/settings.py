"""The user's choices."""

from typing import Annotated, Any

import msgspec

from spinshelf_engine.model.errors import InputError
from spinshelf_engine.ops.shelf import Shelf
from spinshelf_engine.store import settings
from spinshelf_engine.store.database import writing


class Settings(msgspec.Struct, frozen=True):
    model: str = "paths"
    specificity: Annotated[float, msgspec.Meta(ge=-1, le=1)] = 0.0
    """From -1, the field's foundations, to 1, papers specific to this reader. At 0 the learned weights stand."""
    pool_limit: Annotated[int, msgspec.Meta(ge=100)] = 30_000
    """The most candidates from online services that are kept."""


def get_settings(shelf: Shelf) -> Settings:
    return settings.get(shelf.db, "settings", Settings, Settings())


def change_settings(shelf: Shelf, **changes: Any) -> Settings:
    with writing(shelf.db):
        try:
            changed = msgspec.convert(msgspec.structs.asdict(get_settings(shelf)) | changes, Settings)
        except msgspec.ValidationError as error:
            raise InputError(f"That setting cannot be used: {error}.") from error
        settings.put(shelf.db, "settings", changed)
    return changed
