"""The merged library that is kept for the next launch never shows what the database does not say."""

from contextlib import suppress

import pytest

from spinshelf_engine import ops
from spinshelf_engine.profile import library
from spinshelf_engine.store.database import writing
from tests.store.libraries import OWLS, VOLES, entry


@pytest.fixture
def tags_at_launch(home, link, monkeypatch):
    monkeypatch.setattr(library, "_WORTH_KEEPING", 1)
    link("mine.bib", entry("o", OWLS, keywords="night"), entry("v", VOLES))

    def launch():
        with ops.Profile(home) as profile:
            return [paper.record.tags for paper in ops.papers.library(profile)]

    return launch


def test_it_follows_changes_and_survives_damage(profile, home, tags_at_launch):
    assert tags_at_launch() == tags_at_launch() == [("night",), ()]
    ops.notes.set_tags(profile, 2, ["snow"])
    assert tags_at_launch() == [("night",), ("snow",)]
    file = home / "cache" / "library.msgpack"
    file.write_bytes(file.read_bytes().replace(b"snow", b"rain"))
    assert tags_at_launch() == [("night",), ("snow",)]


def test_it_follows_an_edit_and_a_deletion_in_the_source(link, tags_at_launch):
    tags_at_launch()
    link("mine.bib", entry("o", OWLS, keywords="day"))
    assert tags_at_launch() == [("day",)]


def test_it_keeps_nothing_of_a_change_that_was_rolled_back(profile, tags_at_launch):
    with suppress(KeyError), writing(profile.db):
        ops.notes.set_tags(profile, 2, ["undone"])
        ops.papers.library(profile)
        raise KeyError
    ops.notes.set_tags(profile, 2, ["done"])
    assert tags_at_launch() == [("night",), ("done",)]
