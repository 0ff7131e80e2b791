"""Commands for ratings and the reading list."""

import click

from spinshelf_engine import ops
from spinshelf_engine.cli.common import json_option, open_profile, print_json, say
from spinshelf_engine.cli.shapes import paper_json, paper_line
from spinshelf_engine.domain.errors import DamagedProfileError, ProfileError
from spinshelf_engine.domain.user_data import Rating
from spinshelf_engine.domain.wording import RATED


@click.command()
@click.argument("paper_id", metavar="ID")
@click.argument(
    "rating", type=click.Choice([*(rating.value for rating in Rating), "clear"], case_sensitive=False)
)
@json_option
def rate(paper_id: str, rating: str, as_json: bool) -> None:
    """Record a judgement. A kept paper joins the library."""
    profile = open_profile()
    chosen = None if rating == "clear" else Rating(rating)
    ops.triage.rate(profile, [paper_id], chosen)
    try:
        with ops.plain_errors():
            ops.backups.back_up_if_due(profile)
    except DamagedProfileError:
        raise
    except ProfileError:
        say("The rating is saved, but today's backup could not be made. Check the free space.", err=True)
    if as_json:
        print_json({"id": paper_id, "rating": chosen})
    else:
        say(f"{RATED[chosen]}: {paper_line(ops.papers.paper(profile, paper_id).paper)}", err=True)


@click.command("reading-list")
@json_option
def reading_list(as_json: bool) -> None:
    """Print the papers rated keep or later."""
    items = ops.triage.reading_list(open_profile())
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


COMMANDS = (rate, reading_list)
