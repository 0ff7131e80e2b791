"""Commands that learn and rank."""

from pathlib import Path
from typing import Any

import click
import msgspec

from spinshelf_engine import ops
from spinshelf_engine.cli.common import ANY_PATH, json_option, open_shelf, print_json, progress_bar, say
from spinshelf_engine.cli.shapes import paper_json, paper_line, print_recommendations, recommendation_json
from spinshelf_engine.model.ranking import Filters

_MODELS = click.Choice(list(ops.MODELS), case_sensitive=False)
_model_option = click.option("--model", type=_MODELS, help="Instead of the one in the settings.")
_topic_option = click.option("--topic", metavar="NAME", help="A topic, collection or tag.")
_top_option = click.option(
    "--top", metavar="N", default=20, show_default=True, type=click.IntRange(1, 100_000)
)
_YEAR = click.IntRange(0, 9999)


@click.command()
@_topic_option
@_model_option
@json_option
def train(topic: str | None, model: str | None, as_json: bool) -> None:
    """Learn the weights. `recommend` does so itself when they are stale."""
    shelf = open_shelf()
    with progress_bar() as progress:
        learned = ops.train(
            shelf, topic=ops.find_topic(shelf, topic) if topic else None, model=model, progress=progress
        )
    if as_json:
        print_json(learned)
    else:
        for path, weight in sorted(learned.weights.items(), key=lambda item: -item[1]):
            say(f"{weight:7.3f}  {path}")
    say(f"{learned.note} {ops.self_test_text(learned.self_test)}".strip(), err=True)


@click.command()
@_top_option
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
def recommend(
    top: int, topic: str | None, like: str | None, model: str | None, as_json: bool, **limits: Any
) -> None:
    """Print what to read next, and why."""
    if like and (topic or model):
        raise click.UsageError("--like cannot be combined with --topic or --model.")
    shelf, filters = open_shelf(), Filters(**limits)
    chosen = ops.find_topic(shelf, topic) if topic else None
    with progress_bar() as progress:
        if like:
            ranking = ops.more_like(shelf, ops.paper_id_of(shelf, like), top=top, filters=filters)
        else:
            ranking = ops.recommend(
                shelf, top=top, topic=chosen, filters=filters, model=model, progress=progress
            )
    if as_json:
        print_json([recommendation_json(item) for item in ranking.recommendations])
    else:
        print_recommendations(ranking.recommendations)
    if ranking.note:
        say(ranking.note, err=True)


@click.command()
@click.argument("paper_id", metavar="ID")
@_topic_option
@json_option
def why(paper_id: str, topic: str | None, as_json: bool) -> None:
    """Explain the rank of any pool paper, with all of its reasons."""
    shelf = open_shelf()
    chosen = ops.find_topic(shelf, topic) if topic else None
    standing = ops.why_not(shelf, ops.paper_id_of(shelf, paper_id), topic=chosen)
    item = standing.recommendation
    if as_json:
        place = {"rank": standing.rank, "out_of": standing.out_of, "note": standing.note}
        print_json(place | {"recommendation": recommendation_json(item) if item else None})
        return
    say(
        f"Ranked {standing.rank:,} of {standing.out_of:,}. {standing.note}"
        if standing.rank
        else standing.note
    )
    for reason in item.reasons if item else ():
        say(f"{reason.contribution:+8.3f}  {reason.label}: {reason.text}")


@click.command()
@click.argument("bib", metavar="FILE.bib", type=ANY_PATH)
@click.option(
    "--cited", metavar="FILE", type=ANY_PATH, help="A .tex, .aux or .bcf: use only the keys that it cites."
)
@_top_option
@json_option
def check(bib: Path, cited: Path | None, top: int, as_json: bool) -> None:
    """Print what a manuscript does not cite yet. The library is not changed."""
    with progress_bar() as progress:
        found = ops.check_manuscript(open_shelf(), bib, cited=cited, top=top, progress=progress)
    best = sorted([*found.in_library, *found.not_in_library], key=lambda item: -item.score)[:top]
    if as_json:
        references = [paper_json(r.paper) | {"keys": r.keys, "matched": r.matched} for r in found.references]
        print_json(
            {
                "records": found.records,
                "matched": found.matched,
                "suggestions": [
                    recommendation_json(item) | {"in_library": item.paper.in_library} for item in best
                ],
                "references": references,
                "retracted": [key for reference in found.retracted for key in reference.keys],
                "duplicates": [reference.keys for reference in found.duplicates],
                "missing_keys": found.missing_keys,
                "problems": [{"where": problem.where, "why": problem.why} for problem in found.problems],
            }
        )
        return
    say(f"{found.matched} of {found.records} references are in your library or pool.")
    for problem in found.problems:
        say(f"Unreadable, {problem.where}: {problem.why}")
    for key in found.missing_keys:
        say(f"Cited, but not in the file: {key}")
    for heading, flagged in (("Retracted", found.retracted), ("Duplicate", found.duplicates)):
        for reference in flagged:
            say(f"{heading} ({', '.join(reference.keys)}): {paper_line(reference.paper)}")
    for heading, owned in (("In your library but not cited", True), ("Not in your library", False)):
        if items := [item for item in best if item.paper.in_library is owned]:
            say(f"\n{heading}")
            print_recommendations(items)


@click.command()
@click.option(
    "--format", "format_", required=True, type=click.Choice(ops.DIGEST_FORMATS, case_sensitive=False)
)
@_top_option
@click.option("--peek", is_flag=True, help="Leave these papers new for the next digest.")
def digest(format_: str, top: int, peek: bool) -> None:
    """Print the papers that have arrived since the last digest in this format, by topic."""
    shelf = open_shelf()
    with progress_bar() as progress:
        arrivals = ops.new_papers(shelf, top=top, channel=format_, progress=progress)
    click.echo(ops.digest_of(arrivals, format_), nl=False)
    if not peek:
        ops.mark_visited(shelf, arrivals.up_to, channel=format_)


@click.group()
def bench() -> None:
    """Measure the models."""


@bench.command("rank")
@click.option("--pool", "pool_file", required=True, metavar="FILE", type=ANY_PATH)
@click.option("--readers", "readers_file", required=True, metavar="FILE", type=ANY_PATH)
@click.option("--model", type=_MODELS, default="paths", show_default=True)
@click.option("--colleagues", is_flag=True, help="Make all the other readers each reader's colleagues.")
@click.option("--json", is_flag=True, expose_value=False, hidden=True)
def bench_rank(pool_file: Path, readers_file: Path, model: str, colleagues: bool) -> None:
    """Rank for many readers, and print JSON Lines. No profile is touched."""
    with progress_bar() as progress:
        found = ops.bench_rank(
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
        print_json(ops.refit_weights(folders, crowd, progress=progress))


COMMANDS = (train, recommend, why, check, digest, bench)
