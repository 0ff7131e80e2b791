"""CPU time and peak memory of each stage, with a library of 6,000 papers and pools of several sizes.

    python -m tests.benchmarks.scale FOLDER [30000 300000 1000000]

FOLDER takes the grown corpora and a profile for each size; the largest needs about 12 GB.
Each stage runs in a process of its own, so that its memory is its own.
"""

import multiprocessing
import resource
import shutil
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median

from spinshelf_engine import ops
from spinshelf_engine.domain.records import Role
from spinshelf_engine.domain.user_data import Rating
from spinshelf_engine.profile import graph
from tests import lists
from tests.benchmarks import grow, vectors
from tests.benchmarks.tables import print_table
from tests.real_data import DATA


def import_library(profile, library, pool):
    ops.linking.import_source(profile, library)


def add_pool(profile, library, pool):
    ops.linking.import_source(profile, pool, role=Role.POOL)


def build_graph(profile, library, pool):
    graph.corpus(profile)


def encode(profile, library, pool):
    vectors.encode(profile.home)


def learn(profile, library, pool):
    ops.learning.train(profile)


def first_recommendations(profile, library, pool):
    assert len(lists.cards(profile)) == 50


def re_ranks(profile, rounds):
    """Rates the top paper in each way in turn, and yields the CPU time until the next 50 cards are ready to paint."""
    profile.auto_refresh = False  # As in the window, where learning follows in the background.
    cards, ratings = lists.cards(profile, brief=True), [Rating.KEEP, Rating.LATER, Rating.DISMISS] * rounds
    for rating in ratings:
        ops.triage.rate(profile, [cards[0].paper.id], rating)
        began = time.process_time()
        cards = lists.cards(profile, brief=True)
        yield rating, time.process_time() - began
    for _ in ratings:
        ops.triage.undo_rating(profile)


def re_rank(profile, library, pool):
    return median(seconds for _, seconds in re_ranks(profile, 5))


def re_rank_after_a_keep(profile, library, pool):
    return median(seconds for rating, seconds in re_ranks(profile, 5) if rating is Rating.KEEP)


def update_graph_after_one_new_paper(profile, library, pool):
    ops.linking.import_text(
        profile, "@article{new, author = {Fenn, Ada}, title = {Eel bones from a midden}, year = 2024}"
    )
    graph.corpus(profile)


STAGES = (
    import_library,
    add_pool,
    build_graph,
    encode,
    learn,
    first_recommendations,
    re_rank,
    re_rank_after_a_keep,
)


def _measured(stage, home, files):
    began = time.process_time()
    with ops.Profile(home) as profile:
        seconds = stage(profile, *files) or time.process_time() - began
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, peak / (2**20 if sys.platform == "darwin" else 2**10)


def measure(stage, home, files):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        seconds, megabytes = process.submit(_measured, stage, home, files).result()
    print(home.name, stage.__name__, f"{seconds:.3f} s, {megabytes:.0f} MB", file=sys.stderr, flush=True)
    return f"{seconds:.3g} s, {megabytes:,.0f} MB"


def first_job(profile, library, pool):
    for stage in (import_library, add_pool, first_recommendations):
        stage(profile, library, pool)


def fresh(home):
    shutil.rmtree(home, ignore_errors=True)
    return home


def main(folder, sizes):
    real = DATA / "libraries" / "zotero-network-vis.bib", DATA / "corpora" / "ieee-vis.jsonl.gz"
    print(
        "From a real library and pool to recommendations:",
        measure(first_job, fresh(folder / "real"), real),
        "\n",
    )
    columns = []
    for size in sizes:
        files, home = grow.write(folder, size), fresh(folder / f"profile-{size}")
        columns.append([measure(stage, home, files) for stage in STAGES])
        subprocess.run([sys.executable, "-m", "tests.benchmarks.window", "--profile", home], check=True)
        columns[-1].append(measure(update_graph_after_one_new_paper, home, files))
    names = [stage.__name__.replace("_", " ") for stage in (*STAGES, update_graph_after_one_new_paper)]
    print_table(["pool", *(f"{size:,}" for size in sizes)], zip(names, *columns, strict=True))


if __name__ == "__main__":
    main(Path(sys.argv[1]), [int(size) for size in sys.argv[2:]] or [30_000, 300_000, 1_000_000])
