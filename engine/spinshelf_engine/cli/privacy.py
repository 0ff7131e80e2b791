"""Commands for the papers that stay on this machine."""

import click

from spinshelf_engine import ops
from spinshelf_engine.cli.common import answer, json_option, open_profile
from spinshelf_engine.cli.shapes import paper_json, paper_line
from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.wording import listed


@click.command()
@json_option
def private() -> None:
    """Print the papers that are never sent or shared, as nothing shows that they are published."""
    found = ops.privacy.private_papers(open_profile())
    answer(
        [paper_json(each.paper) | {"released": each.released} for each in found],
        (f"{'released ' if each.released else 'held back'} {paper_line(each.paper)}" for each in found),
        "Let one leave with: spinshelf release ID" if found else "No paper is held back.",
    )


@click.command()
@click.argument("paper_ids", metavar="ID...", nargs=-1, required=True)
@click.option("--undo", is_flag=True, help="Hold them back again.")
def release(paper_ids: tuple[str, ...], undo: bool) -> None:
    """Let papers that are held back be looked up online and shared."""
    profile = open_profile()
    chosen = [ops.papers.paper_id_of(profile, each) for each in paper_ids]
    for paper_id in chosen:
        ops.privacy.release(profile, paper_id, not undo)
    if undo and (published := ops.privacy.may_leave(profile, chosen)):
        which = listed([str(each) for each in published])
        raise InputError(
            f"A paper that is known to be published cannot be held back, so {which} may still leave."
        )


COMMANDS = (private, release)
