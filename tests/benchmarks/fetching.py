"""What a fetch costs, and how good its pool is, against the stand-in services.

    python -m tests.benchmarks.fetching [PART ...] [--readers N] [--days N]

The clock is simulated: "paced" is the time that the services' rate limits would take.
"""

import argparse
import json
import os
import random
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from statistics import mean
from unittest.mock import patch

import msgspec
from msgspec.structs import replace

from spinshelf_engine import ops
from spinshelf_engine.domain.online import RECOMMENDATIONS_UPDATED, Ending
from spinshelf_engine.domain.progress import quiet
from spinshelf_engine.domain.records import Record, Role
from spinshelf_engine.domain.sources import SourceKind
from spinshelf_engine.evaluation import metrics
from spinshelf_engine.evaluation.tasks import Pool, Question
from spinshelf_engine.parsing.names import parse_name
from spinshelf_engine.profile import graph, learning, readers
from spinshelf_engine.rank.model import Request
from spinshelf_engine.rank.models import model_named, rank
from spinshelf_engine.services.web import CLOCK
from spinshelf_engine.store import sources, sync
from tests import lists
from tests.online.catalogue import Catalogue, read_corpus
from tests.online.libraries import fetch, pool, recommended
from tests.online.stand_in import HANG_UP, Answer, StandIn
from tests.online.year import reached_in_a_year
from tests.real_data import DATA
from tests.store.libraries import agreeing

NETWORK_VIS = DATA / "libraries" / "zotero-network-vis.bib"
IEEE_VIS = DATA / "corpora" / "ieee-vis.jsonl.gz"


@contextmanager
def new_profile():
    with tempfile.TemporaryDirectory() as folder, ops.Profile(Path(folder)) as profile:
        yield profile


@contextmanager
def serving(catalogue, **options):
    with StandIn(catalogue, **options) as services:
        os.environ.update(services.environment | {"NO_PROXY": "127.0.0.1", "OPENALEX_API_KEY": ""})
        yield services


def as_owned(paper, *, doi=True, added=None, mine=False):
    """What a reference manager holds: no abstract, keywords or references."""
    return Record(
        key=paper["id"],
        title=paper["title"],
        authors=tuple(map(parse_name, paper["authors"])),
        year=paper["year"],
        kind="article-journal",
        venue=paper["venue"] or "",
        doi=(doi and paper["doi"]) or "",
        added=f"{int(added)}-01-01" if added else "",
        mine=mine,
    )


def own(profile, records):
    source = sources.ensure(profile.db, SourceKind.PASTED, Role.LIBRARY, "Library", "")
    sync.sync(profile.db, lambda: source, records, trust_removals=True)


def network_vis(options):
    with new_profile() as profile:
        ops.linking.import_source(profile, NETWORK_VIS)
        ops.linking.import_source(profile, IEEE_VIS, role=Role.POOL)
        best = {item.paper.record.doi.lower() for item in recommended(profile, 20)}
    with new_profile() as profile, serving(read_corpus(IEEE_VIS)) as services:
        ops.linking.import_source(profile, NETWORK_VIS)
        report = fetch(profile, services)
        found = [item.paper.record.doi.lower() for item in recommended(profile, 100)]
        print(f"  matched {report.matched} (at least 62), {services.credits} credits (at most 400)")
        print(
            f"  {report.requests} requests, paced {services.clock.elapsed:.0f} s, {report.candidates} candidates"
        )
        print(
            f"  of the whole corpus's top 20: {len(best.intersection(found))} in the top 100 (at least 18),"
        )
        print(f"  and {len(best.intersection(found[:20]))} in the top 20")


def recent_conference_papers(options):
    """150 entries with initials and no DOI, from ieee-vis's last three years, which are moved up to today.

    Their titles may not be sent. In the second run the works have no DOI either, so that only OpenAlex has them.
    """
    corpus = read_corpus(IEEE_VIS)
    shift = date.today().year - max(paper["year"] for paper in corpus)
    corpus = [paper | {"year": paper["year"] + shift} for paper in corpus]
    recent = [paper for paper in corpus if paper["year"] > date.today().year - 3 and paper["authors"]]
    owned = random.Random(options.seed).sample(recent, 150)
    records = [replace(as_owned(paper, doi=False), kind="paper-conference") for paper in owned]
    records = [replace(r, authors=tuple(replace(a, given=a.given[:1]) for a in r.authors)) for r in records]
    for label, works in (
        ("with DOIs", corpus),
        ("without", [p | {"doi": None} if p in owned else p for p in corpus]),
    ):
        with new_profile() as profile, serving(works) as services:
            own(profile, records)
            report = fetch(profile, services)
            sent = " ".join(str(request.params) for request in services.requests).lower()
            titles = sum(" ".join(paper["title"].lower().split()[:4]) in sent for paper in owned)
            print(
                f"  works {label}: matched {report.matched}, {services.credits} credits, {titles} titles sent"
            )


def faults(options):
    """Each fault strikes up to three times: early in the harvest, while matching, and near the end."""
    catalogue = Catalogue(read_corpus(IEEE_VIS))
    kinds = {
        "no fault": None,
        "lost network": lambda services, request: HANG_UP,
        "cut-off replies": lambda services, request: services.right_answer(request)._replace(cut=True),
        "HTML 502": lambda services, request: Answer(502, b"<html>Bad Gateway</html>"),
        "429 too fast": lambda services, request: Answer(429, {}, {"Retry-After": 2}),
        "429 budget": lambda services, request: Answer(429, {"reason": "daily_budget"}, {"Retry-After": 30}),
    }
    undisturbed = None
    for name, fault in kinds.items():
        with new_profile() as profile, serving(catalogue) as services:
            ops.linking.import_source(profile, NETWORK_VIS)
            endings = []
            for more in (2, 40, 235) if fault else ():
                start = len(services.requests) + more
                services.fault = lambda request, at=start, fault=fault: (
                    len(services.requests) > at and fault(services, request)
                )
                endings.append(fetch(profile, services).outcome.ending)
                services.clock.sleep(60)
            services.fault = lambda request: None
            endings.append(fetch(profile, services).outcome.ending)
            titles = pool(profile).keys()
            undisturbed = undisturbed or titles
            print(f"  {name:16} {len(titles ^ undisturbed)} of {len(titles)} differ; {', '.join(endings)}")


def large_libraries(options):
    """Random papers of the archaeology corpus, 15% without their DOI. Each fetches daily while any is sought."""
    corpus = read_corpus(DATA / "corpora" / "archaeology.jsonl.gz")
    catalogue, chance = Catalogue(corpus), random.Random(0)
    for size in (1000, 6000):
        with new_profile() as profile, serving(catalogue) as services:
            own(
                profile,
                [as_owned(paper, doi=chance.random() < 0.85) for paper in chance.sample(corpus, size)],
            )
            first = []

            def watch(stage, done, total, first=first):
                if stage == RECOMMENDATIONS_UPDATED and not first and len(recommended(profile, 20)) == 20:
                    first.append(len(services.requests))

            for day in range(1, options.days + 1):
                started, paced = time.process_time(), services.clock.elapsed
                report = fetch(profile, services, progress=watch)
                print(
                    f"  {size} papers, day {day}: {report.outcome.ending}, {report.matched} matched,"
                    f" {report.candidates} candidates, {report.requests} requests, {report.credits} credits,"
                    f" paced {services.clock.elapsed - paced:.0f} s,"
                    f" {time.process_time() - started:.0f} s of CPU with the stand-in's"
                )
                if not any(
                    "title.search" in request.raw for request in services.requests[-report.requests :]
                ):
                    break
                services.next_day()
            print(f"  {size} papers: first recommendations after {first[0]} requests (at most 30)")


def a_year(options):
    """Weekly fetches for 250 papers of ieee-vis. The much cited among them draw most of the new citations."""
    corpus = read_corpus(IEEE_VIS)
    catalogue, owned = Catalogue(corpus), random.Random(options.seed).sample(corpus, 250)
    with new_profile() as profile, serving(catalogue) as services:
        own(profile, [as_owned(paper) for paper in owned])
        cited = [paper["id"] for paper in owned]
        weights = [1 + catalogue.citations(catalogue.key(name)) for name in cited]
        reached, new, reports = reached_in_a_year(
            profile, services, cited, fetches=52, each=40, weights=weights
        )
        credits = [report.credits for report in reports[1:]]
        print(f"  {reached} of {new} new citing papers reached the pool: {reached / new:.1%} (at least 95%)")
        print(f"  credits: {reports[0].credits} at first, then mean {mean(credits):.0f}, most {max(credits)}")
        print("  endings:", dict(Counter(str(report.outcome.ending) for report in reports)))


def new_users(options):
    """From nothing to a list: by a question that is searched for online, and by an ORCID."""
    corpus, orcid = read_corpus(IEEE_VIS), "0000-0002-1825-0097"
    for paper in corpus:
        paper["orcids"] = {name: orcid for name in paper["authors"] if name == "Tamara Munzner"}
    question, catalogue = "How do people read large networks?", Catalogue(corpus)

    def by_question(profile):
        ops.topics.create_topic(profile, "Networks", about=question)
        assert not lists.find(agreeing(profile), question, online=True).trouble

    def by_orcid(profile):
        (person,) = ops.people.find_people(agreeing(profile), orcid, online=True)
        assert not ops.people.set_me(agreeing(profile), person, online=True).trouble

    for start in (by_question, by_orcid):
        with new_profile() as profile, serving(catalogue) as services:
            started = time.process_time()
            # These actions keep the real time, by which the stand-in would find them too fast.
            with patch.multiple(CLOCK, seconds=services.clock.seconds, sleep=services.clock.sleep):
                start(profile)
            first = services.credits
            report = fetch(profile, services)
            print(
                f"  {start.__name__}: {first} credits, and {services.credits} with a fetch (at most 150);"
                f" {len(services.requests)} requests, {report.candidates} candidates,"
                f" paced {services.clock.elapsed:.0f} s, {time.process_time() - started:.0f} s of CPU"
            )
            for item in recommended(profile, 10):
                print(f"    {item.paper.record.title}")


def next_reads(options, name="archaeology", smallest=0):
    """The harvested pool against the whole pool, each with the reader's own weights and the shipped ones."""
    folder = DATA / "tasks" / name
    corpus = {paper["id"]: paper for paper in read_corpus(folder / "pool.jsonl.gz")}
    catalogue = Catalogue(list(corpus.values()))
    ids_by_key = {catalogue.key(pool_id): pool_id for pool_id in corpus}
    answers = json.loads((folder / "next-reads.answers.json").read_text(encoding="utf-8"))
    questions = [json.loads(line) for line in (folder / "next-reads.readers.jsonl").read_text().splitlines()]
    questions = [question for question in questions if len(question["library"]) >= smallest]
    questions = random.Random(options.seed).sample(questions, min(options.readers, len(questions)))

    whole = Pool.read(folder / "pool.jsonl.gz")
    scores, reports, adapted = defaultdict(list), [], 0
    for question in questions:
        answer = answers[question["reader"]]

        def score(label, ranked, answer=answer):
            kept = [pool_id for pool_id in ranked if pool_id not in answer.get("ignore", ())]
            scores[label].append(metrics.ndcg(kept, set(answer["wanted"]), 20))

        reader = whole.reader(msgspec.convert(question, Question))
        for label, learned in (("personal", MODEL.learn(whole.corpus, reader, quiet)), ("shipped", None)):
            score(f"whole pool, {label}", whole.keys(best(whole.corpus, reader, learned)))

        with new_profile() as profile, serving(catalogue, budget=300) as services:
            added, wrote = question.get("added", {}), question.get("wrote", ())
            own(
                profile,
                [
                    as_owned(corpus[id_], added=added.get(id_), mine=id_ in wrote)
                    for id_ in question["library"]
                ],
            )
            ops.settings.change_settings(profile, pool_limit=len(corpus) // 4)
            reports.append(fetch(profile, services))
            harvested, personal = graph.current_corpus(profile), learning.train(profile)
            adapted += personal.personal
            for label, learned in (("personal", personal), ("shipped", None)):
                positions = best(harvested, readers.reader_of(profile, harvested), learned)
                found = ops.papers.papers_by_id(profile, harvested.spin.ids(positions))
                score(f"harvested, {label}", [ids_by_key[paper.record.key] for paper in found])

    finished = sum(report.outcome.ending is Ending.FINISHED for report in reports)
    print(f"  {len(reports)} readers of {name}; {finished} finished; weights were adapted for {adapted}")
    for figure, limit in (("credits", 300), ("candidates", len(corpus) // 4)):
        counts = [getattr(report, figure) for report in reports]
        print(f"  {figure}: mean {mean(counts):.0f}, most {max(counts)} (at most {limit})")
    for label, values in scores.items():
        print(f"  nDCG@20, {label}: {mean(values):.4f}")
    kept = mean(scores["harvested, personal"]) / mean(scores["whole pool, personal"])
    print(f"  the harvested pool keeps {kept:.1%} (at least 90%)")
    for kind in ("harvested", "whole pool"):
        gains = [a - b for a, b in zip(scores[f"{kind}, personal"], scores[f"{kind}, shipped"], strict=True)]
        low, high = metrics.interval(gains)
        print(f"  {kind}, personal less shipped: {mean(gains):+.4f} (95% interval {low:+.4f} to {high:+.4f})")


def learning_trap(options):
    """Libraries large enough for learning to move the weights, and so to be fooled."""
    next_reads(options, "ieee-vis", smallest=60)


def best(corpus, reader, learned):
    scores = rank(MODEL, corpus, reader, Request(), learned)
    return scores.papers[scores.best(100)]


MODEL = model_named("paths")
_PARTS = (
    network_vis,
    recent_conference_papers,
    faults,
    large_libraries,
    a_year,
    new_users,
    next_reads,
    learning_trap,
)
PARTS = {part.__name__: part for part in _PARTS}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; by default all")
    parser.add_argument("--readers", type=int, default=40)
    parser.add_argument("--seed", type=int, default=0, help="for the sample of readers")
    parser.add_argument("--days", type=int, default=2, help="the most fetches for a large library")
    arguments = parser.parse_args()
    for part in arguments.parts or PARTS:
        print(part, flush=True)
        PARTS[part](arguments)
