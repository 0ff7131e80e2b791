"""A paper's score is the sum of its paths' and adjustments' contributions."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from spinshelf_engine.domain.progress import Progress
from spinshelf_engine.domain.ranking import Learned, Mode, Reason
from spinshelf_engine.graph.arrays import Array
from spinshelf_engine.rank.catalogue import PATHS
from spinshelf_engine.rank.explain.reasons import Share, adjustment, largest_first, path_reasons
from spinshelf_engine.rank.model import Corpus, Request, Scores
from spinshelf_engine.rank.paths import personal
from spinshelf_engine.rank.paths.about import FromText, say_of_text
from spinshelf_engine.rank.paths.adjustments import ADJUSTMENTS, SHORTLIST
from spinshelf_engine.rank.paths.features import CURVES, STARTS, Shortlist, shortlist, start_walking, walks_of
from spinshelf_engine.rank.paths.ratings import FromRatings, say_of_ratings
from spinshelf_engine.rank.paths.weights import IS_PATH, MEMBERSHIP, NAMES, Defaults, Weights, shipped
from spinshelf_engine.rank.reader import NOBODY, Reader


@dataclass(frozen=True)
class Paths:
    defaults: Callable[[], Defaults] = shipped

    def learn(self, corpus: Corpus, reader: Reader, progress: Progress) -> Learned:
        return personal.learn(corpus.spin, reader, self.defaults(), progress)

    def learns_for_all(self, reader: Reader) -> bool:
        return False

    def weights(self, reader: Reader, learned: Learned | None) -> dict[str, float]:
        return self.defaults().adapted(Mode.FOR_YOU, reader, learned.features if learned else {}, {}).named()

    def score(self, corpus: Corpus, reader: Reader, request: Request, learned: Learned | None) -> Scores:
        spin = corpus.spin
        weights = self.defaults().adapted(
            request.mode, reader, learned.features if learned else {}, request.overrides
        )
        eligible, count = request.eligible(spin, reader), max(request.count, SHORTLIST)
        text = request.remember("text", lambda: FromText(spin, reader.about)) if reader.about else None
        found = shortlist(
            spin,
            reader,
            eligible,
            size=count,
            also=request.also,
            first=text.promising(eligible, count) if text else NOBODY,
            walks_from=request.remember("walker", lambda: start_walking(spin, reader)),
        )
        from_text = np.zeros((len(found.papers), 0))
        if text:
            say = say_of_text(reader)
            from_text = say * text.contributions(found.papers)
            weights = Weights((1 - say) * weights.by_feature + say * text.adjustments(NAMES))
        contributions = found.features @ (weights.by_feature[:, None] * MEMBERSHIP)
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

        def further(place: int) -> Iterator[Reason]:
            yield from _adjustments(found, place, contributions[place])
            if text:
                yield from text.reasons(corpus, int(found.papers[place]), from_text[place])
            if ratings and from_ratings[place]:
                yield ratings.reason(corpus, place, float(from_ratings[place]))

        def explain(places: Array) -> list[tuple[Reason, ...]]:
            parts = zip(PATHS, contributions[places].T, _mixes(found, weights), strict=False)
            reasons = path_reasons(
                corpus, found.walker, found.papers[places], [Share(*part) for part in parts]
            )
            return [
                largest_first([*by_paths, *further(place)])
                for place, by_paths in zip(places.tolist(), reasons, strict=True)
            ]

        return Scores(
            found.papers,
            contributions.sum(axis=1) + from_text.sum(axis=1) + from_ratings,
            contributions[:, IS_PATH].any(axis=1) | from_text.any(axis=1),
            explain,
            dict(zip(PATHS, contributions.T, strict=False)),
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
