"""The latest For you list, kept so that the window has something true to show before the graph is loaded."""

from spinshelf_engine.domain.ranking import Recommendation
from spinshelf_engine.profile import disk_cache
from spinshelf_engine.profile.profile import Profile


def keep_list(profile: Profile, cards: list[Recommendation]) -> None:
    disk_cache.keep(profile.home, "for-you", _basis(profile), cards)


def last_list(profile: Profile) -> list[Recommendation] | None:
    """None if a paper, rating, topic, preference or setting has changed since it was kept."""
    return disk_cache.load(profile.home, "for-you", _basis(profile), list[Recommendation])


def _basis(profile: Profile) -> object:
    db = profile.db
    tables = ("state", "decisions", "topics", "topic_papers", "own_papers", "preferences", "settings")
    return [db.execute(f"SELECT * FROM {table}").fetchall() for table in tables]
