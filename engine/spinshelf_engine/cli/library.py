"""Commands that bring papers in and look at them."""

from pathlib import Path

import click
import msgspec

from spinshelf_engine import ops
from spinshelf_engine.cli.common import ANY_PATH, answer, given, json_option, open_profile, print_json, say
from spinshelf_engine.cli.shapes import (
    paper_json,
    paper_line,
    print_papers,
    print_report,
    print_troubles,
    report_json,
)
from spinshelf_engine.domain.records import Role
from spinshelf_engine.domain.wording import byline, counted

_MOST_FOUND = 50
_trust_option = click.option(
    "--trust-removals",
    is_flag=True,
    help="Apply deletions even if the source looks cut off or has lost most entries.",
)


@click.command("import")
@click.argument("path", type=ANY_PATH)
@click.option("--colleague", metavar="NAME", help="Link it as this colleague's library.")
@_trust_option
@json_option
def import_(path: Path, colleague: str | None, trust_removals: bool) -> None:
    """Link and read a library file, a folder of PDFs, or Zotero. Again, it syncs."""
    role = Role.LIBRARY if colleague is None else Role.COLLEAGUE
    report = ops.linking.import_source(
        open_profile(),
        path,
        role=role,
        colleague=colleague,
        trust_removals=trust_removals,
    )
    print_report(report)


@click.group()
def pool() -> None:
    """The papers that you might read."""


@pool.command("add")
@click.argument("file", type=ANY_PATH)
@_trust_option
@json_option
def pool_add(file: Path, trust_removals: bool) -> None:
    """Add local metadata: a pool file, OpenAlex JSON Lines, or any library format."""
    report = ops.linking.import_source(open_profile(), file, role=Role.POOL, trust_removals=trust_removals)
    print_report(report)


@pool.command("search")
@click.argument("words", nargs=-1, required=True)
@json_option
def pool_search(words: tuple[str, ...]) -> None:
    """Find pool papers, and their ids."""
    found = ops.search.search_pool(open_profile(), " ".join(words), _MOST_FOUND + 1)
    print_papers(found[:_MOST_FOUND])
    if found[_MOST_FOUND:]:
        say(f"These are only the first {_MOST_FOUND}. Add words to narrow the search.", err=True)


@click.command("list")
@click.option("--search", "words", default="", help="Only papers that have these words.")
@json_option
def list_(words: str) -> None:
    """Print the library."""
    profile = open_profile()
    found = ops.search.search_library(profile, words)
    print_papers([paper for paper in ops.papers.library(profile) if paper.id in found])


@click.command()
@click.argument("paper_id", metavar="ID")
@json_option
def show(paper_id: str) -> None:
    """Print a paper, and the records that were merged into it."""
    detail = ops.papers.paper(open_profile(), paper_id)
    records = [{"record": s.record_id, "source": s.source.name, "title": s.record.title} for s in detail.said]
    texts = {"abstract": detail.paper.record.abstract or None, "note": detail.note or None}
    lines = [paper_line(detail.paper), detail.paper.record.abstract]
    lines += [f"Your note: {detail.note}"] if detail.note else []
    lines += [
        f"  record {s.record_id}, from {s.source.name}: {s.record.title} ({byline(s.record)})"
        for s in detail.said
    ]
    answer(paper_json(detail.paper) | texts | {"records": records}, lines)


@click.command()
@click.argument("record", type=click.IntRange(1, 2**62))
def separate(record: int) -> None:
    """Undo a merge: make a record, as `show` numbers it, a paper of its own."""
    say(f"It is now paper {ops.papers.separate(open_profile(), record)}.")


@click.command()
@click.argument("paper_id", metavar="ID")
@click.argument("other_id", metavar="OTHER")
def merge(paper_id: str, other_id: str) -> None:
    """Make two papers one."""
    ops.papers.merge(open_profile(), paper_id, other_id)


@click.command()
@click.argument("paper_id", metavar="ID")
def remove(paper_id: str) -> None:
    """Take a pasted or kept paper out of the library."""
    profile = open_profile()
    line = paper_line(ops.papers.paper(profile, paper_id).paper)
    ops.papers.remove(profile, paper_id)
    say(f"Removed from your library: {line}", err=True)


@click.command()
@json_option
def sources() -> None:
    """Print the linked sources."""
    linked = [(each.source, each.records) for each in ops.linking.sources(open_profile())]
    answer(
        [msgspec.structs.asdict(source) | {"records": records} for source, records in linked],
        (
            f"[{source.id}] {source.name} ({source.role}, {counted(records, 'record')}) {source.location}"
            + f"\n    {source.trouble}" * bool(source.trouble)
            for source, records in linked
        ),
    )


@click.command()
@json_option
def sync() -> None:
    """Read every linked source that has changed."""
    profile = open_profile()
    reports = ops.linking.sync_sources(profile)
    if given("json"):
        print_json([{"source": report.source} | report_json(report) for report in reports])
    else:
        for report in reports:
            print_report(report)
    print_troubles(profile)


@click.command()
@click.argument("source", type=int)
def unlink(source: int) -> None:
    """Unlink a source, as `sources` numbers it. Only what it alone brought is removed."""
    ops.linking.unlink(open_profile(), source)


@click.command()
@click.argument("source", type=int)
@click.argument("role", type=click.Choice(["library", "colleague", "ignored"], case_sensitive=False))
def group(source: int, role: str) -> None:
    """Choose what a Zotero group, as `sources` numbers it, is to you."""
    report = ops.linking.set_group_role(open_profile(), source, Role(role))
    print_report(report)


COMMANDS = (import_, pool, list_, show, separate, merge, remove, sources, sync, unlink, group)
