from spinshelf_engine.services.web import Clock
from tests.desktop import birds
from tests.documents.makers import citation, field, write_word
from tests.online.catalogue import invent_corpus
from tests.online.libraries import as_csl


def test_a_word_manuscript_is_looked_up_only_after_consent(user, serve, tmp_path):
    corpus = invent_corpus(4)
    services = serve(corpus, clock=Clock())
    code = f"ADDIN CSL_CITATION {citation(*map(as_csl, corpus[1:]))}"
    user.drop(write_word(tmp_path / "draft.docx", field(code)))
    assert "3\nentries\n0\nknown\n3\nnot checked for retraction" in user.text()
    assert "\nretracted" not in user.text()

    user.click("Look up online")
    assert services.requests == []
    user.click("Agree and continue")
    assert "3\nentries\n3\nknown\n0\nretracted" in user.text()
    assert user.titles[0] == corpus[0]["title"]


def test_a_look_up_that_finds_nothing_says_so_and_is_not_offered_again(user, serve, tmp_path):
    serve([], clock=Clock())
    code = f"ADDIN CSL_CITATION {citation(*map(as_csl, invent_corpus(1)))}"
    user.drop(write_word(tmp_path / "draft.docx", field(code)))
    user.click("Look up online")
    user.click("Agree and continue")
    assert "The look-up found 0 of 1 reference." in user.text()
    assert "Check for retractions" not in user.text()


def test_coming_back_shows_the_last_check_at_once_and_then_follows_an_edit(user, tmp_path):
    draft = tmp_path / "draft.bib"
    draft.write_text(birds.entry("a", birds.OWNED[0], doi="10.5555/own0"))
    user.go("Manuscripts")
    user.drop(draft)
    user.click("Check every entry")
    user.click_tab(user.page.tabs, 2)
    user.go("Library")
    draft.write_text(draft.read_text() + birds.entry("b", birds.OWNED[1], doi="10.5555/own1"))
    user.press("Ctrl+6", settle=False)
    user.wait_until(lambda: user.window.session.tasks.jobs)
    assert user.page.shows_content and user.titles == birds.OWNED[:1]
    user.settle()
    assert user.titles == birds.OWNED[:2]
