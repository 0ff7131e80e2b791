"""The same papers from every tool."""

import pytest

from spinshelf_engine import ops
from spinshelf_engine.domain.identifiers import citable_as
from spinshelf_engine.identity.published import is_published
from spinshelf_engine.importers.citation_line import place_in
from tests.importers.exports import JOURNAL, PAPERS, TABLES, TAGS, TEXTS, every_export, table, workbook
from tests.importers.samples import entries, only
from tests.store.libraries import json_of

EXPORTS = every_export()
WITH_REFERENCES = ["Scopus", "Web of Science", "Web of Science tags", "Web of Science text"]


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_gives_its_papers_and_nothing_private(name):
    template = (TABLES | TEXTS).get(name, "")
    for record, paper in zip(entries(EXPORTS[name]), PAPERS, strict=True):
        assert (record.title, record.year, record.venue) == (paper.title, paper.year, JOURNAL)
        assert [(one.family, one.given[0]) for one in record.authors] == [(a, b[0]) for a, b in paper.people]
        assert record.doi == (paper.doi if paper.doi in EXPORTS[name] else "")
        assert record.tags == (TAGS if "wetlands" in EXPORTS[name] else ())
        assert record.pages == ("11–19" if "11" in template else "")
        assert record.volume == (str(paper.number + 1) if "{volume}" in template else "")
        assert (record.kind, record.abstract, is_published(record)) == ("article-journal", "", True)
        assert "SECRET" not in repr(record)


def test_twenty_papers_in_every_format_are_one_library_of_twenty(tmp_path):
    files = {name: text.encode() for name, text in EXPORTS.items()} | {
        "Excel": workbook(a=table("Web of Science"))
    }
    with ops.Profile() as profile:
        for name, data in files.items():
            (tmp_path / name).write_bytes(data)
            report = ops.linking.import_source(profile, tmp_path / name)
            assert (name, report.records, report.problems) == (name, 20, [])
        found = [paper.record.title for paper in ops.papers.library(profile)]
    assert sorted(found) == sorted(paper.title for paper in PAPERS)


@pytest.mark.parametrize("name", [*WITH_REFERENCES, "OpenAlex", "Lens", "Dimensions"])
def test_references_name_the_papers_that_are_cited(name):
    first, second, third, *_ = entries(EXPORTS[name])
    assert [
        cited in citable_as(paper) for cited, paper in zip(third.references, (first, second), strict=True)
    ] == [True, True]


@pytest.mark.parametrize("name", WITH_REFERENCES)
def test_a_search_with_references_gives_citation_reasons_offline(name, tmp_path):
    (tmp_path / "mine.bib").write_text(every_export(PAPERS[4:7])["BibTeX"], encoding="utf-8")
    (tmp_path / "search.txt").write_text(EXPORTS[name], encoding="utf-8")
    json_of("import", tmp_path / "mine.bib")
    json_of("pool", "add", tmp_path / "search.txt")
    paths = {
        each["title"]: [reason["path"] for reason in each["reasons"] if reason["evidence"]]
        for each in json_of("recommend")
    }
    assert any("cit" in path for path in paths[PAPERS[7].title])
    assert any("cit" in path for path in paths[PAPERS[3].title])


@pytest.mark.parametrize("name", ["Better BibTeX JSON", "Zotero RDF"])
def test_zotero_s_collections_hold_the_papers_of_those_inside_them(name):
    first, second, *_ = entries(EXPORTS[name])
    assert (first.collections, second.collections) == (("Moths", "Fens"), ())


@pytest.mark.parametrize(
    ("name", "change"),
    [(name, ("\n\n", "\n")) for name in TEXTS if name != "refer"]
    + [(name, ("\n", "\n\n")) for name in TEXTS],
)
def test_blank_lines_do_not_decide_where_a_record_ends(name, change):
    text = every_export(PAPERS[:3])[name]
    assert entries(text.replace(*change)) == entries(text)


def test_pubmed_xml_keeps_scripts_groups_and_what_is_cited():
    record = only(
        every_export(PAPERS[:1])["PubMed XML"]
        .replace("cold cellars", "<i>cold</i> CO<sub>2</sub>")
        .replace(
            "</AuthorList>", "<Author><CollectiveName>Fen Trial, North</CollectiveName></Author></AuthorList>"
        )
    )
    assert record.title.endswith("in cold CO₂")
    assert [author.name for author in record.authors] == ["Petra Orlow", "Fen Trial, North"]
    assert (record.ids, record.references) == (("pmid:99001",), ("doi:10.5555/cited",))


@pytest.mark.parametrize(
    ("line", "place"),
    {
        "J Fen Stud. 2021 Mar 4;8(2):e11. doi: 10.5555/a:7.": ("J Fen Stud", 2021, "8", "2", "e11"),
        "Fens & Moths. 201(2-3):1927-1934, November 15, 2004.": (
            "Fens & Moths",
            2004,
            "201",
            "2-3",
            "1927-1934",
        ),
        "Fens (2021) 8:1 Article Number: 12. Date of Publication: 1 Mar 2021": ("Fens", 2021, "8", "1", ""),
        "Fens, v45 n3 p13-19 Sep 2021": ("Fens", 2021, "45", "3", "13-19"),
        "2017 Conference on the 12th Fen": ("2017 Conference on the 12th Fen", None, "", "", ""),
        "Scopus": ("", None, "", "", ""),
    }.items(),
)
def test_one_line_gives_the_journal_year_volume_issue_and_pages(line, place):
    assert place_in(line) == place
