"""False and missed merges in real libraries and in the searches of real reviews.

Libraries are judged by their DOIs, with and without hiding every identifier. Searches come with their duplicates.

python -m tests.benchmarks.merging [--show]
"""

import argparse
import json
import tempfile
from collections import defaultdict
from functools import partial
from itertools import combinations, pairwise
from pathlib import Path

from msgspec.structs import replace

from spinshelf_engine import ops
from spinshelf_engine.domain.records import Record, Role
from spinshelf_engine.domain.sources import SourceKind
from spinshelf_engine.identity.same_paper import is_preprint
from spinshelf_engine.importers import read_file
from spinshelf_engine.store import papers, sources, sync
from tests.real_data import DATA

TOGETHER = {
    "veterinary": ("libraries/zotero-veterinary.bib", "libraries/zotero-veterinary.csv"),
    "materials": ("libraries/endnote-materials.bib", "libraries/endnote-materials.xml"),
    "visualisation": ("libraries/zotero-network-vis.bib", "corpora/ieee-vis.jsonl.gz"),
    "archaeology": ("corpora/archaeology.jsonl.gz",),
}
SEARCHES = ("diabetes", "haematology", "respiratory", "stroke")


def records_in(name):
    return [entry for entry in read_file(DATA / name).entries if isinstance(entry, Record)]


def merged(files, *, hide):
    """Files the records as an import does. Gives the papers, each a list of its records as they were read."""
    originals = {}
    with tempfile.TemporaryDirectory() as home, ops.Profile(Path(home)) as profile:
        for name, records in files.items():
            numbered = {f"{name} {number}": record for number, record in enumerate(records)}
            hidden = {"doi": "", "ids": (), "url": ""} if hide else {}
            link = partial(sources.ensure, profile.db, SourceKind.FILE, Role.LIBRARY, name, name)
            sync.sync(
                profile.db, link, (replace(record, key=key, **hidden) for key, record in numbered.items())
            )
            originals |= numbered
        return [[originals[s.record.key] for s in said] for _, said in papers.changed_since(profile.db, -1)]


def judged(found):
    """Pairs of records: all that share a DOI, those of them left apart, and those merged in spite of two DOIs."""
    by_doi, false = defaultdict(list), []
    for number, records in enumerate(found):
        known = [record for record in records if record.doi]
        for record in known:
            by_doi[record.doi.lower()].append((number, record))
        false += [
            (a, b)
            for a, b in combinations(known, 2)
            if a.doi.lower() != b.doi.lower() and not (is_preprint(a) or is_preprint(b))
        ]
    true = [pair for sharing in by_doi.values() for pair in combinations(sharing, 2)]
    return true, [(a, b) for (ours, a), (theirs, b) in true if ours != theirs], false


def judged_by_groups(found, groups):
    """Pairs of records, one for each duplicate that was left apart and for each work that a merge hid."""
    work_of = {key: group[0] for group in groups for key in group}
    papers_of, false = defaultdict(list), []
    for records in found:
        works = {work_of.get(record.key, record.key): record for record in records}
        for work, record in works.items():
            papers_of[work].append(record)
        false += pairwise(works.values())
    return [pair for parts in papers_of.values() for pair in pairwise(parts)], false


def described(record):
    authors = ", ".join(author.name for author in record.authors[:2])
    return f"{record.title} | {authors} | {record.year} | {record.venue} {record.volume}({record.issue}) {record.pages}"


def show(missed, false):
    for fault, pairs in (("missed", missed), ("false", false)):
        for a, b in pairs:
            print(f"  {fault:6} {described(a)}\n         {described(b)}")


def measure_library(label):
    files = {name: records_in(name) for name in TOGETHER[label]}
    for hide in (False, True):
        found = merged(files, hide=hide)
        true, missed, false = judged(found)
        yield "hidden" if hide else "shown", found, len(true), missed, false


def measure_search(label):
    found = merged({label: records_in(f"duplicates/{label}.ris.gz")}, hide=False)
    groups = json.loads((DATA / f"duplicates/{label}.groups.json").read_text())
    yield "shown", found, sum(len(group) - 1 for group in groups), *judged_by_groups(found, groups)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--show", action="store_true", help="print each wrong pair")
    parser.add_argument("--only", nargs="+", choices=[*TOGETHER, *SEARCHES], default=[*TOGETHER, *SEARCHES])
    arguments = parser.parse_args()
    print(f"{'':14} {'DOIs':7} {'records':>7} {'papers':>7} {'pairs':>6} {'missed':>6} {'false':>6}")
    for label in arguments.only:
        measure = measure_search if label in SEARCHES else measure_library
        for dois, found, pairs, missed, false in measure(label):
            print(
                f"{label:14} {dois:7} {sum(map(len, found)):7} {len(found):7}"
                f" {pairs:6} {len(missed):6} {len(false):6}"
            )
            if arguments.show:
                show(missed, false)


if __name__ == "__main__":
    main()
