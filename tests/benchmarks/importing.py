"""A whole import against pybtex's parse alone, and how its time grows with the library.

python -m tests.benchmarks.importing
"""

import multiprocessing
import re
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pybtex.database
import pybtex.errors

from spinshelf_engine import ops
from spinshelf_engine.importers import read_file
from tests.real_data import DATA

LIBRARY = DATA / "libraries" / "betterbibtex-large-physics.bib"
POOL = DATA / "corpora" / "archaeology.jsonl.gz"
RUNS = 5


def parse_with_pybtex(path):
    with pybtex.errors.capture():
        return len(pybtex.database.parse_file(path, "bibtex").entries)


def read(path):
    return sum(1 for _ in read_file(path).entries)


def import_whole(path):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        return ops.linking.import_source(ops.Profile(Path(home)), path).records


def timed(job, path):
    start = time.process_time()
    count = job(path)
    return time.process_time() - start, count


def best_seconds(*jobs):
    """The jobs take turns, so that all meet the same load, each in a fresh process with cold caches."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        rounds = [[pool.submit(timed, job, path).result() for job, path in jobs] for _ in range(RUNS)]
    for (job, path), runs in zip(jobs, zip(*rounds, strict=True), strict=True):
        seconds, count = min(runs)
        each = seconds / count * 1e6
        print(f"{job.__name__:18} {path.name:32} {count:6} records {seconds:6.2f} s {each:5.0f} µs each")
        yield seconds


def write_every_tenth_entry(path):
    entries = re.split(r"(?m)^(?=@)", LIBRARY.read_text(encoding="utf-8"))
    path.write_text("".join(entries[1::10]), encoding="utf-8")


def main():
    with tempfile.TemporaryDirectory() as folder:
        sample = Path(folder) / "every-tenth-entry.bib"
        write_every_tenth_entry(sample)
        baseline, whole, tenth, *_ = best_seconds(
            (parse_with_pybtex, LIBRARY),
            (import_whole, LIBRARY),
            (import_whole, sample),
            (read, LIBRARY),
            (read, POOL),
        )
    print(f"import / pybtex: {whole / baseline:.2f} (the aim is 0.9; at most 1.2)")
    print(f"ten times the entries: {whole / tenth:.1f} times the CPU time (at most 12)")
    return whole > 1.2 * baseline or whole > 12 * tenth


if __name__ == "__main__":
    sys.exit(main())
