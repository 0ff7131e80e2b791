"""How well and how fast front pages are read: `python -m tests.benchmarks.pdfs FOLDER [--show]`.

FOLDER holds real PDFs and a truth.json: {"a.pdf": {"title": "…", "authors": ["Family", …], "doi": "…"}}. A title
may be read with or without its "subtitle". `--show` prints each miss.
"""

import json
import sys
import time
from collections import Counter
from pathlib import Path

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.text import title_key
from spinshelf_engine.importers.documents import pdf


def verdict(read, is_right):
    return "right" if is_right else "wrong" if read else "empty"


def judged(read, truth):
    """Case, accents and punctuation do not count. Nor does where a given name ends, which no page shows."""
    titles = {title_key(truth["title"]), title_key(truth["title"] + truth.get("subtitle", ""))}
    names, families = [title_key(author.name) for author in read.authors], map(title_key, truth["authors"])
    has_all = len(names) == len(truth["authors"]) and all(map(str.endswith, names, families))
    return {
        "title": verdict(read.title, title_key(read.title) in titles),
        "authors": verdict(read.authors, has_all),
        "doi": verdict(read.doi, read.doi.lower() == truth["doi"].lower()),
    }


def measure(folder):
    truths = json.loads((folder / "truth.json").read_text(encoding="utf-8"))
    counts, began = Counter(), time.process_time()
    for name, truth in truths.items():
        try:
            read = pdf.paper(folder / name)
        except InputError:
            read = Record()
        verdicts = judged(read, truth)
        counts.update(verdicts.items())
        shown = {"title": read.title, "authors": [author.name for author in read.authors], "doi": read.doi}
        for field in shown if "--show" in sys.argv else ():
            if verdicts[field] != "right":
                print(f"{name} {field}\n  read {shown[field]}\n  true {truth[field]}")
    print(f"| Of {len(truths)} | Right | Wrong | Empty |\n|---|---|---|---|")
    for field in ("title", "authors", "doi"):
        print(f"| {field} | {counts[field, 'right']} | {counts[field, 'wrong']} | {counts[field, 'empty']} |")
    print(f"{1000 * (time.process_time() - began) / len(truths):.0f} ms of CPU for each PDF")


if __name__ == "__main__":
    measure(Path(sys.argv[1]))
