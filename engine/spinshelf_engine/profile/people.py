"""Between people and the graph's authors, which are numbered anew with every build.

A person is all the authors that have one of their keys, or that stand under their name on one of their papers.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain

import numpy as np
from msgspec.structs import replace

from spinshelf_engine.domain.hashing import hash64
from spinshelf_engine.domain.people import ORCID, Authorship, Person, keys_of, parse_orcid
from spinshelf_engine.domain.preferences import Facet
from spinshelf_engine.domain.records import Author, Record
from spinshelf_engine.domain.text import distinct, romanised, tidy
from spinshelf_engine.domain.wording import listed
from spinshelf_engine.graph.arrays import Array, largest, row
from spinshelf_engine.graph.namesakes import could_be, identity_key, short_names
from spinshelf_engine.identity.likeness import surname
from spinshelf_engine.parsing.names import parse_name
from spinshelf_engine.profile.library import library_by_id
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.rank.explain.naming import facet_names
from spinshelf_engine.rank.model import Corpus
from spinshelf_engine.store import papers, search
from spinshelf_engine.store import people as stored_people
from spinshelf_engine.store.database import writing

Nodes = frozenset[int]

_PAPERS_READ = 12
"""A person is described from this many of their latest papers."""
_ANCHORS = 3
_NAMES_READ = 400
_OWNED_WEIGHT = 20
_LONGEST_NAME = 6
_TITLE = re.compile(r"^(?:(?:dr|prof|professor)\.? )+", re.IGNORECASE)
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_UMLAUT = re.compile(r"(?<=[aou])e(?=\w\w)")


def nodes_of(profile: Profile, corpus: Corpus, person: Person) -> Nodes:
    spin = corpus.spin
    keyed = np.isin(spin.people["person"], [hash64(key) for key in person.keys])
    nodes = nodes_on(corpus, list(person.authorships)).union(np.flatnonzero(keyed).tolist())
    # The graph knows one key for each author of a paper. Its other sources may know others, and an ORCID.
    for key in person.keys:
        records = papers.owners(profile.db, search.matching(profile.db, search.by_author_key(key)))
        known = set(spin.ids(papers_of(corpus, nodes)))
        further = papers.statements_by_id(
            profile.db, (each for each in records if records[each] not in known)
        )
        nodes |= nodes_on(
            corpus,
            [Authorship(s.paper_id, a.name) for s in further for a in s.record.authors if key in _keys_of(a)],
        )
    return nodes


def nodes_on(corpus: Corpus, authorships: list[Authorship]) -> Nodes:
    """Each source of a paper spells its authors in its own way, and the graph holds only one."""
    positions = corpus.spin.positions(each.paper_id for each in authorships).tolist()
    records, found = corpus.records([position for position in positions if position >= 0]), set[int]()
    for position, (_, name) in zip(positions, authorships, strict=True):
        if record := records.get(position):
            author = _author_called(name, record)
            names = facet_names(corpus.spin, Facet.AUTHOR, position, record)
            found.update([node for node in names if author and names[node] == author.name][:1])
    return frozenset(found)


def papers_of(corpus: Corpus, nodes: Nodes) -> Array:
    """Positions, the newest first."""
    positions = np.unique(corpus.spin.authors.backward[sorted(nodes)].indices)[::-1]
    return positions[np.argsort(-corpus.spin.papers["year"][positions], kind="stable")]


def stored_nodes(profile: Profile, corpus: Corpus) -> dict[int, Nodes]:
    """By the id of each stored person."""
    stored = stored_people.people(profile.db)
    return profile.cache.get(
        "people",
        (corpus.version, len(corpus.spin), *stored.values()),
        lambda: {person_id: nodes_of(profile, corpus, person) for person_id, person in stored.items()},
    )


def completed(profile: Profile, corpus: Corpus, person: Person) -> tuple[Person, Nodes]:
    """The person with all that the profile knows of them, their id included if they are stored."""
    nodes = nodes_of(profile, corpus, person)
    known = _described(profile, corpus, nodes)
    keys = distinct([*person.keys, *known.keys])
    if keys != person.keys:
        nodes = nodes_of(profile, corpus, replace(person, keys=keys))
    stored, theirs = stored_people.people(profile.db), stored_nodes(profile, corpus)
    same = next(
        (each for each in stored.values() if theirs[each.id] & nodes or set(each.keys) & set(keys)), None
    )
    nodes |= theirs[same.id] if same else frozenset()
    return Person(
        max(person.name, known.name, same.name if same else "", key=_fullness),
        person.hint or known.hint,
        max(person.paper_count, len(papers_of(corpus, nodes))),
        distinct([*keys, *(same.keys if same else ())]),
        tuple(dict.fromkeys([*person.authorships, *known.authorships]))[
            : max(_ANCHORS, len(person.authorships))
        ],
        same.id if same else 0,
    ), nodes


def called(profile: Profile, corpus: Corpus, text: str, most: int) -> list[tuple[Person, Nodes]]:
    """The people with this name or ORCID, the library's authors first, then those with the most papers."""
    if orcid := parse_orcid(text):
        person, nodes = completed(profile, corpus, Person("", keys=(ORCID + orcid,)))
        return [(person, nodes)] if person.name else []
    found: list[tuple[Person, Nodes]] = []
    readings = readings_of(text)
    for node, authorship in _bearers(profile, corpus, readings):
        if len(found) == most:
            break
        if not any(node in nodes for _, nodes in found):
            person, nodes = completed(profile, corpus, Person(authorship.name, authorships=(authorship,)))
            if goes_by(person, readings) or surname(parse_name(person.name)) not in map(surname, readings):
                found.append((person, nodes))
    return found


def readings_of(text: str) -> list[Author]:
    """What a typed name may mean: the surname last or first, or the whole of it a surname."""
    whole = _TITLE.sub("", tidy(text))
    words = whole.split()
    if not 0 < len(words) <= _LONGEST_NAME or not romanised(whole):
        return []
    readings = [parse_name(whole)]
    if "," not in whole and len(words) > 1:
        readings += [Author(words[0], " ".join(words[1:])), Author(whole)]
    respelled = (
        replace(each, family=family)
        for each in readings
        for family in (each.family.translate(_SPELLED_OUT), _UMLAUT.sub("", each.family))
    )
    return list(dict.fromkeys([*readings, *respelled]))


def goes_by(person: Person, readings: list[Author]) -> bool:
    return any(_fits(reading, parse_name(person.name)) for reading in readings)


def refresh(profile: Profile, corpus: Corpus) -> None:
    """Brings the stored people's keys, and the user's publications, up to date with a new graph."""
    stored = stored_people.people(profile.db, with_found_keys=False)
    found = {
        person_id: _described(profile, corpus, nodes_of(profile, corpus, person)).keys
        for person_id, person in stored.items()
    }
    if not found:
        return
    with writing(profile.db):
        for person_id, keys in found.items():
            stored_people.set_found_keys(profile.db, person_id, keys)
        if me := stored_people.me(profile.db):
            own = papers_of(corpus, nodes_of(profile, corpus, me))
            stored_people.set_own_ids(profile.db, corpus.spin.ids(own))


def _bearers(profile: Profile, corpus: Corpus, readings: list[Author]) -> Iterator[tuple[int, Authorship]]:
    """The graph's authors who have such a name, each with a paper that says so."""
    spin = corpus.spin
    nodes = np.flatnonzero(np.isin(spin.people["short"], list(chain(*map(short_names, readings)))))
    owned = (
        np.isin(spin.papers["id"], list(library_by_id(profile))) if len(nodes) > 1 else np.zeros(len(spin))
    )
    weights: Array = 1.0 + _OWNED_WEIGHT * owned
    standing = spin.authors.backward[nodes] @ weights
    for node in nodes[largest(standing, _NAMES_READ)].tolist():
        for position, record in corpus.records(row(spin.authors.backward, node)[:1].tolist()).items():
            name = facet_names(spin, Facet.AUTHOR, position, record).get(node)
            author = next((each for each in record.authors if each.name == name), None)
            if author and any(_fits(reading, author) for reading in readings):
                yield node, Authorship(int(spin.papers["id"][position]), author.name)


def _fits(typed: Author, author: Author) -> bool:
    """Several words that are read as one surname must all be in it, or "hand axe" would find Mr Axe."""
    return could_be(typed, author) and (
        bool(typed.given) or romanised(author.name).endswith(romanised(typed.family))
    )


def _described(profile: Profile, corpus: Corpus, nodes: Nodes) -> Person:
    spin, positions = corpus.spin, papers_of(corpus, nodes)
    records = corpus.records(positions[:_PAPERS_READ].tolist())
    authorships, others = [], Counter[str]()
    for position, record in records.items():
        names = facet_names(spin, Facet.AUTHOR, position, record)
        others.update(name for node, name in names.items() if node not in nodes)
        paper_id = int(spin.papers["id"][position])
        authorships += [Authorship(paper_id, names[node]) for node in sorted(nodes & names.keys())[:1]]
    said = papers.statements_of(profile.db, (each.paper_id for each in authorships))
    authors = [
        author
        for paper_id, name in authorships
        for statement in said.get(paper_id, ())
        if (author := _author_called(name, statement.record))
    ]
    years = sorted(set(spin.papers["year"][positions].tolist()) - {0})
    period = "–".join(distinct(map(str, years[:1] + years[-1:])))
    company = f"with {listed([name for name, _ in others.most_common(2)])}" if others else ""
    spellings = Counter(author.name for author in authors)
    return Person(
        max(spellings, key=lambda name: (_fullness(name), spellings[name]), default=""),
        ", ".join(filter(None, [period, company])),
        len(positions),
        distinct(chain(*map(_keys_of, authors))),
        tuple(authorships),
    )


def _fullness(name: str) -> tuple[bool, bool]:
    return bool(name), len(romanised(name).partition(" ")[0]) > 1 and not name.split()[0].isupper()


def _author_called(name: str, record: Record) -> Author | None:
    """The one author of a paper who can be meant."""
    if exact := [author for author in record.authors if author.name == name]:
        return exact[0]
    typed = parse_name(name)
    relatives = [author for author in record.authors if surname(author) == surname(typed)]
    fitting = [author for author in relatives if could_be(typed, author) or could_be(author, typed)]
    fitting = fitting or [
        author for author in relatives if romanised(author.given)[:1] == romanised(typed.given)[:1]
    ]
    return fitting[0] if len(fitting) == 1 else None


def _keys_of(author: Author) -> list[str]:
    """Without a key that is only a common name."""
    return [key for key in keys_of(author) if key != author.key or identity_key(author)]
