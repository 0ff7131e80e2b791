"""Commands that search, and that follow a paper's links."""

from collections.abc import Callable

import click

from spinshelf_engine import ops
from spinshelf_engine.cli.common import (
    given,
    json_option,
    online_option,
    open_profile,
    print_json,
    say,
    top_option,
    yes_option,
)
from spinshelf_engine.cli.shapes import paper_json, paper_line
from spinshelf_engine.domain.errors import InputError, ServiceError
from spinshelf_engine.domain.found import Found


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
    found = ops.search.search(profile, text, top=top, online=given("online"))
    print_found(found)


def _links_command(name: str, summary: str) -> click.Command:
    @click.command(name, help=summary)
    @click.argument("paper_id", metavar="ID")
    @online_option
    @yes_option
    @json_option
    def command(paper_id: str) -> None:
        profile, online = open_profile(), given("online") or given("yes")
        paper = ops.papers.paper_id_of(profile, paper_id)
        links: Callable[..., Found] = getattr(ops.exploring, name)
        found = links(profile, paper, online=online)
        print_found(found)
        if not online and (found.more or not found.papers):
            say(f"To look online: spinshelf {name} {paper} --online", err=True)

    return command


def print_found(found: Found) -> None:
    """What is here is printed even if a service failed, and the command then fails."""
    as_json = given("json")
    if as_json:
        print_json(papers_json(found))
    for paper in () if as_json else found.papers:
        mark = " · yours" if paper.record.mine else " · in your library" * paper.in_library
        say(paper_line(paper) + mark)
    conclude(found)


def papers_json(found: Found) -> list[object]:
    return [
        paper_json(each) | {"in_library": each.in_library, "mine": each.record.mine} for each in found.papers
    ]


def conclude(found: Found) -> None:
    if found.failed:
        raise ServiceError(found.note)
    if found.note:
        say(found.note, err=True)


COMMANDS = (
    search,
    _links_command("references", "Print what a paper cites, the best for you first."),
    _links_command("citers", "Print what cites a paper, the best for you first."),
)
