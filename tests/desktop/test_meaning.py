"""Meaning and a topic's words, through the widgets."""

from spinshelf_desktop.upkeep import ENCODING
from spinshelf_desktop.widgets.basics import Links


def test_papers_are_encoded_unasked_in_a_job_that_nothing_waits_for(real_encoder, user):
    tasks = user.window.session.tasks
    user.window.upkeep.look()
    user.wait_until(lambda: ENCODING in [job.title for job in tasks.every_job])
    assert not tasks.jobs
    user.wait_until(lambda: not tasks.every_job)
    user.choose("Settings")
    done, _, every, *_ = user.dialog.meaning.text().split()
    assert int(done) == int(every) > 0


def test_a_word_is_added_to_a_topic_and_struck(user):
    user.press("Ctrl+T")
    user.click("From a question")
    user.type("What the topic is about", "Owl")
    user.click("Create")
    user.wait_until(lambda: user.titles)
    user.follow("The topic’s words", "Add a word")
    user.type("Add a word", "Peru")
    user.click("Add")
    assert "Peru" in user.titles[0]
    user.follow("The topic’s words", "+ Peru")
    user.choose("Strike “Peru”")
    assert "Peru" not in user.titles[0]
    assert "− Peru" in [text for text, _ in user.find("The topic’s words", Links).parts]
