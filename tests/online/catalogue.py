"""A corpus in the pool format, dressed as OpenAlex and Crossref would serve it."""

import gzip
import json
import math
import random
import re
from collections import Counter, defaultdict

SITE = "https://openalex.org/"
_LETTERS = r"[\w\u0300-\u036f\u0900-\u0963]+"
_WORD = re.compile(rf"{_LETTERS}(?:(?:'|(?<=\d)\.(?=\d)|(?<=[a-z])\.(?=[a-z])){_LETTERS})*")
"""As Unicode's rules cut words, which the index follows."""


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
    return set(_WORD.findall(text.replace("İ", "i").lower().replace("’", "'")))


def _orcid(paper, name):
    return f"https://orcid.org/{paper['orcids'][name]}" if name in paper.get("orcids", {}) else None


class Catalogue:
    """Beside the pool format's fields, a paper may have `pmid`, `arxiv`, `date`, `type`, `retracted`, `pulled`,
    `replaced`, `types` (Europe PMC's),
    `other_dois`, `related`, `volume`, `pages`, `published_as`, `orcids` (by name), and `europepmc`: what that service
    says beyond OpenAlex.
    """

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
            "raw_author_name.search": words_of(" ".join(paper.get("authors", ()))),
            "place": words_of(f"{paper.get('venue')} {paper['volume']} {paper['pages']}")
            if "pages" in paper
            else (),
            "text": words_of(f"{paper['title']} {paper.get('abstract') or ''}"),
            "authorships.author.orcid": paper.get("orcids", {}).values(),
            "type": [paper.get("type", "article")],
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
            "type": paper.get("type", "article"),
            "publication_year": paper.get("year"),
            "publication_date": self.date(key),
            "biblio": None,
            "authorships": [
                {"author": {"id": SITE + id_, "display_name": name, "orcid": _orcid(paper, name)}}
                for id_, name in people
            ],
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
            "locations": [{"landing_page_url": f"https://arxiv.org/abs/{paper['arxiv']}"}]
            if "arxiv" in paper
            else [],
            "related_works": [SITE + self.key(other) for other in paper.get("related", ())],
            "is_pulled": paper.get("pulled", False) or paper.get("retracted", False),
            "cited_by_count": self.citations(key),
            "is_retracted": paper.get("retracted", False) or paper.get("replaced", False),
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
            "volume": paper.get("volume"),
            "page": paper.get("pages"),
            "relation": {"is-preprint-of": [{"id": paper["published_as"]}]}
            if "published_as" in paper
            else {},
        }

    def europepmc_result(self, key):
        paper = self.papers[key] | self.papers[key].get("europepmc", {})
        names = [name.rpartition(" ") for name in paper.get("authors", ())]
        return {
            "id": paper.get("pmid") or f"PPR{key[1:]}",
            "source": "MED" if paper.get("pmid") else "PPR",
            "pmid": paper.get("pmid"),
            "doi": paper.get("doi"),
            "title": paper["title"] + ".",
            "authorList": {
                "author": [{"firstName": given, "lastName": family} for given, _, family in names]
            },
            "pubYear": str(paper["year"]),
            "abstractText": paper.get("abstract"),
            "meshHeadingList": {"meshHeading": [{"descriptorName": term} for term in paper.get("mesh", ())]},
            "pubTypeList": {"pubType": paper.get("types", [])},
            "bookOrReportDetails": {"publisher": paper.get("venue")},
        }

    def people(self):
        """Every author, as OpenAlex describes them."""
        found = {}
        for paper in self.papers.values():
            for key, name in zip(self._author_keys(paper), paper.get("authors", ()), strict=False):
                person = found.setdefault(
                    key, {"id": SITE + key, "display_name": name, "works_count": 0, "orcid": None}
                )
                person["works_count"] += 1
                person["orcid"] = person["orcid"] or _orcid(paper, name)
                person["last_known_institutions"] = [{"display_name": f"Institute for {paper.get('venue')}"}]
        return list(found.values())

    def relevant(self, words, *, every):
        """Best first. Rare words count most."""
        holders = [self.having("text", [word]) for word in sorted(words)]
        scores = Counter()
        for keys in filter(None, holders):
            scores.update(dict.fromkeys(keys, math.log(1 + len(self.papers) / len(keys))))
        found = set.intersection(*holders) if every and holders else scores
        return sorted(found, key=lambda key: (-round(scores[key], 9), -self.citations(key), key))

    def meeting(self, expression):
        """The works that meet a query with phrases, brackets, AND, OR and NOT. Raises `ValueError` if malformed."""
        tokens = re.findall(r'"[^"]*"|[()]|[^\s()]+', expression)[::-1]

        def term():
            token = tokens.pop() if tokens else ")"
            if token in (")", "AND", "OR"):
                raise ValueError(expression)
            if token == "NOT":
                return self.papers.keys() - term()
            if token == "(":
                found = either()
                if not tokens or tokens.pop() != ")":
                    raise ValueError(expression)
                return found
            phrase = " ".join(_WORD.findall(token.lower()))
            found = self.relevant(words_of(token), every=True)
            texts = {key: f"{self.papers[key]['title']} {self.papers[key].get('abstract')}" for key in found}
            return {key for key, text in texts.items() if phrase in " ".join(_WORD.findall(text.lower()))}

        def both():
            found = term()
            while tokens and tokens[-1] not in (")", "OR"):
                if tokens[-1] == "AND":
                    tokens.pop()
                found &= term()
            return found

        def either():
            found = both()
            while tokens and tokens[-1] == "OR":
                tokens.pop()
                found |= both()
            return found

        found = either()
        if tokens:
            raise ValueError(expression)
        return found

    def nearest(self, text, rows):
        """Like Crossref, it finds something for almost any query."""
        scores = Counter()
        index = self.index["title.search"]
        known = (
            each[word]
            for each in (index, self.index["place"])
            for word in sorted(words_of(text))
            if word in each
        )
        for holders in sorted(known, key=len)[:4]:
            scores.update(dict.fromkeys(holders, 1 / len(holders) ** 0.5))
        ranked = sorted(scores, key=lambda key: (-round(scores[key], 9), key))
        return [key for key in ranked if self.papers.get(key, {}).get("doi")][:rows]

    def written_by(self, names, first_year, last_year):
        """Like Crossref: works with any of these words in a name, and those with the most and rarest first."""
        scores = Counter()
        for word in words_of(names):
            holders = self.having("raw_author_name.search", [word])
            scores.update(dict.fromkeys(holders, math.log(1 + len(self.papers) / max(len(holders), 1))))
        ranked = sorted(scores, key=lambda key: (-round(scores[key], 9), key))
        papers = ((key, self.papers[key]) for key in ranked)
        return [
            key
            for key, paper in papers
            if paper.get("doi") and first_year <= (paper.get("year") or 0) <= last_year
        ]

    def _author_keys(self, paper):
        return [self._name("A", person) for person in paper.get("author_keys") or paper.get("authors", ())]

    def _topics_of(self, paper):
        return [word for word in paper.get("keywords", ()) if word.lower() in self._topics][:3]

    def _name(self, letter, thing):
        numbers = self._numbers[letter]
        return f"{letter}{numbers.setdefault(str(thing).lower(), 1_000_000_000 + len(numbers))}"
