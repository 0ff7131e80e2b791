"""The models by name, and ranking with one."""

from dataclasses import replace
from importlib import import_module

import numpy as np

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.ranking import Learned
from spinshelf_engine.rank.cah.source import require_extra
from spinshelf_engine.rank.model import Corpus, Indexing, Model, Request, Scores
from spinshelf_engine.rank.preferences import followed_papers, with_preferences
from spinshelf_engine.rank.reader import NOBODY, Reader

MODELS = {
    "paths": "paths.model:PATHS_MODEL",
    "isprec++": "isprec.model:ISPREC_PLUS_PLUS",
    "isprec": "isprec.model:ISPREC",
    "cah": "cah.model:CAH",
}
"""Each is imported when it is first used, so that an optional one costs the others nothing."""


def model_named(name: str) -> Model:
    if name not in MODELS:
        raise InputError(f"There is no model named {name!r}. Choose from {', '.join(MODELS)}.")
    if name == "cah":
        require_extra()
    module, _, attribute = MODELS[name].partition(":")
    model: Model = getattr(import_module(f"spinshelf_engine.rank.{module}"), attribute)
    return model


def lacks_index(model: Model, corpus: Corpus) -> bool:
    """Whether the model must learn again whatever weights are stored, as when its cache was deleted."""
    return isinstance(model, Indexing) and not model.is_indexed(corpus)


def rank(model: Model, corpus: Corpus, reader: Reader, request: Request, learned: Learned | None) -> Scores:
    """The model's scores with the reader's preferences applied. The app and the benchmarks both come through here."""
    eligible = request.eligible(corpus.spin, reader)
    if not len(reader.papers) or not (eligible.any() or len(request.also)):
        return Scores(NOBODY, np.zeros(0), np.zeros(0, bool), lambda places: [])
    request = replace(
        request, also=np.concatenate([request.also, followed_papers(corpus.spin, reader, eligible)])
    )
    return with_preferences(corpus, reader, request, model.score(corpus, reader, request, learned))
