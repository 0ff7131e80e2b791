"""The models by name, and ranking with one."""

from dataclasses import replace
from importlib import import_module

import numpy as np

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.models import MODELS as MODELS
from spinshelf_engine.domain.ranking import Learned
from spinshelf_engine.rank.cah.source import require_extra
from spinshelf_engine.rank.model import Corpus, Indexing, Model, Request, Scores
from spinshelf_engine.rank.preferences import followed_papers, with_preferences
from spinshelf_engine.rank.reader import NOBODY, Reader
from spinshelf_engine.rank.strength import StrengthScale


def model_named(name: str) -> Model:
    if name not in MODELS:
        raise InputError(f"There is no model named {name!r}. Choose from {', '.join(MODELS)}.")
    if MODELS[name].needs_encoder:
        require_extra()
    module, _, attribute = MODELS[name].location.partition(":")
    model: Model = getattr(import_module(f"spinshelf_engine.rank.{module}"), attribute)
    return model


def lacks_index(model: Model, corpus: Corpus) -> bool:
    """Whether the model must learn again whatever weights are stored, as when its cache was deleted."""
    return isinstance(model, Indexing) and not model.is_indexed(corpus)


def rank(model: Model, corpus: Corpus, reader: Reader, request: Request, learned: Learned | None) -> Scores:
    """The model's scores with the reader's preferences applied. The app and the benchmarks both come through here."""
    spin = corpus.spin
    eligible = request.eligible(spin, reader)
    screened = NOBODY if reader.among is None else np.flatnonzero(eligible)
    also = np.unique(np.concatenate([request.also, screened, followed_papers(spin, reader, eligible)]))
    if not reader.has_start or not (eligible.any() or len(also)):
        unranked = np.zeros(len(screened))
        return Scores(screened, unranked, unranked == 0, lambda places: [()] * len(places))
    # Only `paths` can start from a text, and learn from each decision of a screening.
    if (reader.about or reader.among is not None) and not isinstance(model, type(model_named("paths"))):
        model, learned, request = model_named("paths"), None, replace(request, overrides={})
    request = replace(request, also=also)
    scores = with_preferences(corpus, reader, request, model.score(corpus, reader, request, learned))
    return replace(
        scores,
        linked=scores.linked | (reader.among is not None),
        scale=request.cache.get(
            "strength", corpus.meaning(), lambda: StrengthScale(spin, reader, corpus.to_text)
        ),
    )
