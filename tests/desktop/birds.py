"""An invented library about owls and herons, and a pool of papers on both and on something else."""

import json

SUBJECTS = {
    "Owl": ("Ann Ash", "Night Birds", ["hearing", "flight", "pellets", "nesting", "calls", "moult"]),
    "Heron": (
        "Bo Birch",
        "Wetland Letters",
        ["fishing", "wading", "colonies", "stalking", "plumes", "ponds"],
    ),
    "Basalt": ("Cy Cedar", "Rock Review", ["columns", "cooling", "erosion", "quarries", "lava", "crystals"]),
}
PLACES = ["Norway", "Kenya", "Chile", "Japan", "Canada", "Peru", "Ghana"]
OWNED = [f"{subject} {aspect} revisited" for subject in ("Owl", "Heron") for aspect in SUBJECTS[subject][2]]
STRONG_ARRIVAL = {
    "id": "late",
    "title": "Owl hearing and flight",
    "authors": ["Ann Ash"],
    "venue": "Night Birds",
    "year": 2019,
    "keywords": ["Owls"],
    "references": [f"10.5555/own{number}" for number in range(6)],
}


def entry(key, title, author="Ann Ash", **fields):
    rest = "".join(f", {name} = {{{value}}}" for name, value in fields.items())
    return f"@article{{{key}, title = {{{title}}}, author = {{{author}}}{rest}}}\n"


def write_library(folder):
    entries = []
    for number, title in enumerate(OWNED):
        subject = title.split()[0]
        author, venue, _ = SUBJECTS[subject]
        fields = {
            "journal": venue,
            "year": 2000 + number,
            "keywords": f"{subject}s",
            "doi": f"10.5555/own{number}",
        }
        entries.append(entry(f"own{number}", title, author, **fields))
    path = folder / "birds.bib"
    path.write_text("".join(entries), encoding="utf-8")
    return path


def write_pool(folder, papers=None, name="pool.jsonl"):
    path = folder / name
    path.write_text("".join(json.dumps(paper) + "\n" for paper in papers or _pool()), encoding="utf-8")
    return path


def _pool():
    for subject, (author, venue, aspects) in SUBJECTS.items():
        for row, aspect in enumerate(aspects):
            for column, place in enumerate(PLACES):
                doi = f"10.5555/{subject}.{aspect}.{place}".lower()
                cited = f"{subject} {aspect} revisited"
                yield {
                    "id": doi,
                    "doi": doi,
                    "title": f"{subject} {aspect} in {place}",
                    "authors": [author if (row + column) % 3 == 0 else f"Di {place}{aspect}son"],
                    "venue": venue,
                    "year": 2012 + column,
                    "keywords": [f"{subject}s"],
                    "references": [f"10.5555/own{OWNED.index(cited)}"]
                    if cited in OWNED and column % 2
                    else [],
                }
