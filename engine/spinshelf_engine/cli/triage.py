"""Commands for ratings, notes, tags and the reading list."""

import re
from textwrap import indent

import click

from spinshelf_engine import ops
from spinshelf_engine.cli.common import answer, json_option, open_profile, say, topic_named
from spinshelf_engine.cli.shapes import paper_line, reading_json
from spinshelf_engine.domain.text import fold
from spinshelf_engine.domain.user_data import Rating
from spinshelf_engine.domain.wording import RATED, SCREENED


@click.command()
@click.argument("paper_id", metavar="ID")
@click.argument(
    "rating", type=click.Choice([*(rating.value for rating in Rating), "clear"], case_sensitive=False)
)
@click.option(
    "--topic", metavar="NAME", help="The topic that it is rated for. By default, the one that last listed it."
)
@click.option("--reason", metavar="TEXT", default="", help="Why a review excludes it.")
@json_option
def rate(paper_id: str, rating: str, topic: str | None, reason: str) -> None:
    """Record a judgement. A kept paper joins the library; a known one is only hidden."""
    profile = open_profile()
    chosen = None if rating == "clear" else Rating(rating)
    listed_in = ops.triage.rate_as_shown(profile, paper_id, chosen, topic_named(profile, topic), reason)
    review = listed_in if listed_in and listed_in.is_review else None
    done = f"{SCREENED[chosen]} in {review.name}" if review else RATED[chosen]
    paper = ops.papers.paper(profile, paper_id).paper
    answer({"id": paper_id, "rating": chosen}, remark=f"{done}: {paper_line(paper)}")
    if review and chosen and not ops.screening.has_found(profile, review, paper.id):
        say("None of the review's searches found it, so it guides the order and is in no count.", err=True)


@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("paper_id", metavar="ID")
@click.argument("text", required=False)
@json_option
def note(paper_id: str, text: str | None) -> None:
    """Print your note on a paper, or replace it with TEXT. An empty TEXT removes it."""
    # A note may begin with a dash, but a mistyped option must not replace one.
    if text and re.fullmatch(r"--?[a-z-]+", text):
        raise click.NoSuchOption(text)
    profile = open_profile()
    if text is not None:
        ops.notes.set_note(profile, paper_id, text)
    detail = ops.papers.paper(profile, paper_id)
    shown = [detail.note] if text is None and detail.note else []
    remark = "" if shown else f"{'Noted' if detail.note else 'No note'} on {paper_line(detail.paper)}"
    answer({"id": str(detail.paper.id), "note": detail.note or None}, shown, remark)


@click.command()
@click.argument("paper_id", metavar="ID")
@click.argument("tags", metavar="[TAG]...", nargs=-1)
@click.option("--remove", is_flag=True, help="Take these tags off.")
@json_option
def tag(paper_id: str, tags: tuple[str, ...], remove: bool) -> None:
    """Give a paper tags of your own, and print those that it has."""
    profile = open_profile()
    if tags:
        had, named = ops.notes.own_tags(profile, paper_id), {fold(each) or each for each in tags}
        left = [each for each in had if (fold(each) or each) not in named]
        ops.notes.set_tags(profile, paper_id, left if remove else [*had, *tags])
    detail = ops.papers.paper(profile, paper_id)
    remark = "" if detail.tags else f"No tags of your own on {paper_line(detail.paper)}"
    answer({"id": str(detail.paper.id), "tags": detail.tags}, detail.tags, remark)


@click.command("reading-list")
@click.option("--search", "words", default="", help="Only papers that have these words, also in your notes.")
@json_option
def reading_list(words: str) -> None:
    """Print the papers rated keep or later, with your notes."""
    items = ops.triage.reading_list(open_profile(), words)
    empty = "Your reading list is empty. Add to it with: spinshelf rate ID later"
    remark = "" if items else "No paper on your reading list has those words." if words else empty
    answer(list(map(reading_json, items)), map(_reading_lines, items), remark)


def _reading_lines(item: ops.triage.ReadingItem) -> str:
    more = {
        "topic": item.topic,
        "why": item.judgement.reason,
        "tags": ", ".join(item.tags),
        "note": item.note,
    }
    lines = (indent(f"\n{label}: {text}", " " * 8) for label, text in more.items() if text)
    return f"{'read   ' if item.judgement.read_at else 'to read'} {paper_line(item.paper)}{''.join(lines)}"


COMMANDS = (rate, note, tag, reading_list)
