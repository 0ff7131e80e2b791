"""The digest: what is new, as HTML, Markdown or Atom. Papers' text is escaped for each."""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime
from html import escape
from typing import NamedTuple
from urllib.parse import quote
from uuid import NAMESPACE_URL, uuid5
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from spinshelf_engine.domain import list_wording
from spinshelf_engine.domain.identifiers import doi_link, value_of
from spinshelf_engine.domain.lists import Listing
from spinshelf_engine.domain.news import LibraryChange
from spinshelf_engine.domain.ranking import Recommendation
from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.wording import byline, counted

_TITLE = "New papers from Spinshelf"
_MARKDOWN_MARK = re.compile(r"[\\`*_\[\]|#$~]|^[-+]")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_STYLE = """
:root{color-scheme:light dark;--faint:#8883;--link:#1558b0;--strong:#17703a;--retracted:#b3261e}
@media(prefers-color-scheme:dark){:root{--link:#8ab4f8;--strong:#7bd49a;--retracted:#f2a29c}}
body{font:16px/1.45 system-ui,sans-serif;max-width:42em;margin:0 auto;padding:1.2em 1em;overflow-wrap:anywhere}
h1{font-size:1.35em;margin:0}
h2{font-size:1.15em;margin:1.6em 0 0;padding-bottom:.3em;border-bottom:2px solid var(--faint)}
h3{font-size:1.05em;line-height:1.3;margin:0}
article{padding:1em 0}
article+article{border-top:1px solid var(--faint)}
p,details{margin:.35em 0 0}
summary{display:block;cursor:pointer}
summary::-webkit-details-marker{display:none}
@media screen{details:not([open]) summary{display:-webkit-box;-webkit-box-orient:vertical;-webkit-line-clamp:3;
overflow:hidden}}
a{color:var(--link);text-decoration:none}
.quiet{font-size:.92em;color:color-mix(in srgb,currentColor 75%,transparent)}
.strong{color:var(--strong)}
.retracted{color:var(--retracted)}
.links a{display:inline-block;padding:.45em 1.4em .2em 0;font-size:.92em}
"""


class _Entry(NamedTuple):
    record: Record
    label: str
    """Its strength, or what has become of it."""
    sentence: str
    abstract: str
    links: dict[str, str]
    """By caption. The title leads to the first."""
    event: str = ""
    """Sets it apart, for a feed reader, from an earlier entry about the same paper."""


class _Digest(NamedTuple):
    day: str
    sections: list[tuple[str, list[_Entry]]]
    note: str


def write(arrivals: Listing, format: str, left_out: int = 0) -> str:
    """`left_out` counts the papers that may not be named."""
    sections = [("In your library", list(map(_change, arrivals.changes)))] if arrivals.changes else []
    parts = list_wording.sections(arrivals)
    sections += [
        (heading, list(map(_recommended, items)))
        for heading, items in parts
        if heading != list_wording.WEAKER
    ]
    more = f"The next digest has {counted(arrivals.more, 'more strong paper')}." if arrivals.more else ""
    private = f"Left out as private: {counted(left_out, 'paper')}." if left_out else ""
    today = date.today()
    digest = _Digest(
        f"{today.day} {today:%B %Y}", sections, f"{list_wording.note(arrivals) or more} {private}".strip()
    )
    return _NOT_IN_XML.sub("", "\n".join(_WRITERS[format](digest))) + "\n"


def _recommended(item: Recommendation) -> _Entry:
    record = item.paper.record
    return _Entry(
        record, item.strength.capitalize(), item.headline, record.abstract, _links(record, record.doi)
    )


def _change(change: LibraryChange) -> _Entry:
    record, event = change.paper.record, "Retracted" if change.retracted else "Published"
    # A library's own addresses may give access, and a digest gets passed on.
    return _Entry(record, event, change.text, "", _links(Record(), change.doi or record.doi), event)


def _links(record: Record, doi: str) -> dict[str, str]:
    arxiv, pubmed = value_of(record, "arxiv"), value_of(record, "pmid")
    links = {
        "Read it": doi_link(doi) if doi else record.url,
        "Free copy": record.open_access_url or (arxiv and f"https://arxiv.org/abs/{arxiv}"),
        "PubMed": pubmed and f"https://pubmed.ncbi.nlm.nih.gov/{pubmed}/",
    }
    return {
        caption: quote(link, safe="/:?#@&=+%,;")
        for caption, link in links.items()
        if link.startswith(("https://", "http://"))
    }


def _html(digest: _Digest) -> Iterator[str]:
    yield '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">'
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
    yield f"<title>{_TITLE}, {digest.day}</title>\n<style>{_STYLE}</style>\n</head>\n<body>\n<h1>{_TITLE}</h1>"
    yield f'<p class="quiet"><time datetime="{date.today()}">{digest.day}</time></p>'
    for heading, entries in digest.sections:
        yield f"<h2>{escape(heading)}</h2>"
        for entry in entries:
            yield from _html_entry(entry)
    if digest.note:
        yield f"<p>{escape(digest.note)}</p>"
    yield "</body>\n</html>"


def _html_entry(entry: _Entry) -> Iterator[str]:
    title = escape(entry.record.title)
    links = [(caption, escape(link)) for caption, link in entry.links.items()]
    title = f'<a href="{links[0][1]}">{title}</a>' if links else title
    yield f'<article>\n<h3 dir="auto">{title}</h3>\n<p class="quiet">{escape(byline(entry.record))}</p>'
    yield f'<p><b class="{entry.label.lower()}">{entry.label}</b> · {escape(entry.sentence)}</p>'
    if entry.abstract:
        # It shows three lines until it is tapped. A mail program that cannot fold shows it whole.
        yield f'<details><summary class="quiet" dir="auto">{escape(entry.abstract)}</summary></details>'
    if links:
        anchors = " ".join(f'<a href="{link}">{caption}</a>' for caption, link in links)
        yield f'<p class="links">{anchors}</p>'
    yield "</article>"


def _markdown(digest: _Digest) -> Iterator[str]:
    def text(plain: str) -> str:
        marked = _LIST_NUMBER.sub(r"\1\\\2", _MARKDOWN_MARK.sub(r"\\\g<0>", " ".join(plain.split())))
        return escape(marked, quote=False)

    yield f"# {_TITLE}\n\n{digest.day}"
    for heading, entries in digest.sections:
        yield f"\n## {text(heading)}"
        for entry in entries:
            title, links = text(entry.record.title), list(entry.links.items())
            title = f"[{title}]({links[0][1]})" if links else title
            others = "".join(f" · [{caption}]({link})" for caption, link in links[1:])
            yield f"\n- **{title}** {text(byline(entry.record))}{others}"
            yield f"  - {entry.label}: {text(entry.sentence)}"
            if entry.abstract:
                yield f"  - {text(entry.abstract)}"
    if digest.note:
        yield f"\n{text(digest.note)}"


def _atom(digest: _Digest) -> Iterator[str]:
    now = datetime.now(UTC).isoformat(timespec="seconds")

    def add(parent: Element, **texts: str) -> None:
        for name, content in texts.items():
            SubElement(parent, name).text = content

    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    subtitle = f"{digest.day}. {digest.note}".strip()
    add(feed, title=_TITLE, subtitle=subtitle, id=uuid5(NAMESPACE_URL, "spinshelf:digest").urn, updated=now)
    add(SubElement(feed, "author"), name="Spinshelf")
    for heading, entries in digest.sections:
        for entry in entries:
            record, element = entry.record, SubElement(feed, "entry")
            name = f"spinshelf:{record.doi.lower() or record.title + byline(record)}{entry.event}"
            summary = f"{byline(record)}\n{entry.label}: {entry.sentence}"
            add(
                element,
                title=f"{entry.event}: {record.title}" if entry.event else record.title,
                id=uuid5(NAMESPACE_URL, name).urn,
                updated=now,
                summary=summary,
                content=f"{summary}\n\n{entry.abstract}".strip(),
            )
            for author in record.authors[:10]:
                add(SubElement(element, "author"), name=author.name)
            SubElement(element, "category", term=heading)
            for number, (caption, link) in enumerate(entry.links.items()):
                SubElement(
                    element, "link", href=link, rel="related" if number else "alternate", title=caption
                )
    indent(feed)
    yield '<?xml version="1.0" encoding="utf-8"?>'
    yield tostring(feed, encoding="unicode")


_WRITERS = {"html": _html, "md": _markdown, "atom": _atom}
FORMATS = tuple(_WRITERS)
