"""Commands for topics."""

from pathlib import Path
from typing import Any

import click

from spinshelf_engine import ops
from spinshelf_engine.cli.common import (
    ANY_PATH,
    answer,
    confirmed,
    json_option,
    open_profile,
)
from spinshelf_engine.cli.reviews import doubts_remark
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
    "--screen",
    "results",
    metavar="FILE",
    type=ANY_PATH,
    multiple=True,
    help="Screen these search results. Repeat it for more.",
)
def topic_add(name: str, results: tuple[Path, ...], **start: Any) -> None:
    """Make a topic of a collection, a tag, a text or chosen papers."""
    if sum(bool(start[each]) for each in ("collection", "tag", "about")) > 1 or not (
        results or any(start.values())
    ):
        raise click.UsageError("Give one of --collection, --tag, --about and --paper.")
    profile = open_profile()
    if not results:
        ops.topics.create_topic(profile, name, **start)
    else:
        review, reports = ops.screening.start_screening(profile, name, results, **start)
        for report in reports:
            print_report(report)
        answer(None, remark=doubts_remark(len(ops.screening.doubts(profile, review))))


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
        if found.is_review:
            so_far = ops.screening.counts(profile, found)
            entry |= {"rated": so_far.screened, "kept": so_far.included, "left": so_far.left}
            line += f": {so_far.screened:,} screened, {so_far.included:,} included, {so_far.left:,} left"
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


@topic.command("words")
@click.argument("name")
@click.option("--add", metavar="WORD", multiple=True, help="Raise the papers that have this word or phrase.")
@click.option("--strike", metavar="WORD", multiple=True, help="Lower them.")
@click.option("--forget", metavar="WORD", multiple=True, help="Take back either choice.")
@json_option
def topic_words(name: str, add: tuple[str, ...], strike: tuple[str, ...], forget: tuple[str, ...]) -> None:
    """Print the words that a topic's best papers use, after those that you added (+) or struck (−)."""
    profile = open_profile()
    for texts, wanted in ((forget, None), (add, True), (strike, False)):
        for text in texts:
            ops.topic_words.choose_word(profile, _saved(profile, name).id, text, wanted)
    words = ops.topic_words.words_of(profile, ops.topics.find_topic(profile, name))
    answer(
        words,
        [word.marked for word in words],
        "" if words else "Too few papers fit this topic to tell its words.",
    )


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
@click.option("--yes", "-y", is_flag=True, help="Delete a review's decisions without asking.")
def topic_remove(name: str, yes: bool) -> None:
    """Delete a topic. Its papers stay."""
    profile = open_profile()
    found = _saved(profile, name)
    if found.is_review and not yes and (screened := ops.screening.counts(profile, found).screened):
        loss = f"That deletes the review's records and {counted(screened, 'decision')}."
        if not confirmed(f"{loss} Go on?"):
            raise click.ClickException(f"{loss} If you mean it, add --yes.")
    if backup := ops.topics.delete_topic(profile, found.id):
        answer(None, remark=f'To have it back: spinshelf restore "{backup}"')


def _saved(profile: ops.Profile, name: str) -> Topic:
    found = ops.topics.find_topic(profile, name)
    if not found.id:
        raise click.ClickException(f"{name!r} is a {found.kind} of your library, not a saved topic.")
    return found


COMMANDS = (topic,)
