"""What the commands share: the open profile, progress bars and printing."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
import msgspec
from tqdm import tqdm

from spinshelf_engine import ops
from spinshelf_engine.domain.progress import Progress
from spinshelf_engine.domain.topics import Topic

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
top_option = click.option(
    "--top", metavar="N", default=20, show_default=True, type=click.IntRange(1, 100_000)
)
ANY_PATH = click.Path(path_type=Path, readable=False)
"""Unchecked, so that a missing file is a failure with advice and not wrong usage."""

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def open_profile() -> ops.Profile:
    """The profile, open until the command ends."""
    return click.get_current_context().with_resource(ops.Profile())


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on standard error, if that is a terminal."""
    with tqdm(disable=None, leave=False, delay=0.5, bar_format="{desc} {percentage:3.0f}% {bar}") as bar:

        def show(stage: str, done: int, total: int) -> None:
            bar.set_description_str(stage, refresh=False)
            bar.total = total or None
            bar.update(done - bar.n)

        yield show


def topic_named(profile: ops.Profile, name: str | None) -> Topic | None:
    return ops.topics.find_topic(profile, name) if name else None


def print_json(document: object) -> None:
    click.echo(msgspec.json.format(msgspec.json.encode(document)).decode())


def say(text: str, *, err: bool = False) -> None:
    """Prints text that may come from a paper, without characters that a terminal would obey."""
    click.echo(_CONTROL.sub("", text), err=err)
