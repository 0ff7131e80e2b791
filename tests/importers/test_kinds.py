"""A record's kind decides whether it may leave the machine, so every format must give it truthfully."""

import json

import pytest

from spinshelf_engine.identity.published import is_published
from tests.importers.samples import only

FORMATS = {
    "BibTeX": "@{type}{{k, title = {{T}}, author = {{Ash, A.}}, journal = {{Owls}}, year = 2020, note = {{{note}}}}}",
    "RIS": "TY  - {type}\nTI  - T\nT2  - Owls\nPY  - 2020\nN1  - {note}\nER  - ",
    "table": "Type,Title,Journal,Year,Status\n{type},T,Owls,2020,{note}\n",
    "Zotero CSV": "Key,Item Type,Title,Publication Title,Date,Extra\nK,{type},T,Owls,2020,{note}\n",
    "EndNote tagged": "%0 {type}\n%T T\n%J Owls\n%D 2020\n%Z {note}\n",
    "RefWorks": "RT {type}\nT1 T\nJF Owls\nYR 2020\nNO {note}\n",
    "EndNote XML": '<xml><records><record><ref-type name="{type}"/><titles><title>T</title><secondary-title>Owls'
    "</secondary-title></titles><dates><year>2020</year></dates><notes>{note}</notes></record></records></xml>",
    "CSL-JSON": '{{"type": "{type}", "title": "T", "container-title": "Owls", "issued": "2020", "status": "{note}"}}',
    "CSL YAML": "- id: k\n  type: {type}\n  title: T\n  container-title: Owls\n  issued: 2020\n  note: {note}\n",
    "Hayagriva": "k:\n  type: {type}\n  title: T\n  date: 2020\n  note: {note}\n  parent:\n    title: Owls\n",
    "Zotero JSON": '{{"itemType": "{type}", "title": "T", "publicationTitle": "Owls", '
    '"date": "2020", "extra": "{note}"}}',
}
ARTICLE = {"BibTeX": "article", "RIS": "JOUR", "CSL-JSON": "article-journal", "CSL YAML": "article-journal"}
every_format = pytest.mark.parametrize("name", FORMATS)


def read(name, type="", note=""):
    return only(FORMATS[name].format(type=type or ARTICLE.get(name, "JournalArticle"), note=note))


@every_format
@pytest.mark.parametrize(
    ("type", "kind"),
    {
        "Letter": "personal_communication",
        "Email": "personal_communication",
        "Interview": "interview",
        "Manuscript": "manuscript",
        "Unpublished": "manuscript",
        "Diary": "document",
        "Misc": "document",
    }.items(),
)
def test_a_private_or_unknown_type_is_not_published_whatever_its_venue(name, type, kind):
    record = read(name, type)
    assert (record.kind, is_published(record)) == (kind, False)


@every_format
def test_a_note_can_show_that_an_article_is_a_draft(name):
    assert is_published(read(name, note="Read it twice"))
    draft = read(name, note="Under review SECRET")
    assert (draft.kind, is_published(draft), "SECRET" in repr(draft)) == ("manuscript", False, False)


@pytest.mark.parametrize("field", ["note", "howpublished", "pubstate", "status", "year", "type", "journal"])
def test_any_bibtex_field_may_say_so_unless_the_paper_is_registered_or_printed(field):
    entry = (
        f"@article{{k, {field} = {{{{In}}~preparation}}, title = {{T}}, journal = {{Owls}}, date = 2020, %s}}"
    )
    assert only(entry % "").kind == "manuscript"
    assert only(entry % "doi = {10.5555/a}").kind == "article-journal"
    assert only(entry % "volume = 3").kind == ("manuscript" if field == "journal" else "article-journal")


@pytest.mark.parametrize(
    ("lines", "kind", "published"),
    [
        ("", "manuscript", False),
        ("T2  - For bioRxiv", "manuscript", False),
        ("M3  - Preprint", "article", False),
        ("M3  - Preprint\nPB  - bioRxiv", "article", True),
        ("UR  - https://arxiv.org/abs/1810.04805", "article", True),
        ("UR  - https://www.biorxiv.org/content/10.1101/2020.01.02.123456v2.full", "article", True),
    ],
)
def test_unpublished_work_is_a_public_preprint_only_with_its_server_or_id(lines, kind, published):
    record = only(f"TY  - UNPB\nTI  - T\n{lines}\nER  - ")
    assert (record.kind, is_published(record)) == (kind, published)


@pytest.mark.parametrize("place", ["Personal communication, SECRET", "/home/SECRET/a", r"C:/SECRET/a.pdf"])
def test_a_note_or_path_is_no_venue_or_link(place):
    assert "SECRET" not in repr(only(f"@misc{{k, title = {{T}}, howpublished = {{{place}}}}}"))
    assert (
        only(json.dumps({"type": "book", "title": "T", "URL": f"https://a.org/b {place}"})).url
        == "https://a.org/b"
    )


def test_a_researcher_s_own_columns_are_not_taken_for_a_journal_or_an_abstract():
    record = only("Title,Author,Year,Source,Summary\nT,Ash,2020,Field notebook,SECRET\n")
    assert (is_published(record), record.abstract) == (False, "")
