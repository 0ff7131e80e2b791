import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from spinshelf_engine.domain.identifiers import of_place, of_title
from spinshelf_engine.domain.records import Author, Record
from spinshelf_engine.graph import cache
from spinshelf_engine.graph.facts import Facts, Node, gather, revise
from spinshelf_engine.graph.spin import Spin, connect
from spinshelf_engine.parsing.names import parse_name
from tests.ranking.worlds import literature, paper


def spin_of(*records):
    return connect(gather(Node(number, record) for number, record in enumerate(records)))


def share_first_author(*bylines):
    """Whether the first two papers' first authors are one person. A name may end in "#key"."""
    records = [
        Record(title="T", authors=tuple(parse_name(*name.split("#")) for name in byline.split(";")))
        for byline in bylines
    ]
    people = gather(Node(number, record) for number, record in enumerate(records)).mentions
    return people.values["person"][people.starts[0]] == people.values["person"][people.starts[1]]


@pytest.mark.parametrize(
    "bylines",
    [
        ("Heer, J.", "Jeffrey Heer"),
        ("Heer JM", "Jeffrey M. Heer"),
        ("Jeffrey Heer", "Jeffrey Heer#a1"),
        ("Häggström, Jens", "Jens Haggstrom"),
        ("Wil van der Aalst", "Aalst, W. van der"),
        ("Wei Wang;Ada Fenn", "Wei Wang;Fenn, A."),
        ("Wang, W.;Ada Fenn", "Wei Wang#a1;Ada Fenn", "Wei Wang#a2"),
        ("Wei Wang#a1", "W. Wang#a1"),
        ("Heer, J.;Ada Fenn", "Julia Heer;Ada Fenn", "Jeffrey Heer"),
    ],
)
def test_spellings_of_one_author_are_one_person(bylines):
    assert share_first_author(*bylines)


@pytest.mark.parametrize(
    "bylines",
    [
        ("Julia Heer", "Jeffrey Heer"),
        ("Heer, J.", "Jeffrey Heer", "Julia Heer"),
        ("Jeffrey A. Heer", "Jeffrey M. Heer"),
        ("Wei Wang;Ada Fenn", "Wei Wang;Bo Lund"),
        ("Jeffrey Heer#a1", "Jeffrey Heer#a2"),
        ("Jeffrey Heer", "Jeffrey Heer#a1", "Jeffrey Heer#a2"),
    ],
)
def test_namesakes_stay_apart(bylines):
    assert not share_first_author(*bylines)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("IEEE Trans. Vis. Comput. Graph.", "IEEE Transactions on Visualization and Computer Graphics", True),
        ("Proc Natl Acad Sci", "Proceedings of the National Academy of Sciences", True),
        (
            "2019 IEEE Pacific Visualization Symposium",
            "IEEE PACIFIC VISUALIZATION SYMPOSIUM (PacificVis '08)",
            True,
        ),
        ("Physical Review A", "Physical Review B", False),
        ("Physical Review A", "Physical Review Applied", False),
        ("Computer Graphics", "Computers & Graphics", False),
        ("Science", "Sciences", False),
        ("arXiv", "arXiv", False),
    ],
)
def test_venues(one, other, same):
    venues = spin_of(Record(venue=one), Record(venue=other)).venues.forward
    assert bool((venues @ venues.T)[0, 1]) == same


def test_a_reference_finds_its_paper_by_any_name_unless_the_name_fits_two():
    cited = Record(
        title="Eels", year=2001, volume="4", pages="17-20", authors=(Author("Fenn"),), doi="10.5555/E"
    )
    twice = Record(title="Editorial", year=2001)
    names = [
        "doi:10.5555/e",
        of_title("EELS.", 2001),
        of_place("Fenn", 2001, "4", "17"),
        of_title("Editorial", 2001),
    ]
    spin = spin_of(cited, twice, twice, *(Record(references=(name,)) for name in names))
    assert np.argwhere(spin.citations.forward.toarray()).tolist() == [[3, 0], [4, 0], [5, 0]]


def test_papers_share_a_reference_that_is_not_in_the_graph():
    references = spin_of(paper("a", cites=["x"]), paper("b", cites=["x", "y"])).references.forward
    assert (references @ references.T)[0, 1] == 1


@given(st.integers(0, 100), st.sets(st.integers(0, 39)), st.sets(st.integers(0, 49)))
def test_revising_gives_the_links_that_building_afresh_does(seed, removed, changed):
    old, new = dict(enumerate(literature(40, seed))), dict(enumerate(literature(50, seed + 1)))
    new = {
        number: replace(new[number], authors=(Author("Wang", "Wei"), *new[number].authors))
        for number in changed
    }
    now = {number: record for number, record in old.items() if number not in removed} | new

    def nodes(records):
        return [Node(number, records[number]) for number in sorted(records)]

    revised = connect(revise(gather(nodes(old)), nodes(new), np.array(list(now), int)))
    fresh = connect(gather(nodes(now)))
    assert revised.papers["id"].tolist() == sorted(now)
    for relation in ("authors", "tags", "venues", "references"):
        ours, theirs = getattr(revised, relation).forward, getattr(fresh, relation).forward
        assert ((ours @ ours.T) != (theirs @ theirs.T)).nnz == 0


def test_the_cache_gives_back_what_was_saved_and_nothing_once_damaged(tmp_path):
    facts = gather(Node(number, record) for number, record in enumerate(literature(60)))
    cache.save(tmp_path, "epoch", 7, facts, connect(facts))
    revision, file = cache.newest(tmp_path, "epoch")
    assert revision == 7
    assert cache.newest(tmp_path, "another") is None
    assert cache.load(file, Facts).venues == facts.venues
    assert (cache.load(file, Spin).words != facts.words).nnz == 0

    file.write_bytes(file.read_bytes().replace(facts.words.data.tobytes()[:16], bytes(16)))
    assert cache.load(file, Spin) is None
    assert cache.newest(tmp_path, "epoch") is None
