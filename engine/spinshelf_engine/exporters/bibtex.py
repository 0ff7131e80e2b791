"""BibTeX in UTF-8, which BibLaTeX reads too."""

import re
from collections.abc import Iterable, Sequence
from urllib.parse import quote

from spinshelf_engine.domain import identifiers, kinds
from spinshelf_engine.domain.records import Author, Record
from spinshelf_engine.domain.text import tidy
from spinshelf_engine.exporters.shared import as_rich_text, as_text, public_ids
from spinshelf_engine.parsing.markup import JOINER

_ESCAPES = str.maketrans(
    {
        **{character: f"\\{character}" for character in "$%&#_"},
        # BibTeX counts the brace in "\{" too, so an unpaired one would break the entry.
        "{": r"\textbraceleft{}",
        "}": r"\textbraceright{}",
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "`": r"\textasciigrave{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        JOINER: r"\nolinebreak{}",
    }
)
_VENUE_FIELDS = {"article": "journal", "inproceedings": "booktitle", "incollection": "booktitle"}
_PUBLISHER_FIELDS = {"phdthesis": "school", "techreport": "institution"}


def write(records: Sequence[Record]) -> str:
    return "\n".join(map(_entry, records))


def _entry(record: Record) -> str:
    entry_type = kinds.BIBTEX.name(record.kind)
    arxiv = identifiers.value_of(record, "arxiv")
    fields = {
        "author": _names(record.authors),
        "editor": _names(record.editors),
        "title": _title(record.title),
        _VENUE_FIELDS.get(entry_type, "howpublished"): _tex(as_text(record.venue)),
        "year": str(record.year or ""),
        "volume": _tex(as_text(record.volume)),
        "number": _tex(as_text(record.issue)),
        "pages": _tex(as_text(record.pages)).replace("–", "--"),
        _PUBLISHER_FIELDS.get(entry_type, "publisher"): _tex(as_text(record.publisher)),
        "isbn": _verbatim(record.isbn),
        "issn": _verbatim(record.issn),
        "doi": _verbatim(record.doi),
        "url": _verbatim(record.url),
        "eprint": arxiv,
        "archiveprefix": arxiv and "arXiv",
        "primaryclass": _verbatim(", ".join(record.arxiv_categories)),
        "pmid": identifiers.value_of(record, "pmid"),
        "identifiers": " ".join(name for name in public_ids(record) if not _has_field(name, arxiv)),
        "entrysubtype": kinds.named(record.kind) if entry_type == "misc" else "",
        "abstract": _tex(as_rich_text(record.abstract)),
        "keywords": _list(record.tags),
        "groups": _list(record.collections),
        "date-added": record.added,
    }
    lines = [f"  {name} = {{{value}}},\n" for name, value in fields.items() if value]
    return f"@{entry_type}{{{record.key},\n{''.join(lines)}}}\n"


def _has_field(identifier: str, arxiv: str) -> bool:
    return identifier.startswith("pmid:") or identifier == f"arxiv:{arxiv}"


def _tex(text: str) -> str:
    return re.sub(r"-(?=-)", "-{}", text.translate(_ESCAPES))


def _title(title: str) -> str:
    """Braces keep a style from turning "DNA" into "dna"."""
    words = as_text(title).split(" ")
    return " ".join(f"{{{_tex(word)}}}" if word[1:] != word[1:].lower() else _tex(word) for word in words)


def _verbatim(text: str) -> str:
    return re.sub(r"[\\{}]", lambda found: quote(found[0]), tidy(text))


def _names(people: Iterable[Author]) -> str:
    return " and ".join(
        f"{_name_part(person.family, '.')}, {_name_part(person.given)}"
        if person.given
        else f"{{{_tex(tidy(person.family))}}}"
        for person in people
    )


def _name_part(text: str, also_risky: str = "") -> str:
    """In braces if it could be taken for several names."""
    tex = _tex(tidy(text))
    return f"{{{tex}}}" if re.search(rf"(?i)\b(?:and|et\.? al)\b|[,;={also_risky}]", tex) else tex


def _list(items: Iterable[str]) -> str:
    return ", ".join(re.sub("[,;]", r"{\g<0>}", _tex(tidy(item))) for item in items)
