"""Commands that measure and refit the models."""

from pathlib import Path

import click
import msgspec

from spinshelf_engine import ops
from spinshelf_engine.cli.common import ANY_PATH, print_json, progress_bar
from spinshelf_engine.domain.models import MODELS

_meaning_option = click.option(
    "--meaning", is_flag=True, help="Encode the papers, and use their meaning too."
)


@click.group()
def bench() -> None:
    """Measure the models."""


@bench.command("rank")
@click.option("--pool", "pool_file", required=True, metavar="FILE", type=ANY_PATH)
@click.option("--readers", "readers_file", required=True, metavar="FILE", type=ANY_PATH)
@click.option(
    "--model", type=click.Choice(list(MODELS), case_sensitive=False), default="paths", show_default=True
)
@click.option("--colleagues", is_flag=True, help="Make all the other readers each reader's colleagues.")
@_meaning_option
@click.option("--json", is_flag=True, expose_value=False, hidden=True)
def bench_rank(pool_file: Path, readers_file: Path, model: str, colleagues: bool, meaning: bool) -> None:
    """Rank for many readers, and print JSON Lines. No profile is touched."""
    with progress_bar() as progress:
        found = ops.benchmark.bench_rank(
            pool_file,
            readers_file,
            model=model,
            with_colleagues=colleagues,
            meaning=meaning,
            progress=progress,
        )
        for reader, ranked in found:
            click.echo(msgspec.json.encode({"reader": reader, "ranked": ranked}).decode())


@bench.command("cut")
@click.argument("pool_file", metavar="FILE", type=ANY_PATH)
@click.argument("folder", type=ANY_PATH)
@click.option("--year", type=int, required=True, help="The pool's last year. Later papers give the answers.")
@click.option("--json", is_flag=True, expose_value=False, hidden=True)
def bench_cut(pool_file: Path, folder: Path, year: int) -> None:
    """Simulate readers from a pool file's citations, into a new task folder."""
    with progress_bar() as progress:
        print_json(ops.benchmark.cut_tasks(pool_file, year, folder, progress=progress))


@bench.command("refit")
@click.argument("folders", metavar="FOLDER...", nargs=-1, required=True, type=ANY_PATH)
@click.option(
    "--real",
    metavar="FOLDER",
    multiple=True,
    type=ANY_PATH,
    help="Tasks of real readers, which count as much as all the other folders. Repeat it for each data set.",
)
@click.option(
    "--crowd", metavar="FOLDER", type=ANY_PATH, help="A task folder whose readers are all colleagues."
)
@_meaning_option
def bench_refit(folders: tuple[Path, ...], real: tuple[Path, ...], crowd: Path | None, meaning: bool) -> None:
    """Fit the default weights on task folders, and print them as JSON."""
    with progress_bar() as progress:
        print_json(ops.benchmark.refit_weights(folders, crowd, real=real, meaning=meaning, progress=progress))


COMMANDS = (bench,)
