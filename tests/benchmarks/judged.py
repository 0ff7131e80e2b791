"""Search, topics from a text, More like this and strength, on papers that people judged.

    python -m tests.benchmarks.judged [search] [unseen] [similar] [strength] [waiting] [--keep FOLDER]

It uses the encoder of the default profile. Encoding takes three minutes, unless FOLDER has kept the vectors.
"""

import argparse
import json
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from msgspec import structs

from spinshelf_engine import ops
from spinshelf_engine.domain.ranking import Mode
from spinshelf_engine.domain.records import Role
from spinshelf_engine.evaluation import bench, refit
from spinshelf_engine.evaluation.tasks import read_tasks
from spinshelf_engine.rank import encoder
from spinshelf_engine.rank.likeness import Meaning
from spinshelf_engine.rank.models import rank
from spinshelf_engine.rank.paths.model import PATHS_MODEL, Paths
from spinshelf_engine.rank.paths.weights import Defaults, shipped
from spinshelf_engine.rank.strength import FAIR
from spinshelf_engine.rank.vectors import Vectors
from tests import lists
from tests.benchmarks.tables import print_table
from tests.real_data import DATA

BM25 = {"cacm": 0.466, "cystic-fibrosis": 0.443, "med": 0.663, "scifact": 0.677}
"""Its nDCG@10 with k1 0.9, b 0.4 and Porter's stems, over title and abstract."""
WAYS = {"by words": False, "with the encoder": True}
FOREIGN_QUESTIONS = 60


@cache
def task_of(name, encoded):
    if not encoded:
        return read_tasks(DATA / "judged" / name)[0]
    task = task_of(name, False)
    return replace(task, pool=task.pool.encoded(VECTORS))


def ndcg(keys, grades):
    def gain(values):
        return sum(value / np.log2(place + 2) for place, value in enumerate(values[:10]))

    return gain([grades.get(key, 0) for key in keys]) / gain(sorted(grades.values(), reverse=True))


def ratios(label, rankings, encoded):
    """`rankings` gives the pool ids for each question of a task. The mean's interval takes BM25's as exact."""
    found, resampled, random = [], [], np.random.default_rng(0)
    for name, baseline in BM25.items():
        task = task_of(name, encoded)
        pairs = zip(rankings(task), task.questions, strict=True)
        values = [ndcg(keys, task.answers[each.reader].grades) / baseline for keys, each in pairs]
        found.append(np.mean(values))
        resampled.append(random.choice(values, (1000, len(values))).mean(axis=1))
    low, high = np.percentile(np.mean(resampled, axis=0), [2.5, 97.5])
    return [label, *(f"{ratio:.3f}" for ratio in found), f"{np.mean(found):.3f} ({low:.2f} to {high:.2f})"]


def as_topics(task, model=PATHS_MODEL):
    return map(task.pool.keys, bench.rankings(model, task.pool, task.questions))


def in_the_search_box(task):
    keys = {(record.title, record.abstract): record.key for record in task.pool.records}
    with TemporaryDirectory() as folder, ops.Profile(Path(folder)) as profile:
        ops.linking.import_source(profile, DATA / "judged" / task.name / "pool.jsonl.gz", role=Role.POOL)
        if task.pool.corpus.meaning():
            (profile.home / encoder.FOLDER).symlink_to(ops.default_home() / encoder.FOLDER)
            (profile.home / "cache").mkdir(exist_ok=True)
            for file in VECTORS.folder.glob("vectors-*.bin"):
                (profile.home / "cache" / file.name).write_bytes(file.read_bytes())
        for question in task.questions:
            papers = lists.find(profile, question.about, top=10, brief=True).papers
            yield [keys.get((paper.record.title, paper.record.abstract)) for paper in papers]


def search():
    rows = [
        ratios(f"{label}, {way}", rankings, encoded)
        for way, encoded in WAYS.items()
        for label, rankings in (("a topic", as_topics), ("the search box", in_the_search_box))
    ]
    print_table(["nDCG@10 against BM25's", *BM25, "mean"], rows)


def unseen():
    """Each set is ranked with weights for a question that were fitted on the other three."""
    cases = {name: list(refit.text_cases(task_of(name, True), name)) for name in BM25}

    def rankings(task):
        fitted = refit.refit_texts([case for name in BM25 if name != task.name for case in cases[name]])
        sets = {**shipped().sets, **{name: fitted[name] for name in fitted if "question" in name}}
        return as_topics(task, Paths(lambda: Defaults(sets)))

    print_table(["nDCG@10 against BM25's", *BM25, "mean"], [ratios(way, rankings, WAYS[way]) for way in WAYS])


def similar():
    """More like this has the weights of a manuscript."""
    folds, rows = json.loads((DATA / "judged" / "csfcube" / "folds.json").read_text(encoding="utf-8")), []
    for way, encoded in WAYS.items():
        task, precisions = task_of("csfcube", encoded), {}
        questions = [structs.replace(each, task=Mode.MANUSCRIPT) for each in task.questions]
        for question, ranked in zip(
            questions, bench.rankings(PATHS_MODEL, task.pool, questions), strict=True
        ):
            hits = np.array(
                [task.answers[question.reader].grades[key] >= 2 for key in task.pool.keys(ranked)]
            )
            precisions[question.reader] = (np.cumsum(hits) / np.arange(1, len(hits) + 1))[hits].mean()
        means = [np.mean([precisions[reader] for reader in fold]) for fold in folds]
        rows.append([way, f"{np.mean(means):.3f}"])
    print_table(["CSFCube", "MAP"], rows)


def first_ten(pool, question):
    scores = rank(PATHS_MODEL, pool.corpus, pool.reader(question), pool.request(question), None)
    best = scores.best(10)
    return pool.keys(scores.papers[best]), scores.level(best)


def strength():
    """Questions on computing are asked of the three medical sets, and the other way round."""
    rows = []
    for way, encoded in WAYS.items():
        tasks = [task_of(name, encoded) for name in BM25]
        foreign = [
            first_ten(task.pool, question)[1].max(initial=0)
            for task in tasks
            for other in tasks
            if (task.name == "cacm") != (other.name == "cacm")
            for question in other.questions[:FOREIGN_QUESTIONS]
        ]
        own = [
            [
                level
                for question in task.questions
                for key, level in zip(*first_ten(task.pool, question), strict=True)
                if task.answers[question.reader].grades.get(key)
            ]
            for task in tasks
        ]
        shares = (np.mean(np.array(levels) >= FAIR) for levels in (foreign, *own, np.concatenate(own)))
        rows.append([way, *(f"{share:.1%}" for share in shares)])
    print_table(
        ["fair or strong", "foreign questions", *(f"relevant in {name}" for name in BM25), "in all"], rows
    )


def waiting():
    """With a random part of each pool encoded."""
    rows = []
    for part in (0.1, 0.5, 0.9):
        shares = []

        def rankings(task, part=part, shares=shares):
            whole = task.pool.corpus.meaning()
            is_encoded = np.random.default_rng(0).random(len(whole.known)) < part
            partly = Meaning(whole._vectors, whole._rows * is_encoded, VECTORS.encoder)
            pool = replace(task.pool, corpus=replace(task.pool.corpus, meaning=lambda: partly))
            ranked = list(bench.rankings(PATHS_MODEL, pool, task.questions, length=10))
            shares.append(is_encoded[np.concatenate(ranked)].mean())
            return map(pool.keys, ranked)

        rows.append([*ratios(f"{part:.0%}", rankings, True), f"{np.mean(shares):.0%}"])
    print_table(["encoded", *BM25, "mean", "encoded among the first ten"], rows)


if __name__ == "__main__":
    tables = {table.__name__: table for table in (search, unseen, similar, strength, waiting)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--keep", type=Path)
    arguments = parser.parse_args()
    with TemporaryDirectory() as temporary:
        VECTORS = Vectors(arguments.keep or Path(temporary), encoder.find(ops.default_home()))
        assert VECTORS.encoder, "Download the encoder first."
        for chosen in arguments.parts or tables:
            tables[chosen]()
