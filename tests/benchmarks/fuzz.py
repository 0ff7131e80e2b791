"""Feeds the readers damaged and hostile files. Only problems or an InputError may come out, and soon.

python -m tests.benchmarks.fuzz [SECONDS] [SEED] [EVERY]

Random damage for SECONDS, then floods of one token: all of them, or one in EVERY.
"""

import gzip
import random
import sys
import tempfile
import time
import traceback
from itertools import islice
from pathlib import Path

import msgspec

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.records import Record
from spinshelf_engine.exporters import FORMATS, citation, export
from spinshelf_engine.importers import read_file
from spinshelf_engine.importers.manuscript import read_draft
from tests.importers.exports import PAPERS, every_export
from tests.importers.samples import SAMPLES
from tests.real_data import DATA

MANUSCRIPT = r"\documentclass{article}\begin{document}\cite[p.~1]{cold}\input{cold}\cites{a}{b}\end{document}"
RICH_BIBTEX = r"""@preamble{"\newcommand{\x}{cold}"}
@article{a, title = {T}, references = {Ash, A., cold (2001) J, 1, pp. 2-3}, crossref = {cold}}
@article{b, title = {T}, Cited-References = {ASH A, 2001, cold, V1, P2.}, url = {http://cold}}
@comment{jabref-meta: grouping:
1 ExplicitGroup:cold\;0\;a\;;
}"""
SEEDS = {**SAMPLES, "list": "10.5555/cold\narXiv:1810.04805\n", "rich": RICH_BIBTEX, "tex": MANUSCRIPT}
EXPORTS = every_export(PAPERS[8:11])
FLOODED = (
    *(
        "PubMed",
        "Scopus",
        "Springer",
        "Embase",
        "Web of Science text",
        "refer",
        "Ovid tagged",
        "Ovid with labels",
    ),
    *(
        "CNKI text",
        "Embase by row",
        "CSL YAML",
        "Hayagriva",
        "Better BibTeX JSON",
        "PubMed XML",
        "Zotero RDF",
    ),
)
"""One for each reader, and for each way of dividing a value."""
TOKENS = [
    *"{}[]()<>\"'\\$%&#@,;=^_~-./:\n\r\t\0 a1A",
    *("\\(", "$a", "\\'", "{\\", "\\url{", "\\x", "<i>", "</i>", "<sub>", "<a b='", "&#", "&#xD800;"),
    *(
        "\\ud800",
        "null",
        "1e999",
        '{"a":',
        "@a{",
        "\n@a{",
        "\n@a{a,}",
        "\n@comment{",
        "\n%",
        "a={b}",
        " and ",
    ),
    *("A. ", "A., ", "a, ", "van ", " 0001", "10.1000/", "arxiv:", "\nTY  - ", "\nPMID- 1", "\n      a", "é"),
    *(
        "(2001)",
        "title,",
        "\\cite{",
        "\\cite[",
        "\\verb|",
        "\\iffalse ",
        "\\def\\a{",
        "\u0301\u0323",
        "\n{",
        "a\n",
    ),
]
TOKENS += [
    "|",
    "aB",
    ". 1",
    "A/",
    "/methods",
    "<math>",
    '","',
    '\n","',
    "\n- ",
    "&a ",
    "\n%T ",
    "\nTitle: a",
    "\n<1>",
]
PLACES = ("cold", "Anselm", "Drossel", "10.5555/", "2005", "cellars", "\n", "")
EXPORT_PLACES = ("cold", "Tessaly", "Fen", "field", "P11", "\n")
FLOOD_BYTES = 30_000
GROWTH = 8
MEASURABLE_SECONDS = 0.02
SLOW_SECONDS = 2


def exercise(path):
    """The CPU seconds that reading took. Whatever was read must also be fit to store and export."""
    start = time.process_time()
    try:
        entries = list(read_draft(path).keys if path.suffix == ".tex" else read_file(path).entries)
    except InputError as error:
        assert "\n" not in str(error)
        entries = []
    seconds = time.process_time() - start
    records = [entry for entry in entries if isinstance(entry, Record)][:5]
    assert msgspec.json.decode(msgspec.json.encode(records), type=list[Record]) == records
    for name in FORMATS:
        export(records, name).encode()
    for record in records:
        citation(record)
    return seconds


def mutated(data, rng):
    for _ in range(rng.randint(1, 6)):
        at, length = rng.randrange(len(data) + 1), rng.choice([0, 0, 1, 5, 60])
        insertion = rng.choice(
            [b"", rng.randbytes(2), rng.choice(TOKENS).encode(), data[rng.randrange(len(data) + 1) :][:40]]
        )
        data = data[:at] + insertion * rng.choice([1, 1, 1, 3, 200]) + data[at + length :]
    if rng.random() < 0.1:
        data = gzip.compress(data)
    return data[: rng.randrange(len(data) + 1)] if rng.random() < 0.15 else data


def floods():
    """Each token many times over at each place, and a larger flood to tell how the time grows."""
    for name, text in (SEEDS | {f"{name} export": EXPORTS[name] for name in FLOODED}).items():
        for place in (place for place in (PLACES if name in SEEDS else EXPORT_PLACES) if place in text):
            at = text.rindex(place) + len(place) if place else 0
            for token in TOKENS:
                flood = token * (FLOOD_BYTES // len(token))
                sizes = [(text[:at] + flood * times + text[at:]).encode() for times in (1, GROWTH)]
                yield f"{token!r} after {place!r}", name, *sizes


def mutations(seconds, seed):
    rng = random.Random(seed)
    seeds = [(name, text.encode()) for name, text in (*SEEDS.items(), *EXPORTS.items())]
    seeds += [(path.name, path.read_bytes()[:5000]) for path in sorted(DATA.glob("libraries/*"))]
    deadline = time.process_time() + seconds
    while time.process_time() < deadline:
        name, data = rng.choice(seeds)
        yield "mutation", name, mutated(data, rng), None


def fault_in(path, data, larger):
    path.write_bytes(data)
    spent = exercise(path)
    if spent > SLOW_SECONDS:
        return f"took {spent:.1f} s"
    if larger and spent > MEASURABLE_SECONDS:
        path.write_bytes(larger)
        if (growth := exercise(path) / spent) > 3 * GROWTH:
            return f"{GROWTH} times the input took {growth:.0f} times as long"
    return ""


def main(seconds=30, seed=0, every=1):
    folder = Path(tempfile.mkdtemp(prefix="spinshelf-fuzz-"))
    count = failures = 0
    for inputs in (mutations(seconds, seed), islice(floods(), seed % every, None, every)):
        for what, name, data, larger in inputs:
            count += 1
            path = folder / f"{count}.{'tex' if name == 'tex' else 'txt'}"
            try:
                fault = fault_in(path, data, larger)
            except Exception:
                fault = traceback.format_exc(limit=-2)
            if fault:
                failures += 1
                print(f"{path}: {name}, {what}: {fault}", flush=True)
            else:
                path.unlink()
    print(f"{count} inputs, {failures} failures")
    if not failures:
        folder.rmdir()
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
