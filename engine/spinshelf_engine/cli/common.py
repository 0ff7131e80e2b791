"""What the commands share: the open profile, progress bars and printing."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import click
import msgspec

from spinshelf_engine import ops
from spinshelf_engine.domain.errors import DamagedProfileError, ProfileError
from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.domain.topics import Topic

F = TypeVar("F", bound=Callable[..., Any])


def _flag(*names: str, help: str) -> Callable[[F], F]:
    """An option that this module acts on, so that no command need pass it on."""

    def keep(context: click.Context, option: click.Parameter, value: bool) -> None:
        context.meta[option.name or ""] = value

    return click.option(*names, is_flag=True, expose_value=False, callback=keep, help=help)


json_option = _flag("--json", help="Print one JSON document.")
yes_option = _flag("--yes", "-y", help="Agree, for this once, to what is sent.")
online_option = _flag("--online", help="Also ask OpenAlex, and keep what it finds.")
top_option = click.option(
    "--top", metavar="N", default=20, show_default=True, type=click.IntRange(1, 100_000)
)
ANY_PATH = click.Path(path_type=Path, readable=False)
"""Unchecked, so that a missing file is a failure with advice and not wrong usage."""

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def given(flag: str) -> bool:
    """Whether --json, --yes or --online was."""
    return bool(click.get_current_context().meta.get(flag))


def open_profile() -> ops.Profile:
    """The profile, open until the command ends. If the command saves any work, the daily backup then follows."""
    context = click.get_current_context()
    profile = context.with_resource(ops.Profile())
    profile.agreed, profile.ask, profile.watching = given("yes"), _ask_for_one_question, progress_bar
    context.call_on_close(lambda: _back_up_daily(profile))
    context.call_on_close(lambda: _refresh_exports(profile))
    return profile


def _ask_for_one_question() -> bool:
    say(ops.online.sent_for_one_question(), err=True)
    return confirmed("Agree to this, for this once?")


def confirmed(question: str) -> bool:
    """False unless a person is there to ask."""
    return sys.stdin.isatty() and not given("json") and click.confirm(question, err=True)


def _refresh_exports(profile: ops.Profile) -> None:
    # Most profiles have no exports, and their commands should not wait for the exporters to load.
    with ops.plain_errors():
        if (profile.home / "exports.json").exists() and ops.exporting.is_behind(profile):
            for export in ops.exporting.refresh(profile):
                say(export.trouble, err=True)


def _back_up_daily(profile: ops.Profile) -> None:
    try:
        with ops.plain_errors():
            if profile.has_saved:
                ops.backups.back_up_if_due(profile)
    except DamagedProfileError:
        raise
    except ProfileError:
        say("The change is saved, but today's backup could not be made. Check the free space.", err=True)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        yield quiet
        return
    from tqdm import tqdm  # Slow to import, and most commands show no progress.

    with tqdm(leave=False, delay=0.5, bar_format="{desc} {percentage:3.0f}% {bar}") as bar:

        def show(stage: str, done: int, total: int) -> None:
            bar.set_description_str(stage, refresh=False)
            bar.total = total or None
            bar.update(done - bar.n)

        yield show


def topic_named(profile: ops.Profile, name: str | None) -> Topic | None:
    return ops.topics.find_topic(profile, name) if name else None


def answer(document: object, lines: Iterable[str] = (), remark: str = "") -> None:
    """Prints a command's result: the document with --json, and otherwise the lines, and a remark on standard error."""
    if given("json"):
        print_json(document)
        return
    for line in lines:
        say(line)
    if remark:
        say(remark, err=True)


def print_json(document: object) -> None:
    click.echo(msgspec.json.format(msgspec.json.encode(document)).decode())


def say(text: str, *, err: bool = False) -> None:
    """Prints text that may come from a paper, without characters that a terminal would obey."""
    click.echo(_CONTROL.sub("", text), err=err)
