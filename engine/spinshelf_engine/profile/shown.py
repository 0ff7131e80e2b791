"""Why each paper was last recommended on the command line, so that `rate` can keep that without ranking."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import msgspec

from spinshelf_engine.domain.topics import Topic
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.store import papers

_MOST_KEPT = 2_000


class Shown(msgspec.Struct, frozen=True, array_like=True):
    reason: str = ""
    topic_id: int | None = None
    """The topic whose own list it was in."""


def remember_shown(profile: Profile, reasons: Mapping[int, str], topic: Topic | None = None) -> None:
    """`reasons` has the headline of each paper in a list, the best paper first."""
    latest = {paper_id: Shown(reason, topic.id if topic else None) for paper_id, reason in reasons.items()}
    kept = dict(list((latest | last_shown(profile) | latest).items())[:_MOST_KEPT])
    with suppress(OSError):
        _file(profile).write_bytes(msgspec.json.encode((papers.state(profile.db).epoch, kept)))


def last_shown(profile: Profile) -> dict[int, Shown]:
    try:
        epoch, shown = msgspec.json.decode(_file(profile).read_bytes(), type=tuple[str, dict[int, Shown]])
    except (OSError, ValueError, msgspec.DecodeError):
        return {}
    return shown if epoch == papers.state(profile.db).epoch else {}


def _file(profile: Profile) -> Path:
    return profile.home / "cache" / "shown.json"
