"""What is new since the last visit, and the digest of it."""

import numpy as np
from msgspec import Struct

from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.domain.ranking import Mode, Recommendation
from spinshelf_engine.exporters import digest as digests
from spinshelf_engine.graph.arrays import Array
from spinshelf_engine.ops.recommending import NOT_PREPARED, ranking
from spinshelf_engine.profile import graph, readers
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.rank.model import Corpus, Request
from spinshelf_engine.store import online_records, settings

DIGEST_FORMATS = digests.FORMATS
SHOWN = 30
_WINDOW = "window"
_YEARS_STILL_NEWS = 1
"""Services list a paper of December in the next year."""


class Arrivals(Struct, frozen=True):
    by_topic: dict[str, list[Recommendation]]
    """Papers for the rest of the library come last, under "". No paper is in two lists."""
    up_to: int
    """For `mark_visited`."""
    note: str
    """Why there are none."""
    first_visit: bool = False


def new_papers(
    profile: Profile, *, top: int = SHOWN, channel: str = _WINDOW, progress: Progress = quiet
) -> Arrivals:
    """The best of the papers that arrived since the last visit; on the first, of the pool's latest year."""
    corpus = graph.corpus(profile, progress)
    if corpus is None:
        return Arrivals({}, 0, NOT_PREPARED)
    arrived = _arrived(profile, corpus, channel)
    found = ranking(profile, corpus, Request(Mode.NEW, arrived, top), progress=progress)
    by_topic: dict[str, list[Recommendation]] = {}
    for item in sorted(found.recommendations, key=lambda item: (not item.topic, item.topic)):
        by_topic.setdefault(item.topic, []).append(item)
    if by_topic:
        return Arrivals(by_topic, int(corpus.spin.papers["id"][-1]), "", not _place(profile, channel))
    reader = readers.reader_of(profile, corpus)
    is_set_up = len(reader.papers) and Request().eligible(corpus.spin, reader).any()
    return Arrivals(
        {}, 0, "Nothing new has arrived for you since the last time." if is_set_up else found.note
    )


def count_new(profile: Profile) -> int:
    corpus = graph.corpus(profile)
    if corpus is None:
        return 0
    reader = readers.reader_of(profile, corpus)
    eligible = Request(allowed=_arrived(profile, corpus, _WINDOW)).eligible(corpus.spin, reader)
    return min(int(eligible.sum()), SHOWN) if len(reader.papers) else 0


def mark_visited(profile: Profile, up_to: int, *, channel: str = _WINDOW) -> None:
    """Papers that had arrived by then are no longer new. The window and each digest format keep their own place."""
    if up_to > _place(profile, channel):
        settings.put(profile.db, f"visited {channel}", up_to)


def digest_of(arrivals: Arrivals, format: str) -> str:
    return digests.write(arrivals.by_topic, arrivals.note, format)


def _place(profile: Profile, channel: str) -> int:
    return settings.get(profile.db, f"visited {channel}", int, 0)


def _arrived(profile: Profile, corpus: Corpus, channel: str) -> Array:
    place, spin = _place(profile, channel), corpus.spin
    ages = spin.standing.age
    offered = Request().eligible(spin, readers.reader_of(profile, corpus)) & ~np.isnan(ages)
    if not offered.any():
        return np.asarray(spin.papers["id"] > place)
    if not place:
        return np.asarray(ages == ages[offered].min())
    arrived = np.asarray(spin.papers["id"] > place)
    # A search also brings the classics around the library, whenever it gets to them. They are no news.
    old = np.flatnonzero(arrived & (ages > ages[offered].min() + _YEARS_STILL_NEWS))
    if len(old):
        arrived[old] = ~np.isin(
            spin.papers["id"][old], np.fromiter(online_records.paper_ids(profile.db), np.int64)
        )
    return arrived
