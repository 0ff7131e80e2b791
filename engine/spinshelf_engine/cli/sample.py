"""The command that shows the main job, anywhere."""

from pathlib import Path
from tempfile import TemporaryDirectory

import click

from spinshelf_engine import ops
from spinshelf_engine.cli.common import answer, json_option
from spinshelf_engine.cli.shapes import recommendation_json, recommendation_lines
from spinshelf_engine.domain.lists import Query


@click.command()
@click.option("--top", metavar="N", default=5, show_default=True, type=click.IntRange(1, 100_000))
@json_option
def sample(top: int) -> None:
    """Print explained recommendations for a sample library. It needs no network, and touches no profile."""
    with TemporaryDirectory() as folder, ops.Profile(Path(folder)) as profile:
        ops.sample.install_sample(profile)
        found, owned = ops.listing.find(profile, Query(top=top)).cards, ops.summary.overview(profile)
    heading = f"For a sample library of {owned.library} papers, chosen from {owned.pool} others:\n"
    remark = "\nFor your own: spinshelf import library.bib, then spinshelf fetch and spinshelf recommend."
    answer(list(map(recommendation_json, found)), [heading, *recommendation_lines(found)], remark)


COMMANDS = (sample,)
