"""BibTeX that compiles as it stands, and that BibLaTeX reads too."""

import re
from collections.abc import Iterable, Sequence
from urllib.parse import quote

from spinshelf_engine.domain import identifiers, kinds
from spinshelf_engine.domain.records import Author, Record
from spinshelf_engine.domain.text import tidy
from spinshelf_engine.exporters.shared import as_rich_text, as_text, public_ids
from spinshelf_engine.exporters.tex import escaped, in_a_name, stand_ins, typeset

_VENUE_FIELDS = {"article": "journal", "inproceedings": "booktitle", "incollection": "booktitle"}
_PUBLISHER_FIELDS = {"phdthesis": "school", "techreport": "institution"}
_NOT_TYPESET = ("abstract", "keywords", "groups")


def write(records: Sequence[Record], for_latex: bool = True) -> str:
    described = list(map(_fields, records))
    preamble = stand_ins(
        tex for fields in described for name, tex in fields.items() if name not in _NOT_TYPESET
    )
    return (preamble if for_latex else "") + "\n".join(map(_entry, records, described))


def _entry(record: Record, fields: dict[str, str]) -> str:
    lines = [f"  {name} = {{{value}}},\n" for name, value in fields.items() if value]
    return f"@{kinds.BIBTEX.name(record.kind)}{{{record.key},\n{''.join(lines)}}}\n"


def _fields(record: Record) -> dict[str, str]:
    entry_type = kinds.BIBTEX.name(record.kind)
    arxiv = identifiers.value_of(record, "arxiv")
    return {
        "author": _names(record.authors),
        "editor": _names(record.editors),
        "title": _title(record.title),
        _VENUE_FIELDS.get(entry_type, "howpublished"): typeset(as_text(record.venue)),
        "year": str(record.year or ""),
        "volume": typeset(as_text(record.volume)),
        "number": typeset(as_text(record.issue)),
        "pages": typeset(as_text(record.pages)).replace("–", "--"),
        _PUBLISHER_FIELDS.get(entry_type, "publisher"): typeset(as_text(record.publisher)),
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
        "abstract": escaped(as_rich_text(record.abstract)),
        "keywords": _list(record.tags),
        "groups": _list(record.collections),
        "date-added": record.added,
    }


def _has_field(identifier: str, arxiv: str) -> bool:
    return identifier.startswith("pmid:") or identifier == f"arxiv:{arxiv}"


def _title(title: str) -> str:
    """Braces keep a style from turning "DNA" into "dna", and "Brindle" into "brindle"."""
    words: list[str] = []
    for word in as_text(title).split(" "):
        tex, inner = typeset(word), word if words else word[1:]
        # A group that starts with a command protects nothing.
        words.append(tex if inner == inner.lower() else f"{{{{{tex}}}}}" if tex[0] == "\\" else f"{{{tex}}}")
    return " ".join(words)


def _verbatim(text: str) -> str:
    return re.sub(r"[\\{}]", lambda found: quote(found[0]), tidy(text))


def _names(people: Iterable[Author]) -> str:
    return " and ".join(
        f"{_name_part(person.family, '.')}, {_name_part(person.given)}"
        if person.given
        else _whole_name(tidy(person.family))
        for person in people
    )


def _whole_name(name: str) -> str:
    return in_a_name(name) if name.isalpha() and not name.isascii() else f"{{{in_a_name(name)}}}"


def _name_part(text: str, also_risky: str = "") -> str:
    """In braces if it could be taken for several names."""
    tex = in_a_name(text := tidy(text))
    return f"{{{tex}}}" if re.search(rf"(?i)\b(?:and|et\.? al)\b|[,;={also_risky}]", text) else tex


def _list(items: Iterable[str]) -> str:
    return ", ".join(re.sub("[,;]", r"{\g<0>}", escaped(tidy(item))) for item in items)
