"""Which mentions of an author are one person.

A source's own identity decides where there is one. Otherwise a rare name is enough, and a name that could be
several people's needs a co-author in common: a false "same author" would be a false explanation.
"""

import re
import struct
from functools import lru_cache

import numpy as np

from spinshelf_engine.domain.hashing import hash64
from spinshelf_engine.domain.records import Author
from spinshelf_engine.domain.text import fold
from spinshelf_engine.graph.arrays import Array, Ragged, incidence, locate, mixed, ranges
from spinshelf_engine.identity.likeness import surname

MENTION = np.dtype(
    [
        ("spelling", "<i8"),
        ("short", "<i8"),  # Surname and first initial. One person's mentions share it.
        ("full", "<i8"),  # Surname and first name, or 0.
        ("key", "<i8"),
        ("person", "<i8"),
        ("middle", "u1"),  # The second initial, or 0.
        ("common", "?"),
    ]
)
_pack = struct.Struct("<5qB?").pack

_COMMON_SURNAMES = frozenset(
    """
    wang li zhang liu chen yang huang zhao wu zhou xu sun ma zhu hu guo he gao lin luo zheng liang xie song tang
    han feng deng cao peng zeng xiao tian dong yuan pan yu jiang cai wei lu shen shi cheng chang chan wong kim
    lee park choi jung kang cho nguyen tran le pham singh kumar sharma patel khan ali gupta sato suzuki takahashi
    tanaka watanabe smith johnson williams brown jones miller garcia rodriguez martinez silva santos
    """.split()  # noqa: SIM905
)
_COAUTHORS_COMPARED = 12


@lru_cache(maxsize=1 << 14)
def spelling(author: Author) -> int:
    return hash64(f"{author.family}|{author.given}|{author.key}")


@lru_cache(maxsize=1 << 16)
def mention(author: Author) -> bytes:
    """An author as one `MENTION`, with the person still to be found."""
    names = _given_names(author.given)
    family = surname(author) if names else fold(author.family)
    short = hash64(f"{family or author.family}|{names[0][0] if names else ''}")
    full = hash64(f"{family}|{names[0]}") if names and len(names[0]) > 1 else 0
    middle = ord(names[1][0]) if len(names) > 1 else 0
    key = hash64(author.key) if author.key else 0
    return _pack(spelling(author), short, full, key, 0, middle, family in _COMMON_SURNAMES)


def _given_names(given: str) -> list[str]:
    """ "JM" gives j, m. "Jean-Daniel" gives jeandaniel, as "Xiao-Ming" and "Xiaoming" should agree."""
    if given.isupper() and given.isalpha() and len(given) <= 3:
        return list(fold(given))
    return fold(re.sub(r"(?<=\w\w)[-‐](?=\w\w)", "", given)).split()


def identify(mentions: Ragged, changed: Array) -> None:
    """Sets `person` in every mention that has one of the changed short names; no other can be affected."""
    chosen = np.flatnonzero(np.isin(mentions.values["short"], changed))
    names = mentions.values[chosen]
    coauthored, coauthor = _coauthors(mentions, chosen)
    person = names["key"].copy()

    has_first_name = names["full"] != 0
    for name, open_to_all in ((names["full"], has_first_name), (names["short"], np.ones(len(names), bool))):
        clear = open_to_all & ~names["common"] & ~_several(name, person)
        with_middle = clear & (names["middle"] != 0)
        clear &= ~_several(name, names["middle"])
        with_coauthor = open_to_all[coauthored]
        clues = [
            (coauthored[with_coauthor], mixed(name[coauthored], coauthor)[with_coauthor]),
            (np.flatnonzero(with_middle), mixed(name, names["middle"].astype(np.int64))[with_middle]),
            (np.flatnonzero(clear), name[clear]),
        ]
        for holders, clue in clues:
            _adopt(person, holders, clue)
        _group(person, open_to_all & (person == 0), clues, name)
    mentions.values["person"][chosen] = person


def _coauthors(mentions: Ragged, chosen: Array) -> tuple[Array, Array]:
    """Pairs of (place in `chosen`, a co-author's short name)."""
    owners = mentions.owners[chosen]
    counts = np.minimum(mentions.lengths[owners], _COAUTHORS_COMPARED)
    others, holders = (
        ranges(mentions.starts[owners], counts),
        np.repeat(np.arange(len(chosen), dtype=np.int32), counts),
    )
    somebody_else = others != chosen[holders]
    return holders[somebody_else], mentions.values["short"][others[somebody_else]]


def _sole_values(names: Array, values: Array) -> tuple[Array, Array]:
    """Each name that comes with a value other than 0, and that value; 0 if it comes with several."""
    names, values = names[values != 0], values[values != 0]
    distinct, first, inverse = np.unique(names, return_index=True, return_inverse=True)
    sole = values[first]
    sole[inverse[values != sole[inverse]]] = 0
    return distinct, sole


def _several(names: Array, values: Array) -> Array:
    distinct, sole = _sole_values(names, values)
    return np.isin(names, distinct[sole == 0])


def _adopt(person: Array, holders: Array, clues: Array) -> None:
    """Gives an unknown mention the person whom its clues point to, if they point to only one."""
    unknown = person[holders] == 0
    if unknown.all() or not unknown.any():
        return
    known_clues, known_people = _sole_values(clues, person[holders])
    places = locate(known_clues, clues[unknown])
    adopters, people = _sole_values(holders[unknown], np.where(places >= 0, known_people[places], 0))
    person[adopters] = people


def _group(person: Array, unknown: Array, clues: list[tuple[Array, Array]], name: Array) -> None:
    """Makes a new person of each group of unknown mentions that clues connect."""
    # Imported here, because it would slow every launch by a tenth of a second.
    from scipy.sparse.csgraph import connected_components

    holders = np.concatenate([held[unknown[held]] for held, _ in clues])
    distinct, numbers = np.unique(
        np.concatenate([clue[unknown[held]] for held, clue in clues]), return_inverse=True
    )
    size = len(person) + len(distinct)
    _, groups = connected_components(incidence(holders, len(person) + numbers, (size, size)), directed=False)
    person[unknown] = mixed(name, groups[: len(person)].astype(np.int64) + 256)[unknown]
