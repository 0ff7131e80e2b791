import json

import pytest

from spinshelf_engine import ops
from spinshelf_engine.importers import read_file
from tests.desktop.birds import entry


def test_utf8_is_not_mistaken_for_windows_1252_when_both_fit(tmp_path):
    authors = {
        f"{subject} Place{group}x{number}": f"{group}x{number}"
        for group, subject in enumerate(("鳗鱼洄游:", "Kite design in"))
        for number in range(20)
    }
    entries = (entry(f"k{name}", title, f"A Writer{name}") for title, name in authors.items())
    path = tmp_path / "mine.bib"
    path.write_text("".join(entries), encoding="utf-8")
    with ops.Profile() as profile:
        ops.linking.import_source(profile, path)
        assert {paper.record.title for paper in ops.papers.library(profile)} == set(authors)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("shift", range(3))
def test_a_first_line_longer_than_the_sample_is_decoded_whole(tmp_path, encoding, shift):
    paper = {"id": "x" * (shift + 1), "title": "鳗鱼の洄游", "abstract": "の" * 300_000}
    path = tmp_path / "pool.jsonl"
    path.write_text(json.dumps(paper, ensure_ascii=False), encoding=encoding)
    (record,) = read_file(path).entries
    assert (record.title, record.abstract) == (paper["title"], paper["abstract"])
