import gzip
import json
import tracemalloc

import pytest

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.records import Author, Record
from spinshelf_engine.importers import limits, read_file
from tests.importers.samples import entries, only, problems, titles


def pool(count):
    papers = ({"id": n % 50, "title": f"Paper {n}", "abstract": "word " * 200} for n in range(count))
    return "".join(json.dumps(paper) + "\n" for paper in papers).encode()


def test_a_pool_record_has_its_id_author_keys_and_references():
    paper = {
        "id": "WOS:000169205600003",
        "title": "T",
        "authors": ["RW Moeller"],
        "author_keys": ["moeller rw"],
        "references": ["10.5555/A", "p2", 3, None],
        "year": None,
        "unknown": {"type": "field"},
    }
    assert only(json.dumps(paper)) == Record(
        key="WOS:000169205600003",
        title="T",
        authors=(Author("Moeller", "RW", "key:moeller rw"),),
        ids=("wos:000169205600003",),
        references=("doi:10.5555/a", "local:p2", "local:3"),
    )


def test_keys_that_do_not_pair_with_the_authors_are_not_used():
    record = only('{"id": 1, "title": "T", "authors": ["A Ash", "B Birch"], "author_keys": ["birch"]}')
    assert [author.key for author in record.authors] == ["", ""]


def test_each_bad_line_is_reported_and_the_others_come_in():
    found = entries(
        '{"id": "a", "tit\n{"id": "b", "title": "B"}\n\n{"title": "C"}\n{"id": "d"}\n'
        '{"id": "e", "title": 5}\n[1]\n{"id": "f", "title": "F"}\n'
    )
    assert titles(found) == ["B", "F"]
    assert [(problem.where, problem.key, problem.cut_short) for problem in problems(found)] == [
        ("line 1", "a", False),
        ("line 4", "", False),
        ("line 5", "d", False),
        ("line 6", "e", False),
        ("line 7", "", False),
    ]


def test_what_scripts_write_in_place_of_json_is_understood():
    record = only('# made by hand\n{"id": 1, "title": "A\tB\\u0007", "abstract": NaN, "year": 2001.0},\n')
    assert (record.title, record.abstract, record.year) == ("A B", "", 2001)


def test_a_cut_off_gzip_file_gives_what_it_holds_and_then_says_so(tmp_path):
    path = tmp_path / "pool.gz"
    path.write_bytes(gzip.compress(pool(2000))[:-500])
    *records, last = read_file(path).entries
    assert 1000 < len(titles(records)) == len(records) < 2000
    assert last.cut_short


def test_a_pool_streams_with_progress(tmp_path):
    path = tmp_path / "pool.gz"
    path.write_bytes(gzip.compress(pool(10_000), 1))
    shares = []
    reading = read_file(path, lambda stage, done, total: shares.append(done / total))
    tracemalloc.start()
    count = sum(1 for _ in reading.entries)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 10_000
    assert peak < 2**20
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_an_endless_line_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "LINE_CHARACTERS", 500)
    with pytest.raises(InputError, match="passes the limits at line 1"):
        entries(pool(2).decode())


def test_a_line_that_resembles_a_table_header_is_still_json():
    assert only('{"id": 1, "title": "T", "keywords": ["a", "title", "author", "b"]}').title == "T"
