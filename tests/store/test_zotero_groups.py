"""A linked Zotero database, and its groups."""

import sqlite3
from contextlib import closing

import pytest

from spinshelf_engine import ops
from spinshelf_engine.model.records import Role
from spinshelf_engine.store import papers
from tests.importers.zotero_fixture import make_zotero
from tests.store.libraries import content, ids, source_named


@pytest.fixture
def zotero(shelf, tmp_path):
    database = make_zotero(tmp_path / "Zotero")
    ops.import_source(shelf, database.parent)
    return database


def change(database, script):
    with closing(sqlite3.connect(database)) as connection:
        connection.executescript(script)


def give_role(shelf, role):
    ops.set_group_role(shelf, source_named(shelf, "Owl lab").id, role)


def test_a_group_is_part_of_the_library_at_first_and_a_second_import_changes_nothing(shelf, zotero):
    before = content(shelf)
    ops.import_source(shelf, zotero)
    assert (list(ids(shelf)), content(shelf)) == (["Owls at noon", "Voles"], before)


@pytest.mark.parametrize("first", [Role.LIBRARY, Role.COLLEAGUE, Role.IGNORED])
@pytest.mark.parametrize(
    ("role", "owned", "colleagues", "stored"),
    [(Role.LIBRARY, 2, [], 2), (Role.COLLEAGUE, 1, ["Owl lab"], 2), (Role.IGNORED, 1, [], 1)],
)
def test_a_group_goes_from_any_role_to_any_and_keeps_it(
    shelf, zotero, first, role, owned, colleagues, stored
):
    give_role(shelf, first)
    change(zotero, "UPDATE itemDataValues SET value = 'Owls at dawn' WHERE valueID = 1")
    give_role(shelf, role)
    ops.import_source(shelf, zotero)
    assert (len(ids(shelf)), list(ops.colleagues(shelf)), papers.count(shelf.db)) == (
        owned,
        colleagues,
        stored,
    )


def test_an_unlinked_group_does_not_come_back(shelf, zotero):
    ops.unlink(shelf, source_named(shelf, "Owl lab").id)
    ops.import_source(shelf, zotero)
    assert list(ids(shelf)) == ["Owls at noon"]


def test_unlinking_zotero_takes_its_groups_along(shelf, zotero):
    ops.unlink(shelf, source_named(shelf, "Zotero").id)
    assert (ops.sources(shelf), papers.count(shelf.db)) == ([], 0)


def test_a_colleagues_groups_are_ignored_at_first(shelf, tmp_path):
    ops.import_source(shelf, make_zotero(tmp_path / "Eve"), colleague="Eve")
    assert [paper.record.title for paper in ops.colleague_papers(shelf, "Eve")] == ["Owls at noon"]
    assert (ids(shelf), papers.count(shelf.db)) == ({}, 1)


def test_a_rewritten_item_keeps_its_id_and_a_trashed_one_leaves(shelf, zotero):
    change(
        zotero, "DELETE FROM deletedItems WHERE itemID = 3; UPDATE itemData SET valueID = 2 WHERE itemID = 3"
    )
    ops.sync_sources(shelf)
    assert ids(shelf) == {"Owls at noon": 1, "Voles": 2, "Night Birds": 3}
    change(
        zotero,
        "INSERT INTO deletedItems VALUES (3); UPDATE itemDataValues SET value = 'Moths' WHERE valueID = 6",
    )
    ops.sync_sources(shelf)
    assert ids(shelf) == {"Owls at noon": 1, "Moths": 2}


@pytest.mark.parametrize("kept_bytes", [None, 0, 50, 9000])
def test_a_missing_or_half_copied_database_keeps_its_papers(shelf, zotero, kept_bytes):
    before = content(shelf)
    zotero.unlink() if kept_bytes is None else zotero.write_bytes(zotero.read_bytes()[:kept_bytes])
    ops.sync_sources(shelf)
    assert content(shelf) == before
    assert "Its papers were kept" in source_named(shelf, "Zotero").trouble
    give_role(shelf, Role.IGNORED)
    assert list(ids(shelf)) == ["Owls at noon"]
