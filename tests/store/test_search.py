import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from spinshelf_engine import ops
from spinshelf_engine.domain.records import Role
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
