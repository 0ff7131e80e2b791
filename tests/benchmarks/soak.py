"""Kills jobs with SIGKILL at random moments, and checks after each that nothing was lost.

    python -m tests.benchmarks.soak [--runs 200] [--seed 0]

After a kill the database and its search index must be whole, the user's own work unchanged, and the library
as it was before the job or as it is after it. The job, run again, must then give what it gives undisturbed.
"""

import argparse
import random
import sys
import tempfile
import traceback
from pathlib import Path

from tests.durability.interrupted import JOBS, Trial


def soak(job, runs, chance):
    """Counts the failures. A run that ends before its signal is checked too, but not counted as a kill."""
    killed = failed = finished = 0
    with tempfile.TemporaryDirectory() as folder, Trial(Path(folder), job) as trial:
        while killed + failed < runs:
            try:
                was_killed = trial.kill_and_check(chance)
            except Exception:
                traceback.print_exc()
                failed += 1
            else:
                killed, finished = killed + was_killed, finished + (not was_killed)
    print(f"{job:10} {trial.seconds:6.2f} s {killed:7} {finished:9} {failed:7}", flush=True)
    return failed


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    chance = random.Random(arguments.seed)
    print(f"{'job':10} {'length':>8} {'killed':>7} {'too late':>9} {'failed':>7}")
    shares = (len(range(place, arguments.runs, len(JOBS))) for place in range(len(JOBS)))
    failures = sum(soak(job, runs, chance) for job, runs in zip(JOBS, shares, strict=True))
    print(f"{failures} runs failed." if failures else "Nothing was lost.")
    return failures > 0


if __name__ == "__main__":
    sys.exit(main())
