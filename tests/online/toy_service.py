"""A whole service in one module: a newsletter that gives one title a line."""

from spinshelf_engine.domain.records import Record
from spinshelf_engine.services.abilities import Feed


def parse(body):
    return [Record(key=title, title=title, year=2026) for title in body.decode().splitlines()]


class Newsletter(Feed):
    name = "Newsletter"
    addresses = ("https://newsletter.example",)
    variable = "NEWSLETTER_URL"
    sent = "Nothing about your library."
    interval = 3.0

    def new_papers(self, library, since):
        yield self.get(f"{self.addresses_in_use()[0]}/latest", {}, parse)
