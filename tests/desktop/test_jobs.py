"""The four jobs, from start to finish, on real libraries and a real corpus."""

import gzip
import json
import re
import shutil

import pytest
from PySide6.QtCore import Qt

from spinshelf_engine import ops
from spinshelf_engine.domain.records import Role
from tests.desktop import birds
from tests.real_data import DATA, needs_real_data

pytestmark = needs_real_data

LIBRARY = DATA / "libraries" / "zotero-network-vis.bib"
CORPUS = DATA / "corpora" / "ieee-vis.jsonl.gz"


@pytest.fixture(scope="module")
def corpus():
    with gzip.open(CORPUS, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


@pytest.fixture(scope="module")
def profiles(tmp_path_factory):
    """One with only the pool, and one with the library too."""
    folder = tmp_path_factory.mktemp("real")
    with ops.Profile(folder / "pool") as profile:
        ops.linking.import_source(profile, CORPUS, role=Role.POOL)
    shutil.copytree(folder / "pool", folder / "both")
    with ops.Profile(folder / "both") as profile:
        ops.linking.import_source(profile, LIBRARY)
        ops.learning.prepare(profile)
    return folder


@pytest.fixture
def researcher(launch, home, profiles):
    shutil.copytree(profiles / "both", home)
    return launch()


def write_bib(path, papers):
    entries = (
        birds.entry(
            f"key{number}",
            paper["title"],
            " and ".join(paper["authors"]),
            year=paper["year"],
            doi=paper["doi"],
        )
        for number, paper in enumerate(papers)
    )
    path.write_text("".join(entries), encoding="utf-8")
    return path


def about(corpus, words):
    return [paper for paper in corpus if words in paper["title"].lower() and paper["doi"]]


def test_starting_a_review_from_15_papers(launch, home, profiles, corpus, tmp_path):
    shutil.copytree(profiles / "pool", home)
    seeds = about(corpus, "volume rendering")[-15:]
    user = launch()
    user.click("Import a file", file=write_bib(tmp_path / "seeds.bib", seeds))
    user.wait_until(lambda: user.titles)
    assert sum("volum" in title.lower() for title in user.titles[:10]) >= 6
    assert not set(user.titles) & {paper["title"] for paper in seeds}

    dois = [card.paper.record.doi for card in user.page.list.cards[:3]]
    user.press("K", "D", "K")
    user.go("Reading list")
    user.click("Export")
    user.choose("BibTeX", file=tmp_path / "review.bib")
    exported = (tmp_path / "review.bib").read_text(encoding="utf-8")
    assert [doi in exported for doi in dois] == [True, False, True]


def test_following_four_topics(researcher, tmp_path):
    user = researcher
    user.go("Add a topic…")
    table = user.dialog.table
    proposed = [
        line for line in map(table.topLevelItem, range(table.topLevelItemCount())) if not line.isHidden()
    ][:4]
    names = {line.text(0) for line in proposed}
    for line in proposed:
        line.setCheckState(0, Qt.CheckState.Checked)
    user.click("Add 4 topics")
    user.go("For you")
    assert names <= {card.topic for card in user.page.list.cards[:10]}

    user.go("New")
    assert {card.section for card in user.page.list.cards} & names
    assert len(set(user.titles)) == len(user.titles)
    user.click("Save digest")
    user.choose("Web page", file=tmp_path / "digest.html")
    assert user.page.list.cards[0].paper.record.doi in (tmp_path / "digest.html").read_text(encoding="utf-8")


def test_checking_a_manuscripts_references(researcher, corpus, tmp_path):
    by_id = {paper["id"]: paper for paper in corpus}
    manuscript = max(
        about(corpus, "network"), key=lambda paper: sum(key in by_id for key in paper["references"])
    )
    cited = [by_id[key] for key in manuscript["references"] if key in by_id]
    listed, forgotten = [paper for place, paper in enumerate(cited) if place % 4], cited[::4]
    user = researcher
    user.go("Manuscripts")
    user.drop(write_bib(tmp_path / "draft.bib", listed))
    user.click("Check every entry")
    assert f"{len(listed)}\nentries\n{len(listed)}\nknown" in user.text()
    assert "your references" in user.text(user.window.detail)
    owned = user.page.list.cards
    user.click_tab(user.page.tabs, 1)
    others = user.page.list.cards
    assert all(card.paper.in_library for card in owned)
    assert not any(card.paper.in_library for card in others)
    suggested = {card.paper.record.doi.lower() for card in owned + others}
    assert suggested & {paper["doi"].lower() for paper in forgotten}
    assert not suggested & {paper["doi"].lower() for paper in listed}


def test_sharing_a_labs_reading(researcher, corpus, tmp_path):
    def naming_her():
        user.go("For you")
        return [card for card in user.page.list.cards if "Ada Alder" in card.sentence]

    user = researcher
    user.go("Colleagues")
    user.click("Link a file", file=write_bib(tmp_path / "ada.bib", about(corpus, "graph")))
    user.type("Whose library", "Ada Alder")
    user.press("Return")
    assert user.page.who.currentText() == "Ada Alder"
    assert naming_her()

    user.go("Colleagues")
    user.click("Share mine")
    held = int(re.search(r"Held back as private: (\d+) papers", user.text())[1])
    user.click("Save the file", file=tmp_path / "shared.bib")
    shared = (tmp_path / "shared.bib").read_text(encoding="utf-8")
    assert len(re.findall(r"^@(?!preamble)", shared, re.MULTILINE)) == 250 - held > 200
    assert not re.search(r"^\s*(file|annote|note)\s*=", shared, re.MULTILINE)

    user.click("Link or unlink")
    user.click("Actions for Ada Alder")
    user.choose("Unlink")
    user.click("Unlink")
    assert not naming_her()
