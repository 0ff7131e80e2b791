"""A list of papers made fit to be passed on, in a digest or to another program."""

import re
from collections.abc import Callable

from msgspec.structs import replace

from spinshelf_engine.domain.lists import Listing
from spinshelf_engine.domain.news import LibraryChange
from spinshelf_engine.domain.records import Paper, Record
from spinshelf_engine.profile import privacy
from spinshelf_engine.profile.profile import Profile


def to_pass_on(profile: Profile, listing: Listing) -> Listing:
    """With only public records, no private title in any headline, and no reasons."""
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

    cards = [
        replace(card, paper=replace(card.paper, record=record), headline=veiled(card.headline), reasons=())
        for card in listing.cards
        if (record := public.get(card.paper.id))
    ]
    return replace(listing, cards=cards, changes=list(map(change, listing.changes)))


def veil(profile: Profile) -> Callable[[str], str]:
    """Gives a function that takes private titles out of a sentence that quotes them, whole or cut short."""
    stand_ins = dict(privacy.stand_ins(profile).values())

    def stand_in(text: str) -> str | None:
        if text in stand_ins or not text.endswith("…"):
            return stand_ins.get(text)
        return next((other for title, other in stand_ins.items() if title.startswith(text[:-1])), None)

    def veiled(sentence: str) -> str:
        # A title may hold quotation marks of its own, so every pair is tried.
        for quotation in {
            sentence[opening.start() : closing.end()]
            for opening in re.finditer("“", sentence)
            for closing in re.finditer("”", sentence)
        }:
            if quotation and (other := stand_in(quotation[1:-1])):
                whose = "" if other.startswith("“") else "(?:[Yy]our paper )?"
                sentence = re.sub(whose + re.escape(quotation), other.replace("\\", r"\\"), sentence)
        return sentence

    return veiled
