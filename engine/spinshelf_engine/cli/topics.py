"""Commands for topics."""

from pathlib import Path
from typing import Any

import click

from spinshelf_engine import ops
from spinshelf_engine.cli.common import (
    ANY_PATH,
    answer,
    json_option,
    open_profile,
)
from spinshelf_engine.cli.shapes import paper_line, print_papers, print_report
from spinshelf_engine.domain.topics import Topic, TopicKind
from spinshelf_engine.domain.wording import counted

_IDS = click.argument("paper_ids", metavar="ID...", nargs=-1, required=True)


@click.group()
def topic() -> None:
    """Subjects that get a list of their own."""


@topic.command("add")
@click.argument("name")
@click.option("--collection", default="", help="Follow this collection.")
@click.option("--tag", default="", help="Follow this tag.")
@click.option("--about", metavar="TEXT", default="", help="Start from a question or an abstract.")
@click.option(
    "--paper", "paper_ids", metavar="ID", multiple=True, help="Hold this paper. Repeat it for more."
)
@click.option(
    "--screen", "results", metavar="FILE", type=ANY_PATH, help="Choose only from these search results."
)
def topic_add(name: str, results: Path | None, **start: Any) -> None:
    """Make a topic of a collection, a tag, a text or chosen papers."""
    if sum(bool(start[each]) for each in ("collection", "tag", "about")) > 1 or not (
        results or any(start.values())
    ):
        raise click.UsageError("Give one of --collection, --tag, --about and --paper.")
    profile = open_profile()
    if results is None:
        ops.topics.create_topic(profile, name, **start)
    else:
        _, report = ops.screening.start_screening(profile, name, results, **start)
        print_report(report)


@topic.command("list")
@json_option
def topic_list() -> None:
    """Print the topics."""
    profile, listed, lines = open_profile(), [], []
    for found in ops.topics.topics(profile):
        papers = [str(paper.id) for paper in ops.topics.topic_papers(profile, found)]
        entry: dict[str, object] = {"name": found.name, "papers": papers}
        line = f"{found.name} ({counted(len(papers), 'paper')})"
        if found.kind is TopicKind.ABOUT:
            entry["about"] = found.value
        if found.results_id:
            so_far = ops.screening.screening(profile, found)
            entry |= {"rated": len(so_far.ratings), "kept": so_far.kept, "left": so_far.left}
            line += f": {len(so_far.ratings):,} rated, {so_far.kept:,} kept, {so_far.left:,} left to screen"
        listed.append(entry)
        lines.append(line)
    answer(listed, lines)


@topic.command("show")
@click.argument("name")
@json_option
def topic_show(name: str) -> None:
    """Print a topic's papers."""
    profile = open_profile()
    print_papers(ops.topics.topic_papers(profile, ops.topics.find_topic(profile, name)))


@topic.command("include")
@click.argument("name")
@_IDS
def topic_include(name: str, paper_ids: tuple[str, ...]) -> None:
    """Put papers in a topic."""
    profile = open_profile()
    ops.topics.add_papers(profile, _saved(profile, name).id, paper_ids)


@topic.command("exclude")
@click.argument("name")
@_IDS
def topic_exclude(name: str, paper_ids: tuple[str, ...]) -> None:
    """Take papers out of a topic. They stay in the library."""
    profile = open_profile()
    ops.topics.remove_papers(profile, _saved(profile, name).id, paper_ids)


@topic.command("propose")
@json_option
def topic_propose() -> None:
    """Print groups of your papers that would make topics."""
    proposed = ops.topics.propose_topics(open_profile())
    headings = {each.name: f"\n{each.name} ({counted(len(each.papers), 'paper')})" for each in proposed}
    answer(
        [{"name": each.name, "papers": [str(paper.id) for paper in each.papers]} for each in proposed],
        (line for each in proposed for line in (headings[each.name], *map(paper_line, each.papers))),
        "" if proposed else "There are too few papers that are alike to propose topics from.",
    )


@topic.command("remove")
@click.argument("name")
def topic_remove(name: str) -> None:
    """Delete a topic. Its papers stay."""
    profile = open_profile()
    ops.topics.delete_topic(profile, _saved(profile, name).id)


def _saved(profile: ops.Profile, name: str) -> Topic:
    found = ops.topics.find_topic(profile, name)
    if not found.id:
        raise click.ClickException(f"{name!r} is a {found.kind} of your library, not a saved topic.")
    return found


COMMANDS = (topic,)
