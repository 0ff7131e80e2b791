"""The command that checks a manuscript."""

from pathlib import Path

import click

from spinshelf_engine import ops
from spinshelf_engine.cli.common import (
    ANY_PATH,
    json_option,
    open_profile,
    print_json,
    progress_bar,
    say,
    top_option,
)
from spinshelf_engine.cli.shapes import paper_json, paper_line, print_recommendations, recommendation_json


@click.command()
@click.argument("bib", metavar="FILE.bib", type=ANY_PATH)
@click.option(
    "--cited", metavar="FILE", type=ANY_PATH, help="A .tex, .aux or .bcf: use only the keys that it cites."
)
@top_option
@json_option
def check(bib: Path, cited: Path | None, top: int, as_json: bool) -> None:
    """Print what a manuscript does not cite yet. The library is not changed."""
    with progress_bar() as progress:
        found = ops.manuscript.check_manuscript(open_profile(), bib, cited=cited, top=top, progress=progress)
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


COMMANDS = (check,)
