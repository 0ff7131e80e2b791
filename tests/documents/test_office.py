import base64
import json

import pytest

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.importers import limits, read_file, read_manuscript
from tests.documents.makers import (
    APA,
    MOTH,
    TITLE,
    citation,
    field,
    paragraphs,
    write_libreoffice,
    write_word,
    write_zip,
)
from tests.real_data import DATA, needs_real_data

ZOTERO = f" ADDIN ZOTERO_ITEM CSL_CITATION {citation(MOTH)} "
ENDNOTE = (
    f'<EndNote><Cite><record><ref-type name="Journal Article"/><titles><title>{TITLE}</title></titles>'
    "<electronic-resource-num>10.5555/moth</electronic-resource-num></record></Cite></EndNote>"
)


def encoded(text):
    return base64.b64encode(text.encode()).decode()


def cited(path):
    return [(entry.title, entry.doi) for entry in read_file(path).entries]


@pytest.mark.parametrize(
    "body",
    [
        field(ZOTERO) * 2,
        field(f"ADDIN CSL_CITATION {citation(MOTH)}"),
        f'<w:sdt><w:sdtPr><w:tag w:val="MENDELEY_CITATION_v3_{encoded(citation(MOTH))}"/></w:sdtPr></w:sdt>',
        field(f" ADDIN EN.CITE {ENDNOTE}"),
        field(" ADDIN EN.CITE ", encoded(ENDNOTE + "\0")) + field(" ADDIN EN.CITE.DATA ", encoded(ENDNOTE)),
        field(ZOTERO) + f"<w:del>{field(ZOTERO.replace('moth', 'deleted'))}</w:del>" + field(" PAGE "),
    ],
    ids=["Zotero", "Mendeley", "Mendeley Cite", "EndNote", "EndNote, long", "tracked changes"],
)
def test_each_managers_citations_in_word(tmp_path, body):
    assert cited(write_word(tmp_path / "a.docx", body)) == [(TITLE, "10.5555/moth")]


def test_citations_in_footnotes_in_bookmarks_and_in_libreoffice(tmp_path):
    pieces = "".join(
        f'<property name="ZOTERO_BREF_ab_{number}"><text>{piece}</text></property>'
        for number, piece in ((2, ZOTERO[90:]), (1, ZOTERO[:90]))
    )
    files = [
        write_word(tmp_path / "a.docx", "", **{"word/footnotes.xml": f'<n xmlns:w="w">{field(ZOTERO)}</n>'}),
        write_word(
            tmp_path / "b.docx",
            '<w:bookmarkStart w:name="ZOTERO_BREF_ab"/>',
            **{"docProps/custom.xml": f"<a>{pieces}</a>"},
        ),
        write_libreoffice(tmp_path / "c.odt", f"ZOTERO_ITEM CSL_CITATION {citation(MOTH)} RNDab12"),
    ]
    assert list(map(cited, files)) == [[(TITLE, "10.5555/moth")]] * 3


def test_references_typed_beside_a_managers_count_too(tmp_path):
    path = write_word(tmp_path / "a.docx", field(ZOTERO) + paragraphs("References", *APA))
    assert cited(path) == [(TITLE, "10.5555/moth"), ("Salt crusts on abandoned tide mills", "")]


def test_a_typed_bibliography_is_read_and_the_text_around_it_is_not(tmp_path):
    abstract = (
        "We counted the owls of the fens at noon, for ten years running, and found every one of them asleep."
    )
    body = paragraphs(
        "Owls at noon", "Abstract", abstract, "References", *APA, "Appendix A", "Ash, A. (2001). A form."
    )
    found = read_manuscript(write_word(tmp_path / "a.docx", body))
    assert [entry.year for entry in found.entries] == [2021, 2019]
    assert (found.own.title, found.own.abstract) == ("Owls at noon", abstract)


@pytest.mark.parametrize(
    ("xml", "cause"),
    [
        ("<a>" + " " * 3000 + "</a>", "limit of"),
        ("<a>" * 200, "deep"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "entities"),
        ("<a", "damaged"),
        ("<a/>", "no citations"),
    ],
    ids=lambda value: value[:10],
)
def test_a_document_that_cannot_be_used_is_refused_with_the_cause(tmp_path, monkeypatch, xml, cause):
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", 2000)
    with pytest.raises(InputError, match=cause):
        read_file(write_zip(tmp_path / "a.docx", {"word/document.xml": xml}))


@needs_real_data
def test_a_real_word_manuscript():
    assert {doi for _, doi in cited(DATA / "documents" / "zotero-citations.docx")} == {
        "10.1007/s00382-013-1683-2",
        "10.5194/gmd-9-3751-2016",
        "10.1002/2016GL069961",
    }


def test_citavis_citations_are_read_with_the_people_that_they_name_once(tmp_path):
    works = [
        {"Title": TITLE, "Doi": "10.5555/moth", "Authors": [{"$id": "4", "LastName": "Orlow"}]},
        {
            "ReferenceType": "JournalArticle",
            "Title": "Owls",
            "Subtitle": "a census",
            "Authors": [{"$ref": "4"}],
            "Year": "2020",
            "Periodical": {"Name": "Night Birds"},
            "PageRange": "<sp><os>1</os></sp><ep><os>9</os></ep><os>1-9</os>",
        },
    ]
    code = encoded(json.dumps({"Entries": [{"Reference": work} for work in works]}))
    moth, owls = read_file(
        write_word(tmp_path / "a.docx", field(f"ADDIN CitaviPlaceholder{{{code}}}"))
    ).entries
    assert (moth.title, moth.doi, moth.authors[0].family) == (TITLE, "10.5555/moth", "Orlow")
    assert (owls.title, owls.authors, owls.year) == ("Owls: a census", moth.authors, 2020)
    assert (owls.kind, owls.venue, owls.pages) == ("article-journal", "Night Birds", "1–9")


@pytest.mark.parametrize(
    "code",
    [
        "ADDIN CITAVI.PLACEHOLDER 1 PFBs",
        "ADDIN RW.CITE{{12 Ash}}",
        r" CITATION Ash20 \l 1033",
        "ADDIN CitaviPlaceholder{e}",
    ],
)
def test_a_citation_that_cannot_be_read_is_reported(tmp_path, code):
    moth, problem = read_manuscript(write_word(tmp_path / "a.docx", field(ZOTERO) + field(code))).entries
    assert (moth.title, problem.where) == (TITLE, "citation 2")
    only_listed = write_word(tmp_path / "b.docx", field(code) + paragraphs("References", *APA))
    assert [entry.year for entry in read_manuscript(only_listed).entries] == [2021, 2019]


UNTITLED = paragraphs("P. Orlow, J. Fen Stud. 8, 1 (2021).", "Ebd., Bd. 8, 2021.")


@pytest.mark.parametrize(
    "generated",
    [
        field(' ADDIN ZOTERO_BIBL {"uncited":[]} CSL_BIBLIOGRAPHY ').replace(
            '"end"/></w:r></w:p>', f'"separate"/></w:r></w:p>{UNTITLED}<w:fldChar w:fldCharType="end"/>'
        ),
        f'<w:sdt><w:sdtPr><w:tag w:val="MENDELEY_BIBLIOGRAPHY"/></w:sdtPr>{UNTITLED}</w:sdt>',
        paragraphs(f"[1] P. Orlow u. a., „{TITLE}“, Bd. 8, S. 1–9, 2021."),
    ],
    ids=["a field", "a content control", "unlinked"],
)
def test_the_list_that_a_manager_printed_is_not_read_again_but_what_is_typed_below_it_is(tmp_path, generated):
    path = write_word(
        tmp_path / "a.docx", field(ZOTERO) + paragraphs("References") + generated + paragraphs(APA[1])
    )
    assert cited(path) == [(TITLE, "10.5555/moth"), ("Salt crusts on abandoned tide mills", "")]
