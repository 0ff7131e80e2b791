"""The user's work stays with its paper, and their papers leave as they should be cited."""

import pytest

from tests.documents.makers import TITLE, front, write_pdf
from tests.importers.zotero_fixture import make_zotero
from tests.real_data import DATA, needs_real_data
from tests.store.libraries import OWLS, entry, json_of, run, write, write_pool

OTHER = "Salt crusts on abandoned tide mills"


def titles_with_the_note():
    return [each["title"] for each in json_of("list") if "Mine" in run("note", each["id"]).stdout]


def test_another_paper_saved_over_a_pdf_does_not_take_its_note(tmp_path):
    folder = write_pdf(tmp_path / "pdfs" / "paper.pdf", front()).parent
    run("import", folder)
    run("note", 1, "Mine")
    run("rate", 1, "keep")
    write_pdf(folder / "paper.pdf", front(title=OTHER))
    run("import", folder, "--trust-removals")
    assert (len(json_of("list")), titles_with_the_note()) == (2, [TITLE])


@pytest.mark.parametrize(
    ("abstract", "noted"),
    [
        ("No abstract available.", OWLS["title"]),
        (
            "This content has no abstract, so a preview is shown. Please use the link above. " * 4,
            OWLS["title"],
        ),
        ("In northern forests, tawny owls were seen to hunt by day.", OTHER),
    ],
    ids=["stock", "long stock", "its own"],
)
def test_under_one_key_only_the_papers_own_abstract_shows_that_it_was_retitled(tmp_path, abstract, noted):
    run("import", write(tmp_path / "a.bib", entry("ash2020", OWLS, abstract=abstract)))
    run("note", 1, "Mine")
    run("rate", 1, "keep")
    run("import", write(tmp_path / "a.bib", entry("ash2020", OWLS, abstract=abstract, title=OTHER)))
    assert titles_with_the_note() == [noted]


def test_what_is_guessed_from_a_pdf_only_fills_gaps(tmp_path):
    paper = {
        "id": "p",
        "doi": "10.5555/moth",
        "title": f"{TITLE}!",
        "authors": ["Petra A. Orlow"],
        "abstract": "Clean.",
    }
    run("pool", "add", write_pool(tmp_path / "pool.jsonl", [paper]))
    run("rate", 1, "keep")
    page = front((620, 10, "Abstract: Clean. 1 Introduction Moths are"), (760, 8, "doi:10.5555/moth"))
    run("import", write_pdf(tmp_path / "pdfs" / "moth.pdf", page).parent)
    assert len(json_of("list")) == 1
    exported = run("export", "--format", "ris").stdout
    assert all(f"  - {text}\n" in exported for text in (f"{TITLE}!", "Orlow, Petra A.", "Clean."))


@pytest.mark.parametrize(
    ("field", "value"), [("citationKey", "myOwls13"), ("extra", "Citation Key: myOwls13")]
)
def test_zoteros_citation_key_is_exported_and_not_shared(tmp_path, field, value):
    changes = (
        f"INSERT INTO fieldsCombined VALUES (9, '{field}'); INSERT INTO itemDataValues VALUES (9, '{value}');"
        "DELETE FROM itemData WHERE (itemID, fieldID) = (1, 5); INSERT INTO itemData VALUES (1, 9, 9)"
    )
    run("import", make_zotero(tmp_path / "Zotero", changes))
    assert "@inproceedings{myOwls13," in run("export", "--all", "--format", "bibtex").stdout
    assert "myOwls13" not in run("share").stdout


@needs_real_data
def test_a_real_zoteros_citation_keys_are_exported(tmp_path):
    (tmp_path / "zotero.sqlite").write_bytes((DATA / "zotero" / "schema125-zotero9.sqlite").read_bytes())
    run("import", tmp_path / "zotero.sqlite")
    assert "{bentley_academic_2011," in run("export", "--all", "--format", "bibtex").stdout


@pytest.mark.parametrize(
    ("venue", "opening", "field"),
    [
        ("Proceedings of the Owl Society", "@article{ash2020owls,", "journal"),
        ("Workshop on Owls", "@inproceedings{ash2020owls,", "booktitle"),
        ("arXiv", "@misc{ash2020owls,", "howpublished"),
    ],
)
def test_a_kept_paper_from_a_pool_file_is_exported_as_what_its_venue_shows(tmp_path, venue, opening, field):
    paper = {"id": "10.5555/owl", "title": "Owls", "authors": ["Ann Ash"], "year": 2020, "venue": venue}
    run("pool", "add", write_pool(tmp_path / "pool.jsonl", [paper]))
    run("rate", 1, "keep")
    exported = run("export", "--format", "bibtex").stdout
    assert exported.startswith(opening)
    assert f"{field} = {{{venue}}}" in exported
