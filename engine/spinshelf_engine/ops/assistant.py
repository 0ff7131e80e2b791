"""The library as an assistant may see it. One may be in the cloud, so it gets only what may be passed on.

Each tool is an operation: its signature and its docstring are what the assistant is told.
"""

from collections.abc import Callable
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from spinshelf_engine.domain import list_wording
from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.lists import Citations, Query
from spinshelf_engine.domain.ranking import Kind, Reason, Recommendation
from spinshelf_engine.domain.records import Paper, Record
from spinshelf_engine.domain.user_data import Rating
from spinshelf_engine.ops import backups, explaining, exporting, listing, notes, papers, topics, triage
from spinshelf_engine.profile import privacy
from spinshelf_engine.profile.passing_on import private_tags
from spinshelf_engine.profile.profile import Profile

Json = dict[str, Any]
_MOST, _AUTHORS, _REASONS, _PASSAGES = 50, 3, 5, 3


class Allowed(Struct, frozen=True):
    notes: bool = False
    full_text: bool = False
    rating: bool = False


class Assistant:
    def __init__(self, profile: Profile, allowed: Allowed) -> None:
        self._profile, self._allowed = profile, allowed

    def tools(self) -> list[Callable[..., Json]]:
        reading = (
            self.search,
            self.recommend,
            self.why,
            self.show,
            self.references,
            self.citers,
            self.reading_list,
        )
        return [*reading, *([self.rate] if self._allowed.rating else [])]

    def search(self, text: str, top: int = 10, offset: int = 0) -> Json:
        """Finds papers in and around the user's library by a question, words, a "phrase", a DOI or a name."""
        allowed = self._allowed
        return self._page(Query(text, in_notes=allowed.notes, in_full_texts=allowed.full_text), top, offset)

    def recommend(self, top: int = 10, topic: str = "", offset: int = 0) -> Json:
        """What the user should read next, and why. `topic` may name one of their topics, collections or tags."""
        return self._page(Query(topics.find_topic(self._profile, topic) if topic else None), top, offset)

    def references(self, id: str | int, top: int = 10, offset: int = 0) -> Json:
        """The papers that a paper cites, the best for the user first."""
        return self._page(Query(among=Citations(self._public(id), citing=False)), top, offset)

    def citers(self, id: str | int, top: int = 10, offset: int = 0) -> Json:
        """The papers that cite a paper, the best for the user first."""
        return self._page(Query(among=Citations(self._public(id), citing=True)), top, offset)

    def why(self, id: str | int) -> Json:
        """Where a paper ranks among the user's recommendations, and the main reasons."""
        paper = self._public(id)
        place = explaining.why_not(self._profile, paper.id)
        reasons = (
            self._tellable(place.recommendation, paper.record, privacy.unnamed_ids(self._profile))
            if place.recommendation
            else []
        )
        said = [{"label": each.label, "text": each.text} for each in reasons[:_REASONS]]
        return self._line(paper) | {
            "rank": place.rank,
            "out_of": place.out_of,
            "status": place.note,
            "reasons": said,
        }

    def show(self, id: str | int) -> Json:
        """One paper, with its abstract."""
        paper = self._public(id)
        return self._line(paper) | {"abstract": paper.record.abstract or None}

    def reading_list(self, top: int = 10, offset: int = 0) -> Json:
        """The papers that the user kept or saved for later, those still to read first."""
        items = triage.reading_list(self._profile)
        public = privacy.public_records(self._profile, (item.paper.id for item in items))
        lines = [
            self._line(replace(item.paper, record=public[item.paper.id]))
            | {"rating": item.judgement.rating, "read": bool(item.judgement.read_at)}
            for item in items
            if item.paper.id in public
        ]
        wanted = _slice(top, offset)
        return {"papers": lines[wanted], "next_offset": wanted.stop if len(lines) > wanted.stop else None}

    def rate(self, id: str | int, rating: Literal["keep", "later", "dismiss", "known", "clear"]) -> Json:
        """Records the user's judgement of a paper. A kept one joins their library; a known one is only hidden."""
        paper = self._public(id)
        triage.rate(self._profile, [paper.id], None if rating == "clear" else Rating(rating))
        backups.back_up_if_due(self._profile)
        exporting.refresh(self._profile)
        return {"id": str(paper.id), "rating": rating}

    def _public(self, id: str | int) -> Paper:
        paper = papers.paper(self._profile, id).paper
        if record := privacy.public_records(self._profile, [paper.id]).get(paper.id):
            return replace(paper, record=record)
        raise InputError("That paper is private.")

    def _page(self, query: Query, top: int, offset: int) -> Json:
        wanted = _slice(top, offset)
        # Private papers take places in the list, so it is lengthened until the page is full.
        for length in (wanted.stop * 2**times + 1 for times in range(1, 20)):
            found = listing.find(self._profile, replace(query, top=length, brief=True))
            public = privacy.public_records(self._profile, (paper.id for paper in found.papers))
            cards = [card for card in found.cards if card.paper.id in public]
            if len(cards) > wanted.stop or len(found.cards) < length:
                break
        hidden = privacy.unnamed_ids(self._profile)
        return {
            "papers": [self._card(query, card, public[card.paper.id], hidden) for card in cards[wanted]],
            "next_offset": wanted.stop if len(cards) > wanted.stop else None,
            "status": list_wording.note(found) or None,
        }

    def _card(self, query: Query, card: Recommendation, record: Record, hidden: set[int]) -> Json:
        reasons = self._tellable(explaining.with_reasons(self._profile, card, query.start), record, hidden)
        line = self._line(replace(card.paper, record=record))
        line |= {"strength": card.strength, "why": reasons[0].text} if reasons else {}
        if self._allowed.full_text and (quoted := [card.passage] if card.passage else card.contexts):
            line["passages"] = [{"page": each.page, "text": each.text} for each in quoted[:_PASSAGES]]
        return line

    def _tellable(self, card: Recommendation, public: Record, hidden: set[int]) -> list[Reason]:
        """A reason that rests on a private paper or tag would tell it: a title, authors or words."""
        tags = private_tags(card.paper, public)
        links = [
            each
            for each in card.reasons
            if each.kind is not Kind.ADJUSTMENT
            and tags.isdisjoint((walk.via or "").casefold() for walk in each.evidence)
        ]
        behind = [
            {walk.paper for walk in each.evidence} | {walk.via_paper for walk in each.evidence}
            for each in links
        ]
        tellable = [
            each for each, ids in zip(links, behind, strict=True) if hidden.isdisjoint({*ids, card.paper.id})
        ]
        return sorted(tellable, key=lambda reason: not reason.leads)

    def _line(self, paper: Paper) -> Json:
        record = paper.record
        line = {
            "id": str(paper.id),
            "title": record.title,
            "authors": [each.name for each in record.authors[:_AUTHORS]]
            + ["et al."] * (len(record.authors) > _AUTHORS),
            "year": record.year,
            "venue": record.venue,
            "doi": record.doi,
            "retracted": record.retracted,
            "note": notes.note(self._profile, paper.id) if self._allowed.notes else "",
        }
        return {name: value for name, value in line.items() if value} | {"in_library": paper.in_library}


def _slice(top: int, offset: int) -> slice:
    if top < 1 or offset < 0:
        raise InputError("`top` starts at 1, and `offset` at 0.")
    return slice(offset, offset + min(top, _MOST))
