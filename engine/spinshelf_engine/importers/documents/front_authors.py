"""The authors under a paper's title, as against the affiliations, addresses and dates around them."""

import re
from collections.abc import Sequence

from spinshelf_engine.domain.records import Author
from spinshelf_engine.domain.text import tidy
from spinshelf_engine.importers.documents.lines import joined
from spinshelf_engine.importers.documents.pdf_text import Line
from spinshelf_engine.parsing.names import PARTICLES, name_from_parts, parse_name

_AFFILIATION = re.compile(
    r"universi|institut|departa?ment|\bdept\b|school|college|laborator|\blabs?\b|cent(?:er|re)\b|faculty|hospital"
    r"|research|academy|division|\binc\b|corporation|\bUSA\b|\bsciences?\b|technolog|museum|\bgroup\b|consortium"
    r"|anonymous|abstract|\b(?:the|of|for)\b",
    re.IGNORECASE,
)
_ASIDE = re.compile(
    r"(?i:\b(?:(?:senior|student|graduate|life) )*(?:member|fellow)\b(?=,| IEEE|$)|^by\b|^authors?:)|\b(?:Dr|Prof)\b\.?"
    r"|\b(?:M\.?D|Ph\.?D|[BM]\.?Sc|MPH|Jr|III?|IV|IEEE)\b(?!\.? ?[A-Z][a-z])\.?|\([^()@]*\)|\[[^\[\]]*\]"
)
_MARKS = re.compile(
    r"(?: ?(?:[^\s,]+@[^\s,]+|(?<! [A-Z]{2})(?<!\d)\d\d?(?!\d)|[^\w\s.,;·•|&'’–—:/()-]|[¹²³⁴-⁹]))+"
)
"""Whatever points from a name to an address: a number, a sign or an e-mail address."""
_BETWEEN = re.compile(r"[,;·•|&–—]|(?<=\*)|\b(?:and|AND|Æ)\b| \.(?: |$)| (?=for the |on behalf )")
"""Springer's older fonts draw a dot for Æ."""
_NAME_WORD = re.compile(r"[^\W\d_]+(?:(?:['’.-]|\.-)[^\W\d_]+)*\.?")
_SMALL_WORD = re.compile(rf"(?:{PARTICLES}|[yie]|['’]t)$|(?:[dl]['’]|[ae]l-)")
_SPACED_OUT = re.compile(r"\b(?:[A-Z]{1,2} ){2,}[A-Z]{1,3}\b")
_DEGREES = re.compile(r"(?:[A-Z][a-z.]{0,4}[A-Z][\w./-]{0,6}+ ?)+\*?")


def names_on(cells: str) -> list[str]:
    """The names on a line that holds nothing else, or that goes on with an affiliation."""
    parts = _parts(cells)
    first = parts[0] if parts else ""
    is_in_capitals = first.isupper()
    parts[1:] = [
        part for part in parts[1:] if (is_in_capitals and " " in part) or not _DEGREES.fullmatch(part)
    ]
    parts = [part for part in parts if len(part) > 2]
    end = next((place for place, part in enumerate(parts) if _AFFILIATION.search(part)), None)
    # In "Ann Ash, Fen Systems, Inc." only a mark or an "and" would tell a second author from the firm.
    if end and first.endswith("*"):
        parts = [part for part in parts[:end] if "*" in part]
    elif end:
        parts = parts[: end if parts[end][0].islower() else 1 + (f"{first} and " in cells)]
    names = [part for part in parts if _is_name(part)]
    # The line may break off inside its last name.
    needed = 0.7 * (len(parts) - (first.endswith("*") and "".join(parts[-1:]).isalpha()))
    is_list = len(names) >= needed and sum(" " in name for name in names) > (first == "*")
    return [name.rstrip("*") for name in names] if is_list else []


def authors(lines: Sequence[Line]) -> tuple[Author, ...]:
    """`lines` begin with the first author's. The others are in its size, and never inside an address."""
    runs, is_named = [lines[0].cells], True
    for above, line, below in zip(lines, lines[1:], [*lines[2:], lines[0]], strict=False):
        is_alike = abs(line.size - lines[0].size) < 0.4
        if is_named and is_alike and 0 < line.gap < 2.6 and _wraps(runs[-1], line.cells):
            runs[-1] = joined([runs[-1], line.cells])
            continue
        if not 0 < line.gap < 1.6 or abs(line.size - above.size) > 0.4:
            may_be_names = True
        elif is_named:
            may_be_names = not _is_a_place(line.cells, runs[-1], below)
        else:
            may_be_names = "@" in above.text or above.text.lower() == "and"
        if is_named := may_be_names and is_alike and bool(names_on(line.cells)):
            runs.append(line.cells)
    names = [name for run in dict.fromkeys(runs) for name in names_on(run)]
    # "Orlow P, Tessaly MK" puts family names first, but among full names "Wenlu E" does not.
    are_inverted = all(re.search(r"[a-z]\S* [A-Z.]{1,4}$", name) for name in names)
    return tuple(_author(name.title() if name.isupper() else name, are_inverted) for name in names)


def _is_a_place(cells: str, run: str, below: Line) -> bool:
    """Whether a line right under a run of names is their affiliation, as "Carnegie Mellon" may be."""
    parts, before = _parts(cells), _parts(run)
    is_announced = run.endswith(("&", " and")) or cells.startswith("and ")
    if is_announced or "*" in "".join(parts) or _AFFILIATION.search(cells):
        return False
    if len(before) > 1:
        is_finished = before[-1].endswith("*") and not run.endswith(",")
        return bool(_AFFILIATION.search(run)) or (is_finished and len(parts) < 2)
    # An address needs an institution above it.
    has_address = re.search(r"@|\d{3}", below.text) and not _AFFILIATION.search(below.text)
    return bool((has_address and 0 < below.gap < 1.6) or re.match(r"[A-Z]{2,4} [A-Z][a-z]", cells))


def _parts(cells: str) -> list[str]:
    """Each ends in "*" if it was marked."""
    text = _SPACED_OUT.sub(lambda letters: letters[0].replace(" ", ""), _ASIDE.sub("", cells))
    text = _MARKS.sub("*", re.sub(r"(?<=\b[A-Z]\.)(?: \| |(?=[^\W\d]{2}))", " ", text))
    text = re.sub(r"[ |,]+\*", "*", text)
    # A gap parts two names only if each has several words.
    if re.search(r"(?:^|\| )[\w.]+ \|", text.replace("| and |", "|")):
        text = text.replace("|", "")
    return list(filter(None, map(tidy, _BETWEEN.split(text))))


def _is_name(part: str) -> bool:
    words = [word for word in part.rstrip("*").split() if not _SMALL_WORD.match(word)]
    return (
        (" " in part or "*" in part)
        and 0 < len(words) <= 6
        and all(_NAME_WORD.fullmatch(word) and not word[0].islower() for word in words)
        and not _AFFILIATION.search(part)
    )


def _wraps(run: str, cells: str) -> bool:
    """Whether the break between two lines falls inside a name."""
    before, after, whole = _parts(run), _parts(cells), _parts(joined([run, cells]))
    if (
        len(before) < 2
        or not len(before) <= len(whole) < len(before) + len(after)
        or _AFFILIATION.search(run)
    ):
        return False
    are_whole = _is_name(before[-1]) and _is_name(after[0]) and not run.endswith((".", "-"))
    is_last = f"and {before[-1]}" in run and _is_name(before[-1]) and "*" not in after[0]
    return not is_last and (not are_whole or "*" in before[-2]) and _is_name(whole[len(before) - 1])


def _author(name: str, is_inverted: bool) -> Author:
    given, _, last = name.rpartition(" ")
    is_short_family = len(last) < 4 and last.isupper() and not is_inverted
    return name_from_parts(last, given) if is_short_family else parse_name(name)
