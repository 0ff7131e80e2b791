"""Searching, following links, and starting from a question or a name, here and online."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTreeWidget

from spinshelf_desktop.detail.citations import PaperLink
from spinshelf_desktop.detail.diagram import PathDiagram
from spinshelf_engine import ops
from spinshelf_engine.domain.ranking import Kind
from spinshelf_engine.domain.records import Role
from spinshelf_engine.services.web import Clock
from tests.desktop import birds
from tests.desktop.test_triage import stored_ratings
from tests.online.stand_in import VARIABLES

ORCID = "0000-0002-1825-0097"


def paper(name, title, author, year, *references, **fields):
    return {
        "id": name,
        "doi": f"10.5555/{name}",
        "title": title,
        "authors": [author],
        "venue": "Night Birds",
        "year": year,
        "references": list(references),
        **fields,
    }


WORLD = [
    paper("ears", "The uneven ears of barn owls", "Bo Birch", 2001),
    paper("snow", "How owls hear voles under snow", "Ann Ash", 2020, "ears", orcids={"Ann Ash": ORCID}),
    paper("wind", "Owls hear less in wind", "Cy Cedar", 2024, "snow"),
    paper("kilns", "Roman kilns of the lower Rhine", "Ann Ashworth", 2022),
]


@pytest.fixture
def services(serve):
    return serve(WORLD, clock=Clock())


@pytest.fixture
def owner(launch, home, tmp_path, services):
    """Has one paper, knows nothing of its links, and has agreed to nothing."""
    library = tmp_path / "one.bib"
    library.write_text(birds.entry("snow", WORLD[1]["title"], year=2020, doi="10.5555/snow"))
    with ops.Profile(home) as profile:
        ops.linking.import_source(profile, library)
        ops.learning.prepare(profile)
    return launch()


def linked(user):
    return {link.accessibleName(): link.accessibleDescription() for link in user.visible(PaperLink)}


def test_a_search_result_is_explained_and_rated_and_stays_marked(user, home):
    user.press("Ctrl+K")
    user.type("Words", "how do herons go fishing in Kenya?")
    assert user.titles[0] == "Heron fishing in Kenya"
    assert "Ranked " in user.text()
    user.press("Down", "L")
    assert stored_ratings(home) == {"Heron fishing in Kenya": "later"}
    assert user.page.list.standing_of(user.page.list.cards[0].paper) == ("later", "Saved for later")


def test_references_and_citers_are_marked_and_back_and_forward_retrace_papers_and_pages(user, home):
    start = "Owl hearing in Japan"
    user.seek(start)
    user.press("W")
    assert linked(user) == {"Owl hearing revisited": "In library"}
    user.click("Owl hearing revisited")
    user.press("W")
    assert set(linked(user)) == {start, "Owl hearing in Kenya", "Owl hearing in Peru"}
    user.click("Owl hearing in Peru")
    user.press("D")
    assert stored_ratings(home) == {"Owl hearing in Peru": "dismiss"}
    user.press("Alt+Left")
    assert user.shown_title == "Owl hearing revisited"
    assert linked(user)["Owl hearing in Peru"] == "Dismissed"
    user.click("List all 3")
    assert (user.page.title.text(), len(user.titles)) == ("Cited by", 3)

    seen = []
    for key in ("Alt+Left", "Alt+Left", "Alt+Right", "Alt+Right"):
        user.press(key)
        seen.append((user.page.title.text(), user.shown_title))
    cited = ("For you", "Owl hearing revisited")
    assert seen == [cited, ("For you", start), cited, ("Cited by", user.titles[0])]
    assert not user.find("Forward").isEnabled()


@pytest.mark.parametrize(
    ("line", "name", "size"),
    [("Authors", "Ann Ash", 20), ("Venue", "Night Birds", 48), ("Keywords", "Owls", 48)],
)
def test_a_name_leads_to_its_papers_with_follow_and_less(user, line, name, size):
    def leanings():
        return [(each.name, each.leaning) for each in user.window.session.snapshot.preferences]

    user.seek("Owl hearing in Japan")
    user.follow(line, name)
    assert (user.page.title.text(), len(user.titles)) == (name, size)
    user.click("Follow")
    assert leanings() == [(name, "follow")]
    user.click("Less")
    assert leanings() == [(name, "less")]
    user.click("Less")
    assert leanings() == []


def test_every_step_of_the_diagram_answers_a_click(user):
    user.click("All reasons")
    diagram = user.find("Paths to this paper", PathDiagram)
    node = next(node for node in diagram.nodes if node.reason and node.reason.kind is Kind.WORDS)
    QTest.mouseClick(diagram, Qt.MouseButton.LeftButton, pos=diagram.box(node).center().toPoint())
    user.settle()
    assert user.find("Words").text() == node.words
    assert user.titles


def test_a_search_goes_online_only_when_asked_and_agreed(owner, services, home):
    owner.press("Ctrl+K")
    owner.type("Words", "barn ears")
    assert owner.page.placeholder.title == "No paper here matches"
    owner.click("Find papers")
    owner.press("Return")
    assert services.requests == []
    owner.click("Find papers")
    assert "Search online for “barn ears”?" in owner.text(owner.dialog)
    owner.click("Just this once")
    assert owner.titles[0] == WORLD[0]["title"]
    assert not any("snow" in request.raw for request in services.requests)
    with ops.Profile(home) as profile:
        assert not ops.online.has_consent(profile)


def test_references_and_citers_are_completed_online(owner):
    owner.go("Library")
    owner.press("W")
    assert linked(owner) == {}
    owner.click("Complete online")
    owner.click("Agree")
    assert list(linked(owner)) == [WORLD[0]["title"]]
    owner.press("W")
    owner.click("Complete online")
    assert list(linked(owner)) == [WORLD[2]["title"]]


@pytest.mark.parametrize("trouble", ["offline", "budget"])
def test_a_question_that_cannot_be_sent_says_why_and_keeps_what_is_here(
    owner, services, monkeypatch, closed_address, trouble
):
    cause = "budget is spent" if trouble == "budget" else "reach"
    services.budget = 0
    for variable in VARIABLES.values() if trouble == "offline" else ():
        monkeypatch.setenv(variable, closed_address)
    owner.press("Ctrl+K")
    owner.type("Words", "voles")
    owner.click("Find papers")
    owner.click("Agree")
    assert owner.titles == [WORLD[1]["title"]]
    assert cause in owner.text()

    owner.press("Ctrl+K", "Down", "W", "W")
    owner.click("Complete online")
    assert cause in owner.text(owner.dialog)
    owner.click("Close")

    owner.choose("This is me")
    owner.type("Your name", "Cy Cedar")
    owner.click("Find papers")
    if trouble == "budget":
        # Finding a name is free, and fetching its papers is not.
        owner.click("This is me")
    assert cause in owner.text(owner.dialog)


def test_a_question_on_the_welcome_page_leads_to_a_list(launch, services):
    user = launch()
    user.type("Your question", "How do owls hear voles?")
    user.press("Return")
    assert services.requests == []
    user.click("Find papers")
    user.click("Agree")
    assert user.titles[0] == WORLD[1]["title"]
    assert WORLD[3]["title"] not in user.titles
    assert services.credits <= 150


def test_find_papers_in_a_topic_looks_around_what_was_kept_and_counts_the_new(launch, services):
    user = launch()
    user.type("Your question", "What does snow change?")
    user.press("Return")
    user.click("Find papers")
    user.click("Agree")
    assert user.titles == [WORLD[1]["title"]] and "Found 1 new paper" in user.text(user.window)
    user.click("Find papers")
    assert "Found no new papers" in user.text(user.window)
    user.page.take_focus()
    user.press("K")
    user.click("Find papers")
    assert {WORLD[0]["title"], WORLD[2]["title"]} <= set(user.titles)
    assert "Found 3 new papers" in user.text(user.window)


def test_a_backup_does_not_take_the_place_of_the_next_step(launch, services):
    user = launch()
    user.type("Your question", "What does snow change?")
    user.press("Return")
    step = user.page.placeholder.title
    user.choose("Back up now")
    assert user.page.placeholder.title == step == "One more step"


def test_an_orcid_on_the_welcome_page_starts_a_library_and_new_tells_who_cites_it(launch, services):
    user = launch()
    user.click("Find my own papers")
    user.type("Your name", ORCID)
    user.press("Return")
    user.click("Agree")
    user.click("This is me")
    user.go("Library")
    assert {each.record.title: each.record.mine for each in user.page.model.papers} == {
        WORLD[1]["title"]: True,
        WORLD[0]["title"]: False,
    }
    assert services.credits <= 150
    user.go("New")
    assert (user.page.list.cards[0].section, user.titles[0]) == ("Cites your work", WORLD[2]["title"])


def test_i_choose_myself_among_namesakes_with_nothing_sent(launch, home, tmp_path, services):
    papers = [
        paper(
            f"{number}{copy}",
            f"{title} {copy}",
            "Wei Wang",
            2020,
            author_keys=[f"wang {number}"],
            venue=title,
        )
        for number, title in enumerate(("Owl ears", "Roman kilns"))
        for copy in range(number + 1)
    ]
    with ops.Profile(home) as profile:
        ops.linking.import_source(profile, birds.write_pool(tmp_path, papers), role=Role.POOL)
    user = launch()
    user.choose("This is me")
    user.type("Your name", "Wei Wang")
    namesakes = user.find("Namesakes", QTreeWidget)
    assert [namesakes.topLevelItem(row).text(1) for row in range(namesakes.topLevelItemCount())] == ["2", "1"]
    assert not user.find("This is me").isEnabled()
    user.click_row(namesakes, 1)
    user.click("This is me")
    user.go("Library")
    assert [each.record.title for each in user.page.model.papers] == ["Owl ears 0"]
    assert services.requests == []


def test_the_daily_refresh_runs_only_once_it_is_chosen_and_agreed(owner, services):
    owner.window.upkeep.look()
    owner.choose("Settings")
    owner.click("Look for new papers once a day")
    owner.click("Stay offline")
    owner.window.upkeep.look()
    owner.settle()
    assert services.requests == []
    owner.click("Look for new papers once a day")
    owner.click("Agree")
    owner.click("Close")
    owner.wait_until(lambda: WORLD[2]["title"] in owner.titles)
    assert owner.dialog is None


@pytest.mark.parametrize("trouble", ["offline", "budget"])
def test_a_daily_refresh_that_is_stopped_says_so_in_new_and_does_not_interrupt(
    owner, services, home, monkeypatch, closed_address, trouble
):
    cause = "allowance is spent" if trouble == "budget" else "could not be reached"
    services.budget = 0
    if trouble == "offline":
        monkeypatch.setenv("SPINSHELF_OPENALEX_URL", closed_address)
    with ops.Profile(home) as profile:
        ops.online.set_consent(profile, True)
        ops.settings.change_settings(profile, refresh_daily=True)
    owner.go("New")
    owner.wait_until(lambda: cause in owner.text())
    owner.settle()
    assert owner.dialog is None
    assert owner.find("Try again").isEnabled()
    with ops.Profile(home) as profile:
        assert not ops.online.refresh_is_due(profile)
