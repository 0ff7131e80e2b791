"""The field's words for a topic."""

import pytest

from spinshelf_engine import ops
from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.records import Role
from tests.ranking.worlds import literature, paper, write_pool
from tests.store.libraries import json_of

METHODS = {
    "iso": "Strontium isotopes",
    "dna": "Ancient genomes",
}
PLACES = ["Denmark", "Peru", "Jordan"]


@pytest.fixture
def profile(tmp_path):
    papers = [
        paper(f"{key}{place}", f"{method} of migrant skeletons in {place}")
        for key, method in METHODS.items()
        for place in PLACES
    ]
    other = paper("cattle", "Strontium isotopes of cattle")
    with ops.Profile() as profile:
        pool = write_pool(tmp_path / "pool.jsonl", [*literature(60), *papers, other])
        ops.linking.import_source(profile, pool, role=Role.POOL)
        ops.topics.create_topic(profile, "Moves", about="migrant skeletons")
        yield profile


def first_words(count):
    return {card["title"].split()[0] for card in json_of("recommend", "--topic", "Moves")[:count]}


def test_a_topic_shows_the_phrases_that_its_best_papers_share(profile):
    words = {word["text"].lower() for word in json_of("topic", "words", "Moves")}
    assert {"strontium isotopes", "ancient genomes"} <= words
    assert not [word for word in words if "skeleton" in word]


@pytest.mark.parametrize(
    ("option", "word", "first"),
    [
        ("--add", "genome", "Ancient"),
        ("--add", "Strontium isotope", "Strontium"),
        ("--strike", "genomes", "Strontium"),
    ],
)
def test_the_list_follows_a_word_in_any_form_until_it_is_forgotten(profile, option, word, first):
    before = json_of("recommend", "--topic", "Moves")
    assert json_of("topic", "words", "Moves", option, word)[0] == {"text": word, "wanted": option == "--add"}
    assert first_words(3) == {first}
    cards = json_of("recommend", "--topic", "Moves")
    assert any(f"It has “{word}”" in reason["text"] for card in cards for reason in card["reasons"])
    json_of("topic", "words", "Moves", "--forget", word.upper())
    assert json_of("recommend", "--topic", "Moves") == before


def test_a_word_that_says_nothing_is_refused_and_words_go_with_their_topic(profile):
    topic = ops.topics.find_topic(profile, "Moves")
    with pytest.raises(InputError, match="no word"):
        ops.topic_words.choose_word(profile, topic.id, "of the", True)
    ops.topic_words.choose_word(profile, topic.id, "genomes", False)
    ops.topics.delete_topic(profile, topic.id)
    again = ops.topics.create_topic(profile, "Moves", about="migrant skeletons")
    assert {word.wanted for word in ops.topic_words.words_of(profile, again)} == {None}
