"""Searching, following links, and people, with no network."""

import json
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from spinshelf_engine import ops
from spinshelf_engine.domain.lists import Named
from spinshelf_engine.domain.preferences import Facet, Leaning
from spinshelf_engine.domain.records import Role
from spinshelf_engine.profile import graph, readers
from spinshelf_engine.store import people
from tests import lists
from tests.store.libraries import entry, json_of, run, source_named, write

ORCID = "0000-0002-1825-0097"


def paper(key, title, *authors, **fields):
    plain = {"id": key, "doi": f"10.5555/{key}", "title": title, "authors": authors, "year": 2020}
    return json.dumps(plain | fields)


POOL = [
    paper(
        "net",
        "Reading large networks",
        "Jeffrey Heer",
        references=["lay", "col", "gone"],
        keywords=["Graphs"],
    ),
    paper(
        "lay",
        "Layout of a network",
        "Ida Marsh",
        author_keys=[ORCID],
        venue="Journal of Drawing",
        cited_by_count=7,
    ),
    paper("col", "Colour in cities", "Wei Wang", "Ada Fenn", keywords=["graphs"], venue="Journal of Drawing"),
    paper("bar", "Bars", "Wei Wang", "Bo Lund", abstract="Bars of network traffic."),
    paper("pie", "Bars and bars of bars", "Heer, J.", references=["lay"]),
    paper("glass", "Roman glass from Gaul", "Cy Dale"),
    paper("beads", "Beads of Roman glass", "Cy Dale"),
    paper("moss", "Mosses", "Roman Glass"),
]


@pytest.fixture
def pool(profile, link):
    link("pool.jsonl", *POOL, role=Role.POOL)
    return profile


def keys(papers):
    return [each["doi"].removeprefix("10.5555/") for each in papers]


def id_of(key):
    return json_of("search", f"10.5555/{key}")[0]["id"]


def acted_on(profile):
    """The titles on which each preference acts."""
    corpus, found = graph.current_corpus(profile), {}
    for each in readers.reader_of(profile, corpus).preferences:
        positions = corpus.spin.authors.backward[[each.node]].indices.tolist()
        found.setdefault(each.leaning, set()).update(r.title for r in corpus.records(positions).values())
    return found


def test_one_search_takes_whatever_is_typed(pool):
    expected = {
        "how do people read large networks?": ["net"],
        "large netw": ["net"],
        "color of a city": ["col"],
        "bars": ["bar", "pie"],
        "https://doi.org/10.5555/LAY": ["lay"],
        f"https://orcid.org/{ORCID}": ["lay"],
        "Marsh, Ida": ["lay"],
        "Glass, Roman": ["moss"],
    }
    found = {text: keys(json_of("search", text))[: len(first)] for text, first in expected.items()}
    assert found == expected
    assert keys(json_of("search", "roman glass"))[2] == "moss"
    assert json_of("search", "10.5555/unknown") == json_of("search", "quasars") == []
    for name in ("Heer", "J. Heer", "heer, jeffrey", "jeff heer", "Heer J"):
        answer = lists.find(pool, name)
        assert [(each.name, each.paper_count) for each in answer.people] == [("Jeffrey Heer", 2)], name
        assert {each.record.key for each in answer.papers[:2]} == {"net", "pie"}


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=40)
@given(st.text(max_size=30) | st.text('ab *"-,.:(深', max_size=8))
def test_no_text_is_an_error(pool, text):
    assert len(lists.find(pool, text, top=3).papers) <= 3


@pytest.mark.parametrize(("owned", "first"), [("Ann Ash", "a"), ("Bo Birch", "b")])
def test_taste_decides_between_equal_answers(profile, link, owned, first):
    twins = paper("a", "Owls in Peru", "Ann Ash"), paper("b", "Owls in Mali", "Bo Birch")
    link("pool.jsonl", *twins, *POOL, role=Role.POOL)
    link("mine.jsonl", paper("v", "Voles", owned))
    assert keys(json_of("search", "owls"))[0] == first


def test_links_mark_the_library_and_count_what_is_missing(pool, link):
    link("mine.jsonl", POOL[1])
    cited = run("references", id_of("net"), "--json")
    assert {each["title"]: each["in_library"] for each in json.loads(cited.stdout)} == {
        "Layout of a network": True,
        "Colour in cities": False,
    }
    assert "1 more is known to exist" in cited.stderr
    assert set(keys(json_of("citers", id_of("lay")))) == {"net", "pie"}
    assert "No paper here is known to cite it" in run("citers", id_of("moss")).stderr


def test_a_tag_and_a_venue_lead_to_their_papers_and_can_be_followed(pool):
    json_of("follow", "--tag", "GRAPHS")
    json_of("follow", "--venue", "J. Drawing")
    json_of("follow", "--venue", "journal of drawing", "--less")
    tagged = lists.find(pool, among=Named(id_of("col"), Facet.TAG, "graphs"))
    placed = lists.find(pool, among=Named(id_of("col"), Facet.VENUE, "Journal of Drawing"))
    assert ({p.record.key for p in tagged.papers}, tagged.preference.leaning) == ({"net", "col"}, "follow")
    assert ({p.record.key for p in placed.papers}, placed.preference.leaning) == ({"lay", "col"}, "less")
    json_of("unfollow", "--tag", "graphs")
    assert [each["kind"] for each in json_of("follow")] == ["venue"]
    assert run("follow", "--tag", "grap").exit_code == run("unfollow", "Heer").exit_code == 1


def test_a_preference_follows_the_person_through_a_new_spelling(profile, link):
    link("mine.bib", entry("a", {"title": "Charts", "author": "Heer, J.", "doi": "10.5555/a"}))
    ops.preferences.set_preference(profile, 1, Facet.AUTHOR, "J. Heer", Leaning.LESS)
    fuller = [
        paper(key, title, "Jeffrey Heer", author_keys=["h"])
        for key, title in (("a", "Charts"), ("b", "Maps"))
    ]
    link("pool.jsonl", *fuller, role=Role.POOL)
    assert acted_on(profile) == {Leaning.LESS: {"Charts", "Maps"}}
    json_of("follow", "Jeffrey Heer")
    assert acted_on(profile) == {Leaning.FOLLOW: {"Charts", "Maps"}}
    assert [each["name"] for each in json_of("follow")] == ["Jeffrey Heer"]
    json_of("unfollow", "heer")
    assert people.people(profile.db) == {}


def test_namesakes_are_chosen_among_and_keep_their_own_preferences(pool):
    undecided = run("follow", "Wei Wang", "--json")
    hints = [each["hint"] for each in json.loads(undecided.stdout)["choices"]]
    assert (undecided.exit_code, hints) == (1, ["2020, with Ada Fenn", "2020, with Bo Lund"])
    assert json_of("follow") == []
    json_of("follow", "Wei Wang", "--pick", 1)
    json_of("follow", "Wei Wang", "--pick", 2, "--less")
    assert acted_on(pool) == {Leaning.FOLLOW: {"Colour in cities"}, Leaning.LESS: {"Bars"}}
    assert keys(json_of("author", "Wang", "--pick", 2)) == ["bar"]
    assert run("unfollow", "Wei Wang").exit_code == run("author", "Wang", "--pick", 3).exit_code == 1
    json_of("unfollow", "Wei Wang", "--pick", 1)
    assert acted_on(pool) == {Leaning.LESS: {"Bars"}}


def test_a_person_outlives_merges_and_unlinking(pool, link):
    json_of("me", "Cy Dale")
    json_of("follow", "Jeffrey Heer")
    ops.papers.merge(pool, int(id_of("moss")), int(id_of("bar")))
    ops.papers.merge(pool, int(id_of("glass")), int(id_of("beads")))
    ops.linking.unlink(pool, source_named(pool, "pool.jsonl").id)
    link("later.jsonl", paper("new", "Maps", "Jeffrey Heer"), role=Role.POOL)
    assert "Maps" in acted_on(pool)[Leaning.FOLLOW]
    assert keys(json_of("me")["papers"]) == ["glass"]


def test_me_starts_an_empty_library_from_publications_and_their_references(pool):
    assert json_of("me") is None
    json_of("me", "Cy Dale")  # A wrong choice, which the next one undoes.
    assert set(keys(json_of("me", "Heer, Jeffrey")["papers"])) == {"net", "pie"}
    assert {p.record.key: p.record.mine for p in ops.papers.library(pool)} == {
        "net": True,
        "pie": True,
        "lay": False,
        "col": False,
    }
    assert json_of("me", "--clear") is None
    assert [p.record.mine for p in ops.papers.library(pool)] == [False] * 4


def test_me_leaves_a_library_as_it_is_and_marks_publications_that_come_later(pool, link):
    link("mine.jsonl", POOL[1], POOL[4])
    json_of("me", "Jeffrey Heer")
    link("later.jsonl", paper("new", "Maps of networks", "Jeffrey Heer"), role=Role.POOL)
    corpus = graph.current_corpus(pool)
    reader = readers.reader_of(pool, corpus)
    assert {r.key for r in corpus.records(reader.papers[reader.wrote].tolist()).values()} == {
        "net",
        "pie",
        "new",
    }
    assert keys(json_of("list")) == ["lay", "pie"]
    assert not {"net", "new"} & set(keys(json_of("recommend")))


def test_namesakes_can_be_called_one_and_a_dismissed_paper_is_not_mine(pool):
    assert set(keys(json_of("me", "Wei Wang", "--pick", 1, "--pick", 2)["papers"])) == {"col", "bar"}
    run("rate", id_of("bar"), "dismiss")
    assert keys(json_of("me")["papers"]) == ["col"]


def test_people_come_back_from_a_backup_that_leaves_out_the_pool(home, tmp_path):
    run("pool", "add", write(tmp_path / "pool.jsonl", *POOL))
    json_of("follow", "Jeffrey Heer")
    json_of("me", ORCID)
    assert run("backup").exit_code == 0
    json_of("unfollow", "Heer")
    json_of("me", "--clear")
    assert run("restore", sorted((home / "backups").iterdir())[-1]).exit_code == 0
    assert json_of("me")["orcid"] == ORCID
    with ops.Profile(home) as restored:
        assert acted_on(restored) == {Leaning.FOLLOW: {"Reading large networks", "Bars and bars of bars"}}


def test_an_author_followed_in_format_1_is_still_followed(home):
    home.mkdir()
    shutil.copy(Path(__file__).parents[1] / "durability/profiles/format-1.sqlite", home / "spinshelf.sqlite")
    with ops.Profile(home) as upgraded:
        (followed,) = people.people(upgraded.db).values()
        assert (followed.name, followed.authorships) == ("Ann Ash", ((1, "Ann Ash"),))
        assert ops.papers.paper(upgraded, 1).paper.record.title in acted_on(upgraded)[Leaning.FOLLOW]


def test_a_name_is_found_as_people_type_it(profile, link):
    typed = {
        "Jarke J. van Wijk": ["van wijk", "van Wijk, J.J.", "JJ van Wijk"],
        "Eva Müller": ["Mueller", "EVA MULLER", "Prof. Dr. Eva Müller"],
        "Jan Groeller": ["Gröller"],
        "Xiao-Ming Zhou": ["Zhou Xiaoming", "X. M. Zhou"],
        "王伟": ["王伟"],
        "ATLAS Collaboration": ["atlas collaboration"],
    }
    link("pool.jsonl", *(paper(f"p{n}", f"Paper {n}", name) for n, name in enumerate(typed)), role=Role.POOL)
    for name, texts in typed.items():
        for text in texts:
            assert [each.name for each in ops.people.find_people(profile, text)] == [name], text
