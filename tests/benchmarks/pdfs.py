"""How well and how fast PDFs are read: `python -m tests.benchmarks.pdfs FOLDER [SEED] [--show]`.

Papers of the corpora are typeset in publishers' LaTeX classes, with cited DOIs as decoys in the abstract, in a
footnote and in the references. FOLDER keeps them for the next run. On Debian it needs texlive-publishers.
"""

import gzip
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from spinshelf_engine import ops
from spinshelf_engine.domain.progress import quiet
from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.text import fold, title_key
from spinshelf_engine.identity.published import is_published
from spinshelf_engine.importers import documents
from spinshelf_engine.parsing.names import parse_name
from tests.real_data import DATA

HEAD = r"\title{<title>}\author{<and>}\date{}\maketitle\begin{abstract}<abstract>\end{abstract}"
FOOT = r"{\let\thefootnote\relax\footnotetext{%s}}"
PLACE = "Department of Geography, University of Fenwick"
LAYOUTS = {
    "draft": (r"{article}", HEAD, ""),
    "arXiv": (
        r"[twocolumn]{article}",
        r"\AddToHookNext{shipout/background}{\put(35,-560){\rotatebox{90}"
        r"{\huge arXiv:2101.01234v2 [cs.HC] 5 Mar 2021}}}" + HEAD,
        "arxiv",
    ),
    "IEEE": (
        r"[journal]{IEEEtran}",
        r"\title{<title>}\author{<commas>,~\IEEEmembership{Member,~IEEE}\thanks{Manuscript received 3 May 2020.}"
        r"\thanks{Digital Object Identifier <doi>}}\markboth{IEEE Transactions on Fens, Vol. 4, No. 2, May 2021}{}"
        r"\maketitle\begin{abstract}<abstract>\end{abstract}",
        "doi",
    ),
    "IEEE, submitted": (r"[conference]{IEEEtran}", HEAD.replace("<and>", "<placed>"), ""),
    "Elsevier": (
        r"[3p]{elsarticle}",
        r"\begin{frontmatter}\title{<title>}<each>\address{<place>}\begin{abstract}<abstract>\end{abstract}"
        r"\end{frontmatter}" + FOOT % "https://doi.org/<doi>",
        "doi",
    ),
    "Springer": (
        r"{llncs}",
        r"\title{<title>}\author{<and>}\institute{<place>}\maketitle\begin{abstract}<abstract>\end{abstract}"
        + FOOT % r"\copyright{} Springer 2021. LNCS 123, pp. 4--9, 2021.\\https://doi.org/<doi>",
        "doi",
    ),
    "APS": (
        r"[twocolumn]{revtex4-2}",
        r"\title{<title>}<each>\affiliation{<place>}\begin{abstract}<abstract>\par\bigskip DOI: <doi>\end{abstract}"
        r"\maketitle",
        "doi",
    ),
    "AMS": (r"{amsart}", r"\title{<title>}<each>\begin{abstract}<abstract>\end{abstract}\maketitle", ""),
    "masthead": (
        r"{article}",
        r"\noindent{\scriptsize Fen Research 12 (2021) 33--41, doi:<doi>}\begin{center}{\huge Fen Research}\end{center}"
        r"\bigskip Original article\par\bigskip\noindent{\Large\raggedright <title>\par}\bigskip\noindent <marked>\par"
        r"\noindent{\footnotesize <place>}\section*{Abstract}<abstract>",
        "doi",
    ),
    "word processor": (
        r"[12pt]{article}",
        r"\linespread{1.6}\selectfont\begin{center}\textbf{<title>}\par\bigskip <marked>\par <place>\end{center}"
        r"\textbf{Abstract}\par <abstract>",
        "",
    ),
}
BODY = r"""\section{Introduction}<text>\footnote{A. Ash and B. Birch, Owls at noon, Night Birds 3 (2001) 4--9.
https://doi.org/10.5555/footnote} <text>\par <text>
\begin{thebibliography}{9}\bibitem{a} A. Ash. Owls at dusk. Night Birds, 4:1--9, 2002. arXiv:1810.04805
\bibitem{b} B. Birch. Voles at dawn. Night Birds, 5:1--9, 2003.\\doi:10.5555/reference\end{thebibliography}"""
PER_LAYOUT = 10
FOLDER_SIZE = 1000


def papers(seed):
    found = []
    for name in ("ieee-vis", "archaeology"):
        with gzip.open(DATA / "corpora" / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
            found += [json.loads(line) for line in lines if line.isascii()][-4000:]
    whole = [
        each for each in found if each.get("doi") and each.get("abstract") and 0 < len(each["authors"]) < 9
    ]
    return random.Random(seed).sample(whole, PER_LAYOUT * len(LAYOUTS))


def typeset(paper, layout, target):
    def escaped(text):
        return re.sub(r"([&%$#_])", r"\\\1", re.sub(r"[\\{}^~<>]", "", text))

    names = [escaped(parse_name(name).name) for name in paper["authors"]]
    values = {
        "title": escaped(paper["title"]),
        "abstract": escaped(paper["abstract"][:900])
        + ". We build on earlier work (doi:10.5555/abstract) here.",
        "text": escaped(paper["abstract"]),
        "doi": escaped(paper["doi"]),
        "place": PLACE,
        "and": r" \and ".join(names),
        "placed": r" \and ".join(
            rf"{name}\\\textit{{Fen University}}\\Fenwick, New Zealand" for name in names[:3]
        ),
        "commas": ", ".join(names),
        "marked": ", ".join(f"{name}$^{{{place % 2 + 1}}}$" for place, name in enumerate(names)),
        "each": "".join(rf"\author{{{name}}}" for name in names),
    }
    style, front, _ = LAYOUTS[layout]
    source = rf"\documentclass{style}\usepackage{{graphicx}}\begin{{document}}{front}{BODY}\end{{document}}"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "a.tex").write_text(re.sub(r"<(\w+)>", lambda name: values[name[1]], source))
        subprocess.run(
            ["pdflatex", "-interaction=batchmode", "a"], cwd=folder, capture_output=True, check=False
        )
        shutil.copyfile(Path(folder, "a.pdf"), target)


def accuracy(folder, seed):
    folder.mkdir(parents=True, exist_ok=True)
    truth = {}
    for place, paper in enumerate(papers(seed)):
        layout, file = list(LAYOUTS)[place // PER_LAYOUT], folder / f"{place:03}.pdf"
        truth[file] = paper, layout
        if not file.exists():
            typeset(paper, layout, file)
    counts = {layout: Counter() for layout in LAYOUTS}
    for (file, (paper, layout)), entry in zip(
        truth.items(), documents.read_document(folder, quiet)[1], strict=True
    ):
        read, sign = entry if isinstance(entry, Record) else Record(), LAYOUTS[layout][2]
        families = [fold(parse_name(name).name).split()[-1] for name in paper["authors"]]
        families = families[:3] if "<placed>" in LAYOUTS[layout][1] else families
        right = {
            "title": title_key(read.title) == title_key(paper["title"]),
            "authors": [fold(author.name).split()[-1] for author in read.authors] == families,
            "identifier": (read.doi, bool(read.ids))
            == (paper["doi"] if sign == "doi" else "", sign == "arxiv"),
            "no decoy": "10.5555" not in read.doi and "arxiv:1810.04805" not in read.ids,
            "privacy": is_published(read) == bool(sign),
        }
        counts[layout].update(name for name, is_right in right.items() if is_right)
        if "--show" in sys.argv and not all(right.values()):
            names = [author.name for author in read.authors]
            print(
                file.name,
                layout,
                [name for name in right if not right[name]],
                read.title,
                names,
                read.doi,
                families,
            )
    counts["all"] = sum(counts.values(), Counter())
    print(f"| right, of {PER_LAYOUT} | {' | '.join(right)} |\n|{'---|' * (len(right) + 1)}")
    for layout, count in counts.items():
        print(f"| {layout} | {' | '.join(str(count[name]) for name in right)} |")


def speed(made):
    """Half of the files are copies of the real PDFs, which are heavier than the typeset ones."""
    real = [file for file in (DATA / "documents").glob("*.pdf") if file.name != "locked.pdf"]
    typeset = sorted(made.glob("*.pdf"))
    with tempfile.TemporaryDirectory() as name, ops.Profile(Path(name, "profile")) as profile:
        folder = Path(name, "papers")
        folder.mkdir()
        for place in range(FOLDER_SIZE):
            files = real if place % 2 else typeset
            shutil.copyfile(files[place // 2 % len(files)], folder / f"{place}.pdf")
        began, cpu = time.perf_counter(), sum(os.times()[:4])
        report = ops.linking.import_source(profile, folder)
        print(
            f"{report.records} PDFs: {time.perf_counter() - began:.1f} s, {sum(os.times()[:4]) - cpu:.1f} s of CPU"
        )
        shutil.copyfile(real[0], folder / "new.pdf")
        began = time.perf_counter()
        ops.linking.sync_sources(profile)
        print(f"A sync after one more: {time.perf_counter() - began:.1f} s")


if __name__ == "__main__":
    seed = int(next((word for word in sys.argv[2:] if word.isdigit()), 7))
    accuracy(Path(sys.argv[1], str(seed)), seed)
    if "--show" not in sys.argv:
        speed(Path(sys.argv[1], str(seed)))
