import pytest

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.importers.documents import full_text
from tests.benchmarks.full_texts import judge
from tests.documents.makers import write_pdf
from tests.real_data import DATA, needs_real_data

WORKS = [
    "Ash, A., & Birch, B. (2001). Owl life in the fens. Night Birds, 3, 4-9.",
    "Birch, B. (2001). Voles of the dyke. Night Birds, 4, 14-19.",
    "Cedar, C., Ash, A., & Dill, D. (2010a). Reeds in winter. Estuary Letters, 2, 5-9.",
    "Cedar, C., Dill, D., & Elm, E. (2010b). Reeds in summer. Estuary Letters, 3, 1-4.",
]
NUMBERED = [f"{number}. {work}" for number, work in enumerate(WORKS, 1)]


def page(*texts, top=700, size=10):
    return [(top - 12 * line, size, text) for line, text in enumerate(texts)]


def quoted(tmp_path, *pages, works=NUMBERED):
    read = full_text.read(write_pdf(tmp_path / "paper.pdf", *pages, page("References", *works)))
    return [[(each.page, each.text) for each in reference.contexts] for reference in read.references]


@pytest.mark.parametrize(
    ("first", "others"),
    [(" [1].", " [2-4]."), (" [1].", " [2]-[4]."), (" (1).", " (2, 3-4)."), (".^1^", ".^2-4^")],
)
def test_numbers_and_ranges_lead_to_their_sentences(tmp_path, first, others):
    found = quoted(
        tmp_path,
        page(f"Owls hunt at dusk{first} Nothing else flies."),
        page(f"Reeds hide their prey{others}"),
    )
    assert [[(number, text[:17]) for number, text in each] for each in found] == [
        [(1, "Owls hunt at dusk")],
        *[[(2, "Reeds hide their ")]] * 3,
    ]
    assert "Nothing" not in found[0][0][1]


def test_powers_and_charges_cite_nothing(tmp_path):
    found = quoted(
        tmp_path,
        page("Owls hunt at dusk.^1,4^", "Each plot had 10^3^ reeds on 5 m^2^ of soil rich in Fe^3+^ ions."),
    )
    assert list(map(len, found)) == [1, 0, 0, 1]


def test_equations_and_intervals_cite_nothing(tmp_path):
    found = quoted(
        tmp_path, page("Owls hunt at dusk [1, 4].", "Their rate follows (2) and lies in [0, 3] at night.")
    )
    assert list(map(len, found)) == [1, 0, 0, 1]


@pytest.mark.parametrize(
    ("citation", "counts"),
    [
        ("(Ash & Birch, 2001)", [1, 0, 0, 0]),
        ("as Birch (2001) found", [0, 1, 0, 0]),
        ("(Birch 2001; Cedar et al. 2010a, b)", [0, 1, 1, 1]),
        ("(Cedar et al., 2010)", [0, 0, 0, 0]),
        ("(Fir and Birch, 2001)", [0, 0, 0, 0]),
    ],
)
def test_a_name_and_year_cite_only_the_one_work_that_they_fit(tmp_path, citation, counts):
    found = quoted(tmp_path, page(f"Owls hunt at dusk {citation}."), works=WORKS)
    assert list(map(len, found)) == counts


def test_a_sentence_goes_on_past_a_footnote_and_a_running_head(tmp_path):
    head = page("Journal of Fen Studies 8", top=760)
    first = head + page("Owls that hunt over the reeds at dusk take more") + page("A note.", top=80, size=7)
    second = head + page("voles than those that wait on posts [1, 2].")
    whole = "Owls that hunt over the reeds at dusk take more voles than those that wait on posts [1, 2]."
    assert quoted(tmp_path, first, second)[0] == [(2, whole)]


def test_a_hanging_indent_parts_references_and_the_list_is_no_passage(tmp_path):
    listed = [(700, 12, "References")]
    for place, work in enumerate(WORKS):
        start, _, rest = work.partition("). ")
        listed += [(680 - 24 * place, 9, f"{start})."), (668 - 24 * place, 9, rest, 75)]
    read = full_text.read(write_pdf(tmp_path / "paper.pdf", page("Owls hunt at dusk."), listed))
    assert [each.record.title for each in read.references] == [work.split(". ")[-2] for work in WORKS]
    assert [(each.page, each.text) for each in read.passages] == [
        (1, "Owls hunt at dusk."),
        (2, "References"),
    ]


def test_a_broken_word_is_spelled_as_elsewhere_in_the_paper(tmp_path):
    lines = (
        "Reed-beds are anti-inflammatory, and all the wet reed-",
        "beds of the fen have been called quite anti-inflam-",
        "matory by owls [1, 2].",
    )
    assert (
        "wet reed-beds of the fen have been called quite anti-inflammatory by"
        in quoted(tmp_path, page(*lines))[0][0][1]
    )


def test_works_that_share_a_number_share_its_sentence(tmp_path):
    works = [f"1. a) {WORKS[0]} b) {WORKS[1]}", f"2. {WORKS[2]}"]
    assert list(map(len, quoted(tmp_path, page("Owls hunt at dusk [1]."), works=works))) == [1, 1, 0]


def test_a_list_that_opens_with_a_figure_is_not_taken_for_a_numbered_one(tmp_path):
    works = ["1000 Owls Consortium (2010). A map of owls. Night Birds, 9, 1-9.", *WORKS]
    assert list(map(len, quoted(tmp_path, page("Owls hunt at dusk (Birch, 2001)."), works=works)))[-4:] == [
        0,
        1,
        0,
        0,
    ]


def test_a_scan_is_refused_with_the_cause(tmp_path):
    with pytest.raises(InputError, match="scan"):
        full_text.read(write_pdf(tmp_path / "scan.pdf", []))


@needs_real_data
def test_a_real_paper_agrees_with_its_publishers_xml():
    path = DATA / "full-texts" / "plos.pdf"
    count = judge(full_text.read(path), path.with_suffix(".xml"), print)
    assert count["found"] >= 0.9 * count["references"]
    assert count["quoted"] >= 0.8 * count["found"]
    assert count["right"] >= 0.9 * count["sentences"]
