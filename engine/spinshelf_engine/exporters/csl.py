"""CSL-JSON, for Zotero and Pandoc."""

import json
from collections.abc import Sequence

from spinshelf_engine.domain import identifiers
from spinshelf_engine.domain.records import Author, Record
from spinshelf_engine.exporters.shared import as_rich_text, public_ids


def write(records: Sequence[Record]) -> str:
    return json.dumps(list(map(_item, records)), ensure_ascii=False, indent=2) + "\n"


def _item(record: Record) -> dict[str, object]:
    tags = list(map(as_rich_text, record.tags))
    item = {
        "id": record.key,
        "type": record.kind or "document",
        "title": as_rich_text(record.title),
        "author": list(map(_name, record.authors)),
        "editor": list(map(_name, record.editors)),
        "issued": record.year and {"date-parts": [[record.year]]},
        "container-title": as_rich_text(record.venue),
        "volume": record.volume,
        "issue": record.issue,
        "page": record.pages.replace("–", "-"),
        "publisher": as_rich_text(record.publisher),
        "ISBN": record.isbn,
        "ISSN": record.issn,
        "DOI": record.doi,
        "PMID": identifiers.value_of(record, "pmid"),
        "URL": record.url,
        "note": "\n".join(name for name in public_ids(record) if not name.startswith("pmid:")),
        "abstract": as_rich_text(record.abstract),
        "keyword": ", ".join(tags),
        "categories": tags,
        "custom": record.collections and {"collections": record.collections},
    }
    return {name: value for name, value in item.items() if value}


def _name(person: Author) -> dict[str, str]:
    return {"family": person.family, "given": person.given} if person.given else {"literal": person.family}
