from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from spinshelf_engine import ops
from spinshelf_engine.domain.user_data import Rating


def stored_ratings(home):
    with ops.Profile(home) as profile:
        return {
            ops.papers.paper(profile, key).paper.record.title: each.rating
            for key, each in ops.triage.judgements(profile).items()
        }


def test_quick_keys_rate_one_paper_each(user, home):
    first, second, third, fourth = user.titles[:4]
    user.press("K", "L", "D")
    assert stored_ratings(home) == {first: "keep", second: "later", third: "dismiss"}
    assert user.shown_title == fourth
    assert not {first, second, third} & set(user.titles)


def test_a_known_paper_is_hidden_and_stays_in_the_history_until_that_is_undone(user, home):
    before = user.titles
    assert "Later, to your reading list only." in user.text()
    user.press("A")
    assert stored_ratings(home) == {before[0]: "known"} and before[0] not in user.titles
    user.go("History")
    assert user.page.list.cards[0].note.startswith("Marked as known")
    user.press("Ctrl+Z")
    user.go("For you")
    assert user.titles == before


def test_what_is_in_sight_keeps_its_order_while_the_rest_reranks(user):
    user.press("Down")
    before, in_sight = user.titles, user.page.list.last_row_in_sight()
    button = user.find("Dismiss").mapTo(user.window, user.find("Dismiss").rect().center())
    user.press("D")
    assert user.titles[:in_sight] == [before[0], *before[2 : in_sight + 1]]
    assert user.titles[in_sight:-1] != before[in_sight + 1 :]
    assert user.shown_title == before[2]
    assert user.window.childAt(button) is user.find("Dismiss")


def test_undo_brings_back_the_earlier_list_and_selects_the_paper(user, home):
    before = user.titles
    user.press("Down", "D")
    user.press("K")
    user.press("Ctrl+Z")
    user.press("Ctrl+Z")
    assert user.titles == before
    assert user.shown_title == before[1]
    assert stored_ratings(home) == {}


def test_a_rating_that_changes_nothing_offers_no_undo_of_another(user):
    user.press("L", "D")
    user.go("Reading list")
    user.press("L")
    assert user.window.toast.message.text().startswith("Already saved for later")
    assert not user.window.toast.offers_undo


def test_typing_a_search_rates_nothing(user, home):
    user.press("Ctrl+F", "K", "L", "D")
    assert user.find("Search recommendations").text().lower() == "kld"
    assert user.page.placeholder.title == "No recommendation matches"
    assert stored_ratings(home) == {}


def test_the_reading_list_tracks_what_is_read_and_the_history_can_clear_a_rating(user, home):
    kept, dismissed = user.titles[:2]
    user.press("K", "D")
    user.go("Reading list")
    assert user.titles == [kept]
    user.press("R")
    assert user.page.placeholder.title == "Nothing to read"
    user.click_tab(user.page.tabs, 1)
    assert user.titles == [kept]
    user.go("History")
    assert user.titles == [dismissed, kept]
    user.press("U")
    assert stored_ratings(home) == {kept: "keep"}


def test_less_of_an_author_lowers_their_papers_and_can_be_taken_back(user):
    def by_ash():
        return sum(card.paper.record.authors[0].name == "Ann Ash" for card in user.page.list.cards[:15])

    before, count = user.titles, by_ash()
    user.click_row(user.page.list, before.index("Owl hearing in Japan"))
    user.click("Adjust same author")
    user.choose("Less of “Ann Ash”")
    assert by_ash() < count
    user.go("Your taste")
    user.click("Take back: Less of the author “Ann Ash”")
    user.go("For you")
    assert user.titles == before


def test_filters_narrow_the_list(user):
    user.click("Filters")
    user.type("Venue", "wetland")
    user.type("From year", "2018")
    assert {title.split()[0] for title in user.titles} == {"Heron"}
    assert {title.split()[-1] for title in user.titles} == {"Ghana"}


def test_the_foundations_control_is_stored(user, home):
    QTest.keyClick(user.find("From foundations"), Qt.Key.Key_Home)
    user.settle()
    with ops.Profile(home) as profile:
        assert ops.settings.get_settings(profile).specificity == -1


def test_more_like_this_starts_from_one_paper(user):
    user.go("Library")
    user.type("Search your library", "heron wading")
    user.press("Return", "M")
    assert user.page.subtitle.text() == "Heron wading revisited"
    assert user.titles[0].startswith("Heron wading in")


def test_search_explains_a_paper_that_is_not_recommended(user):
    user.press("Ctrl+K")
    user.type("Words", "basalt lava peru")
    assert "Nothing links it to your library" in user.text()
    user.press("Ctrl+A")
    user.type("Words", "owl moult peru")
    assert "Ranked " in user.text()
    assert " of 126" in user.text()


def test_papers_can_be_copied_opened_and_exported(user, tmp_path, opened_links):
    user.type("Search recommendations", "owl hearing norway")
    user.press("Return", "Ctrl+Shift+C")
    assert "Owl hearing in" in QApplication.clipboard().text()
    user.press("O")
    assert opened_links == ["https://doi.org/10.5555/owl.hearing.norway"]
    user.choose("RIS", file=tmp_path / "out.ris")
    assert "TI  - Owl hearing in Norway" in (tmp_path / "out.ris").read_text(encoding="utf-8")


def test_an_export_never_replaces_a_linked_file(user, bird_profile):
    library = bird_profile.parent / "birds.bib"
    before = library.read_bytes()
    user.choose("BibTeX", file=library)
    assert "will not write over it" in user.text(user.dialog)
    assert library.read_bytes() == before


def test_undo_leaves_what_a_command_decided_since(user, home):
    ours, theirs = user.page.list.cards[0].paper, user.page.list.cards[5].paper
    user.press("K")
    with ops.Profile(home) as profile:
        ops.triage.rate(profile, [theirs.id], Rating.DISMISS)
    assert ours.record.title in stored_ratings(home)
    user.press("Ctrl+Z")
    user.press("Ctrl+Z")
    assert stored_ratings(home) == {theirs.record.title: "dismiss"}


def test_the_slider_of_more_like_this_moves_that_list_alone(user):
    user.press("M")
    user.page.specificity.slider.setValue(-4)
    user.settle()
    assert user.page.asked().specificity == -1
    assert user.window.session.snapshot.settings.specificity == 0
