"""The command that prints what is new."""

import click

from spinshelf_engine import ops
from spinshelf_engine.cli.common import open_profile, progress_bar, top_option


@click.command()
@click.option(
    "--format", "format_", required=True, type=click.Choice(ops.arrivals.DIGEST_FORMATS, case_sensitive=False)
)
@top_option
@click.option("--peek", is_flag=True, help="Leave these papers new for the next digest.")
def digest(format_: str, top: int, peek: bool) -> None:
    """Print the papers that have arrived since the last digest in this format, by topic."""
    profile = open_profile()
    with progress_bar() as progress:
        arrivals = ops.arrivals.new_papers(profile, top=top, channel=format_, progress=progress)
    click.echo(ops.arrivals.digest_of(arrivals, format_), nl=False)
    if not peek:
        ops.arrivals.mark_visited(profile, arrivals.up_to, channel=format_)


COMMANDS = (digest,)
