"""Strength, and what ratings teach at once."""

from dataclasses import replace

import numpy as np
import pytest

from spinshelf_engine.domain.cache import Cache
from spinshelf_engine.domain.ranking import Strength
from spinshelf_engine.evaluation.tasks import Pool
from spinshelf_engine.rank.model import Request
from spinshelf_engine.rank.models import model_named, rank
from spinshelf_engine.rank.strength import FAIR, StrengthScale
from tests.ranking.worlds import literature, paper, ranked, reader_of

WATERS = ["rivers", "lakes", "estuaries", "weirs", "floods", "marshes"]
EELS = [
    paper(f"eel{n}", f"Eel migration in {place}", abstract=f"Silver eels tagged in {place}.", year=2015)
    for n, place in enumerate(WATERS)
]
BIRDS = [paper(f"bird{n}", f"Bird song over {place}", year=2015) for n, place in enumerate(WATERS)]
CITING = paper("citing", "Otters", cites=["eel0", "eel1", "eel2"], year=2016)
POOL = Pool.of([*literature(150), *EELS, *BIRDS, CITING])
SEEDS = [f"eel{n}" for n in range(5)]


def strengths(reader, model="paths", **request):
    scores = rank(model_named(model), POOL.corpus, reader, Request(count=200, **request), None)
    places = np.arange(len(scores.papers))
    return dict(zip(POOL.keys(scores.papers), scores.strength(places), strict=True))


@pytest.mark.parametrize("model", ["paths", "isprec"])
def test_a_paper_on_the_subject_is_good_and_one_that_shares_a_word_is_weak(model):
    found = strengths(reader_of(POOL, SEEDS), model)
    assert {key for key in found if found[key] is not Strength.WEAK} == {"eel5", "citing"}


def test_the_best_of_a_poor_week_is_still_weak():
    birds = np.isin(np.arange(len(POOL.records)), POOL.find([bird.key for bird in BIRDS]))
    assert list(strengths(reader_of(POOL, SEEDS), allowed=birds).values()) == [Strength.WEAK] * len(BIRDS)


def test_a_text_has_good_papers_only_if_some_are_close_to_it():
    assert strengths(reader_of(POOL, [], about="silver eels"))["eel0"] is not Strength.WEAK
    assert set(strengths(reader_of(POOL, [], about="yeast genes")).values()) == {Strength.WEAK}


def test_a_paper_with_every_word_of_a_text_in_its_title_is_strong():
    found = strengths(reader_of(POOL, [], about="migration in marshes"))
    assert (found["eel5"], found["eel0"]) == (Strength.STRONG, Strength.WEAK)


def test_a_pool_of_nothing_but_a_questions_results_answers_it():
    results = Pool.of(EELS)
    reader = reader_of(results, [], about="what triggers the migration of eels?")
    scores = rank(model_named("paths"), results.corpus, reader, Request(count=10), None)
    assert Strength.WEAK not in scores.strength(np.arange(len(EELS)))


def test_ratings_weigh_single_words_without_any_learning_step():
    pool = Pool.of(
        [
            *literature(60),
            paper("seed", "Migration of animals"),
            *(
                paper(f"{kind}{n}", f"{kind} migration {n}")
                for kind in ("salmon", "swallow")
                for n in range(4)
            ),
        ]
    )
    for liked, other in (("salmon", "swallow"), ("swallow", "salmon")):
        found = ranked(pool, reader_of(pool, ["seed"], dismissed=[f"{other}0", f"{other}1"]))
        assert list(found)[:4] == [f"{liked}{n}" for n in range(4)]
        score, reasons = found[f"{other}2"]
        assert sum(reason.contribution for reason in reasons) == pytest.approx(score)
        worse, better = (
            next(reason for reason in found[f"{kind}2"][1] if reason.path == "ratings")
            for kind in (other, liked)
        )
        assert worse.contribution < better.contribution
        assert "“migration”" in better.text


def test_kept_and_dismissed_papers_of_a_readers_file_are_not_offered_and_the_kept_lead_to_others():
    found = ranked(POOL, reader_of(POOL, [], kept=["eel0"], dismissed=["eel1"]))
    assert not {"eel0", "eel1"} & found.keys()
    assert "eel2" in found


def test_work_kept_between_rankings_changes_no_score():
    cache, reader = Cache(), reader_of(POOL, SEEDS)
    ranked(POOL, reader, cache=cache)
    dismissed = POOL.find(["bird0"])
    later = replace(reader, dismissed=dismissed, known=np.union1d(reader.known, dismissed))
    assert ranked(POOL, later, cache=cache) == ranked(POOL, later)


def test_a_small_library_of_very_like_titles_still_finds_its_authors_next_paper_good():
    alike = {"authors": ["Ann Ash"], "tags": ("owls",), "venue": "Ibis"}
    owned = [
        paper(f"owl{n}", f"Barn owl nesting habits in {place}", **alike) for n, place in enumerate(WATERS)
    ]
    pool = Pool.of(
        [*owned, paper("new", "Owl hearing in Ghana", **alike), paper("other", "Basalt habits revisited")]
    )
    scale = StrengthScale(
        pool.corpus.spin, reader_of(pool, [each.key for each in owned]), pool.corpus.to_text
    )
    new, other = scale.levels(pool.find(["new", "other"]))
    assert new >= FAIR > other


def test_one_known_word_of_a_text_makes_no_paper_good():
    text = "Monsoon rainfall variability and eels under greenhouse warming"
    assert set(strengths(reader_of(POOL, [], about=text)).values()) == {Strength.WEAK}
