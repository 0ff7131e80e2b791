"""Commands for reviews. They are made by `topic add --screen`, and screened with `recommend` and `rate`."""

from collections.abc import Iterator
from pathlib import Path

import click

from spinshelf_engine import ops
from spinshelf_engine.cli.common import ANY_PATH, answer, json_option, open_profile, say
from spinshelf_engine.cli.shapes import paper_json, paper_line, report_lines
from spinshelf_engine.domain.reviews import Counts
from spinshelf_engine.domain.topics import Topic
from spinshelf_engine.domain.user_data import Rating
from spinshelf_engine.domain.wording import counted, flow, part_of, whether_to_stop

_PILES = {"included": Rating.KEEP, "maybe": Rating.LATER, "excluded": Rating.DISMISS}


@click.command()
@click.argument("name")
@click.option("--add", "results", metavar="FILE", type=ANY_PATH, multiple=True, help="Take this search too.")
@click.option("--criteria", metavar="TEXT", help="Set what should be included.")
@click.option("--apart", metavar="ID ID", nargs=2, help="Say that two doubtful duplicates are two studies.")
@click.option(
    "--show", type=click.Choice([*_PILES, "doubtful"]), help="List a pile, or the doubtful duplicates."
)
@json_option
def review(
    name: str,
    results: tuple[Path, ...],
    criteria: str | None,
    apart: tuple[str, str] | None,
    show: str | None,
) -> None:
    """Print a review's counts for PRISMA, and whether you may stop."""
    profile = open_profile()
    topic = ops.topics.find_topic(profile, name)
    for report in ops.screening.add_searches(profile, topic, results) if results else ():
        say("\n".join([*report_lines(report), *report.warnings]), err=True)
    if criteria is not None:
        ops.screening.set_protocol(profile, topic, criteria=criteria)
    if apart:
        ops.screening.tell_apart(profile, topic, *apart)
    counts = ops.screening.counts(profile, topic)
    if show == "doubtful":
        _print_doubts(ops.screening.doubts(profile, topic))
    elif show:
        _print_pile(profile, topic, _PILES[show])
    else:
        _print_counts(profile, topic, counts)


def _print_counts(profile: ops.Profile, topic: Topic, counts: Counts) -> None:
    criteria, doubtful = (
        ops.screening.protocol(profile, topic).criteria,
        len(ops.screening.doubts(profile, topic)),
    )
    numbers = (
        "identified",
        "duplicates",
        "screened",
        "included",
        "maybe",
        "excluded",
        "left",
        "reasons",
        "files",
    )
    document = {name: getattr(counts, name) for name in numbers} | {
        "doubtful": doubtful,
        "criteria": criteria,
        "stop": {"p": counts.stop_p, "reached": counts.may_stop},
    }
    lines = [f"{number:>7,}  {'  ' * depth}{label}" for depth, label, number in flow(counts)]
    lines = [*([criteria, ""] if criteria else []), *lines, "", whether_to_stop(counts)]
    answer(document, lines, doubts_remark(doubtful))


def doubts_remark(doubtful: int) -> str:
    if not doubtful:
        return ""
    return f"{counted(doubtful, 'pair')} may be duplicates. See: spinshelf review NAME --show doubtful"


def _print_pile(profile: ops.Profile, topic: Topic, rating: Rating) -> None:
    pile = ops.screening.pile(profile, topic, rating)
    reasons = [(paper, made.reason if rating is Rating.DISMISS else "") for paper, made in pile]
    answer(
        [paper_json(paper) | {"reason": reason or None} for paper, reason in reasons],
        (paper_line(paper) + (f": {reason}" if reason else "") for paper, reason in reasons),
        "" if pile else "That pile is empty.",
    )


def _print_doubts(doubts: list[ops.screening.Doubt]) -> None:
    answer(
        [{"papers": list(map(paper_json, doubt.papers)), "parts": doubt.parts} for doubt in doubts],
        (line for doubt in doubts for line in _doubt_lines(doubt)),
        "For one study: spinshelf merge ID ID. For two: spinshelf review NAME --apart ID ID"
        if doubts
        else "No pair is in doubt.",
    )


def _doubt_lines(doubt: ops.screening.Doubt) -> Iterator[str]:
    yield from map(paper_line, doubt.papers)
    for part, agreement in doubt.parts.items():
        if agreement != "agree" and any(values := [part_of(paper.record, part) for paper in doubt.papers]):
            yield f"    {part} ({agreement}): {' | '.join(value or '-' for value in values)}"
    yield ""


COMMANDS = (review,)
