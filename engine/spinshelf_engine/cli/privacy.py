"""Commands for the papers that stay on this machine."""

import click

from spinshelf_engine import ops
from spinshelf_engine.cli.common import answer, json_option, open_profile, say
from spinshelf_engine.cli.shapes import paper_json, paper_line
from spinshelf_engine.domain.wording import CAUTIONS, counted


@click.command()
@json_option
def private() -> None:
    """Print the papers whose titles are never sent or shared, and why."""

    def line(each: ops.privacy.PrivatePaper) -> str:
        if each.caution:
            return f"held back {paper_line(each.paper)} [{CAUTIONS[each.caution]}]"
        return f"released  {paper_line(each.paper)}"

    found = ops.privacy.private_papers(open_profile())
    answer(
        [paper_json(each.paper) | {"released": each.released, "reason": each.caution} for each in found],
        map(line, found),
        "Let one leave with: spinshelf release ID" if found else "No paper is held back.",
    )


@click.command()
@click.argument("paper_ids", metavar="[ID]...", nargs=-1)
@click.option(
    "--unproven", is_flag=True, help="All that lack only proof, PDFs included. No draft or remarked entry."
)
@click.option("--undo", is_flag=True, help="Hold them back, published or not.")
def release(paper_ids: tuple[str, ...], unproven: bool, undo: bool) -> None:
    """Let papers be looked up by their titles and shared, or hold any paper back."""
    if bool(paper_ids) == unproven:
        raise click.UsageError("Give the papers' IDs, or --unproven.")
    profile = open_profile()
    chosen = {ops.papers.paper_id_of(profile, each) for each in paper_ids}
    if unproven:
        ops.linking.sync_if_unread(profile)
        chosen = {each.paper.id for each in ops.privacy.private_papers(profile) if each.lacks_only_proof}
    ops.privacy.release(profile, chosen, not undo)
    say(f"{'Held back' if undo else 'Released'} {counted(len(chosen), 'paper')}.", err=True)


COMMANDS = (private, release)
