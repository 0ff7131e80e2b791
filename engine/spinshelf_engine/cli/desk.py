"""Commands for ratings, topics and exports."""

import click

from spinshelf_engine import ops
from spinshelf_engine.cli.common import json_option, open_shelf, print_json, say
from spinshelf_engine.cli.shapes import paper_json, paper_line
from spinshelf_engine.model.desk import Rating
from spinshelf_engine.model.errors import DamagedProfileError, ProfileError
from spinshelf_engine.model.wording import RATED, counted


@click.command()
@click.argument("paper_id", metavar="ID")
@click.argument(
    "rating", type=click.Choice([*(rating.value for rating in Rating), "clear"], case_sensitive=False)
)
@json_option
def rate(paper_id: str, rating: str, as_json: bool) -> None:
    """Record a judgement. A kept paper joins the library."""
    shelf = open_shelf()
    chosen = None if rating == "clear" else Rating(rating)
    ops.rate(shelf, [paper_id], chosen)
    try:
        with ops.plain_errors():
            ops.back_up_if_due(shelf)
    except DamagedProfileError:
        raise
    except ProfileError:
        say("The rating is saved, but today's backup could not be made. Check the free space.", err=True)
    if as_json:
        print_json({"id": paper_id, "rating": chosen})
    else:
        say(f"{RATED[chosen]}: {paper_line(ops.paper(shelf, paper_id).paper)}", err=True)


@click.command("reading-list")
@json_option
def reading_list(as_json: bool) -> None:
    """Print the papers rated keep or later."""
    items = ops.reading_list(open_shelf())
    if as_json:
        print_json(
            [
                paper_json(i.paper) | {"rating": i.judgement.rating, "read": bool(i.judgement.read_at)}
                for i in items
            ]
        )
        return
    if not items:
        say("Your reading list is empty. Add to it with: spinshelf rate ID later", err=True)
    for item in items:
        say(f"{'read   ' if item.judgement.read_at else 'to read'} {paper_line(item.paper)}")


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
    ops.create_topic(open_shelf(), name, collection=collection, tag=tag, paper_ids=paper_ids)


@topic.command("list")
@json_option
def topic_list(as_json: bool) -> None:
    """Print the topics."""
    shelf = open_shelf()
    members = {found.name: [str(p.id) for p in ops.topic_papers(shelf, found)] for found in ops.topics(shelf)}
    if as_json:
        print_json([{"name": name, "papers": papers} for name, papers in members.items()])
        return
    for name, papers in members.items():
        say(f"{name} ({counted(len(papers), 'paper')})")


@topic.command("remove")
@click.argument("name")
def topic_remove(name: str) -> None:
    """Delete a topic. Its papers stay."""
    shelf = open_shelf()
    found = ops.find_topic(shelf, name)
    if not found.id:
        raise click.ClickException(f"{name!r} is a {found.kind} of your library, not a saved topic.")
    ops.delete_topic(shelf, found.id)


@click.command()
@click.option(
    "--format", "format_", required=True, type=click.Choice(list(ops.EXPORT_FORMATS), case_sensitive=False)
)
@click.option("--all", "whole_library", is_flag=True, help="The whole library, not only the kept papers.")
def export(format_: str, whole_library: bool) -> None:
    """Print the kept papers for another program."""
    text = ops.export_kept(open_shelf(), format_, whole_library=whole_library)
    click.echo(text, nl=False)
    if not whole_library and not text.strip("[] \n"):
        say("You have kept no papers yet. --all exports the whole library.", err=True)


@click.command()
def share() -> None:
    """Print the library as BibTeX for a colleague, with nothing private in it."""
    click.echo(ops.share_file(open_shelf()), nl=False)


COMMANDS = (rate, reading_list, topic, export, share)
