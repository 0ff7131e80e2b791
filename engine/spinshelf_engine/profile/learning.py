"""Learning the weights, and knowing when they are stale."""

from dataclasses import replace

from spinshelf_engine import __version__
from spinshelf_engine.domain.hashing import hash64
from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.domain.ranking import Learned
from spinshelf_engine.domain.topics import Topic
from spinshelf_engine.profile import encoder, graph
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.profile.readers import reader_of
from spinshelf_engine.profile.settings import get_settings
from spinshelf_engine.profile.topics import scope_of, topics
from spinshelf_engine.rank.model import Corpus
from spinshelf_engine.rank.models import lacks_index, model_named
from spinshelf_engine.rank.reader import Reader
from spinshelf_engine.store import weights

_SMALL_GRAPH = 5_000


def needs_preparing(profile: Profile) -> bool:
    if graph.is_stale(profile) or (corpus := graph.corpus(profile)) is None:
        return True
    model = get_settings(profile).model
    return lacks_index(model_named(model), corpus) or any(
        weights.exact(profile.db, model, scope_of(topic), _basis(corpus, reader_of(profile, corpus, topic)))
        is None
        for topic in (None, *topics(profile))
    )


def train(
    profile: Profile, *, topic: Topic | None = None, model: str | None = None, progress: Progress = quiet
) -> Learned:
    """The current weights, learned now unless they have been."""
    corpus = graph.current_corpus(profile, progress)
    return _learn(
        profile,
        corpus,
        reader_of(profile, corpus, topic),
        model or get_settings(profile).model,
        topic,
        progress,
    )


def learned(
    profile: Profile,
    corpus: Corpus,
    reader: Reader,
    model: str,
    topic: Topic | None,
    progress: Progress = quiet,
) -> Learned | None:
    """The weights to rank with. Without `auto_refresh`, the latest will do, or none."""
    if profile.auto_refresh:
        return _learn(profile, corpus, reader, model, topic, progress)
    scope = scope_of(topic)
    return weights.exact(profile.db, model, scope, _basis(corpus, reader)) or weights.latest(
        profile.db, model, scope
    )


def _learn(
    profile: Profile, corpus: Corpus, reader: Reader, model: str, topic: Topic | None, progress: Progress
) -> Learned:
    scope, basis = scope_of(topic), _basis(corpus, reader)
    found = weights.exact(profile.db, model, scope, basis)
    if lacks_index(model_named(model), corpus):
        encoder.download_encoder(profile, progress=progress)
        found = None
    if found is None:
        found = model_named(model).learn(corpus, replace(reader, preferences=()), progress)
        weights.save(profile.db, model, scope, basis, found)
    return found


def _basis(corpus: Corpus, reader: Reader) -> int:
    """A large graph keeps its lexicon while few of its papers change, and so few would hardly move the weights."""
    spin = corpus.spin
    graph_as_such = (
        corpus.version.encode() if len(spin) <= _SMALL_GRAPH else spin.lexicon.rarity[:10_000].tobytes()
    )
    parts = [spin.papers["id"][each] for each in (reader.papers, reader.liked, reader.dismissed)]
    parts += [reader.added, spin.papers["pooled"][reader.papers], reader.colleagues.read_by.backward.indptr]
    return hash64(b"|".join([__version__.encode(), graph_as_such, *(part.tobytes() for part in parts)]))
