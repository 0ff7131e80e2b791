"""Papers, numbers and dates as the window words them, and users' text made safe for each kind of widget."""

import html
import re
import textwrap
from collections.abc import Iterable, Sequence
from datetime import date, datetime

from PySide6.QtGui import QKeySequence

from spinshelf_engine.domain.access import has_own_pdf, is_open_access
from spinshelf_engine.domain.lists import Listing
from spinshelf_engine.domain.people import Person
from spinshelf_engine.domain.ranking import Kind, Reason
from spinshelf_engine.domain.records import Paper, Record
from spinshelf_engine.domain.wording import counted, quoted

_RIGHT_TO_LEFT = re.compile("[\u200f\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_FIRST_WITH_DIRECTION = re.compile(r"[^\W\d]|[\u200e\u200f\u2068]")
_UNBROKEN = re.compile(r"[!-~]{28,}")


def title(record: Record) -> str:
    return record.title or record.doi or next(iter(record.ids), "") or "Untitled"


def named(papers: Sequence[Paper]) -> str:
    """One paper by its title, and several by their number."""
    if len(papers) == 1:
        return isolated(quoted(title(papers[0].record), 44))
    return counted(len(papers), "paper")


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def isolated(text: str) -> str:
    """Keeps Arabic or Hebrew from reordering the words and numbers around it."""
    return f"\u2068{text}\u2069" if _RIGHT_TO_LEFT.search(text) else text


def reads_right_to_left(text: str) -> bool:
    first = _FIRST_WITH_DIRECTION.search(text)
    return bool(first and _RIGHT_TO_LEFT.match(first[0]))


def in_direction_of(whole: str, line: str) -> str:
    """A later line of a paragraph keeps the paragraph's direction, whatever word it starts with."""
    if not _RIGHT_TO_LEFT.search(whole):
        return line
    return ("\u200f" if reads_right_to_left(whole) else "\u200e") + line


def in_english(sentence: str) -> str:
    """Keeps a sentence left to right, even if it starts with an Arabic or Hebrew name."""
    return f"\u200e{sentence}" if reads_right_to_left(sentence) else sentence


def joined(parts: Iterable[object], separator: str = " · ") -> str:
    return separator.join(isolated(str(part)) for part in parts if part)


def creators(record: Record) -> str:
    """Family names as a citation gives them: "Heer", "Heer and Boyd" or "Heer et al."."""
    names = [author.family for author in (record.authors or record.editors)[:3]]
    return f"{isolated(names[0])} et al." if len(names) > 2 else joined(names, " and ")


def byline(record: Record) -> str:
    """The year precedes the venue, because it is the end of the line that gets cut."""
    people = record.authors or record.editors
    names = joined((author.family for author in people[:3]), ", ") + (" et al." if len(people) > 3 else "")
    return joined([names, record.year, record.venue])


def described(record: Record) -> str:
    """Enough to tell two records apart."""
    return joined([title(record), creators(record), record.year, record.venue])


def day(moment: str | datetime) -> str:
    """A stored time as "today, 14:05" or "3 Mar 2026"."""
    local = (datetime.fromisoformat(moment) if isinstance(moment, str) else moment).astimezone()
    recent = {0: "today", 1: "yesterday"}.get((date.today() - local.date()).days)
    return f"{recent}, {local:%H:%M}" if recent else f"{local.day} {local:%b %Y}"


def shares(reasons: Sequence[Reason]) -> list[tuple[Reason, float]]:
    """Each reason's part of all that speaks for the paper. What speaks against it has a negative part."""
    total = sum(reason.contribution for reason in reasons if reason.contribution > 0)
    total = total or sum(abs(reason.contribution) for reason in reasons)
    return [(reason, reason.contribution / total) for reason in reasons if reason.contribution]


def telling(reasons: Sequence[Reason]) -> list[Reason]:
    """The paths that speak for a paper, as a colleague would give them.

    What the headline says leads, and then citations and shared authors, which can be checked. Each kind has a turn
    before any has a second.
    """
    paths = [
        each for each in reasons if each.kind is not Kind.ADJUSTMENT and (each.contribution > 0 or each.leads)
    ]
    paths.sort(key=lambda each: (not each.leads, each.kind is not Kind.CITATION, each.path != "same-author"))
    leaders = {each.kind: each for each in reversed(paths)}
    return sorted(paths, key=lambda each: not each.leads and leaders[each.kind] is not each)


def percent(share: float) -> str:
    return "<1%" if abs(share) < 0.005 else f"{share:.0%}".replace("-", "−")


def sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]


def breakable(text: str) -> str:
    """Lets a label wrap a long address or formula, which it would otherwise cut off."""
    return _UNBROKEN.sub(lambda run: "\u200b".join(textwrap.wrap(run[0], 14)), text)


def unmarked(shown: str) -> str:
    """Text from a label, without what `breakable`, `isolated` and Qt put into it."""
    return "\n".join(re.sub("[\u200b\u2068\u2069]", "", shown).splitlines())


def tooltip(*lines: str) -> str:
    """Qt guesses whether a tooltip is markup, so it is always given markup, with the text escaped."""
    return "<qt>" + "<br>".join(html.escape(shortened(line, 600)) for line in lines if line) + "</qt>"


def caption(text: str) -> str:
    """For a button, tab or menu item, where a lone ampersand would mark a shortcut."""
    return text.replace("&", "&&")


def with_keys(text: str, keys: QKeySequence) -> str:
    """A tooltip that names its shortcut as this system writes it."""
    return tooltip(f"{text} ({keys.toString(QKeySequence.SequenceFormat.NativeText)})")


def citations(record: Record) -> str:
    return counted(record.cited_by_count, "citation") if record.cited_by_count else ""


def pdf(record: Record) -> tuple[str, str] | None:
    """An icon and words for a paper that can be opened."""
    if has_own_pdf(record):
        return "file", "PDF"
    return ("unlocked", "Free PDF") if is_open_access(record) else None


def person(who: Person) -> str:
    return f"{who.name} ({counted(who.paper_count, 'paper')})" if who.paper_count else who.name


def tally(found: Listing) -> str:
    owned = sum(paper.in_library for paper in found.papers)
    some = f"{owned:,}" if owned else "none"
    return f"{counted(len(found.papers), 'paper')}, {some} in your library" if found.papers else ""
