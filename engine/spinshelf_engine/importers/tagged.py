"""Files of tagged lines, such as RIS and PubMed's, cut into records."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from spinshelf_engine.importers.source import STAGE, Source

_TYPESET_DASH = re.compile(r"^([A-Z][A-Z\d][A-Z ]{2})[–—]", re.MULTILINE)


@dataclass
class Tagged:
    where: str
    lines: list[tuple[str, list[str]]] = field(default_factory=list)
    """Each tag, with its text and the lines that continue it."""
    is_last: bool = False

    def has(self, tag: str) -> bool:
        return any(name == tag for name, _ in self.lines)


def records(source: Source, tag_line: re.Pattern[str], start: str, end: str = "") -> Iterator[Tagged]:
    """A record runs from one start tag to its end tag, or to the next start if that is missing."""
    # A word processor leaves no-break spaces and dashes after the tags.
    lines = _TYPESET_DASH.sub(r"\1-", source.text().replace("\xa0", " ")).split("\n")
    record, is_open = None, False
    for number, line in enumerate(lines, 1):
        found = tag_line.match(line)
        tag = found[1].upper() if found else ""
        if tag == start:
            if record:
                source.progress(STAGE, number, len(lines))
                yield record
            record, is_open = Tagged(f"line {number}"), True
        if not record or not is_open:
            continue
        if found:
            record.lines.append((tag, [line[found.end() :].strip()]))
            is_open = tag != end
        elif line.strip():
            record.lines[-1][1].append(line.strip())
    if record:
        record.is_last = True
        yield record
