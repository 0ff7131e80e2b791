"""Word and LibreOffice documents: their paragraphs, and the citations that reference managers hide in them."""

import base64
import json
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree.ElementTree import ParseError
from xml.parsers import expat

from defusedxml.ElementTree import fromstring
from msgspec.structs import replace

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.records import Problem, Record
from spinshelf_engine.domain.text import tidy, title_key
from spinshelf_engine.importers import limits
from spinshelf_engine.importers.documents import reference_list
from spinshelf_engine.importers.source import Entry
from spinshelf_engine.importers.structured import citavi, csl, xml

_WORD, _LIBREOFFICE = "a Word document", "a LibreOffice document"
_PARTS = {
    _WORD: (
        "word/document.xml",
        "word/footnotes.xml",
        "word/endnotes.xml",
        "docProps/custom.xml",
    ),
    _LIBREOFFICE: ("content.xml", "meta.xml"),
}
_TEXT_HOLDERS = {_WORD: ("t",), _LIBREOFFICE: ("p", "h", "span", "a")}
_MENDELEY_CITE = "MENDELEY_CITATION_v3_"
_CITAVI = "ADDIN CitaviPlaceholder{"
_CITATION = re.compile(
    rf"(?is)(?!.{{0,25}}bibl)(?:{_MENDELEY_CITE}|.{{0,60}}CSL_CITATION"
    r"|\s*(?:ADDIN \S*(?:cit|item)|CITATION |EN\.CITE ))"
)
"""The code of a citation, whether or not its manager's are understood."""
_BIBLIOGRAPHY = re.compile(
    r"\s*(?:ADDIN )?(?:ZOTERO_BIBL|Mendeley[ _]Bibliography|CSL_BIBLIOGRAPHY|EN\.REFLIST|CitaviBibliography)"
    r'(?!.*"uncited":\[\[)',
    re.IGNORECASE,
)
"""The code of a list that holds only cited works."""
_LONGEST_REFERENCE = 5000
_STORED_PIECE = re.compile(r"((?:ZOTERO_BREF|Mendeley_Bookmark)_\w+?)_(\d+)")
_NOT_SHOWN = frozenset({"del", "moveFrom", "tracked-changes", "annotation", "Fallback"})
_SPACES = {"tab": " ", "s": " ", "br": "\n", "line-break": "\n", "noBreakHyphen": "-"}


@dataclass
class Document:
    name: str
    format: str
    title: str = ""
    paragraphs: list[str] = field(default_factory=list)
    codes: list[str] = field(default_factory=list)
    """What stands behind each citation."""
    generated: set[str] = field(default_factory=set)
    """The paragraphs that a reference manager printed from its own citations."""

    def cited(self) -> list[Entry]:
        """Each cited work once: those that the citations describe, and those that only the typed list has."""
        found: dict[object, Entry] = {}
        citations = filter(_CITATION.match, dict.fromkeys(self.codes))
        for number, code in enumerate(citations, 1):
            for name, entry in _cited_by(code, f"citation {number}"):
                found.setdefault(name or entry, entry)
        entries = list(dict.fromkeys(found.values()))
        records = [entry for entry in entries if isinstance(entry, Record)]
        repeated = self.generated if records and records == entries else set()
        traits = [_traits(record) for record in records]
        others = [text for text in self.paragraphs if not _repeats(text, repeated, traits)]
        typed = reference_list.bibliography_in(others, "paragraph")
        if not (entries or typed):
            raise InputError(
                f"{self.name} is {self.format} with no citations by Zotero, Mendeley, EndNote or Citavi, and no list "
                "under a heading such as “References”. Paste its references instead."
            )
        # Where no citation describes its work, the list stands for them all.
        return [*entries, *typed] if records else typed or entries

    def about(self) -> Record:
        """Its title and abstract."""
        opening = [text for text in map(tidy, self.paragraphs[:100]) if text]
        # The heading stands alone, or begins the abstract's paragraph.
        headed = re.search(r"(?im)^(?:abstract|summary)\b[.:—–]?\s+(.{80,})", "\n".join(opening))
        first = opening[0] if opening and len(opening[0]) < limits.REFERENCE_TITLE_CHARACTERS // 2 else ""
        return Record(title=tidy(self.title) or first, abstract=headed[1] if headed else "")


def read_office(path: Path) -> Document | None:
    """None for an archive of another kind, such as a workbook."""
    try:
        _check_index(path)
        with zipfile.ZipFile(path) as archive:
            names = set(archive.namelist())
            kind = next((kind for kind, parts in _PARTS.items() if parts[0] in names), None)
            if kind is None or ("mimetype" in names and not _is_text_document(archive)):
                return None
            parts = [archive.getinfo(name) for name in _PARTS[kind] if name in names]
            if sum(part.file_size for part in parts) > limits.DOCUMENT_BYTES:
                raise InputError(
                    f"{path.name} unpacks to more than the limit of {limits.DOCUMENT_BYTES // 2**20} MB of text. "
                    "Split it."
                )
            reader = _Reader(Document(path.name, kind))
            for part in parts:
                if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise zipfile.BadZipFile
                with archive.open(part) as stream:
                    reader.read(stream.read(part.file_size))
            return reader.finished()
    except (
        zipfile.BadZipFile,
        zlib.error,
        expat.ExpatError,
        EOFError,
        RuntimeError,
        ValueError,
        LookupError,
    ) as error:
        raise InputError(f"{path.name} is damaged, or locked with a password. Save it again.") from error
    except OSError as error:
        raise InputError(f"{path.name} cannot be read: {error.strerror}.") from error


def _traits(record: Record) -> tuple[str, str, str]:
    people = record.authors or record.editors
    return record.doi.lower(), title_key(record.title)[:40], title_key(people[0].family) if people else ""


def _repeats(paragraph: str, generated: set[str], cited: list[tuple[str, str, str]]) -> bool:
    """Whether it prints a work that a citation describes. The list's heading, which has no number, does not."""
    if len(paragraph) > _LONGEST_REFERENCE or not (cited and re.search(r"\d", paragraph)):
        return False
    if paragraph in generated:
        return True
    words, letters = (
        {word.rstrip(".,") for word in re.findall(r"10\.\d+/\S+", paragraph.lower())},
        title_key(paragraph),
    )
    return any(doi in words or (title and title in letters and name in letters) for doi, title, name in cited)


def _is_text_document(archive: zipfile.ZipFile) -> bool:
    with archive.open("mimetype") as stream:
        return b"opendocument.text" in stream.read(100)


def _check_index(path: Path) -> None:
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - 2**16 - 22))
        end = file.read()
    # The archive's last record gives the size of its index; a large archive has a second such record.
    sizes = re.findall(rb"(?s)PK\x05\x06.{8}(.{4})|PK\x06\x06.{36}(.{8})", end)
    if any(int.from_bytes(short or long, "little") > limits.ARCHIVE_INDEX_BYTES for short, long in sizes):
        raise InputError(f"{path.name} holds more files than any document does. Choose another file.")


def _cited_by(code: str, where: str) -> Iterator[tuple[str, Entry]]:
    """The works of one citation, each with its manager's name for it."""
    try:
        if code.startswith(_MENDELEY_CITE):
            code = "CSL_CITATION " + base64.b64decode(code.removeprefix(_MENDELEY_CITE) + "==").decode()
        if "CSL_CITATION" in code[:60]:
            citation = json.JSONDecoder(strict=False).raw_decode(code, code.index("{"))[0]
            for item in citation["citationItems"]:
                name = str((item.get("uris") or [""])[0])
                yield name, _unkeyed(csl.item(json.dumps(item["itemData"]), where))
        elif code.lstrip().startswith(_CITAVI):
            for work in citavi.cited_in(base64.b64decode(code.partition("{")[2] + "==")):
                yield "", _unkeyed(csl.entry(work, where))
        elif "EN.CITE" not in code[:30]:
            manager = tidy(code).removeprefix("ADDIN ").partition(" ")[0][:30]
            yield (
                "",
                Problem(where, f"Citations of this kind ({manager}) are not read, so its work was left out."),
            )
        elif "<EndNote>" in code:  # A long one has its data in a code of its own.
            cites = code[code.index("<EndNote>") : code.rindex("</EndNote>")] + "</EndNote>"
            for cite in fromstring(cites).iter("Cite"):
                yield "", _unkeyed(xml.endnote_record(cite.findall("record")[0], where))
    except (ValueError, LookupError, TypeError, AttributeError, ParseError, RecursionError):
        yield (
            "",
            Problem(where, "It does not describe its work. Refresh the citations in the word processor."),
        )


def _unkeyed(entry: Entry) -> Entry:
    """A manager's record number means nothing to the author, and its tags may be a co-author's."""
    return replace(entry, key="", tags=(), collections=()) if isinstance(entry, Record) else entry


class _Reader:
    """Collects text and field codes in one pass, by local names, which the two formats hardly share."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._open: list[str] = []
        self._paragraphs: list[list[str]] = []
        self._fields: list[list[str]] = []
        self._stored: defaultdict[str, dict[int, list[str]]] = defaultdict(dict)
        self._bookmarks: set[str] = set()
        self._sink: list[str] | None = None
        self._hidden = 0
        self._is_title = False
        self._is_generated = False
        self._list_field = self._list_element = 0
        """How deep the open field, or element, lies that holds a generated bibliography; else 0."""

    def read(self, data: bytes) -> None:
        if data.count(b"<") - data.count(b"</") > limits.DOCUMENT_ELEMENTS:
            self._refuse(f"holds more than the limit of {limits.DOCUMENT_ELEMENTS:,} elements")
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartDoctypeDeclHandler = lambda *_: self._refuse(
            "declares XML entities, which are never expanded"
        )
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text
        parser.Parse(data, True)

    def finished(self) -> Document:
        # A citation that was deleted from the text leaves its stored pieces behind.
        for name in sorted(self._stored.keys() & self._bookmarks):
            pieces = self._stored[name]
            self._document.codes.append("".join(text for place in sorted(pieces) for text in pieces[place]))
        return self._document

    def _refuse(self, cause: str) -> None:
        raise InputError(
            f"{self._document.name} {cause}. Save it again from the word processor, or split it."
        )

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        self._open.append(tag)
        if len(self._open) > limits.NESTING:
            self._refuse(f"is nested more than {limits.NESTING} deep")
        self._hidden += tag in _NOT_SHOWN
        if self._hidden:
            return
        if tag in ("p", "h"):
            self._paragraphs.append([])
        elif tag in _SPACES and self._paragraphs:
            self._paragraphs[-1].append(_SPACES[tag])
        elif tag == "fldData":
            self._sink = []
        if attributes:
            self._note(tag, {name.rpartition(":")[2]: value for name, value in attributes.items()})

    def _note(self, tag: str, values: dict[str, str]) -> None:
        name = values.get("name", "")
        if tag == "fldChar" and values.get("fldCharType") == "begin":
            self._fields.append([])
        elif tag == "fldChar" and values.get("fldCharType") == "end" and self._fields:
            self._document.codes.append("".join(self._fields.pop()))
            if len(self._fields) < self._list_field:
                self._list_field = 0
        elif tag == "fldChar" and self._fields and _BIBLIOGRAPHY.match("".join(self._fields[-1])):
            self._list_field = len(self._fields)
        elif tag in ("tag", "section") and _BIBLIOGRAPHY.match(values.get("val") or name):
            # Word's tag lies in the properties of the element that it names.
            self._list_element = len(self._open) - 2 * (tag == "tag")
        elif tag in ("fldSimple", "tag", "reference-mark-start", "reference-mark"):
            self._document.codes.append(values.get("instr") or values.get("val") or name)
        elif tag in ("bookmarkStart", "bookmark-start"):
            self._bookmarks.add(name)
        elif tag in ("property", "user-defined") and (piece := _STORED_PIECE.fullmatch(name)):
            self._sink = self._stored[piece[1]][int(piece[2])] = []
        elif tag in ("pStyle", "p") and "Title" in (values.get("val"), values.get("style-name")):
            self._is_title = True

    def _text(self, text: str) -> None:
        if self._hidden:
            return
        if self._sink is not None:
            self._sink.append(text)
        elif self._open[-1] == "instrText":
            if self._fields:
                self._fields[-1].append(text)
        elif self._paragraphs and self._open[-1] in _TEXT_HOLDERS[self._document.format]:
            self._paragraphs[-1].append(text.replace("\n", " "))
            self._is_generated = bool(self._list_field or self._list_element)

    def _end(self, _: str) -> None:
        tag = self._open.pop()
        if len(self._open) < self._list_element:
            self._list_element = 0
        if self._hidden:
            self._hidden -= tag in _NOT_SHOWN
        elif tag in ("p", "h"):
            text = "".join(self._paragraphs.pop())
            self._document.paragraphs += text.split("\n")
            self._document.generated.update(text.split("\n") if self._is_generated else ())
            if self._is_title:
                self._document.title, self._is_title = self._document.title or text, False
        elif tag in ("fldData", "property", "user-defined"):
            if tag == "fldData" and self._fields:
                with suppress(ValueError):
                    data = base64.b64decode("".join(self._sink or ()))
                    self._document.codes.append("EN.CITE " + data.decode(errors="replace"))
            self._sink = None
