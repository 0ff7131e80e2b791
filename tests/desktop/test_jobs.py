"""The four jobs, from start to finish, on the sample and on a real library with its corpus."""

import gzip
import html
import json
import re
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest
from PySide6.QtCore import Qt

import spinshelf_resources
from spinshelf_engine import importers, ops
from spinshelf_engine.domain.records import Role
from spinshelf_engine.domain.text import title_key
from spinshelf_engine.domain.wording import counted
from tests.desktop import birds
from tests.real_data import DATA, needs_real_data


class Field(NamedTuple):
    library: Path
    pool: Path
    review: str
    """Words in the titles of the papers that a review starts from."""
    manuscript: str
    colleague: str
    topics: int
    private: int = 0


SAMPLE = spinshelf_resources.FOLDER / "sample"
FIELDS = [
    pytest.param(
        Field(
            SAMPLE / "sample-library.bib", SAMPLE / "sample-pool.jsonl", "recommend", "isprec++", "graph", 1
        ),
        id="sample",
    ),
    pytest.param(
        Field(
            DATA / "libraries/zotero-network-vis.bib",
            DATA / "corpora/ieee-vis.jsonl.gz",
            "volume rendering",
            "network",
            "graph",
            topics=4,
            private=25,
        ),
        id="vis",
        marks=needs_real_data,
    ),
]


@pytest.fixture(scope="module", params=FIELDS)
def field(request):
    return request.param


@pytest.fixture(scope="module")
def corpus(field):
    with (gzip.open if field.pool.suffix == ".gz" else open)(field.pool, "rt", encoding="utf-8") as lines:
        return [{"doi": "", "references": []} | json.loads(line) for line in lines]


@pytest.fixture(scope="module")
def profiles(tmp_path_factory, field):
    """One with only the pool, and one with the library too."""
    folder = tmp_path_factory.mktemp("real")
    with ops.Profile(folder / "pool") as profile:
        ops.linking.import_source(profile, field.pool, role=Role.POOL)
    shutil.copytree(folder / "pool", folder / "both")
    with ops.Profile(folder / "both") as profile:
        ops.linking.import_source(profile, field.library)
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
    return [paper for paper in corpus if words in paper["title"].lower()]


def test_starting_a_review_from_15_papers(launch, home, profiles, corpus, field, tmp_path):
    shutil.copytree(profiles / "pool", home)
    seeds = about(corpus, field.review)[-15:]
    user = launch()
    user.click("Import a file", file=write_bib(tmp_path / "seeds.bib", seeds))
    user.wait_until(lambda: user.titles)
    assert sum(field.review[:5] in title.lower() for title in user.titles[:10]) >= 6
    assert not set(user.titles) & {paper["title"] for paper in seeds}

    first = user.titles[:3]
    user.press("K", "D", "K")
    user.go("Reading list")
    user.click("Export")
    user.choose("BibTeX", file=tmp_path / "review.bib")
    exported = [each.title for each in importers.read_file(tmp_path / "review.bib").entries]
    assert [title in exported for title in first] == [True, False, True]


def test_following_several_topics(researcher, field, tmp_path):
    user = researcher
    user.go("Add a topic…")
    table = user.dialog.table
    proposed = [
        line for line in map(table.topLevelItem, range(table.topLevelItemCount())) if not line.isHidden()
    ][: field.topics]
    names = {line.text(0) for line in proposed}
    for line in proposed:
        line.setCheckState(0, Qt.CheckState.Checked)
    user.click(f"Add {counted(field.topics, 'topic')}")
    user.go("For you")
    assert names <= {card.topic for card in user.page.list.cards[:10]}

    user.go("New")
    assert {card.section for card in user.page.list.cards} & names
    assert len(set(user.titles)) == len(user.titles)
    user.click("Save digest")
    user.choose("Web page", file=tmp_path / "digest.html")
    assert html.escape(user.titles[0]) in (tmp_path / "digest.html").read_text(encoding="utf-8")


def test_checking_a_manuscripts_references(researcher, corpus, field, tmp_path):
    by_id = {paper["id"]: paper for paper in corpus}
    manuscript = max(
        about(corpus, field.manuscript), key=lambda paper: sum(key in by_id for key in paper["references"])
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
    suggested = {title_key(card.paper.record.title) for card in owned + others}
    assert suggested & {title_key(paper["title"]) for paper in forgotten}
    assert not suggested & {title_key(paper["title"]) for paper in listed}


def test_sharing_a_labs_reading(researcher, corpus, field, tmp_path):
    def naming_her():
        user.go("For you")
        return [card for card in user.page.list.cards if "Ada Alder" in card.sentence]

    user = researcher
    user.go("Colleagues")
    user.click("Link a file", file=write_bib(tmp_path / "ada.bib", about(corpus, field.colleague)))
    user.type("Whose library", "Ada Alder")
    user.press("Return")
    assert user.page.who.currentText() == "Ada Alder"
    assert naming_her()

    user.go("Colleagues")
    if field.private:
        user.click("Share mine")
        assert f"Held back as private: {field.private} papers" in user.text()
    user.click("Save the file" if field.private else "Share mine", file=tmp_path / "shared.bib")
    shared = (tmp_path / "shared.bib").read_text(encoding="utf-8")
    owned = len(list(importers.read_file(field.library).entries))
    assert len(re.findall(r"^\s*title\s*=", shared, re.MULTILINE)) == owned - field.private
    assert not re.search(r"^\s*(file|annote|note)\s*=", shared, re.MULTILINE)

    user.click("Link or unlink")
    user.click("Actions for Ada Alder")
    user.choose("Unlink")
    user.click("Unlink")
    assert not naming_her()
