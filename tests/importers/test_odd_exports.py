"""Exports that look like another format, or that bend their own."""

import pytest

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.importers import read_file, read_text
from tests.importers.samples import entries
from tests.store.libraries import json_of, run


@pytest.mark.parametrize(("title", "encoding"), [("Pelėdų skrydžiai", "cp1257"), ("Совы днём", "cp866")])
@pytest.mark.parametrize(
    "layout", ["@book{{a, title={{{}}}}}", '{{"id": "a", "title": "{}"}}\n', "Title,Year\n{},2020"]
)
def test_a_file_that_is_not_unicode_names_the_assumed_encoding(tmp_path, title, encoding, layout):
    path = tmp_path / "old.txt"
    path.write_text(layout.format(title), encoding=encoding)
    (warning,) = [each for each in json_of("import", path)["warnings"] if "encoding" in each]
    assert "assumed to be" in warning and "as UTF-8" in warning
    assert warning in run("import", path).stderr
    path.write_text(layout.format(title), encoding="utf-16")
    reading = read_file(path)
    assert [record.title for record in reading.entries] == [title]
    assert not any("encoding" in each for each in reading.warnings)


@pytest.mark.parametrize(
    ("opener", "kind"),
    [
        ("@['JournalArticle', 'Conference']{", "paper-conference"),
        ("@['Study', 'JournalArticle']{", "article-journal"),
        ("@journal-article{", "article-journal"),
        ("@Book Section{", "chapter"),
        ("@book ", "book"),
        ("@{", ""),
    ],
)
@pytest.mark.parametrize("before", ["", "@book{a, title={Voles}}\n"])
def test_an_entry_with_an_odd_type_does_not_vanish(opener, kind, before):
    *earlier, last = entries(f"{before}{opener}b,\n title = {{Owls}}\n}}\n")
    assert (len(earlier), last.key, last.title, last.kind) == (bool(before), "b", "Owls", kind)


def test_a_line_of_an_abstract_may_start_with_an_at_sign():
    (record,) = entries("@book{a, title={Owls}, abstract={We asked\n@owlwatch twice, n = 2.}}")
    assert record.abstract == "We asked @owlwatch twice, n = 2."


def test_ris_that_ovid_numbers_is_ris():
    record = "<{0}. >\nTY  - JOUR\nTI  - Owls {0}\nPY  - 2020\nER  - \n\nLink to the Ovid Full Text: x\n\n"
    reading = read_text(record.format(1) + record.format(2))
    assert reading.format == "RIS"
    assert [(each.title, each.year) for each in reading.entries] == [("Owls 1", 2020), ("Owls 2", 2020)]


@pytest.mark.parametrize(
    ("text", "second"),
    [
        ('Title,Year,Emtree Medical Index Terms\nOwls,2020,"{}"', "eye injury"),
        ('Title,Year,Keywords\nOwls,2020,"{}"', "eye injury (diagnosis, surgery)"),
        ("@book{{a, title={{Owls}}, keywords={{{}}}}}", "eye injury (diagnosis, surgery)"),
        ('[{{"type": "book", "title": "Owls", "keyword": "{}"}}]', "eye injury (diagnosis, surgery)"),
    ],
)
def test_a_comma_in_brackets_parts_no_keywords_and_emtrees_subheadings_go(text, second):
    (record,) = entries(text.format("owl, eye injury (diagnosis, surgery), scan (MRI)"))
    assert record.tags == ("owl", second, "scan (MRI)")


@pytest.mark.parametrize(
    ("above", "below"),
    [
        ("Scopus\nEXPORT DATE: 01 May 2024\n\n", ""),
        ("", "SOURCE: Scopus\n"),
        ("", "https://www.scopus.com/inward/record.uri?eid=2-s2.0-1\n"),
    ],
)
def test_scopus_plain_text_is_refused_with_the_way_out(above, below):
    paper = (
        f"Ash A., Birch B.\nOwls at noon\n(2020) Night Birds, 7 (2), pp. 1 - 9.\nDOI: 10.5555/owl\n{below}\n"
    )
    with pytest.raises(InputError, match=r"Scopus's plain text.*CSV or RIS"):
        read_text(above + paper * 2)
