"""How well and how fast the search answers.

python -m tests.benchmarks.searching questions   # the first ten for each line of questions.txt, to be read
python -m tests.benchmarks.searching speed       # CPU time at 30,000 papers
python -m tests.benchmarks.searching encoding    # CPU time of encoding, against a bare onnxruntime loop

They use meaning if SPINSHELF_ENCODER names the encoder's folder.
"""

import argparse
import gzip
import json
import os
import random
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np

from spinshelf_engine import ops
from spinshelf_engine.domain.records import Role
from tests import lists
from tests.real_data import DATA

QUESTIONS = [
    line.split(": ")
    for line in Path(__file__).with_name("questions.txt").read_text(encoding="utf-8").splitlines()
]
TYPED = ("graph layout", "the origin of pottery", "smith 2015", "Jeffrey Heer", "Wang")
PAPERS, OWNED, TITLES = 30_000, 250, 200


def corpus(name):
    with gzip.open(DATA / f"corpora/{name}.jsonl.gz", "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def link(profile, name, papers, role):
    file = profile.home / f"{name}.jsonl"
    if not file.exists():
        file.write_text("\n".join(map(json.dumps, papers)), encoding="utf-8")
        ops.linking.import_source(profile, file, role=role)


def questions(folder):
    for name in dict.fromkeys(name for name, _ in QUESTIONS):
        with ops.Profile(folder / name) as profile:
            link(profile, "pool", corpus(name), Role.POOL)
            if os.environ.get("SPINSHELF_ENCODER"):
                ops.encoder.encode(profile)
            for question in (question for of, question in QUESTIONS if of == name):
                print(question)
                for paper in lists.find(profile, question, top=10).papers:
                    print("   ", paper.record.title[:110])


def speed(folder):
    real, chance = corpus("ieee-vis") + corpus("archaeology"), random.Random(0)
    # The two corpora fall short, so the rest are their papers again, with the titles' words in another order.
    again = [
        paper | {"id": f"again{number}", "doi": None, "title": " ".join(paper["title"].split()[::-1])}
        for number, paper in enumerate(chance.sample(real, PAPERS - len(real)))
    ]
    titles = [paper["title"] for paper in chance.sample(real, TITLES)]
    with ops.Profile(folder / "both") as profile:
        link(profile, "pool", real + again, Role.POOL)
        link(profile, "library", real[3000 : 3000 + OWNED], Role.LIBRARY)
        if os.environ.get("SPINSHELF_ENCODER"):
            ops.encoder.encode(profile)
        lists.find(profile, "warming up")
        keys = [text[:length] for text in TYPED for length in range(1, len(text) + 1)]
        for kind, texts in {
            "questions": [q for _, q in QUESTIONS],
            "each key": keys,
            "titles": titles,
        }.items():
            times, first = [], 0
            for text in texts:
                began = time.process_time()
                found = lists.find(profile, text, brief=True).papers
                times.append((1000 * (time.process_time() - began), text))
                first += bool(found) and found[0].record.title.lower() == text.lower()
            median, (worst, slowest) = statistics.median(each for each, _ in times), max(times)
            print(f"{kind:10} median {median:.0f} ms, worst {worst:.0f} ms ({slowest!r})")
        print(f"{first} of {TITLES} titles found their paper first")


def encoding(folder, count=1_000):
    from onnxruntime import InferenceSession, SessionOptions
    from tokenizers import Tokenizer

    papers, files, options = (
        corpus("archaeology")[::20][:count],
        Path(os.environ["SPINSHELF_ENCODER"]),
        SessionOptions(),
    )
    with ops.Profile(folder / "encoding") as profile:
        link(profile, "pool", papers, Role.POOL)
        ops.learning.prepare(profile)
        began = time.process_time()
        ops.encoder.encode(profile)
        ours, began = time.process_time() - began, time.process_time()
    options.intra_op_num_threads = 1
    session, tokenizer = (
        InferenceSession(files / "model.onnx", options),
        Tokenizer.from_file(str(files / "tokenizer.json")),
    )
    tokenizer.no_padding()
    tokenizer.enable_truncation(256)
    for paper in papers:
        ids = np.array([tokenizer.encode(f"{paper['title']}. {paper['abstract'] or ''}").ids])
        session.run(None, {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0})[
            0
        ].mean(axis=1)
    bare = time.process_time() - began
    print(f"{len(papers) / ours:.0f} papers a second, and {ours / bare:.2f} times the bare loop")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["questions", "speed", "encoding"])
    parser.add_argument("--keep", type=Path, help="A folder in which to keep the profiles for the next run.")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        {"questions": questions, "speed": speed, "encoding": encoding}[arguments.part](
            arguments.keep or Path(temporary)
        )
