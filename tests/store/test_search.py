import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from spinshelf_engine import ops
from spinshelf_engine.domain.ranking import Filters
from spinshelf_engine.domain.records import Role
from spinshelf_engine.profile import graph
from tests import lists
from tests.store.libraries import OWLS, VOLES, entry, ids, source_named

PAPERS = [
    {"id": 1, "title": "Templates in C++", "authors": ["Eva Müller"], "author_keys": ["A1"], "year": 1998},
    {"id": 2, "title": "Pointers in C and calling conventions", "doi": "10.5555/pointers.7"},
    {"id": 3, "title": "Self-attention AND the “NEAR” future of C#", "keywords": ["transformers"]},
    {"id": 4, "title": "基于深度学习的图像识别", "abstract": "使用BERT模型"},
    {"id": 5, "title": "Ловля сов", "venue": "Птицы", "abstract": "CO₂ at night. हिन्दी भाषा"},
    {"id": 6, "title": "ᦟᦲᧅᦷᦎ ᦟᦲᦷᦎᦺᦑ"},
]


@pytest.fixture
def searchable(profile, link):
    link("papers.jsonl", *map(json.dumps, PAPERS))
    return profile


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("C++", {1}),
        ("c#", {3}),
        ("templ 1998", {1}),
        ("muller", {1}),
        ("Mu\u0308ller", {1}),
        ("self-attention", {3}),
        ('"self attention', {3}),
        ("AND NEAR", {3}),
        ("title:* (", set()),
        ("transformer", {3}),
        ("10.5555/pointers.7", {2}),
        ("深度学习", {4}),
        ("识别 深度", {4}),
        ("使用BERT", {4}),
        ("bert", {4}),
        ("深海", set()),
        ("ЛОВЛЯ птиц", {5}),
        ("CO₂", {5}),
        ("हिन्दी", {5}),
        ("ᦟᦲᦷᦎ", {6}),
        ("a\u1cf2b", set()),
        ("key", set()),
        ("+", set()),
        (" ", {1, 2, 3, 4, 5, 6}),
    ],
)
def test_search_finds_what_was_typed(searchable, text, expected):
    assert ops.search.search_library(searchable, text) == expected


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=300)
@given(st.text())
def test_no_text_is_an_error(searchable, text):
    assert ops.search.search_library(searchable, text) <= {1, 2, 3, 4, 5, 6}


def test_search_follows_edits_and_unlinking(profile, link):
    link("a.bib", entry("o", OWLS), entry("v", VOLES))
    link("a.bib", entry("o", OWLS, title="Daylight hunting"), entry("v", VOLES))
    assert ops.search.search_library(profile, "tawny") == set()
    assert ops.search.search_library(profile, "daylight") == {ids(profile)["Daylight hunting"]}
    ops.linking.unlink(profile, source_named(profile, "a.bib").id)
    assert ops.search.search_pool(profile, "daylight") == []


def test_pool_search_leaves_out_the_library_and_puts_titles_first(profile, link):
    link(
        "pool.bib",
        entry("o", OWLS),
        entry("v", VOLES, title="Prey of owls"),
        entry("w", VOLES, abstract="Owls."),
        role=Role.POOL,
    )
    link("mine.bib", entry("o", OWLS))
    assert [paper.record.title for paper in ops.search.search_pool(profile, "owls")] == [
        "Prey of owls",
        VOLES["title"],
    ]


FILTERED = [
    {"id": 1, "title": "Owls of Perú", "authors": ["Eva Müller"], "year": 1998, "venue": "Night Birds"},
    {
        "id": 2,
        "title": "Owlets in C++",
        "doi": "10.48550/arXiv.2101.00001",
        "year": 2021,
        "keywords": ["Nests"],
    },
    {"id": 3, "title": "Voles", "abstract": "Prey of owls. 深度学习", "authors": ["Bo Miller"]},
]


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        (Filters(open_access=True), {2}),
        (Filters(since=1999), {2}),
        (Filters(until=2021), {1, 2}),
        (Filters(words="o"), {1, 2, 3}),
        (Filters(words="owls peru"), {1}),
        (Filters(words="c++"), {2}),
        (Filters(words="度学"), {3}),
        (Filters(words="arXiv:2101.00001"), {2}),
        (Filters(words="owl", author="mul"), {1}),
        (Filters(author="ller"), set()),
        (Filters(venue="birds", since=1998), {1}),
        (Filters(tag="nest"), {2}),
    ],
)
def test_the_library_and_the_recommendations_are_filtered_alike(profile, link, filters, expected):
    link("papers.jsonl", *map(json.dumps, FILTERED))
    spin = graph.current_corpus(profile).spin
    assert ops.search.filter_library(profile, filters) == expected
    assert set(spin.ids(graph.passing(profile, spin, filters).nonzero()[0])) == expected


def test_a_filter_follows_typing_and_deleting_and_takes_papers_outside_the_library(profile, link):
    link("pool.jsonl", *map(json.dumps, FILTERED), role=Role.POOL)
    typed = {
        "owl": {1, 2, 3},
        "owls": {1, 3},
        "owls v": {3},
        "owls ": {1, 3},
        "owlet": {2},
        "+": set(),
        "v": {3},
    }
    for text, expected in typed.items():
        assert ops.search.filter_library(profile, Filters(words=text), among=[1, 2, 3]) == expected


TYPED = [
    {"id": 1, "title": "Moths of Łódź breathe CO₂", "authors": ["Åse Møller"], "year": 2020},
    {"id": 2, "title": "Meta-analysis of COVID-19 and nonlinear tides", "year": 2020},
    {"id": 3, "title": "基于BERT的中文文本分类", "year": 2020},
    {"id": 4, "title": "Learning about the machine, and machine behaviour", "year": 2020},
    {"id": 5, "title": "Visualization for machine learning", "year": 2020},
    {"id": 6, "title": "论权利", "authors": ["Wei Wang"], "year": 2020},
    {"id": 7, "title": "论权力", "authors": ["Wei Wang"], "year": 2020},
    {"id": 8, "title": "Мой край", "year": 2020},
]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["Lodz", "CO2", "Moller", "moth"], {1}),
        (["metaanalysis", "meta analysis", "covid19", "COVID-19", "non-linear"], {2}),
        (["BERT", "文本"], {3}),
        (["behavior"], {4}),
        (['"machine learning"', "“Machine Learning”", "visualisations", "visualiza"], {5}),
        (["权利"], {6}),
        (["权力"], {7}),
        (["МОЙ"], {8}),
        (["мои", '"learning machine"'], set()),
        (["Sørensen", "seminar"], {9}),
    ],
)
def test_every_search_finds_the_same_papers_however_a_word_is_typed(profile, link, texts, expected):
    link("papers.jsonl", *map(json.dumps, TYPED))
    link("edited.bib", entry("e", VOLES, editor="Sørensen, Ib", groups="Seminar"))
    for text in texts:
        assert ops.search.search_library(profile, text) == expected, text
        assert {paper.id for paper in lists.find(profile, text).papers} == expected, text


def test_tags_that_only_sound_alike_stay_apart(searchable):
    ops.notes.set_tags(searchable, 1, ["权利", "权力"])
    assert ops.notes.own_tags(searchable, 1) == ("权利", "权力")


def test_a_search_finds_a_note_and_says_why_a_paper_matches(searchable):
    ops.notes.set_note(searchable, 5, "For the viva")
    assert [paper.id for paper in lists.find(searchable, "viva").papers] == [5]
    (card,) = lists.cards(searchable, "conventions")
    assert "conventions" in card.headline
    assert "your text" in card.reasons[0].text
