"""The tables of docs/cah.md, as Markdown. SPINSHELF_CAH_ENCODER names the encoder.

    python -m tests.benchmarks.cah CACHE [paper] [tasks] [cold] [titles] [meaning] [speed]

Encodings and networks are kept in the folder CACHE between runs. Empty it after changing the model.
"""

import resource
import sys
import tempfile
import time
import timeit
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import median

import numpy as np
from msgspec import structs

from spinshelf_engine import ops
from spinshelf_engine.domain.progress import quiet
from spinshelf_engine.domain.records import Role
from spinshelf_engine.evaluation import bench, metrics, refit
from spinshelf_engine.evaluation.selection import support
from spinshelf_engine.evaluation.tasks import Pool
from spinshelf_engine.graph.arrays import largest, row
from spinshelf_engine.graph.spin import degrees
from spinshelf_engine.rank.cah.array_cache import Folder, cache_of
from spinshelf_engine.rank.cah.building import build
from spinshelf_engine.rank.cah.encoding import encodings_of
from spinshelf_engine.rank.cah.metapaths import AUTHORS, META_PATHS, VENUES
from spinshelf_engine.rank.cah.source import Source
from spinshelf_engine.rank.cah.text_network import TextNetwork
from spinshelf_engine.rank.paths.features import shortlist
from spinshelf_engine.rank.paths.fitting import Example, fit
from spinshelf_engine.rank.paths.weights import SIGNED
from tests import lists
from tests.benchmarks import peers
from tests.benchmarks.ranking import CORPORA, Unadapted, ndcgs, peer_rankings, tasks_of, with_interval
from tests.benchmarks.tables import print_table
from tests.real_data import DATA

STRIPPED = {
    "whole": {},
    "cold": {"references": (), "tags": ()},
    "titles": {"references": (), "tags": (), "abstract": ""},
}
PAPER_TABLE_2 = {
    "Content": (0.862, 0.126, 0.220),
    "CA": (0.896, 0.165, 0.279),
    "CAH, UPU and UPVPU": (0.918, 0.184, 0.307),
}


class Prepared:
    """A pool with its encodings. `texts_as` names the pools whose texts are the same."""

    def __init__(self, pool, name, texts_as):
        self.pool, self._folder = pool, Path(sys.argv[1], f"{name} {Source.chosen().stamp}")
        corpus = replace(pool.corpus, folder=Path(sys.argv[1], texts_as))
        self.texts = encodings_of(corpus, Source.chosen(), cache_of(corpus, Source.chosen()), quiet)

    def index(self, paths=META_PATHS):
        saved, whole = Folder(self._folder / str(len(paths))), Folder(self._folder / str(len(META_PATHS)))
        for name in {*whole.names("network")} - {"network-graph", *saved.names("network")}:
            saved.save(name, whole.load(name))
        return build(self.pool.corpus.spin, self.texts, saved, quiet, paths)

    def variants(self, with_papers_paths=True):
        """Each is a function from a library to every paper's score."""
        index, words = self.index(), self.texts.shares[:, 1:] > 0
        plain = np.array(
            [used @ unit(vectors[1:]) for used, vectors in zip(words, self.texts.vectors, strict=True)]
        )
        untrained = TextNetwork(plain.shape[1])
        untrained.whiten_for(self.texts)
        found = {
            "Content": centroid(plain),
            "Content, weighted and whitened": centroid(untrained.read(self.texts, quiet)[0]),
            "CA": centroid(index.text),
        }
        if with_papers_paths:
            found["CAH, UPU and UPVPU"] = cosine(self.index((AUTHORS, VENUES)))
        return found | {"CAH": cosine(index)}


def unit(vectors):
    vectors = vectors.astype(np.float32)
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


def centroid(vectors):
    vectors = unit(vectors)
    return lambda library: vectors @ vectors[library].sum(axis=0)


def cosine(index):
    return lambda library: index.parts(library, np.ones(len(library))).values.sum(axis=0)


def prepared(corpus, state):
    pool = tasks_of(corpus)[0].pool
    if STRIPPED[state]:
        pool = Pool.of([structs.replace(record, **STRIPPED[state]) for record in pool.records])
    return Prepared(pool, f"{corpus} {state}", f"{corpus} titles" if state == "titles" else corpus)


def paper():
    """The paper's protocol: each author is a user, and their own papers are both library and answer."""
    pool = Pool.read(DATA / "corpora" / "ieee-vis.jsonl.gz")
    wrote, rows = pool.corpus.spin.authors.backward, []
    for name, score in Prepared(pool, "ieee-vis corpus", "ieee-vis corpus").variants().items():
        libraries = (row(wrote, author) for author in range(wrote.shape[0]))
        hits = np.array([np.isin(largest(score(library), 15), library).sum() for library in libraries])
        cells = [name, " / ".join(f"{value:.3f}" for value in PAPER_TABLE_2.get(name, ()))]
        for chosen in (degrees(wrote) >= 1, degrees(wrote) >= 10):
            accuracy, recall = np.mean(hits[chosen] > 0), hits[chosen].sum() / degrees(wrote)[chosen].sum()
            measures = (
                accuracy,
                recall,
                2 * accuracy * recall / (accuracy + recall),
                1 - hits[chosen].mean() / 15,
            )
            cells.append(" / ".join(f"{value:.3f}" for value in measures))
        rows.append(cells)
    prolific = (degrees(wrote) >= 10).sum()
    print_table(
        ["at 15", "Table 2", f"all {wrote.shape[0]:,} authors", f"the {prolific} with 10 or more"], rows
    )


def held_out(state):
    results, names = {}, []
    for corpus in CORPORA:
        ready = prepared(corpus, state)
        rules = {"TF-IDF centroid": peers.text_peers(ready.pool)["TF-IDF centroid"]} | ready.variants(
            state == "whole"
        )
        for task in (replace(task, pool=ready.pool) for task in tasks_of(corpus)):
            names.append(task.name)
            for name, score in rules.items():
                results.setdefault(name, []).append(ndcgs(task, peer_rankings(task, score)))
            results.setdefault("paths", []).append(
                ndcgs(task, bench.rankings(Unadapted(), task.pool, task.questions))
            )
    rows = [[name, *(f"{values.mean():.3f}" for values in by_task)] for name, by_task in results.items()]
    for rival in ("TF-IDF centroid", "paths"):
        gaps = (ours - theirs for ours, theirs in zip(results["CAH"], results[rival], strict=True))
        rows.append([f"CAH − {rival}", *(with_interval(gap, "+.3f") for gap in gaps)])
    print_table([f"nDCG@20, {state}", *names], rows)


@cache
def examples_with_meaning(corpus):
    """By mode: the shortlists of `paths`, with two more columns, likeness to the library and to its nearest three."""
    text, found = prepared(corpus, "whole").index().text, {}
    for task in tasks_of(corpus):
        pool = task.pool
        for question in task.questions:
            reader, answer = pool.reader(question), task.answers[question.reader]
            eligible = pool.request(question).eligible(pool.corpus.spin, reader)
            eligible[pool.find(answer.ignore)] = False
            listed = shortlist(pool.corpus, reader, eligible)
            likeness = np.sort(text[listed.papers] @ text[reader.papers].T, axis=1)
            more = np.stack([likeness.mean(axis=1), likeness[:, -3:].mean(axis=1)], axis=1)
            example = Example(listed.features, np.isin(listed.papers, pool.find(answer.wanted)))
            found.setdefault(task.mode, []).append(
                (example, (more - more.mean(0)) / more.std(0), len(answer.wanted))
            )
    return found


def meaning():
    """`paths` with and without similar meaning, each fitted in the same way on the other corpus."""
    rows, gains = [], []
    for corpus, other in zip(CORPORA, CORPORA[::-1], strict=True):
        for mode, scored in examples_with_meaning(corpus).items():
            taught = examples_with_meaning(other)[mode]
            used = SIGNED | support([(abs(each.features), each.wanted) for each, _, _ in taught]).passes
            before, after = (_refitted(taught, scored, used, added) for added in (0, 2))
            gains += list(100 * (after - before) / before.mean())
            rows.append(
                [
                    f"{corpus} {mode}",
                    f"{before.mean():.3f}",
                    f"{after.mean():.3f}",
                    with_interval(after - before, "+.3f"),
                ]
            )
    print_table(
        ["nDCG@20", "paths", "with similar meaning", "gain"],
        [*rows, ["all, in %", "", "", with_interval(gains, "+.1f")]],
    )


def _refitted(taught, scored, used, added):
    def columns(example, more):
        return np.hstack([example.features[:, used], more[:, :added]])

    signed = np.append(
        np.array([not feature.start for feature in refit.FEATURES])[used], np.zeros(added, bool)
    )
    examples = [
        Example(columns(example, more), example.wanted, 1 / len(taught)) for example, more, _ in taught
    ]
    weights, values = fit(examples, np.zeros(len(signed)), signed, pull=0.02, sparsity=0.001), []
    for example, more, wanted in scored:
        hits = set(np.flatnonzero(example.wanted))
        missed = range(len(hits) - wanted, 0)
        values.append(metrics.ndcg(largest(columns(example, more) @ weights, 20), {*hits, *missed}, 20))
    return np.array(values)


def speed():
    """From an empty profile, with nothing cached. Run it alone, since the memory is the process's peak."""
    with tempfile.TemporaryDirectory() as home, ops.Profile(Path(home)) as profile:
        ops.linking.import_source(profile, DATA / "libraries" / "zotero-network-vis.bib")
        ops.linking.import_source(profile, DATA / "corpora" / "ieee-vis.jsonl.gz", role=Role.POOL)
        ops.settings.change_settings(profile, model="cah")
        starts = {}
        ops.learning.prepare(
            profile, progress=lambda stage, *_: starts.setdefault(stage, time.process_time())
        )
        rows = [
            [stage, f"{seconds:.0f} s"]
            for stage, seconds in zip(starts, np.diff([*starts.values(), time.process_time()]), strict=True)
        ]
        rows.append(["peak memory", f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB"])
        rows.append(
            ["cache", f"{sum(file.stat().st_size for file in Path(home).glob('cache/cah-*/*')) >> 20} MB"]
        )
        with ops.Profile(Path(home), auto_refresh=False) as window:
            times = timeit.repeat(lambda: lists.find(window), timer=time.process_time, number=1, repeat=9)
        rows.append(
            [
                "50 papers with reasons, first and then",
                f"{1000 * times[0]:.0f} and {1000 * median(times):.0f} ms",
            ]
        )
    print_table([Source.chosen().name, "CPU time"], rows)


if __name__ == "__main__":
    tables = {
        "tasks": lambda: held_out("whole"),
        "cold": lambda: held_out("cold"),
        "titles": lambda: held_out("titles"),
    }
    tables |= {table.__name__: table for table in (paper, meaning, speed)}
    for chosen in sys.argv[2:] or tables:
        tables[chosen]()
