"""The user's work stays with the paper that they judged, whatever becomes of its records."""

import os

import pytest

from spinshelf_engine import ops
from spinshelf_engine.domain.records import Role
from spinshelf_engine.domain.user_data import Rating
from spinshelf_engine.identity import same_paper
from spinshelf_engine.store import online_records
from tests.importers.zotero_fixture import make_zotero
from tests.store.libraries import MOTHS, OWLS, VOLES, entry, ids, source_named, write

THREE = (entry("o", OWLS), entry("v", VOLES), entry("m", MOTHS))


def rated(profile):
    return {item.paper.record.title: item.change.rating for item in reversed(ops.triage.history(profile))}


def ratings(profile):
    return {paper_id: judgement.rating for paper_id, judgement in ops.triage.judgements(profile).items()}


def separate(profile, paper_id, **wanted):
    said = ops.papers.paper(profile, paper_id).said
    (chosen,) = (s for s in said if all(getattr(s.record, name) == wanted[name] for name in wanted))
    return ops.papers.separate(profile, chosen.record_id)


def keys(profile):
    """The keys of each library paper's entries, by its id."""
    said = {paper.id: ops.papers.paper(profile, paper.id).said for paper in ops.papers.library(profile)}
    return {paper_id: "".join(sorted(s.record.key for s in each)) for paper_id, each in said.items()}


def test_a_kept_paper_whose_pool_is_gone_comes_back_out_of_a_merge(profile, link):
    link("mine.bib", entry("o", OWLS))
    link("pool.bib", entry("v", VOLES), role=Role.POOL)
    ops.triage.rate(profile, [2], Rating.KEEP)
    ops.linking.unlink(profile, source_named(profile, "pool.bib").id)
    ops.papers.merge(profile, 1, 2)
    assert separate(profile, 1, title=VOLES["title"]) == 2
    assert (ids(profile)[VOLES["title"]], ratings(profile)) == (2, {2: "keep"})


@pytest.mark.parametrize("taken_out", ["o", "v"])
def test_each_paper_has_its_own_work_again_after_a_merge_and_a_separation(profile, link, tmp_path, taken_out):
    link("a.bib", *THREE)
    review, _ = ops.screening.start_screening(profile, "Review", [write(tmp_path / "results.bib", THREE[2])])
    topic = ops.topics.create_topic(profile, "Prey", paper_ids=[1, 2])
    ops.topics.remove_papers(profile, topic.id, [1])
    ops.triage.rate(profile, [2], Rating.DISMISS, topic=review)
    for paper_id, rating in ((1, Rating.DISMISS), (2, Rating.KEEP)):
        ops.triage.rate(profile, [paper_id], rating, reason=f"Reason {paper_id}")
        ops.notes.set_note(profile, paper_id, f"Note {paper_id}")
        ops.notes.set_tags(profile, paper_id, ["both", f"only {paper_id}"])
        ops.privacy.release(profile, [paper_id])
    ops.triage.mark_read(profile, 2)

    def work():
        tables = ("ratings", "notes", "tags", "topic_papers", "decisions", "released")
        return [set(profile.db.execute(f"SELECT * FROM {table}")) for table in tables], ids(profile)

    before = work()
    ops.papers.merge(profile, 1, 2)
    assert ratings(profile) == {1: "keep"}
    separate(profile, 1, key=taken_out)
    assert work() == before


def test_work_on_a_merged_paper_stays_with_its_id_and_one_of_three_can_leave(profile, link):
    link("a.bib", *THREE)
    ops.triage.rate(profile, [2], Rating.LATER)
    ops.papers.merge(profile, 1, 2)
    ops.papers.merge(profile, 1, 3)
    ops.triage.rate(profile, [3], Rating.KEEP)
    separate(profile, 1, key="v")
    assert (keys(profile), ratings(profile)) == ({1: "mo", 2: "v"}, {1: "keep", 2: "later"})


def test_a_rating_that_was_cleared_does_not_clear_the_other_papers_in_a_merge(profile, link):
    link("a.bib", *THREE)
    for paper_id, rating in ((1, Rating.KEEP), (2, Rating.LATER), (2, None)):
        ops.triage.rate(profile, [paper_id], rating)
    ops.papers.merge(profile, 2, 1)
    assert ratings(profile) == {2: "keep"}
    separate(profile, 2, key="o")
    assert ratings(profile) == {1: "keep"}


@pytest.mark.parametrize("taken_out", ["judged", "later"])
def test_a_rating_stays_with_the_record_that_was_there_when_it_was_given(profile, link, taken_out):
    link("pool.bib", entry("judged", OWLS), role=Role.POOL)
    ops.triage.rate(profile, [1], Rating.DISMISS)
    link("mine.bib", entry("later", OWLS))
    separate(profile, 1, key=taken_out)
    assert (keys(profile), ratings(profile)) == ({2: "later"}, {1: "dismiss"})


def test_refusing_a_match_leaves_the_library_paper_its_id_and_work(profile, link):
    link("mine.bib", entry("o", OWLS))
    service = online_records.source_of(profile.db, "OpenAlex")
    link("pool.bib", entry("v", VOLES), role=Role.POOL)
    record = ops.papers.paper(profile, 2).paper.record
    online_records.keep(profile.db, service, [record])
    ops.triage.rate(profile, [1], Rating.LATER)
    online_records.attach(profile.db, service, 1, record)
    online_records.detach(profile.db, 1)
    assert (keys(profile), ratings(profile)) == ({1: "o"}, {1: "later"})


@pytest.mark.parametrize(
    "title", ["A census of barn owls", OWLS["title"].replace("tawny", "snowy"), f"{OWLS['title']}, Part II"]
)
def test_a_key_given_to_another_title_by_the_same_author_and_year_takes_no_rating_along(profile, link, title):
    link("a.bib", entry("ash2020", OWLS), THREE[1])
    ops.triage.rate(profile, [1], Rating.KEEP)
    link("a.bib", entry("ash2020", OWLS, title=title), THREE[1])
    assert (rated(profile), ids(profile)[title]) == ({OWLS["title"]: "keep"}, 3)


ENTRIES = {"m": MOTHS, "o": OWLS, "v": VOLES, "w": OWLS}


@pytest.fixture
def corrected(profile, link):
    """Two like entries are set apart, and two unlike ones made one."""
    link("a.bib", *(entry(key, fields) for key, fields in ENTRIES.items()))
    separate(profile, 2, key="w")
    ops.papers.merge(profile, 1, 3)
    assert keys(profile) == {1: "mv", 2: "o", 4: "w"}
    return keys(profile)


@pytest.mark.parametrize("edit", ["", "edited meanwhile"])
@pytest.mark.parametrize("left", ["m", "mo", "mov", "vw", "ow"])
def test_corrections_stand_when_entries_leave_and_come_back(profile, link, corrected, left, edit):
    link("a.bib", *(entry(key, ENTRIES[key]) for key in left), trust_removals=True)
    link("a.bib", *(entry(key, fields, keywords=edit) for key, fields in ENTRIES.items()))
    assert (keys(profile), ops.papers.paper_id_of(profile, 3)) == (corrected, 1)


@pytest.mark.parametrize("how", ["renamed", "unlinked first", "unlinked afterwards"])
def test_corrections_stand_when_the_file_moves(profile, link, corrected, tmp_path, how):
    if how == "renamed":
        (tmp_path / "a.bib").unlink()
    if how == "unlinked first":
        ops.linking.unlink(profile, 1)
    link("b.bib", *(entry(key, fields, file="moved.pdf") for key, fields in ENTRIES.items()))
    if how == "unlinked afterwards":
        ops.linking.unlink(profile, 1)
    assert keys(profile) == corrected


@pytest.mark.parametrize("copied", [False, True], ids=["renamed", "copied, and deleted later"])
def test_edits_to_a_moved_file_win(profile, link, tmp_path, copied):
    link("old.bib", *THREE)
    if not copied:
        (tmp_path / "old.bib").unlink()
    link("new.bib", *THREE)
    (tmp_path / "old.bib").unlink(missing_ok=True)
    ops.linking.sync_sources(profile)
    write(tmp_path / "new.bib", entry("o", OWLS, year=2021), THREE[1])
    ops.linking.sync_sources(profile)
    assert [(paper.id, paper.record.year) for paper in ops.papers.library(profile)] == [(1, 2021), (2, 2018)]
    assert [(s.source.name, s.source.trouble) for s in ops.linking.sources(profile)] == [("new.bib", "")]


def test_another_file_does_not_take_the_place_of_one_on_an_unplugged_drive(profile, link, tmp_path):
    link("away.bib", *THREE)
    (tmp_path / "away.bib").unlink()
    link("other.bib", THREE[0])
    ops.linking.sync_sources(profile)
    assert (len(ids(profile)), len(ops.linking.sources(profile))) == (3, 2)


def test_a_moved_zotero_keeps_the_roles_of_its_groups(profile, tmp_path):
    ops.linking.import_source(profile, make_zotero(tmp_path / "Zotero"))
    ops.linking.set_group_role(profile, source_named(profile, "Owl lab").id, Role.COLLEAGUE)
    before = [(linked.source.id, linked.source.role) for linked in ops.linking.sources(profile)]
    ops.linking.import_source(profile, (tmp_path / "Zotero").rename(tmp_path / "Elsewhere"))
    assert [(linked.source.id, linked.source.role) for linked in ops.linking.sources(profile)] == before


@pytest.mark.skipif(os.name != "posix", reason="Windows lets only administrators make symbolic links")
def test_a_symbolic_link_is_followed_to_its_next_file(profile, tmp_path):
    latest = tmp_path / "latest.bib"
    latest.symlink_to(write(tmp_path / "may.bib", *THREE[:2]))
    ops.linking.import_source(profile, latest)
    ops.linking.import_source(profile, tmp_path / "may.bib")
    latest.unlink()
    latest.symlink_to(write(tmp_path / "june.bib", *THREE))
    ops.linking.sync_sources(profile)
    assert (len(ids(profile)), len(ops.linking.sources(profile))) == (3, 1)


def test_a_kept_paper_keeps_no_tags_of_a_colleague_who_is_unlinked(profile, link):
    link("ada.bib", entry("o", OWLS, keywords="reject this", doi="10.5555/owl"), colleague="Ada")
    ops.triage.rate(profile, [1], Rating.KEEP)
    ops.linking.unlink(profile, 1)
    shared = ops.sharing.share_file(profile)
    assert (OWLS["title"] in shared, "reject this" in shared) == (True, False)
    assert ops.papers.paper(profile, 1).paper.record.tags == ()


def test_each_further_copy_of_one_paper_takes_the_same_work(profile, link, monkeypatch):
    compared, match = [], same_paper.match_with_all
    monkeypatch.setattr(
        same_paper, "match_with_all", lambda new, old: compared.append(len(old)) or match(new, old)
    )
    for edit in ("", "edited"):
        link("a.bib", *(entry(f"k{number}", OWLS, keywords=edit) for number in range(100)))
    assert (list(ids(profile).values()), max(compared) < 20) == ([1], True)
