"""The user's choices."""

from typing import Any

import msgspec

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.models import MODELS as MODELS
from spinshelf_engine.domain.topics import Topic
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.profile.settings import Settings as Settings
from spinshelf_engine.profile.settings import get_settings as get_settings
from spinshelf_engine.profile.settings import overrides_name, own_overrides
from spinshelf_engine.store import settings
from spinshelf_engine.store.database import writing


def change_settings(profile: Profile, **changes: Any) -> Settings:
    with writing(profile.db):
        try:
            changed = msgspec.convert(msgspec.structs.asdict(get_settings(profile)) | changes, Settings)
        except msgspec.ValidationError as error:
            raise InputError(f"That setting cannot be used: {error}.") from error
        if "model" in changes:
            # Imported here, because ranking would slow the launch and every command that reads a setting.
            from spinshelf_engine.rank.models import model_named

            model_named(changed.model)
        settings.put(profile.db, "settings", changed)
    return changed


def override_weight(profile: Profile, path: str, weight: float | None, *, topic: Topic | None = None) -> None:
    """Sets a path's weight in the current model. None goes back to the learned one."""
    with writing(profile.db):
        model = get_settings(profile).model
        overrides = own_overrides(profile, model, topic) | {path: weight}
        kept = {name: value for name, value in overrides.items() if value is not None}
        settings.put(profile.db, overrides_name(model, topic), kept)


def reset_weights(profile: Profile, *, topic: Topic | None = None) -> None:
    settings.put(profile.db, overrides_name(get_settings(profile).model, topic), {})
