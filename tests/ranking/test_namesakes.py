import tracemalloc

import pytest

from spinshelf_engine.domain.records import Author, Record
from spinshelf_engine.graph import namesakes
from spinshelf_engine.graph.facts import Node, gather
from spinshelf_engine.parsing.names import parse_name
from tests.ranking.test_graph import share_first_author


@pytest.mark.parametrize(
    ("bylines", "same"),
    [
        (("Wei Wang;Jing Li", "Wei Wang;Jun Li"), False),
        (("W. Wang;J. Li", "W. Wang;J. Li"), False),
        (("Y. Wang;H. Quill;A. Ash;B. Birch", "Y. Wang;H. Quill;C. Cole;D. Dale"), False),
        (("Jing Wang#key:wang j", "Jun Wang#key:wang j"), False),
        (("Wei Wang;Jing Li", "Wei Wang;Jing Li"), True),
        (("Y. Wang;H. Quill;A. Ash;B. Li", "Y. Wang;H. Quill;A. Ash;D. Wu"), True),
        (("Y. Wang;J. Li;X. Chen;H. Wu", "Y. Wang;H. Wu;J. Li;X. Chen"), True),
    ],
)
def test_a_common_name_needs_telling_company(bylines, same):
    assert share_first_author(*bylines) == same


@pytest.mark.parametrize(
    ("one", "other", "doubtful"),
    [
        ("J. Heer", "Jeffrey Heer", True),
        ("Y. Wang;Ada Fenn", "Y. Wang;Ada Fenn", True),
        ("J. Heer;A. Fenn", "Jeffrey Heer;Ada Fenn", False),
        ("Jeffrey Heer", "Jeffrey M. Heer", False),
        ("Y. Wang#a1", "Yun Wang#a1", False),
    ],
)
def test_a_match_that_rests_on_an_initial_is_doubtful(one, other, doubtful):
    ours, theirs = (
        Record(authors=tuple(parse_name(*name.split("#")) for name in byline.split(";")))
        for byline in (one, other)
    )
    assert namesakes.is_doubtful(ours.authors[0].name, ours, theirs.authors[0].name, theirs) == doubtful


def test_a_large_collaboration_is_identified_in_parts(monkeypatch):
    monkeypatch.setattr(namesakes, "_MENTIONS_AT_ONCE", 5_000)
    authors = tuple(Author(f"Name{number}", "A.") for number in range(2_700))
    mentions = gather(Node(number, Record(authors=authors)) for number in range(30)).mentions
    tracemalloc.start()
    namesakes.identify(mentions, mentions.values["short"])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(set(mentions.values["person"].tolist())) == len(authors)
    assert peak < 4 * mentions.values.nbytes
