import gzip

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from spinshelf_engine import ops
from spinshelf_engine.services.web import Clock
from tests.desktop import birds
from tests.importers.zotero_fixture import make_zotero
from tests.online.catalogue import invent_corpus
from tests.online.libraries import as_csl, link


def library_size(user):
    return user.window.session.snapshot.overview.library


def test_an_edit_to_a_linked_file_is_followed_and_a_missing_file_empties_nothing(launch, home, tmp_path):
    library = birds.write_library(tmp_path)
    with ops.Profile(home) as profile:
        ops.linking.import_source(profile, library)
        ops.learning.prepare(profile)
    library.write_text(library.read_text() + birds.entry("new", "Owl eyes"))
    user = launch()
    user.wait_until(lambda: library_size(user) == 13)
    assert "birds.bib: 1 new" in user.text().splitlines()
    library.unlink()
    user.go("Sources")
    user.click("Sync now")
    assert "Its papers were kept" in user.text()
    assert library_size(user) == 13


def test_zotero_papers_open_in_zotero_and_a_group_can_become_a_colleague(
    launch, home, tmp_path, opened_links
):
    with ops.Profile(home) as profile:
        ops.linking.import_source(profile, make_zotero(tmp_path / "Zotero"))
        ops.learning.prepare(profile)
    user = launch()
    user.go("Library")
    assert user.shown_title == "Owls at noon"
    assert "This paper has been retracted." in user.text()
    user.press("Z", "P")
    assert opened_links == ["zotero://select/library/items/PAPER", "zotero://open-pdf/library/items/PDF"]
    user.go("Sources")
    QTest.keyClick(user.find("What Owl lab is to you"), Qt.Key.Key_Down)
    user.settle()
    user.go("Colleagues")
    assert (user.page.who.currentText(), user.titles) == ("Owl lab", ["Voles"])


def test_a_merge_can_be_seen_and_undone(launch, home, tmp_path):
    twice = tmp_path / "twice.bib"
    twice.write_text("".join(birds.entry(key, "Owl eyes", doi="10.5555/eyes") for key in "ab"))
    with ops.Profile(home) as profile:
        ops.linking.import_source(profile, twice)
        ops.learning.prepare(profile)
    user = launch()
    user.go("Sources")
    user.click("Merged papers")
    assert user.titles == ["Owl eyes"]
    user.click("Separate")
    assert user.page.placeholder.title == "Nothing was merged"
    assert library_size(user) == 2


def test_a_paper_goes_to_zotero_or_to_a_file_when_zotero_is_closed(
    user, zotero, closed_address, monkeypatch, tmp_path
):
    user.choose("Add to Zotero")
    assert user.find("Collection").currentText() == "My Library › Thesis"
    user.pick("Collection", "My Library › Thesis › Owls")
    user.click("Add")
    assert [(item["title"], item["in"]) for (item,) in zotero.sessions.values()] == [(user.shown_title, "C9")]
    monkeypatch.setenv("SPINSHELF_ZOTERO_URL", closed_address)
    user.choose("Add to Zotero")
    user.click("Save a file", file=tmp_path / "for-zotero.ris")
    assert user.shown_title in (tmp_path / "for-zotero.ris").read_text(encoding="utf-8")


def bare_library(home, serve, **options):
    corpus = invent_corpus(60)
    services = serve(corpus, clock=Clock(), **options)
    with ops.Profile(home) as profile:
        link(profile, [as_csl(paper) for paper in corpus[20:30]])
        ops.learning.prepare(profile)
    return services


def test_nothing_is_sent_before_consent_and_then_recommendations_appear(launch, home, serve):
    services = bare_library(home, serve)
    user = launch()
    user.click("Find papers")
    assert "OpenAlex" in user.text(user.dialog)
    user.click("Stay offline")
    assert services.requests == []

    user.click("Find papers")
    user.click("Agree")
    assert "10 of the 10 in your library are known online" in user.text()
    assert user.titles

    user.go("Sources")
    user.click("Review matches")
    assert user.page.tabs.tabText(user.page.tabs.currentIndex()) == "Matched  10"
    wrong = user.shown_title
    user.click("Wrong match")
    user.click_tab(user.page.tabs, 1)
    assert user.titles == [wrong]


def test_a_search_that_stops_says_why_and_new_does_not_call_it_nothing_new(launch, home, serve):
    bare_library(home, serve, budget=0)
    user = launch()
    user.click("Find papers")
    user.click("Agree")
    assert "Today’s allowance is spent" in user.text(user.dialog)
    user.click("Close")
    user.go("New")
    assert "Today’s allowance is spent" in user.text()


def test_each_of_two_files_dropped_on_colleagues_is_asked_about(user, tmp_path):
    user.go("Colleagues")
    for name in ("Ada", "Ben"):
        path = tmp_path / f"{name}.bib"
        path.write_text(birds.entry("k", f"Owls that {name} saw"))
        user.drop(path)
    user.click("Link")
    user.click("Link")
    assert [user.page.who.itemText(place) for place in range(user.page.who.count())] == [
        "Everyone",
        "Ada",
        "Ben",
    ]


def test_a_gzipped_library_that_is_dropped_is_no_pool(launch, tmp_path):
    path = tmp_path / "library.bib.gz"
    path.write_bytes(gzip.compress(birds.entry("k", "Owls at dusk").encode()))
    user = launch()
    user.drop(path)
    assert library_size(user) == 1


def test_a_paper_that_was_never_looked_up_is_not_said_to_have_no_match(user):
    user.go("Sources")
    user.click("Review matches")
    assert {card.note for card in user.page.list.cards} == {"Not looked up yet"}
