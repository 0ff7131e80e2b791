"""Which records are one paper."""

from itertools import permutations

import pytest

from spinshelf_engine import ops
from spinshelf_engine.domain.records import Role
from spinshelf_engine.identity.same_paper import compare
from spinshelf_engine.identity.venues import same_venue
from spinshelf_engine.importers.reading import read_text
from tests import lists
from tests.real_data import DATA, needs_real_data
from tests.store.libraries import OWLS, entry

TITLE = OWLS["title"]
PLACE = {"volume": "12", "number": "3", "pages": "201--210"}
DOI = {"doi": "10.5555/owl"}
PREPRINT = {"journal": "arXiv preprint arXiv:1801.01234", "year": 2018}
CHAPTER = {"kind": "incollection", "journal": "", "booktitle": "Birds of the North"}

ONE_PAPER = {
    "letter case and punctuation": ({}, {"title": f"{TITLE.upper()}."}),
    "a DOI as a link": (DOI, {"doi": "https://doi.org/10.5555/OWL", "title": "Why tawny owls hunt at noon"}),
    "a DOI on one side": (DOI, {}),
    "initials and an abbreviated venue": (
        {"title": "Owls"},
        {"title": "Owls", "author": "A. Ash", "journal": "J. Night Birds"},
    ),
    "online a year early": (PLACE, {"year": 2019}),
    "online first, with pages from 1": (PLACE, {"year": 2018, "pages": "1--12"}),
    "a short title online first": (
        PLACE | {"title": "Owls"},
        {"title": "Owls", "year": 2019, "pages": "1--10"},
    ),
    "a volume given as the issue": (PLACE, {"number": "12", "pages": "201--210"}),
    "an EGUsphere preprint": (
        {"journal": "EGUsphere", "year": 2019, "volume": "2019", "doi": "10.5194/egusphere-2019-12"},
        PLACE | DOI,
    ),
    "a preprint": (PREPRINT, PLACE | DOI),
    "a preprint with its own DOI": (
        PREPRINT | {"doi": "10.1101/2018.01.02.123456", "journal": "bioRxiv"},
        DOI,
    ),
    "a retitled preprint": (
        PREPRINT | {"title": "Daylight hunting"},
        DOI | {"eprint": "1801.01234", "archiveprefix": "arXiv"},
    ),
    "a surname run together": ({"author": "van Zyl, M."}, {"author": "VANZYL, M"}),
    "an umlaut spelt out": ({"author": "Müller, Eva"}, {"author": "Mueller, E."}),
    "a lost first initial": ({"author": "Ash, ME"}, {"author": "Ash, E."}),
    "a misspelt first author": (PLACE, PLACE | {"author": "Asch, Ann and Birch, Bo"}),
    "a supplement's volume": (PLACE, PLACE | {"volume": "12 Suppl 1", "number": ""}),
    "in press": (PLACE, {"volume": "in press"}),
    "a number in words": (
        PLACE | {"title": "Noon hunts of three owls"},
        PLACE | {"title": "Noon hunts of 3 owls"},
    ),
    "a misspelt title": (PLACE, PLACE | {"title": TITLE.replace("northern", "nothern")}),
    "a dropped subtitle": (PLACE, PLACE | {"title": f"{TITLE}: evidence from a long and patient survey"}),
    "one page range under two kinds": (
        {"pages": "8--15"},
        {"pages": "8--15", "kind": "inproceedings", "journal": "ICNB"},
    ),
    "a DOI from each of two publishers": (PLACE | DOI, PLACE | {"doi": "10.6666/new"}),
    "a numbered chapter": (CHAPTER | DOI | {"title": "Chapter 15 - Owls"}, CHAPTER | DOI | {"title": "Owls"}),
    "one book's introduction": (CHAPTER | {"title": "Introduction"}, CHAPTER | {"title": "INTRODUCTION"}),
    "one editorial": (PLACE | {"title": "Editorial"}, PLACE | {"title": "Editorial."}),
    "a correction as two databases name it": (
        DOI | {"title": f"Erratum: {TITLE}"},
        DOI | {"title": f"{TITLE} (vol 11, pg 7, 2019)"},
    ),
    "Ovid's notes": ({}, {"title": f"{TITLE}. [Review] [105 refs]"}),
    "a note that was cut short": (PLACE, PLACE | {"title": f"{TITLE}.[Erratum appears in Owl Res. 2021 Jun"}),
    "an abstract so marked": ({}, {"title": f"{TITLE} [Abstract]"}),
    "MEDLINE's own translation": (PLACE, PLACE | {"title": "[Daylight predation by Strix aluco]. [German]"}),
    "British spelling": ({"title": f"{TITLE} with anaemia"}, {"title": f"{TITLE} with anemia"}),
    "a Greek letter spelt out": ({"title": f"{TITLE} and TGF-β"}, {"title": f"{TITLE} and TGF-beta"}),
    "people or their study group": (
        PLACE | {"title": "Owls at noon"},
        PLACE | {"title": "Owls at noon", "author": "{Northern Owl Survey Group}"},
    ),
    "a supplement's number as its volume": (PLACE, PLACE | {"volume": "1)"}),
    "pages without their letter": (PLACE, PLACE | {"pages": "c201--c210"}),
    "a series before the title": (PLACE, PLACE | {"title": f"Progress in ornithology: {TITLE}"}),
    "Embase's meeting after the journal": (
        {"title": "Owls"},
        {"title": "Owls", "journal": "Journal of Night Birds. Conference: 6th Owl Meeting"},
    ),
    "only a title and an abstract": 2 * ({"author": "", "year": "", "abstract": "They hunt by day. " * 20},),
    "one web page": 2
    * ({"kind": "online", "author": "", "year": "", "journal": "", "url": "https://example.org/owls"},),
}
TWO_PAPERS = {
    "editorials of one year": ({"title": "Editorial"}, {"title": "Editorial"}),
    "editorials of two issues": (
        PLACE | {"title": "Editorial"},
        PLACE | {"title": "Editorial", "number": "4"},
    ),
    "editorials of two journals": (
        PLACE | {"title": "Editorial"},
        PLACE | {"title": "Editorial", "journal": "Voles"},
    ),
    "two parts": ({"title": f"{TITLE}. Part I"}, {"title": f"{TITLE}. Part II"}),
    "two parts, one typed over the other": (
        PLACE | DOI | {"title": f"{TITLE}. Part I"},
        PLACE | DOI | {"title": f"{TITLE}. Part II"},
    ),
    "lettered parts": (PLACE | {"title": f"{TITLE}, part A"}, PLACE | {"title": f"{TITLE}, part B"}),
    "a comment": (PLACE, PLACE | {"title": f"Comment on ``{TITLE}''"}),
    "a comment with the article's DOI": (DOI, DOI | {"title": f"Comment on: {TITLE}", "author": "Elm, Ed"}),
    "a letter and its reply on one page": (PLACE, PLACE | {"author": "Elm, Ed"}),
    "an erratum": (PLACE, {"title": f"Erratum: {TITLE}"}),
    "two corrections": ({"title": f"Correction: {TITLE}"}, {"title": f"Correction: {TITLE}", "year": 2021}),
    "two DOIs": (DOI, {"doi": "10.5555/other"}),
    "namesakes": ({"author": "Wang, Li"}, {"author": "Wang, Yu"}),
    "chapters with their book's DOI": (
        CHAPTER | DOI | {"title": "Hearing in northern tawny owls"},
        CHAPTER | DOI | {"title": "Moult in northern tawny owls"},
    ),
    "a book and its chapter": (
        DOI | {"kind": "book", "title": "Owls"},
        CHAPTER | DOI | {"title": "Owls: an overview"},
    ),
    "a copied PMID": (
        DOI | {"pmid": "12", "title": "Owls at noon"},
        {"pmid": "12", "doi": "10.5555/b", "title": "Young owls at noon", "year": 2016},
    ),
    "a copied DOI": (DOI, DOI | {"title": "Voles under snow", "author": "Elm, Ed"}),
    "a thesis": ({"kind": "phdthesis", "journal": ""}, {}),
    "a thesis and a preprint": ({"kind": "phdthesis", "journal": ""}, PREPRINT),
    "a conference paper": ({"kind": "inproceedings", "journal": "", "booktitle": "Bird Congress"}, {}),
    "a workshop paper with pages from 1": (PLACE, {"journal": "Owl Workshop", "pages": "1--10"}),
    "a column, once online first": (PLACE | {"title": "Owls"}, {"title": "Owls", "pages": "1--2"}),
    "a reprint": (PLACE, {"year": 2024}),
    "two editions": ({"kind": "book"}, {"kind": "book", "year": 2021}),
    "abstracts on one page": (
        {"volume": "12", "pages": "736", "title": "Hearing of tawny owls in northern forests"},
        {"volume": "12", "pages": "736", "title": "Moult of tawny owls in northern forests"},
    ),
    "articles that start on page 1": (
        {"volume": "12", "pages": "1--9", "title": "Hearing of tawny owls in northern forests"},
        {"volume": "12", "pages": "1--12", "title": "Moult of tawny owls in northern forests"},
    ),
    "abstracts with their supplement's DOI": (
        DOI | {"volume": "12", "pages": "A34--A35", "title": "Snow hinders the hunting of northern owls"},
        DOI | {"volume": "12", "pages": "A34", "title": "Moonlight helps the hunting of northern owls"},
    ),
    "abstracts that differ by a prefix": (
        {"volume": "12", "pages": "736", "title": "Microvascular disease in northern tawny owls"},
        {"volume": "12", "pages": "736", "title": "Macrovascular disease in northern tawny owls"},
    ),
    "a meeting's abstract and the article": (PLACE, {"volume": "12", "number": "1", "pages": "77"}),
    "formulas in brackets": ({"title": f"{TITLE} fed [Cu(bpy)]"}, {"title": f"{TITLE} fed [Ni(bpy)]"}),
    "two study groups": ({"author": "{Northern Owl Survey Group}"}, {"author": "{Polar Bird Trial Team}"}),
    "only a title": 2 * ({"author": "", "year": "", "abstract": "No abstract available."},),
    "C and C++": (
        {"title": "Counting owls at speed with programs in C"},
        {"title": "Counting owls at speed with programs in C++"},
    ),
    "Chinese titles": ({"title": "猫头鹰的听觉"}, {"title": "猫头鹰的视觉"}),
}


@pytest.mark.parametrize("order", [1, -1], ids=["forwards", "backwards"])
@pytest.mark.parametrize("case", ONE_PAPER | TWO_PAPERS)
def test_two_records_are_one_paper_or_two(profile, link, case, order):
    first, second = (ONE_PAPER | TWO_PAPERS)[case][::order]
    link("first.bib", entry("a", OWLS | first))
    report = link("second.bib", entry("b", OWLS | second))
    expected = (1, 0, 1) if case in ONE_PAPER else (2, 1, 0)
    assert (len(ops.papers.library(profile)), report.added, report.merged) == expected


@pytest.mark.parametrize(
    ("other", "outcome", "telling"),
    [
        ({"title": f"{TITLE}. [Review]", "year": 2021}, "same", {"year": "close"}),
        ({"pages": "77"}, "doubtful", {"pages": "differ"}),
        ({"author": "Elm, Ed"}, "doubtful", {"authors": "differ"}),
        ({"title": "Die Mittagsjagd des Waldkauzes"}, "doubtful", {"title": "differ"}),
        ({"title": f"{TITLE}: a survey", "pages": ""}, "doubtful", {"title": "close", "pages": "unknown"}),
        ({"journal": "Voles", "pages": "77"}, "different", {"venue": "differ", "pages": "differ"}),
    ],
)
def test_a_comparison_names_the_parts_that_do_not_agree(other, outcome, telling):
    ours, theirs = read_text(entry("a", OWLS | PLACE) + entry("b", OWLS | PLACE | other)).entries
    found = compare(ours, theirs)
    not_agreed = {name: part for name, part in found.parts.items() if part != "agree"}
    assert (found.outcome, not_agreed) == (outcome, telling | {"doi": "unknown"})


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_a_preprint_does_not_join_a_conference_paper_to_a_journal_paper(profile, link, order):
    versions = [PREPRINT, {"kind": "inproceedings", "journal": "Bird Congress", "year": 2018}, PLACE | DOI]
    link("owls.bib", *(entry(f"v{place}", OWLS | versions[place]) for place in order))
    assert len(ops.papers.library(profile)) == 2


def test_a_record_with_both_identifiers_joins_the_two_papers_that_have_one_each(profile, link):
    link("a.bib", entry("a", OWLS | PREPRINT, title="Daylight hunting"), entry("b", OWLS | DOI))
    first, second = (paper.id for paper in ops.papers.library(profile))
    link("b.bib", entry("c", OWLS | DOI, eprint="1801.01234", archiveprefix="arXiv"))
    assert [paper.id for paper in ops.papers.library(profile)] == [first]
    assert ops.papers.paper_id_of(profile, second) == first


def test_a_paper_is_shown_as_printed_though_it_came_online_first(profile, link):
    link("a.bib", entry("a", OWLS, year=2019, pages="1--10"), entry("b", OWLS | PLACE))
    assert [(p.record.year, p.record.pages) for p in ops.papers.library(profile)] == [(2020, "201–210")]


@pytest.mark.parametrize(
    ("owned", "offered", "is_hidden"),
    [
        (TITLE, f"{TITLE}: a patient survey", True),
        (f"{TITLE}: a patient survey", TITLE, True),
        ("OwlVis", "OwlVis: watching tawny owls hunt", True),
        ("Tawny owls", "Tawny Owls", True),
        (f"{TITLE}: a patient survey", f"{TITLE}: what their prey make of it", False),
        (TITLE, f"{TITLE}: Part II", False),
    ],
)
def test_a_work_in_the_library_is_not_recommended_under_a_fuller_record(
    profile, link, owned, offered, is_hidden
):
    link("mine.bib", entry("mine", OWLS, title=owned))
    congress = {"kind": "inproceedings", "journal": "", "booktitle": "Bird Congress", "year": 2019}
    others = (entry(f"p{n}", OWLS, title=f"Tawny owls of valley {n}") for n in range(3))
    link("pool.bib", entry("full", OWLS | DOI | congress, title=offered), *others, role=Role.POOL)
    listed = [item.paper.record.title for item in lists.cards(profile)]
    assert len(listed) == 4 - is_hidden
    assert (offered not in listed) == is_hidden


def test_many_chapters_with_one_doi_each_find_their_own_duplicate(profile, link):
    chapters = [entry(f"c{n}", OWLS | CHAPTER | DOI, title=f"The owls of valley {n}") for n in range(60)]
    assert link("a.bib", *chapters).added == 60
    assert link("b.bib", *chapters).added == 0


def test_a_merged_paper_shows_the_published_version_with_the_tags_of_both(profile, link):
    link("a.bib", entry("a", OWLS | PREPRINT, volume="abs/1801.01234", keywords="owls", abstract="Hunger."))
    link("b.bib", entry("b", OWLS | DOI, keywords="Owls, noon"))
    (record,) = (paper.record for paper in ops.papers.library(profile))
    assert (record.year, record.venue, record.volume) == (2020, "Journal of Night Birds", "")
    assert (record.doi, record.abstract, record.tags) == ("10.5555/owl", "Hunger.", ("Owls", "noon"))


def test_the_users_fields_win_and_a_colleagues_collections_stay_theirs(profile, link):
    link("pool.bib", entry("p", OWLS | DOI, title=TITLE.upper()), role=Role.POOL)
    link("eve.bib", entry("e", OWLS, groups="Eve's thesis"), colleague="Eve")
    link("mine.bib", entry("m", OWLS))
    (record,) = (paper.record for paper in ops.papers.library(profile))
    assert (record.title, record.doi, record.collections) == (TITLE, "10.5555/owl", ())


@pytest.mark.parametrize(
    ("short", "full", "same"),
    [
        ("IEEE Trans. Vis. Comput. Graph.", "IEEE Transactions on Visualization and Computer Graphics", True),
        ("Proc. Natl. Acad. Sci.", "Proceedings of the National Academy of Sciences", True),
        ("VETERINARY SURGERY", "Veterinary surgery : VS", True),
        ("Owl Res.", "Owl research : official journal of the Owl Society", True),
        ("Phys. Rev. A", "Physical Review Applied", False),
        ("Phys. Rev. B", "Physical Review E", False),
        ("Nat. Phys.", "Nature Photonics", False),
    ],
)
def test_spellings_of_a_venue(short, full, same):
    assert same_venue(short, full) is same


@needs_real_data
def test_two_exports_of_one_search_give_each_doi_once(profile):
    for name in ("zotero-veterinary.bib", "zotero-veterinary.csv"):
        ops.linking.import_source(profile, DATA / "libraries" / name)
    dois = [paper.record.doi.lower() for paper in ops.papers.library(profile) if paper.record.doi]
    assert len(dois) == len(set(dois)) > 1_000
