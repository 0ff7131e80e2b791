"""Getting the text encoder, and encoding the profile's papers with it."""

from pathlib import Path

import numpy as np
from msgspec import Struct

from spinshelf_engine.domain.errors import ConsentError, InputError
from spinshelf_engine.domain.online import Disclosure
from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.domain.topics import TopicKind
from spinshelf_engine.graph.arrays import Array
from spinshelf_engine.profile import graph
from spinshelf_engine.profile.library import library_by_id
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.profile.topics import topics
from spinshelf_engine.rank import encoder
from spinshelf_engine.rank.likeness import likeliest
from spinshelf_engine.rank.model import Corpus
from spinshelf_engine.rank.vectors import Vectors
from spinshelf_engine.store import settings

MOST_PAPERS = 50_000
"""Of a larger pool, only the likeliest are encoded. They take 15 to 45 minutes, and 77 MB of memory."""


class MeaningStatus(Struct, frozen=True):
    encoder: str
    """Its name or folder, or "" if the user has switched it off."""
    on_disk: bool
    encoded: int = 0
    waiting: int = 0
    download: list[Disclosure] = []
    """What getting it would disclose, if it is still to be had."""


def status(profile: Profile) -> MeaningStatus:
    vectors = Vectors.of(profile.home)
    if not (vectors and (corpus := graph.corpus(profile))):
        return MeaningStatus(encoder.chosen(), bool(vectors), download=disclosures(profile.home))
    encoded = int(vectors.has(corpus.spin).sum())
    return MeaningStatus(encoder.chosen(), True, encoded, len(_waiting(profile, corpus, vectors)))


def disclosures(home: Path) -> list[Disclosure]:
    """Its line in the consent, unless there is nothing to download."""
    is_needed = encoder.chosen() == encoder.NAME and not encoder.find(home)
    return [encoder.disclosure()] if is_needed else []


def to_agree(profile: Profile) -> list[Disclosure]:
    hosts = settings.get(profile.db, "consent", set[str], set())
    return [each for each in disclosures(profile.home) if not hosts.issuperset(each.addresses)]


def is_due(profile: Profile) -> bool:
    """Whether `encode` has work that it may do. Asking again costs nothing until the papers or vectors change."""
    if not (vectors := Vectors.of(profile.home)):
        return bool(encoder.chosen()) and not to_agree(profile)
    corpus = graph.corpus(profile)
    return corpus is not None and profile.cache.get(
        "encoding is due",
        (corpus.version, vectors.version()),
        lambda: len(_waiting(profile, corpus, vectors)) > 0,
    )


def encode(profile: Profile, *, threads: int = 1, progress: Progress = quiet) -> None:
    """Downloads the encoder if need be, and encodes every waiting paper. It can be stopped at any time."""
    if disclosures(profile.home):
        if to_agree(profile) and not profile.agreed:
            raise ConsentError("The text encoder was not downloaded.", about="consent")
        encoder.download(profile.home / encoder.FOLDER, progress)
    if vectors := Vectors.of(profile.home):
        corpus = graph.current_corpus(profile, progress)
        vectors.add(corpus, _waiting(profile, corpus, vectors), progress, threads)
    elif encoder.chosen():
        raise InputError(encoder.complaint())


def _waiting(profile: Profile, corpus: Corpus, vectors: Vectors) -> Array:
    """The likeliest first."""
    has = vectors.has(corpus.spin)
    if has.all():
        return np.flatnonzero(~has)
    texts = [corpus.matches(topic.value) for topic in topics(profile) if topic.kind is TopicKind.ABOUT]
    wanted = likeliest(corpus.spin, corpus.spin.known_positions(library_by_id(profile)), texts, MOST_PAPERS)
    waiting: Array = wanted[~has[wanted]]
    return waiting
