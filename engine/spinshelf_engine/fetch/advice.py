"""All that a fetch asks of the ranking. It asks the default model, since another may take minutes to learn."""

from collections.abc import Iterator

import numpy as np

from spinshelf_engine.domain.progress import Progress
from spinshelf_engine.domain.ranking import Mode
from spinshelf_engine.domain.topics import Topic
from spinshelf_engine.profile import graph, learning, readers
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.profile.settings import weight_overrides
from spinshelf_engine.profile.topics import topics
from spinshelf_engine.rank.model import Request
from spinshelf_engine.rank.models import model_named, rank
from spinshelf_engine.store import papers

_MODEL = "paths"
_MOST_REBUILT = 100_000
_RECENT_YEARS = 2
_STRIDE_OF_NEW = 4
"""The list of recent papers gets one place for every four of the main list."""


def prepare(profile: Profile, progress: Progress, *, to_decide: bool) -> None:
    """What a fetch decides must not depend on when it was interrupted, as a patched graph's word statistics do."""
    graph.current_corpus(profile, progress, afresh=to_decide and papers.count(profile.db) <= _MOST_REBUILT)
    for topic in (None, *topics(profile)):
        learning.train(profile, topic=topic, model=_MODEL, progress=progress)


def path_weights(profile: Profile) -> dict[str, float]:
    reader = readers.reader_of(profile, graph.current_corpus(profile))
    learned = learning.train(profile, model=_MODEL)
    return model_named(_MODEL).weights(reader, learned) | dict(weight_overrides(profile, _MODEL, None))


def best_first(profile: Profile, top: int) -> list[int]:
    """Candidates by their best place in For you or New, for the library or for any topic."""
    places: dict[int, int] = {}
    for stride, paper_ids in _lists(profile, top):
        for place, paper_id in enumerate(paper_ids, 1):
            places[paper_id] = min(place * stride, places.get(paper_id, place * stride))
    return sorted(places, key=lambda paper_id: (places[paper_id], paper_id))[:top]


def best_for(profile: Profile, topic: Topic | None, request: Request) -> list[int]:
    corpus = graph.current_corpus(profile)
    reader = readers.reader_of(profile, corpus, topic)
    learned = learning.train(profile, topic=topic, model=_MODEL)
    scores = rank(model_named(_MODEL), corpus, reader, request, learned)
    return corpus.spin.ids(scores.papers[scores.best(request.count)])


def _lists(profile: Profile, top: int) -> Iterator[tuple[int, list[int]]]:
    years = graph.current_corpus(profile).spin.papers["year"].astype(np.int64)
    if not len(years):
        return
    # Not the greatest year: a few works carry dates far in the future.
    recent = years > np.percentile(years, 99) - _RECENT_YEARS
    for topic in (None, *topics(profile)):
        yield 1, best_for(profile, topic, Request(count=top))
        yield _STRIDE_OF_NEW, best_for(profile, topic, Request(Mode.NEW, recent, top // _STRIDE_OF_NEW + 1))
