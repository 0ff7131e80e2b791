"""The command that prints what is new."""

import os
import select
import stat
import sys
import time
from contextlib import suppress

import click

from spinshelf_engine import ops
from spinshelf_engine.cli.common import open_profile
from spinshelf_engine.domain.lists import New, Query

_PATIENCE = 15
"""Seconds. A program that reads only once this one has ended must not wait for ever."""
_NOT_READ = "The digest was not read to its end, so its papers are still new."


@click.command()
@click.option(
    "--format", "format_", required=True, type=click.Choice(ops.arrivals.DIGEST_FORMATS, case_sensitive=False)
)
@click.option(
    "--top",
    metavar="N",
    type=click.IntRange(1, 100_000),
    help="At most N papers besides alerts; strong ones beyond that wait for the next digest. "
    "Otherwise the strong ones, and fair ones up to 20.",
)
@click.option("--peek", is_flag=True, help="Leave these papers new for the next digest.")
def digest(format_: str, top: int | None, peek: bool) -> None:
    """Print alerts, and the good papers that have arrived since the last digest in this format."""
    if sys.stdout is None:
        raise click.ClickException("Standard output is closed, so there is nowhere to print the digest.")
    profile = open_profile()
    ops.linking.sync_if_unread(profile)
    arrivals = ops.listing.find(profile, Query(among=New(format_), top=top, brief=True))
    click.echo(ops.arrivals.digest_of(profile, arrivals, format_), nl=False)
    ops.triage.remember_list(profile, arrivals.cards)
    if not peek:
        if not _was_read():
            raise click.ClickException(_NOT_READ)
        ops.arrivals.mark_shown(profile, arrivals)


def _was_read() -> bool:
    """A write to a pipe succeeds before anything reads it. This waits until the reader has, or has gone."""
    try:
        output = sys.stdout.fileno()
    except OSError:
        return True
    if not stat.S_ISFIFO(os.fstat(output).st_mode):
        return True
    if sys.platform == "win32":
        with suppress(OSError):
            os.fsync(output)  # On a pipe, it returns when all has been read, or the reader has gone.
        # Only a write tells which.
        with suppress(OSError):
            return bool(os.write(output, b"\n"))
        return False
    import fcntl
    import termios

    def unread() -> bool:
        return any(fcntl.ioctl(output, termios.FIONREAD, bytes(4)))

    hang_up = select.poll()
    hang_up.register(output, select.POLLERR)
    deadline = time.monotonic() + _PATIENCE
    while unread() and not hang_up.poll(20) and time.monotonic() < deadline:
        pass
    return not unread()


COMMANDS = (digest,)
