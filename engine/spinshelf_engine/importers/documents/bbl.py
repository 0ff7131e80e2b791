"""The typeset bibliography that BibTeX or Biber writes, or that an author types into a LaTeX file."""

import re
from collections.abc import Iterator

from spinshelf_engine.domain import identifiers, kinds
from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.records import Author, Problem, Record
from spinshelf_engine.importers import fields, limits
from spinshelf_engine.importers.documents.reference_list import entry_of
from spinshelf_engine.importers.source import STAGE, Entry, InputFile, LineCounter
from spinshelf_engine.parsing.names import name_from_parts
from spinshelf_engine.parsing.tex import to_text

_START = re.compile(
    r"\\bibitem\s*+(?:\[(?:[^\[\]]|\[[^\[\]]{0,200}\]){0,3000}+\])?[\s%]*+\{(?P<item>[^{}]{0,300})\}"
    r"|\\entry\{(?P<entry>[^{}]{0,300})\}\{(?P<type>\w+)\}"
)
_END = re.compile(r"\\end\{(?:thebibliography|mcitethebibliography)\}|\\endentry")
_BRACED = r"\{((?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\})*+)\}"
_REWRITES = (
    (r"(?<!\\)%.*\n?[ \t]*", ""),
    (r"\\(?:bibinfo|bibfield|BibitemShut|natexlab|selectlanguage|begin|end)\s*\{\w*\}", ""),
    (r"\\href\s*\{(?:\\doibase\s*|https?://(?:dx\.)?doi\.org/)([^{}]+)\}(?s:(.*))", r"\2 doi:\1"),
    (r"\\(?:href@noop|Eprint|href)\s*\{[^{}]*\}", ""),
    (r"\\(?:doi|showDOI|doiurl)\s*\{([^{}\\]*)\}", r" \\url{\1}"),
    (r"\\showeprint\s*(?:\[arxiv\])?\s*\{([^{}]*)\}", r" arXiv:\1"),
    (r"\\show(?:ISSN|ISBN\w*|CODEN|LCCN)\s*\{[^{}]*\}|\\mciteSet\w+(?s:.*)", ""),
    (r"\\hskip\s*[\d.]+em(?:\s+(?:plus|minus)\s+[\d.]+em)*|\\newblock\b|\\urlprefix\b", " "),
    (
        r"\\(?:penalty-?\d+|BibitemOpen|BIBentry\w+|EndOfBibitem|urldef|tempurl|bibAnnoteFile\{[^{}]*\}|doibase)\s?",
        "",
    ),
    (r"\\bysame\b|\\leavevmode\\vrule[^,]*", "———"),
)
_NAME_SPACE = re.compile(r"\\bib(?:namedelim[a-z]|initdelim)\s*|\\bibinitperiod")


def read_bbl(source: InputFile) -> Iterator[Entry]:
    text = re.sub(r"(?m)^[ \t]*%.*", "", source.text())
    starts, lines = list(_START.finditer(text)), LineCounter(text)
    for start, following in zip(starts, [*starts[1:], None], strict=False):
        source.progress(STAGE, start.start(), len(text))
        body = _END.split(text[start.end() : following.start() if following else None], maxsplit=1)[0]
        where, key = f"line {lines.at(start.start())}", (start["item"] or start["entry"] or "").strip()
        try:
            if len(body) > limits.FIELD_CHARACTERS:
                raise InputError("It is too long to be a reference.")
            yield _biber(body, start["type"], where, key) if start["type"] else _typeset(body, where, key)
        except InputError as error:
            yield Problem(where, str(error), key)


def _typeset(body: str, where: str, key: str) -> Entry:
    body = body[: 4 * limits.REFERENCE_CHARACTERS]
    for pattern, replacement in _REWRITES:
        body = re.sub(pattern, replacement, body)
    return entry_of(re.sub(r" (?=[,.](?: |$))", "", to_text(body)).replace("`", "‘"), where, key)


def _biber(body: str, entry_type: str, where: str, key: str) -> Entry:
    values = dict(re.findall(rf"\\field\{{(\w+)\}}{_BRACED}", body))
    values |= dict(re.findall(rf"\\list\{{(\w+)\}}\{{\d+\}}\{{%\s*{_BRACED}", body))
    verbatim = {
        name: "".join(re.findall(r"\\verb (.*)", lines))
        for name, lines in re.findall(r"\\verb\{(\w+)\}((?:\s*+\\verb .*+)++)", body)
    }

    def first(*names: str) -> str:
        return next(
            (to_text(re.sub(r"\\bibrangedash\s*", "–", values[name])) for name in names if name in values), ""
        )

    record = Record(
        key=key,
        title=": ".join(filter(None, (first("title"), first("subtitle")))),
        kind="manuscript" if first("pubstate") else kinds.BIBTEX.kind(entry_type),
        authors=_biber_names(body, "author"),
        editors=_biber_names(body, "editor"),
        year=fields.year_in(first("year")),
        venue=first("journaltitle", "booktitle"),
        abstract=first("abstract"),
        volume=first("volume"),
        issue=first("number"),
        pages=fields.page_range(first("pages")),
        publisher=first("publisher"),
        url=verbatim.get("url", ""),
        doi=identifiers.parse_doi(verbatim.get("doi", "")),
        ids=(identifiers.parse_arxiv(verbatim.get("eprint", "")),),
    )
    return fields.finished(record, where, remarks="\n".join(map(first, ("note", "addendum", "howpublished"))))


def _biber_names(body: str, role: str) -> tuple[Author, ...]:
    listed = re.split(r"\\(?:name|list|strng|field)\{", body.partition(f"\\name{{{role}}}")[2], maxsplit=1)[0]
    names = []
    for person in re.split(r"(?=\bfamily=)", _NAME_SPACE.sub(" ", listed))[1:]:
        parts = {
            part: to_text(text) for part, text in re.findall(rf"\b(family|given|prefix)={_BRACED}", person)
        }
        names.append(
            name_from_parts(f"{parts.get('prefix', '')} {parts.get('family', '')}", parts.get("given", ""))
        )
    return fields.people(names)
