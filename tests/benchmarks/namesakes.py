"""How often "same author" names another person, on a corpus whose authors are known and then disguised.

python -m tests.benchmarks.namesakes
"""

import gzip
import json
import re
import tempfile
from collections import Counter
from itertools import product, starmap
from operator import ne
from pathlib import Path

from spinshelf_engine import ops
from spinshelf_engine.domain.records import Record, Role
from spinshelf_engine.domain.text import fold
from spinshelf_engine.graph.facts import Node, gather
from spinshelf_engine.parsing.names import parse_name
from tests import lists
from tests.real_data import DATA


def in_full(name):
    return re.sub(r" \d{4}$", "", name)


def as_initials(name):
    author = parse_name(name)
    return f"{author.family}, {' '.join(word[0] + '.' for word in author.given.split())}".strip(", ")


def as_one_initial(name):
    return as_initials(name).partition(".")[0]


def are_two(one, other):
    """The corpus leaves some people under two spellings, such as "Miriah Meyer" and "Miriah D. Meyer"."""
    a, b = parse_name(one), parse_name(other)
    if a.key and b.key:
        return a.key != b.key
    ours, theirs = (fold(author.given.replace("-", "")).partition(" ")[0] for author in (a, b))
    return ours != theirs and min(len(ours), len(theirs)) > 1


def share_found(papers, disguise):
    """Of the pairs of papers that have one author, the share that are linked."""
    records = [Record(authors=tuple(parse_name(disguise(name)) for name in p["authors"])) for p in papers]
    guessed = gather(Node(*each) for each in enumerate(records)).mentions.values["person"].tolist()
    known = [name for paper in papers for name in paper["authors"]]
    true, found = (
        sum(count * (count - 1) for count in Counter(labels).values())
        for labels in (known, zip(guessed, known, strict=True))
    )
    return found / true


def reasons(papers, disguise):
    """For each "same author" reason of ten readers, who each own what one author cites: its pairs of true names."""
    by_id = {paper["id"]: paper for paper in papers}
    authors = Counter(name for paper in papers for name in paper["authors"])
    with tempfile.TemporaryDirectory() as folder, ops.Profile(Path(folder)) as profile:

        def link(name, chosen, role):
            lines = (json.dumps(p | {"authors": list(map(disguise, p["authors"]))}) for p in chosen)
            Path(folder, name).write_text("\n".join(lines), encoding="utf-8")
            ops.linking.import_source(profile, Path(folder, name), role=role, trust_removals=True)

        def true_names(paper, shown):
            short = as_one_initial(shown)
            return {name for name in by_id[paper.record.key]["authors"] if as_one_initial(name) == short}

        link("pool.jsonl", papers, Role.POOL)
        for reader, _ in authors.most_common(100)[::10]:
            cited = {each for paper in papers if reader in paper["authors"] for each in paper["references"]}
            link("library.jsonl", [by_id[each] for each in sorted(cited & by_id.keys())], Role.LIBRARY)
            owned = {paper.id: paper for paper in ops.papers.library(profile)}
            for item in lists.cards(profile, top=100):
                for reason in item.reasons:
                    if reason.path == "same-author" and reason.evidence:
                        yield [
                            (true_names(item.paper, walk.via), true_names(owned[walk.paper], walk.via))
                            for walk in reason.evidence
                        ]


def main():
    with gzip.open(DATA / "corpora/ieee-vis.jsonl.gz", "rt", encoding="utf-8") as file:
        papers = [json.loads(line) for line in file]
    for disguise in (in_full, as_initials):
        found = list(reasons(papers, disguise))
        another, spelled_otherwise = (
            sum(any(all(starmap(differ, product(*walk))) for walk in walks) for walks in found)
            for differ in (are_two, ne)
        )
        print(
            f"{disguise.__name__}: of {len(found)} reasons, {another} name another person; {spelled_otherwise} if"
            f" every other spelling is one. True pairs found: {share_found(papers, disguise):.1%}"
        )


if __name__ == "__main__":
    main()
