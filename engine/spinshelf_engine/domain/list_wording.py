"""What the window, the command line and the digest all say about a list."""

from itertools import groupby

from spinshelf_engine.domain.lists import Citations, Listing, Named, New, Status
from spinshelf_engine.domain.people import Person
from spinshelf_engine.domain.ranking import Filters, Recommendation, Section
from spinshelf_engine.domain.records import Paper
from spinshelf_engine.domain.topics import Topic
from spinshelf_engine.domain.wording import counted

NOT_PREPARED = "Spinshelf is still reading your papers."
WEAKER = "Weaker papers"
_GET_MORE = "Find papers online, or add a file of papers from your field."
_HEADINGS = {
    Section.CITES_YOUR_WORK: "Cites your work",
    Section.FOLLOWED: "Authors you follow",
    Section.WAITING: "Still waiting from earlier visits",
    Section.WEAK: WEAKER,
}


def note(listing: Listing) -> str:
    """Why it has no papers, or no more; or "" if there is nothing to say."""
    among, more = listing.query.among, listing.more
    if listing.status is Status.NOT_PREPARED:
        return NOT_PREPARED
    if more and isinstance(among, Named) and not listing.people:
        return f"{counted(more, 'older paper')} left out."
    if more and not isinstance(among, New):
        exist = f"{'is' if more == 1 else 'are'} known to exist"
        return f"{more:,} more {exist}." if listing.cards else f"{more:,} {exist}, but none is here yet."
    return "" if listing.status is Status.FOUND else _why_none(listing)


def _why_none(listing: Listing) -> str:
    query, status = listing.query, listing.status
    start, is_filtered = query.start, query.filters != Filters()
    if isinstance(query.among, Citations):
        return (
            "No paper here is known to cite it."
            if query.among.citing
            else "Its references are not known here."
        )
    if isinstance(query.among, Person):
        return f"No paper by {query.among.name} is here yet."
    if isinstance(start, str):
        if query.online and not listing.trouble:
            return "Nothing was found, here or online."
        cause = "There are no papers here yet" if status is Status.NO_CANDIDATES else "Nothing here matches"
        return f"{cause}. Try searching online."
    if isinstance(start, Paper):
        return f"Nothing that {'passes these filters' if is_filtered else 'Spinshelf knows'} is linked to this paper."
    whose = "this topic" if start else "your library"
    is_review = isinstance(start, Topic) and start.is_review
    return {
        Status.NO_START: "This topic has no papers."
        if start
        else "Your library is empty. Import one, or start from a question.",
        Status.NO_CANDIDATES: "No result of this search is left to screen."
        if is_review
        else f"There are no papers to choose from yet. {_GET_MORE}",
        Status.FILTERED_OUT: "No paper passes these filters.",
        Status.NOT_LINKED: f"Nothing that passes these filters is linked to {whose}."
        if is_filtered
        else f"None of the papers that Spinshelf knows is linked to {whose}. {_GET_MORE}",
        Status.NOTHING_ARRIVED: "Nothing new has arrived for you since the last time.",
        Status.NOTHING_GOOD: f"Nothing good this week: {arrived_in_vain(listing)}",
    }[status]


def arrived_in_vain(listing: Listing) -> str:
    arrived = listing.visit.arrived if listing.visit else 0
    which = "it is not" if arrived == 1 else "none is"
    return f"{counted(arrived, 'paper')} arrived, but {which} close to what you read."


def sections(listing: Listing) -> list[tuple[str, list[Recommendation]]]:
    """New's headings and their papers, in order."""
    has_topics = any(card.topic for card in listing.cards if card.section is Section.GOOD)
    rest = "For the rest of your library" if has_topics else "For your library"
    parts = groupby(listing.cards, key=lambda card: _HEADINGS.get(card.section) or card.topic or rest)
    return [(heading, list(cards)) for heading, cards in parts]
