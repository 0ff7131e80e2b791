"""The ranking tables of docs/benchmarks.md, as Markdown.

    python -m tests.benchmarks.ranking [tasks] [ablation] [survey] [ratings] [speed] [citeulike]

With no argument it prints them all, which takes about an hour.
"""

import sys
import time
import timeit
from dataclasses import replace
from functools import cache
from statistics import mean, median

import numpy as np

from spinshelf_engine.domain.progress import quiet
from spinshelf_engine.domain.ranking import Mode
from spinshelf_engine.evaluation import bench, metrics, refit, selection
from spinshelf_engine.evaluation.tasks import Pool, Question, read_tasks
from spinshelf_engine.graph.arrays import largest
from spinshelf_engine.rank.catalogue import COLLEAGUE, PATHS
from spinshelf_engine.rank.model import Request
from spinshelf_engine.rank.models import model_named, rank
from spinshelf_engine.rank.paths.adjustments import ADJUSTMENTS
from spinshelf_engine.rank.paths.features import STARTS, shortlist
from spinshelf_engine.rank.paths.model import PATHS_MODEL, Paths
from tests.benchmarks import peers
from tests.benchmarks.tables import print_table
from tests.real_data import DATA

CORPORA = ("ieee-vis", "archaeology")
OURS = ("isprec", "isprec++", "paths")


class Unadapted(Paths):
    def learn(self, corpus, reader, progress):
        return None


@cache
def tasks_of(corpus):
    return read_tasks(DATA / "tasks" / corpus)


def six_tasks():
    return [task for corpus in CORPORA for task in tasks_of(corpus)]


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


def tasks():
    results, seconds = {}, []
    for corpus, other in zip(CORPORA, CORPORA[::-1], strict=True):
        pool, foreign = tasks_of(corpus)[0].pool, refit.refit(tasks_of(other))
        rules = peers.citation_peers(pool) | peers.text_peers(pool)
        models = {name: model_named(name) for name in OURS}
        models |= {
            "paths, not adapted": Unadapted(),
            "paths, fitted on the other corpus": Paths(lambda w=foreign: w),
        }
        for task in tasks_of(corpus):
            for name, score in rules.items():
                results.setdefault(name, []).append(ndcgs(task, peer_rankings(task, score)))
            for name, model in models.items():
                began = time.process_time()
                results.setdefault(name, []).append(ndcgs(task, bench.rankings(model, pool, task.questions)))
                seconds += [time.process_time() - began] if name == "paths" else []

    names = [task.name for task in six_tasks()]
    best = [max((results[name][n] for name in rules), key=np.mean) for n in range(len(names))]
    rows = []
    for name, by_task in results.items():
        ratios = [ours.mean() / theirs.mean() for ours, theirs in zip(by_task, best, strict=True)]
        cells = [with_interval(values) if name in models else f"{values.mean():.3f}" for values in by_task]
        rows.append(
            [name, *cells, f"{mean(ratios):.2f} ({_ratio_interval(by_task, best)})", f"{min(ratios):.2f}"]
        )
    rows.append(["CPU seconds for paths", *(f"{each:.0f}" for each in seconds), "", ""])
    print_table(["nDCG@20", *names, "mean ratio to the best peer", "least ratio"], rows)

    gains = [
        ours - plain for ours, plain in zip(results["paths"], results["paths, not adapted"], strict=True)
    ]
    rows = []
    for task, gain in zip(six_tasks(), gains, strict=True):
        large = gain[[len(question.library) >= 100 for question in task.questions]]
        if task.mode is not Mode.MANUSCRIPT:
            rows.append([task.name, with_interval(gain, "+.4f"), len(large), with_interval(large, "+.4f")])
    print_table(["gain from adapting", "all readers", "readers with 100 papers or more", "their gain"], rows)


def _ratio_interval(ours, theirs):
    chance, ratios = np.random.default_rng(0), []
    for _ in range(1000):
        picks = [chance.integers(len(values), size=len(values)) for values in ours]
        ratios.append(
            mean(a[pick].mean() / b[pick].mean() for a, b, pick in zip(ours, theirs, picks, strict=True))
        )
    return "{:.2f} to {:.2f}".format(*np.percentile(ratios, [2.5, 97.5]))


def ablation():
    """Each part is taken out, and the weights are fitted again, on the other corpus."""
    examples = {
        (corpus, task.mode): list(refit.examples(task)) for corpus in CORPORA for task in tasks_of(corpus)
    }

    def scored(among):
        found = []
        for corpus, other in zip(CORPORA, CORPORA[::-1], strict=True):
            for task in tasks_of(corpus):
                weights = refit.fit_mode(task.mode, examples[other, task.mode], among)
                for question, example in zip(task.questions, examples[corpus, task.mode], strict=True):
                    hits = set(np.flatnonzero(example.wanted))
                    missed = range(-len(task.answers[question.reader].wanted) + len(hits), 0)
                    found.append(metrics.ndcg(largest(example.features @ weights, 20), {*hits, *missed}, 20))
        return np.array(found)

    parts = {
        part.name: lambda f, part=part: f.group == part.name
        for part in (*PATHS, *ADJUSTMENTS)
        if part != COLLEAGUE
    }
    parts |= {f"start: {start}": lambda f, start=start: f.start == start for start in STARTS[1:]}
    kinds = {path.name: path.kind for path in PATHS}
    for kind in dict.fromkeys(kinds.values()):
        parts[f"all {kind} paths"] = lambda f, kind=kind: kinds.get(f.group) is kind
    whole = scored(True)
    rows = [
        [
            name,
            with_interval(
                100 * (scored(~np.array([*map(is_part, refit.FEATURES)])) - whole) / whole.mean(), "+.1f"
            ),
        ]
        for name, is_part in parts.items()
    ]
    print_table(["without", "change in nDCG@20, %"], rows)


def survey(longest=4, readers_of_each=12):
    """Every path that the schema allows, as a plain random walk, under the hits and accuracy tests."""
    chains = [
        chain
        for chain in selection.enumerate_paths(longest)
        if not {*chain} & {s.relation for s in COLLEAGUE.steps}
    ]
    found = []
    for task in six_tasks():
        spin = task.pool.corpus.spin
        for question in task.questions[:readers_of_each]:
            reader = task.pool.reader(question)
            listed = shortlist(spin, reader, task.pool.request(question).eligible(spin, reader))
            walks = [
                tuple(step(leave=int(step.edges(spin, reader).forward is not None)) for step in c)
                for c in chains
            ]
            reached = np.stack([listed.walker.at(walk, listed.papers)[:, 0] for walk in walks], axis=1)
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


def ratings(rated=30):
    """A reader keeps the wanted papers among their first 30 and dismisses the others."""
    rows = []
    for task in (task for task in six_tasks() if task.mode is Mode.FOR_YOU):
        pool, before, after = task.pool, [], []
        for question in task.questions:
            wanted = pool.find(task.answers[question.reader].wanted)
            first = _best(pool, pool.reader(question), rated + 20)
            shown, rest = first[:rated], set(wanted) - set(first[:rated])
            kept = pool.keys(np.intersect1d(shown, wanted))
            added = question.added | dict.fromkeys(kept, max(question.added.values()))
            reader = pool.reader(Question("", task.mode, question.library + kept, added, question.wrote))
            dismissed = np.setdiff1d(shown, wanted)
            reader = replace(
                reader, liked=pool.find(kept), dismissed=dismissed, known=np.union1d(reader.known, shown)
            )
            if rest:
                before.append(metrics.ndcg(first[rated:], rest, 20))
                after.append(metrics.ndcg(_best(pool, reader, 20), rest, 20))
        rows.append(
            [
                task.name,
                f"{mean(before):.3f}",
                f"{mean(after):.3f}",
                with_interval(np.subtract(after, before), "+.3f"),
            ]
        )
    print_table(["nDCG@20 on the rest", "no ratings", f"{rated} ratings", "gain"], rows)


def _best(pool, reader, count):
    scores = rank(PATHS_MODEL, pool.corpus, reader, Request(), PATHS_MODEL.learn(pool.corpus, reader, quiet))
    return scores.papers[scores.best(count)]


def speed():
    pool = Pool.read(DATA / "corpora" / "archaeology.jsonl.gz")
    library = np.random.default_rng(0).choice(len(pool.records), 1000, replace=False)
    added = {key: 2010 + number % 15 for number, key in enumerate(pool.keys(library))}
    reader = pool.reader(Question("", Mode.FOR_YOU, list(added), added, list(added)[:20]))
    learned, machine = PATHS_MODEL.learn(pool.corpus, reader, quiet), peers.text_peers(pool)["arxiv-sanity"]

    def re_rank():
        scores = rank(PATHS_MODEL, pool.corpus, reader, Request(count=50), learned)
        scores.explain(scores.best(50))

    jobs = {
        "re-rank with reasons for the top 50": re_rank,
        "arxiv-sanity's SVM refit": lambda: machine(library),
        "learning": lambda: PATHS_MODEL.learn(pool.corpus, reader, quiet),
    }
    rows = [
        [name, f"{1000 * median(timeit.repeat(job, number=1, repeat=9)):.0f}"] for name, job in jobs.items()
    ]
    print_table([f"1,000 library papers, {len(pool.records):,} in the pool", "median ms"], rows)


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
    tables = {table.__name__: table for table in (tasks, ablation, survey, ratings, speed, citeulike)}
    for chosen in sys.argv[1:] or tables:
        tables[chosen]()
