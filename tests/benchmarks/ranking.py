"""The ranking tables of docs/benchmarks.md, as Markdown.

    python -m tests.benchmarks.ranking [real] [simulated] [strength] [screening] [about] [ablation] [survey]
                                       [speed] [citeulike]

With no argument it prints them all, which takes about an hour.
"""

import gzip
import json
import random
import sys
import time
import timeit
from collections import defaultdict
from functools import cache
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import numpy as np
from msgspec import structs

from spinshelf_engine import ops
from spinshelf_engine.domain.progress import quiet
from spinshelf_engine.domain.ranking import Mode, Strength
from spinshelf_engine.domain.records import Role
from spinshelf_engine.evaluation import bench, metrics, refit, selection
from spinshelf_engine.evaluation.simulate import Cut
from spinshelf_engine.evaluation.tasks import Pool, Task, read_tasks
from spinshelf_engine.graph.arrays import largest
from spinshelf_engine.rank.catalogue import COLLEAGUE, PATHS
from spinshelf_engine.rank.models import model_named, rank
from spinshelf_engine.rank.paths.features import shortlist
from spinshelf_engine.rank.paths.model import PATHS_MODEL, Paths
from spinshelf_engine.rank.paths.weights import GROUPS
from spinshelf_engine.rank.strength import StrengthScale, strength_of
from tests.benchmarks import grow, peers, scale, vectors
from tests.benchmarks.tables import print_table
from tests.real_data import DATA

REAL, FIELDS = ("reviews", "acl"), ("ieee-vis", "archaeology", "hep-th")
CORPORA = FIELDS[:2]
OURS = ("isprec", "isprec++", "paths")
SIMULATED_READERS = 150


class Unadapted(Paths):
    def learn(self, corpus, reader, progress):
        return None


@cache
def tasks_of(folder):
    return read_tasks(DATA / "tasks" / folder)


def owner(folder, task, question):
    """What is held out as a whole: a review, an acl reader in all years, or a simulated field."""
    return {"reviews": task.name.split()[0], "acl": question.reader}.get(folder, folder)


@cache
def folds():
    real = {
        owner(folder, task, each) for folder in REAL for task in tasks_of(folder) for each in task.questions
    }
    return {name: number % 3 for names in (sorted(real), FIELDS) for number, name in enumerate(names)}


@cache
def cases():
    return [
        (folds()[owner(folder, task, question)], case)
        for folder in (*REAL, *FIELDS)
        for task in tasks_of(folder)
        for question, case in zip(
            task.questions, refit.cases(task, folder if folder in REAL else ""), strict=True
        )
    ]


@cache
def fitted_without(fold, dropped=None):
    among = np.array([feature.group != dropped for feature in refit.FEATURES])
    return refit.refit([case for number, case in cases() if number != fold], among=among)


def unseen(folder, task, question, dropped=None):
    """The model, with weights that were not fitted on this reader."""
    return Paths(lambda: fitted_without(folds()[owner(folder, task, question)], dropped))


def unseen_rankings(folder, task, *, personal=True, dropped=None):
    for question in task.questions:
        model, reader = unseen(folder, task, question, dropped), task.pool.reader(question)
        learns = personal and task.mode is not Mode.MANUSCRIPT
        learned = model.learn(task.pool.corpus, reader, quiet) if learns else None
        scores = rank(model, task.pool.corpus, reader, task.pool.request(question), learned)
        yield scores.papers[scores.order()[:100]]


def sampled(field):
    return [Task(t.name, t.pool, t.questions[:SIMULATED_READERS], t.answers) for t in tasks_of(field)]


def judged(task, rankings):
    """Pairs of a ranked list, without the papers to ignore, and the set of wanted ids."""
    for question, positions in zip(task.questions, rankings, strict=True):
        answer = task.answers[question.reader]
        yield [key for key in task.pool.keys(positions) if key not in answer.ignore], set(answer.wanted)


def ndcgs(task, rankings):
    return np.array([metrics.ndcg(ranked, wanted, 20) for ranked, wanted in judged(task, rankings)])


def peer_rankings(task, score):
    for question in task.questions:
        library = task.pool.find(question.library)
        allowed = task.pool.corpus.spin.papers["year"] >= (question.since or 0)
        allowed[library] = False
        candidates = np.flatnonzero(allowed)
        yield candidates[largest(score(library)[candidates], 100)]


def with_interval(values, form=".3f"):
    low, high = metrics.interval(values)
    return f"{np.mean(values):{form}} ({low:{form}} to {high:{form}})"


def _ratio(ours, theirs, owners):
    """With a 95% interval, from resampling whole readers or reviews."""
    numbers = np.unique(owners, return_inverse=True)[1]
    sums = np.array([np.bincount(numbers, values) for values in (ours, theirs)])
    picks = np.random.default_rng(0).integers(sums.shape[1], size=(1000, sums.shape[1]))
    low, high = np.percentile(np.divide(*sums[:, picks].sum(axis=2)), [2.5, 97.5])
    return f"{sum(ours) / sum(theirs):.2f} ({low:.2f} to {high:.2f})"


def _against_peers(results, names):
    rows, ratios = [], []
    for name, found in results.items():
        best = max(names, key=lambda peer: mean(found[peer]))
        ratios.append(mean(found["paths"]) / mean(found[best]))
        scores = (f"{mean(found[each]):.3f}" for each in (best, "paths"))
        rows.append([name, best, *scores, _ratio(found["paths"], found[best], found["owners"])])
    print_table(
        ["nDCG@20", "best peer", "its score", "paths", "ratio"],
        [*rows, ["mean", "", "", "", f"{mean(ratios):.2f}"]],
    )


def real():
    results, pool = defaultdict(lambda: defaultdict(list)), None
    for folder in REAL:
        for task in (task for task in tasks_of(folder) if not task.name.endswith("seeds-5")):
            if task.pool is not pool:
                pool, rules = task.pool, peers.text_peers(task.pool)
            found = results[f"{folder} {task.name.split()[1]}"]
            found["owners"] += [owner(folder, task, question) for question in task.questions]
            found["paths"] += list(ndcgs(task, unseen_rankings(folder, task)))
            found["standard"] += list(ndcgs(task, unseen_rankings(folder, task, personal=False)))
            for name, score in rules.items():
                found[name] += list(ndcgs(task, peer_rankings(task, score)))
    _against_peers(results, rules)
    acl = {name: found for name, found in results.items() if name.startswith("acl")}
    acl["all acl"] = {
        key: [x for found in acl.values() for x in found[key]] for key in ("paths", "standard", "owners")
    }
    rows = [[name, _ratio(found["paths"], found["standard"], found["owners"])] for name, found in acl.items()]
    print_table(["personal against standard weights", "ratio"], rows)


def simulated():
    results = {}
    for field in FIELDS:
        rules = peers.citation_peers(tasks_of(field)[0].pool) | peers.text_peers(tasks_of(field)[0].pool)
        for task in sampled(field):
            found = {name: ndcgs(task, peer_rankings(task, score)) for name, score in rules.items()}
            began = time.process_time()
            found["paths"] = ndcgs(task, unseen_rankings(field, task))
            print(task.name, f"{time.process_time() - began:.0f} CPU seconds", file=sys.stderr)
            results[task.name] = found | {"owners": range(len(task.questions))}
    _against_peers(results, rules)


def strength():
    """Over all of each year's papers, for the acl readers."""
    wanted = defaultdict(list)
    for task in (task for task in tasks_of("acl") if task.mode is Mode.NEW):
        spin = task.pool.corpus.spin
        for question in task.questions:
            reader = task.pool.reader(question)
            papers = np.flatnonzero(task.pool.request(question).eligible(spin, reader))
            hits = np.isin(papers, task.pool.find(task.answers[question.reader].wanted))
            for level, hit in zip(
                StrengthScale(spin, reader, task.pool.corpus.to_text).levels(papers).tolist(),
                hits.tolist(),
                strict=True,
            ):
                wanted[strength_of(level)].append(hit)
    total = sum(map(len, wanted.values()))
    rows = [[each, f"{len(wanted[each]) / total:.1%}", f"{np.mean(wanted[each]):.2%}"] for each in Strength]
    print_table(["strength", "share of new papers", "wanted"], rows)


def screening(draws=3):
    """From five seeds: ten times, rate the top 2% of the pool and rank again."""
    results = defaultdict(list)
    for task in (task for task in tasks_of("reviews") if task.name.endswith("seeds-5")):
        pool, machine = task.pool, peers.asreview(task.pool)

        def ours(question, pool=pool, task=task):
            one = Task(task.name, pool, [question], {})
            return next(unseen_rankings("reviews", one))

        def theirs(question, pool=pool, machine=machine):
            kept, dismissed = pool.find(question.library + question.kept), pool.find(question.dismissed)
            scores = machine(kept, dismissed)
            scores[np.append(kept, dismissed)] = -np.inf
            return largest(scores, 100)

        for question in task.questions[:draws]:
            wanted = set(task.answers[question.reader].wanted)
            for name, best in {"ASReview's rule": theirs, "paths": ours}.items():
                kept, dismissed, found = [], [], []
                for _ in range(10):
                    ranked = best(structs.replace(question, kept=kept, dismissed=dismissed))
                    for key in pool.keys(ranked[: round(0.02 * len(pool.records))]):
                        (kept if key in wanted else dismissed).append(key)
                    found.append(len(kept) / len(wanted))
                results[name].append([found[4], found[9]])
    rows = [[name, *(f"{share:.3f}" for share in np.mean(found, axis=0))] for name, found in results.items()]
    print_table(["share of included papers found", "after 10%", "after 20%"], rows)


def about():
    """A later paper's references, from its title and abstract."""
    results = {}
    for corpus in CORPORA:
        pool = tasks_of(corpus)[0].pool
        cut = Cut(Pool.read(DATA / "corpora" / f"{corpus}.jsonl.gz"), pool.corpus.spin.statistics.latest)
        readers = cut.tasks()["about"]
        task = Task(
            corpus, pool, [each for each, _ in readers], {each.reader: answer for each, answer in readers}
        )
        search = peers.text_search(pool)
        results[corpus] = {
            "paths": ndcgs(task, bench.rankings(PATHS_MODEL, pool, task.questions)),
            "TF-IDF search": ndcgs(task, (largest(search(each.about), 100) for each in task.questions)),
            "owners": range(len(readers)),
        }
    _against_peers(results, ["TF-IDF search"])


def ablation():
    """Each path or adjustment is taken out, and the weights are fitted again."""
    tasks = [(folder, task) for folder in REAL for task in tasks_of(folder)]
    tasks += [(field, task) for field in FIELDS for task in sampled(field)]
    is_real = np.array([folder in REAL for folder, task in tasks for _ in task.questions])

    def scored(dropped):
        return np.concatenate(
            [
                ndcgs(task, unseen_rankings(folder, task, personal=False, dropped=dropped))
                for folder, task in tasks
            ]
        )

    whole, rows = scored(None), []
    for group in (group for group in GROUPS if group != COLLEAGUE.name):
        change = scored(group) - whole
        rows.append(
            [
                group,
                *(with_interval(100 * change[at] / whole[at].mean(), "+.1f") for at in (is_real, ~is_real)),
            ]
        )
    print_table(["without", "change in nDCG@20 for real readers, %", "for simulated ones"], rows)


def survey(longest=4, readers_of_each=12):
    """Every path that the schema allows, as a plain random walk, under the hits and accuracy tests."""
    chains = [
        chain
        for chain in selection.enumerate_paths(longest)
        if not {*chain} & {s.relation for s in COLLEAGUE.steps}
    ]
    found = []
    for task in (task for corpus in CORPORA for task in tasks_of(corpus)):
        spin = task.pool.corpus.spin
        for question in task.questions[:readers_of_each]:
            reader = task.pool.reader(question)
            listed = shortlist(task.pool.corpus, reader, task.pool.request(question).eligible(spin, reader))
            walks = [
                tuple(step(leave=int(step.edges(spin, reader).forward is not None)) for step in c)
                for c in chains
            ]
            reached = np.stack([listed.walker.at(walk, listed.papers)[0] for walk in walks], axis=1)
            found.append(
                (reached, np.isin(listed.papers, task.pool.find(task.answers[question.reader].wanted)))
            )
    support, named = (
        selection.support(found),
        {tuple(s.relation for s in path.steps): path.name for path in PATHS},
    )
    rows = [
        [
            ", ".join(r.name for r in chain),
            named.get(chain, ""),
            f"{hits:.2f}",
            f"{accuracy:.1f}",
            "yes" if passes else "no",
        ]
        for chain, hits, accuracy, passes in zip(chains, *support, support.passes, strict=True)
    ]
    print(f"{len(chains)} paths, of which {support.passes.sum()} pass.\n")
    print_table(
        ["relations", "in the catalogue", "hits", "accuracy", "passes"],
        sorted(rows, key=lambda r: -float(r[3])),
    )


def speed():
    """1,000 library papers among 21,466. Each re-rank is followed by a refit, so that both meet the same load."""
    corpus = DATA / "corpora" / "archaeology.jsonl.gz"
    with gzip.open(corpus, "rt", encoding="utf-8") as lines:
        owned = random.Random(0).sample(list(map(json.loads, lines)), 1000)
    pool = Pool.read(corpus)
    machine, library = peers.text_peers(pool)["arxiv-sanity"], pool.find([each["id"] for each in owned])
    runs = defaultdict(list)
    with TemporaryDirectory() as folder, ops.Profile(Path(folder, "profile")) as profile:
        grow.write_library(Path(folder, "owned.bib"), owned, random.Random(0))
        ops.linking.import_source(profile, Path(folder, "owned.bib"))
        ops.linking.import_source(profile, corpus, role=Role.POOL)
        vectors.encode(profile.home)
        ops.learning.prepare(profile)
        for rating, seconds in scale.re_ranks(profile, 9):
            refit_seconds = timeit.timeit(lambda: machine(library), timer=time.process_time, number=1)
            for name in ("any rating", rating):
                runs[name].append((seconds, refit_seconds))
    medians = {name: 1000 * np.median(times, axis=0) for name, times in runs.items()}
    rows = [[name, f"{ours:.0f}", f"{svm:.0f}", f"{ours / svm:.2f}"] for name, (ours, svm) in medians.items()]
    print_table(
        ["50 cards ready to paint, after", "median CPU ms", "arxiv-sanity's SVM refit", "ratio"], rows
    )


def citeulike():
    measures = {
        "P": metrics.precision,
        "R": metrics.recall,
        "F": metrics.f_score,
        "success": metrics.success,
        "nDCG": metrics.ndcg,
        "MRR": metrics.reciprocal_rank,
    }
    columns = [(name, k) for name in measures for k in (3, 30, 60)] + [("MRR", 300)]
    results = {}
    for task in tasks_of("citeulike-a"):
        for method, rankings in _crowd_rankings(task):
            values = [
                [measures[name](*pair, k) for name, k in columns]
                for pair in judged(task, rankings)
                if pair[1]
            ]
            results.setdefault(method, []).append(np.array(values))
            print(task.name, method, np.mean(values, axis=0)[[0, 5, -1]], file=sys.stderr, flush=True)
    by_reader = {method: np.mean(folds, axis=0) for method, folds in results.items()}
    rows = [
        [f"{name}@{k}", *(f"{v[:, n].mean():.3f}" for v in by_reader.values())]
        for n, (name, k) in enumerate(columns)
    ]
    for n in (0, 5, len(columns) - 1):
        intervals = (
            "{:.3f} to {:.3f}".format(*metrics.interval(values[:, n])) for values in by_reader.values()
        )
        rows.append(["{}@{}, interval".format(*columns[n]), *intervals])
    print_table(["five folds", *by_reader], rows)


def _crowd_rankings(task):
    read = task.pool.colleagues(task.questions).read_by.backward
    for name, score in peers.collaborative_peers(task.pool, read):
        blocks = np.array_split(np.arange(read.shape[0]), 40)
        rows = (row for block in blocks for row in np.where(read[block].toarray(), -np.inf, score(block)))
        yield name, (largest(row, 300) for row in rows)
    for name in OURS:
        yield (
            name,
            bench.rankings(model_named(name), task.pool, task.questions, with_colleagues=True, length=300),
        )


if __name__ == "__main__":
    every = real, simulated, strength, screening, about, ablation, survey, speed, citeulike
    tables = {table.__name__: table for table in every}
    for chosen in sys.argv[1:] or tables:
        tables[chosen]()
