"""A small database with the tables that Zotero's has, as far as they are read."""

import sqlite3
from contextlib import closing

SCRIPT = """
CREATE TABLE libraries (libraryID, type);
INSERT INTO libraries VALUES (1, 'user'), (2, 'group'), (3, 'feed');
CREATE TABLE groups (groupID, libraryID, name);
INSERT INTO groups VALUES (77, 2, 'Owl lab');
CREATE TABLE itemTypes (itemTypeID, typeName);
INSERT INTO itemTypes VALUES (1, 'conferencePaper'), (2, 'preprint'), (3, 'attachment'), (4, 'note'),
    (5, 'annotation');
CREATE TABLE items (itemID, itemTypeID, libraryID, key, dateAdded DEFAULT '2024-03-09 10:00:00');
INSERT INTO items (itemID, itemTypeID, libraryID, key) VALUES (1, 1, 1, 'PAPER'), (2, 2, 2, 'SHARED'),
    (3, 1, 1, 'TRASHED'), (4, 1, 3, 'FEED'), (5, 3, 1, 'OLDPDF'), (6, 3, 1, 'PDF'), (7, 4, 1, 'NOTE'),
    (8, 5, 1, 'MARK'), (9, 5, 1, 'OLDMARK');
CREATE TABLE deletedItems (itemID);
INSERT INTO deletedItems VALUES (3), (5);
CREATE TABLE fieldsCombined (fieldID, fieldName);
INSERT INTO fieldsCombined VALUES (1, 'title'), (2, 'publicationTitle'), (3, 'proceedingsTitle'), (4, 'date'),
    (5, 'extra'), (6, 'volume');
CREATE TABLE baseFieldMappingsCombined (itemTypeID, baseFieldID, fieldID);
INSERT INTO baseFieldMappingsCombined VALUES (1, 2, 3);
CREATE TABLE itemDataValues (valueID, value);
INSERT INTO itemDataValues VALUES (1, 'Owls at <i>noon</i>'), (2, 'Night Birds'), (3, '2013-01-00 01/2013'),
    (4, 'a private remark' || char(10) || 'doi: 10.5555/owl' || char(10) || 'PMID: 12'), (5, 7),
    (6, 'Voles'), (7, 'arXiv: 1810.04805v2 [q-bio.PE]'), (8, '0000-00-00 in press');
CREATE TABLE itemData (itemID, fieldID, valueID);
INSERT INTO itemData VALUES (1, 1, 1), (1, 3, 2), (1, 4, 3), (1, 5, 4), (1, 6, 5), (2, 1, 6), (2, 5, 7),
    (2, 4, 8), (3, 1, 6), (4, 1, 6), (6, 1, 6);
CREATE TABLE creatorTypes (creatorTypeID, creatorType);
INSERT INTO creatorTypes VALUES (1, 'author'), (2, 'editor'), (3, 'translator');
CREATE TABLE itemTypeCreatorTypes (itemTypeID, creatorTypeID, primaryField);
INSERT INTO itemTypeCreatorTypes VALUES (1, 1, 1), (1, 2, 0), (1, 3, 0);
CREATE TABLE creators (creatorID, firstName, lastName, fieldMode);
INSERT INTO creators VALUES (1, 'Ann', 'Ash', 0), (2, '', 'Owl Watch', 1), (3, 'Bo', 'Birch', 0);
CREATE TABLE itemCreators (itemID, creatorID, creatorTypeID, orderIndex);
INSERT INTO itemCreators VALUES (1, 3, 2, 0), (1, 2, 1, 2), (1, 1, 1, 1), (1, 3, 3, 3);
CREATE TABLE tags (tagID, name);
INSERT INTO tags VALUES (1, 'automatic'), (2, 'manual');
CREATE TABLE itemTags (itemID, tagID, type);
INSERT INTO itemTags VALUES (1, 1, 1), (1, 2, 0);
CREATE TABLE collections (collectionID, collectionName, parentCollectionID);
INSERT INTO collections VALUES (1, 'Birds', NULL), (2, 'Owls', 1), (3, 'Old', NULL), (4, 'Older', 3);
CREATE TABLE deletedCollections (collectionID);
INSERT INTO deletedCollections VALUES (3);
CREATE TABLE collectionItems (collectionID, itemID);
INSERT INTO collectionItems VALUES (2, 1), (4, 1);
CREATE TABLE itemAttachments (itemID, parentItemID, linkMode, contentType, lastRead, path);
INSERT INTO itemAttachments (itemID, parentItemID, linkMode, contentType, lastRead)
    VALUES (5, 1, 0, 'application/pdf', 1800000000),
    (6, 1, 0, 'application/pdf', 1735732800);
CREATE TABLE itemAnnotations (itemID, parentItemID);
INSERT INTO itemAnnotations VALUES (8, 6), (9, 5);
CREATE TABLE retractedItems (itemID);
INSERT INTO retractedItems VALUES (1);
CREATE TABLE publicationsItems (itemID);
INSERT INTO publicationsItems VALUES (1);
"""


def make_zotero(folder, changes=""):
    folder.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(folder / "zotero.sqlite")) as connection:
        connection.executescript(f"BEGIN; {SCRIPT} {changes}; COMMIT;")
    return folder / "zotero.sqlite"
