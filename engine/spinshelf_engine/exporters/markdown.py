"""The user's notes as Markdown that pandoc, Quarto and Obsidian read alike."""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import quote

from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.text import tidy
from spinshelf_engine.exporters.reference import link

_MARKUP = re.compile(
    r"[\\`*_\[\]<>#$~^|{}]|&(?=#?\w+;)|(?<![^\W_])@|(?<=-)-|(?<=%)%|(?<==)="
    # What would begin a list, a rule or a definition.
    r"|^[-+=:(]"
)
_NUMBERED = re.compile(r"^(\d+|[a-zA-Z]|[ivxlcdm]+|[IVXLCDM]+)([.)])(?=\s|$)")
_BARE_KEY = re.compile(r"\w+(?:[:.+/&?-]\w+)*")
_MOST_NAMES = 6


class Noted(NamedTuple):
    record: Record
    """With its citation key."""
    tags: tuple[str, ...] = ()
    note: str = ""
    reason: str = ""
    """Why it was recommended."""


def write(title: str, papers: Sequence[Noted]) -> str:
    # Without these, pandoc warns of a page with no title, and runs the bibliography on from the last note.
    front = _front_matter({"pagetitle": _line(title), "reference-section-title": "References"})
    return "\n".join([front, f"# {_line(title)}\n", *(_section(paper, "##") for paper in papers)])


def write_each(papers: Sequence[Noted]) -> dict[str, str]:
    """A page with front matter for each paper, by the name of its file."""
    return {
        _file_name(paper.record.key): f"{_front_matter(_fields(paper))}\n{_section(paper, '#')}"
        for paper in papers
    }


def _file_name(key: str) -> str:
    return "@" + re.sub(r"[^\w.+-]", lambda sign: quote(sign[0], safe=""), key) + ".md"


def _section(paper: Noted, level: str) -> str:
    record = paper.record
    people = [person.name for person in record.authors or record.editors]
    names = ", ".join(people[:_MOST_NAMES]) + (" et al." if len(people) > _MOST_NAMES else "")
    source = " · ".join(filter(None, [names, record.venue, str(record.year or "")]))
    address = quote(link(record), safe="%/:?#&=+~@!$,;()*'")
    cited = record.key if _BARE_KEY.fullmatch(record.key) else f"{{{record.key}}}"
    facts = [
        " · ".join(filter(None, [f"[@{cited}]", _line(source), address and f"<{address}>"])),
        f"**Tags:** {_line(', '.join(paper.tags))}" if paper.tags else "",
        f"**Why it was recommended:** {_line(paper.reason)}" if paper.reason else "",
    ]
    heading = f"{level} {_line(record.title or record.key)}"
    return (
        "\n\n".join(filter(None, [heading, "  \n".join(filter(None, facts)), _paragraphs(paper.note)])) + "\n"
    )


def _fields(paper: Noted) -> dict[str, object]:
    record = paper.record
    return {
        # Pandoc reads these texts as Markdown too.
        "title": _line(record.title),
        "authors": [_line(person.name) for person in record.authors],
        "year": record.year,
        "venue": _line(record.venue),
        "doi": record.doi,
        "citekey": record.key,
        # Obsidian takes no other signs in a tag.
        "tags": [name for tag in paper.tags if (name := re.sub(r"[^\w/-]+", "-", tag).strip("-"))],
    }


def _front_matter(fields: dict[str, object]) -> str:
    lines = [f"{name}: {json.dumps(value, ensure_ascii=False)}\n" for name, value in fields.items() if value]
    return f"---\n{''.join(lines)}---\n"


def _paragraphs(text: str) -> str:
    """With the line breaks that it has. Spaces that begin a line would make it code."""

    def indented(line: str) -> str:
        return "\xa0" * (len(line) - len(line.lstrip())) + _line(line)

    return "\n\n".join("  \n".join(map(indented, each.splitlines())) for each in re.split(r"\n\s*\n", text))


def _line(text: str) -> str:
    return _NUMBERED.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", tidy(text)))
