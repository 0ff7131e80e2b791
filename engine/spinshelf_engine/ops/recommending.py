"""What to read next."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.domain.ranking import Filters, Learned, Mode, Recommendation
from spinshelf_engine.domain.records import Paper
from spinshelf_engine.domain.topics import Topic
from spinshelf_engine.graph.arrays import Array
from spinshelf_engine.ops.papers import paper
from spinshelf_engine.profile import graph, learning, readers
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.profile.settings import get_settings, weight_overrides
from spinshelf_engine.profile.topics import topics
from spinshelf_engine.rank.model import Corpus, Request, Scores
from spinshelf_engine.rank.models import model_named, rank
from spinshelf_engine.rank.reader import NOBODY, Reader
from spinshelf_engine.store import papers

NOT_PREPARED = "Spinshelf is still reading your papers."
_NO_FILTERS = Filters()
_WHY_NOT_DEPTH = 30_000
_SMALLEST_REST = 5


class Ranking(Struct, frozen=True):
    recommendations: list[Recommendation]
    note: str = ""
    """Why the list is empty; or else how its weights were learned."""
    personal: bool = False
    """The weights were learned from this user."""


class Standing(Struct, frozen=True):
    """Where one paper stands."""

    rank: int | None
    out_of: int
    recommendation: Recommendation | None
    note: str


class _Strand(NamedTuple):
    """One topic's scores, among those that make up a list."""

    topic: str
    size: int
    scores: Scores
    learned: Learned | None


def recommend(
    profile: Profile,
    *,
    top: int = 50,
    topic: Topic | None = None,
    filters: Filters = _NO_FILTERS,
    model: str | None = None,
    progress: Progress = quiet,
) -> Ranking:
    """One topic's list, or For you, in which each topic has its share."""
    corpus = graph.corpus(profile, progress)
    if corpus is None:
        return Ranking([], NOT_PREPARED)
    request = Request(Mode.FOR_YOU, _allowed(profile, corpus, filters), top)
    return ranking(profile, corpus, request, topic=topic, model=model, progress=progress)


def ranking(
    profile: Profile,
    corpus: Corpus,
    request: Request,
    *,
    topic: Topic | None = None,
    model: str | None = None,
    progress: Progress = quiet,
) -> Ranking:
    strands = list(_strands(profile, corpus, request, topic, model, progress))
    picks = _interleaved(strands, request.count)
    by_strand = [
        explained(
            profile, corpus, strand.scores, [place for number, place in picks if number == mine], strand.topic
        )
        for mine, strand in enumerate(strands)
    ]
    found = [by_strand[number][place] for number, place in picks if place in by_strand[number]]
    if not found:
        return Ranking([], _why_empty(profile, corpus, request, topic))
    learned = strands[-1].learned
    return Ranking(found, learned.note, learned.personal) if learned else Ranking(found)


def more_like(profile: Profile, paper_id: int, *, top: int = 50, filters: Filters = _NO_FILTERS) -> Ranking:
    corpus, seed = graph.corpus(profile), paper(profile, paper_id).paper
    if corpus is None:
        return Ranking([], NOT_PREPARED)
    reader = readers.as_user(profile, corpus, readers.starting_from(profile, corpus, {seed.id: seed}))
    request = Request(Mode.MANUSCRIPT, _allowed(profile, corpus, filters), top)
    scores = rank(model_named("paths"), corpus, replace(reader, are_own=False), request, None)
    found = list(explained(profile, corpus, scores, scores.best(top).tolist()).values())
    among = "in the pool" if filters == _NO_FILTERS else "that passes these filters"
    return Ranking(found, "" if found else f"Nothing {among} is linked to this paper.")


def why_not(profile: Profile, paper_id: int, *, topic: Topic | None = None) -> Standing:
    """The rank and reasons of any paper, for the whole library or one topic."""
    corpus, detail = graph.corpus(profile), paper(profile, paper_id)
    position = corpus.spin.known_positions([detail.paper.id]) if corpus else NOBODY
    if corpus is None or not len(position):
        return Standing(None, 0, None, NOT_PREPARED)
    reader = readers.reader_of(profile, corpus, topic)
    eligible = Request().eligible(corpus.spin, reader)
    out_of = int(eligible.sum())
    if not eligible[position].all():
        rating = detail.judgement.rating if detail.judgement else None
        return Standing(None, out_of, None, _why_ineligible(detail.paper, rating))

    scores = _strand(profile, corpus, reader, Request(), topic, None, quiet).scores
    if position not in scores.papers:
        scores = _strand(
            profile, corpus, reader, Request(count=_WHY_NOT_DEPTH, also=position), topic, None, quiet
        ).scores
    places = np.flatnonzero(scores.papers == position)
    if not scores.linked[places].any():
        return Standing(
            None, out_of, None, "Nothing links it to your papers: no author, tag, venue, citation or word."
        )
    place = int(places[0])
    found = explained(profile, corpus, scores, [place])[place]
    if place >= _WHY_NOT_DEPTH:
        return Standing(
            None, out_of, found, f"Its links to your papers are too faint for the first {_WHY_NOT_DEPTH:,}."
        )
    order = scores.order()
    number = int(np.flatnonzero(order == place)[0]) + 1
    return Standing(
        number,
        out_of,
        found,
        _gap(found, explained(profile, corpus, scores, order[:10].tolist()).values(), number),
    )


def explained(
    profile: Profile, corpus: Corpus, scores: Scores, places: Sequence[int], topic: str = ""
) -> dict[int, Recommendation]:
    """By place. A paper that was deleted or retracted after the graph was built is left out."""
    if not places:
        return {}
    chosen = np.array(places)
    ids = corpus.spin.ids(scores.papers[chosen])
    loaded = papers.load(profile.db, ids)
    return {
        place: Recommendation(loaded[paper_id], float(scores.values[place]), reasons, topic)
        for place, paper_id, reasons in zip(places, ids, scores.explain(chosen), strict=True)
        if paper_id in loaded and not loaded[paper_id].record.retracted
    }


def _strands(
    profile: Profile,
    corpus: Corpus,
    request: Request,
    topic: Topic | None,
    model: str | None,
    progress: Progress,
) -> Iterable[_Strand]:
    covered = np.zeros(len(corpus.spin), bool)
    parts = [topic] if topic else topics(profile)
    for part in parts:
        reader = readers.reader_of(profile, corpus, part)
        covered[reader.papers] = True
        yield _strand(profile, corpus, reader, request, part, model, progress)
    if topic is None:
        reader = readers.reader_of(profile, corpus)
        rest = ~covered[reader.papers]
        if rest.sum() >= _SMALLEST_REST or not covered.any():
            yield _strand(profile, corpus, reader, request, None, model, progress, only=rest)


def _strand(
    profile: Profile,
    corpus: Corpus,
    reader: Reader,
    request: Request,
    topic: Topic | None,
    model: str | None,
    progress: Progress,
    only: Array | None = None,
) -> _Strand:
    settings = get_settings(profile)
    model = model or settings.model
    learned = learning.learned(profile, corpus, reader, model, topic, progress)
    request = replace(
        request, specificity=settings.specificity, overrides=weight_overrides(profile, model, topic)
    )
    reader = reader if only is None else reader.starting_from(only)
    scores = rank(model_named(model), corpus, reader, request, learned)
    return _Strand(topic.name if topic else "", len(reader.papers), scores, learned)


def _interleaved(strands: list[_Strand], count: int) -> list[tuple[int, int]]:
    """Pairs of strand and place. A strand's share grows with the root of its size, so the largest drowns none."""
    queues = [strand.scores.best(count * len(strands)).tolist()[::-1] for strand in strands]
    taken = [0] * len(strands)
    picks: dict[int, tuple[int, int]] = {}
    while len(picks) < count and any(queues):
        waiting = (number for number, queue in enumerate(queues) if queue)
        number = min(waiting, key=lambda each: (taken[each] + 0.5) / strands[each].size ** 0.5)
        place = queues[number].pop()
        position = int(strands[number].scores.papers[place])
        if position not in picks:
            picks[position] = number, place
            taken[number] += 1
    return list(picks.values())


def _allowed(profile: Profile, corpus: Corpus, filters: Filters) -> Array | None:
    if filters == _NO_FILTERS:
        return None
    spin = corpus.spin
    years = spin.papers["year"].astype(np.int64)
    mask: Array = spin.papers["open_access"] | (not filters.open_access)
    if filters.since is not None:
        mask &= years >= filters.since
    if filters.until is not None:
        mask &= (years <= filters.until) & (years > 0)
    texts = {"": filters.words, "authors": filters.author, "venue": filters.venue, "tags": filters.tag}
    for column, text in texts.items():
        if text.strip():
            mask &= np.isin(
                spin.papers["id"], np.fromiter(papers.search(profile.db, text, column=column), np.int64)
            )
    return mask


def _why_empty(profile: Profile, corpus: Corpus, request: Request, topic: Topic | None) -> str:
    reader = readers.reader_of(profile, corpus, topic)
    if not len(reader.papers):
        return "This topic has no papers." if topic else "Your library is empty. Import one first."
    if not Request().eligible(corpus.spin, reader).any():
        return "There are no papers to choose from. Add local metadata, or find papers online."
    if not request.eligible(corpus.spin, reader).any():
        return "No paper in the pool passes these filters."
    if request.allowed is not None:
        return "Nothing that passes these filters is linked to your papers."
    return (
        "Nothing in the pool is linked to your papers. Add metadata from your field, or find papers online."
    )


def _why_ineligible(shown: Paper, rating: str | None) -> str:
    if shown.in_library:
        return "It is already in your library."
    if rating:
        return f"You rated it “{rating}”, and rated papers are not offered again."
    if shown.record.retracted:
        return "It has been retracted."
    return "You have, or have rated, another version of it." if shown.record.title else "It has no title."


def _gap(found: Recommendation, leaders: Iterable[Recommendation], number: int) -> str:
    """Says on which reason a paper falls furthest behind the first ten."""
    if number <= 10:
        return "It is among the first ten."
    behind = {reason.label: -10 * reason.contribution for reason in found.reasons}
    for leader in leaders:
        for reason in leader.reasons:
            behind[reason.label] = behind.get(reason.label, 0) + reason.contribution
    return f"The first ten lead it mostly because of “{max(behind, key=behind.__getitem__)}”."
