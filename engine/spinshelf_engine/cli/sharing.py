"""The command that shares a library."""

import click

from spinshelf_engine import ops
from spinshelf_engine.cli.common import open_profile, say
from spinshelf_engine.domain.wording import counted


@click.command()
def share() -> None:
    """Print the library as BibTeX for a colleague, with nothing private in it."""
    profile = open_profile()
    ops.linking.sync_if_unread(profile)
    click.echo(ops.sharing.share_file(profile), nl=False)
    if held := sum(
        each.paper.in_library and not each.released for each in ops.privacy.private_papers(profile)
    ):
        say(
            f"Private or unproven, so left out or given only by DOI: {counted(held, 'paper')}. See: spinshelf private",
            err=True,
        )


COMMANDS = (share,)
