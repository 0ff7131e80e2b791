"""The command line's shapes and exit statuses."""

import json
import os
import re
import sys

import pytest

from spinshelf_engine import cli
from tests import lists
from tests.importers.zotero_fixture import make_zotero
from tests.real_data import DATA, needs_real_data
from tests.store.libraries import MOTHS, OWLS, VOLES, assert_refused, entry, json_of, run, write, write_pool

AWKWARD = OWLS | {
    "title": r"50\% of C++ \& {DNA} in CO$_2$: a < b, “über” 猫",
    "author": "van der Aalst, Wil and {Owl Watch, Inc.}",
    "doi": "10.5555/owl_1",
    "keywords": "secret tag, noon",
    "groups": "Secret project",
    "note": "secret note",
    "file": "/home/secret/owls.pdf",
    "url": "https://example.org/owls.pdf?token=secret",
    "date-added": "2021-03-04",
}


@pytest.fixture
def library(tmp_path):
    file = write(tmp_path / "library.bib", entry("o", AWKWARD), entry("v", VOLES), entry("again", VOLES))
    assert run("import", file).exit_code == 0
    return file


def test_an_import_with_problems_succeeds_and_its_counts_add_up(tmp_path):
    broken = "@article{x,\n title = {Never {closed,\n}\n"
    report = json_of("import", write(tmp_path / "a.bib", entry("o", OWLS), broken, entry("again", OWLS)))
    assert (report["records"], report["added"], report["merged"]) == (3, 1, 1)
    (problem,) = report["problems"]
    assert set(problem) == {"where", "why"}
    assert "8" in problem["where"]


def test_list_gives_papers_with_null_for_what_is_unknown(library):
    assert json_of("list", "--search", "voles") == [
        {
            "id": "2",
            "title": VOLES["title"],
            "authors": [{"family": "Cedar", "given": "Cy"}],
            "year": 2018,
            "venue": None,
            "doi": None,
            "tags": [],
            "collections": [],
            "retracted": False,
        }
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["import", "missing.bib", "--json"], "does not exist"),
        (["import", "two\nlines.bib"], "does not exist"),
        (["import", "."], "folder"),
        (["import", "x" * 5000], "cannot be reached"),
        (["import", "library.bib", "--colleague", " "], "name"),
        (["pool", "add", "missing.jsonl"], "does not exist"),
        (["rate", "99", "keep"], "no paper"),
        (["rate", "9" * 30, "keep"], "no paper"),
        (["show", "owls"], "no paper"),
        (["merge", "1", "1"], "already"),
        (["unlink", "9" * 30], "no source"),
        (["group", "1", "ignored"], "Zotero group"),
        (["topic", "remove", "nothing"], "No topic"),
        (["restore"], "no backup"),
        (["restore", "missing.sqlite"], "does not exist"),
        (["restore", "library.bib"], "cannot be restored"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_mistake_is_one_line_and_changes_nothing(library, monkeypatch, arguments, cause):
    monkeypatch.chdir(library.parent)
    before = run("dump").stdout
    assert_refused(run(*arguments), cause)
    assert run("dump").stdout == before


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_a_file_name_that_is_no_unicode_is_refused_clearly(tmp_path):
    assert_refused(run("import", write(tmp_path / os.fsdecode(b"caf\xe9.bib"), entry("o", OWLS))), "rename")


@pytest.mark.parametrize(
    "arguments", [["import"], ["rate", "1", "love"], ["export"], ["topic", "add", "T"], ["fly"]]
)
def test_wrong_usage_has_status_2(arguments):
    assert run(*arguments).exit_code == 2


def test_a_merge_is_shown_and_undone(library):
    records = json_of("show", 2)["records"]
    assert run("separate", records[1]["record"]).exit_code == 0
    assert json_of("import", library)["added"] == 0
    assert [paper["id"] for paper in json_of("list")] == ["1", "2", "3"]


def test_sync_reports_changes_and_trouble(library):
    write(library, entry("o", AWKWARD), entry("m", MOTHS))
    assert [(report["added"], report["removed"]) for report in json_of("sync")] == [(1, 1)]
    library.unlink()
    assert "Its papers were kept" in run("sync").stderr
    assert len(json_of("list")) == 2


def test_a_group_becomes_a_colleague(tmp_path):
    run("import", make_zotero(tmp_path / "Zotero").parent)
    assert run("group", 2, "colleague").exit_code == 0
    assert [(s["name"], s["role"]) for s in json_of("sources")] == [
        ("Zotero", "library"),
        ("Owl lab", "colleague"),
    ]


def test_export_gives_the_kept_papers(library, tmp_path):
    run("pool", "add", write(tmp_path / "pool.bib", entry("m", MOTHS)))
    assert json_of("rate", 3, "keep") == {"id": "3", "rating": "keep"}
    assert [item["title"] for item in json.loads(run("export", "--format", "csl-json").stdout)] == [
        MOTHS["title"]
    ]


def read_back(format_, tmp_path, monkeypatch):
    """The library as listed before and after a journey through an export. No format carries collections."""

    def listed():
        return [paper | {"collections": None, "retracted": None} for paper in json_of("list")]

    before, exported = (
        listed(),
        write(tmp_path / "exported", run("export", "--all", "--format", format_).stdout),
    )
    monkeypatch.setenv("SPINSHELF_HOME", str(tmp_path / "another"))
    assert json_of("import", exported)["problems"] == []
    return before, listed()


@pytest.mark.parametrize("format_", ["bibtex", "ris", "csl-json"])
def test_an_export_reads_back_unchanged(library, tmp_path, monkeypatch, format_):
    before, after = read_back(format_, tmp_path, monkeypatch)
    assert after == before


@needs_real_data
@pytest.mark.parametrize("format_", ["bibtex", "ris", "csl-json"])
@pytest.mark.parametrize("name", ["dblp-crossref.bib", "pubmed-balloon.nbib", "biblatex-examples.bib"])
def test_a_real_library_reads_back_unchanged(tmp_path, monkeypatch, name, format_):
    run("import", DATA / "libraries" / name)
    before, after = read_back(format_, tmp_path, monkeypatch)
    assert after == before


def test_a_shared_file_holds_nothing_private(library, tmp_path):
    run("import", make_zotero(tmp_path / "Zotero"))
    run("rate", 2, "dismiss")
    run("import", write(tmp_path / "proven.bib", entry("m", AWKWARD | MOTHS, note="", doi="")))
    shared = run("share").stdout
    assert shared.count("@") == 3 and MOTHS["title"] in shared
    for private in ("secret", "Secret", "2021-03-04", "zotero", "manual", "private", "2024", VOLES["title"]):
        assert private not in shared


def test_a_kept_paper_does_not_share_the_tags_of_its_unlinked_source(library):
    run("rate", 1, "keep")
    run("unlink", 1)
    shared = run("share").stdout
    assert "10.5555/owl" in shared
    assert "secret" not in shared


def test_dump_holds_the_users_own_work(library):
    run("rate", 1, "later")
    run("topic", "add", "Prey", "--paper", 2)
    run("separate", 3)
    dump = json.loads(run("dump").stdout)
    assert [(rating["paper_id"], rating["rating"]) for rating in dump["ratings"]] == [(1, "later")]
    assert [(topic["name"], topic["papers"]) for topic in dump["topics"]] == [("Prey", [2])]
    assert [(placed["key"], placed["paper"]) for placed in dump["placed_records"]] == [("v", 2), ("again", 3)]
    assert [paper["id"] for paper in dump["papers"]] == [1, 2, 3]


def test_every_command_that_reads_a_file_says_what_the_file_lacks(tmp_path):
    table = write(tmp_path / "a.csv", "Title,Year", "Owls hunt at noon,2020")
    warning, *_ = json_of("import", table)["warnings"]
    write(table, "Title,Year", "Owls hunt at noon,2020", "Voles dig in snow,2021")
    assert warning in json_of("sync")[0]["warnings"]
    write(table, "Title,Year", "Owls hunt at noon,2020")
    assert warning in run("sync").stderr
    assert warning in run("topic", "add", "Review", "--screen", table).stderr
    assert run("list").stdout == "[1] Owls hunt at noon (2020)\n"


@pytest.mark.parametrize(
    "command",
    ["topic add Owls --paper 1", "follow Cedar", "me Cedar", "release 2", "match 1 reject", "tag 1 owls"],
)
def test_the_days_first_work_of_any_kind_is_backed_up(library, command):
    assert run(*command.split()).exit_code == 0
    assert len(run("backups").stdout.splitlines()) == 1


def test_dump_holds_a_rejected_match(library):
    run("match", 2, "reject")
    assert json.loads(run("dump").stdout)["rejected_matches"] == [2]


def test_pool_search_says_when_it_leaves_papers_out(tmp_path):
    pool = [{"id": number, "title": f"Owl number {number}"} for number in range(100, 151)]
    run("pool", "add", write_pool(tmp_path / "pool.jsonl", pool))
    many, one = run("pool", "search", "owl"), run("pool", "search", "owl", "150")
    assert len(many.stdout.splitlines()) == 50 and "only the first 50" in many.stderr
    assert one.output == "[51] Owl number 150\n"


def test_not_even_the_doi_of_a_paper_that_is_held_back_is_shared(library):
    assert run("release", 1, "--undo").exit_code == 0
    assert "10.5555/owl" not in run("share").stdout


def test_a_screening_takes_any_name_and_no_tag_that_is_mistyped(library, tmp_path):
    results = write(tmp_path / "results.bib", entry("m", MOTHS))
    assert_refused(run("topic", "add", "Typo", "--screen", results, "--tag", "nooon"), "would be empty")
    assert "results.bib" not in run("sources").stdout
    assert run("topic", "add", "2024", "--screen", results).exit_code == 0
    assert [each["title"] for each in json_of("recommend", "--topic", "2024")] == [MOTHS["title"]]
    assert_refused(run("topic", "add", "Typo", "--screen", results, "--tag", "nooon"), "would be empty")
    assert "results.bib" in run("sources").stdout
    assert "This topic has no papers" in run("export", "--format", "ris", "--topic", "2024").stderr


def test_a_screening_finds_its_file_under_the_home_folder(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    write(tmp_path / "results.bib", entry("m", MOTHS))
    assert run("topic", "add", "Review", "--screen", "~/results.bib").exit_code == 0
    assert json_of("topic", "list")[0]["left"] == 1


def test_the_reading_list_is_searched_as_the_library_is(tmp_path):
    run("pool", "add", write(tmp_path / "pool.bib", entry("b", MOTHS, title="基于BERT的文本分类")))
    run("rate", 1, "later")
    assert [each["id"] for each in json_of("reading-list", "--search", "bert")] == ["1"]


def test_an_open_profile_gives_a_colleague_their_new_name(profile, library, tmp_path):
    theirs = write(tmp_path / "theirs.bib", entry("v", VOLES), entry("m", MOTHS))
    for name in ("Ines", "Ines Lund"):
        run("import", theirs, "--colleague", name)
        (item,) = lists.cards(profile)
        assert [each.evidence[0].via for each in item.reasons if each.path == "colleague"] == [name]


def test_the_sample_is_explained_with_no_profile(home):
    found = json_of("sample")
    assert len(found) == 5 and all(each["headline"] and each["reasons"] for each in found)
    assert not home.exists()


def test_help_has_every_command_once_and_cuts_no_sentence():
    text = run("--help").stdout
    assert sorted(re.findall(r"^  ([a-z][a-z-]+)  ", text, re.MULTILINE)) == sorted(cli.spinshelf.commands)
    assert "..." not in text.partition("Options:")[2]
