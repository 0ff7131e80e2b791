"""Short ways to ask for a list."""

from spinshelf_engine import ops
from spinshelf_engine.domain.lists import WINDOW, New, Query


def find(profile, start=None, **options):
    return ops.listing.find(profile, Query(start, **options))


def cards(profile, start=None, **options):
    return find(profile, start, **options).cards


def new(profile, channel=WINDOW, top=None):
    return find(profile, among=New(channel), top=top)


def part(listing, section):
    return [card for card in listing.cards if card.section == section]


def by_topic(listing):
    good = part(listing, "good")
    return {topic: [card for card in good if card.topic == topic] for topic in {card.topic for card in good}}
