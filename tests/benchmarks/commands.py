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
from itertools import islice
from pathlib import Path

import numpy as np

from tests.benchmarks import grow
from tests.benchmarks.tables import print_table

TURNS, POOL, JOINING = 5, 30_000, 100


def run(checkout, home, commands):
    paths = (str(checkout / part) for part in ("engine", "desktop", "resources"))
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(paths), "SPINSHELF_HOME": str(home)}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed program has its bytecode.
    before = os.times()
    for command in commands:
        program = [sys.executable, "-c", "from spinshelf_desktop.entry import main; main()"]
        subprocess.run([*program, *map(str, command)], env=environment, capture_output=True, check=True)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def joining(folder):
    newcomers = islice(grow.grown(POOL + TURNS * JOINING), POOL, None)
    for turn in range(TURNS):
        file = folder / f"joining-{turn}.jsonl"
        file.write_text(
            "".join(json.dumps(each) + "\n" for each in islice(newcomers, JOINING)), encoding="utf-8"
        )
        yield file


def main(folder, other):
    versions = [(Path.cwd(), folder / "ours"), (other, folder / "theirs")]
    library, pool = grow.write(folder, POOL)
    for checkout, home in versions:
        shutil.rmtree(home, ignore_errors=True)
        run(checkout, home, [["import", library]])
    jobs = {
        "add the pool, build the graph and learn": [[["pool", "add", pool], ["train"]]],
        "--version": [[["--version"]]] * TURNS,
        "list": [[["list"]]] * TURNS,
        f"{JOINING} papers join, until they are ranked": [
            [["pool", "add", file], ["recommend"]] for file in joining(folder)
        ],
        "rate": [[["rate", 20_000 + turn, "later"]] for turn in range(TURNS)],
    }
    rows = []
    for name, turns in jobs.items():
        ours, theirs = np.median([[run(*version, turn) for version in versions] for turn in turns], axis=0)
        rows.append([name, f"{ours:.2f}", f"{theirs:.2f}", f"{ours / theirs:.2f}"])
    print_table(["command", "median CPU seconds", "the other version's", "ratio"], rows)


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
