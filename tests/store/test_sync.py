"""Following a linked file as it changes."""

import json
import os
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spinshelf_engine import ops
from spinshelf_engine.domain.errors import Cancelled, InputError
from spinshelf_engine.domain.records import Role
from spinshelf_engine.domain.user_data import Rating
from spinshelf_engine.importers import limits
from spinshelf_engine.ops import linking
from spinshelf_engine.store import papers
from tests.importers.zotero_fixture import make_zotero
from tests.online.catalogue import invent_corpus
from tests.store.libraries import (
    MOTHS,
    OWLS,
    VOLES,
    assert_whole,
    content,
    entry,
    ids,
    source_named,
    write,
    write_pool,
)

PLACE = {"volume": 12, "pages": "201--210"}
THREE = (entry("o", OWLS), entry("v", VOLES), entry("m", MOTHS))
CORPUS = invent_corpus(6)
FILES = {
    "bibtex": (
        "",
        "@article{{{id},\n title = {{{title}}},\n author = {{Ash, Ann}},\n year = {year}\n}}\n",
        "",
    ),
    "ris": ("", "TY  - JOUR\nTI  - {title}\nAU  - Ash, Ann\nPY  - {year}\nER  - \n\n", ""),
    "pubmed": (
        "",
        "PMID- {year}\nOWN - NLM\nTI  - {title}\nFAU - Ash, Ann\nDP  - {year}\nSO  - Owls. {year}.\n\n",
        "",
    ),
    "csv": ("Key,Publication Year,Author,Title,DOI\n", '"{id}","{year}","Ash, Ann","{title}","{doi}"\n', ""),
    "csl": (
        "[",
        '{{"id": "{id}", "type": "book", "title": "{title}"}},\n',
        '{"id": "z", "type": "book", "title": "Z"}]',
    ),
    "endnote": (
        "<xml><records>",
        "<record><titles><title>{title}</title></titles><dates><year>{year}</year></dates></record>",
        "</records></xml>",
    ),
    "pool": ("", '{{"id": "{id}", "title": "{title}", "year": {year}}}\n', ""),
}


def test_importing_twice_changes_nothing(profile, link):
    entries = (*THREE, entry("o", OWLS), entry("again", OWLS), entry("", {"title": "Editorial"}))
    first, before = link("a.bib", *entries), content(profile)
    second = link("a.bib", *entries)
    assert [(r.records, r.added, r.merged, r.removed) for r in (first, second)] == [
        (6, 4, 2, 0),
        (6, 0, 6, 0),
    ]
    assert content(profile) == before
    assert not ops.linking.changed_sources(profile)


def test_additions_edits_and_deletions_follow(profile, link, tmp_path):
    link("a.bib", entry("o", OWLS | PLACE), entry("v", VOLES))
    owls = ids(profile)[OWLS["title"]]
    ops.triage.rate(profile, [owls], Rating.LATER)
    write(tmp_path / "a.bib", entry("m", MOTHS), entry("o", OWLS | PLACE, title="Daylight hunting"))
    (report,) = ops.linking.sync_sources(profile)
    assert (report.added, report.removed) == (1, 1)
    assert ids(profile) == {"Daylight hunting": owls, MOTHS["title"]: 3}
    assert [item.paper.id for item in ops.triage.reading_list(profile)] == [owls]
    assert not ops.linking.sync_sources(profile)


@pytest.mark.parametrize("keys", [("o", "o"), ("o", "renamed"), ("", "")], ids=["kept", "changed", "none"])
@pytest.mark.parametrize(
    "edit",
    [
        {"title": OWLS["title"].replace("northern", "nothern")},
        {"year": 2012},
        {"author": "Ashe, Ann"},
        {"doi": "10.5555/corrected"},
    ],
    ids=lambda edit: next(iter(edit)),
)
def test_a_corrected_entry_keeps_its_id_whatever_becomes_of_its_key(profile, link, keys, edit):
    link("a.bib", entry(keys[0], OWLS, doi="10.5555/owl"), entry("v", VOLES))
    report = link("a.bib", entry(keys[1], OWLS | {"doi": "10.5555/owl"} | edit), entry("v", VOLES))
    assert (report.added, report.removed) == (0, 0)
    assert list(ids(profile).values()) == [1, 2]


def test_keys_dealt_anew_do_not_move_a_rating(profile, link):
    link("a.bib", entry("ash2020a", OWLS))
    link("a.bib", entry("ash2020a", OWLS, title="A census of barn owls"), entry("ash2020b", OWLS))
    assert ids(profile) == {OWLS["title"]: 1, "A census of barn owls": 2}


def test_another_paper_under_an_old_key_does_not_inherit_its_rating(profile, link):
    link("a.bib", entry("ref", OWLS), entry("m", MOTHS))
    ops.triage.rate(profile, [1], Rating.DISMISS)
    link("a.bib", entry("ref", VOLES), entry("m", MOTHS))
    assert ids(profile)[VOLES["title"]] not in ops.triage.judgements(profile)


def test_duplicates_that_are_retitled_together_keep_their_id(profile, link):
    link("a.bib", entry("a", OWLS | PLACE), entry("b", OWLS | PLACE))
    link("a.bib", *(entry(key, OWLS | PLACE, title="Daylight hunting") for key in "ab"))
    assert ids(profile) == {"Daylight hunting": 1}


def test_a_rated_paper_outlives_its_entry_and_gets_it_back(profile, link):
    link("a.bib", entry("o", OWLS, keywords="private"), *THREE[1:])
    ops.triage.rate(profile, [1], Rating.LATER)
    link("a.bib", *THREE[1:])
    assert OWLS["title"] not in ids(profile)
    assert [(i.paper.record.title, i.paper.record.tags) for i in ops.triage.reading_list(profile)] == [
        (OWLS["title"], ())
    ]
    link("a.bib", *THREE)
    assert ids(profile)[OWLS["title"]] == 1
    assert not ops.papers.merged_papers(profile)


def test_an_entry_with_a_new_typing_error_keeps_its_paper(profile, link):
    link("a.bib", *THREE)
    report = link("a.bib", THREE[0], "@article{v,\n title = {Voles {keep,\n year = 2018\n}\n", THREE[2])
    assert (len(report.problems), report.removed, len(ids(profile))) == (1, 0, 3)


@pytest.mark.parametrize("accident", [None, "", "% nothing\n", "\0" * 500, "<html>Sign in</html>"], ids=repr)
def test_a_missing_or_empty_source_keeps_its_papers_and_says_why(profile, link, tmp_path, accident):
    link("a.bib", *THREE)
    before, file = content(profile), tmp_path / "a.bib"
    file.unlink() if accident is None else write(file, accident)
    assert ops.linking.sync_sources(profile) == []
    assert "Its papers were kept" in source_named(profile, "a.bib").trouble
    assert not ops.linking.changed_sources(profile)
    write(file, *THREE)
    ops.linking.sync_sources(profile)
    assert (content(profile), source_named(profile, "a.bib").trouble) == (before, "")


@pytest.mark.parametrize("format_", FILES)
def test_a_file_cut_anywhere_loses_no_paper_and_no_id(profile, tmp_path, format_):
    profile.db.execute("PRAGMA synchronous = OFF")
    start, template, end = FILES[format_]
    entries = [template.format(**paper) for paper in CORPUS[:3]]
    text, file = start + "".join(entries) + end, tmp_path / "library"
    ops.linking.import_source(profile, write(file, text))
    before = ids(profile)
    ends = [len(start + "".join(entries[:count]).rstrip()) for count in (1, 2, 3)]
    between = {end + offset for end in ends for offset in range(-16, 10)}
    for length in range(len(text)):
        write(file, text[:length])
        ops.linking.sync_sources(profile)
        assert ids(profile), text[:length]
        # A file that is cut where two entries meet cannot be told from one whose last entries were deleted.
        if length in between:
            write(file, text)
            ops.linking.sync_sources(profile)
        assert ids(profile).items() >= before.items(), text[:length]


def test_losing_most_entries_is_held_back_until_the_user_confirms_it(profile, link):
    entries = [entry(paper["id"], {"title": paper["title"]}) for paper in invent_corpus(30)]
    link("a.bib", *entries)
    assert (link("a.bib", *entries[:5]).held, len(ids(profile))) == (25, 30)
    assert "25" in source_named(profile, "a.bib").trouble
    assert (link("a.bib", *entries[:5], trust_removals=True).removed, len(ids(profile))) == (25, 5)


def test_unlinking_removes_only_what_the_source_alone_brought(profile, link):
    link("a.bib", entry("o", OWLS, keywords="from a"), *THREE[1:])
    link("b.bib", entry("o", OWLS, keywords="from b"))
    ops.triage.rate(profile, [ids(profile)[VOLES["title"]]], Rating.KEEP)
    ops.linking.unlink(profile, source_named(profile, "a.bib").id)
    assert [(p.id, p.record.tags) for p in ops.papers.library(profile)] == [(1, ("from b",)), (2, ())]
    assert papers.count(profile.db) == 2
    assert [linked.source.name for linked in ops.linking.sources(profile)] == ["b.bib"]


def test_each_paste_adds_to_the_earlier_ones(profile):
    for text in (
        "10.5555/a\n10.5555/b",
        "10.5555/B\n10.5555/c",
        entry("k", OWLS),
        entry("k", OWLS, title="Voles"),
    ):
        ops.linking.import_text(profile, text)
    assert len(ops.papers.library(profile)) == 5


def stop_at(wanted):
    def progress(stage, done, total):
        if stage == wanted and done:
            raise Cancelled

    return progress


def test_a_cancelled_import_changes_nothing(profile, link):
    link("a.bib", *THREE)
    before = content(profile), ops.linking.sources(profile)
    with pytest.raises(Cancelled):
        link("b.jsonl", *map(json.dumps, invent_corpus(600)), progress=stop_at("Filing papers"))
    assert (content(profile), ops.linking.sources(profile)) == before


def test_a_pool_that_is_refused_halfway_leaves_nothing(profile, link, monkeypatch):
    monkeypatch.setattr(linking, "_POOL_BATCH", 2)
    monkeypatch.setattr(limits, "LINES", 5)
    with pytest.raises(InputError, match="limits"):
        link("pool.jsonl", *map(json.dumps, CORPUS), role=Role.POOL)
    assert (ops.linking.sources(profile), papers.count(profile.db)) == ([], 0)


def test_a_cancelled_pool_goes_on_only_when_a_sync_is_asked_for(profile, link, monkeypatch):
    monkeypatch.setattr(linking, "_POOL_BATCH", 300)
    with pytest.raises(Cancelled):
        link("pool.jsonl", *map(json.dumps, invent_corpus(1100)), role=Role.POOL, progress=stop_at("Reading"))
    assert (papers.count(profile.db), ops.linking.changed_sources(profile)) == (900, [])
    ops.linking.sync_sources(profile)
    assert (papers.count(profile.db), source_named(profile, "pool.jsonl").trouble) == (1100, "")


@pytest.mark.parametrize("kind", ["file", "Zotero"])
def test_a_sync_that_is_cancelled_while_reading_is_not_started_again_unasked(profile, tmp_path, kind):
    def cancel(stage, done, total):
        raise Cancelled

    path = write(tmp_path / "a.bib", *THREE) if kind == "file" else make_zotero(tmp_path / "Zotero")
    ops.linking.import_source(profile, path)
    os.utime(ops.linking.sources(profile)[0].source.location, (0, 0))
    with pytest.raises(Cancelled):
        ops.linking.sync_sources(profile, progress=cancel)
    assert ops.linking.changed_sources(profile) == []
    assert "cancelled" in ops.linking.sources(profile)[0].source.trouble
    assert len(ops.linking.sync_sources(profile)) == 1
    assert ops.linking.sources(profile)[0].source.trouble == ""


def test_a_pool_read_in_steps_follows_its_file(profile, tmp_path, monkeypatch):
    monkeypatch.setattr(linking, "_POOL_BATCH", 2)
    ops.linking.import_source(profile, write_pool(tmp_path / "pool", CORPUS), role=Role.POOL)
    write_pool(tmp_path / "pool", [*CORPUS[:1:-1], CORPUS[1] | {"title": "Retitled"}])
    (report,) = ops.linking.sync_sources(profile)
    assert (report.added, report.removed, papers.all_ids(profile.db)) == (0, 1, [2, 3, 4, 5, 6])
    assert ops.papers.paper(profile, 2).paper.record.title == "Retitled"


@settings(max_examples=25)
@given(st.integers())
def test_after_any_edits_the_library_is_what_the_files_say(tmp_path_factory, seed):
    chance, folder, files = random.Random(seed), tmp_path_factory.mktemp("edits"), {}
    with ops.Profile(folder) as profile:
        profile.db.execute("PRAGMA synchronous = OFF")
        for _ in range(6):
            name, before = chance.choice("ab"), ids(profile)
            files[name] = chance.choices(CORPUS, k=chance.randint(1, 5))
            entries = (
                entry(
                    chance.choice(["", "x", "y"]),
                    OWLS,
                    title=p["title"],
                    year=p["year"],
                    volume=chance.choice(["", 1]),
                )
                for p in files[name]
            )
            ops.linking.import_source(profile, write(folder / name, *entries), trust_removals=True)
            titles = {paper["title"] for listed in files.values() for paper in listed}
            assert sorted(paper.record.title for paper in ops.papers.library(profile)) == sorted(titles)
            assert all(ids(profile)[title] == before[title] for title in titles & before.keys())
    assert_whole(folder)
