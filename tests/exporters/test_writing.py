"""Notes and bibliographies, as the user exports them, and as the real pandoc reads them."""

import json
import re
import shutil
import subprocess

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from spinshelf_engine import ops
from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.user_data import Rating
from spinshelf_engine.exporters import markdown
from tests.store.libraries import MOTHS, OWLS, VOLES, assert_refused, entry, json_of, run, write, write_pool

needs_pandoc = pytest.mark.skipif(not shutil.which("pandoc"), reason="pandoc is not installed")

PLACES = ("fens", "towns", "barns", "dunes")
BIB, NOTES = "refs.bib", "notes.md"


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    """Papers 1 to 4 are candidates, and would all be "ash2020owls"."""
    monkeypatch.chdir(tmp_path)
    alike = {"authors": ["Ann Ash"], "year": 2020, "venue": "Night Birds"}
    papers = [alike | {"id": f"10.5555/{place}", "title": f"Owls of the {place}"} for place in PLACES]
    run("pool", "add", write_pool(tmp_path / "pool.jsonl", papers))
    return tmp_path


def keep(*paper_ids):
    for paper_id in paper_ids:
        assert run("rate", paper_id, "keep").exit_code == 0


def keep_current(format, path, *options):
    result = run("export", "--format", format, "--output", path, "--keep-current", *options)
    assert result.exit_code == 0, result.output


def titles_by_key(*options):
    return {
        item["id"]: item["title"]
        for item in json.loads(run("export", "--format", "csl-json", *options).stdout)
    }


def pandoc(*arguments, text=""):
    command = ["pandoc", "--fail-if-warnings", "--wrap=none", *map(str, arguments)]
    done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


def compiled(*files):
    """The keys in the bibliography. A citation that is not resolved fails the run."""
    return set(re.findall(r'id="ref-([^"]+)"', pandoc(*files, "--citeproc", "--bibliography", BIB)))


@needs_pandoc
def test_notes_and_bibtex_compile_after_more_keeps_a_merge_and_a_restore(desk):
    keep(3)
    run("note", 3, "Ask @ann about [@nobody]")
    keep_current("bibtex", BIB)
    keep_current("markdown", NOTES)
    keep_current("markdown-files", "vault")
    assert compiled(NOTES) == {"ash2020owls"}
    run("backup")
    keep(2, 1)
    given_keys = titles_by_key()
    assert list(given_keys) == ["ash2020owls-3", "ash2020owls-2", "ash2020owls"]
    draft = shutil.copy(NOTES, "draft.md")
    assert compiled(NOTES) == compiled(*desk.glob("vault/*")) == set(given_keys)
    run("merge", 1, 2)
    assert (len(compiled(NOTES)), compiled(draft)) == (2, set(given_keys))
    run("restore")
    assert compiled(NOTES) == compiled(*desk.glob("vault/*")) == {"ash2020owls"}
    keep(4, 1, 2)
    assert titles_by_key() == given_keys | {"ash2020owls-4": "Owls of the dunes"}
    assert compiled(draft) < compiled(NOTES)


@needs_pandoc
def test_any_key_of_the_users_own_is_cited_as_pandoc_needs_it(desk):
    keys = ["DBLP:conf/owls/Ash20", "ash+2020.", "a--b", "Müller_2020", "why?*"]
    run(
        "import",
        write(desk / "mine.bib", *(entry(key, {"title": f"Book {n}"}) for n, key in enumerate(keys))),
    )
    keep_current("bibtex", BIB, "--all")
    keep_current("markdown-files", "vault", "--all")
    assert compiled(*desk.glob("vault/*")) == set(keys)


@needs_pandoc
def test_notes_make_a_whole_page_with_a_title_and_a_heading_for_the_references():
    run("topic", "add", 'Why do "owls" hoot: *when*?', "--about", "owls")
    run("rate", 1, "keep", "--topic", 'Why do "owls" hoot: *when*?')
    keep_current("bibtex", BIB)
    keep_current("markdown", NOTES, "--topic", 'Why do "owls" hoot: *when*?')
    page = pandoc(NOTES, "--standalone", "--citeproc", "--bibliography", BIB)
    assert "<title>Why do “owls” hoot: *when*?</title>" in page
    assert page.index("Owls of the fens</h2>") < page.index("References</h1>") < page.index('id="ref-')


PIECES = [
    *"\\`*_[]<>#$~^|{}&@-+=:()!%.\n a1",
    "\n\n",
    "    ",
    "---",
    "&amp;",
    "<b>",
    "1. ",
    "iv) ",
    "[@a]",
    ":::",
]


@needs_pandoc
@settings(max_examples=4)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), min_size=60, max_size=60))
def test_what_the_user_typed_stays_text(texts):
    noted = [
        markdown.Noted(Record(key="k", title=f"T {text}"), (f"t{text}",), text, f"r{text}") for text in texts
    ]
    whole = pandoc("--from=markdown-smart", "--to=json", text=markdown.write("Notes", noted))
    tree = whole.partition('"blocks":')[2]
    plain = {"Header", "Para", "Str", "Space", "LineBreak", "Strong", "Cite", "NormalCitation"}
    assert set(re.findall(r'"t":"(\w+)"', tree)) <= plain
    assert [tree.count(f'"t":"{kind}"') for kind in ("Header", "Cite", "Strong")] == [61, 60, 120]
    shown = "".join(json.loads(word) for word in re.findall(r'"t":"Str","c":("(?:[^"\\]|\\.)*")', tree))
    typed = "".join(f"T{text}[@k]Tags:t{text}Why it was recommended:r{text}{text}" for text in texts)
    assert "".join(shown.split()) == "Notes" + "".join(typed.split())


def test_a_page_has_the_key_tags_note_and_reason(desk):
    with ops.Profile() as profile:
        ops.triage.rate(profile, [1], Rating.LATER, reason="Cited by 5 papers in your library")
    run("note", 1, "Compare with chapter 3")
    run("tag", 1, "field work")
    assert "1 paper rated Later" in run("export", "--format", "markdown").stderr
    keep_current("markdown-files", "vault", "--reading-list")
    _, front, page = (desk / "vault" / "@ash2020owls.md").read_text(encoding="utf-8").split("---\n")
    assert yaml.safe_load(front) == {
        "title": "Owls of the fens",
        "authors": ["Ann Ash"],
        "year": 2020,
        "venue": "Night Birds",
        "doi": "10.5555/fens",
        "citekey": "ash2020owls",
        "tags": ["field-work"],
    }
    assert page == (
        "\n# Owls of the fens\n\n[@ash2020owls] · Ann Ash · Night Birds · 2020 · <https://doi.org/10.5555/fens>  \n"
        "**Tags:** field work  \n**Why it was recommended:** Cited by 5 papers in your library\n\n"
        "Compare with chapter 3\n"
    )


def test_a_key_outlasts_the_loss_of_the_database(home):
    run("note", 1, "Read it")
    run("backup")
    keep(2)
    assert titles_by_key() == {"ash2020owls": "Owls of the towns"}
    (home / "spinshelf.sqlite").unlink()
    run("restore")
    keep(1, 2)
    assert titles_by_key() == {"ash2020owls-2": "Owls of the fens", "ash2020owls": "Owls of the towns"}


def test_separated_papers_have_their_own_keys_again(desk):
    run("import", write(desk / "mine.bib", entry("o", OWLS), entry("v", VOLES), entry("copy", OWLS)))
    before = titles_by_key("--all")
    run("merge", 6, 5)
    assert set(titles_by_key("--all")) == {"o", "v"}
    run("separate", 6)
    assert titles_by_key("--all") == before
    run("separate", 5)
    assert set(titles_by_key("--all")) == {"o", "v", "copy"}


def test_a_key_stays_through_an_edit_and_takes_none_from_the_library(desk):
    run("import", write(desk / "mine.bib", entry("ash2020owls", VOLES), entry("", MOTHS)))
    keep(1)
    assert list(titles_by_key()) == ["ash2020owls-2"]
    before = titles_by_key("--all")
    run("import", write(desk / "mine.bib", entry("ash2020owls", VOLES), entry("mine", MOTHS, year=2016)))
    assert titles_by_key("--all") == before | {"mine": MOTHS["title"]}


def test_an_export_keeps_no_unlinked_paper_and_its_key_waits_for_it(desk):
    library = write(desk / "mine.bib", entry("", OWLS), entry("", OWLS, title="Why tawny owls sleep"))
    run("import", library)
    before = titles_by_key("--all")
    run("unlink", 2)
    assert json_of("pool", "search", "tawny") == []
    run("import", write(library, entry("", OWLS, title="Why tawny owls sleep"), entry("", OWLS)))
    assert titles_by_key("--all") == before


def test_a_file_that_the_user_edited_or_made_is_never_written_over(desk):
    keep(1)
    keep_current("markdown", NOTES)
    mine = write(desk / NOTES, "My own words")
    assert "notes.md was changed or deleted" in run("rate", 2, "keep").stderr
    assert "left alone" in json_of("exports")[0]["trouble"]
    for path in (mine, write(desk / "other.md", "My own words")):
        assert_refused(run("export", "--format", "markdown", "--output", path), "left alone")
        assert path.read_text() == "My own words"
    mine.unlink()
    keep_current("markdown", NOTES)
    assert "towns" in mine.read_text(encoding="utf-8")


def test_in_a_folder_only_untouched_pages_follow(desk):
    keep(1, 2, 3)
    keep_current("markdown-files", "vault")
    edited = write(desk / "vault" / "@ash2020owls.md", "My own words")
    assert "@ash2020owls.md" in run("note", 1, "New").stderr
    run("note", 2, "New")
    run("rate", 1, "clear")
    run("rate", 3, "clear")
    assert sorted(page.name for page in edited.parent.iterdir()) == ["@ash2020owls-2.md", edited.name]
    assert edited.read_text() == "My own words"
    assert (desk / "vault" / "@ash2020owls-2.md").read_text(encoding="utf-8").endswith("New\n")


def test_an_export_stays_as_it_is_once_stopped_linked_or_without_its_topic(desk):
    keep(1)
    run("topic", "add", "Owls", "--about", "owls")
    run("rate", 2, "keep", "--topic", "Owls")
    keep_current("markdown", NOTES, "--topic", "Owls")
    keep_current("bibtex", BIB)
    keep_current("ris", "refs.ris")
    before = {name: (desk / name).read_bytes() for name in (NOTES, BIB, "refs.ris")}
    run("exports", "--stop", BIB)
    assert "Spinshelf reads refs.ris" in run("import", "refs.ris").stderr
    with ops.Profile() as profile:
        profile.db.execute("DELETE FROM topics")
    keep(3)
    assert {name: (desk / name).read_bytes() for name in before} == before
    assert [each["trouble"][:15] for each in json_of("exports")] == ["The topic “Owls", "Spinshelf reads"]


def test_a_place_that_cannot_be_written_is_refused_and_not_remembered():
    assert_refused(
        run("export", "--format", "ris", "--output", "no/a.ris", "--keep-current"), "cannot be written"
    )
    assert json_of("exports") == []
