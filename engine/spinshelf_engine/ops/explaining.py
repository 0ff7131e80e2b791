"""Why one paper stands where it does."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from spinshelf_engine.domain.list_wording import NOT_PREPARED
from spinshelf_engine.domain.lists import Start
from spinshelf_engine.domain.ranking import Recommendation
from spinshelf_engine.domain.records import Paper
from spinshelf_engine.domain.topics import Topic
from spinshelf_engine.ops.papers import paper
from spinshelf_engine.profile import graph, picks, readers
from spinshelf_engine.profile.cards import cards, opened
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.profile.sublists import interleaved, sublists_of
from spinshelf_engine.profile.topics import topics
from spinshelf_engine.rank.model import Request
from spinshelf_engine.rank.reader import NOBODY

_WHY_NOT_DEPTH = 30_000
_LEADERS = 10


class Rank(Struct, frozen=True):
    rank: int | None
    out_of: int
    recommendation: Recommendation | None
    note: str


def with_reasons(profile: Profile, item: Recommendation, start: Start = None) -> Recommendation:
    """A brief card with its reasons in full, from the scores that made it. If those are gone, from today's."""
    if not item.brief or (corpus := graph.corpus(profile)) is None:
        return item
    if (reasons := opened(profile, corpus, item)) is not None:
        return replace(item, reasons=reasons, brief=False)
    start = start or next((each for each in topics(profile) if each.name == item.topic), None)
    for today in cards(
        profile, corpus, picks.best_first(profile, corpus, [item.paper.id], start), retracted=True
    ):
        return replace(item, score=today.score, reasons=today.reasons, brief=False)
    return replace(item, score=0.0, reasons=(), brief=False)


def why_not(profile: Profile, paper_id: int, *, topic: Topic | None = None) -> Rank:
    """The rank and reasons of any paper, in For you or in one topic's list."""
    corpus, detail = graph.corpus(profile), paper(profile, paper_id)
    position = corpus.spin.known_positions([detail.paper.id]) if corpus else NOBODY
    if corpus is None or not len(position):
        return Rank(None, 0, None, NOT_PREPARED)
    eligible = Request().eligible(corpus.spin, readers.reader_of(profile, corpus, topic))
    out_of = int(eligible.sum())
    if not eligible[position].all():
        is_offered = bool(corpus.spin.papers["offered"][position].all())
        rating = detail.judgement.rating if detail.judgement else None
        return Rank(None, out_of, None, _why_ineligible(detail.paper, rating, topic, is_offered))

    for request in (Request(), Request(count=_WHY_NOT_DEPTH, also=position)):
        sublists = sublists_of(profile, corpus, request, topic)
        if any(each.scores.linked[each.scores.papers == position].any() for each in sublists):
            break
    else:
        whose = "this topic" if topic else "your library"
        return Rank(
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
        return Rank(None, out_of, found, f"Its links are too faint for the first {_WHY_NOT_DEPTH:,}.")
    if len(above) <= _LEADERS:
        return Rank(len(above), out_of, found, "It is among the first ten.")
    return Rank(len(above), out_of, found, _gap(found, cards(profile, corpus, above[:_LEADERS])))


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
