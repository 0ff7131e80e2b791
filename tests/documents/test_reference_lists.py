import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spinshelf_engine import ops
from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.records import Problem, Record
from spinshelf_engine.identity.published import is_published
from spinshelf_engine.importers import read_text
from spinshelf_engine.importers.documents import citation, reference_list
from tests.documents.makers import APA, TITLE
from tests.online.libraries import fetch

STYLES = {
    "APA": "Orlow, P., Tessaly, M. K., & van Brindle, J. (2021). {}. {}, 8(2), 101–119.",
    "Vancouver": "Orlow P, Tessaly MK, van Brindle J. {}. {}. 2021 Mar 4;8(2):101-19.",
    "IEEE": "P. Orlow, M. K. Tessaly, and J. van Brindle, “{},” {}, vol. 8, no. 2, pp. 101–119, Mar. 2021.",
    "Chicago": "Orlow, Petra, Milo K. Tessaly, and Jun van Brindle. 2021. “{}.” {} 8 (2): 101–19.",
    "Chicago notes": 'Orlow, Petra, Milo K. Tessaly, and Jun van Brindle. "{}." {} 8, no. 2 (2021): 101-119.',
    "Harvard": "Orlow, P., Tessaly, M.K. and van Brindle, J. (2021) ‘{}’, {}, 8(2), pp. 101–119.",
    "MLA": "Orlow, Petra, Milo Tessaly, and Jun van Brindle. “{}.” {}, vol. 8, no. 2, 2021, pp. 101–19.",
    "Nature": "Orlow, P., Tessaly, M. K. & van Brindle, J. {}. {} 8, 101–119 (2021).",
    "ACM": "Petra Orlow, Milo K. Tessaly, and Jun van Brindle. 2021. {}. {} 8, 2 (March 2021), 101–119.",
    "ACS": "Orlow, P.; Tessaly, M. K.; van Brindle, J. {}. {} 2021, 8 (2), 101–119.",
    "Elsevier": "P. Orlow, M.K. Tessaly, J. van Brindle, {}, {} 8 (2) (2021) 101–119.",
}
TITLES = [TITLE, "Do moths sleep? A survey of 12 fens", "Owls, voles and E. coli: 1990–2010 in review"]
TYPESET = [
    r"""\bibitem[Ash and Birch(2001)]{owl} Ann Ash and Bo~B{\"o}rch. \newblock Owl life.
        \newblock \emph{Night Birds}, 3\penalty0 (1):\penalty0 4--9, 2001. \newblock \doi{10.5555/owl}.""",
    r"""\entry{owl}{article}{} \name{author}{2}{}{{{hash=1}{family={Ash},given={Ann}}}
        {{hash=2}{family={B{\"o}rch},given={Bo}}}} \field{journaltitle}{Night Birds} \field{title}{Owl life}
        \field{year}{2001} \verb{doi}
        \verb 10.5555/owl
        \endverb \endentry""",
]


def read(text):
    return list(read_text(text).entries)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("label", ["", "[{}] ", "{}. "])
@pytest.mark.parametrize("width", [1000, 60])
def test_every_style_gives_the_same_papers_numbered_or_wrapped(style, label, width):
    printed = (
        label.format(number) + STYLES[style].format(title, "Journal of Fen Studies")
        for number, title in enumerate(TITLES, 1)
    )
    records = read("References\n" + "\n".join(textwrap.fill(each, width) for each in printed))
    assert [record.title for record in records] == TITLES
    for record in records:
        assert [author.family for author in record.authors] == ["Orlow", "Tessaly", "van Brindle"]
        place = record.year, record.venue, record.volume, record.pages
        assert place == (2021, "Journal of Fen Studies", "8", "101–119")
        assert is_published(record)


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ("Ash, A. (2001). Owl life (2nd ed.). Fen University Press.", ("Owl life", "book", "")),
        (
            "Ash, A. (2001). Owl life. In B. Birch (Ed.), Night birds (pp. 4–9). Routledge.",
            ("Owl life", "chapter", "Night birds"),
        ),
        (
            'A. Ash, "Owl life," in Proc. Conf. Night Birds, 2001, pp. 4-9.',
            ("Owl life", "paper-conference", "Proc. Conf. Night Birds"),
        ),
        (
            "Ash A. Owl life. Part 2. Voles and other prey. Night Birds. 2001;3:4-9.",
            ("Owl life. Part 2. Voles and other prey", "article-journal", "Night Birds"),
        ),
        ("Ash, A. (2001). On “owls.” Night Birds, 3, 4-9.", ("On “owls”", "article-journal", "Night Birds")),
        ("Ash et al. (2001). Owl life. arXiv preprint arXiv:0101.01234.", ("Owl life", "article", "arXiv")),
        (
            "World Owl Trust. (2001). Owl life. Night Birds, 3, 4-9.",
            ("Owl life", "article-journal", "Night Birds"),
        ),
        (
            "A. Ash and B. Birch, Phys. Rev. Lett. 47, 777 (2001).",
            ("", "article-journal", "Phys. Rev. Lett."),
        ),
    ],
)
def test_works_of_other_kinds(printed, expected):
    (record,) = read(printed)
    assert (record.title, record.kind, record.venue, record.year) == (*expected, 2001)
    assert is_published(record)


@pytest.mark.parametrize(
    "printed",
    [
        "Ash, A. (2024). Owl life. Manuscript submitted for publication.",
        "Ash, A. (in preparation). Owl life. Journal of Fen Studies.",
        "Ash, A. (2024). Owl life [Unpublished doctoral dissertation]. Fen University Press.",
        "Ash A, Birch B. Owl life. Journal of Fen Studies, under review, 2024.",
        'A. Ash, "Owl life," submitted to IEEE Transactions on Owls, vol. 3, 2024.',
        "Ash, A. (2024). Owl life (in preparation). Journal of Fen Studies.",
        "Ash A. Owl life. Manuscript under review. J Fen Stud. 2024;8:1-9.",
        "Ash, A. (2024). Owl life. Journal of Fen Studies.\nUnder review.",
        "Ash, A. (2024). Owl life. Department of Zoology, Fenwick.",
        "Ash, A. (2024). Owl life. https://www.overleaf.com/read/abc",
        "Ash, Ann. “Owl life.” E-mail to the author, 4 May 2024.",
    ],
)
def test_what_shows_no_sign_of_publication_stays_home(printed):
    (record,) = read(printed)
    assert record.title == "Owl life"
    assert not is_published(record)


def test_a_line_that_is_not_understood_is_reported_and_costs_no_other():
    entries = read(
        f"{APA[0]}\nask Bo about the owls\nAsh and Birch (2020) showed that owls fly.\n{APA[1]}\n10.5555/x"
    )
    assert [entry.where for entry in entries if isinstance(entry, Problem)] == ["line 2", "line 3"]
    assert [(each.year, each.doi) for each in entries if isinstance(each, Record)] == [
        (2021, ""),
        (2019, ""),
        (None, "10.5555/x"),
    ]


def test_prose_is_no_reference_list():
    assert not reference_list.is_list("Title: A draft\nAuthor: Me\n\nSee\n10.5555/a\n")
    with pytest.raises(InputError):
        read(
            "Dear Bo,\nIn 2020, we counted owls.\nAsh and Birch (2020) showed that owls fly.\nBest Wishes. Ann"
        )


def test_a_broken_doi_and_a_rule_for_the_same_authors():
    first, second = read(
        "Ash, Ann. 2001. “Owl life in the fens, and what it\ncosts.” Night Birds 3: 4–9. https://doi.org/10.5555/\n"
        "owl.2001.4.\n———. 2002. “Vole life.” Night Birds 4: 1–9."
    )
    assert (first.doi, second.title, second.authors) == ("10.5555/owl.2001.4", "Vole life", first.authors)


@pytest.mark.parametrize("text", TYPESET, ids=["BibTeX", "Biber"])
def test_what_bibtex_and_biber_typeset(text):
    (record,) = read(text)
    assert (record.key, record.title, record.venue, record.doi) == (
        "owl",
        "Owl life",
        "Night Birds",
        "10.5555/owl",
    )
    assert [author.name for author in record.authors] == ["Ann Ash", "Bo Börch"]


@given(st.lists(st.sampled_from(" ".join(STYLES.values()).split()), max_size=40))
def test_jumbled_references_never_raise(words):
    record = citation.parse(" ".join(words))
    assert record is None or record.authors or record.editors


def test_crossref_settles_a_reference_without_a_title_and_never_hears_of_a_draft(profile, serve, corpus):
    paper = corpus[30] | {"volume": "47", "pages": "777-780"}
    services = serve([paper, *corpus[31:40]])
    given, family = paper["authors"][0].split()
    ops.linking.import_text(
        profile,
        f"[1] {given[0]}. {family}, {paper['venue']} 47, 777 ({paper['year']}).\n"
        "[2] A. Hushhush, Hushhush owls, submitted to Journal of Fen Studies (2024).",
    )
    fetch(profile, services)
    assert {each.record.title for each in ops.papers.library(profile)} == {paper["title"], "Hushhush owls"}
    assert "hushhush" not in repr(services.requests).lower()


def test_an_edition_and_a_series_are_no_part_of_a_german_title():
    printed = (
        "Umbel, Sara (2019): Alte Mühlen am Deich. 2., erw. Aufl. Husum: Marschverlag (Küstenstudien, 3)."
    )
    book = citation.parse(printed)
    assert (book.title, book.kind, book.publisher) == ("Alte Mühlen am Deich", "book", "Marschverlag")


def test_german_for_et_al_ends_the_authors():
    paper = citation.parse(f"P. Orlow u. a., „{TITLE}“, Adv. Fen Stud., Bd. 14, S. 11–19, 2021.")
    assert (paper.title, [author.family for author in paper.authors]) == (TITLE, ["Orlow"])


@pytest.mark.parametrize(
    "names",
    [
        "Orlow P, Brindle, JD, Marl I.",
        "Orlow P, Brindle J D, Marl I.",
        "Orlow, P., Brin¸dle, J., and Marl, I. (2021).",
        "P. Orlow, J. Brin ´ dle, and I. Marl,",
    ],
)
def test_one_oddly_printed_name_does_not_become_the_title(names):
    paper = citation.parse(f"{names} {TITLE}. Journal of Fen Studies. 2021; 14: 11-19.")
    assert (paper.title, len(paper.authors), paper.authors[-1].family) == (TITLE, 3, "Marl")
