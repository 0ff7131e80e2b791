"""Commands that look after the profile."""

from pathlib import Path

import click

from spinshelf_engine import ops
from spinshelf_engine.cli.common import ANY_PATH, open_profile, say
from spinshelf_engine.cli.shapes import print_troubles
from spinshelf_engine.domain.records import Role


@click.command()
def backup() -> None:
    """Back up the database, and print where."""
    say(str(ops.backups.back_up(open_profile())))


@click.command()
def backups() -> None:
    """Print the backups, the newest first."""
    for found in ops.backups.backups(ops.default_home()):
        say(str(found.path))


@click.command()
@click.argument("file", type=ANY_PATH, required=False)
def restore(file: Path | None) -> None:
    """Put a backup, by default the newest, in place of the database, which is itself kept."""
    say(f"Restored {ops.backups.restore(ops.default_home(), file)}")
    profile = open_profile()
    reports = ops.linking.sync_sources(profile, only=Role.POOL)
    for report in reports:
        say(f"{report.source}: its candidates were read again.", err=True)
    print_troubles(profile)


@click.command()
def dump() -> None:
    """Print all of your own data as JSON: library, ratings, notes, topics and settings."""
    click.echo(ops.backups.export_user_data(open_profile()))


COMMANDS = (backup, backups, restore, dump)
