"""Zotero's database, version 5 and later. All is looked up by name, since ids differ between users."""

import sqlite3
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spinshelf_engine.domain import identifiers, kinds
from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.domain.records import Author, Record
from spinshelf_engine.domain.text import distinct, tidy
from spinshelf_engine.importers import fields
from spinshelf_engine.importers.source import Entry
from spinshelf_engine.importers.zotero_folder import Attachments, snapshot
from spinshelf_engine.parsing.markup import plain
from spinshelf_engine.parsing.names import name_from_parts

_STAGE = "Reading Zotero"
_HIDDEN_BY_THE_USER = 1
_NOT_IN_TRASH = "NOT IN (SELECT itemID FROM deletedItems)"

_LIBRARIES = """
    SELECT libraryID, groupID, name FROM libraries LEFT JOIN groups USING (libraryID)
    WHERE type = 'user' OR (type = 'group' AND groupID IS NOT NULL) ORDER BY type DESC, groupID"""
_ITEMS = f"""
    SELECT libraryID, itemID, key, typeName, CAST(dateAdded AS TEXT)
    FROM items JOIN itemTypes USING (itemTypeID) WHERE itemID {_NOT_IN_TRASH} ORDER BY itemID"""
_VALUES = """
    SELECT itemID, lower(fieldName), CAST(value AS TEXT)
    FROM itemData JOIN items USING (itemID) JOIN itemDataValues USING (valueID)
    LEFT JOIN baseFieldMappingsCombined USING (itemTypeID, fieldID)
    JOIN fieldsCombined AS named ON named.fieldID = coalesce(baseFieldID, itemData.fieldID)"""
_CREATORS = """
    SELECT itemID, creatorType, primaryField, coalesce(lastName, ''), coalesce(firstName, ''), fieldMode
    FROM itemCreators JOIN items USING (itemID) JOIN creators USING (creatorID)
    JOIN creatorTypes USING (creatorTypeID) LEFT JOIN itemTypeCreatorTypes USING (itemTypeID, creatorTypeID)
    ORDER BY itemID, orderIndex"""
_TAGS = "SELECT itemID, CAST(name AS TEXT) FROM itemTags JOIN tags USING (tagID) ORDER BY type, name"
_COLLECTIONS = """
    WITH RECURSIVE live AS (SELECT * FROM collections WHERE collectionID NOT IN ({trashed})),
    within(collectionID, outerID) AS (
        SELECT collectionID, collectionID FROM live
        UNION
        SELECT within.collectionID, parentCollectionID FROM within
        JOIN collections ON collections.collectionID = outerID WHERE parentCollectionID IS NOT NULL)
    SELECT itemID, CAST(collectionName AS TEXT) FROM collectionItems JOIN within USING (collectionID)
    JOIN live ON live.collectionID = outerID
    WHERE within.collectionID NOT IN (SELECT collectionID FROM within WHERE outerID IN ({trashed}))
    ORDER BY collectionName"""
_PDFS = f"""
    SELECT parentItemID, key, CAST(path AS TEXT) FROM itemAttachments JOIN items USING (itemID)
    WHERE contentType = 'application/pdf' AND linkMode != 3 AND itemID {_NOT_IN_TRASH}
    ORDER BY dateAdded, key"""
_LAST_READ = f"""
    SELECT parentItemID, date(max(lastRead), 'unixepoch') FROM itemAttachments
    WHERE lastRead AND itemID {_NOT_IN_TRASH} GROUP BY parentItemID"""
_ANNOTATIONS = f"""
    SELECT attachment.parentItemID, annotation.itemID
    FROM itemAnnotations AS annotation JOIN itemAttachments AS attachment
    ON attachment.itemID = annotation.parentItemID
    WHERE annotation.itemID {_NOT_IN_TRASH} AND attachment.itemID {_NOT_IN_TRASH}"""


@dataclass(frozen=True)
class ZoteroLibrary:
    group_id: int | None
    """None for My Library."""
    name: str
    entries: list[Entry]


def read_zotero(database: Path, progress: Progress = quiet) -> list[ZoteroLibrary]:
    """My Library, then each group, without trash, feeds, notes and attachments."""
    progress(_STAGE, 0, 0)
    with snapshot(database) as connection:
        try:
            libraries = {
                library: ZoteroLibrary(group, tidy(name or "My Library"), [])
                for library, group, name in connection.execute(_LIBRARIES)
            }
            items = connection.execute(_ITEMS).fetchall()
            details = _Details(connection, Attachments(database))
        except sqlite3.Error as error:
            raise InputError(
                f"{database} is not laid out as Zotero 5 and later are ({error}). "
                "Export the library from Zotero as BibTeX, and import that."
            ) from error
    for done, (library_id, item, key, item_type, added) in enumerate(items):
        progress(_STAGE, done, len(items))
        if library_id in libraries and item_type not in fields.NO_PAPERS:
            library = libraries[library_id]
            library.entries.append(details.entry(item, str(key), item_type, added or "", library.group_id))
    return list(libraries.values())


class _Details:
    """All that the other tables say, by item. Older versions lack some of them."""

    def __init__(self, connection: sqlite3.Connection, attachments: Attachments) -> None:
        def has(table: str, column: str) -> bool:
            return column in {row[1] for row in connection.execute(f"PRAGMA table_info({table})")}

        def by_item(query: str, available: bool = True) -> defaultdict[int, list[Any]]:
            grouped = defaultdict(list)
            for item, *rest in connection.execute(query) if available else ():
                grouped[item].append(rest[0] if len(rest) == 1 else rest)
            return grouped

        can_trash = has("deletedCollections", "collectionID")
        trashed = "SELECT collectionID FROM deletedCollections" if can_trash else ""
        self._attachments = attachments
        self._values = by_item(_VALUES)
        self._creators = by_item(_CREATORS)
        self._tags = by_item(_TAGS)
        self._collections = by_item(_COLLECTIONS.format(trashed=trashed))
        self._pdfs = by_item(_PDFS)
        self._last_read = by_item(_LAST_READ, has("itemAttachments", "lastRead"))
        self._annotations = by_item(_ANNOTATIONS, has("itemAnnotations", "parentItemID"))
        flag = "flag" if has("retractedItems", "flag") else "0"
        self._retractions = by_item(
            f"SELECT itemID, {flag} FROM retractedItems", has("retractedItems", "itemID")
        )
        self._mine = by_item("SELECT itemID FROM publicationsItems", has("publicationsItems", "itemID"))

    def entry(self, item: int, key: str, item_type: str, added: str, group_id: int | None) -> Entry:
        library = "library" if group_id is None else f"groups/{group_id}"
        authors, editors = [], []
        for role, is_main_role, family, given, is_one_field in self._creators[item]:
            name = Author(tidy(family)) if is_one_field else name_from_parts(family, given)
            if is_main_role or role == "author":
                authors.append(name)
            elif role == "editor":
                editors.append(name)
        pdfs, last_read = self._pdfs[item], self._last_read[item]
        values = dict(self._values[item])

        def first(*names: str) -> str:
            return next((tidy(values[name]) for name in names if values.get(name)), "")

        record = Record(
            key=key,
            citation_key=first("citationkey"),
            title=plain(first("title")),
            kind=kinds.ZOTERO.kind(item_type),
            year=fields.year_in(first("date")),
            venue=plain(first("publicationtitle", "conferencename", "journalabbreviation")),
            abstract=plain(first("abstractnote")),
            volume=first("volume"),
            issue=first("issue"),
            pages=fields.page_range(first("pages")),
            publisher=plain(first("publisher")),
            isbn=first("isbn"),
            issn=first("issn"),
            url=first("url"),
            doi=identifiers.parse_doi(first("doi")),
            ids=(
                identifiers.parse_pmid(first("pmid")),
                identifiers.parse_labelled(first("number", "archiveid")),
            ),
            authors=fields.people(authors),
            editors=fields.people(editors),
            tags=fields.tags(self._tags[item]),
            collections=distinct(self._collections[item]),
            added=fields.day_in(added),
            mine=item in self._mine,
            retracted=any(flag != _HIDDEN_BY_THE_USER for flag in self._retractions[item]),
            retraction_hidden=_HIDDEN_BY_THE_USER in self._retractions[item],
            annotations=len(self._annotations[item]),
            last_read=(last_read[0] or "") if last_read else "",
            zotero_link=f"zotero://select/{library}/items/{key}",
            zotero_pdf_link=f"zotero://open-pdf/{library}/items/{pdfs[0][0]}" if pdfs else "",
            file=self._attachments.file(*pdfs[0]) if pdfs else "",
        )
        return fields.finished(
            fields.with_extra(record, first("extra")),
            f"Zotero item {key}",
            remarks=first("date"),
            genres=[first("type")],
        )
