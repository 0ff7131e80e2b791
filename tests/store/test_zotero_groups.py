"""A linked Zotero database, and its groups."""

import sqlite3
from contextlib import closing

import pytest

from spinshelf_engine import ops
from spinshelf_engine.domain.records import Role
from spinshelf_engine.store import papers
from tests.importers.zotero_fixture import make_zotero
from tests.store.libraries import content, ids, source_named


@pytest.fixture
def zotero(profile, tmp_path):
    database = make_zotero(tmp_path / "Zotero")
    ops.linking.import_source(profile, database.parent)
    return database


def change(database, script):
    with closing(sqlite3.connect(database)) as connection:
        connection.executescript(script)


def give_role(profile, role):
    ops.linking.set_group_role(profile, source_named(profile, "Owl lab").id, role)


def test_a_group_is_part_of_the_library_at_first_and_a_second_import_changes_nothing(profile, zotero):
    before = content(profile)
    ops.linking.import_source(profile, zotero)
    assert (list(ids(profile)), content(profile)) == (["Owls at noon", "Voles"], before)


@pytest.mark.parametrize("first", [Role.LIBRARY, Role.COLLEAGUE, Role.IGNORED])
@pytest.mark.parametrize(
    ("role", "owned", "colleagues", "stored"),
    [(Role.LIBRARY, 2, [], 2), (Role.COLLEAGUE, 1, ["Owl lab"], 2), (Role.IGNORED, 1, [], 1)],
)
def test_a_group_goes_from_any_role_to_any_and_keeps_it(
    profile, zotero, first, role, owned, colleagues, stored
):
    give_role(profile, first)
    change(zotero, "UPDATE itemDataValues SET value = 'Owls at dawn' WHERE valueID = 1")
    give_role(profile, role)
    ops.linking.import_source(profile, zotero)
    assert (len(ids(profile)), list(ops.papers.colleagues(profile)), papers.count(profile.db)) == (
        owned,
        colleagues,
        stored,
    )


def test_an_unlinked_group_does_not_come_back(profile, zotero):
    ops.linking.unlink(profile, source_named(profile, "Owl lab").id)
    ops.linking.import_source(profile, zotero)
    assert list(ids(profile)) == ["Owls at noon"]


def test_unlinking_zotero_takes_its_groups_along(profile, zotero):
    ops.linking.unlink(profile, source_named(profile, "Zotero").id)
    assert (ops.linking.sources(profile), papers.count(profile.db)) == ([], 0)


def test_a_colleagues_groups_are_ignored_at_first(profile, tmp_path):
    ops.linking.import_source(profile, make_zotero(tmp_path / "Eve"), colleague="Eve")
    hers = ops.papers.papers_by_id(profile, sorted(ops.papers.colleagues(profile)["Eve"]))
    assert [paper.record.title for paper in hers] == ["Owls at noon"]
    assert (ids(profile), papers.count(profile.db)) == ({}, 1)


def test_a_rewritten_item_keeps_its_id_and_a_trashed_one_leaves(profile, zotero):
    change(
        zotero, "DELETE FROM deletedItems WHERE itemID = 3; UPDATE itemData SET valueID = 2 WHERE itemID = 3"
    )
    ops.linking.sync_sources(profile)
    assert ids(profile) == {"Owls at noon": 1, "Voles": 2, "Night Birds": 3}
    change(
        zotero,
        "INSERT INTO deletedItems VALUES (3); UPDATE itemDataValues SET value = 'Moths' WHERE valueID = 6",
    )
    ops.linking.sync_sources(profile)
    assert ids(profile) == {"Owls at noon": 1, "Moths": 2}


@pytest.mark.parametrize("kept_bytes", [None, 0, 50, 9000])
def test_a_missing_or_half_copied_database_keeps_its_papers(profile, zotero, kept_bytes):
    before = content(profile)
    zotero.unlink() if kept_bytes is None else zotero.write_bytes(zotero.read_bytes()[:kept_bytes])
    ops.linking.sync_sources(profile)
    assert content(profile) == before
    assert "Its papers were kept" in source_named(profile, "Zotero").trouble
    give_role(profile, Role.IGNORED)
    assert list(ids(profile)) == ["Owls at noon"]
