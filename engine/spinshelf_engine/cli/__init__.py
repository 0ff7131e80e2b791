"""The command line: arguments and printing only."""

import io
import sys
from collections.abc import Sequence
from typing import Any

import click

from spinshelf_engine import __version__, ops
from spinshelf_engine.cli import (
    backups,
    bench,
    digest,
    library,
    manuscript,
    neural,
    online,
    privacy,
    ranking,
    sharing,
    topics,
    triage,
)
from spinshelf_engine.domain.errors import SpinshelfError
from spinshelf_engine.domain.text import tidy


class _Commands(click.Group):
    """Ends every failure with one line and status 1."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with ops.plain_errors():
                return super().invoke(ctx)
        except SpinshelfError as error:
            raise click.ClickException(tidy(str(error))) from error
        except (click.ClickException, click.Abort, click.exceptions.Exit, BrokenPipeError):
            raise
        except Exception as error:
            raise click.ClickException(_as_bug(error)) from error


def _as_bug(error: Exception) -> str:
    """The error's own message goes only to the log, which takes any key out of it."""
    bug = f"Spinshelf met a bug ({type(error).__name__})."
    try:
        return f"{bug} Please report it with {ops.backups.write_log(ops.default_home(), error)}"
    except OSError:
        return f"{bug} Its log could not be written: check the profile folder's permissions and free space."


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def spinshelf() -> None:
    """What to read next, and why. With no command, opens the window.

    SPINSHELF_HOME names the profile folder.
    """


for _module in (
    backups,
    bench,
    digest,
    library,
    manuscript,
    neural,
    online,
    privacy,
    ranking,
    sharing,
    topics,
    triage,
):
    for _command in _module.COMMANDS:
        spinshelf.add_command(_command)


def main(arguments: Sequence[str] | None = None) -> None:
    # Windows would write a redirected stream in a legacy code page, which cannot hold most names.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    spinshelf.main(arguments, prog_name="spinshelf")
