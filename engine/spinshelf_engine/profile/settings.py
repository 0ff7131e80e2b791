"""The user's choices, as they stand."""

from typing import Annotated

import msgspec

from spinshelf_engine.domain.topics import Topic
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.profile.topics import scope_of
from spinshelf_engine.store import settings


class Settings(msgspec.Struct, frozen=True):
    model: str = "paths"
    specificity: Annotated[float, msgspec.Meta(ge=-1, le=1)] = 0.0
    """From -1, the field's foundations, to 1, papers specific to this reader. At 0 the learned weights stand."""
    pool_limit: Annotated[int, msgspec.Meta(ge=100)] = 30_000
    """The most candidates from online services that are kept."""
    refresh_daily: bool = False
    """With lasting consent, the window looks for new papers by itself when a day has passed."""


def get_settings(profile: Profile) -> Settings:
    return settings.get(profile.db, "settings", Settings, Settings())


def weight_overrides(profile: Profile, model: str, topic: Topic | None) -> dict[str, float]:
    """The weights that the user set, by path. A topic's own come on top of the library's."""
    scopes = (None, topic) if topic else (None,)
    return {path: weight for scope in scopes for path, weight in own_overrides(profile, model, scope).items()}


def own_overrides(profile: Profile, model: str, topic: Topic | None) -> dict[str, float]:
    return settings.get(profile.db, overrides_name(model, topic), dict[str, float], {})


def overrides_name(model: str, topic: Topic | None) -> str:
    return f"{model} weights of {scope_of(topic)}"
