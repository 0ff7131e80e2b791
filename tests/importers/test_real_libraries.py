"""Real exports and Zotero databases against the values recorded beside them."""

import json
from collections import Counter

import pytest

from spinshelf_engine.domain.kinds import ZOTERO
from spinshelf_engine.domain.records import Record
from spinshelf_engine.importers import read_file, read_zotero
from tests.real_data import DATA, needs_real_data

pytestmark = needs_real_data


def each_file_in(folder):
    path = DATA / folder / "expected.json"
    listed = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    files = listed.get("files", listed)
    cases = [pytest.param(DATA / folder / name, expected, id=name) for name, expected in files.items()]
    return pytest.mark.parametrize(("path", "expected"), cases)


def essentials(record):
    family = record.authors[0].family if record.authors else None
    return record.title, family, record.year, record.doi.lower()


@each_file_in("libraries")
def test_a_real_library_comes_in_whole(path, expected):
    entries = list(read_file(path).entries)
    records = [entry for entry in entries if isinstance(entry, Record)]
    assert len(entries) == expected["entries"]
    assert all("no title" in entry.why for entry in entries if not isinstance(entry, Record))
    for spot in expected["spot"]:
        found = [
            essentials(record) for record in records if spot["key_or_title"] in (record.key, record.title)
        ]
        assert (
            spot["title"],
            spot["first_author_family"],
            spot["year"],
            (spot["doi"] or "").lower(),
        ) in found


@each_file_in("cases")
def test_a_known_fault_is_handled(path, expected):
    entries = list(read_file(path).entries)
    papers = [
        {
            "title": record.title,
            "authors": [author.family for author in record.authors],
            "year": record.year,
            "doi": record.doi or None,
            "tags": [*record.tags, *record.collections],
        }
        for record in entries
        if isinstance(record, Record)
    ]
    assert papers == expected["papers"]
    assert len(entries) - len(papers) == expected["reported"]


@each_file_in("zotero")
def test_a_real_zotero_database_comes_in_whole(path, expected):
    libraries = read_zotero(path)
    records = {record.key: record for library in libraries for record in library.entries}
    assert len(libraries) == 1 + expected["libraries"].get("group", 0)
    assert (
        Counter(ZOTERO.name(record.kind) for record in records.values()) == expected["regular_items_by_type"]
    )
    tags = {tag for record in records.values() for tag in record.tags}
    assert len(tags) == expected["manual_tags_on_regular_items"] + expected["automatic_tags_on_regular_items"]
    assert sum(record.annotations for record in records.values()) == (expected["annotations"] or 0)
    read = [record for record in records.values() if record.last_read]
    assert len(read) == (expected["attachments_with_last_read"] or 0)
    members = Counter(name for record in records.values() for name in record.collections)
    for collection in expected["collection_list"]:
        nested = sum(
            c["regular_items"] for c in expected["collection_list"] if c["parent"] == collection["name"]
        )
        assert (
            collection["regular_items"] <= members[collection["name"]] <= collection["regular_items"] + nested
        )
    for spot in expected["spot"]:
        record = records[spot["key"]]
        assert essentials(record) == (
            spot["title"],
            spot["first_author"],
            spot["year"],
            (spot["doi"] or "").lower(),
        )
        assert record.venue == (spot["venue"] or "")
