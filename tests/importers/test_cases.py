"""Small exports of many tools, each against the result that is recorded beside it."""

import json

import pytest

from spinshelf_engine import ops
from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.kinds import PRIVATE
from spinshelf_engine.identity.published import is_published
from spinshelf_engine.importers import read_file
from tests.exporters.latex import needs_latex, typeset
from tests.real_data import DATA, needs_real_data

pytestmark = needs_real_data

CASES = [
    pytest.param(listing.parent / name, expected, id=listing.parent.name)
    for listing in sorted(DATA.glob("cases/files/*/expected.json"))
    for name, expected in json.loads(listing.read_text(encoding="utf-8")).items()
]


def having(key):
    return pytest.mark.parametrize(("path", "expected"), [case for case in CASES if key in case.values[1]])


def described(record):
    return {
        "title": record.title,
        "authors": [author.family for author in record.authors],
        "year": record.year,
        "doi": record.doi or None,
        "tags": sorted({*record.tags, *record.collections}),
        "venue": record.venue,
        "abstract": record.abstract,
    }


@having("papers")
def test_a_case_gives_its_papers(path, expected):
    assert_gives_its_papers(path, expected)


def assert_gives_its_papers(path, expected):
    with ops.Profile() as profile:
        try:
            report = ops.linking.import_source(profile, path)
        except InputError as error:
            assert expected.get("may_refuse"), error
            assert "UTF-8" in str(error) or "export the papers as" in str(error)
            return
        if expected.get("may_warn") and any("UTF-8" in warning for warning in report.warnings):
            return
        found = {paper.record.title: described(paper.record) for paper in ops.papers.library(profile)}
        assert len(ops.papers.library(profile)) == len(expected["papers"])
    for paper in expected["papers"]:
        assert {name: found[paper["title"]][name] for name in paper} == paper | {
            "tags": sorted(paper["tags"])
        }
    assert len(report.problems) == expected["reported"]


@having("check")
def test_a_case_is_checked_against_its_manuscript(path, expected):
    with ops.Profile() as profile:
        check = ops.manuscript.check_manuscript(profile, path, cited=path.parent / expected["check"]["cited"])
    assert (check.records, list(check.missing_keys)) == (
        expected["check"]["records"],
        expected["check"]["missing_keys"],
    )


@needs_latex
@having("export")
def test_a_case_is_exported_for_latex(path, expected, tmp_path):
    errors, bibliography = typeset(list(read_file(path).entries), tmp_path)
    assert len(errors) == expected["export"]["latex_errors"]
    assert all(
        word in bibliography.replace("{", "").replace("}", "") for word in expected["export"]["capitals_kept"]
    )


@pytest.mark.parametrize("path", sorted(DATA.glob("cases/private/*")), ids=lambda path: path.name)
def test_nothing_private_is_taken_to_be_published(path):
    for record in read_file(path).entries:
        assert not is_published(record)
        assert record.kind in PRIVATE or any(word in record.title for word in ("web", "forum"))
