"""Commands that measure and refit the models."""

from pathlib import Path

import click
import msgspec

from spinshelf_engine import ops
from spinshelf_engine.cli.common import (
    ANY_PATH,
    print_json,
    progress_bar,
)
from spinshelf_engine.domain.models import MODELS


@click.group()
def bench() -> None:
    """Measure the models."""


@bench.command("rank")
@click.option("--pool", "pool_file", required=True, metavar="FILE", type=ANY_PATH)
@click.option("--readers", "readers_file", required=True, metavar="FILE", type=ANY_PATH)
@click.option(
    "--model",
    type=click.Choice(list(MODELS), case_sensitive=False),
    default="paths",
    show_default=True,
)
@click.option("--colleagues", is_flag=True, help="Make all the other readers each reader's colleagues.")
@click.option("--json", is_flag=True, expose_value=False, hidden=True)
def bench_rank(pool_file: Path, readers_file: Path, model: str, colleagues: bool) -> None:
    """Rank for many readers, and print JSON Lines. No profile is touched."""
    with progress_bar() as progress:
        found = ops.benchmark.bench_rank(
            pool_file, readers_file, model=model, with_colleagues=colleagues, progress=progress
        )
        for reader, ranked in found:
            click.echo(msgspec.json.encode({"reader": reader, "ranked": ranked}).decode())


@bench.command("refit")
@click.argument("folders", metavar="FOLDER...", nargs=-1, required=True, type=ANY_PATH)
@click.option(
    "--crowd", metavar="FOLDER", type=ANY_PATH, help="A task folder whose readers are all colleagues."
)
def bench_refit(folders: tuple[Path, ...], crowd: Path | None) -> None:
    """Fit the default weights on task folders, and print them as JSON."""
    with progress_bar() as progress:
        print_json(ops.benchmark.refit_weights(folders, crowd, progress=progress))


COMMANDS = (bench,)
