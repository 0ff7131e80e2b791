"""Screening a search: a topic whose only candidates are the papers of one file."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from msgspec import Struct

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.domain.records import Role
from spinshelf_engine.domain.sources import Report
from spinshelf_engine.domain.topics import Topic
from spinshelf_engine.domain.user_data import Rating
from spinshelf_engine.ops.linking import import_source, sources, unlink
from spinshelf_engine.ops.operation import operation
from spinshelf_engine.ops.topics import create_topic, free_name
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.profile.topics import topic_candidates, topic_decisions


class Screening(Struct, frozen=True):
    """How far a screening has come. No number here says that the rest holds nothing."""

    ratings: list[Rating]
    """In the order in which they were given."""
    left: int

    @property
    def kept(self) -> int:
        return self.ratings.count(Rating.KEEP)

    @property
    def since_last_keep(self) -> int:
        return [*reversed(self.ratings), Rating.KEEP].index(Rating.KEEP)


@operation(saves=True)
def start_screening(
    profile: Profile,
    name: str,
    results: Path,
    *,
    about: str = "",
    paper_ids: Iterable[int | str] = (),
    collection: str = "",
    tag: str = "",
    progress: Progress = quiet,
) -> tuple[Topic, Report]:
    """The first order comes from the known papers or the text; with neither, from the topic's name."""
    name, paper_ids = free_name(profile, name), list(paper_ids)
    if not (about or paper_ids or collection or tag) and any(map(str.isalpha, name)):
        about = name
    was_linked = {each.source.id for each in sources(profile)}
    report = import_source(profile, results, role=Role.POOL, progress=progress)
    create = partial(create_topic, about=about, paper_ids=paper_ids, collection=collection, tag=tag)
    try:
        return create(profile, name, results_id=report.source_id), report
    except InputError:
        if report.source_id not in was_linked:
            unlink(profile, report.source_id)
        raise


def screening(profile: Profile, topic: Topic) -> Screening:
    return Screening(
        list(topic_decisions(profile, topic).values()), len(topic_candidates(profile, topic) or ())
    )
