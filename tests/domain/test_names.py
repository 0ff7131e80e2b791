import pytest
from hypothesis import given
from hypothesis import strategies as st

from spinshelf_engine.domain.records import Author
from spinshelf_engine.parsing.names import name_from_parts, parse_name, parse_names

GIVEN = st.sampled_from(["Åsa", "Mary Ann", "Jean-Luc", "J. R.", "Wei", "Otto K."])
FAMILY = st.from_regex(
    r"(van der |de |von )?[BCFGHKŁØ][aeiouéü]{2}[bcgkß]{2}(-[BC][aeiou]{3})?", fullmatch=True
)


@pytest.mark.parametrize(
    ("text", "family", "given_names"),
    [
        ("Heer, J.", "Heer", "J."),
        ("Heer JM", "Heer", "JM"),
        ("Heer J.M.", "Heer", "J.M."),
        ("RW Moeller", "Moeller", "RW"),
        ("van der Aalst WM", "van der Aalst", "WM"),
        ("Matthieu Le Bailly", "Le Bailly", "Matthieu"),
        ("Van Morrison", "Morrison", "Van"),
        ("JOHN DOE", "DOE", "JOHN"),
        ("Guy L. Steele Jr.", "Steele", "Guy L."),
        ("Guy L. Steele, Jr.", "Steele", "Guy L."),
        ("Steele, Jr., Guy L.", "Steele", "Guy L."),
        ("Thomas W., Jr. Stafford", "Stafford", "Thomas W."),
        ("S., V Yazikov", "Yazikov", "S. V"),
        ("a. Mastro, M.", "Mastro", "M. A."),
        ("Ann Ash et al.", "Ash", "Ann"),
        ("Center, Jo", "Center", "Jo"),
        ("World Health Organization", "World Health Organization", ""),
        ("University of California, Berkeley", "University of California, Berkeley", ""),
        ("Fen Consortium", "Fen Consortium", ""),
        ("Steele G. Jr", "Steele", "G."),
        ("ISO 17281:2002", "ISO 17281:2002", ""),
        ("山田 太郎", "山田 太郎", ""),
        ("Plato", "Plato", ""),
    ],
)
def test_a_name_is_divided_as_a_reader_would(text, family, given_names):
    assert parse_name(text) == Author(family, given_names)


def test_a_dblp_number_tells_namesakes_apart_without_entering_the_name():
    first, second = parse_name("Wei Chen 0001"), parse_name("Wei Chen 0002")
    assert (first.given, first.family) == (second.given, second.family) == ("Wei", "Chen")
    assert first.key != second.key
    assert name_from_parts("Chen 0001", "Wei") == first


def test_the_sources_own_key_wins():
    assert parse_name("Wei Chen 0001", "key:7") == Author("Chen", "Wei", "key:7")


@given(GIVEN, FAMILY)
def test_either_order_gives_the_same_person(given_names, family):
    expected = Author(family, given_names)
    assert parse_name(f"{given_names} {family}") == parse_name(f" {family},\n{given_names}") == expected


@given(st.text(st.sampled_from("AVaé ,.-(01") | st.characters(codec="utf-8")))
def test_any_text_gives_a_name_that_has_a_family_if_it_has_anything(text):
    author = parse_name(text)
    assert author.family or not author.given


@pytest.mark.parametrize(
    ("text", "families"),
    {
        "Orlow P, Tessaly MK, van der Berg P Jr.": ["Orlow", "Tessaly", "van der Berg"],
        "Orlow P, Tessaly MK; Fen Study Group.": ["Orlow", "Tessaly", "Fen Study Group."],
        "Orlow, P., Tessaly, M. K., & Di Maio, F.": ["Orlow", "Tessaly", "Di Maio"],
        "Orlow, Petra, Tessaly, Milo K.": ["Orlow", "Tessaly"],
        "P Orlow, MK Tessaly, ...": ["Orlow", "Tessaly"],
        "Ida Marl, Osk Penhale, and Sam Wicken et al.": ["Marl", "Penhale", "Wicken"],
        "Ida Marl, Osk Penhale": ["Marl", "Penhale"],
        "van der Berg, Piet Jan": ["van der Berg"],
        "García Márquez, Gabriel José; Marl, Ida": ["García Márquez", "Marl"],
        "Stafford, Thomas W., Jr.": ["Stafford"],
        "Orlow and Marl": ["Orlow", "Marl"],
        "National Institute for Health and Care Excellence": [
            "National Institute for Health and Care Excellence"
        ],
        "溪小禾，岚大川、苇一舟": ["溪小禾", "岚大川", "苇一舟"],
    }.items(),
)
def test_a_list_of_names_in_any_style(text, families):
    assert [author.family for author in parse_names(text)] == families
