"""A list of papers made fit to be passed on, in a digest or to another program."""

import re
from collections.abc import Callable

from msgspec.structs import replace

from spinshelf_engine.domain.lists import Listing
from spinshelf_engine.domain.news import LibraryChange
from spinshelf_engine.domain.ranking import Recommendation
from spinshelf_engine.domain.records import Paper, Record
from spinshelf_engine.domain.wording import quoted
from spinshelf_engine.profile import privacy
from spinshelf_engine.profile.profile import Profile


def to_pass_on(profile: Profile, listing: Listing) -> Listing:
    """With only public records, no private title or tag in any headline, and no reasons."""
    public = privacy.public_records(
        profile, [each.paper.id for each in listing.cards] + [each.paper.id for each in listing.changes]
    )
    veiled = veil(profile)

    def change(each: LibraryChange) -> LibraryChange:
        """The user must still hear of it, and can find it by its number."""
        if record := public.get(each.paper.id):
            return replace(each, paper=replace(each.paper, record=record))
        unnamed = Paper(
            each.paper.id, Record(title=f"A private paper (number {each.paper.id} in your library)")
        )
        return LibraryChange(
            unnamed, each.text if each.retracted else "It has been published.", each.retracted
        )

    def headline(card: Recommendation, record: Record) -> str:
        if any(quoted(tag) in card.headline.casefold() for tag in private_tags(card.paper, record)):
            return "It is linked to your library by a tag."
        return veiled(card.headline)

    cards = [
        replace(card, paper=replace(card.paper, record=record), headline=headline(card, record), reasons=())
        for card in listing.cards
        if (record := public.get(card.paper.id))
    ]
    return replace(listing, cards=cards, changes=list(map(change, listing.changes)))


def private_tags(paper: Paper, public: Record) -> set[str]:
    """Those that it has only from the user or a colleague, without regard to letter case."""
    return set(map(str.casefold, paper.record.tags)) - set(map(str.casefold, public.tags))


def veil(profile: Profile) -> Callable[[str], str]:
    """Gives a function that rewords a sentence if it quotes a private title, whole or cut short."""
    stand_ins = privacy.stand_ins(profile)

    def stand_in(text: str) -> str | None:
        if text in stand_ins or not text.endswith("…"):
            return stand_ins.get(text)
        return next((name for title, name in stand_ins.items() if title.startswith(text[:-1])), None)

    def veiled(sentence: str) -> str:
        # A title may hold quotation marks of its own, so every pair is tried.
        openings, closings = ([found.start() for found in re.finditer(mark, sentence)] for mark in "“”")
        quotations = (sentence[start + 1 : end] for start in openings for end in closings if end > start + 1)
        # The rest of the sentence goes too: it tells which words or authors the private paper has.
        name = next(filter(None, map(stand_in, quotations)), None)
        return f"It is linked to {name}." if name else sentence

    return veiled
