"""Commands that search, and that follow a paper's links."""

from collections.abc import Iterator

import click

from spinshelf_engine import ops
from spinshelf_engine.cli.common import (
    answer,
    given,
    json_option,
    online_option,
    open_profile,
    say,
    top_option,
    yes_option,
)
from spinshelf_engine.cli.shapes import Json, listed_json, paper_line
from spinshelf_engine.domain import list_wording
from spinshelf_engine.domain.errors import InputError, ServiceError
from spinshelf_engine.domain.full_texts import Quotation
from spinshelf_engine.domain.lists import Citations, Listing, Query
from spinshelf_engine.domain.ranking import Recommendation


@click.command()
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@top_option
@online_option
@yes_option
@json_option
def search(words: tuple[str, ...], top: int) -> None:
    """Find papers by words, a question, a title, a DOI or other id, a name or an ORCID."""
    profile, text = open_profile(), " ".join(words)
    if not text.strip():
        raise InputError("There is nothing to search for. Give some words, a name or an identifier.")
    print_listing(ops.listing.find(profile, Query(text, top=top, online=given("online"), brief=True)))


def _links_command(name: str, summary: str) -> click.Command:
    @click.command(name, help=summary)
    @click.argument("paper_id", metavar="ID")
    @online_option
    @yes_option
    @json_option
    def command(paper_id: str) -> None:
        profile, online = open_profile(), given("online") or given("yes")
        links = Citations(ops.papers.paper(profile, paper_id).paper, citing=name == "citers")
        listing = ops.listing.find(profile, Query(among=links, top=None, online=online, brief=True))
        print_listing(listing)
        if not online and (listing.more or not listing.cards):
            say(f"To look online: spinshelf {name} {links.paper.id} --online", err=True)

    return command


def print_listing(listing: Listing) -> None:
    """What is here is printed even if a service failed, and the command then fails."""
    answer([_found_json(listing.query, card) for card in listing.cards], _found_lines(listing))
    if listing.trouble:
        raise ServiceError(listing.trouble)
    if note := list_wording.note(listing):
        say(note, err=True)


def _found_json(query: Query, card: Recommendation) -> Json:
    def placed(quotation: Quotation) -> Json:
        return {"page": quotation.page, "text": quotation.text}

    found = listed_json(card.paper)
    if isinstance(query.among, Citations):
        found["contexts"] = list(map(placed, card.contexts))
    elif isinstance(query.start, str):
        found["passage"] = card.passage and placed(card.passage)
    return found


def _found_lines(listing: Listing) -> Iterator[str]:
    for card in listing.cards:
        paper = card.paper
        yield paper_line(paper) + (
            " · yours" if paper.record.mine else " · in your library" * paper.in_library
        )
        for quotation in filter(None, (card.passage, *card.contexts)):
            yield f"    Page {quotation.page}: “{quotation.text}”"


COMMANDS = (
    search,
    _links_command("references", "Print what a paper cites, the best for you first."),
    _links_command("citers", "Print what cites a paper, the best for you first."),
)
