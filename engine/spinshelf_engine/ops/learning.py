"""Learning from the library and the ratings."""

from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.domain.ranking import Learned
from spinshelf_engine.domain.topics import Topic
from spinshelf_engine.ops.operation import operation
from spinshelf_engine.profile import learning
from spinshelf_engine.profile.learning import needs_preparing as needs_preparing
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.profile.topics import topics


@operation()
def prepare(profile: Profile, *, progress: Progress = quiet) -> None:
    """Brings the graph, and the weights of the library and of every topic, up to date."""
    for topic in (None, *topics(profile)):
        train(profile, topic=topic, progress=progress)


@operation()
def train(
    profile: Profile, *, topic: Topic | None = None, model: str | None = None, progress: Progress = quiet
) -> Learned:
    """The current weights, learned now unless they have been."""
    return learning.train(profile, topic=topic, model=model, progress=progress)
