"""The command line: arguments and printing only."""

import errno
import io
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

import click

from spinshelf_engine import __version__, ops
from spinshelf_engine.domain.errors import SpinshelfError
from spinshelf_engine.domain.text import tidy

_QUICK = ("library", "triage")
"""Their commands do not rank, and so should not wait for the other modules to load."""
_JOBS = {
    "Try it": "sample",
    "Bring papers in": "import pool sync sources unlink group remove merge separate",
    "Decide what to read": "recommend why digest rate reading-list note tag topic review check train",
    "Look around": "search references citers author follow unfollow me list show",
    "Go online": "fetch consent private release coverage match key doctor encoder",
    "Take it elsewhere": "export exports share mcp",
    "Look after your data": "backup backups restore dump",
    "Measure": "bench",
}
_ADVICE = {
    "bibliography": "Give both files: spinshelf check FILE.bib --cited MANUSCRIPT",
    "consent": "Agree for this once with --yes, or for good: spinshelf consent give",
    "damage": "Restore a backup: spinshelf restore",
    "encoder": "Download it with: spinshelf encoder --yes",
    "match": "See and correct the matches with: spinshelf coverage",
    "paper": "An id is the number in brackets that `spinshelf recommend`, `list` and `pool search` show.",
    "record": "See a paper's records with: spinshelf show ID",
    "source": "See them with: spinshelf sources",
    "topic": "See the topics with: spinshelf topic list",
}
"""By what an error is about."""


class _CommandsByName(Mapping[str, click.Command]):
    """The `COMMANDS` of this package's modules, which are loaded until the one that is asked for is found."""

    def __getitem__(self, name: str) -> click.Command:
        for command in self._load():
            if command.name == name:
                return command
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return (command.name or "" for command in self._load())

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def _load(self) -> Iterator[click.Command]:
        for name in dict.fromkeys([*_QUICK, *(module.name for module in iter_modules(__path__))]):
            yield from getattr(import_module(f"{__name__}.{name}"), "COMMANDS", ())


class _Commands(click.Group):
    """Lists the commands by job, and ends every failure with one line and status 1."""

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for job, names in _JOBS.items():
            with formatter.section(job):
                summaries = ((name, self.commands[name].get_short_help_str(1000)) for name in names.split())
                formatter.write_dl(summaries, col_max=12)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with ops.plain_errors(), _closed_pipe_on_windows():
                return super().invoke(ctx)
        except SpinshelfError as error:
            raise click.ClickException(tidy(f"{error} {_ADVICE.get(error.about, '')}")) from error
        except (click.ClickException, click.Abort, click.exceptions.Exit, BrokenPipeError):
            raise
        except Exception as error:
            raise click.ClickException(_as_bug(error)) from error


@contextmanager
def _closed_pipe_on_windows() -> Iterator[None]:
    """Windows calls writing to a closed pipe an invalid argument."""
    try:
        yield
    except OSError as error:
        if os.name == "nt" and error.errno == errno.EINVAL and error.filename is None:
            raise BrokenPipeError(errno.EPIPE, "Broken pipe") from error
        raise


def _as_bug(error: Exception) -> str:
    """The error's own message goes only to the log, which takes any key out of it."""
    bug = f"Spinshelf met a bug ({type(error).__name__})."
    try:
        return f"{bug} Please report it with {ops.error_log.write(ops.default_home(), error)}"
    except OSError:
        return f"{bug} Its log could not be written: check the profile folder's permissions and free space."


@click.group(
    cls=_Commands, commands=_CommandsByName(), context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(__version__)
def spinshelf() -> None:
    """What to read next, and why. With no command, opens the window.

    SPINSHELF_HOME names the profile folder.
    """


def main(arguments: Sequence[str] | None = None) -> None:
    # Windows would write a redirected stream in a legacy code page, which cannot hold most names.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    spinshelf.main(arguments, prog_name="spinshelf")
