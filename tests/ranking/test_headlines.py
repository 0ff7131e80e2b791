"""What a card says: its headline and its evidence."""

import re

import pytest
from msgspec.structs import replace

from spinshelf_engine import exporters, ops
from spinshelf_engine.domain.preferences import Facet, Leaning
from spinshelf_engine.domain.ranking import Strength
from spinshelf_engine.domain.records import Author, Role
from spinshelf_engine.domain.user_data import Rating
from spinshelf_engine.rank.explain.generic_words import is_generic
from tests import lists
from tests.ranking.worlds import literature, paper, write_pool

RECORDS = literature(120, seed=3)
OWNED = RECORDS[40::3]


def link(profile, records, stem="mine", **options):
    file = profile.home / f"{stem}.bib"
    plain = [replace(record, ids=(), references=()) for record in records]
    file.write_text(exporters.export(plain, "bibtex"), encoding="utf-8")
    ops.linking.import_source(profile, file, **options)


def add_pool(profile, records, name="pool"):
    ops.linking.import_source(profile, write_pool(profile.home / f"{name}.jsonl", records), role=Role.POOL)


@pytest.fixture
def profile():
    with ops.Profile() as profile:
        yield profile


@pytest.fixture
def stocked(profile):
    link(profile, OWNED)
    add_pool(profile, RECORDS)
    return profile


def by_title(profile, **options):
    found = lists.cards(profile, top=500, **options)
    return {item.paper.record.title: item for item in found}


def test_every_count_in_a_headline_is_exact_and_no_headline_is_repeated(stocked):
    found, checked = by_title(stocked), set()
    for record in (each for each in RECORDS if each.title in found):
        headline = found[record.title].headline
        truths = {
            r"[Cc]ited by (\d+) papers in": sum(record.ids[0] in each.references for each in OWNED),
            r"[Cc]ites (\d+)": sum(each.ids[0] in record.references for each in OWNED),
        }
        for author in record.authors:
            wrote = sum(author in each.authors for each in OWNED)
            truths[rf"{author.name}, who wrote (\d+)"] = truths[rf"its author {author.name} has (\d+)"] = (
                wrote
            )
        for pattern, truth in truths.items():
            if said := re.search(pattern, headline):
                assert int(said[1]) == truth, headline
                checked.add(pattern[-6:] if "Ada" not in pattern else "author")
    assert len(checked) == 3
    assert len({item.headline for item in found.values()}) >= 0.97 * len(found)


def test_a_paper_that_three_seeds_cite_says_so_even_if_citations_have_no_weight(profile):
    seeds = [
        paper(
            f"s{n}",
            f"Eel migration in the autumn of year {n}",
            cites=["old"] * (n < 3),
            year=2015,
            authors=["Ada Fenn"],
        )
        for n in range(10)
    ]
    link(profile, seeds)
    add_pool(profile, [*seeds, paper("old", "Eel migration at night", year=1990)])
    ops.settings.override_weight(profile, "cited-by-yours", 0)
    assert by_title(profile)["Eel migration at night"].headline.startswith(
        "Cited by 3 papers in your library"
    )


def test_a_colleague_and_a_followed_author_are_named(stocked):
    first, second = list(by_title(stocked).values())[20:22]
    author = second.paper.record.authors[0].name
    ops.preferences.set_preference(stocked, second.paper.id, Facet.AUTHOR, author, Leaning.FOLLOW)
    link(stocked, [first.paper.record], "ines", colleague="Ines")
    found = by_title(stocked)
    assert "colleague Ines has it" in found[first.paper.record.title].headline
    assert re.search(f"{author}.*, whom you follow", found[second.paper.record.title].headline)


def test_generic_words_are_never_evidence(profile):
    filler = "We release code, and achieve state-of-the-art results on real-world data."
    link(profile, [paper("mine", "Edge bundling", abstract=f"{filler} It bends edges.")])
    add_pool(
        profile, [paper("a", "Faster edge bundling", abstract=filler), paper("b", "Kites", abstract=filler)]
    )
    found = by_title(profile)
    assert (
        found["Faster edge bundling"].headline
        == "Shares “edge bundling” with “Edge bundling” in your library."
    )
    vias = {
        title: {e.via for reason in item.reasons for e in reason.evidence} for title, item in found.items()
    }
    assert vias == {"Faster edge bundling": {"edge bundling"}, "Kites": {None}}


@pytest.mark.parametrize("phrase", ["art", "code", "world", "real-world data", "Case Studies", "improved"])
def test_what_is_generic(phrase):
    assert is_generic(phrase)
    assert not is_generic(f"{phrase} of eels")


def test_an_author_known_by_an_initial_alone_is_worded_as_a_doubt(profile):
    link(
        profile, [paper("mine", "Notes", authors=["J. Fenn"]), paper("too", "Jottings", authors=["Bo Lund"])]
    )
    add_pool(profile, [paper("a", "First", authors=["Jo Fenn"]), paper("b", "Second", authors=["Bo Lund"])])
    found = by_title(profile)
    assert found["First"].headline.startswith("May share an author, Jo Fenn, with")
    assert "may be the one who wrote" in found["First"].reasons[0].text
    assert found["Second"].reasons[0].text == "Bo Lund also wrote “Jottings” in your library."


def test_another_version_of_an_owned_paper_is_marked_and_does_not_lead(profile):
    authors = ["Mo Ghoniem", "Jean Fekete"]
    owned = paper(
        "j", "On the readability of graphs using node-link and matrix views", authors=authors, year=2005
    )
    talk = replace(
        owned, key="c", ids=(), title="Comparing the readability of graphs in node-link and matrix views"
    )
    link(profile, [owned])
    add_pool(
        profile, [replace(talk, year=2004), paper("b", "Matrix views of trees", authors=authors, year=2006)]
    )
    marked = {title: "another version" in item.headline for title, item in by_title(profile).items()}
    assert marked == {talk.title: True, "Matrix views of trees": False}
    first, second = lists.cards(profile)
    assert second.paper.record.title == talk.title and second.score > first.score
    assert lists.cards(profile, top=1) == [first]


def test_an_opened_card_has_the_reasons_of_its_list_even_after_a_rating(stocked):
    full = lists.cards(stocked)
    brief = lists.cards(stocked, brief=True)
    assert not any(reason.text for item in brief for reason in item.reasons)
    assert ops.explaining.with_reasons(stocked, brief[7]) == full[7]
    ops.triage.rate(stocked, [brief[0].paper.id], Rating.KEEP)
    lists.find(stocked, brief=True)
    assert ops.explaining.with_reasons(stocked, brief[3]) == full[3]
    with ops.Profile() as later:
        opened = ops.explaining.with_reasons(later, brief[3])
    assert all(reason.text for reason in opened.reasons)
    assert sum(reason.contribution for reason in opened.reasons) == pytest.approx(opened.score)


def test_why_gives_the_rank_that_for_you_shows_when_there_are_topics(stocked):
    ops.topics.create_topic(stocked, "Early", paper_ids=[each.id for each in ops.papers.library(stocked)[:6]])
    found = lists.cards(stocked, top=30)
    assert {"Early", ""} == {item.topic for item in found}
    assert all(item.strength is not Strength.WEAK for item in found if item.topic)
    for rank in (1, 2, 3, 17, 30):
        standing = ops.explaining.why_not(stocked, found[rank - 1].paper.id)
        assert (standing.rank, standing.recommendation) == (rank, found[rank - 1])


def test_any_papers_can_be_ordered_and_an_owned_one_is_not_its_own_reason(stocked):
    listed = [item.paper.id for item in lists.cards(stocked)[::10]]
    owned = ops.papers.library(stocked)[0].id
    found = lists.cards(stocked, among=(owned, *listed[::-1]))
    assert [item.paper.id for item in found if item.paper.id != owned] == listed
    item = next(item for item in found if item.paper.id == owned)
    assert owned not in {walk.paper for reason in item.reasons for walk in reason.evidence}
    assert item.headline


def test_a_question_is_enough_for_a_list_with_headlines(profile):
    add_pool(
        profile, [*RECORDS[:30], *(paper(f"e{n}", f"Eel migration, year {n}", year=2009) for n in range(3))]
    )
    ops.topics.create_topic(profile, "Eels", about="What drives eel migration?")
    found = lists.cards(profile)
    assert (found[0].headline, found[0].topic) == ("Shares “eel migration” with your text.", "Eels")
    assert len(lists.by_topic(lists.new(profile))["Eels"]) == 3


def test_a_manuscript_counts_its_own_references_and_leaves_the_next_list_alone(stocked):
    before = by_title(stocked)
    references = [replace(each, ids=(), references=()) for each in (paper("x", "Unheard of"), *RECORDS[60:])]
    (stocked.home / "draft.bib").write_text(exporters.export(references, "bibtex"), encoding="utf-8")
    check = ops.manuscript.check_manuscript(stocked, stocked.home / "draft.bib")
    counts = {each.title: sum(each.ids[0] in other.references for other in RECORDS[60:]) for each in RECORDS}
    cited = [
        item
        for item in check.suggestions.cards
        if not item.paper.in_library and counts[item.paper.record.title] > 2
    ]
    assert cited
    for item in cited:
        assert f"ited by {counts[item.paper.record.title]} of your references" in item.headline
    assert by_title(stocked) == before


def test_a_publication_outside_the_library_is_not_counted_in_it(profile):
    citing = [
        paper(f"s{n}", f"Eel migration in the autumn of year {n}", cites=["old"], year=2015) for n in range(4)
    ]
    citing = [
        replace(each, authors=(Author("Fenn" if n else "Lund", "Ada"),)) for n, each in enumerate(citing)
    ]
    link(profile, citing[1:])
    add_pool(profile, [*citing, paper("old", "Weirs", year=1990)])
    ops.people.set_me(profile, ops.people.find_people(profile, "Ada Lund")[0])
    item = by_title(profile)["Weirs"]
    assert "ited by 3 papers in your library" in item.headline
    cited = next(reason for reason in item.reasons if reason.path == "cited-by-yours")
    assert "4 papers in your library or by you" in cited.text


def test_the_papers_that_a_headline_counts_lead_its_reasons_whatever_the_topics(stocked):
    owned = [each.id for each in ops.papers.library(stocked)]
    for number in range(3):
        ops.topics.create_topic(stocked, f"Part {number}", paper_ids=owned[number::3])
    counts = (
        (card, re.match(r"Cited by (\d+) papers in your library", card.headline))
        for card in lists.cards(stocked)
    )
    cited = [(card, int(count[1])) for card, count in counts if count]
    assert cited
    for card, count in cited:
        reason = next(each for each in card.reasons if each.path == "cited-by-yours")
        assert (reason.leads, len(reason.evidence)) == (True, count)
        assert sum(each.contribution for each in card.reasons) == pytest.approx(card.score)


def test_more_like_this_can_lean_to_the_foundations(stocked):
    def citations(specificity):
        found = lists.find(stocked, ops.papers.library(stocked)[0], top=10, specificity=specificity)
        titles = [paper.record.title for paper in found.papers]
        return sum(
            each.ids[0] in other.references for each in RECORDS if each.title in titles for other in RECORDS
        )

    assert citations(-1) > citations(1)
