"""An import is right, or says why not."""

import zipfile

import pytest

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.importers import limits, read_file, read_text
from spinshelf_engine.importers.structured import xml
from tests.importers.exports import PAPERS, delimited, table, workbook
from tests.importers.samples import SAMPLES, entries, problems, titles


@pytest.fixture
def read(tmp_path):
    def read(data, name="papers"):
        (tmp_path / name).write_bytes(data)
        return read_file(tmp_path / name)

    return read


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "Work,Writers,Link\nOwls,Ash,10.5555/a\nVoles,Birch,10.5555/b\n",
            "headed Title. It starts with “Work”",
        ),
        ("doi,year\n10.5555/a,2001\n10.5555/b,2002\n", "headed Title"),
        ("citing;cited\n10.5555/a;10.5555/c\n10.5555/b;10.5555/c\n", "headed Title"),
        ("Title\tDirector\nOwls\tAsh\n", "headed Authors, Year or DOI"),
        ("10.5555/a,7\n10.5555/b,8\n", "holds no records"),
        ("XX Owls\nYY 10.5555/a\nZZ 10.5555/cited\n", "holds no records"),
        ("Title: A draft\nAuthor: Me\n\nSee\n10.5555/a\n", "mentions DOIs"),
        ("Owls\n10.5555/a\nVoles\n10.5555/b\n", "mentions DOIs"),
    ],
)
def test_other_text_with_dois_is_never_a_list_of_dois(text, message):
    with pytest.raises(InputError, match=message):
        read_text(text)


def test_a_numbered_list_of_dois_is_one():
    found = entries("1. doi: 10.5555/a\n[2] https://doi.org/10.5555/b # the good one\n3\t10.5555/c\n")
    assert [record.doi for record in found] == ["10.5555/a", "10.5555/b", "10.5555/c"]
    assert entries("To read\narXiv:1810.04805 [cs.CL]")[1].ids == ("arxiv:1810.04805",)


def test_the_report_names_a_column_that_is_missing():
    reading = read_text("Title,Writers,Year,Journal\nOwls,Ash,2001,Birds\n")
    assert titles(reading.entries) == ["Owls"]
    assert ["headed Authors" in warning for warning in reading.warnings] == [True]


@pytest.mark.parametrize(
    ("encoding", "title", "family"),
    [
        ("gbk", "高原湿地苔藓的季节变化", "溪小禾"),
        ("big5", "高原濕地苔蘚的季節變化", "溪小禾"),
        ("shift_jis", "湿原の蛾の夜間飛行について", "山田"),
        ("cp949", "습지 나방의 야간 비행", "김철수"),
        ("cp1251", "Ночные полёты болотной моли", "Орлова"),
        ("cp1250", "Nocne loty ćmy łąkowej", "Wręba"),
        ("cp1254", "Baykuşların avlanma davranışı", "Yılmaz"),
        ("cp1252", "Uglur á Íslandi og þróun þeirra", "Guðmundsson"),
        ("cp1252", "The miller’s “quiet” moth", "Jörgel"),
    ],
)
def test_a_file_in_an_older_encoding_gives_the_right_text(read, encoding, title, family):
    (record,) = read(f"@book{{a,\n title = {{{title}}},\n author = {{{family}}}}}\n".encode(encoding)).entries
    assert (record.title, record.authors[0].family) == (title, family)


@pytest.mark.parametrize("name", ["BibTeX", "RIS", "Zotero CSV", "CSL-JSON"])
@pytest.mark.parametrize("padding", [0, 600_000])
@pytest.mark.parametrize("stray", [b"\x92\n", b"\xe9"])
def test_a_stray_byte_is_refused_with_its_line_and_garbles_nothing(read, name, padding, stray):
    text = SAMPLES[name] + " " * padding
    with pytest.raises(InputError, match=f"line {text.count(chr(10)) + 1} has a byte that is not UTF-8"):
        list(read(text.encode() + stray).entries)


@pytest.mark.parametrize(
    "rows",
    [
        ['"B,Birch,2002,x', "C,Cole,2003,x", "D,Dale,2004,x"],
        ['B,Birch,2002,"x', "C,Cole,2003,x", "D,Dale,2004,x"],
        ['"B,"Birch, Bo",2002,x', 'C,"Cole, Cy",2003,x', "D,Dale,2004,x"],
        ['B,"Birch, Bo,2002,x', "C,Cole,2003,x", 'D,"Dale, Di",2004,x'],
        ['B,Birch,2002,"x', "C,Cole,2003,x", 'D,Dale,2004,12"'],
    ],
)
def test_an_unclosed_quote_loses_only_its_own_line_and_names_it(rows):
    found = entries("\n".join(["Title,Authors,Year,Abstract", "A,Ash,2001,x", *rows, "E,Eck,2005,x\n"]))
    assert titles(found) == ["A", "C", "D", "E"]
    assert [(problem.where, problem.cut_short) for problem in problems(found)] == [("line 3", False)]


def test_every_line_of_a_broken_row_is_named():
    found = entries('Title,Authors,Abstract,Year\nA,Ash,"One\ntwo, three,2001\nB,Birch,"Four,\nfive",2002\n')
    assert (titles(found), [problem.where for problem in problems(found)]) == (["B"], ["line 2", "line 3"])


def test_a_title_may_start_with_a_quotation_where_cells_are_never_quoted():
    assert titles(entries('PT\tAU\tTI\nJ\tAsh, A\t"Owls" at noon\nJ\tBirch, B\tVoles\n')) == [
        '"Owls" at noon',
        "Voles",
    ]


def test_a_workbook_gives_every_sheet_of_papers_and_names_the_others(read):
    sheets = {
        "About": [["Searched in May"]],
        "A": [["My search"], *table("Scopus", PAPERS[:2])],
        "B": table("IEEE", PAPERS[2:3]),
    }
    reading = read(workbook(**sheets))
    assert [(record.title, record.year) for record in reading.entries] == [
        (p.title, p.year) for p in PAPERS[:3]
    ]
    assert ["“About” was left out" in warning for warning in reading.warnings] == [True]


def test_pages_that_a_spreadsheet_took_for_a_day_are_left_out():
    (record,) = entries(delimited([["Title", "Year", "Pages"], ["Owls", "2,001", "9-Jan"]]))
    assert (record.year, record.pages) == (2001, "")


def test_a_workbook_that_would_fill_the_memory_is_refused(read):
    corners = '<row r="1"><c r="A1"><v>1</v></c></row><row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'
    with pytest.raises(InputError, match="limit"):
        read(workbook(a=corners), "corners.xlsx")


def test_a_workbook_that_unpacks_beyond_the_limit_is_refused(read, tmp_path):
    (tmp_path / "a.xlsx").write_bytes(workbook(a=table("IEEE")))
    with zipfile.ZipFile(tmp_path / "a.xlsx", "a") as archive:
        archive.writestr("xl/sharedStrings.xml", "")
        archive.getinfo("xl/sharedStrings.xml").file_size = limits.FILE_BYTES + 1
    with pytest.raises(InputError, match="256 MB unpacked"):
        read_file(tmp_path / "a.xlsx")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "- id: &a0 [x, x]\n" + "".join(f"- id: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)),
            "limits for YAML",
        ),
        ("- id: " + "[ " * 200 + "]" * 200, "limits for YAML"),
        (
            '<!DOCTYPE x [<!ENTITY a "b"><!ENTITY c "&a;&a;">]><PubmedArticle>&c;</PubmedArticle>',
            "never expanded",
        ),
        ('<!DOCTYPE x [<!ATTLIST a b CDATA "c">]><x><itemType/><a/></x>', "never expanded"),
        ("<PubmedArticle>" + "<a/>" * 2000, "1,000 XML elements"),
        ("<rdf><itemType/>" + "<a/>" * 3000, "2,000 XML elements"),
        ("<records>" + "<record/>" * 3000, "2,000 XML elements"),
        ("- id: [" + "a," * 3_000_001, "limits for YAML"),
    ],
    ids=range(8),
)
def test_yaml_and_xml_bombs_are_refused(text, message, monkeypatch):
    monkeypatch.setattr(xml, "MOST_ELEMENTS", 1000)
    monkeypatch.setattr(xml, "MOST_IN_A_FILE", 2000)
    with pytest.raises(InputError, match=message):
        read_text(text)


def test_yaml_is_only_data_and_may_share_a_value():
    first, second = entries(
        "a:\n  type: article\n  title: No\n  parent: &j\n    title: Owls\n"
        "b:\n  title: !!python/name:len 1e3\n  parent: *j\n"
    )
    assert (first.title, second.title, second.venue) == ("No", "1e3", "Owls")


def test_broken_yaml_keeps_the_items_before_the_fault():
    found = entries("- id: a\n  title: A\n- id: b\n  title: B: C\n- id: c\n  title: D\n")
    assert (titles(found), "at line 4" in found[-1].why, found[-1].cut_short) == (["A"], True, True)


@pytest.mark.parametrize(
    "note",
    [
        "Meeting\nTitle: Plan for the spring\nAuthor: me\nYear: 2024\nTodo: buy milk\nThe review goes first.\n",
        "Title: Ideas for chapter three\nSource: talk with Bo\n\nStart with the owls.\n",
        "Author: Ann\nSource: my head\nThings to do\n",
    ],
)
def test_a_note_with_labels_is_no_paper(note):
    with pytest.raises(InputError, match="plain text"):
        read_text(note)


def test_labels_that_only_a_paper_has_or_that_repeat_are_papers():
    assert titles(entries("Title: Owls\nAuthor: Ash, Ann\nJournal: Birds\n")) == ["Owls"]
    assert titles(entries("Title: Owls\nAuthor: Ash, Ann\nSource: Birds 8(2), 2020: 11-19\n")) == ["Owls"]
    assert titles(entries("Title: Owls\nYear: 2020\n\nTitle: Voles\nYear: 2021\n")) == ["Owls", "Voles"]


def test_pubmeds_summaries_are_read_and_its_unlabelled_abstracts_are_refused():
    summaries = entries(
        "1: Ash AM, Birch B. Owls that hunt at noon in the river valleys. J Night Birds. 2020\n"
        "Mar;12(3):1-9. doi: 10.5555/owl. Epub 2020 Jan 1. PMID: 123; PMCID: PMC1.\n\n"
        "2: Cole C. Voles under deep snow. J Voles. 2019;1:2-3. doi: 10.5555/vole. PMID: 124.\n"
    )
    assert [(each.authors[0].family, each.year, each.venue, each.ids) for each in summaries] == [
        ("Ash", 2020, "J Night Birds", ("pmid:123",)),
        ("Cole", 2019, "J Voles", ("pmid:124",)),
    ]
    with pytest.raises(InputError, match="PubMed's abstracts"):
        read_text(
            "1. J Night Birds. 2020 Mar;12(3):1-9. doi: 10.5555/owl.\n\nOwls that hunt at noon.\n\n"
            "Ash AM(1), Birch B(2).\n\nWe watched them in 2018.\n\nDOI: 10.5555/owl\nPMID: 123\n"
        )


@pytest.mark.parametrize(
    ("column", "families", "is_doubted"),
    [
        (["García Márquez, Gabriel José", "Vargas Llosa, Mario"], ["García Márquez"], False),
        (["García Márquez, Gabriel José;"], ["García Márquez"], False),
        (["Ida Marl, Sam Wicken", "Ann Ash", "Bo Birch", "Cole, Cy"], ["Marl", "Wicken"], False),
        (["Ida Marl, Sam Wicken"], ["Marl", "Wicken"], True),
        (["['Marl, I.', 'Wicken, S.']"], ["Marl", "Wicken"], False),
    ],
)
def test_a_column_settles_how_its_names_are_written_or_the_report_says_so(column, families, is_doubted):
    rows = [["Owls", cell, "2020", "Birds"] for cell in column]
    reading = read_text(delimited([["Title", "Authors", "Year", "Journal"], *rows]))
    assert [author.family for author in next(reading.entries).authors] == families
    assert any("one person or two" in warning for warning in reading.warnings) == is_doubted
