"""A typed or pasted list of references: where each one begins, whether or not it is numbered or wrapped."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from msgspec.structs import replace

from spinshelf_engine.domain.identifiers import parse_doi
from spinshelf_engine.domain.records import Problem, Record
from spinshelf_engine.domain.text import tidy
from spinshelf_engine.importers import fields, limits
from spinshelf_engine.importers.documents import citation, layout
from spinshelf_engine.importers.documents.layout import Row
from spinshelf_engine.importers.documents.lines import joined
from spinshelf_engine.importers.source import STAGE, Entry, InputFile

HEADING = re.compile(
    r"[\W\d]{0,8}(?:[IVX]+\. )?(?:(?:list of |selected |cited )?(?:references?|bibliography)(?: list"
    r"| cited| and notes)?"
    r"|(?:works|literature|sources) cited|literatur(?:verzeichnis)?|bibliogra(?:phie|f[ií]a|fie)"
    r"|r[ée]f[ée]rences(?: bibliographiques)?|refer[eê]ncias|参考文献)\W{0,4}",
    re.IGNORECASE,
)
_AFTER_THE_LIST = re.compile(
    r"[\W\d]{0,8}(?:[A-Z]\.? )?(?:(?:appendix|appendices|supplement\w+|supporting information|acknowledge?ments?"
    r"|publisher.s note|author contributions|figure (?:legends|captions))\b.{0,60}|cite this article as.*"
    r"|tables|figures|(?:table|fig\.|figure) \w?1\b.*)",
    re.IGNORECASE,
)
_LABEL = re.compile(
    r"(?:\[(?P<bracketed>\d{1,4})\]\.?|\((?P<round>\d{1,3})\)(?= [^\W\d])"
    r"|(?P<plain>\d{1,4})(?:[.)](?!\d)|:(?= [^\W\d])|(?= \D))"
    r"|\[[^\W\d][\w+ ]{0,12}\d\d[a-z]?\]|[•·▪◦*–-](?= ))\s*"
)
_LETTERED = re.compile(r"(?:^|[;.] )\(?[a-z]\) ")
"""Chemistry lists several works under one number."""
_SAME_AUTHORS = re.compile(r"(?:[—–_-]{3,}|—+)(?=[.,] | \()")
_CLOSED = re.compile(r"(?:[.)\]]|\b[a-z]?\d+|(?:https?://|doi:|10\.\d{4})\S+)$")
_CELLS = re.compile(r"\t[^\t]*+\t|\",\"|[,;][^\s\d][^,;]*+[,;]\S")
"""The sign of a table's row."""
_CAPTION = re.compile(r"(?i:fig\.?|figure|table) ?\d")
_LINES_TO_JUDGE = 300
_WIDEST_WRAP = 200


class _Line(NamedTuple):
    number: int
    text: str
    is_indented: bool
    follows_a_gap: bool


class Listed(NamedTuple):
    label: str
    """Its number or key, as in "12" or "AB09"; or ""."""
    text: str
    entry: Entry


def is_list(opening: str) -> bool:
    lines = opening.split("\n")
    rows = sum(bool(_CELLS.search(line.strip())) for line in lines[:20])
    return 2 * rows <= sum(map(bool, lines[:20])) and _is_a_list(_lines(_within_section(lines)))


def _is_a_list(lines: list[_Line]) -> bool:
    """Whether a third of the first parts are references, and some say more than an identifier."""
    found = list(islice(_entries(lines[:_LINES_TO_JUDGE], ""), 40))
    described = sum(isinstance(entry, Record) and bool(entry.authors or entry.editors) for entry in found)
    readable = sum(isinstance(entry, Record) for entry in found)
    return described > 0 and 3 * readable >= len(found)


def read_list(source: InputFile) -> Iterator[Entry]:
    lines = source.text().split("\n")
    for done, entry in enumerate(_entries(_lines(_within_section(lines)), "line")):
        source.progress(STAGE, done, len(lines))
        yield entry


def bibliography_in(lines: list[str], unit: str) -> list[Entry]:
    """The references under a heading such as "References", or in lines that hold little else; or none."""
    section = _lines(_within_section(lines))
    return list(_entries(section, unit)) if _is_a_list(section) else []


def in_pages(rows: list[Row]) -> tuple[list[Listed], list[Row]]:
    """A PDF's references, and its other rows. There may be several lists, as for chapters or methods."""
    works: list[Listed] = []
    taken: set[int] = set()
    captions = {row for block in layout.blocks_of(rows) if _CAPTION.match(block[0].text) for row in block}

    def take(start: int, *, is_headed: bool) -> None:
        found = [] if start in taken else _list_at(rows, start, captions, is_headed=is_headed)
        places = {line.number for _, group in found for line in group}
        if places.isdisjoint(taken):
            works.extend(work for work, _ in found)
            taken.update(places)

    for place, row in enumerate(rows[:-1]):
        if len(row.text) < 40 and HEADING.fullmatch(row.text):
            take(place + 1, is_headed=True)
    for place, row in enumerate(rows):
        if row.text[0] in "[(¹123456789" and _number(_level(row)) == len(works) + 1:
            take(place, is_headed=False)
    return works, [row for place, row in enumerate(rows) if place not in taken]


def _list_at(
    rows: list[Row], start: int, captions: set[Row], *, is_headed: bool
) -> list[tuple[Listed, list[_Line]]]:
    """The list that begins at this row, if one does. It is in one size, and ends with its last reference."""
    opening = " ".join(map(_level, rows[start : start + 6]))
    if not is_headed and not (
        citation.begins_a_reference(_LETTERED.sub("", _unlabelled(opening))) and citation.is_dated(opening)
    ):
        return []
    size = sorted(rows[start : start + 3], key=lambda row: len(row.text))[-1]
    places: list[int] = []
    for place in range(start, len(rows)):
        row = rows[place]
        if row in captions:
            continue
        if row.page > rows[places[-1] if places else start].page + 1 or _AFTER_THE_LIST.fullmatch(row.text):
            if layout.is_same_size(size, row) or row.size > size.size:
                break
        elif layout.is_same_size(size, row) and not HEADING.fullmatch(row.text):
            places.append(place)
    lines = _placed_lines(rows, places)
    groups = _by_number(lines) or _by_indent(lines) or _by_space(rows, lines) or _groups(lines)
    found: list[tuple[Listed, list[_Line]]] = []
    sound = 0
    for work, group in _listed(groups, "line"):
        found.append((work, group))
        if isinstance(work.entry, Record) and (work.entry.year or work.entry.doi):
            sound = len(found)
        elif len(found) > sound + (30 if work.label and is_headed else 8 if sound else 3):
            break
    while sound and sound < len(found) and found[sound][0].label:
        sound += 1
    readable = sum(isinstance(work.entry, Record) for work, _ in found[:sound])
    return found[:sound] if 3 * readable >= sound and (is_headed or readable > 2) else []


def _placed_lines(rows: list[Row], places: list[int]) -> list[_Line]:
    margins = defaultdict(set)
    for place in places:
        margins[rows[place].page].add(round(rows[place].left))
    lines = []
    for before, place in pairwise([*places[:1], *places]):
        above, row = rows[before], rows[place]
        is_indented = any(0.5 < (row.left - left) / row.size < 5 for left in margins[row.page])
        gap = above.page == row.page and above.height - row.height > 2.8 * row.size
        lines.append(_Line(place, _level(row), is_indented, gap))
    return lines


def _level(row: Row) -> str:
    """Some journals raise a reference's number, and set no space after it."""
    label, text = re.split(r"(?![⁰¹²³⁴-⁹\d])", row.text, maxsplit=1)
    return f"{label.translate(layout.LOWERED)}{' ' * bool(label and text[:1].isupper())}{text}"


def _by_number(lines: list[_Line]) -> list[list[_Line]]:
    """The lines of each reference, where numbers count them. Rows that stand apart belong to none."""
    numbers = [_number(line.text) * ((line.text[0] == "[") == (lines[0].text[0] == "[")) for line in lines]
    if not numbers or not (numbers[0] == 1 or (numbers[0] and numbers[0] + 1 in numbers[:20])):
        return []
    groups: list[list[_Line]] = []
    count, is_open = numbers[0] - 1, False
    for place, (line, number) in enumerate(zip(lines, numbers, strict=True)):
        # A volume or a page may stand at the start of a line too.
        rivals = [
            ahead for ahead in range(place + 1, min(place + 8, len(lines))) if numbers[ahead] == count + 1
        ]
        if number == count + 1:
            is_new = not rivals or _begins(lines, place) or not _begins(lines, rivals[0])
        else:
            is_new = count < number < count + 60 and not rivals and _begins(lines, place)
        if is_new:
            groups.append([line])
            count, is_open = number, True
        elif is_open := is_open and not line.follows_a_gap and len(groups[-1]) < limits.REFERENCE_LINES:
            groups[-1].append(line)
    return groups


def _by_indent(lines: list[_Line]) -> list[list[_Line]]:
    """The lines of each reference, where all but the first are indented, or only the first."""
    opening = [line.is_indented for line in lines[:30]]
    if not 0.15 * len(opening) < sum(opening) < 0.9 * len(opening):
        return []
    groups: list[list[_Line]] = []
    for line in lines:
        if line.is_indented == lines[0].is_indented or line.follows_a_gap:
            groups.append([])
        groups[-1].append(line)
    return groups


def _by_space(rows: list[Row], lines: list[_Line]) -> list[list[_Line]]:
    """The lines of each reference, where a little space parts them."""
    steps = [rows[above.number].height - rows[line.number].height for above, line in pairwise(lines)]
    within = sorted(step for step in steps if step > 0) or [0]
    wide = 1.15 * within[len(within) // 4]
    if 8 * sum(step > wide for step in steps) < len(lines):
        return []
    groups = [lines[:1]]
    for place, step in enumerate(steps, 1):
        if step > wide or (
            step < 0
            and _begins(lines, place)
            and citation.is_dated(joined([each.text for each in groups[-1]]))
        ):
            groups.append([])
        groups[-1].append(lines[place])
    return groups if lines else []


def _number(text: str) -> int:
    label = _LABEL.match(text)
    return int(label["bracketed"] or label["round"] or label["plain"] or 0) if label else 0


def entry_of(text: str, where: str, key: str = "") -> Entry:
    if record := citation.parse(text):
        return fields.finished(replace(record, key=key), where)
    shown = text if len(text) <= 80 else f"{text[:79]}…"
    return Problem(where, f"It was not understood as a reference: “{shown}”", key)


def _within_section(lines: list[str]) -> Iterable[tuple[int, str]]:
    numbered = list(enumerate(lines, 1))
    headings = [place for place, line in enumerate(lines) if HEADING.fullmatch(line.strip())]
    # A table of contents has the heading too, with no reference after it.
    start = next((place for place in headings if _is_followed_by_a_reference(lines, place)), None)
    if start is None:
        return numbered
    before = _entries(_lines(numbered[max(0, start - 12) : start]), "")
    if sum(isinstance(entry, Record) and bool(entry.title and entry.kind) for entry in before) > 1:
        return numbered
    section, is_open = [], True
    for number, line in numbered[start:]:
        is_open = bool(HEADING.fullmatch(line.strip())) or (
            is_open and not _AFTER_THE_LIST.fullmatch(line.strip())
        )
        if is_open:
            section.append((number, line))
    return section


def _is_followed_by_a_reference(lines: list[str], place: int) -> bool:
    following = _lines(enumerate(lines[place + 1 : place + 16]))
    return any(isinstance(entry, Record) for entry in islice(_entries(following, ""), 3))


def _lines(numbered: Iterable[tuple[int, str]]) -> list[_Line]:
    lines, gap = [], False
    for number, raw in numbered:
        text = tidy(raw)
        is_page_number = text.isdigit() and len(text) < 4
        if re.search(r"\w", text) and not HEADING.fullmatch(text) and not is_page_number:
            # Some viewers copy a whole list as one line.
            parts = re.split(r"(?<=[.\d] )(?=\[\d+\] [^\W\d])", text) if text.startswith("[") else [text]
            lines += [
                _Line(number, part.strip()[: limits.REFERENCE_CHARACTERS + 1], raw[0].isspace(), gap)
                for part in parts
            ]
        gap = not text
    return lines


def _entries(lines: list[_Line], unit: str) -> Iterator[Entry]:
    return (work.entry for work, _ in _listed(_groups(lines), unit))


def _listed(groups: Iterable[list[_Line]], unit: str) -> Iterator[tuple[Listed, list[_Line]]]:
    earlier = Record()
    for group in groups:
        whole = joined([line.text for line in group])
        rest = _unlabelled(whole)
        label = re.sub(r"[^\w+]", "", whole[: len(whole) - len(rest)])
        for text in _LETTERED.split(rest)[1:] if _LETTERED.match(rest) else [rest]:
            ditto = _SAME_AUTHORS.match(text)
            entry = entry_of(f"Same, A.{text[ditto.end() :]}" if ditto else text, f"{unit} {group[0].number}")
            if isinstance(entry, Record):
                earlier = entry = replace(entry, authors=earlier.authors) if ditto else entry
            yield Listed(label, text, entry), group


def _unlabelled(text: str) -> str:
    label = _LABEL.match(text)
    return text[label.end() :] if label else text


def _begins(lines: list[_Line], place: int) -> bool:
    text = lines[place].text
    if place + 1 < len(lines) and not _CLOSED.search(text):
        text = f"{text} {lines[place + 1].text}"
    return bool(_SAME_AUTHORS.match(text)) or citation.begins_a_reference(
        _LETTERED.sub("", _unlabelled(text)[:600])
    )


def _groups(lines: list[_Line]) -> Iterator[list[_Line]]:
    """The lines of each reference."""
    width = _wrapping_width(lines[:_LINES_TO_JUDGE])
    is_numbered = any(
        _LABEL.match(line.text) and _begins(lines, place) for place, line in enumerate(lines[:4])
    )
    group: list[_Line] = []
    count = 0
    for place, line in enumerate(lines):
        label = _LABEL.match(line.text)
        number = _number(line.text)
        if (
            not group
            or len(group) >= limits.REFERENCE_LINES
            or (label and is_numbered and (not number or label["bracketed"] or number == count + 1))
            or (label and is_numbered and _CLOSED.search(group[-1].text) and _begins(lines, place))
        ):
            is_new = True
        else:
            is_new = _starts_anew(
                group, lines, place, width, is_numbered and bool(_LABEL.match(group[0].text))
            )
        if is_new:
            if group:
                yield group
            group, count = [], number or count
        group.append(line)
    if group:
        yield group


def _wrapping_width(lines: list[_Line]) -> int:
    """0 if each reference has one line."""
    width = max((len(line.text) for line in lines), default=0)
    broken = sum(
        not _CLOSED.search(line.text) and len(line.text) > width / 2 and not _begins(lines, place)
        for place, (line, _) in enumerate(pairwise(lines), 1)
    )
    return width if width <= _WIDEST_WRAP and broken * 8 >= len(lines) else 0


def _starts_anew(group: list[_Line], lines: list[_Line], place: int, width: int, has_label: bool) -> bool:
    line, last = lines[place], group[-1].text
    so_far = " ".join(each.text for each in group)
    if _LABEL.fullmatch(so_far) or (width and citation.awaits_a_title(_unlabelled(so_far))):
        return False
    if citation.is_only_links(line.text):
        is_another = parse_doi(line.text) and (
            parse_doi(so_far) or (not width and line.text.startswith("10.") and last.endswith("."))
        )
        return bool(is_another) or line.follows_a_gap or citation.is_only_links(so_far)
    begins, is_closed = _begins(lines, place), bool(_CLOSED.search(last))
    if not begins and citation.is_a_status(line.text):
        return False
    if not has_label and not _begins(lines, place - len(group)):
        # What came before is no reference, or one in a form that only its DOI explains.
        return not width or begins or is_closed
    if line.is_indented and not group[0].is_indented and (width or not begins):
        return False
    if not citation.is_dated(so_far):
        return (
            begins and is_closed and (line.follows_a_gap or not width) and not re.search(r"\b[A-Z]\.$", last)
        )
    is_full = bool(width) and len(last) + len(line.text.partition(" ")[0]) >= 0.8 * width
    if has_label and last[-1].isdigit() and re.match(r"[\w -]{0,12};\d", line.text):
        # The margin fell between the year and "Mar;12(3):1-9".
        return False
    if has_label or not begins:
        return is_closed and not is_full
    if (is_full or not is_closed) and not parse_doi(last):
        following = " ".join(each.text for each in lines[place : place + 8])
        return citation.opens_a_whole_reference(following, surely=is_full and not is_closed)
    return True
