"""A paper's score is the sum of its paths' and adjustments' contributions."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from spinshelf_engine.domain.progress import Progress
from spinshelf_engine.domain.ranking import Learned, Mode, Reason
from spinshelf_engine.graph.arrays import Array
from spinshelf_engine.rank.catalogue import GUESSED_FROM, PATHS, TEXT_PATHS
from spinshelf_engine.rank.explain.reasons import Share, adjustment, largest_first, path_reasons
from spinshelf_engine.rank.model import Corpus, Request, Scores
from spinshelf_engine.rank.paths import personal
from spinshelf_engine.rank.paths.adjustments import ADJUSTMENTS, SHORTLIST
from spinshelf_engine.rank.paths.features import CURVES, STARTS, Shortlist, Walks, shortlist, walks_of
from spinshelf_engine.rank.paths.ratings import FromRatings, say_of_ratings
from spinshelf_engine.rank.paths.text import FromText, say_of_text
from spinshelf_engine.rank.paths.weights import (
    IS_PATH,
    MEMBERSHIP,
    TEXT_MEMBERSHIP,
    Defaults,
    Weights,
    shipped,
)
from spinshelf_engine.rank.reader import NOBODY, Reader


@dataclass(frozen=True)
class Paths:
    defaults: Callable[[], Defaults] = shipped

    def learn(self, corpus: Corpus, reader: Reader, progress: Progress) -> Learned:
        return personal.learn(corpus, reader, self.defaults(), progress)

    def learns_for_all(self, reader: Reader) -> bool:
        return False

    def weights(self, reader: Reader, learned: Learned | None) -> dict[str, float]:
        return self.defaults().adapted(Mode.FOR_YOU, reader, learned.features if learned else {}, {}).named()

    def score(self, corpus: Corpus, reader: Reader, request: Request, learned: Learned | None) -> Scores:
        spin, meaning = corpus.spin, corpus.meaning()
        weights = self.defaults().adapted(
            request.mode, reader, learned.features if learned else {}, request.overrides
        )
        eligible, count = request.eligible(spin, reader), max(request.count, SHORTLIST)
        text = FromText(corpus, reader) if reader.about else None
        found = shortlist(
            corpus,
            reader,
            eligible,
            size=count,
            also=request.also,
            first=text.promising(eligible, count) if text else NOBODY,
            walks_from=request.cache.get("walks", meaning, lambda: Walks(corpus, reader)),
        )
        contributions = found.features @ (
            (1 - say_of_text(reader)) * weights.by_feature[:, None] * MEMBERSHIP
        )
        from_text = np.zeros((len(found.papers), len(TEXT_PATHS)))
        if text:
            by_text = say_of_text(reader) * self.defaults().for_text(reader.about, text.by_meaning)
            adjusted = -len(ADJUSTMENTS)
            from_text = text.features(found.papers) @ (by_text[:, None] * TEXT_MEMBERSHIP)[:adjusted]
            contributions[:, adjusted:] += found.features[:, adjusted:] * by_text[adjusted:]
        say = say_of_ratings(reader)
        ratings = FromRatings(spin, reader, found.papers) if say else None
        from_ratings = np.zeros(len(found.papers))
        if ratings:
            # Both are measured by how they vary among the usual candidates.
            by_links = (contributions.sum(axis=1) + from_text.sum(axis=1))[:SHORTLIST]
            usual = ratings.values[:SHORTLIST]
            from_ratings = (
                (ratings.values - np.median(usual)) * say * (by_links.std() or 1) / (usual.std() or 1)
            )
            contributions, from_text = (1 - say) * contributions, (1 - say) * from_text

        parts = dict(zip(PATHS, contributions.T, strict=False)) | dict(
            zip(TEXT_PATHS, from_text.T, strict=True)
        )
        if meaning:
            is_guess = ~meaning.known[found.papers]
            for by_meaning, by_words in GUESSED_FROM.items():
                parts[by_words][is_guess] += parts[by_meaning][is_guess]
                parts[by_meaning][is_guess] = 0

        def further(place: int) -> Iterator[Reason]:
            yield from _adjustments(found, place, contributions[place])
            if ratings and from_ratings[place]:
                yield ratings.reason(corpus, place, float(from_ratings[place]))

        def explain(places: Array) -> list[tuple[Reason, ...]]:
            papers = found.papers[places]
            shares = zip(PATHS, contributions[places].T, _mixes(found, weights), strict=False)
            by_paths = path_reasons(corpus, found.walker, papers, [Share(*share) for share in shares])
            by_text = text.reasons(papers, from_text[places]) if text else [[]] * len(places)
            return [
                largest_first([*first, *second, *further(place)])
                for place, first, second in zip(places.tolist(), by_paths, by_text, strict=True)
            ]

        return Scores(
            found.papers,
            contributions.sum(axis=1) + from_text.sum(axis=1) + from_ratings,
            contributions[:, IS_PATH].any(axis=1) | from_text.any(axis=1),
            explain,
            parts,
        )


def _mixes(found: Shortlist, weights: Weights) -> Iterator[Array]:
    """For each path, how much each of the walker's rows counts, so that evidence comes from what scored."""
    walks = walks_of(PATHS)
    by_start = (
        weights.by_feature[: -len(ADJUSTMENTS)].reshape(len(CURVES), len(walks), len(STARTS)).sum(axis=0)
    )
    for path in PATHS:
        rows = [number for number, (owner, _) in enumerate(walks) if owner is path]
        scales = np.maximum(found.scales[rows[0]], found.scales[rows[0]].max() / 1000)
        mix = np.bincount(found.start_rows, by_start[rows].sum(axis=0) / scales)
        yield mix / (mix.max() or 1)


def _adjustments(found: Shortlist, place: int, contributions: Array) -> Iterator[Reason]:
    measures = found.features[place, -len(ADJUSTMENTS) :].tolist()
    for each, measure, value in zip(ADJUSTMENTS, measures, contributions[~IS_PATH].tolist(), strict=True):
        if value:
            text = each.sentence(found.walker.spin, int(found.papers[place]), measure > 0)
            yield adjustment(each.name, each.label, value, text)


PATHS_MODEL = Paths()
