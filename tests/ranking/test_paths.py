from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from spinshelf_engine.domain.progress import quiet
from spinshelf_engine.domain.ranking import Learned, Mode
from spinshelf_engine.evaluation.selection import enumerate_paths, support
from spinshelf_engine.evaluation.tasks import Pool
from spinshelf_engine.rank import catalogue
from spinshelf_engine.rank.paths import personal
from spinshelf_engine.rank.paths.features import TEXT_FEATURES, features_of
from spinshelf_engine.rank.paths.fitting import Example, fit
from spinshelf_engine.rank.paths.model import PATHS_MODEL
from spinshelf_engine.rank.paths.text import FromText
from spinshelf_engine.rank.paths.weights import shipped
from spinshelf_engine.rank.reader import Colleagues, LibraryTags
from spinshelf_engine.rank.walks import Walker
from tests.ranking.worlds import literature, paper, ranked, reader_of, recommended

RECORDS = literature(400)
POOL = Pool.of(RECORDS)
OWNED = [f"p{number}" for number in range(3, 400, 10)]


def contribution(found, key, path):
    return sum(reason.contribution for reason in found[key][1] if reason.path == path)


def test_a_walk_equals_the_dense_product_of_its_discounted_matrices():
    authors = sorted({author for record in RECORDS for author in record.authors}, key=str)
    wrote = np.array([[author in record.authors for author in authors] for record in RECORDS], float)
    step = wrote / np.sqrt(wrote.sum(axis=1, keepdims=True))
    expected = step / np.sqrt(wrote.sum(axis=0)) @ step[POOL.find(OWNED)].sum(axis=0)
    walker = Walker(POOL.corpus.spin, reader_of(POOL, OWNED), np.ones((1, len(OWNED))))
    assert walker.at(catalogue.SAME_AUTHOR.steps, np.arange(400))[0] == pytest.approx(expected, rel=1e-5)
    nodes, values = walker.reach(catalogue.SAME_AUTHOR.steps)
    assert values[0] == pytest.approx(expected[nodes], rel=1e-5)


def test_every_path_of_the_catalogue_is_among_those_that_the_schema_allows():
    assert {tuple(step.relation for step in path.steps) for path in catalogue.PATHS} <= set(
        enumerate_paths(4)
    )


def test_the_shipped_weights_name_real_features_and_no_path_is_negative():
    known = {feature.name: feature for feature in (*features_of(), *TEXT_FEATURES)}
    assert set(Mode) <= shipped().sets.keys()
    for weights in shipped().sets.values():
        assert weights.keys() <= known.keys()
        assert all(weight > 0 for name, weight in weights.items() if known[name].start)


def test_a_path_that_misses_the_wanted_papers_fails_the_hits_and_accuracy_tests():
    wanted = np.array([True, False, False, False])
    walks = np.array([[3, 0, 1], [1, 1, 1], [0, 1, 1], [0, 0, 1]], float)
    found = support([(walks, wanted)])
    assert found.accuracy == pytest.approx([3, 0, 1])
    assert found.passes.tolist() == [True, False, False]


def test_fitting_recovers_the_weights_that_made_the_choices():
    chance, true = np.random.default_rng(0), np.array([2.0, 0.0, -1.0])
    lists = chance.normal(size=(2000, 10, 3))
    choices = (lists @ true + chance.gumbel(size=(2000, 10))).argmax(axis=1)
    examples = [Example(rows, np.arange(10) == choice) for rows, choice in zip(lists, choices, strict=True)]
    assert fit(examples, np.zeros(3), np.array([False, False, True]), pull=0.1) == pytest.approx(
        true, abs=0.15
    )


def test_a_new_uncited_paper_can_win():
    owned = [
        paper(f"eel{n}", f"Eel migration {n}", authors=["Ada Fenn"], cites=["p0"], year=2015)
        for n in range(3)
    ]
    fresh = paper("fresh", "Eel migration at night", authors=["Ada Fenn"], cites=["eel0", "eel1"], year=2020)
    assert next(iter(recommended([*RECORDS, *owned, fresh], ["eel0", "eel1", "eel2"]))) == "fresh"


@pytest.mark.parametrize(
    ("mine", "alike", "other"),
    [
        ("Über die Wanderung der Aale", "Aale und ihre Wanderung im Herbst", "Über die Bauweise der Brücken"),
        ("鳗鱼洄游的观察", "秋季鳗鱼洄游研究", "桥梁结构设计"),
        ("Миграция угрей осенью", "Ночная миграция угрей", "Строительство мостов"),
    ],
)
def test_titles_in_another_language_find_each_other(mine, alike, other):
    found = recommended(
        [*RECORDS[:50], paper("mine", mine), paper("alike", alike), paper("other", other)], ["mine"]
    )
    assert list(found) == ["alike"]
    assert all(
        e.via in mine.lower() and e.via in alike.lower() for r in found["alike"][1] for e in r.evidence
    )


def test_the_users_own_tags_match_keywords_but_workflow_tags_match_nothing():
    pool = Pool.of(
        [
            paper("mine", "Notes"),
            paper("keyword", "First", tags=("Graph-Drawing", "to read", "⭐")),
            paper("workflow", "Star reading", tags=("To Read", "⭐")),
        ]
    )
    tags = LibraryTags.of(pool.corpus.spin, {0: ["graph drawing", "to read", "⭐"]})
    found = ranked(pool, replace(reader_of(pool, ["mine"]), tags=tags))
    assert {key: reasons[0].path for key, (_, reasons) in found.items()} == {"keyword": "shared-tag"}


@pytest.mark.parametrize("known", [{"wrote": ["eels"]}, {"added": {"eels": 2024, "kites": 2015}}])
def test_own_publications_and_recent_additions_count_for_more(known):
    titles = {
        "kites": "Kite flying",
        "eels": "Eel fishing",
        "more-kites": "Kite flying II",
        "more-eels": "Eel fishing II",
    }
    pool = Pool.of([paper(key, title) for key, title in titles.items()])
    assert list(ranked(pool, reader_of(pool, ["kites", "eels"], **known))) == ["more-eels", "more-kites"]


def test_one_large_library_does_not_outweigh_a_close_colleague():
    libraries = {"Hoarder": np.arange(20, 400), "Labmate": np.array([3, 13, 23, 33, 8])}
    found = ranked(POOL, reader_of(POOL, OWNED[:6], Colleagues.of(POOL.corpus.spin, libraries)), top=400)
    from_hoarder = max(contribution(found, key, "colleague") for key in found if key != "p8")
    assert contribution(found, "p8", "colleague") > 2 * from_hoarder > 0


def test_a_weight_of_zero_switches_a_path_off_in_every_mode():
    for mode in Mode:
        found = ranked(POOL, reader_of(POOL, OWNED), mode=mode, overrides={"shared-tag": 0})
        assert not any(contribution(found, key, "shared-tag") for key in found)


def test_asking_for_more_papers_changes_no_score():
    pool = Pool.of(literature(900))
    few, many = (ranked(pool, reader_of(pool, OWNED), count=count) for count in (20, 800))
    assert [score for score, _ in few.values()] == pytest.approx([score for score, _ in many.values()])


def test_the_self_test_hides_the_latest_additions_and_never_the_readers_own_papers():
    reader = reader_of(POOL, OWNED, added={key: 1980 + n for n, key in enumerate(OWNED)}, wrote=OWNED[-1:])
    (test, *training), dated = personal.splits(POOL.corpus.spin, reader)
    assert dated
    assert set(POOL.keys(test.wanted)) == set(OWNED[-7:-1])
    assert all(set(test.hidden) <= set(part.hidden) - set(part.wanted) for part in training)


def test_personal_weights_are_used_exactly_when_they_do_no_worse_in_the_self_test():
    for start in range(4):
        keys = [record.key for record in RECORDS[start::8]]
        learned = PATHS_MODEL.learn(POOL.corpus, reader_of(POOL, keys), quiet)
        usual = PATHS_MODEL.weights(reader_of(POOL, keys), None)
        assert learned.personal == (learned.self_test.personal >= learned.self_test.shipped)
        assert (learned.weights == pytest.approx(usual)) != learned.personal


def test_ratings_move_weight_towards_the_path_that_the_liked_papers_came_by():
    reader = reader_of(POOL, OWNED[:12])
    found = ranked(POOL, reader, top=40)
    by_author = sorted(found, key=lambda key: -contribution(found, key, "same-author"))
    liked, dismissed = POOL.find(by_author[:10]), POOL.find(by_author[-10:])
    rated = replace(
        reader, liked=liked, dismissed=dismissed, known=np.concatenate([reader.known, liked, dismissed])
    )
    before, after = (PATHS_MODEL.learn(POOL.corpus, each, quiet).weights for each in (reader, rated))
    assert after["same-author"] > before["same-author"]


def test_no_walk_passes_through_the_candidate_itself():
    records = [
        paper("alone", "Eel weirs", authors=["Ada Fenn"], tags=("traps",), cites=["tides"]),
        paper("first", "Eel ladders", authors=["Bo Lund"], tags=("fish",), cites=["dams"]),
        paper("second", "Eel lifts", authors=["Bo Lund"], tags=("fish",), cites=["dams"]),
        paper("review", "Rivers", cites=["first", "second"]),
        paper("note", "Lakes", cites=["alone"]),
        *(paper(key) for key in ("tides", "dams")),
        *literature(20),
    ]
    pool = Pool.of(records)
    text = FromText(pool.corpus, reader_of(pool, [], about="eel"))
    alone, first = text.features(pool.find(["alone", "first"]))
    for path in ("authors-of-closest", "tags-of-closest", "references-of-closest", "cited-with-closest"):
        column = [feature.group for feature in TEXT_FEATURES].index(path)
        assert alone[column] == 0 < first[column]


def test_a_paper_dated_in_the_future_shifts_no_age():
    stray = Pool.of([*RECORDS, paper("stray", year=date.today().year + 1)]).corpus.spin.statistics
    assert stray.latest == 2019
    assert stray.age[:-1].tolist() == POOL.corpus.spin.statistics.age.tolist()


def test_weights_that_an_earlier_version_learned_and_unknown_overrides_are_passed_over():
    reader, earlier = reader_of(POOL, OWNED), Learned({"similar-words": 0.4, "age": -9}, True, "")
    assert ranked(POOL, reader, learned=earlier, overrides={"no-such-path": 3}) == ranked(POOL, reader)
