"""Damaged and oversized documents: `python -m tests.benchmarks.documents [CASES]`.

Fuzzing mutates a sample of each kind, and fails on any error other than `InputError`, or on a slow case.
Then files made to exhaust time or memory are read, each in a process of its own.
"""

import random
import resource
import subprocess
import sys
import tempfile
import time
import traceback
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.importers import read_manuscript
from spinshelf_engine.importers.documents import pdf
from tests.documents import makers
from tests.documents.test_manuscript import DRAFTS
from tests.documents.test_office import ENDNOTE, ZOTERO
from tests.documents.test_reference_lists import STYLES, TYPESET

LIST = "\n".join(f"{style.format(makers.TITLE, 'J. Fen Stud.')} doi:10.5555/a" for style in STYLES.values())
WORD = (
    makers.field(ZOTERO)
    + makers.field(f"ADDIN EN.CITE {ENDNOTE}")
    + makers.paragraphs("References", *makers.APA)
)
FRONT = (
    "doi:10.5555/own\nNight flights\nPetra Orlow1, Jun Brindle\nAbstract\nFen Studies 8 (2021) 4-9\n" + LIST
)
SAMPLES = {
    "list.txt": LIST,
    "list.bbl": "\n".join(TYPESET),
    "a.docx": WORD,
    "a.pdf": FRONT,
    **DRAFTS,
}
PIECES = [
    *'()[]{}<>"“”‘’.,;:?-–&@\\/\n\t 0',
    "A. ",
    "et al.",
    "(2021)",
    "10.1/",
    "In ",
    "pp. ",
    "References\n",
    "\u0301",
    "𝒜",
]
SLOW_SECONDS = 2


def mutated(text, chance):
    for _ in range(chance.randint(1, 8)):
        start = chance.randrange(len(text) + 1)
        end = start + chance.choice([0, 1, 3, 40])
        piece = chance.choice(
            ["", chance.choice(PIECES), text[start:end], text[chance.randrange(len(text) + 1) :][:20]]
        )
        text = text[:start] + piece * chance.choice([1] * 12 + [2, 30, 2000]) + text[end:]
    return text


def read(path, text, chance):
    if path.suffix == ".pdf":
        lines = (
            text.encode("cp1252", "replace")
            .decode("cp1252")
            .translate(str.maketrans("()\\", "[]/"))
            .split("\n")
        )
        page = [
            (780 - 12 * place, chance.choice([8, 10, 10, 18]), line) for place, line in enumerate(lines[:64])
        ]
        return pdf.manuscript(makers.write_pdf(path, page))
    if path.suffix == ".docx":
        makers.write_word(path, text)
        if chance.random() < 0.3:
            data = bytearray(path.read_bytes())
            data[-chance.randint(1, 150)] = chance.randrange(256)
            path.write_bytes(data)
    else:
        path.write_text(text, encoding="utf-8")
    return read_manuscript(path)


def fuzz(folder, cases):
    (folder / "refs").mkdir()
    (folder / "refs" / "all.bib").write_text("@book{a, title={A}, ids={formerB}}")
    faults = 0
    for name, sample in SAMPLES.items():
        for seed in range(cases):
            chance, began = random.Random(seed), time.process_time()
            try:
                with suppress(InputError):
                    read(folder / name, mutated(sample, chance), chance)
                assert time.process_time() - began < SLOW_SECONDS, "slow"
            except Exception:
                faults += 1
                print(name, seed, traceback.format_exc(limit=-2))
    print(f"{cases * len(SAMPLES):,} cases, {faults} faults")
    return faults


def oversized(folder):
    with (
        zipfile.ZipFile(folder / "2 GB of text.docx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("word/document.xml", "w", force_zip64=True) as part,
    ):
        for _ in range(2048):
            part.write(b" " * 2**20)
    makers.write_word(folder / "15 million elements.docx", "<a/>" * 15_000_000)
    makers.write_zip(folder / "100,000 parts.docx", {str(number): "" for number in range(100_000)})
    packer = zlib.compressobj(1)
    stream = b"".join(packer.compress(b"0 0 m 9 9 l S " * 2**16) for _ in range(2200)) + packer.flush()
    page = makers.write_pdf(folder / "2 GB of drawing.pdf", [])
    swollen = b"<</Filter/FlateDecode/Length %d>>stream\n%b" % (len(stream), stream)
    page.write_bytes(page.read_bytes().replace(b"<</Length 0>>stream\n", swollen))
    for file in sorted(folder.iterdir()):
        subprocess.run([sys.executable, "-m", __spec__.name, file], check=True)


def refusal(file):
    began = time.perf_counter()
    try:
        read_manuscript(file)
    except InputError as error:
        print(f"{time.perf_counter() - began:.1f} s, {peak_megabytes()} MB: {error}")
    else:
        sys.exit(f"{file.name} was not refused")


def peak_megabytes():
    own = next(
        line for line in Path("/proc/self/status").read_text().splitlines() if line.startswith("VmHWM")
    )
    return max(int(own.split()[1]), resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss) // 1024


if __name__ == "__main__":
    argument = sys.argv[1] if sys.argv[1:] else "1000"
    if argument.isdigit():
        with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
            if fuzz(Path(first), int(argument)):
                sys.exit(1)
            oversized(Path(second))
    else:
        refusal(Path(argument))
