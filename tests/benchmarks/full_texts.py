"""How well full texts are read: `python -m tests.benchmarks.full_texts [FOLDER] [--show | --import]`.

FOLDER holds NAME.pdf beside NAME.xml, the publisher's JATS, which gives the references and the citing places.

- A reference is found if its title was read, to nine letters in ten. One without a title needs its first author,
  year and volume. Where the XML does not mark the parts, the title must be in its text, before a punctuation mark.
- A sentence is right if nine tenths of its letters stand in the XML around a citation of that very reference.

`--import` instead imports FOLDER, which then needs no XML, and gives the time and the memory.
"""

import os
import re
import sys
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import pypdfium2

from spinshelf_engine import ops
from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.full_texts import FullText
from spinshelf_engine.domain.text import title_key
from spinshelf_engine.importers.documents import full_text
from tests.real_data import DATA

BLOCKS = {"p", "td", "th", "title"}
FLOATS = {"fig", "table-wrap", "ref-list", "tex-math"}


def text_of(element):
    return "" if element is None else "".join(element.itertext())


def letters(text):
    """Without digits, since the XML often spells out a range that the page prints short."""
    return re.sub(r"\d", "", title_key(text))


def citing_places(root, order):
    """By reference, each block of text that cites it, with where the citation starts and ends in it."""
    places = defaultdict(list)

    def walk(element, parts, marks):
        parts.append(element.text or "")
        for child in element:
            if child.tag not in FLOATS:
                start = len("".join(parts))
                walk(child, parts, marks)
                cited = [rid for rid in child.get("rid", "").split() if rid in order]
                if child.tag == "xref" and cited:
                    marks.append((cited, start, len("".join(parts))))
            parts.append(child.tail or "")

    for block in (each for each in root.iter() if each.tag in BLOCKS):
        parts, marks = [], []
        walk(block, parts, marks)
        text = "".join(parts)
        key = letters(text)
        for place, (cited, start, end) in enumerate(marks):
            # Publishers often mark only the ends of a range, or only its start.
            if place and re.fullmatch(r"[\])]?\s*[-–−‐]+\s*[\[(]?", text[marks[place - 1][2] : start]):
                cited += order[order.index(marks[place - 1][0][-1]) : order.index(cited[0])]
            elif re.fullmatch(r"[\W\d]+", text[start:end]):
                rest = text[start:end] + re.match(r"(?:[-–−‐]\d+)?", text[end:])[0]
                for first, last in re.findall(r"(\d+)(?:\s*[-–−‐]\s*(\d+))?", rest):
                    cited += order[int(first) - 1 : int(last or first)] if rest != first else []
            for rid in set(cited):
                places[rid].append((key, len(letters(text[:start])), len(letters(text[:end]))))
    return places


def is_alike(one, other):
    matcher = SequenceMatcher(None, one, other, autojunk=False)
    return one == other or (
        matcher.real_quick_ratio() >= 0.9 <= matcher.quick_ratio() and matcher.ratio() >= 0.9
    )


class Truth:
    def __init__(self, element):
        self.id, self.text = element.get("id"), " ".join(" ".join(element.itertext()).split())
        self.key = title_key(self.text)
        titles = [text_of(element.find(f".//{tag}")) for tag in ("article-title", "chapter-title")]
        self.title = title_key(titles[0] or titles[1])
        self.source = title_key(text_of(element.find(".//source")))

    def shares(self, record):
        """How many of the record's other parts it has."""
        family = record.authors[0].family if record.authors else ""
        parts = (family, str(record.year or ""), record.volume, record.pages.partition("–")[0])
        return sum(bool(part) and title_key(part) in self.key for part in parts)

    def is_read_as(self, record):
        title = title_key(record.title)
        if not title:
            return not self.title and self.shares(record) == 4
        if self.title:
            return is_alike(title, self.title)
        ends = (title_key(self.text[: mark.start()]) for mark in re.finditer(r"[.,;?(\[”\"]|$", self.text))
        return is_alike(title, self.source) or (
            len(title) > 15 and title in self.key and any(end.endswith(title) for end in ends)
        )


def is_right(sentence, places):
    key = letters(sentence)
    for block, start, end in places:
        offset = max(0, start - len(key) - 10)
        around = block[offset : end + len(key) + 10]
        if key in around:
            runs = [(offset + around.index(key), len(key))]
        else:
            blocks = SequenceMatcher(None, around, key, autojunk=False).get_matching_blocks()
            runs = [(offset + run.a, run.size) for run in blocks if run.size > 4]
        if sum(size for _, size in runs) >= 0.9 * len(key) and runs[0][0] < end <= sum(runs[-1]):
            return True
    return False


def judge(read, xml, show):
    root = ElementTree.parse(xml).getroot()
    truths = [Truth(each) for each in root.iterfind("back//ref")] or list(map(Truth, root.iter("ref")))
    places = citing_places(root, [truth.id for truth in truths])
    count, found = Counter(references=len(truths), read=len(read.references)), set()
    for reference in read.references:
        record = reference.record
        same = [truth for truth in truths if truth.is_read_as(record)]
        best = max(same, key=lambda truth: (truth.id not in found, truth.shares(record)), default=None)
        if best and best.id not in found:
            found.add(best.id)
            count.update(found=1, quoted=bool(reference.contexts))
        if not best:
            show("MISREAD", record.authors[:1], record.year, record.title, "|", record.venue)
            # Its sentences are shown too, so they are judged, by the reference that it most resembles.
            start = title_key(record.title)[:25]
            same = [max(truths, key=lambda truth: truth.shares(record) + 2 * (start in truth.key))]
        elif not reference.contexts and places[best.id]:
            block, start, end = places[best.id][0]
            show("UNQUOTED", best.text[:40], block[max(0, start - 50) : end + 10])
        for context in reference.contexts:
            right = any(is_right(context.text, places[truth.id]) for truth in same)
            count.update(sentences=1, right=right)
            if not right:
                show("WRONG", same[0].text[:40], "|", context.page, context.text)
    for truth in truths:
        if truth.id not in found:
            show("MISSED", truth.text[:220])
    return count


def bare(path):
    document = pypdfium2.PdfDocument(path)
    for page in document:
        page.get_textpage().get_text_range()
    document.close()


def shares(count):
    pairs = (("found", "references"), ("found", "read"), ("quoted", "found"), ("right", "sentences"))
    return "  ".join(f"{count[a]}/{count[b]} {b} {a} ({count[a] / max(count[b], 1):.1%})" for a, b in pairs)


def cpu_seconds():
    return sum(os.times()[:4])


def time_an_import(folder):
    with tempfile.TemporaryDirectory() as home, ops.Profile(Path(home)) as profile:
        marks = [cpu_seconds()]
        ops.linking.import_source(profile, folder, entries_only=True)
        marks.append(cpu_seconds())
        report = ops.full_texts.read(profile, progress=note_memory)
        marks.append(cpu_seconds())
        ops.linking.sync_sources(profile)
        marks.append(cpu_seconds())
        sizes = {file.name: file.stat().st_size // 2**20 for file in Path(home).glob("*.sqlite")}
    for path in folder.rglob("*.pdf"):
        with suppress(pypdfium2.PdfiumError):
            bare(path)
    fronts, whole, sync, theirs = (after - before for before, after in pairwise([*marks, cpu_seconds()]))
    print(f"{report.full_texts} read, {len(report.warnings)} not; MB on disk: {sizes}")
    print(
        f"CPU seconds: first pages {fronts:.1f}, full texts {whole:.1f}, a sync {sync:.2f}, PDFium alone {theirs:.1f}"
    )
    print(f"Full texts take {whole / theirs:.1f} times PDFium's bare text extraction")


def note_memory(stage, done, total, seen=set()):  # noqa: B006 (it remembers what was printed)
    import resource  # Windows has none, and a test imports this module.

    if done % 100 == 0 and done not in seen:
        seen.add(done)
        print(f"{done:5} files: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB at most")


def main():
    folders = [Path(word) for word in sys.argv[1:] if not word.startswith("--")]
    if "--import" in sys.argv:
        time_an_import(folders[0])
        return
    show = print if "--show" in sys.argv else lambda *_: None
    total, ours, theirs = Counter(), 0.0, 0.0
    for path in sorted((folders[0] if folders else DATA / "full-texts").glob("*.pdf")):
        start = time.process_time()
        bare(path)
        middle = time.process_time()
        try:
            read = full_text.read(path)
        except InputError as error:
            print(path.name, error)
            read = FullText()
        theirs, ours = theirs + middle - start, ours + time.process_time() - middle
        count = judge(read, path.with_suffix(".xml"), show)
        print(f"{path.stem[:30]:30} {shares(count)}")
        total += count
    print(f"{'All':30} {shares(total)}")
    print(f"{ours:.1f} s of CPU, {ours / theirs:.1f} times PDFium's bare text extraction")


if __name__ == "__main__":
    main()
