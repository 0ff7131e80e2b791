"""The command that checks a manuscript."""

from pathlib import Path

import click

from spinshelf_engine import ops
from spinshelf_engine.cli.common import (
    ANY_PATH,
    given,
    json_option,
    open_profile,
    print_json,
    say,
    top_option,
    yes_option,
)
from spinshelf_engine.cli.shapes import paper_json, paper_line, recommendation_json, recommendation_lines
from spinshelf_engine.domain.ranking import Recommendation
from spinshelf_engine.domain.wording import counted


@click.command()
@click.argument("bib", metavar="FILE", type=ANY_PATH)
@click.option(
    "--cited",
    metavar="FILE",
    type=ANY_PATH,
    help="The manuscript, if FILE is its bibliography: use only what it cites.",
)
@yes_option
@top_option
@json_option
def check(bib: Path, cited: Path | None, top: int) -> None:
    """Check a manuscript's references, and print what it does not cite yet. The library is not changed.

    FILE is the manuscript (LaTeX, Markdown, Quarto, Typst, Word, LibreOffice or PDF), or any file of references.
    With --yes, the references are looked up online.
    """
    profile = open_profile()
    # Lasting consent was given for the library. A manuscript may be someone else's, and under review.
    found = ops.manuscript.check_manuscript(profile, bib, cited=cited, top=top, online=profile.agreed)
    best = sorted(found.suggestions.cards, key=lambda item: -item.score)[:top]
    if found.trouble:
        say(f"The look-up online did not finish. {found.trouble}", err=True)
    if given("json"):
        print_json(_document(found, best))
        return
    say(f"Spinshelf knows {found.matched:,} of {counted(found.records, 'reference')}.")
    say(found.verdict)
    for remark in found.remarks:
        say(remark)
    if found.is_worth_looking_up and not profile.agreed:
        say(
            "To look them up, add --yes. Public services then get the published references, and none of your text."
        )
    _print_faults(found)
    for heading, owned in (("In your library but not cited", True), ("Not in your library", False)):
        if items := [item for item in best if item.paper.in_library is owned]:
            say(f"\n{heading}")
            say("\n".join(recommendation_lines(items)))


def _print_faults(found: ops.manuscript.ManuscriptCheck) -> None:
    for problem in found.problems:
        say(f"Unreadable, {problem.where}: {problem.why}")
    for key in found.missing_keys:
        say(f"Cited, but not in the file: {key}")
    for heading, flagged in (("Retracted", found.retracted), ("Duplicate", found.duplicates)):
        for reference in flagged:
            say(f"{heading} ({', '.join(reference.keys)}): {paper_line(reference.paper)}")
    for reference in found.since_published:
        say(f"Preprint ({', '.join(reference.keys)}): {reference.published_note}")
    unchecked = [key for reference in found.references if not reference.checked for key in reference.keys]
    if 0 < len(unchecked) < found.records - len(found.problems):
        say(f"Not checked: {', '.join(unchecked)}")


def _document(found: ops.manuscript.ManuscriptCheck, best: list[Recommendation]) -> dict[str, object]:
    return {
        "records": found.records,
        "matched": found.matched,
        "suggestions": [recommendation_json(item) | {"in_library": item.paper.in_library} for item in best],
        "references": [
            paper_json(each.paper) | {"keys": each.keys, "matched": each.matched, "checked": each.checked}
            for each in found.references
        ],
        "retracted": [key for reference in found.retracted for key in reference.keys],
        "unchecked": found.unchecked,
        "published": [
            {
                "keys": each.keys,
                "title": newer.title,
                "venue": newer.venue,
                "year": newer.year,
                "doi": newer.doi or None,
            }
            for each in found.references
            if (newer := each.published_as)
        ],
        "duplicates": [reference.keys for reference in found.duplicates],
        "missing_keys": found.missing_keys,
        "problems": [{"where": problem.where, "why": problem.why} for problem in found.problems],
        "warnings": found.warnings,
        "trouble": found.trouble or None,
    }


COMMANDS = (check,)
