"""The latest For you list, kept so that the window has something true to show before the graph is loaded."""

from contextlib import suppress
from pathlib import Path

import msgspec

from spinshelf_engine import __version__
from spinshelf_engine.domain.hashing import hash64
from spinshelf_engine.ops.recommending import Ranking
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.store import decisions, papers, people, settings
from spinshelf_engine.store import preferences as stored_preferences
from spinshelf_engine.store import topics as stored_topics


def keep_list(profile: Profile, ranking: Ranking) -> None:
    with suppress(OSError):
        _file(profile).write_bytes(msgspec.json.encode((_basis(profile), ranking)))


def last_list(profile: Profile) -> Ranking | None:
    """None if a paper, rating, topic, preference or setting has changed since it was kept."""
    try:
        basis, ranking = msgspec.json.decode(_file(profile).read_bytes(), type=tuple[int, Ranking])
    except (OSError, ValueError, msgspec.DecodeError):
        return None
    return ranking if basis == _basis(profile) else None


def _file(profile: Profile) -> Path:
    return profile.home / "cache" / "for-you.json"


def _basis(profile: Profile) -> int:
    db = profile.db
    parts = (
        __version__,
        tuple(papers.state(db)),
        decisions.judgements(db),
        [
            (
                topic,
                sorted(stored_topics.placed_papers(db, topic.id)),
                sorted(stored_topics.placed_papers(db, topic.id, removed=True)),
                decisions.in_review(db, topic.id),
            )
            for topic in stored_topics.topics(db)
        ],
        sorted(people.own_ids(db)),
        stored_preferences.preferences(db),
        settings.everything(db),
    )
    return hash64(msgspec.json.encode(parts))
