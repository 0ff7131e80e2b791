"""BibTeX and BibLaTeX, as reference managers, publishers and people write them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from spinshelf_engine.domain import identifiers, kinds
from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.records import Caution, Problem, Record
from spinshelf_engine.domain.text import distinct, tidy
from spinshelf_engine.identity.published import is_bibliographic, says_unpublished
from spinshelf_engine.importers import fields, limits, reference_lists
from spinshelf_engine.importers.bibtex import lists, syntax
from spinshelf_engine.importers.bibtex.groups import Groups
from spinshelf_engine.importers.bibtex.macros import Macros
from spinshelf_engine.importers.bibtex.syntax import Block
from spinshelf_engine.importers.source import Entry, InputFile
from spinshelf_engine.parsing.markup import plain, unstyled
from spinshelf_engine.parsing.tex import to_text

_TAG_FIELDS = ("author_keywords", "keywords", "keyword", "keywords-plus", "mendeley-tags", "tags")
_LIST_FIELDS = frozenset({*_TAG_FIELDS, "groups", "mendeley-groups"})
_INHERITED = (
    *("author", "editor", "booktitle", "journal", "journaltitle", "volume"),
    *("publisher", "isbn", "issn", "institution", "organization"),
)
_REMARKS = ("note", "addendum", "howpublished", "pubstate", "status", "year", "date", "extra")
_READING_NOTES = ("annote", "annotation", "comment", "comments", "remark", "remarks")
"""They may hold a status, but a word such as "submitted" in them more likely tells of the paper's content."""
_NO_BRACES = str.maketrans("~", " ", "{}")
_ID_FIELDS = frozenset({"eprint", "pmid", "pubmed_id", "arxivid", "arxiv", "eid", "unique-id", "identifiers"})
_DATES = ("year", "date")
_NO_PAPER = frozenset({"comment", "preamble", "string", "bibdesk_info", "control"})
_CROSSREF_DEPTH = 5
_TILDE = re.compile(r"\$\^?\\sim\$|\\textasciitilde ?")
_ESCAPE = re.compile(r"\\url|[\\{}]")
_JABREF_DAY = re.compile(r"\d{4}[.-]\d\d[.-]\d\d(?:T.*)?")


class _Entry(NamedTuple):
    type: str
    key: str
    where: str
    tex: dict[str, str]
    lists: list[tuple[str, str]]
    """The fields whose repeats add up."""

    def first(self, *names: str) -> str:
        for name in names:
            if name in self.tex:
                return self.tex[name]
        return ""

    def text(self, *names: str) -> str:
        for name in names:
            if name in self.tex:
                return _text(self.tex[name])
        return ""

    def verbatim(self, *names: str) -> str:
        """A link or number, where "--", "~" and "%" are themselves."""
        for name in names:
            if name in self.tex:
                return tidy(_ESCAPE.sub("", _TILDE.sub("~", self.tex[name])))
        return ""


@lru_cache(maxsize=1 << 12)
def _text(tex: str) -> str:
    """Journals, publishers and volumes recur."""
    return unstyled(to_text(tex))


def read(source: InputFile) -> Iterator[Entry]:
    text = source.text()
    blocks = list(syntax.split(text, source.progress))
    macros, groups = Macros(source.name, len(text)), Groups()
    # Definitions go first, so that one which stands below its use still counts.
    for block in blocks:
        if isinstance(block, Block):
            _define(block, macros, groups)

    entries: list[_Entry | Problem] = []
    for block in blocks:
        if isinstance(block, Problem):
            entries.append(block)
        elif block.type == "string":
            _define(block, macros, groups)
        elif block.type not in _NO_PAPER:
            entries.append(_expanded(block, macros))
    parents = {entry.key.lower(): entry for entry in reversed(entries) if isinstance(entry, _Entry)}
    entries = [
        _inheriting(entry, parents, macros) if isinstance(entry, _Entry) else entry for entry in entries
    ]

    for done, entry in enumerate(entries):
        source.progress("Reading entries", done, len(entries))
        try:
            made = entry if isinstance(entry, Problem) else _record(entry, groups)
        except InputError as error:
            made = Problem(entry.where, str(error), entry.key)
        if isinstance(made, Record):
            macros.charge("".join(made.collections))
        yield made


def _define(block: Block, macros: Macros, groups: Groups) -> None:
    if block.type == "string":
        for name, value in block.fields:
            macros.define_string(name, value)
    elif block.type == "preamble":
        macros.define_commands(block.fields[0][1])
    elif block.type == "comment":
        groups.read_comment(str(block.fields[0][1]))


def _expanded(block: Block, macros: Macros) -> _Entry | Problem:
    entry = _Entry(block.type, tidy(block.key), f"line {block.line}", {}, [])
    for name, value in block.fields:
        tex = (value if isinstance(value, str) and "\\" not in value else macros.expand(value)).strip()
        if len(tex) > limits.FIELD_CHARACTERS:
            why = f"Its {name} is longer than {limits.FIELD_CHARACTERS:,} characters."
            return Problem(entry.where, why, entry.key)
        if name in _LIST_FIELDS:
            entry.lists.append((name, tex))
        elif tex:
            entry.tex.setdefault(name, tex)
    return entry


def _inheriting(child: _Entry, parents: dict[str, _Entry], macros: Macros) -> _Entry:
    """With the people, date and venue that it lacks; never its parent's DOI, pages or abstract."""
    entry = child
    for _ in range(_CROSSREF_DEPTH):
        name = entry.first("crossref", "xdata").lower()
        if not name or name not in parents or parents[name] is entry:
            break
        entry = parents[name]
        inheritable = _INHERITED if child.first(*_DATES) else (*_INHERITED, *_DATES)
        inherited = {field: entry.tex[field] for field in inheritable if field in entry.tex}
        if "title" in entry.tex and kinds.BIBTEX.kind(child.type) != "book":
            inherited.setdefault("booktitle", entry.tex["title"])
        for field in inherited.keys() - child.tex.keys():
            macros.charge(inherited[field])
        child = child._replace(tex=inherited | child.tex)
    return child


def _record(entry: _Entry, groups: Groups) -> Entry:
    title, kind, tags = entry.text("title"), _kind(entry), _tags(entry)
    named_groups = [
        group for name, tex in entry.lists if name.endswith("groups") for group in lists.groups(tex)
    ]
    notes = "\n".join(entry.tex[name] for name in _READING_NOTES if name in entry.tex)
    record = Record(
        key=entry.key,
        title=": ".join(distinct([title.removesuffix(":"), entry.text("subtitle")]))
        if "subtitle" in entry.tex
        else title,
        kind=kind,
        authors=lists.names(entry.first("author", "authors")),
        editors=lists.names(entry.first("editor", "editors")),
        year=fields.year_in(entry.first("year")) or fields.year_in(entry.first("date")),
        venue=_venue(entry, kind, title),
        abstract=plain(to_text(entry.tex["abstract"])) if "abstract" in entry.tex else "",
        volume=entry.text("volume"),
        issue=entry.text("number", "issue"),
        pages=fields.page_range(entry.text("pages")),
        publisher=entry.text("publisher", "school", "university", "institution", "organization"),
        isbn=entry.verbatim("isbn"),
        issn=entry.verbatim("issn"),
        url=entry.verbatim("url"),
        doi=identifiers.parse_doi(
            entry.first("doi").replace("\\textunderscore ", "_").replace("\\textunderscore", "_")
        ),
        ids=_ids(entry),
        tags=tags,
        references=_references(entry),
        arxiv_categories=distinct(entry.verbatim("primaryclass", "eprintclass").split(",")),
        collections=groups.holding(entry.key, named_groups, tags),
        added=_added(entry),
        caution=None if is_bibliographic(notes) else Caution.REMARK,
    )
    links = [entry.verbatim(name) for name in ("howpublished", "ee", "bdsk-url-1") if name in entry.tex]
    remarks = "\n".join(tidy(entry.tex[name].translate(_NO_BRACES)) for name in _REMARKS if name in entry.tex)
    return fields.finished(record, entry.where, links, remarks, [entry.text("type")])


def _kind(entry: _Entry) -> str:
    genre = entry.first("document_type", "type", "entrysubtype", "howpublished")
    if entry.type == "misc":
        private = kinds.described(genre)
        return kinds.named(entry.verbatim("entrysubtype")) or (private if private in kinds.PRIVATE else "")
    # Scopus calls every entry an article.
    if genre.lower() == "conference paper":
        return "paper-conference"
    return kinds.BIBTEX.kind(entry.type) or kinds.ZOTERO.kind(entry.type) or kinds.UNKNOWN


def _venue(entry: _Entry, kind: str, title: str) -> str:
    if kind in ("paper-conference", "chapter") and "booktitle" in entry.tex:
        return entry.text("booktitle")
    if journal := entry.text("journal", "journaltitle"):
        return journal
    # A book repeats its title as booktitle, for the sake of its chapters.
    if kind != "book" and (book := entry.text("booktitle", "eventtitle")) and book != title:
        return book
    venue = entry.text("howpublished", "shortjournal")
    return "" if says_unpublished(venue) else venue


def _tags(entry: _Entry) -> tuple[str, ...]:
    if not entry.lists:
        return ()
    tags = [tag for name, tex in entry.lists if name in _TAG_FIELDS for tag in lists.keywords(tex)]
    if entry.first("source") == "Scopus":
        # It joins its several lists of index terms with a comma.
        tags = [term for tag in tags for term in tag.split(", ")]
    return fields.tags(tags)


def _ids(entry: _Entry) -> tuple[str, ...]:
    if _ID_FIELDS.isdisjoint(entry.tex):
        return ()
    eprint, archive = entry.verbatim("eprint"), entry.verbatim("eprinttype", "archiveprefix").lower()
    labelled = [entry.verbatim("unique-id"), *entry.verbatim("identifiers").split()]
    return (
        identifiers.parse_pmid(
            eprint if archive in ("pubmed", "pmid") else entry.verbatim("pmid", "pubmed_id")
        ),
        identifiers.parse_arxiv(eprint if archive in ("", "arxiv") else ""),
        identifiers.parse_arxiv(entry.verbatim("arxivid", "arxiv", "eid")),
        *map(identifiers.parse_labelled, labelled),
    )


def _references(entry: _Entry) -> tuple[str, ...]:
    if cited := entry.first("cited-references"):
        return reference_lists.from_web_of_science(re.sub(r"[\\{}]", "", cited).split("\n"))
    return reference_lists.from_scopus(entry.verbatim("references")) if "references" in entry.tex else ()


def _added(entry: _Entry) -> str:
    if added := entry.first("date-added", "creationdate", "dateadded", "added-at"):
        return fields.day_in(added)
    # JabRef stamps an entry when it is added. Other programs' stamps, spelled otherwise, date the last edit.
    stamp = entry.first("timestamp")
    return fields.day_in(stamp) if _JABREF_DAY.fullmatch(stamp) else ""
