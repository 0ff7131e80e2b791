"""The CPU time of some commands, against another version's, with 6,000 library papers and a pool of 30,000.

    python -m tests.benchmarks.commands FOLDER OTHER

OTHER is a checkout of that version, whose dependencies must be installed. FOLDER takes the corpus and a profile
for each. The two versions take turns, so that both meet the same load.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from itertools import islice
from pathlib import Path

import numpy as np

from tests.benchmarks import grow, vectors
from tests.benchmarks.tables import print_table

TURNS, POOL, JOINING = 5, 30_000, 100
PROGRAM = """
import json, sys, time
from spinshelf_desktop.entry import main

began = 0
for command in json.loads(sys.argv[1]):
    sys.argv[1:] = command
    try:
        main() if command else (began := time.process_time())
    except SystemExit as status:
        assert not status.code
print(time.process_time() - began)
"""
START_THE_CLOCK = []


def run(checkout, home, processes):
    """Each process runs some commands. Its time counts from its start, or from `START_THE_CLOCK`."""
    paths = (str(checkout / part) for part in ("engine", "desktop", "resources"))
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(paths), "SPINSHELF_HOME": str(home)}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed program has its bytecode.
    programs = ([sys.executable, "-c", PROGRAM, json.dumps(commands, default=str)] for commands in processes)
    done = (subprocess.run(each, env=environment, capture_output=True, check=True) for each in programs)
    return sum(float(each.stdout.split()[-1]) for each in done)


def joining(folder, count):
    newcomers = islice(grow.grown(POOL + count * JOINING), POOL, None)
    for number in range(count):
        file = folder / f"joining-{number}.jsonl"
        lines = (json.dumps(each) + "\n" for each in islice(newcomers, JOINING))
        file.write_text("".join(lines), encoding="utf-8")
        yield ["pool", "add", file]


def main(folder, other):
    versions = [(Path.cwd(), folder / "ours"), (other, folder / "theirs")]
    library, pool = grow.write(folder, POOL)
    for checkout, home in versions:
        shutil.rmtree(home, ignore_errors=True)
        run(checkout, home, [[["import", library], ["pool", "add", pool], ["train"]]])
    vectors.encode(folder / "ours")
    joins, recommend = joining(folder, 3 * TURNS), ["recommend"]
    jobs = {
        "--version": lambda _: [[["--version"]]],
        "list": lambda _: [[["list"]]],
        "recommend": lambda _: [[recommend]],
        "papers join and are ranked, by two commands": lambda _: [[next(joins)], [recommend]],
        "the same in a program that has done it before": lambda _: [
            [next(joins), recommend, START_THE_CLOCK, next(joins), recommend]
        ],
        "rate": lambda turn: [[["rate", str(20_000 + turn), "later"]]],
    }
    rows = []
    for name, job in jobs.items():
        turns = map(job, range(TURNS))
        ours, theirs = np.median([[run(*version, turn) for version in versions] for turn in turns], axis=0)
        rows.append([name, f"{ours:.2f}", f"{theirs:.2f}", f"{ours / theirs:.2f}"])
    imports = [
        [
            run(checkout, Path(tempfile.mkdtemp(dir=folder)), [[["import", library]]])
            for checkout, _ in versions
        ]
        for _ in range(TURNS)
    ]
    ours, theirs = np.median(imports, axis=0)
    rows.append(["import the library", f"{ours:.2f}", f"{theirs:.2f}", f"{ours / theirs:.2f}"])
    print_table(["command", "median CPU seconds", "the other version's", "ratio"], rows)


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
