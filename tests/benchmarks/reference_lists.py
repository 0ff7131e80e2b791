"""How well printed reference lists are read: `python -m tests.benchmarks.reference_lists [SEED] [--show]`.

Entries of the real libraries are typeset by pandoc with the CSL project's styles, and by BibTeX, and read back.
On Debian it needs pandoc, citation-style-language-styles and texlive-publishers.
"""

import random
import subprocess
import sys
import tempfile
import textwrap
from collections import Counter
from pathlib import Path

from msgspec.structs import replace

from spinshelf_engine import exporters
from spinshelf_engine.domain.progress import quiet
from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.text import fold, title_key
from spinshelf_engine.identity.likeness import surname
from spinshelf_engine.importers import documents, read_file
from spinshelf_engine.importers.documents.reference_list import read_list
from spinshelf_engine.importers.source import open_source
from tests.real_data import DATA

LIBRARIES = [
    "zotero-network-vis.bib",
    "zotero-veterinary.bib",
    "mendeley-education.bib",
    "endnote-materials.xml",
]
CSL = {
    "APA": "apa",
    "Vancouver": "vancouver",
    "IEEE": "ieee",
    "Chicago author-date": "chicago-author-date",
    "Chicago notes": "chicago-note-bibliography",
    "Harvard": "harvard-cite-them-right",
    "Elsevier Harvard": "elsevier-harvard",
    "MLA": "modern-language-association",
    "Nature": "nature",
    "ACM": "association-for-computing-machinery",
    "AMA": "american-medical-association",
    "ACS": "american-chemical-society",
    "Springer": "springer-basic-author-date",
    "LNCS": "springer-lecture-notes-in-computer-science",
    "Elsevier numbered": "elsevier-with-titles",
    "PLOS": "plos",
}
BST = ["plain", "abbrvnat", "apalike", "IEEEtran", "ACM-Reference-Format", "splncs04", "elsarticle-num"]
KINDS = ("article-journal", "paper-conference", "book", "chapter")
COUNT = 100


def sample(seed):
    entries = [entry for name in LIBRARIES for entry in read_file(DATA / "libraries" / name).entries]
    whole = {
        title_key(each.title): each
        for each in entries
        if isinstance(each, Record)
        and each.kind in KINDS
        and each.authors
        and each.year
        and (each.publisher if each.kind == "book" else each.venue)
    }
    chosen = random.Random(seed).sample(list(whole.values()), COUNT)
    return [
        replace(each, key=f"k{place}", url="", ids=(), abstract="", doi=each.doi if place % 2 else "")
        for place, each in enumerate(chosen)
    ]


def by_pandoc(folder, style):
    command = ["pandoc", "--citeproc", "--bibliography=list.json", "--to=plain", "--wrap=none"]
    command.append(f"--csl=/usr/share/citation-style-language/styles/{style}.csl")
    text = subprocess.check_output(command, input="---\nnocite: '@*'\n---\n", cwd=folder, encoding="utf-8")
    return [line for line in text.splitlines() if line]


def by_bibtex(folder, style):
    (folder / "list.aux").write_text(f"\\citation{{*}}\n\\bibstyle{{{style}}}\n\\bibdata{{list}}\n")
    subprocess.run(["bibtex", "list"], cwd=folder, capture_output=True, check=False)
    return list(documents.BBL.read(open_source(folder / "list.bbl", quiet)))


def read_back(folder, lines):
    (folder / "list.txt").write_text("\n".join(lines), encoding="utf-8")
    return list(read_list(open_source(folder / "list.txt", quiet)))


def score(truth, entries, lines=()):
    """Right means the whole title, the first author, the year, and the DOI if one was read."""
    by_title, counts = {title_key(each.title): each for each in truth}, Counter()
    for entry in entries:
        if not isinstance(entry, Record):
            verdict = "reported"
        else:
            true = by_title.get(title_key(entry.title))
            is_right = (
                true
                and entry.authors
                and fold(surname(entry.authors[0])) in fold(true.authors[0].name)
                and entry.year == true.year
                and entry.doi.lower() in ("", true.doi.lower())
            )
            verdict = "right" if is_right else "wrong" if entry.title else "untitled"
            counts["placed"] += bool(is_right and entry.kind in KINDS)
        counts[verdict] += 1
        if verdict != "right" and "--show" in sys.argv:
            said = getattr(entry, "why", None) or (entry.title, entry.authors[:1], entry.year, entry.doi)
            print("   ", verdict, said)
    return counts


def main():
    truth = sample(int(next((word for word in sys.argv[1:] if word.isdigit()), 9)))
    results = {}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "list.json").write_text(exporters.export(truth, "csl-json"), encoding="utf-8")
        (folder / "list.bib").write_text(exporters.export(truth, "bibtex"), encoding="utf-8")
        for label, style in CSL.items():
            lines = by_pandoc(folder, style)
            wrapped = [part for line in lines for part in textwrap.wrap(line, 80, break_long_words=False)]
            results[label] = score(truth, read_back(folder, lines))
            results[f"{label}, wrapped"] = score(truth, read_back(folder, wrapped))
        for style in BST:
            results[f"{style}.bst"] = score(truth, by_bibtex(folder, style))
    results["all"] = sum(results.values(), Counter())
    columns = ("right", "placed", "untitled", "wrong", "reported")
    print(f"| of {COUNT} | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 1)}")
    for label, counts in results.items():
        print(f"| {label} | {' | '.join(str(counts[column]) for column in columns)} |")


if __name__ == "__main__":
    main()
