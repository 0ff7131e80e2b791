"""XML exports. A dialect names the element of a record, and the path to each field inside it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from xml.etree.ElementTree import Element, ParseError, tostring

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.records import Problem
from spinshelf_engine.importers import limits, named
from spinshelf_engine.importers.fields import NO_PAPERS
from spinshelf_engine.importers.source import STAGE, Entry, Format, InputFile
from spinshelf_engine.parsing.markup import plain

MOST_ELEMENTS = 200_000
"""In one record. A paper with 5,000 authors and their addresses has a quarter as many."""
MOST_IN_A_FILE = 1_500_000
"""Records, or the elements of a Zotero RDF file, which is held in memory whole."""

# Word pastes these into abstracts, and EndNote writes them out although XML forbids them.
_FORBIDDEN = re.compile(
    r"[\x01-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&#x0*(?:[0-8bcef]|1[0-9a-f]);", re.IGNORECASE
)
_SCRIPTS = {"sub": "sub", "sup": "sup", "subscript": "sub", "superscript": "sup"}

_ENDNOTE = named.tags(
    key="rec-number",
    # Exporters number the types differently, but agree on their names.
    type="ref-type work-type",
    title="titles/title",
    authors="contributors/authors/author",
    editors="contributors/secondary-authors/author",
    year="dates/year dates/pub-dates/date",
    venue="titles/secondary-title periodical/full-title",
    short_venue="titles/alt-title",
    abstract="abstract",
    volume="volume",
    issue="number issue",
    pages="pages",
    publisher="publisher",
    numbers="isbn",
    links="urls/related-urls/url urls/web-urls/url",
    doi="electronic-resource-num",
    accession="accession-num",
    database="remote-database-name remote-database-provider",
    keywords="keywords/keyword",
    notes="notes",
)
_PUBMED = named.tags(
    key="*/PMID",
    type=".//PublicationType",
    title="*/Article/ArticleTitle */ArticleTitle */Article/VernacularTitle",
    authors="*/Article/AuthorList/Author */AuthorList/Author */Book/AuthorList[@type='authors']/Author",
    editors="*/Book/AuthorList[@type='editors']/Author",
    year=".//PubDate/Year .//PubDate/MedlineDate .//ArticleDate/Year",
    venue="*/Article/Journal/Title",
    short_venue="*/Article/Journal/ISOAbbreviation",
    book="*/Book/BookTitle",
    abstract="*/Article/Abstract/AbstractText */Abstract/AbstractText */OtherAbstract/AbstractText",
    volume=".//JournalIssue/Volume",
    issue=".//JournalIssue/Issue",
    pages=".//Pagination/MedlinePgn .//Pagination/StartPage",
    last_page=".//Pagination/EndPage",
    publisher="*/Book/Publisher/PublisherName",
    numbers="*/Article/Journal/ISSN */Book/Isbn",
    doi="*/Article/ELocationID[@EIdType='doi'] */ArticleIdList/ArticleId[@IdType='doi']",
    pmid="*/PMID",
    headings=".//MeshHeading/DescriptorName",
    keywords=".//KeywordList/Keyword",
    references=".//Reference/ArticleIdList",
)
_ZOTERO = named.tags(
    key="citationKey",
    type="itemType",
    title="title",
    authors="authors/*/*/* presenters/*/*/* programmers/*/*/* inventors/*/*/* interviewees/*/*/*",
    editors="editors/*/*/*",
    year="date",
    venue="isPartOf/Journal/title isPartOf/Periodical/title isPartOf/Newspaper/title",
    book="isPartOf/Book/title",
    short_venue="isPartOf/*/alternative",
    conference="presentedAt/*/title",
    abstract="abstract",
    volume="volume isPartOf/*/volume",
    issue="isPartOf/*/number",
    pages="pages",
    publisher="publisher/*/name",
    numbers="identifier isPartOf/*/identifier",
    links="identifier/URI/value",
    doi="identifier isPartOf/*/identifier",
    ids="number",
    tags="subject",
    notes="type",
    extra="description",
    collections="collection",
)


class _Stream:
    """`io.StringIO` would copy the text, at four bytes a character."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.position = 0

    def read(self, size: int = -1) -> str:
        part = self._text[self.position : self.position + size]
        self.position += len(part)
        return part


def _elements(source: InputFile, wanted: tuple[str, ...]) -> Iterator[Element | Problem]:
    """Each wanted element when it ends, with all names in lower case and without their namespaces."""
    text = _FORBIDDEN.sub(" ", source.text()).lstrip()
    if "<!ATTLIST" in text:
        raise InputError(f"{source.name} declares XML attributes, which are never expanded. Export it again.")
    is_whole = wanted == ("rdf",)
    most = MOST_IN_A_FILE if is_whole else MOST_ELEMENTS
    if is_whole and text.count("<") - text.count("</") > most:
        raise _too_many(source, most)
    stream = _Stream(text)
    depth = held = count = 0
    try:
        for event, element in iterparse(stream, events=("start", "end")):
            if event == "start":
                depth, held = depth + 1, held + 1 + len(element.attrib)
                if depth > limits.NESTING:
                    raise InputError(f"{source.name} is nested more than {limits.NESTING} deep.")
                if held > most:
                    raise _too_many(source, most)
                if count >= MOST_IN_A_FILE:
                    raise _too_many(source, MOST_IN_A_FILE)
                if held % 10_000 == 0:
                    source.progress(STAGE, stream.position, len(text))
                continue
            depth -= 1
            element.tag = _local(element.tag)
            element.attrib = {_local(name): value for name, value in element.attrib.items()}
            if element.tag in wanted:
                count += 1
                source.progress(STAGE, stream.position, len(text))
                yield element
                held -= sum(1 + len(part.attrib) for part in element.iter())
                element.clear()
    except DefusedXmlException as error:
        raise InputError(
            f"{source.name} declares XML entities, which are never expanded. Export it again."
        ) from error
    except (ParseError, ValueError, LookupError) as error:
        why = f"The XML breaks off, so nothing after it can be read: {error}."
        yield Problem(f"record {count + 1}", why, cut_short=True)


def _too_many(source: InputFile, most: int) -> InputError:
    return InputError(f"{source.name} passes the limit of {most:,} XML elements. Split it.")


def _local(name: str) -> str:
    return name.rpartition("}")[2].lower()


def _values(element: Element, names: named.Names) -> named.Values:
    paths = dict.fromkeys(path for spellings in names.values() for path in spellings)
    lists = set(names.get("keywords", ()))
    given = (
        (path, text)
        for path in paths
        for found in element.iterfind(path)
        for text in (_text(found).splitlines() if path in lists else [_text(found)])
    )
    return named.Values(names, given)


def _text(element: Element) -> str:
    tag = element.tag
    if tag in ("author", "person") and (body := element.findtext("collectivename")):
        return named.whole(body)
    if tag in ("author", "person") and (
        family := element.findtext("lastname") or element.findtext("surname")
    ):
        given = next(filter(None, map(element.findtext, ("forename", "givenname", "initials"))), "")
        return f"{family}, {given}" if given else named.whole(family)
    if tag == "subject" and element.find("lcc") is not None:
        return ""  # A call number.
    if tag == "ref-type":
        return element.get("name") or element.text or ""
    if tag == "articleidlist":
        pmid = element.findtext("*[@idtype='pubmed']")
        return element.findtext("*[@idtype='doi']") or (f"pmid:{pmid}" if pmid else "")
    if tag == "math":
        return plain(tostring(element, "unicode").rpartition(">")[0] + ">")
    text = "".join([element.text or "", *(_text(part) + (part.tail or "") for part in element)])
    if script := _SCRIPTS.get(tag) or _SCRIPTS.get(element.get("face", "")):
        return f"<{script}>{text}</{script}>"
    return f"{label}: {text}" if tag == "abstracttext" and (label := element.get("label")) else text


def endnote_record(element: Element, where: str) -> Entry:
    return named.record(_values(element, _ENDNOTE), where)


def _read(records: tuple[str, ...], names: named.Names, source: InputFile) -> Iterator[Entry]:
    for number, element in enumerate(_elements(source, records), 1):
        where = f"record {number}"
        yield element if isinstance(element, Problem) else named.record(_values(element, names), where)


def _read_rdf(source: InputFile) -> Iterator[Entry]:
    """An item may name its journal, and a collection its items, by an address elsewhere in the file."""
    for root in _elements(source, ("rdf",)):
        if isinstance(root, Problem):
            yield root
            return
        by_address = {address: each for each in root.iter() if (address := each.get("about"))}
        holders = defaultdict(list)
        for collection in root.iter("collection"):
            for part in collection.iterfind("haspart"):
                address = part.get("resource") or next((each.get("about") for each in part), "")
                holders[address].append(collection)
        items = [each for each in root.iter() if each.findtext("itemtype", "note") not in NO_PAPERS]
        allowance = limits.allowance(sum(map(len, root.itertext())))
        for number, item in enumerate(items, 1):
            for link in item.iterfind("ispartof"):
                container = by_address.get(link.get("resource", ""))
                if container is not None and container.find("itemtype") is None:
                    link.append(_shallow(container))
            values = _values(item, _ZOTERO).in_order
            values += [("collection", name) for name in _around(item, holders)]
            if (allowance := allowance - sum(len(text) for _, text in values)) < 0:
                raise InputError(
                    f"{source.name} grows to more than {limits.EXPANSION} times its size when it is read."
                )
            yield named.record(named.Values(_ZOTERO, values, has_markup=True), f"item {number}")


def _shallow(container: Element) -> Element:
    """A journal's own fields. Its links could lead in a circle."""
    copy = Element(container.tag)
    copy.extend([field for field in container[:20] if not len(field)])
    return copy


def _around(item: Element, holders: dict[str | None, list[Element]]) -> list[str]:
    found = [item]
    for member in found:
        if len(found) < limits.NESTING and member.get("about"):
            found += [
                each for each in holders.get(member.get("about"), [])[: limits.NESTING] if each not in found
            ]
    return [collection.findtext("title", "") for collection in found[1:]]


def _sign(element: str) -> re.Pattern[str]:
    return re.compile(rf"\A\s*+<(?=.*?(?<=[<:]){element}[\s>/])", re.DOTALL | re.IGNORECASE)


FORMATS = (
    Format(
        "PubMed XML",
        _sign("Pubmed(?:Book)?Article"),
        partial(_read, ("pubmedarticle", "pubmedbookarticle"), _PUBMED),
    ),
    Format("Zotero RDF", _sign("itemType"), _read_rdf),
    Format("EndNote XML", _sign("records"), partial(_read, ("record",), _ENDNOTE)),
)
