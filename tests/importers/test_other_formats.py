"""What is particular to RIS, PubMed, EndNote XML, CSL-JSON, CSV and lists of identifiers."""

import csv
import io

import pytest

from spinshelf_engine.domain.records import Author
from tests.importers.samples import SAMPLES, TITLES, entries, only, problems, titles


def ris(*lines):
    return only("\n".join(["TY  - JOUR", "TI  - T", *lines, "ER"]))


def test_ris_records_survive_a_missing_end_line():
    assert titles(entries(SAMPLES["RIS"].replace("ER  -\n", "", 1))) == TITLES


def test_a_line_without_a_tag_continues_prose_but_adds_a_keyword():
    record = ris("AB  - One", "two.", "KW  - owls", "voles")
    assert (record.abstract, record.tags) == ("One two.", ("owls", "voles"))


def test_ris_that_has_been_through_a_word_processor():
    assert ris("VL\xa0\xa0–\xa07").volume == "7"


def test_ris_from_a_database():
    record = ris("DB  - PubMed", "AN  - 123", "KW  - *Anxiety", "A2  - Cited, A.", "SN  - 20411723 (ISSN)")
    assert (record.ids, record.tags, record.issn) == (("pmid:123",), ("Anxiety",), "20411723")
    assert record.editors == ()


def test_a_final_comma_marks_an_organisation():
    assert ris("AU  - Food,, Farm and Fish,").authors == (Author("Food, Farm and Fish"),)


def test_scopus_keeps_its_references_in_a_ris_note():
    record = ris("DB  - Scopus", "N1  - References: Ash, A., Owls that hunt at noon (2013) Birds, 1, pp. 2-3")
    assert record.references == ("title:owlsthathuntatnoon|2013",)


def test_pubmed_gives_groups_retractions_and_ids():
    record = only("PMID- 7\nTI  - T\nAU  - Ash AB\nCN  - Owl Trial\nPT  - Retracted Publication")
    assert record.authors == (Author("Ash", "AB"), Author("Owl Trial"))
    assert (record.retracted, record.ids) == (True, ("pmid:7",))


def test_endnote_may_hold_characters_that_xml_forbids():
    assert titles(entries(SAMPLES["EndNote XML"].replace("made of", "made\x0bof"))) == TITLES


@pytest.mark.parametrize("layout", ["%s", "[%s]", "```json\n[%s]\n```", '{"items": [%s]}'])
def test_csl_in_any_wrapping_with_empty_and_literal_values(layout):
    record = only(
        layout
        % '{"title": "T", "issued": {}, "author": [{"literal": "Ann Ash Ltd"}], "note": "PMID: 5 secret"}'
    )
    assert (record.year, record.authors, record.ids) == (None, (Author("Ann Ash Ltd"),), ("pmid:5",))
    assert "secret" not in repr(record)


def test_a_csl_item_that_is_no_object_is_reported_by_its_place():
    found = entries('[{"title": "A", "type": "book"},\n7,\n{"title": "B"}]')
    assert (titles(found), problems(found)[0].where) == (["A", "B"], "item 2, line 2")


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("case", [str.lower, str.upper])
def test_csv_as_a_spreadsheet_saves_it(separator, case):
    heading, *rows = csv.reader(io.StringIO(SAMPLES["Zotero CSV"]))
    saved = io.StringIO()
    table = [["My papers", ""], [], [case(name) for name in heading], rows[0], [""] * len(heading), rows[1]]
    csv.writer(saved, delimiter=separator).writerows(table)
    assert entries(saved.getvalue()) == entries(SAMPLES["Zotero CSV"])


@pytest.mark.parametrize(
    ("other", "day"), [("21/04/2023", "2023-04-03"), ("04/21/2023", "2023-03-04"), ("", "")]
)
def test_the_order_of_day_and_month_is_told_by_the_column_and_never_guessed(other, day):
    first, _ = entries(f"Title,Author,Date Added\nA,Ash,03/04/2023 14:11\nB,Birch,{other}\n")
    assert first.added == day


@pytest.mark.parametrize(
    "day", ["4/21/23 14:11", "21.04.2023", "45037.59", "21 Apr 2023", "April 21, 2023 2:11"]
)
def test_dates_and_numbers_as_a_spreadsheet_rewrites_them(day):
    record = only(f'Title,Author,Volume,Date Added\nA,Ash,36.0,"{day}"\n')
    assert (record.added, record.volume) == ("2023-04-21", "36")


def test_a_row_with_too_many_cells_is_reported():
    found = entries("Title,Author\nOwls,Ash\nVoles, mice,Birch\n")
    assert (titles(found), problems(found)[0].where) == (["Owls"], "line 3")


def test_a_pasted_list_of_identifiers():
    found = entries(
        "DOIs:\nhttps://doi.org/10.5555/a, 10.5555/b;2-c\n- arXiv: 1810.04805v2\nhep-th/9901001\nask Ann\n"
    )
    assert [record.doi or record.ids[0] for record in found[:4]] == [
        "10.5555/a",
        "10.5555/b;2-c",
        "arxiv:1810.04805",
        "arxiv:hep-th/9901001",
    ]
    assert found[4].where == "line 5"


@pytest.mark.parametrize(
    "text",
    [
        'Title,Year,Keywords\nT,2001,"R&amp;D, owls"\n',
        "Title,Year,Keywords\nT,2001,R&amp;D; <i>owls</i>\n",
        "TY  - JOUR\nTI  - T\nKW  - R&amp;D; owls\nER  - ",
        "TY  - JOUR\nTI  - T\nKW  - R&amp;D\nKW  - <i>owls</i>\nER  - ",
        r"@book{a, title = {T}, keywords = {R\&amp;D, owls}}",
        r"@book{a, title = {T}, keywords = {R{\&}amp;D; owls}}",
        '[{"title": "T", "type": "book", "keyword": "R&amp;D, owls"}]',
    ],
)
def test_the_semicolon_of_an_entity_divides_no_keyword(text):
    assert only(text).tags == ("R&D", "owls")


def test_markup_in_a_table_s_names_is_read_before_they_are_divided():
    record = only('Title,Authors\nT,"<b>M&uuml;ller, A.; Ash, B.</b>&nbsp;"\n')
    assert record.authors == (Author("Müller", "A."), Author("Ash", "B."))
