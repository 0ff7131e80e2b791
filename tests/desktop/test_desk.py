"""Reading, noting and keeping order."""

import shutil

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QTreeWidget

from spinshelf_desktop.session import Change, View
from spinshelf_desktop.upkeep import Upkeep
from spinshelf_desktop.work.child import JobProgress
from spinshelf_desktop.work.tasks import Job, Lane
from spinshelf_engine import ops
from spinshelf_engine.domain.errors import ProfileError
from spinshelf_engine.domain.ranking import Strength
from spinshelf_engine.domain.records import Role
from spinshelf_engine.domain.user_data import Rating
from spinshelf_engine.store.database import writing
from tests import lists
from tests.desktop import birds
from tests.desktop.test_triage import stored_ratings
from tests.documents.makers import front, write_pdf


def stored_notes(home):
    with ops.Profile(home) as profile:
        notes = ops.notes.notes(profile)
        return {paper.record.title: notes[paper.id] for paper in ops.papers.papers_by_id(profile, notes)}


def type_on(user, text):
    """Into whatever has the keyboard, with no pause before or after."""
    QTest.keyClicks(user.window.focusWidget(), text)


@pytest.fixture
def birder(home, bird_profile):
    """The profile, before the window opens on it."""
    shutil.copytree(bird_profile, home)
    with ops.Profile(home) as profile:
        yield profile


def test_a_note_is_kept_on_moving_away_and_on_quitting_and_its_letters_rate_nothing(user, home):
    first, second = user.titles[:2]
    user.press("N", settle=False)
    type_on(user, "kld: compare <b>with</b> ours")
    user.press("Esc", "Down", "N", settle=False)
    type_on(user, "second thought")
    user.window.close()
    assert stored_notes(home) == {first: "kld: compare <b>with</b> ours", second: "second thought"}
    assert stored_ratings(home) == {}


def test_what_is_typed_before_a_note_has_loaded_is_added_to_it(birder, launch, home):
    papers = [each.paper for each in lists.cards(birder, top=3)[1:]]
    for paper in papers:
        ops.notes.set_note(birder, paper.id, "from before")
    user = launch()
    user.press("N", "Esc")
    user.press("Down", "N", settle=False)
    type_on(user, "left at once")
    user.press("Esc", "Down", "N", settle=False)
    type_on(user, "stayed")
    user.settle()
    assert [stored_notes(home)[paper.record.title] for paper in papers] == [
        "from before\nleft at once",
        "from before\nstayed",
    ]


def test_a_note_that_cannot_be_saved_is_shown_and_can_be_tried_again(user, home, monkeypatch):
    def busy(*arguments):
        monkeypatch.setattr(ops.notes.user_data, "set_note", real)
        raise ProfileError("Another Spinshelf is busy.")

    real, title = ops.notes.user_data.set_note, user.shown_title
    monkeypatch.setattr(ops.notes.user_data, "set_note", busy)
    user.type("Your note", "a long thought")
    assert "a long thought" in user.text(user.dialog)
    user.click("Try again")
    assert stored_notes(home) == {title: "a long thought"}


def test_the_reading_list_keeps_the_reason_and_is_searched_sorted_and_grouped(birder, launch):
    ops.topics.create_topic(birder, "Waders", tag="Herons")
    ops.learning.prepare(birder)
    user = launch()
    user.type("Search recommendations", "owl calls peru")
    owl = user.page.list.cards[0]
    user.press("Return", "L")
    user.go("Waders")
    heron = user.shown_title
    user.press("K")
    user.go("Reading list")
    assert user.titles == [heron, "Owl calls in Peru"]
    assert user.page.list.cards[1].sentence == owl.sentence
    user.click("How is it linked")
    assert user.find("All reasons")
    user.type("Your tags", "thesis, chapter 2")
    user.press("Return", "Down")
    assert f"Why it came here: {owl.sentence}" in user.text()
    user.type("Your note", "microphones")

    user.pick("Order", "By topic")
    assert [card.section for card in user.page.list.cards] == ["Waders", "No topic"]
    for words, title in (("microph", "Owl calls in Peru"), ("thesis", heron)):
        user.press("Ctrl+F")
        user.type("Search papers", words)
        assert user.titles == [title]


def test_open_pdf_follows_the_free_link_or_says_that_there_is_none(birder, launch, tmp_path, opened_links):
    link = "https://example.org/owl.pdf"
    free = {
        "id": "https://openalex.org/W1",
        "authorships": [],
        "title": "Owl hearing for free",
        "open_access": {"oa_url": link},
    }
    ops.linking.import_source(birder, birds.write_pool(tmp_path, [free]), role=Role.POOL)
    ops.learning.prepare(birder)
    user = launch()
    user.seek("Owl hearing in Japan")
    user.press("P")
    assert "No PDF of this paper" in user.text()
    user.press("Ctrl+K")
    user.type("Words", free["title"])
    user.click("Open PDF")
    assert opened_links == [link]


def test_a_folder_of_pdfs_can_be_chosen_and_a_pdf_dropped(launch, tmp_path, opened_links):
    folder = tmp_path / "papers"
    write_pdf(folder / "a.pdf", front((60, 8, "doi:10.5555/a")))
    user = launch()
    user.click("Add a folder of PDFs", file=folder)
    user.drop(
        write_pdf(tmp_path / "b.pdf", front((60, 8, "doi:10.5555/b"), title="Salt crusts on old tide mills"))
    )
    user.go("Library")
    assert {paper.record.doi for paper in user.page.model.papers} == {"10.5555/a", "10.5555/b"}
    user.press("P")
    assert opened_links[0].startswith("file://")


def test_refused_text_comes_back_and_one_pasted_paper_can_be_removed(user):
    user.choose("Paste DOIs")
    user.type("Papers to add", "hello")
    user.click("Add to library")
    assert user.find("Papers to add").toPlainText() == "hello"
    user.find("Papers to add").setPlainText("10.5555/owl.calls.peru\n10.5555/owl.calls.japan")
    user.click("Add to library")
    user.go("Library")
    user.type("Search your library", "calls peru")
    user.click("Remove from my library")
    user.click("Remove")
    user.press("Ctrl+F")
    user.type("Search your library", "owl calls")
    assert [paper.record.title for paper in user.page.model.papers] == ["Owl calls in Japan", birds.OWNED[4]]


def test_weak_arrivals_are_folded_away_and_a_glance_loses_no_strong_one(birder, launch, tmp_path):
    def arrive(name, **paper):
        path = birds.write_pool(tmp_path, [{"id": name, "year": 2019, **paper}], f"{name}.jsonl")
        ops.linking.import_source(birder, path, role=Role.POOL)
        ops.learning.prepare(birder)
        user = launch()
        user.go("New")
        return user

    ops.arrivals.mark_shown(birder, lists.new(birder))
    for each in lists.part(lists.new(birder), "waiting"):
        ops.triage.rate(birder, [each.paper.id], Rating.LATER)
    rocks = {"authors": ["Cy Cedar"], "venue": "Rock Review", "keywords": ["Basalts"]}
    user = arrive("weak", title="Basalt columns, lava, crystals, cooling and erosion in ponds", **rocks)
    assert user.page.placeholder.title == "Nothing good this week"
    user.click("Show 1 weaker paper")
    assert [card.strength for card in user.page.list.cards] == [Strength.WEAK]
    user.window.close()

    arrive("strong", **birds.STRONG_ARRIVAL).window.close()
    user = launch()
    user.go("New")
    assert user.titles == ["Owl hearing and flight"]
    assert "strong" in user.page.list.model().index(0).data(Qt.ItemDataRole.AccessibleTextRole)


def test_colleagues_papers_come_best_first_with_their_names_and_can_be_searched(birder, launch, tmp_path):
    for name, titles in {
        "Ada": ["Basalt lava in Peru", "Owl hearing in Japan"],
        "Ben": ["Owl hearing in Japan"],
    }.items():
        dois = ["10.5555/" + title.replace(" in ", " ").replace(" ", ".").lower() for title in titles]
        path = tmp_path / f"{name}.bib"
        path.write_text("".join(f"@article{{k{at}, doi = {{{doi}}}}}\n" for at, doi in enumerate(dois)))
        ops.linking.import_source(birder, path, role=Role.COLLEAGUE, colleague=name)
    ops.learning.prepare(birder)
    user = launch()
    user.go("Colleagues")
    assert user.titles == ["Owl hearing in Japan", "Basalt lava in Peru"]
    assert [card.marks[0][1] for card in user.page.list.cards] == ["Ada and Ben", "Ada"]
    user.type("Search their papers", "lava")
    assert user.titles == ["Basalt lava in Peru"]


def test_a_private_paper_is_shown_before_consent_and_sharing_and_can_be_released(birder, launch, tmp_path):
    draft = tmp_path / "draft.bib"
    draft.write_text("@unpublished{d, title = {Owl secrets}, author = {Ann Ash}, year = 2020}")
    ops.linking.import_source(birder, draft)
    ops.learning.prepare(birder)
    user = launch()
    user.choose("Find papers")
    assert "Held back as private: 1 paper" in user.text(user.dialog)
    user.click("Stay offline")
    user.choose("Share my library")
    user.click("Save the file", file=tmp_path / "first.bib")
    assert "secrets" not in (tmp_path / "first.bib").read_text(encoding="utf-8")

    user.go("Sources")
    user.click("See which")
    assert user.find("Private papers", QTreeWidget).topLevelItem(0).text(0) == "Owl secrets"
    user.press("Down", "Space")
    user.click("Close")
    assert "You released 1" in user.text()
    user.choose("Share my library")
    user.click("Save the file", file=tmp_path / "second.bib")
    assert "secrets" in (tmp_path / "second.bib").read_text(encoding="utf-8")


def test_any_paper_can_be_held_back_and_many_released_at_once(birder, launch, tmp_path):
    recent = tmp_path / "recent.bib"
    recent.write_text(
        "".join(f"@article{{k, title = {{{title}}}, year = 2090}}" for title in ("Wrens", "Jays"))
    )
    ops.linking.import_source(birder, recent)
    ops.learning.prepare(birder)
    user = launch()
    title = user.shown_title
    user.choose("Hold back as private")
    user.go("Sources")
    user.click("See which")
    user.click("Release all that lack only proof")
    private = {each.paper.record.title: each.caution for each in ops.privacy.private_papers(birder)}
    assert private == {"Wrens": None, "Jays": None, title: "held"}


def test_every_view_fits_a_small_screen(user):
    user.press("K")
    user.window.resize(1100, 650)
    for view in set(View) - {View.TOPIC, View.SCREENING, View.SIMILAR, View.LINKED}:
        user.window.session.visit(view)
        user.settle()
        assert (user.window.width(), user.window.height()) == (1100, 650), view


def test_progress_only_rises_when_a_stage_counts_from_zero():
    job, seen = Job("", print, Lane.LOCAL), []
    for step in (
        ("Matching", 65, 100),
        ("Matching", 100, 100),
        ("Saving", 0, 0),
        ("Citers", 1, 4),
        ("Citers", 4, 4),
    ):
        job.take_step(JobProgress(*step))
        seen.append(job.advance)
    assert seen == sorted(seen)
    assert seen[1] < seen[-1] < 1


def test_a_source_that_was_not_read_since_the_upgrade_is_read_before_sharing(
    birder, launch, tmp_path, monkeypatch
):
    monkeypatch.setattr(Upkeep, "look", lambda self: None)  # Or it might read the source first.
    draft = tmp_path / "draft.bib"
    draft.write_text(birds.entry("d", "Owl secrets", journal="Night Birds", year=2020, doi="10.5555/d"))
    ops.linking.import_source(birder, draft)
    ops.learning.prepare(birder)
    draft.write_text("@unpublished{d, title = {Owl secrets}, author = {Ann Ash}, year = 2020}")
    with writing(birder.db):
        birder.db.execute("UPDATE sources SET stamp = ''")
    user = launch()
    user.choose("Share my library", file=tmp_path / "shared.bib")
    assert "Held back as private: 1 paper" in user.text()
    user.click("Save the file")
    assert "secrets" not in (tmp_path / "shared.bib").read_text(encoding="utf-8")


def test_the_retraction_of_a_kept_paper_is_still_in_new_on_coming_back(birder, launch, tmp_path):
    work = {
        "id": "https://openalex.org/W1",
        "authorships": [],
        "title": "Owls see ghosts",
        "is_retracted": True,
    }
    ops.linking.import_source(birder, birds.write_pool(tmp_path, [work]), role=Role.POOL)
    ops.learning.prepare(birder)
    ops.triage.rate(birder, [lists.find(birder, work["title"]).papers[0].id], Rating.KEEP)
    user = launch()
    for view in ("New", "Library", "New"):
        user.go(view)
    assert work["title"] in user.titles


def test_rating_with_the_mouse_ends_the_note_so_that_keys_work_on_the_next_paper(user, home):
    first, second = user.titles[:2]
    user.press("N")
    type_on(user, "worth citing")
    user.click("Keep")
    user.press("L")
    assert stored_notes(home) == {first: "worth citing"}
    assert stored_ratings(home) == {first: "keep", second: "later"}


def test_a_better_paper_that_arrives_does_not_take_over_the_note_being_written(user, home):
    first = user.shown_title
    user.press("N")
    type_on(user, "one ")
    with ops.Profile(home) as profile:
        herons = [
            each.paper.id for each in lists.cards(profile, top=99) if "Heron" in each.paper.record.title
        ]
        ops.triage.rate(profile, herons[3:], Rating.KEEP)
        ops.triage.rate(profile, [each.paper.id for each in user.page.list.cards[1:3]], Rating.DISMISS)
        assert lists.cards(profile, top=1)[0].paper.record.title != first
    user.window.session.announce(Change.DATA)
    user.settle()
    type_on(user, "thought")
    user.press("Esc")
    assert stored_notes(home) == {first: "one thought"}


def test_the_wheel_scrolls_past_the_tabs_without_changing_them(user):
    tabs, down = user.window.detail.tabs, QPoint(0, -120)
    buttons, keys, phase = (
        Qt.MouseButton.NoButton,
        Qt.KeyboardModifier.NoModifier,
        Qt.ScrollPhase.NoScrollPhase,
    )
    wheel = QWheelEvent(QPointF(5, 5), QPointF(5, 5), QPoint(), down, buttons, keys, phase, False)
    QApplication.sendEvent(tabs, wheel)
    assert (tabs.currentIndex(), wheel.isAccepted()) == (0, False)
