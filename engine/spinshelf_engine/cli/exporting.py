"""Commands that hand papers and notes to the programs that the user writes in."""

from pathlib import Path

import click

from spinshelf_engine import ops
from spinshelf_engine.cli.common import ANY_PATH, answer, json_option, open_profile, say, topic_named
from spinshelf_engine.domain.topics import Topic
from spinshelf_engine.domain.wording import counted
from spinshelf_engine.ops.exporting import FORMATS, MARKDOWN, PAGES, Shelf


@click.command()
@click.option(
    "--format", "format_", required=True, type=click.Choice([*FORMATS, "csv"], case_sensitive=False)
)
@click.option("--all", "whole_library", is_flag=True, help="The whole library, not only the kept papers.")
@click.option("--reading-list", is_flag=True, help="The papers rated Later too.")
@click.option("--topic", "name", metavar="NAME", help="Only this topic's papers or decisions.")
@click.option("--unscreened", is_flag=True, help="Every record of a review, with its decision if it has one.")
@click.option("--output", metavar="PATH", type=ANY_PATH, help=f"Write a file; for {PAGES}, a folder.")
@click.option("--keep-current", is_flag=True, help="Write it again whenever its papers change.")
def export(
    format_: str,
    whole_library: bool,
    reading_list: bool,
    name: str | None,
    unscreened: bool,
    output: Path | None,
    keep_current: bool,
) -> None:
    """Export the kept papers, or your notes on them; as csv, every decision with its date and note."""
    if whole_library + reading_list + bool(name) > 1:
        raise click.UsageError("--all, --reading-list and --topic cannot be combined.")
    if format_ == "csv" and (reading_list or output or keep_current):
        raise click.UsageError("--format csv is printed, and takes only --all or --topic.")
    if not output and (keep_current or format_ == PAGES):
        raise click.UsageError("Say where to write with --output.")
    if unscreened and (output or not name or format_ not in ("csv", "ris")):
        raise click.UsageError("--unscreened is printed, as csv or ris, and needs --topic.")
    profile = open_profile()
    topic = topic_named(profile, name)
    if topic and (unscreened or (topic.is_review and format_ == "csv")):
        click.echo(ops.screening.export(profile, topic, format_, unscreened=unscreened), nl=False)
        return
    if format_ == "csv":
        click.echo(ops.sharing.export_decisions(profile, topic, whole_library=whole_library), nl=False)
        return
    chosen = topic or (Shelf.LIBRARY if whole_library else Shelf.READING if reading_list else Shelf.KEPT)
    paper_ids = ops.exporting.paper_ids(profile, chosen)
    if output:
        done = ops.exporting.export_to(profile, output, format_, chosen, current=keep_current)
        say(f"{done.path}: {counted(len(paper_ids), 'paper')}{', kept current' if done.current else ''}.")
        if done.trouble:
            say(done.trouble, err=True)
    else:
        click.echo(
            ops.exporting.export_papers(profile, paper_ids, format_, ops.exporting.title_of(chosen)), nl=False
        )
    if not (paper_ids or whole_library):
        cause = "This topic has no papers yet" if isinstance(chosen, Topic) else "You have kept no papers yet"
        say(f"{cause}. --all exports the whole library.", err=True)
    if chosen is Shelf.KEPT and format_ in (MARKDOWN, PAGES):
        _tell_of_later(len(ops.exporting.paper_ids(profile, Shelf.READING)) - len(paper_ids))


def _tell_of_later(later: int) -> None:
    if later:
        say(f"Left out: {counted(later, 'paper')} rated Later. --reading-list exports those too.", err=True)


@click.command()
@click.option(
    "--stop", metavar="PATH", type=ANY_PATH, help="No longer keep this one current. Its files stay."
)
@json_option
def exports(stop: Path | None) -> None:
    """Print the exports that are kept current."""
    profile = open_profile()
    if stop:
        ops.exporting.stop(profile, stop)
    ops.exporting.refresh(profile)
    listed = ops.exporting.current_exports(profile)
    answer(
        [{"path": e.path, "format": e.format, "papers": e.title, "trouble": e.trouble} for e in listed],
        (f"{e.path} ({e.format}): {e.title}. {e.trouble or 'Up to date.'}" for e in listed),
        "" if listed else "No export is kept current.",
    )


COMMANDS = (export, exports)
