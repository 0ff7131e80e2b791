"""EndNote XML, which Zotero and Mendeley write too."""

import io
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from spinshelf_engine.domain import identifiers, kinds
from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.records import Problem, Record
from spinshelf_engine.domain.text import distinct, tidy
from spinshelf_engine.importers import fields, limits
from spinshelf_engine.importers.source import STAGE, Entry, Format, Source
from spinshelf_engine.parsing.markup import plain, unstyled

# Word pastes these into abstracts, and EndNote writes them out although XML forbids them.
_FORBIDDEN = re.compile(
    r"[\x01-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&#x0*(?:[0-8bcef]|1[0-9a-f]);", re.IGNORECASE
)


def _read(source: Source) -> Iterator[Entry]:
    text = _FORBIDDEN.sub(" ", source.text()).lstrip()
    stream = io.StringIO(text)
    depth = count = 0
    try:
        for event, element in iterparse(stream, events=("start", "end")):
            depth += 1 if event == "start" else -1
            if depth > limits.NESTING:
                raise InputError(f"{source.name} is nested more than {limits.NESTING} deep.")
            element.tag = element.tag.lower()
            if event == "end" and element.tag == "record":
                count += 1
                source.progress(STAGE, stream.tell(), len(text))
                yield record(element, f"record {count}")
                element.clear()
    except DefusedXmlException as error:
        raise InputError(
            f"{source.name} declares XML entities, which are never expanded. Export it again from EndNote."
        ) from error
    except ParseError as error:
        why = f"The XML breaks off, so nothing after it can be read: {error}."
        yield Problem(f"record {count + 1}", why, cut_short=True)


def record(item: Element, where: str) -> Entry:
    def every(path: str) -> list[str]:
        # The text is spread over <style> runs.
        return ["".join(element.itertext()) for element in item.iterfind(path)]

    def first(*paths: str) -> str:
        return next((tidy(text) for path in paths for text in every(path) if text.strip()), "")

    # Exporters number the types differently, but agree on their names.
    kind = next((kinds.ENDNOTE.kind(named.get("name", "")) for named in item.iterfind("ref-type")), "")
    accession = first("accession-num")
    from_pubmed = re.search(
        "pubmed|nlm|medline", first("remote-database-name", "remote-database-provider"), re.I
    )
    keywords = [line for keyword in every("keywords/keyword") for line in keyword.splitlines()]
    return fields.finished(
        Record(
            key=first("rec-number"),
            title=unstyled(first("titles/title")),
            kind=kind,
            authors=fields.catalogue_names(every("contributors/authors/author")),
            editors=fields.catalogue_names(every("contributors/secondary-authors/author")),
            year=fields.year_in(first("dates/year")) or fields.year_in(first("dates/pub-dates/date")),
            venue=unstyled(first("titles/secondary-title", "periodical/full-title", "titles/alt-title")),
            abstract=plain(first("abstract")),
            volume=first("volume"),
            issue=first("number", "issue"),
            pages=fields.page_range(first("pages")),
            publisher=unstyled(first("publisher")),
            isbn=first("isbn"),
            doi=identifiers.parse_doi(first("electronic-resource-num")),
            ids=(
                identifiers.parse_pmid(accession) if from_pubmed else identifiers.parse_labelled(accession),
            ),
            tags=distinct(keywords),
        ),
        where,
        every("urls/related-urls/url") + every("urls/web-urls/url"),
    )


ENDNOTE_XML = Format("EndNote XML", re.compile(r"\A\s*+<(?=.*?(?<=<)records[\s>/])", re.DOTALL | re.I), _read)
