"""Grows the real corpora to any size, with the hubs of real literature. Seeded, and streamed to disk.

    python -m tests.benchmarks.grow FOLDER --pool 300000

Each further copy of the corpora is a neighbouring field: it has its own ids and most of its own authors,
tags, venues and rarer words, and some of its citations lead into other fields.
"""

import argparse
import gzip
import json
import random
import re
import zlib
from pathlib import Path

from spinshelf_engine import exporters
from spinshelf_engine.domain.records import Record
from spinshelf_engine.parsing.names import parse_name
from tests.real_data import DATA

LIBRARY_SIZE = 6_000
MEGA_JOURNAL = "Journal of Everything"
TAG_ON_EVERYTHING = "Humans"
COLLABORATION = [f"Member{number} Collaborator{number}" for number in range(3_000)]
ONE_COLLABORATION_PAPER_IN = 5_000
TOPICS = ("Visualisation", "Bones", "Stones", "Pots")


def real_papers():
    papers = []
    for name in ("ieee-vis", "archaeology"):
        with gzip.open(DATA / "corpora" / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
            papers += map(json.loads, lines)
    return papers


def grown(size, seed=0):
    """Yields `size` papers in the pool format."""
    chance, originals = random.Random(seed), real_papers()
    numbers = {paper["id"]: number for number, paper in enumerate(originals)}
    for number in range(size):
        field, place = divmod(number, len(originals))
        paper = _in_field(originals[place], field)
        cited = [field * len(originals) + numbers[old] for old in paper["references"] if old in numbers]
        # A few classics are cited from everywhere.
        cited += [int(size * chance.random() ** 6) for _ in range(chance.randrange(5))]
        paper |= {"id": _doi(number), "doi": _doi(number), "references": [_doi(n) for n in cited if n < size]}
        paper["index_terms"] = [*paper["index_terms"], TAG_ON_EVERYTHING]
        if chance.random() < 0.08:
            paper["venue"] = MEGA_JOURNAL
        if number % ONE_COLLABORATION_PAPER_IN == 1:
            paper |= {"authors": COLLABORATION, "author_keys": None}
        yield paper


def _doi(number):
    return f"10.5555/grown.{number}"


def _in_field(paper, field):
    if not field:
        return dict(paper)
    mark = "".join(chr(ord("a") + int(digit)) for digit in str(field))

    def local(text, share):
        """Marks the same share of all names or words wherever they occur, so that they still link papers."""
        return text + mark if zlib.crc32(f"{text}{field}".lower().encode()) % 100 < 100 * share else text

    def reworded(text):
        return re.sub(r"[A-Za-z]{8,}", lambda word: local(word[0], 0.5), text or "")

    keys = paper.get("author_keys")
    return paper | {
        "title": f"{reworded(paper['title'])} ({mark}x)",
        "abstract": reworded(paper["abstract"]),
        "authors": [local(name, 0.9) for name in paper["authors"]],
        "author_keys": keys and [local(key, 0.9) for key in keys],
        "venue": paper["venue"] and local(paper["venue"], 0.8),
        "keywords": [local(tag, 0.6) for tag in paper["keywords"]],
    }


def _as_owned(paper, chance):
    is_visualisation = "author_keys" not in paper
    return Record(
        title=paper["title"],
        kind="article-journal",
        authors=tuple(map(parse_name, paper["authors"])),
        year=paper["year"],
        venue=paper["venue"] or "",
        abstract=paper["abstract"] or "",
        doi=paper["doi"] or "",
        tags=tuple(paper["keywords"]),
        collections=(TOPICS[0] if is_visualisation else chance.choice(TOPICS[1:]),),
        added=f"{chance.randint(2015, 2025)}-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}",
    )


def write_library(file, papers, chance):
    file.write_text(
        exporters.export([_as_owned(each, chance) for each in papers], "bibtex"), encoding="utf-8"
    )


def write(folder, pool_size, library_size=LIBRARY_SIZE, seed=0):
    """Writes a library and a pool that holds it too, unless they are there, and returns the two paths."""
    folder.mkdir(parents=True, exist_ok=True)
    library, pool = folder / f"library-{library_size}.bib", folder / f"pool-{pool_size}.jsonl.gz"
    if not pool.exists():
        with gzip.open(pool.with_suffix(".partial"), "wt", encoding="utf-8", compresslevel=1) as file:
            file.writelines(json.dumps(paper) + "\n" for paper in grown(pool_size, seed))
        pool.with_suffix(".partial").replace(pool)
    if not library.exists():
        chance = random.Random(seed)
        write_library(library, chance.sample(list(grown(25_000, seed)), library_size), chance)
    return library, pool


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pool", type=int, default=30_000)
    arguments = parser.parse_args()
    print(*write(arguments.folder, arguments.pool), sep="\n")
