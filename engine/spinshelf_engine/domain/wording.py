"""Phrases that the window, the command line and the reasons all use."""

import re
from collections.abc import Sequence

from spinshelf_engine.domain.people import Publications
from spinshelf_engine.domain.records import Caution, Record
from spinshelf_engine.domain.reviews import RECALL_PERCENT, SIGNIFICANCE, Counts
from spinshelf_engine.domain.user_data import Rating

RATED = {
    Rating.KEEP: "Kept",
    Rating.LATER: "Saved for later",
    Rating.DISMISS: "Dismissed",
    Rating.KNOWN: "Marked as known",
    None: "Rating cleared",
}
SCREENED = {
    Rating.KEEP: "Included",
    Rating.LATER: "Maybe",
    Rating.DISMISS: "Excluded",
    None: "Decision cleared",
}

CAUTIONS = {
    Caution.UNPUBLISHED: "a draft, or otherwise unpublished",
    Caution.REMARK: "has a note or a status",
    Caution.PDF: "read from a PDF",
    Caution.KIND: "not an article, paper or book",
    Caution.NO_PROOF: "no proof that it is published",
    Caution.OLD_IMPORT: "not read since the upgrade",
    Caution.HELD: "held back by you",
}

_NAMED_AUTHORS = 3
_LOOSE_END = re.compile(
    r"(?:[,:;.]| (?:[-–—]|an?|and|by|for|from|in|of|on|the|to|using|via|with)(?!\w))+$", re.IGNORECASE
)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def listed(items: Sequence[str]) -> str:
    """As in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def only_a_part(capped: Sequence[str]) -> str:
    """For the lists at whose cap a fetch stopped."""
    return f"There was more than one fetch takes, so this is only a part of {listed(capped)}."


def quoted(text: str, limit: int = 70) -> str:
    """In quotation marks, and cut between words if it is long."""
    if len(text) > limit:
        text = _LOOSE_END.sub("", text[:limit].rpartition(" ")[0] or text[:limit]) + "…"
    return f"“{text}”"


def byline(record: Record) -> str:
    """Authors, venue and year on one line."""
    people = record.authors or record.editors
    names = ", ".join(person.family for person in people[:_NAMED_AUTHORS])
    if len(people) > _NAMED_AUTHORS:
        names += " et al."
    return " · ".join(str(part) for part in (names, record.venue, record.year) if part)


def part_of(record: Record, part: str) -> str:
    """One of the parts in which two records are compared."""
    if part == "authors":
        return ", ".join(author.name for author in record.authors)
    return str(getattr(record, part) or "")


def flow(counts: Counts) -> list[tuple[int, str, int]]:
    """PRISMA's lines, each as its depth, its label and its number."""
    reasons = counts.reasons | {"No reason given": counts.excluded - sum(counts.reasons.values())}
    unread = {file: f" (and {file.unreadable:,} unreadable)" for file in counts.files if file.unreadable}
    return [
        (0, "Records identified", counts.identified),
        *((1, file.name + unread.get(file, ""), file.records) for file in counts.files),
        (0, "Duplicates removed", counts.duplicates),
        (0, "Screened", counts.screened),
        (1, "Included", counts.included),
        (1, "Maybe", counts.maybe),
        (1, "Excluded", counts.excluded),
        *((2, reason, number) for reason, number in reasons.items() if number and counts.reasons),
        (0, "Not screened", counts.left),
    ]


def whether_to_stop(counts: Counts) -> str:
    if not counts.left:
        return "Every record has been screened."
    # Rounded down, so that a p that passes never reads as 0.050.
    p = "p < 0.001" if counts.stop_p < 0.001 else f"p = {int(counts.stop_p * 1000) / 1000:.3f}"
    if counts.may_stop:
        return (
            f"You may stop: you have very likely found {RECALL_PERCENT}% of the relevant records ({p}), assuming"
            " that you screened in the order offered, and that it is no worse than a random one."
        )
    return (
        f"Keep going: your decisions do not yet show that you have found {RECALL_PERCENT}% of the relevant"
        f" records ({p}, and stopping needs less than {SIGNIFICANCE})."
    )


def you_are(own: Publications) -> str:
    if own.person is None:
        return "Spinshelf does not know who you are. Tell it your name or ORCID."
    said = f"You are {own.person.name}, with {counted(len(own.papers), 'publication')} here."
    if own.started_with is not None:
        said += f" Your library starts from these and {counted(own.started_with, 'paper')} that they cite."
    return f"{said} {own.trouble}".strip()
