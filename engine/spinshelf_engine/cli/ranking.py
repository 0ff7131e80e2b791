"""Commands that learn and rank."""

from typing import Any

import click

from spinshelf_engine import ops
from spinshelf_engine.cli.common import (
    answer,
    given,
    json_option,
    open_profile,
    print_json,
    say,
    top_option,
    topic_named,
)
from spinshelf_engine.cli.shapes import recommendation_json, recommendation_lines
from spinshelf_engine.domain import list_wording
from spinshelf_engine.domain.lists import Query
from spinshelf_engine.domain.models import MODELS
from spinshelf_engine.domain.ranking import Filters

_MODELS = click.Choice(list(MODELS), case_sensitive=False)
_model_option = click.option("--model", type=_MODELS, help="Instead of the one in the settings.")
_topic_option = click.option("--topic", metavar="NAME", help="A topic, collection or tag.")
_YEAR = click.IntRange(0, 9999)


@click.command()
@_topic_option
@_model_option
@json_option
def train(topic: str | None, model: str | None) -> None:
    """Learn the weights. `recommend` does so itself when they are stale."""
    profile = open_profile()
    learned = ops.learning.train(profile, topic=topic_named(profile, topic), model=model)
    answer(
        {name: getattr(learned, name) for name in ("weights", "personal", "note", "self_test")},
        (
            f"{weight:7.3f}  {path}"
            for path, weight in sorted(learned.weights.items(), key=lambda item: -item[1])
        ),
    )
    say(f"{learned.note} {ops.taste.self_test_text(learned.self_test)}".strip(), err=True)


@click.command()
@top_option
@_topic_option
@click.option("--since", metavar="YEAR", type=_YEAR, help="Only papers of this year or later.")
@click.option("--until", metavar="YEAR", type=_YEAR, help="Only papers of this year or earlier.")
@click.option("--words", default="", help="Only papers that have these words.")
@click.option("--author", default="", help="Only papers by this author.")
@click.option("--venue", default="", help="Only papers from this venue.")
@click.option("--open-access", is_flag=True, help="Only papers with a free copy.")
@click.option("--like", metavar="ID", help="Start from this one paper, not from the library.")
@_model_option
@json_option
def recommend(top: int, topic: str | None, like: str | None, model: str | None, **limits: Any) -> None:
    """Print what to read next, and why."""
    if like and (topic or model):
        raise click.UsageError("--like cannot be combined with --topic or --model.")
    profile = open_profile()
    chosen = topic_named(profile, topic)
    start = ops.papers.paper(profile, like).paper if like else chosen
    query = Query(start, filters=Filters(**limits), top=top, model=model, chief_only=not given("json"))
    listing = ops.listing.find(profile, query)
    ops.triage.remember_list(profile, listing.cards, chosen)
    answer(list(map(recommendation_json, listing.cards)), recommendation_lines(listing.cards))
    if note := list_wording.note(listing) or (listing.learned and listing.learned.note):
        say(note, err=True)


@click.command()
@click.argument("paper_id", metavar="ID")
@_topic_option
@json_option
def why(paper_id: str, topic: str | None) -> None:
    """Explain the rank of any paper, with all of its reasons."""
    profile = open_profile()
    chosen = topic_named(profile, topic)
    standing = ops.explaining.why_not(profile, ops.papers.paper_id_of(profile, paper_id), topic=chosen)
    item = standing.recommendation
    ops.triage.remember_list(profile, [item] if item else [], chosen)
    if given("json"):
        place = {"rank": standing.rank, "out_of": standing.out_of, "note": standing.note}
        print_json(place | {"recommendation": recommendation_json(item) if item else None})
        return
    say(
        f"Ranked {standing.rank:,} of {standing.out_of:,}. {standing.note}"
        if standing.rank
        else standing.note
    )
    if item:
        say(f"{item.strength.capitalize()}: {item.headline}")
    for reason in item.reasons if item else ():
        say(f"{reason.contribution:+8.3f}  {reason.label}: {reason.text}")


COMMANDS = (train, recommend, why)
