"""Commands that take papers away."""

import click

from spinshelf_engine import ops
from spinshelf_engine.cli.common import open_profile, say, topic_named
from spinshelf_engine.domain.wording import counted


@click.command()
@click.option(
    "--format",
    "format_",
    required=True,
    type=click.Choice([*ops.sharing.EXPORT_FORMATS, "csv"], case_sensitive=False),
)
@click.option("--all", "whole_library", is_flag=True, help="The whole library, not only the kept papers.")
@click.option("--topic", "name", metavar="NAME", help="Only this topic's papers or decisions.")
def export(format_: str, whole_library: bool, name: str | None) -> None:
    """Print the kept papers for another program; as csv, every decision with its date and note."""
    if whole_library and name:
        raise click.UsageError("--all cannot be combined with --topic.")
    profile = open_profile()
    topic = topic_named(profile, name)
    if format_ == "csv":
        text = ops.sharing.export_decisions(profile, topic, whole_library=whole_library)
    elif topic:
        text = ops.sharing.export_papers(
            profile, [p.id for p in ops.topics.topic_papers(profile, topic)], format_
        )
    else:
        text = ops.sharing.export_kept(profile, format_, whole_library=whole_library)
    click.echo(text, nl=False)
    if not whole_library and not text.strip("[] \n"):
        cause = "This topic has no papers yet" if topic else "You have kept no papers yet"
        say(f"{cause}. --all exports the whole library.", err=True)


@click.command()
def share() -> None:
    """Print the library as BibTeX for a colleague, with nothing private in it."""
    profile = open_profile()
    ops.linking.sync_if_unread(profile)
    click.echo(ops.sharing.share_file(profile), nl=False)
    if held := sum(not each.released for each in ops.privacy.private_papers(profile)):
        say(
            f"Held back, with no sign of being published: {counted(held, 'paper')}. See: spinshelf private",
            err=True,
        )


COMMANDS = (export, share)
