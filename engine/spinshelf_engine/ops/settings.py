"""The user's choices."""

from typing import Annotated, Any

import msgspec

from spinshelf_engine.model.desk import Topic
from spinshelf_engine.model.errors import InputError
from spinshelf_engine.ops.shelf import Shelf
from spinshelf_engine.ops.topic import scope_of
from spinshelf_engine.rank.models import model_named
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
        if "model" in changes:
            model_named(changed.model)
        settings.put(shelf.db, "settings", changed)
    return changed


def weight_overrides(shelf: Shelf, model: str, topic: Topic | None) -> dict[str, float]:
    """The weights that the user set, by path. A topic's own come on top of the library's."""
    scopes = (None, topic) if topic else (None,)
    return {path: weight for scope in scopes for path, weight in _overrides(shelf, model, scope).items()}


def override_weight(shelf: Shelf, path: str, weight: float | None, *, topic: Topic | None = None) -> None:
    """Sets a path's weight in the current model. None goes back to the learned one."""
    with writing(shelf.db):
        model = get_settings(shelf).model
        overrides = _overrides(shelf, model, topic) | {path: weight}
        kept = {name: value for name, value in overrides.items() if value is not None}
        settings.put(shelf.db, _overrides_name(model, topic), kept)


def reset_weights(shelf: Shelf, *, topic: Topic | None = None) -> None:
    settings.put(shelf.db, _overrides_name(get_settings(shelf).model, topic), {})


def _overrides(shelf: Shelf, model: str, topic: Topic | None) -> dict[str, float]:
    return settings.get(shelf.db, _overrides_name(model, topic), dict[str, float], {})


def _overrides_name(model: str, topic: Topic | None) -> str:
    return f"{model} weights of {scope_of(topic)}"
