"""Commands for topics."""

import click

from spinshelf_engine import ops
from spinshelf_engine.cli.common import json_option, open_profile, print_json, say
from spinshelf_engine.domain.wording import counted


@click.group()
def topic() -> None:
    """Parts of the library that get a list of their own."""


@topic.command("add")
@click.argument("name")
@click.option("--collection", default="", help="Follow this collection.")
@click.option("--tag", default="", help="Follow this tag.")
@click.option(
    "--paper", "paper_ids", metavar="ID", multiple=True, help="Hold this paper. Repeat it for more."
)
def topic_add(name: str, collection: str, tag: str, paper_ids: tuple[str, ...]) -> None:
    """Make a topic of a collection, a tag or chosen papers."""
    if sum(map(bool, (collection, tag, paper_ids))) != 1:
        raise click.UsageError("Give one of --collection, --tag and --paper.")
    ops.topics.create_topic(open_profile(), name, collection=collection, tag=tag, paper_ids=paper_ids)


@topic.command("list")
@json_option
def topic_list(as_json: bool) -> None:
    """Print the topics."""
    profile = open_profile()
    members = {
        found.name: [str(p.id) for p in ops.topics.topic_papers(profile, found)]
        for found in ops.topics.topics(profile)
    }
    if as_json:
        print_json([{"name": name, "papers": papers} for name, papers in members.items()])
        return
    for name, papers in members.items():
        say(f"{name} ({counted(len(papers), 'paper')})")


@topic.command("remove")
@click.argument("name")
def topic_remove(name: str) -> None:
    """Delete a topic. Its papers stay."""
    profile = open_profile()
    found = ops.topics.find_topic(profile, name)
    if not found.id:
        raise click.ClickException(f"{name!r} is a {found.kind} of your library, not a saved topic.")
    ops.topics.delete_topic(profile, found.id)


COMMANDS = (topic,)
