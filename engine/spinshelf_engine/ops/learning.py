"""Learning the weights, and knowing when they are stale."""

from dataclasses import replace

from spinshelf_engine import __version__
from spinshelf_engine.model.desk import Topic
from spinshelf_engine.model.hashing import hash64
from spinshelf_engine.model.progress import Progress, quiet
from spinshelf_engine.model.ranking import Learned
from spinshelf_engine.ops import graph, neural
from spinshelf_engine.ops.readers import reader_of
from spinshelf_engine.ops.settings import get_settings
from spinshelf_engine.ops.shelf import Shelf
from spinshelf_engine.ops.topic import scope_of, topics
from spinshelf_engine.rank.model import Corpus
from spinshelf_engine.rank.models import lacks_index, model_named
from spinshelf_engine.rank.reader import Reader
from spinshelf_engine.store import weights


def needs_preparing(shelf: Shelf) -> bool:
    if graph.is_stale(shelf) or (corpus := graph.corpus(shelf)) is None:
        return True
    model = get_settings(shelf).model
    return lacks_index(model_named(model), corpus) or any(
        weights.exact(shelf.db, model, scope_of(topic), _basis(corpus, reader_of(shelf, corpus, topic)))
        is None
        for topic in (None, *topics(shelf))
    )


def prepare(shelf: Shelf, *, progress: Progress = quiet) -> None:
    """Brings the graph, and the weights of the library and of every topic, up to date."""
    for topic in (None, *topics(shelf)):
        train(shelf, topic=topic, progress=progress)


def train(
    shelf: Shelf, *, topic: Topic | None = None, model: str | None = None, progress: Progress = quiet
) -> Learned:
    """The current weights, learned now unless they have been."""
    corpus = graph.current_corpus(shelf, progress)
    return _learn(
        shelf, corpus, reader_of(shelf, corpus, topic), model or get_settings(shelf).model, topic, progress
    )


def learned(
    shelf: Shelf, corpus: Corpus, reader: Reader, model: str, topic: Topic | None, progress: Progress = quiet
) -> Learned | None:
    """The weights to rank with. An impatient shelf makes do with the latest, or with none."""
    if shelf.patient:
        return _learn(shelf, corpus, reader, model, topic, progress)
    scope = scope_of(topic)
    return weights.exact(shelf.db, model, scope, _basis(corpus, reader)) or weights.latest(
        shelf.db, model, scope
    )


def _learn(
    shelf: Shelf, corpus: Corpus, reader: Reader, model: str, topic: Topic | None, progress: Progress
) -> Learned:
    scope, basis = scope_of(topic), _basis(corpus, reader)
    found = weights.exact(shelf.db, model, scope, basis)
    if lacks_index(model_named(model), corpus):
        neural.download_encoder(shelf, progress=progress)
        found = None
    if found is None:
        found = model_named(model).learn(corpus, replace(reader, wishes=()), progress)
        weights.save(shelf.db, model, scope, basis, found)
    return found


def _basis(corpus: Corpus, reader: Reader) -> int:
    parts = (reader.papers, reader.added, reader.liked, reader.dismissed)
    return hash64(
        b"|".join([f"{__version__} {corpus.version}".encode(), *(part.tobytes() for part in parts)])
    )
