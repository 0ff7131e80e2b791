import json
import re
import sqlite3
from contextlib import closing

import pytest
from click.testing import CliRunner

from spinshelf_engine import ops
from spinshelf_engine.cli import spinshelf
from spinshelf_engine.domain.errors import Cancelled, ProfileError
from spinshelf_engine.domain.full_texts import Passage
from spinshelf_engine.domain.records import Role
from spinshelf_engine.domain.user_data import Rating
from spinshelf_engine.importers import workers
from spinshelf_engine.importers.documents.page_image import render
from spinshelf_engine.profile import full_texts
from spinshelf_engine.store import papers
from spinshelf_engine.store.full_texts import FILE_NAME
from tests.documents.makers import front, write_pdf
from tests.documents.test_full_text import NUMBERED, page
from tests.importers.zotero_fixture import make_zotero
from tests.lists import cards
from tests.online.libraries import fetch

OWLS = "Owl life in the fens"


def write_paper(
    path, title="Night flights of the marsh moth", says="Owls hunt at dusk", more=(), works=NUMBERED
):
    body = page(f"{says} [1].", "Bitterns nest among the reeds [2-4].")
    return write_pdf(path, front(*more, title=title), body, page("References", *works))


@pytest.fixture
def in_this_process(monkeypatch):
    """Lists what is read. Starting a worker takes longer than all the rest of a test."""
    seen = []

    def each(read, files, progress, seconds=None, stage=""):
        for done, file in enumerate(files):
            progress(stage, done, len(files))
            seen.append((stage, file.name))
            yield file, read(file)

    monkeypatch.setattr(workers, "each", each)
    return seen


@pytest.fixture
def folder(profile, tmp_path, in_this_process):
    write_paper(tmp_path / "pdfs" / "moths.pdf")
    write_paper(tmp_path / "pdfs" / "voles.pdf", "Winter stores of the bank vole", "Owls take many voles")
    assert ops.linking.import_source(profile, tmp_path / "pdfs").full_texts == 2
    in_this_process.clear()
    return tmp_path / "pdfs"


def ids(profile):
    return {
        each.record.title: each.id for each in papers.load(profile.db, papers.all_ids(profile.db)).values()
    }


def said_of(profile, title):
    citers = ops.full_texts.said_of(profile, ids(profile)[title]).values()
    return sorted((each.page, each.text) for citer in citers for each in citer.quotations)


def test_a_folder_alone_gives_recommendations_with_the_citing_sentences(profile, folder):
    listed = {each.paper.record.title: each for each in cards(profile)}
    assert len(listed) == 4
    assert listed[OWLS].headline.startswith("Cited by 2 papers in your library")
    assert said_of(profile, OWLS) == [(2, "Owls hunt at dusk [1]."), (2, "Owls take many voles [1].")]


def test_a_reference_merges_with_a_better_record_and_only_fills_its_gaps(profile, folder):
    better = {"title": OWLS, "authors": ["Ann Ash", "Bo Birch"], "year": 2001, "doi": "10.5555/owl"}
    (profile.home / "pool.jsonl").write_text(json.dumps(better), encoding="utf-8")
    assert ops.linking.import_source(profile, profile.home / "pool.jsonl", role=Role.POOL).merged == 1
    record = ops.papers.paper(profile, ids(profile)[OWLS]).paper.record
    assert {each.record.key for each in ops.papers.paper(profile, ids(profile)[OWLS]).said} >= {
        "moths.pdf",
        "voles.pdf",
    }
    assert (record.authors[0].given, record.volume, len(said_of(profile, OWLS))) == ("Ann", "3", 2)


def test_a_reference_without_a_title_cites_the_paper_on_that_page(profile, folder):
    works = ["1. A. Ash and B. Birch, Night Birds 3, 4 (2001).", *NUMBERED[1:]]
    write_paper(folder / "bats.pdf", "Echoes of the pond bat", "Owls also catch bats", works=works)
    ops.linking.sync_sources(profile)
    assert (2, "Owls also catch bats [1].") in said_of(profile, OWLS)
    assert "" not in ids(profile)


def test_a_passage_is_found_by_any_form_of_its_words(profile, folder):
    (found,) = full_texts.passages(profile, "hunting owl").values()
    assert (found.page, found.file) == (2, str(folder / "moths.pdf"))
    assert found.text.startswith("Owls hunt at dusk")
    assert full_texts.passages(profile, "When do the owls hunt?")
    assert not full_texts.passages(profile, '"dusk at"')
    assert not full_texts.passages(profile, "estuary letters")


def test_only_a_changed_file_is_read_again(profile, folder, in_this_process):
    assert (ops.linking.sync_sources(profile), in_this_process) == ([], [])
    write_paper(folder / "moths.pdf", says="Owls sleep by day")
    ops.linking.sync_sources(profile)
    assert {name for _, name in in_this_process} == {"moths.pdf"}
    assert said_of(profile, OWLS)[0] == (2, "Owls sleep by day [1].")
    assert not full_texts.passages(profile, "dusk")


def test_candidates_keep_their_ids_when_files_are_renamed(profile, folder):
    before = ids(profile)
    for file in list(folder.iterdir()):
        file.rename(folder / f"read {file.name}")
    ops.linking.sync_sources(profile)
    assert (ids(profile), len(said_of(profile, OWLS))) == (before, 2)


def test_unlinking_takes_the_texts_and_candidates_along_but_not_a_kept_one(profile, folder):
    ops.triage.rate(profile, [ids(profile)[OWLS]], Rating.KEEP)
    (linked,) = ops.linking.sources(profile)
    ops.linking.unlink(profile, linked.source.id)
    assert list(ids(profile)) == [OWLS]
    with closing(sqlite3.connect(profile.home / FILE_NAME)) as texts:
        assert texts.execute("SELECT count(*) FROM passages").fetchone() == (0,)


@pytest.mark.parametrize("left", [None, b"no database"])
def test_lost_full_texts_come_back_with_the_next_sync(profile, folder, left):
    (profile.home / FILE_NAME).unlink()
    if left:
        (profile.home / FILE_NAME).write_bytes(left)
    before = ids(profile)
    assert said_of(profile, OWLS) == []
    assert [report.full_texts for report in ops.linking.sync_sources(profile)] == [2]
    assert (ids(profile), len(said_of(profile, OWLS))) == (before, 2)


def test_damage_inside_the_full_texts_is_told_once_and_mended(profile, folder):
    file = profile.home / FILE_NAME
    file.write_bytes(file.read_bytes()[:4096].ljust(file.stat().st_size, b"x"))
    with pytest.raises(ProfileError, match="next sync"):
        said_of(profile, OWLS)
    ops.linking.sync_sources(profile)
    assert len(said_of(profile, OWLS)) == 2


def test_a_backup_holds_no_full_text_and_a_sync_brings_all_back(profile, folder):
    ops.triage.rate(profile, [ids(profile)[OWLS]], Rating.LATER)
    before, backup = ids(profile), ops.backups.back_up(profile)
    profile.close()
    ops.backups.restore(profile.home, backup)
    with ops.Profile(profile.home) as restored:
        dump = "\n".join(map(str, restored.db.execute("SELECT * FROM records")))
        assert ("dusk" in dump, "Reeds in winter" in dump, OWLS in dump) == (False, False, True)
        ops.linking.sync_sources(restored)
        assert (ids(restored), len(said_of(restored, OWLS))) == (before, 2)


def test_a_cancelled_reading_keeps_the_entries_and_resumes(profile, tmp_path, in_this_process):
    def cancel(stage, done, total):
        if stage == "Reading full texts":
            raise Cancelled

    with pytest.raises(Cancelled):
        ops.linking.import_source(
            profile, write_paper(tmp_path / "pdfs" / "moths.pdf").parent, progress=cancel
        )
    assert len(ids(profile)) == 1
    ops.linking.sync_sources(profile)
    assert len(ids(profile)) == 5


@pytest.mark.parametrize("citer", ["published", "draft", "held back", "removed"])
def test_a_kept_reference_is_looked_up_only_by_its_doi_and_only_if_the_pdf_is_public(
    profile, services, corpus, tmp_path, in_this_process, citer
):
    own, doi = corpus[50], "10.5555/hushhush"
    stamp = [] if citer == "draft" else [(60, 8, f"DOI {own['doi']}")]
    works = [f"{NUMBERED[0]} doi:{doi}", *NUMBERED[1:]]
    ops.linking.import_source(profile, write_paper(tmp_path / "a.pdf", own["title"], more=stamp, works=works))
    (paper,) = ops.papers.library(profile)
    fetch(profile, services)
    assert "hushhush" not in repr(services.requests)
    ops.triage.rate(profile, [ids(profile)[OWLS]], Rating.KEEP)
    if citer == "held back":
        ops.privacy.release(profile, [paper.id], False)
    if citer == "removed":
        ops.linking.unlink(profile, ops.linking.sources(profile)[0].source.id)
    fetch(profile, services)
    assert ("hushhush" in repr(services.requests)) == (citer == "published")
    assert not re.search("(?i)owl.life|bitterns", repr(services.requests))


def test_the_commands_give_contexts_and_passages(profile, folder):
    def printed(*words):
        return json.loads(
            CliRunner()
            .invoke(spinshelf, [*words, "--json"], env={"SPINSHELF_HOME": str(profile.home)})
            .stdout
        )

    (found,) = printed("search", "dusk")
    assert (found["title"], found["passage"]["page"]) == ("Night flights of the marsh moth", 2)
    assert {each["title"]: each["passage"] for each in printed("search", "fens")} == {OWLS: None}
    said = [{"page": 2, "text": "Owls hunt at dusk [1]."}]
    cited = {each["title"]: each for each in printed("references", found["id"])}
    assert (len(cited), cited[OWLS]["contexts"]) == (4, said)
    assert {each["id"]: each["contexts"] for each in printed("citers", cited[OWLS]["id"])}[
        found["id"]
    ] == said


def zotero(tmp_path):
    changes = """
        UPDATE itemAttachments SET path = 'storage:owls.pdf';
        INSERT INTO items (itemID, itemTypeID, libraryID, key) VALUES (20, 3, 2, 'SCAN');
        INSERT INTO itemAttachments VALUES (20, 2, 0, 'application/pdf', NULL, 'storage:scan.pdf')"""
    write_paper(tmp_path / "Zotero" / "storage" / "PDF" / "owls.pdf")
    return make_zotero(tmp_path / "Zotero", changes)


def test_zoteros_pdfs_are_read_and_a_scan_is_reported_once_and_stops_no_other(profile, tmp_path):
    database = zotero(tmp_path)
    write_pdf(tmp_path / "Zotero" / "storage" / "SCAN" / "scan.pdf", [])
    report = ops.linking.import_source(profile, database)
    assert (report.full_texts, len(said_of(profile, OWLS))) == (1, 1)
    assert ["scan.pdf" in each and "OCR" in each for each in report.warnings] == [True]
    assert not any(paper.record.is_from_a_pdf for paper in ops.papers.library(profile))
    (citer,) = ops.full_texts.said_of(profile, ids(profile)[OWLS]).values()
    assert ops.pdf.pdf_at(profile, citer.quotations[0]).url == "zotero://open-pdf/library/items/PDF?page=2"
    database.touch()
    assert [(each.full_texts, each.warnings) for each in ops.linking.sync_sources(profile)] == [(0, [])]


def test_the_marks_on_a_page_cover_the_passage_and_no_more(tmp_path):
    path = write_pdf(
        tmp_path / "a.pdf", page("Owls hunt over the reeds", "and meadows at dusk. Moths fly.", "Voles hide.")
    )
    image = render(Passage(1, "Owls hunt over the reeds and meadows at dusk."), path)
    scale = image.height / 792
    assert round(image.marks[-1][2] / scale) == 60 + 97  # The width of those words in Helvetica.
    assert len(image.pixels) == 4 * image.width * image.height
    assert [
        (round(left / scale), top < (792 - line) * scale < bottom)
        for (left, top, _, bottom), line in zip(image.marks, (702, 690), strict=True)
    ] == [(60, True), (60, True)]
