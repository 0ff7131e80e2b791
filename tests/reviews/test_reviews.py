"""A review from the command line."""

import csv
import io
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.durability.make_profile import PROFILES
from tests.store.libraries import MOTHS, OWLS, VOLES, assert_refused, assert_whole, entry, json_of, run, write

PLACE = {"volume": "12", "pages": "201--210"}
COUNTS = ("identified", "duplicates", "included", "maybe", "excluded", "left")


@pytest.fixture
def screen(tmp_path, home):
    def start(name, *entries, options=(), file="search.bib"):
        result = run("topic", "add", name, "--screen", write(tmp_path / file, *entries), *options)
        assert result.exit_code == 0, result.output
        return result

    yield start
    assert_whole(home)


def three():
    return entry("o", OWLS), entry("v", VOLES), entry("m", MOTHS)


def counts(name="R"):
    found = json_of("review", name)
    return [found[key] for key in COUNTS]


def table(*options):
    return list(
        csv.DictReader(io.StringIO(run("export", "--format", "csv", *options).stdout.lstrip("\ufeff")))
    )


def titles(*command):
    return {paper["title"] for paper in json_of(*command)}


def test_a_search_saved_over_another_leaves_the_first_review_alone(screen):
    screen("A", *three()[:2])
    screen("B", three()[2])
    run("sync")
    assert titles("recommend", "--topic", "A") == {OWLS["title"], VOLES["title"]}
    assert titles("recommend", "--topic", "B") == {MOTHS["title"]}
    assert_refused(run("unlink", json_of("sources")[0]["id"]), "review's own copy")


def test_several_files_are_counted_with_their_duplicates_and_reasons(screen, tmp_path):
    second = write(tmp_path / "second.bib", entry("o2", OWLS), entry("o2", OWLS))
    screen("R", *three(), options=("--screen", second, "--about", "Birds"))
    run("rate", 1, "dismiss", "--topic", "R", "--reason", "Wrong bird")
    run("rate", 2, "dismiss", "--topic", "R", "--reason", "Mammal")
    run("rate", 2, "dismiss", "--topic", "R", "--reason", "wrong  BIRD")
    found = json_of("review", "R")
    assert (counts(), found["reasons"], found["criteria"]) == ([5, 2, 0, 0, 2, 1], {"Wrong bird": 2}, "Birds")
    assert [(file["name"], file["records"]) for file in found["files"]] == [
        ("search.bib", 3),
        ("second.bib", 2),
    ]
    assert [paper["reason"] for paper in json_of("review", "R", "--show", "excluded")] == ["Wrong bird"] * 2
    rows = table("--topic", "R", "--unscreened")
    assert [(row["record_id"], row["included"]) for row in rows] == [
        ("o; o2; o2", "0"),
        ("v", "0"),
        ("m", ""),
    ]
    assert "not counted again" in run("review", "R", "--add", second).stderr
    assert_refused(run("rate", 3, "keep", "--topic", "R", "--reason", "Good"), "Only an exclusion")
    assert counts() == [5, 2, 0, 0, 2, 1]


def test_an_exclusion_does_not_take_its_headline_for_its_reason(screen):
    screen("R", *three(), options=("--about", "tawny owls"))
    run("rate", json_of("recommend", "--topic", "R")[0]["id"], "dismiss")
    assert (counts()[4], json_of("review", "R")["reasons"]) == (1, {})


def test_one_bad_file_starts_no_review(tmp_path):
    good = write(tmp_path / "good.bib", *three())
    assert_refused(
        run("topic", "add", "R", "--screen", good, "--screen", tmp_path / "none.ris"), "does not exist"
    )
    assert (json_of("topic", "list"), json_of("sources")) == ([], [])


@pytest.mark.parametrize("pair", [(1, 2), (2, 1)])
def test_merging_an_include_with_its_excluded_duplicate_includes_it(screen, pair):
    screen("R", *three())
    run("rate", 1, "keep", "--topic", "R")
    run("rate", 2, "dismiss", "--topic", "R")
    run("merge", *pair)
    assert counts() == [3, 1, 1, 0, 0, 1]
    run("separate", 2)
    assert counts() == [3, 0, 1, 0, 1, 1]


def test_a_record_from_outside_does_not_join_two_studies(screen, tmp_path):
    screen("R", entry("a", OWLS, doi="10.5555/owl"), entry("b", OWLS, title="Owls by day", pmid="12"))
    run("import", write(tmp_path / "mine.bib", entry("c", OWLS, title="", doi="10.5555/owl", pmid="12")))
    assert counts() == [2, 0, 0, 0, 0, 2]


def test_reviews_do_not_touch_each_other_and_maybes_stay_off_the_reading_list(screen):
    screen("A", *three())
    screen("B", *three())
    run("rate", 1, "keep", "--topic", "A")
    run("rate", 1, "dismiss", "--topic", "B")
    run("rate", 2, "later", "--topic", "B")
    assert titles("list") == titles("reading-list") == {OWLS["title"]}
    assert OWLS["title"] in run("export", "--format", "ris", "--topic", "A").stdout
    assert (counts("A"), counts("B")) == ([3, 0, 1, 0, 0, 2], [3, 0, 0, 1, 1, 1])


def test_known_papers_and_papers_from_outside_leave_the_counts_whole(screen, tmp_path):
    run("import", write(tmp_path / "mine.bib", entry("o", OWLS), entry("x", OWLS, title="Herons")))
    screen("R", *three(), options=("--paper", 1))
    assert "in no count" in run("rate", 2, "keep", "--topic", "R").stderr
    assert "in no count" not in run("rate", 1, "keep", "--topic", "R").stderr
    assert counts() == [3, 0, 1, 0, 0, 2]


def test_a_followed_paper_among_the_results_is_still_screened(screen, tmp_path):
    run("import", write(tmp_path / "mine.bib", entry("o", OWLS, keywords="owls")))
    screen("R", *three(), options=("--tag", "owls"))
    assert len(json_of("recommend", "--topic", "R")) == counts()[-1] == 3


def test_deleting_a_review_asks_and_can_be_taken_back(screen):
    screen("R", *three())
    run("rate", 1, "keep", "--topic", "R")
    run("rate", 2, "dismiss", "--topic", "R")
    assert_refused(run("topic", "remove", "R"), "2 decisions")
    assert "spinshelf restore" in run("topic", "remove", "R", "--yes").stderr
    assert (titles("list"), json_of("sources")) == ({OWLS["title"]}, [])
    run("restore")
    assert counts() == [3, 0, 1, 0, 1, 1]


def test_a_doubtful_pair_waits_for_an_answer(screen):
    started = screen("R", entry("a", OWLS | PLACE), entry("b", OWLS | PLACE, pages="77"), entry("v", VOLES))
    (doubt,) = json_of("review", "R", "--show", "doubtful")
    assert "1 pair may be duplicates" in started.stderr
    assert ([paper["id"] for paper in doubt["papers"]], doubt["parts"]["pages"]) == (["1", "2"], "differ")
    assert "pages (differ): 201–210 | 77" in run("review", "R", "--show", "doubtful").stdout
    assert (json_of("review", "R", "--apart", 2, 1)["doubtful"], counts()) == (0, [3, 0, 0, 0, 0, 3])


@pytest.mark.parametrize("format", ["csv", "ris"])
def test_an_export_starts_an_equal_review_and_comes_back_with_new_decisions(screen, tmp_path, format):
    screen("R", *three())
    run("rate", 1, "later", "--topic", "R")
    run("rate", 2, "dismiss", "--topic", "R", "--reason", "Mammal")
    screen("Copy", run("export", "--format", format, "--topic", "R", "--unscreened").stdout, file="out.txt")
    assert (counts("Copy"), json_of("review", "Copy")["reasons"]) == (counts(), {"Mammal": 1})
    run("rate", 3, "keep", "--topic", "Copy")
    back = write(
        tmp_path / "back.txt", run("export", "--format", format, "--topic", "Copy", "--unscreened").stdout
    )
    run("review", "R", "--add", back)
    assert counts() == [3, 0, 1, 1, 1, 0]


def test_notes_and_labels_come_along_and_an_included_duplicate_wins(screen):
    rows = ['Owls at noon,10.5555/o,"RAYYAN-INCLUSION: {""A""=>""Excluded""} | RAYYAN-LABELS: owls"']
    rows += [
        'Owls at noon,10.5555/o,"RAYYAN-INCLUSION: {""A""=>""Included""} | USER-NOTES: {""A""=>[""Good""]}"'
    ]
    assert "gave way" in screen("R", "title,doi,notes", *rows, "", file="rayyan.csv").stderr
    (row,) = table("--topic", "R")
    assert (row["screening"], row["tags"], row["note"], row["record_id"]) == (
        "include",
        "owls",
        "Good",
        "#1; #2",
    )


def test_a_decision_in_an_unknown_word_is_named_and_comes_in_once_it_is_corrected(tmp_path):
    rows = "title,doi,decision\nOwls,10.1234/o,yes\nHerons,10.1234/h,{}\nBats,10.1234/b,-1\n"
    file = tmp_path / "search.csv"
    file.write_text(rows.format("unsure"), encoding="utf-8")
    assert "1 decision in it, such as “unsure”" in run("topic", "add", "R", "--screen", file).stderr
    assert counts() == [3, 0, 1, 0, 0, 2]
    file.write_text(rows.format("maybe"), encoding="utf-8")
    assert "could not be read" not in run("review", "R", "--add", file).stderr
    assert counts() == [3, 0, 1, 1, 0, 1]


def test_the_stop_sign_comes_from_decisions_made_here_since_the_last_file(screen, tmp_path):
    def rows(labels):
        return [f"Study {n},{1900 + n},{label}" for n, label in enumerate(labels)]

    screen("Sorted", "title,year,included", *rows([1] * 3 + [0] * 40 + [""]), "", file="sorted.csv")
    assert json_of("review", "Sorted")["stop"] == {"p": 1, "reached": False}
    screen("R", "title,year,included", *rows([1] * 3 + [""] * 41), "", file="begun.csv")
    run(
        "topic", "exclude", "R", *(paper["id"] for paper in json_of("recommend", "--topic", "R", "--top", 40))
    )
    assert json_of("review", "R")["stop"] == {"p": pytest.approx(1 / 41), "reached": True}
    assert "You may stop" in run("review", "R").stdout
    assert "Keep going" in run("review", "R", "--add", write(tmp_path / "more.bib", *three())).stdout


def test_a_screening_of_format_2_gets_its_own_records_and_loses_no_decision(home):
    home.mkdir()
    with (
        closing(sqlite3.connect(shutil.copy(PROFILES / "format-2.sqlite", home / "spinshelf.sqlite"))) as db,
        db,
    ):
        (source,) = db.execute("SELECT id FROM sources WHERE name = 'Eve'").fetchone()
        inside = [row[0] for row in db.execute("SELECT paper_id FROM records WHERE source_id = ?", [source])]
        outside = min({2, 3, 4} - set(inside))
        topic = db.execute(
            "INSERT INTO topics (name, kind, value, results_id) VALUES ('R', 'about', 'Birds', ?)", [source]
        ).lastrowid
        db.executemany(
            "INSERT INTO decisions (step, paper_id, topic_id, rating, at) VALUES (?, ?, ?, ?, '2026-01-01')",
            [(90, inside[0], topic, "dismiss"), (91, outside, topic, "later")],
        )
    assert run("unlink", source).exit_code == 0
    found = json_of("review", "R")
    assert (counts(), found["criteria"]) == ([3, 0, 0, 1, 1, 1], "Birds")
    assert [file["name"] for file in found["files"]] == ["Eve", "Decided, but not in Eve"]
    assert_whole(home)
