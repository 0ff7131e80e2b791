from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spinshelf_engine.domain.progress import quiet
from spinshelf_engine.evaluation.tasks import Pool
from spinshelf_engine.rank.isprec import bpr
from spinshelf_engine.rank.isprec.model import ISPREC_PLUS_PLUS
from spinshelf_engine.rank.isprec.walk import EDGE_TYPES, Network, Sample
from spinshelf_engine.rank.reader import Colleagues
from tests.ranking.worlds import literature, ranked, reader_of

weights = st.lists(st.floats(0.05, 1), min_size=5, max_size=5).map(np.array)


def small_world(seed):
    records, chance = literature(18, seed), np.random.default_rng(seed)
    libraries = {name: chance.choice(18, 5, replace=False) for name in ("me", "Ines", "Bo")}
    pool = Pool.of(records)
    others = Colleagues.of(pool.corpus.spin, {name: libraries[name] for name in ("Ines", "Bo")})
    return pool, libraries, reader_of(pool, pool.keys(libraries["me"]), others)


def dense_walk(records, libraries, theta):
    """Equations 1 and 2 of the paper, on the whole adjacency matrix."""
    weight = dict(zip("UAVTP", theta, strict=True))
    edges = {(("P", records[n].key), ("U", name)) for name, library in libraries.items() for n in library}
    for record in records:
        ends = [("A", author.name) for author in record.authors] + [("T", tag) for tag in record.tags]
        ends += [("V", record.venue)] + [("P", name.removeprefix("id:")) for name in record.references]
        edges |= {(("P", record.key), end) for end in ends}
    nodes = {node: number for number, node in enumerate(sorted({node for edge in edges for node in edge}))}
    matrix = np.zeros((len(nodes), len(nodes)))
    for source, target in edges | {edge[::-1] for edge in edges}:
        matrix[nodes[target], nodes[source]] = weight[target[0]] if source[0] == "P" else 1
    matrix /= matrix.sum(axis=0)
    start = visits = np.eye(len(nodes))[nodes["U", "me"]]
    for _ in range(3):
        visits = 0.8 * matrix @ visits + 0.2 * start
    return np.array([visits[nodes["P", record.key]] for record in records])


@given(st.integers(0, 1000), weights)
def test_the_split_walk_equals_a_dense_walk_with_restart(seed, theta):
    pool, libraries, reader = small_world(seed)
    unread = np.setdiff1d(np.arange(18), libraries["me"])
    network, expected = (
        Network.of(pool.corpus.spin, reader),
        dense_walk(pool.records, libraries, theta)[unread],
    )
    assert sum(network.split(theta).values())[unread] == pytest.approx(expected)
    assert Sample(network, unread).scores_and_gradient(theta)[0] == pytest.approx(expected)


def test_a_reader_is_not_their_own_colleague():
    pool, libraries, alone = small_world(3)
    everyone = replace(Colleagues.of(pool.corpus.spin, libraries), me=0)
    among_all = reader_of(pool, pool.keys(libraries["me"]), everyone)
    assert ranked(pool, among_all, "isprec") == ranked(pool, alone, "isprec")


@given(st.integers(0, 1000), weights)
def test_the_gradient_of_the_loss_matches_finite_differences(seed, theta):
    pool, libraries, reader = small_world(seed)
    unread = np.setdiff1d(np.arange(18), libraries["me"])
    batches = [bpr.Batch(Sample(Network.of(pool.corpus.spin, reader), unread), positives=4, scale=50)]

    def loss(at):
        return bpr.loss_and_gradient(at, batches)[0]

    expected = [(loss(theta + step) - loss(theta - step)) / 2e-6 for step in 1e-6 * np.eye(5)]
    assert bpr.loss_and_gradient(theta, batches)[1] == pytest.approx(expected, abs=1e-5)


def test_all_six_meta_paths_of_the_paper_give_reasons():
    pool, _, reader = small_world(1)
    routes = {reason.route for _, reasons in ranked(pool, reader, "isprec").values() for reason in reasons}
    assert routes == {"U-P-P", "U-P-P-P", "U-P-A-P", "U-P-V-P", "U-P-T-P", "U-P-U-P"}


def test_a_library_too_small_to_learn_from_keeps_equal_weights_and_says_so():
    pool = Pool.of(literature(100))
    learned = ISPREC_PLUS_PLUS.learn(pool.corpus, reader_of(pool, ["p1", "p2", "p3"]), quiet)
    assert learned.weights == dict.fromkeys(EDGE_TYPES, 0.2)
    assert not learned.personal
    assert "equal" in learned.note
