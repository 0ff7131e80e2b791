import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.records import Author, Caution, Record
from spinshelf_engine.identity.published import is_published
from spinshelf_engine.importers import find_zotero, read_zotero, zotero_database, zotero_files
from tests.importers.zotero_fixture import make_zotero

RUNNING_ZOTERO = """
import sqlite3, sys
connection = sqlite3.connect(sys.argv[1])
connection.execute("PRAGMA locking_mode = EXCLUSIVE")
connection.execute("PRAGMA journal_mode = " + sys.argv[2])
connection.execute("UPDATE itemDataValues SET value = 'Owls at dusk' WHERE valueID = 1")
connection.commit()
print("edited", flush=True)
sys.stdin.read()
"""


def test_an_item_comes_with_all_that_zotero_knows_and_without_trash_feeds_or_notes(tmp_path):
    mine, _ = read_zotero(make_zotero(tmp_path))
    assert (mine.group_id, mine.name) == (None, "My Library")
    assert mine.entries == [
        Record(
            key="PAPER",
            title="Owls at noon",
            kind="paper-conference",
            authors=(Author("Ash", "Ann"), Author("Owl Watch")),
            editors=(Author("Birch", "Bo"),),
            year=2013,
            venue="Night Birds",
            volume="7",
            doi="10.5555/owl",
            ids=("pmid:12",),
            caution=Caution.REMARK,
            tags=("manual", "automatic"),
            retracted=True,
            collections=("Birds", "Owls"),
            added="2024-03-09",
            mine=True,
            annotations=1,
            last_read="2025-01-01",
            zotero_link="zotero://select/library/items/PAPER",
            zotero_pdf_link="zotero://open-pdf/library/items/PDF",
        )
    ]


def test_a_group_is_a_library_of_its_own(tmp_path):
    _, group = read_zotero(make_zotero(tmp_path))
    (record,) = group.entries
    assert (group.group_id, group.name) == (77, "Owl lab")
    assert (record.kind, record.year, record.ids) == ("article", None, ("arxiv:1810.04805",))
    assert record.arxiv_categories == ("q-bio.PE",)
    assert record.zotero_link == "zotero://select/groups/77/items/SHARED"


def test_an_old_version_lacks_tables_and_is_read_all_the_same(tmp_path):
    older = """DROP TABLE itemAnnotations; DROP TABLE retractedItems; DROP TABLE deletedCollections;
        ALTER TABLE itemAttachments DROP COLUMN lastRead"""
    (record,) = read_zotero(make_zotero(tmp_path, older))[0].entries
    assert (record.title, record.annotations, record.last_read) == ("Owls at noon", 0, "")


@pytest.mark.parametrize("journal", ["WAL", "DELETE"])
def test_an_edit_is_seen_while_zotero_holds_its_lock_and_nothing_is_written(tmp_path, journal):
    database = make_zotero(tmp_path / "Zotero")
    command = [sys.executable, "-c", RUNNING_ZOTERO, str(database), journal]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as zotero:
        assert zotero.stdout.readline() == "edited\n"
        with closing(sqlite3.connect(database, timeout=0)) as plain, pytest.raises(Exception, match="locked"):
            plain.execute("SELECT * FROM items")
        before = {file: file.read_bytes() for file in database.parent.iterdir()}
        assert (b"dusk" in before[database]) == (journal != "WAL")
        assert set(zotero_files(database)) == set(before)

        assert zotero_database(database.parent) == database
        assert read_zotero(database)[0].entries[0].title == "Owls at dusk"
        assert {file: file.read_bytes() for file in database.parent.iterdir()} == before


def test_a_damaged_database_is_an_error_and_no_empty_library(tmp_path, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    database = make_zotero(tmp_path)
    database.write_bytes(database.read_bytes()[:20_000])
    with pytest.raises(InputError, match="damaged"):
        read_zotero(zotero_database(tmp_path))


def test_an_unknown_layout_is_an_error_that_says_what_to_do(tmp_path):
    with pytest.raises(InputError, match="Export the library"):
        read_zotero(make_zotero(tmp_path, "DROP TABLE itemTags"))


def test_the_content_tells_a_zotero_database(tmp_path):
    renamed = make_zotero(tmp_path / "one").rename(tmp_path / "backup #1%.db")
    other = make_zotero(tmp_path / "two", "DROP TABLE itemData")
    assert zotero_database(renamed) == renamed
    assert [zotero_database(path) for path in (other, tmp_path, tmp_path / "gone", Path(__file__))] == [
        None
    ] * 4


@pytest.mark.parametrize(
    ("platform", "settings"),
    [
        ("linux", ".zotero/zotero"),
        ("darwin", "Library/Application Support/Zotero"),
        ("win32", "Zotero/Zotero"),
    ],
)
def test_zotero_is_found_where_its_settings_say_or_else_in_its_usual_place(
    tmp_path, monkeypatch, platform, settings
):
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.setattr(sys, "platform", platform)
    monkeypatch.setenv("APPDATA", str(tmp_path))
    assert find_zotero() is None

    usual = make_zotero(tmp_path / "Zotero" / "made").rename(tmp_path / "Zotero" / "zotero.sqlite")
    chosen = make_zotero(tmp_path / "Bücher")
    profile = tmp_path / settings / "main"
    profile.mkdir(parents=True)
    (profile.parent / "profiles.ini").write_text("[Profile0]\nPath=main\nDefault=1\n[Profile1]\nPath=other\n")
    preferences = f'user_pref("extensions.zotero.dataDir", {json.dumps(str(chosen.parent))});\n'
    (profile / "prefs.js").write_text(preferences)
    assert find_zotero() == usual

    (profile / "prefs.js").write_text(preferences + 'user_pref("extensions.zotero.useDataDir", true);\n')
    assert find_zotero() == chosen


@pytest.mark.parametrize(("flag", "is_shown"), [(0, True), (1, False), (2, True)])
def test_a_retraction_that_the_user_hid_stays_hidden(tmp_path, flag, is_shown):
    flagged = f"ALTER TABLE retractedItems ADD COLUMN flag; UPDATE retractedItems SET flag = {flag}"
    (record,) = read_zotero(make_zotero(tmp_path, flagged))[0].entries
    assert record.retracted is is_shown


@pytest.mark.parametrize(
    ("item_type", "kind"),
    [
        ("letter", "personal_communication"),
        ("email", "personal_communication"),
        ("instantMessage", "personal_communication"),
        ("interview", "interview"),
        ("manuscript", "manuscript"),
        ("aTypeOfTheFuture", "document"),
    ],
)
def test_private_and_unknown_types_never_come_out_as_published(tmp_path, item_type, kind):
    changes = f"""UPDATE itemTypes SET typeName = '{item_type}' WHERE itemTypeID = 1;
        DELETE FROM itemData WHERE fieldID = 5"""
    (record,) = read_zotero(make_zotero(tmp_path, changes))[0].entries
    assert (record.kind, record.venue, record.year, is_published(record)) == (
        kind,
        "Night Birds",
        2013,
        False,
    )
