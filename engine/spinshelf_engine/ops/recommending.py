"""What to read next."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
from msgspec import Struct, structs

from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.domain.ranking import Filters, Mode, Recommendation, Strength
from spinshelf_engine.domain.records import Paper
from spinshelf_engine.domain.topics import Topic
from spinshelf_engine.graph.arrays import Array
from spinshelf_engine.ops.operation import operation
from spinshelf_engine.ops.papers import paper
from spinshelf_engine.profile import graph, readers
from spinshelf_engine.profile.cards import cards, kept_reasons
from spinshelf_engine.profile.library import papers_by_id
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.profile.sublists import Pick, Sublist, interleaved, picks_of, sublist_of, sublists_of
from spinshelf_engine.profile.topics import topics
from spinshelf_engine.rank.model import Corpus, Request
from spinshelf_engine.rank.models import model_named, rank
from spinshelf_engine.rank.reader import NOBODY

NOT_PREPARED = "Spinshelf is still reading your papers."
_GET_MORE = "Find papers online, or add a file of papers from your field."
_NO_FILTERS = Filters()
_WHY_NOT_DEPTH = 30_000
_LEADERS = 10


class Ranking(Struct, frozen=True):
    recommendations: list[Recommendation]
    note: str = ""
    """Why the list is empty; or else how its weights were learned."""
    personal: bool = False
    """The weights were learned from this user."""
    stand_in: bool = False
    """The chosen model has yet to read the papers, so `paths` ranked them."""


class Standing(Struct, frozen=True):
    """Where one paper stands."""

    rank: int | None
    out_of: int
    recommendation: Recommendation | None
    note: str


@operation()
def recommend(
    profile: Profile,
    *,
    top: int = 50,
    topic: Topic | None = None,
    filters: Filters = _NO_FILTERS,
    model: str | None = None,
    brief: bool = False,
    progress: Progress = quiet,
) -> Ranking:
    """One topic's list, or For you, in which each topic has its share. For `brief`, see `with_reasons`."""
    corpus = graph.corpus(profile, progress)
    if corpus is None:
        return Ranking([], NOT_PREPARED)
    request = Request(Mode.FOR_YOU, graph.passing(profile, corpus.spin, filters), top)
    sublists = sublists_of(profile, corpus, request, topic, model, progress)
    picks = list(islice(interleaved(sublists, is_one_topic=bool(topic)), top))
    found = cards(profile, corpus, picks, brief=brief, retracted=bool(topic and topic.is_review))
    if not found:
        return Ranking([], why_empty(sublists, corpus, request, topic))
    learned = sublists[-1].learned
    note, personal = (learned.note, learned.personal) if learned else ("", False)
    return Ranking(found, note, personal, any(sublist.scores.stand_in for sublist in sublists))


def with_reasons(profile: Profile, item: Recommendation) -> Recommendation:
    """A brief card with its reasons in full, from the scores that made it. If those are gone, from today's."""
    if not item.brief or (corpus := graph.corpus(profile)) is None:
        return item
    if (reasons := kept_reasons(profile, corpus, item)) is not None:
        return structs.replace(item, reasons=reasons, brief=False)
    position = corpus.spin.known_positions([item.paper.id])
    topic = next((each for each in topics(profile) if each.name == item.topic), None)
    if len(position) and not item.paper.in_library:
        sublist = sublists_of(profile, corpus, Request(also=position), topic)[-1]
        picks = picks_of(sublist, np.flatnonzero(sublist.scores.papers == position))
    else:
        picks = _best_picks(profile, corpus, [item.paper.id], topic)
    for today in cards(profile, corpus, picks, retracted=True):
        return structs.replace(item, score=today.score, reasons=today.reasons, brief=False)
    return structs.replace(item, score=0.0, reasons=(), brief=False)


def more_like(
    profile: Profile, paper_id: int, *, top: int = 50, filters: Filters = _NO_FILTERS, brief: bool = False
) -> Ranking:
    corpus, seed = graph.corpus(profile), paper(profile, paper_id).paper
    if corpus is None:
        return Ranking([], NOT_PREPARED)
    reader = readers.as_user(profile, corpus, readers.starting_from(profile, corpus, {seed.id: seed}))
    reader = replace(reader, are_own=False)
    request = Request(Mode.MANUSCRIPT, graph.passing(profile, corpus.spin, filters), top)
    scores = rank(model_named("paths"), corpus, reader, request, None)
    found = cards(profile, corpus, picks_of(Sublist(scores, reader, reader), scores.best(top)), brief=brief)
    among = "that Spinshelf knows" if filters == _NO_FILTERS else "that passes these filters"
    return Ranking(found, "" if found else f"Nothing {among} is linked to this paper.")


def best_first(
    profile: Profile,
    paper_ids: Iterable[int],
    *,
    topic: Topic | None = None,
    top: int | None = None,
    brief: bool = False,
) -> list[Recommendation]:
    """Any papers, the best for this reader first. Equals keep their order, and those not yet read come last."""
    wanted, corpus = list(dict.fromkeys(paper_ids)), graph.corpus(profile)
    found = []
    if corpus:
        picks = _best_picks(profile, corpus, wanted, topic)[:top]
        found = cards(profile, corpus, picks, brief=brief, retracted=True)
    ranked = {item.paper.id for item in found}
    room = None if top is None else top - len(found)
    unranked = papers_by_id(profile, [each for each in wanted if each not in ranked][:room])
    return found + [Recommendation(each, 0.0, (), strength=Strength.WEAK) for each in unranked]


def taste_scores(profile: Profile, paper_ids: Iterable[int]) -> dict[int, float]:
    """The scores behind `best_first`. A paper that has none is left out."""
    corpus = graph.corpus(profile)
    if corpus is None:
        return {}
    return {
        paper_id: score
        for sublist, places in _scored(profile, corpus, paper_ids, None)
        for paper_id, score in zip(
            corpus.spin.ids(sublist.scores.papers[places]),
            sublist.scores.values[places].tolist(),
            strict=True,
        )
    }


def why_not(profile: Profile, paper_id: int, *, topic: Topic | None = None) -> Standing:
    """The rank and reasons of any paper, in For you or in one topic's list."""
    corpus, detail = graph.corpus(profile), paper(profile, paper_id)
    position = corpus.spin.known_positions([detail.paper.id]) if corpus else NOBODY
    if corpus is None or not len(position):
        return Standing(None, 0, None, NOT_PREPARED)
    eligible = Request().eligible(corpus.spin, readers.reader_of(profile, corpus, topic))
    out_of = int(eligible.sum())
    if not eligible[position].all():
        is_offered = bool(corpus.spin.papers["offered"][position].all())
        rating = detail.judgement.rating if detail.judgement else None
        return Standing(None, out_of, None, _why_ineligible(detail.paper, rating, topic, is_offered))

    for request in (Request(), Request(count=_WHY_NOT_DEPTH, also=position)):
        sublists = sublists_of(profile, corpus, request, topic)
        if any(each.scores.linked[each.scores.papers == position].any() for each in sublists):
            break
    else:
        whose = "this topic" if topic else "your library"
        return Standing(
            None, out_of, None, f"Nothing links it to {whose}: no author, tag, venue, citation or word."
        )
    above = []
    for pick in interleaved(sublists, is_one_topic=bool(topic)):
        above.append(pick)
        if pick.paper == position[0]:
            break
    # A headline avoids repeating those above it, so it is worded after them.
    found = with_reasons(profile, cards(profile, corpus, above[-100:], brief=True, retracted=True)[-1])
    if len(above) > _WHY_NOT_DEPTH:
        return Standing(None, out_of, found, f"Its links are too faint for the first {_WHY_NOT_DEPTH:,}.")
    if len(above) <= _LEADERS:
        return Standing(len(above), out_of, found, "It is among the first ten.")
    return Standing(len(above), out_of, found, _gap(found, cards(profile, corpus, above[:_LEADERS])))


def why_empty(
    sublists: Sequence[Sublist], corpus: Corpus, request: Request, topic: Topic | None = None
) -> str:
    started = [each.reader for each in sublists if each.reader.has_start]
    reader, is_screening = (started or [sublists[-1].reader])[0], bool(topic and topic.is_review)
    whose = "this topic" if topic else "your library" if len(reader.papers) else "your question"
    if not (started or is_screening):
        return (
            "This topic has no papers."
            if topic
            else "Your library is empty. Import one, or start from a question."
        )
    if not Request().eligible(corpus.spin, reader).any():
        if is_screening:
            return "No result of this search is left to screen."
        return f"There are no papers to choose from yet. {_GET_MORE}"
    if not request.eligible(corpus.spin, reader).any():
        return "No paper passes these filters."
    if request.allowed is not None:
        return f"Nothing that passes these filters is linked to {whose}."
    return f"None of the papers that Spinshelf knows is linked to {whose}. {_GET_MORE}"


def _scored(
    profile: Profile, corpus: Corpus, paper_ids: Iterable[int], topic: Topic | None
) -> list[tuple[Sublist, Array]]:
    """With the places of these papers. The reader's own are scored from the rest, or each would explain itself."""
    wanted, reader = corpus.spin.known_positions(paper_ids), readers.reader_of(profile, corpus, topic)
    reader = replace(reader, noun="this topic") if topic else reader
    is_start, found = np.isin(wanted, reader.papers), []
    noun = "the rest of this topic" if topic else "the rest of your library"
    for part, only in ((wanted[~is_start], None), (wanted[is_start], ~np.isin(reader.papers, wanted))):
        if len(part):
            sublist = sublist_of(profile, corpus, reader, Request(also=part), topic, only=only, noun=noun)
            found.append((sublist, np.flatnonzero(np.isin(sublist.scores.papers, part))))
    return found


def _best_picks(profile: Profile, corpus: Corpus, paper_ids: list[int], topic: Topic | None) -> list[Pick]:
    given = {paper: number for number, paper in enumerate(corpus.spin.positions(paper_ids).tolist())}
    picks = [
        pick
        for sublist, places in _scored(profile, corpus, paper_ids, topic)
        for pick in picks_of(sublist, places)
    ]

    def order(pick: Pick) -> tuple[bool, float, int]:
        scores = pick.sublist.scores
        is_linked = bool(scores.linked[pick.place])
        return not is_linked, -float(scores.values[pick.place]) * is_linked, given[pick.paper]

    return sorted(picks, key=order)


def _why_ineligible(shown: Paper, rating: str | None, topic: Topic | None, is_offered: bool) -> str:
    if topic and topic.is_review:
        return "It is not among the results that are left to screen."
    if shown.in_library:
        return "It is already in your library."
    if rating:
        return f"You rated it “{rating}”, and rated papers are not offered again."
    if shown.record.retracted:
        return "It has been retracted."
    if is_offered:
        return "You have, or have rated, another version of it."
    return (
        "It is a notice, such as an erratum, and not a paper." if shown.record.title else "It has no title."
    )


def _gap(found: Recommendation, leaders: Sequence[Recommendation]) -> str:
    """Says on which reason a paper falls furthest behind the first ten."""
    behind = {reason.label: -len(leaders) * reason.contribution for reason in found.reasons}
    for leader in leaders:
        for reason in leader.reasons:
            behind[reason.label] = behind.get(reason.label, 0) + reason.contribution
    if not behind:
        return "Nothing sets it apart from the first ten yet."
    return f"The first ten lead it mostly because of “{max(behind, key=behind.__getitem__)}”."
