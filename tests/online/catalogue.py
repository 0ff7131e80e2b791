"""A corpus in the pool format, dressed as OpenAlex and Crossref would serve it."""

import gzip
import json
import random
import re
from collections import Counter, defaultdict

SITE = "https://openalex.org/"


def read_corpus(path):
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def invent_corpus(size, seed=0):
    """Papers in a few fields, each with its own words, people and venue. They cite within their field."""
    chance = random.Random(seed)

    def word():
        return "".join(chance.choice("bdfgklmnprst") + chance.choice("aeiou") for _ in range(4))

    fields = [
        {
            "words": [word() for _ in range(60)],
            "people": [f"{word().title()} {word().title()}" for _ in range(30)],
            "venue": f"Journal of {word().title()}",
            "papers": [],
        }
        for _ in range(max(size // 150, 2))
    ]
    corpus = []
    for number in range(size):
        field = fields[number % len(fields)]
        paper = {
            "id": f"p{number}",
            "doi": f"10.5555/p{number}",
            "title": " ".join(chance.sample(field["words"], 6)).capitalize(),
            "abstract": " ".join(chance.choices(field["words"], k=15)),
            "authors": chance.sample(field["people"], 2),
            "venue": field["venue"],
            "year": 2000 + 25 * number // size,
            "keywords": chance.sample(field["words"][:8], 2),
            "references": chance.sample(field["papers"], min(len(field["papers"]), 5)),
        }
        field["papers"].append(paper["id"])
        corpus.append(paper)
    return corpus


def words_of(text):
    return set(re.findall(r"\w+", text.lower()))


class Catalogue:
    """Beside the pool format's fields, a paper may have `pmid`, `date`, `retracted` and `other_dois`."""

    def __init__(self, corpus):
        self.papers = {}
        self.index = defaultdict(lambda: defaultdict(set))
        self.merged = {}
        self._numbers = defaultdict(dict)
        counts = Counter(word.lower() for paper in corpus for word in paper.get("keywords", ()))
        self._topics = {word for word, _ in counts.most_common(300)}
        for paper in corpus:
            self.add(paper)

    def key(self, pool_id):
        return self._name("W", pool_id)

    def add(self, paper):
        key = self.key(paper["id"])
        self.papers[key] = paper
        dois = [paper.get("doi"), *paper.get("other_dois", ())]
        values = {
            "ids.openalex": [key],
            "ids.pmid": [paper.get("pmid")],
            "doi": [doi.lower() for doi in dois if doi],
            "cites": [self.key(cited) for cited in paper.get("references", ())],
            "authorships.author.id": self._author_keys(paper),
            "primary_location.source.id": [self._name("S", paper.get("venue"))],
            "topics.id": [self._name("T", word) for word in self._topics_of(paper)],
            "title.search": words_of(paper["title"]),
            "type": ["article"],
        }
        for name, found in values.items():
            for value in filter(None, found):
                self.index[name][value].add(key)

    def merge(self, pool_id, new_id):
        """Gives a work another id, as when OpenAlex merges two. Reference lists keep the old one."""
        paper = self.papers.pop(self.key(pool_id))
        self.merged[self.key(pool_id)] = self.key(new_id)
        self.add(paper | {"id": new_id})

    def having(self, name, values):
        return {key for value in values for key in self.index[name].get(value, ()) if key in self.papers}

    def date(self, key):
        paper = self.papers[key]
        return paper.get("date") or f"{paper.get('year') or 1900}-01-01"

    def citations(self, key):
        return len(self.index["cites"].get(key, ()))

    def work(self, key):
        paper = self.papers[key]
        positions = defaultdict(list)
        for position, word in enumerate((paper.get("abstract") or "").split()):
            positions[word].append(position)
        venue = paper.get("venue")
        people = zip(self._author_keys(paper), paper.get("authors", ()), strict=False)
        return {
            "id": SITE + key,
            "doi": paper.get("doi") and f"https://doi.org/{paper['doi'].lower()}",
            "ids": {"pmid": paper.get("pmid") and f"https://pubmed.ncbi.nlm.nih.gov/{paper['pmid']}"},
            "title": paper["title"],
            "type": "article",
            "publication_year": paper.get("year"),
            "publication_date": self.date(key),
            "biblio": None,
            "authorships": [{"author": {"id": SITE + id_, "display_name": name}} for id_, name in people],
            "primary_location": {
                "source": venue and {"id": SITE + self._name("S", venue), "display_name": venue}
            },
            "best_oa_location": None,
            "abstract_inverted_index": positions or None,
            "referenced_works": [SITE + self.key(cited) for cited in paper.get("references", ())],
            "topics": [{"id": SITE + self._name("T", t), "display_name": t} for t in self._topics_of(paper)],
            "keywords": [
                {"display_name": w} for w in (*paper.get("keywords", ()), *paper.get("index_terms", ()))
            ],
            "mesh": [],
            "cited_by_count": self.citations(key),
            "is_retracted": paper.get("retracted", False),
        }

    def crossref_item(self, key):
        paper = self.papers[key]
        names = [re.sub(r" \d{4}$", "", name).rpartition(" ") for name in paper.get("authors", ())]
        return {
            "DOI": paper["doi"],
            "title": [paper["title"]],
            "author": [{"given": given, "family": family} for given, _, family in names],
            "issued": {"date-parts": [[paper.get("year")]]},
            "container-title": [paper["venue"]] if paper.get("venue") else [],
        }

    def nearest(self, text, rows):
        """Like Crossref, it finds something for almost any query."""
        scores = Counter()
        index = self.index["title.search"]
        for holders in sorted((index[word] for word in sorted(words_of(text)) if word in index), key=len)[:4]:
            scores.update(dict.fromkeys(holders, 1 / len(holders) ** 0.5))
        ranked = sorted(scores, key=lambda key: (-round(scores[key], 9), key))
        return [key for key in ranked if self.papers.get(key, {}).get("doi")][:rows]

    def _author_keys(self, paper):
        return [self._name("A", person) for person in paper.get("author_keys") or paper.get("authors", ())]

    def _topics_of(self, paper):
        return [word for word in paper.get("keywords", ()) if word.lower() in self._topics][:3]

    def _name(self, letter, thing):
        numbers = self._numbers[letter]
        return f"{letter}{numbers.setdefault(str(thing).lower(), 1_000_000_000 + len(numbers))}"
