"""When the stop sign comes in real reviews, screened through the product's own operations.

python -m tests.benchmarks.stopping [--draws N] [--only NAME ...]

A run starts from five included papers, decides on the top 2% as the review's team did, and ranks again.
"""

import argparse
import json
import tempfile
from pathlib import Path
from statistics import mean

from spinshelf_engine import ops
from spinshelf_engine.domain.reviews import RECALL_PERCENT, SIGNIFICANCE
from spinshelf_engine.domain.user_data import Rating
from spinshelf_engine.rank.stopping import chance_of_missing
from spinshelf_engine.store import papers
from tests import lists
from tests.real_data import DATA


def screen(profile, topic, wanted, batch):
    """Whether each study was wanted, in the order offered, up to the stop sign."""
    while not (counts := ops.screening.counts(profile, topic)).may_stop:
        offered = lists.cards(profile, top=batch, start=topic, brief=True)
        for each in offered:
            rating = Rating.KEEP if each.paper.id in wanted else Rating.DISMISS
            ops.triage.rate(profile, [each.paper.id], rating, topic=topic)
    # A user sees the sign after each decision, so it may have come within a batch.
    finds, total = counts.finds, len(counts.finds) + counts.left
    signs = (n for n in range(len(finds) + 1) if chance_of_missing(finds[:n], total - n) < SIGNIFICANCE)
    return finds[: next(signs)], total


def runs(folder, draws):
    answers = json.loads((folder / "seeds-5.answers.json").read_text())
    for line in (folder / "seeds-5.readers.jsonl").read_text().splitlines()[:draws]:
        reader = json.loads(line)
        with tempfile.TemporaryDirectory() as home, ops.Profile(Path(home)) as profile:
            profile.db.execute("PRAGMA synchronous = OFF")
            # A name without words sets no first order.
            topic, _ = ops.screening.start_screening(profile, "1", [folder / "pool.jsonl.gz"])
            paper_of = {each.record.key: each.paper_id for each in papers.statements(profile.db, "1")}
            seeds = {paper_of[key] for key in reader["library"]}
            ops.triage.rate(profile, seeds, Rating.KEEP, topic=topic)
            wanted = {paper_of[key] for key in answers[reader["reader"]]["wanted"]} - seeds
            finds, total = screen(profile, topic, wanted, round(0.02 * len(paper_of)))
        early = [sum(finds[len(seeds) :][: round(part * len(paper_of))]) / len(wanted) for part in (0.1, 0.2)]
        yield *early, len(finds) / total, sum(finds) / len(wanted | seeds)


def main():
    folders = {folder.name: folder for folder in sorted((DATA / "tasks/reviews").iterdir())}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=3)
    parser.add_argument("--only", nargs="+", choices=folders, default=folders)
    arguments, results = parser.parse_args(), []
    print(f"{'':26} {'at 10%':>8} {'at 20%':>8} {'screened':>8} {'recall':>8}")
    for name in arguments.only:
        for run in runs(folders[name], arguments.draws):
            results.append(run)
            print(f"{name:26}", *(f"{share:8.3f}" for share in run), flush=True)
    print(f"{'mean':26}", *(f"{mean(column):8.3f}" for column in zip(*results, strict=True)))
    early = sum(run[-1] < RECALL_PERCENT / 100 for run in results)
    print(f"The sign came too early in {early} of {len(results)} runs.")


if __name__ == "__main__":
    main()
