"""Topics from a text, corrected topics, and screening, through the command line."""

import csv
import io

import pytest

from tests.desktop import birds
from tests.store.libraries import assert_refused, json_of, run


@pytest.fixture
def pool(tmp_path):
    return birds.write_pool(tmp_path)


@pytest.fixture
def library(tmp_path):
    run("import", birds.write_library(tmp_path))


def papers_of(name):
    return [paper["title"] for paper in json_of("topic", "show", name)]


def table(*options):
    return list(
        csv.DictReader(io.StringIO(run("export", "--format", "csv", *options).stdout.lstrip("\ufeff")))
    )


def test_a_question_is_enough_and_a_kept_paper_joins_its_topic(pool):
    run("pool", "add", pool)
    assert run("topic", "add", "Rocks", "--about", "How does basalt cool into columns?").exit_code == 0
    found = json_of("recommend", "--topic", "Rocks", "--top", 5)
    assert [paper["title"].split()[0] for paper in found] == ["Basalt"] * 5
    run("rate", found[0]["id"], "keep")
    assert papers_of("Rocks") == [found[0]["title"]]
    run("rate", found[0]["id"], "clear")
    assert papers_of("Rocks") == []
    assert_refused(run("topic", "add", "Nothing", "--about", "?!"), "no words")


def test_a_paper_taken_out_of_a_topic_stays_out_though_it_has_the_tag(library):
    run("topic", "add", "Owls", "--tag", "owls")
    run("topic", "exclude", "Owls", 1, 2)
    run("topic", "include", "Owls", 2, 7)
    assert papers_of("Owls") == birds.OWNED[1:7]
    assert len(json_of("list")) == 12


def test_a_screening_offers_each_result_once_and_its_dismissals_stay_there(library, pool, tmp_path):
    run("pool", "add", pool)
    results = [paper for paper in birds._pool() if paper["title"].endswith("Peru")]
    run(
        "topic",
        "add",
        "Review",
        "--screen",
        birds.write_pool(tmp_path, results, "search.jsonl"),
        "--paper",
        1,
    )
    for_you = {paper["title"] for paper in json_of("recommend", "--top", 200)}
    offered = []
    while found := json_of("recommend", "--topic", "Review", "--top", 1):
        offered.append(found[0]["title"])
        run(
            "rate",
            found[0]["id"],
            "keep" if offered[-1].startswith("Owl") else "dismiss",
            "--topic",
            "Review",
        )
    assert sorted(offered) == sorted(paper["title"] for paper in results)
    assert all(title.startswith("Owl") for title in offered[:6])
    assert [json_of("topic", "list")[0][key] for key in ("rated", "kept", "left")] == [18, 6, 0]
    still = {paper["title"] for paper in json_of("recommend", "--top", 200)}
    assert {title for title in for_you if title.startswith("Heron")} <= still
    rows = table("--topic", "Review")
    assert [(row["title"], row["decision"] == "keep") for row in rows] == [
        (t, t.startswith("Owl")) for t in offered
    ]


@pytest.mark.parametrize("note", ["=1+1", "+cmd", "-2", "@SUM(A1)"])
def test_decisions_are_exported_with_date_and_note_and_text_stays_text(library, note):
    run("rate", 1, "dismiss")
    run("rate", 2, "later")
    run("note", 1, "--", note)
    run("note", 2, 'Two lines,\n"quoted"; é')
    rows = {row["id"]: row for row in table()}
    assert {key: (row["decision"], row["note"]) for key, row in rows.items()} == {
        "1": ("dismiss", f"'{note}"),
        "2": ("later", 'Two lines,\n"quoted"; é'),
    }
    assert rows["1"]["date"].startswith("20") and rows["1"]["authors"] == "Ash, Ann"
    assert len(table("--all")) == 12
