import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from msgspec.structs import replace

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.records import Author, Record
from spinshelf_engine.domain.text import tidy
from spinshelf_engine.exporters import FORMATS, citation, export
from tests.exporters.latex import needs_latex, typeset
from tests.importers.samples import entries

every_format = pytest.mark.parametrize("name", FORMATS)

PAPER = Record(
    key="ash2013",
    title="Owls & DNA at noon",
    kind="article-journal",
    authors=(Author("van der Ash", "Jean-Luc Otto"), Author("Food, Farm and Fish Board")),
    editors=(Author("Birch", "Bo"),),
    year=2013,
    venue="Night Birds",
    abstract="They hunt by day, 5% of the time.",
    volume="7",
    issue="2",
    pages="10–19",
    publisher="Rope Press",
    isbn="978-3-16-148410-0",
    issn="0028-0836",
    url="https://example.org/~owls?a=1&b=%20",
    doi="10.5555/Owl_1",
    ids=("arxiv:1810.04805", "openalex:W123", "pmid:12", "wos:000278542800018"),
    tags=("owls", "Aged, 80; and over"),
    collections=("Birds, mostly", "Thesis"),
)

AWKWARD = [
    *"{}\\$%&#_^~`'\"<>@,;=-\n é中–",
    *(r"\alpha", r"\input{x}", "$x_2$", "--", "``", "''", " and ", "&amp;", "\nER  - \n", "\n@book{a,"),
    *("<i>", "</i>", "<b>a</b>", "<sub>2</sub>", "<script>", "<p>", "</p>", "Word", "DNA"),
]
TEXT = st.lists(st.sampled_from(AWKWARD), max_size=12).map(lambda pieces: tidy("".join(pieces)))
SOME_TEXT = TEXT.filter(lambda text: text != "")


def read_back(records, name):
    """Without the importer's own judgement of each entry, which no export holds."""
    return [replace(record, caution=None) for record in entries(export(records, name))]


def as_kept(record, name):
    return replace(record, collections=()) if name == "ris" else record


@every_format
@pytest.mark.parametrize(
    "kind", ["article-journal", "paper-conference", "chapter", "book", "thesis", "article", "song", ""]
)
def test_every_field_reads_back(name, kind):
    record = replace(PAPER, kind=kind)
    assert read_back([record], name) == [as_kept(record, name)]


@every_format
@given(
    title=SOME_TEXT,
    venue=TEXT,
    abstract=TEXT,
    body=SOME_TEXT,
    # In BibTeX, a lone separator in braces is an empty list.
    tags=st.lists(SOME_TEXT, unique=True, max_size=3).filter(lambda tags: tags not in ([","], [";"])),
)
@example(title="Owls", venue="", abstract="", body="Owl", tags=["<i>", "x</i>"])
def test_text_stays_text(name, title, venue, abstract, body, tags):
    record = replace(
        PAPER, title=title, venue=venue, abstract=abstract, authors=(Author(f"The {body} Board"),)
    )
    record = replace(record, tags=tuple(tags), collections=tuple(tags))
    assert read_back([record], name) == [as_kept(record, name)]


def test_bibtex_is_what_latex_expects():
    record = Record(title="5% of DNA {", kind="paper-conference", venue="R&D", pages="1–2", year=2001)
    assert export([record], "bibtex") == (
        "@inproceedings{anon20015,\n"
        "  title = {5\\% of {DNA} \\textbraceleft{}},\n"
        "  booktitle = {R\\&D},\n"
        "  year = {2001},\n"
        "  pages = {1--2},\n"
        "}\n"
    )


@every_format
def test_keys_never_collide_and_the_users_own_are_kept(name):
    keys = ["", "vanderash2013owls", "Mine", "mine", "mine-2", 'not "valid"', "ACSRAG7N", "W123"]
    assert [record.key for record in read_back([replace(PAPER, key=key) for key in keys], name)] == [
        "vanderash2013owls-2",
        "vanderash2013owls",
        "Mine",
        "mine-3",
        "mine-2",
        "vanderash2013owls-3",
        "vanderash2013owls-4",
        "vanderash2013owls-5",
    ]


@every_format
def test_what_means_nothing_elsewhere_is_not_exported(name):
    record = Record(key="p17", title="Owls", ids=("local:p17",), zotero_link="zotero://select/p17")
    assert "p17" not in export([record], name)


def test_an_unknown_format_is_refused():
    with pytest.raises(InputError, match="bibtex, ris, csl-json"):
        export([PAPER], "word")


@pytest.mark.parametrize(
    ("record", "text"),
    [
        (
            PAPER,
            "van der Ash, J.-L. O., & Food, Farm and Fish Board. (2013). Owls & DNA at noon. "
            "Night Birds, 7(2), 10–19. https://doi.org/10.5555/Owl_1",
        ),
        (Record(title="Why owls?"), "Why owls? (n.d.)."),
        (
            Record(title="Owls", editors=(Author("Ash", "AB"),), year=2001, ids=("arxiv:1810.04805",)),
            "Ash, A. B. (Ed.). (2001). Owls. https://arxiv.org/abs/1810.04805",
        ),
    ],
)
def test_a_citation(record, text):
    assert citation(record) == text


def test_a_citation_links_to_the_whole_of_a_doi_that_holds_signs():
    record = Record(title="Owls", doi="10.5555/(SICI)1<2::AID>3.0.CO;2-#")
    assert citation(record) == "Owls. (n.d.). https://doi.org/10.5555/(SICI)1%3C2::AID%3E3.0.CO;2-%23"


FOREIGN = Record(
    title="Über α-waves of CO₂ at 10⁻³ µm in Brindle’s «高原» <DNA> 5% #1 😀",
    kind="article-journal",
    authors=(Author("溪小禾"), Author("Орлова", "Пётр Ё."), Author("Ąs", "Éric-Łu"), Author("O’Neil", "Đ")),
    venue="Straße & Ωmega_1",
    year=2001,
)


def test_any_script_reads_back_from_bibtex():
    assert replace(read_back([FOREIGN], "bibtex")[0], key="") == FOREIGN


@needs_latex
@pytest.mark.parametrize("style", ["abbrv", "alpha"])
def test_bibtex_compiles_with_no_package_and_keeps_its_capitals(style, tmp_path):
    errors, bibliography = typeset([FOREIGN, PAPER], tmp_path, style)
    assert errors == []
    assert all(word in bibliography for word in ("CO", "Brindle", "DNA"))
    assert "dna" not in bibliography
