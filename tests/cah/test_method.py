import random

import numpy as np
import pytest
from msgspec.structs import replace

from spinshelf_engine.domain.progress import quiet
from spinshelf_engine.domain.records import Record
from spinshelf_engine.evaluation.tasks import Pool
from spinshelf_engine.graph.terms import Spellings
from spinshelf_engine.rank.cah import metapaths, words
from spinshelf_engine.rank.cah.model import CAH
from spinshelf_engine.rank.cah.training_data import lessons
from tests.ranking.worlds import literature, paper, ranked, reader_of, word

RECORDS = literature(300)
POOL = Pool.of(RECORDS)
OWNED = [f"p{number}" for number in range(5, 300, 30)]

LINKS = {
    "author-circle": lambda a, b: {x.name for x in a.authors} & {x.name for x in b.authors},
    "venue-circle": lambda a, b: {a.venue} & {b.venue},
    "tag-circle": lambda a, b: {*a.tags} & {*b.tags},
    "citation-circle": lambda a, b: {None} if a.ids[0] in b.references or b.ids[0] in a.references else set(),
}


def learned_ranking(pool, keys, **request):
    reader = reader_of(pool, keys)
    return ranked(pool, reader, "cah", CAH.learn(pool.corpus, reader, quiet), **request)


def cliques(by):
    """Papers with random texts that cite only within their tag, or only within their author's work."""
    chance, records = random.Random(0), []
    for n in range(480):
        marks = {"tags": chance.randrange(24), "authors": chance.randrange(24)}
        kin = [record.key for record, theirs in records if theirs[by] == marks[by]]
        record = paper(
            f"p{n}",
            " ".join(word(chance.randrange(200)) for _ in range(6)),
            authors=[f"Ada {word(300 + marks['authors']).capitalize()}"],
            tags=(word(400 + marks["tags"]),),
            cites=chance.sample(kin, min(len(kin), 4)),
            year=1980 + n // 12,
        )
        records.append((record, marks))
    return Pool.of([record for record, _ in records])


def test_feature_words_are_the_rare_ones_in_their_order_without_stop_words():
    common = " ".join(word(n) for n in range(30))
    records = [paper(str(n), "Notes", abstract=common) for n in range(40)]
    records += [paper(key, "The eels", abstract=f"{common} of weirs") for key in "ab"]
    found = words.passage(records[-1], Pool.of(records).corpus.spin.lexicon)
    chosen = [found.text[start:end] for start, end in found.spans[1:]]
    assert (len(chosen), chosen[0], chosen[-1]) == (24, "eels", "weirs")
    assert not {"The", "of"} & {*chosen}
    assert sum(found.shares) == pytest.approx(1)


def test_walks_end_on_each_neighbour_as_often_as_equal_steps_imply():
    records = [paper("a", authors=["Ada Fenn", "Bo Lund"]), paper("b", authors=["Ada Fenn"]), paper("alone")]
    records += [paper(f"c{n}", authors=["Bo Lund"]) for n in range(7)]
    found = metapaths.neighbours(Pool.of(records).corpus.spin, [metapaths.AUTHORS])
    visits = {int(p): int(v) for p, v in zip(found.papers[0, 0], found.visits[0, 0], strict=True) if v}
    assert set(visits) == {1, *range(3, 10)}
    assert visits[1] / 128 == pytest.approx(1 / 2 * 1 / 2, abs=0.08)
    assert sum(visits[n] for n in range(3, 10)) / 128 == pytest.approx(1 / 2 * 7 / 8, abs=0.1)
    assert not found.visits[0, 2].any()


def test_the_text_network_never_sees_the_lists_that_train_the_graph_network():
    taught = lessons(cliques("tags").corpus.spin)
    groups = {frozenset(group.tolist()) for group in taught.groups}
    assert len(taught.readers) >= 30
    for reader, library in zip(taught.readers, taught.libraries, strict=True):
        assert frozenset([reader, *library]) not in groups


def test_contributions_add_up_and_every_piece_of_evidence_is_true(encoder):
    seen = set()
    for key, (score, reasons) in learned_ranking(POOL, OWNED, top=150).items():
        new = RECORDS[POOL.positions[key]]
        assert sum(reason.contribution for reason in reasons) == pytest.approx(score, rel=1e-9)
        assert -1 <= score <= 1
        for reason in reasons:
            assert reason.contribution > 0 or not reason.evidence
            for number, evidence in enumerate(reason.evidence):
                own = RECORDS[evidence.paper]
                assert own.key in OWNED
                if reason.path == "similar-meaning":
                    assert all((evidence.via or "") in words.text_of(each).lower() for each in (own, new))
                elif evidence.via_paper is None:
                    assert evidence.via in LINKS[reason.path](own, new)
                else:
                    between = RECORDS[evidence.via_paper]
                    assert evidence.via == between.title
                    assert LINKS[reason.path](between, new)
                    assert number or "close in meaning" in reason.text or LINKS[reason.path](between, own)
                seen.add((reason.path, evidence.via_paper is None))
    assert len(seen) == 9


def test_a_paper_with_no_link_is_found_by_its_text_and_names_its_nearest_paper_and_words(encoder):
    twin = paper("twin", RECORDS[35].title + " again", abstract=RECORDS[35].abstract)
    found = learned_ranking(Pool.of([*RECORDS, twin]), ["p35"], top=300)
    (reason,) = found["twin"][1]
    others = [r.contribution for _, reasons in found.values() for r in reasons if r.path == reason.path]
    assert reason.contribution == max(others)
    assert reason.evidence[0].title == RECORDS[35].title
    attended = reason.text.partition("most attention on")[2].split("“")[1:]
    assert len(attended) == 3
    assert all(each.partition("”")[0] in words.text_of(twin).lower() for each in attended)


def test_attention_across_meta_paths_goes_to_the_one_that_predicts_references(encoder):
    by_tags, by_authors = (
        CAH.learn(pool.corpus, reader_of(pool, ["p1"]), quiet).weights
        for pool in map(cliques, ["tags", "authors"])
    )
    assert by_tags["tag-circle"] > 2 * by_authors["tag-circle"]
    assert by_authors["author-circle"] > 2 * by_tags["author-circle"]
    assert sum(by_tags.values()) == pytest.approx(1)


def test_word_attention_moves_to_the_words_that_hold_groups_together(encoder):
    import torch

    from spinshelf_engine.rank.cah.encoder import Encoder
    from spinshelf_engine.rank.cah.text_network import TextNetwork, train_text

    chance, subjects = random.Random(0), [word(n) for n in range(1, 60, 3)]
    titles = [[subjects[n % 20], *(word(k) for k in chance.sample(range(100, 200), 4))] for n in range(400)]
    records = [paper(str(n), " ".join(chance.sample(title, 5))) for n, title in enumerate(titles)]
    lexicon = Pool.of(records).corpus.spin.lexicon
    reading = Encoder(encoder)
    texts = words.Encodings.joined([next(reading.batches([words.passage(r, lexicon)])) for r in records])
    is_subject = np.array(
        [
            [Spellings(r.title).of(t) in subjects for t in ts.tolist()]
            for r, ts in zip(records, texts.terms, strict=True)
        ]
    )
    torch.manual_seed(0)
    network = TextNetwork(64)
    network.whiten_for(texts)
    before = network.read(texts, quiet)[1][is_subject].mean()
    train_text(network, texts, [np.arange(n % 20, 400, 20) for n in range(640)], quiet)
    attention = network.read(texts, quiet)[1]
    assert attention[is_subject].mean() > 3 * before
    assert attention.sum(axis=1) == pytest.approx(1, abs=1e-5)


def test_ranking_and_training_both_compute_the_cosine_of_the_whole_vectors():
    torch = pytest.importorskip("torch")
    from spinshelf_engine.rank.cah.graph_network import Graph, GraphNetwork
    from spinshelf_engine.rank.cah.index import Index

    def unit(rows):
        return rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-12)

    spin, library, everyone = POOL.corpus.spin, np.array([3, 50, 51, 200]), torch.arange(300)
    text = unit(np.random.default_rng(0).normal(size=(300, 8))).astype(np.float32)
    found = metapaths.neighbours(spin, metapaths.META_PATHS)
    network, graph = GraphNetwork(8, metapaths.META_PATHS), Graph.of(text, found)
    with torch.no_grad():
        attention, shares, gates, _, lengths = (part.numpy() for part in network(graph, everyone))
        trained_on = network.cosines(graph, everyone, torch.isin(everyone, torch.from_numpy(library))[None])[
            0
        ]
    index = Index(spin.papers, text, None, None, found.papers, attention, shares, gates, lengths)

    paid = np.zeros((4, 300, 300))
    np.add.at(paid, (np.arange(4)[:, None, None], np.arange(300)[:, None], found.papers), attention)
    circles = [
        gates[2] * share**0.5 * unit(unit(each) + np.eye(300))
        for share, each in zip(shares, paid, strict=True)
    ]
    vectors = unit(np.hstack([gates[0] * text, gates[1] * np.tensordot(shares, paid, 1) @ text, *circles]))
    expected = vectors @ unit(vectors[library].sum(axis=0))
    assert index.parts(library, np.ones(4)).values.sum(axis=0) == pytest.approx(expected, abs=1e-5)
    assert trained_on.numpy() == pytest.approx(expected, abs=1e-5)


def test_a_weight_set_by_the_user_scales_only_its_own_part(encoder):
    def parts(**request):
        reasons = learned_ranking(POOL, OWNED, top=300, also=POOL.find(["p6"]), **request)
        return {(key, r.path): r.contribution for key, (_, each) in reasons.items() for r in each}

    weight = CAH.learn(POOL.corpus, reader_of(POOL, OWNED), quiet).weights["tag-circle"]
    before, after = parts(), parts(overrides={"tag-circle": 2 * weight})
    assert after == pytest.approx({at: value * (1 + (at[1] == "tag-circle")) for at, value in before.items()})


def test_learning_is_seeded(encoder):
    assert learned_ranking(Pool.of(RECORDS), OWNED) == learned_ranking(POOL, OWNED)


@pytest.mark.parametrize(
    "mine",
    [
        paper("mine", "Owl hearing"),
        paper("mine", "Owl hearing", abstract="owl 鳥の聴覚 🦉 " * 900),
        replace(Record(key="mine", doi="10.5555/bare"), references=("id:owl",)),
    ],
    ids=["a title", "a long text in several scripts", "no text"],
)
def test_one_paper_in_a_pool_of_three_finds_its_like(encoder, mine):
    pool = Pool.of([mine, paper("rock", "Basalt lava columns"), paper("owl", "Owl hearing in flight")])
    assert next(iter(learned_ranking(pool, ["mine"]))) == "owl"


def test_a_reason_says_which_paper_cites_which(encoder):
    records = [
        paper("old", "Owl hearing"),
        paper("mine", "Owl flight", cites=["old"]),
        paper("new", "Heron flight", cites=["mine"]),
        *RECORDS[:40],
    ]
    found = learned_ranking(Pool.of(records), ["mine"])
    texts = {key: [reason.text for reason in found[key][1]] for key in ("old", "new")}
    assert "It is cited by “Owl flight” in your library." in texts["old"]
    assert "It cites “Owl flight” in your library." in texts["new"]
