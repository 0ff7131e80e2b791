"""New papers by topic, as HTML, Markdown or Atom. Papers' text is escaped for each."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from html import escape
from urllib.parse import quote
from uuid import NAMESPACE_URL, uuid5
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from spinshelf_engine.domain.identifiers import doi_link
from spinshelf_engine.domain.ranking import Recommendation
from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.wording import byline

Sections = Mapping[str, Sequence[Recommendation]]

_TITLE = "New papers from Spinshelf"
_UNTITLED_SECTION = "For your library"
_MARKDOWN_MARK = re.compile(r"[\\`*_\[\]|#$~]|^[-+]|(?<=^\d)[.)]")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_STYLE = (
    ":root{color-scheme:light dark}body{font:16px/1.45 system-ui,sans-serif;max-width:46em;margin:2em auto;"
    "padding:0 1em}h3{font-size:1em;margin:1.4em 0 0}p,ul{margin:.2em 0}p{opacity:.75}"
)


def write(sections: Sections, note: str, format: str) -> str:
    """`note` says why there are no papers, if so."""
    return _NOT_IN_XML.sub("", "\n".join(_WRITERS[format](sections, note))) + "\n"


def _link(record: Record) -> str:
    links = (record.doi and doi_link(record.doi), record.open_access_url, record.url)
    link = next((link for link in links if link.startswith(("https://", "http://"))), "")
    return quote(link, safe="/:?#@&=+%,;")


def _reasons(item: Recommendation) -> list[str]:
    return [f"{reason.label.capitalize()}: {reason.text}" for reason in item.reasons if reason.evidence][:2]


def _html(sections: Sections, note: str) -> Iterator[str]:
    yield f'<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n<title>{_TITLE}</title>'
    yield f"<style>{_STYLE}</style>\n</head>\n<body>\n<h1>{_TITLE}</h1>"
    if note:
        yield f"<p>{escape(note)}</p>"
    for topic, items in sections.items():
        yield f"<h2>{escape(topic or _UNTITLED_SECTION)}</h2>"
        for item in items:
            record = item.paper.record
            title, link = escape(record.title), _link(record)
            yield (
                f'<h3 dir="auto"><a href="{escape(link)}">{title}</a></h3>'
                if link
                else f'<h3 dir="auto">{title}</h3>'
            )
            yield f"<p>{escape(byline(record))}</p>"
            yield f"<ul>{''.join(f'<li>{escape(reason)}</li>' for reason in _reasons(item))}</ul>"
    yield "</body>\n</html>"


def _markdown(sections: Sections, note: str) -> Iterator[str]:
    def text(plain: str) -> str:
        return escape(_MARKDOWN_MARK.sub(r"\\\g<0>", plain), quote=False)

    yield f"# {_TITLE}"
    if note:
        yield f"\n{text(note)}"
    for topic, items in sections.items():
        yield f"\n## {text(topic or _UNTITLED_SECTION)}\n"
        for item in items:
            record = item.paper.record
            title = f"[{text(record.title)}]({link})" if (link := _link(record)) else text(record.title)
            yield f"- **{title}** {text(byline(record))}"
            yield from (f"  - {text(reason)}" for reason in _reasons(item))


def _atom(sections: Sections, note: str) -> Iterator[str]:
    now = datetime.now(UTC).isoformat(timespec="seconds")

    def add(parent: Element, **texts: str) -> None:
        for name, content in texts.items():
            SubElement(parent, name).text = content

    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    add(feed, title=_TITLE, subtitle=note, id=uuid5(NAMESPACE_URL, "spinshelf:digest").urn, updated=now)
    add(SubElement(feed, "author"), name="Spinshelf")
    for topic, items in sections.items():
        for item in items:
            record, entry = item.paper.record, SubElement(feed, "entry")
            name = uuid5(
                NAMESPACE_URL, f"spinshelf:{record.doi.lower() or record.title + byline(record)}"
            ).urn
            summary = "\n".join([byline(record), *_reasons(item)])
            add(
                entry,
                title=record.title,
                id=name,
                updated=now,
                summary=summary,
                content=record.abstract or summary,
            )
            for author in record.authors[:10]:
                add(SubElement(entry, "author"), name=author.name)
            SubElement(entry, "category", term=topic or _UNTITLED_SECTION)
            if link := _link(record):
                SubElement(entry, "link", href=link)
    indent(feed)
    yield '<?xml version="1.0" encoding="utf-8"?>'
    yield tostring(feed, encoding="unicode")


_WRITERS = {"html": _html, "md": _markdown, "atom": _atom}
FORMATS = tuple(_WRITERS)
