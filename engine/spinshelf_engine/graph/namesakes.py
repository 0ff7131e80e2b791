"""Which mentions of an author are one person.

A source's own identity decides where there is one. Otherwise a rare name is enough, and a name that could be
several people's needs co-authors in common: a false "same author" would be a false explanation.
"""

import re
import struct
from functools import lru_cache
from string import ascii_uppercase

import numpy as np

from spinshelf_engine.domain.hashing import hash64
from spinshelf_engine.domain.records import Author, Record
from spinshelf_engine.domain.text import romanised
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
    jin xia ding ren yao zhong cui tan fan fang fu su du ye lv yan yin qian qin qiu dai hou meng shao wan zou xiong
    bai gu kong mao hao xue lei long duan liao jia gong tao zhan hong ho hsu tsai kuo lai lam ng lim ong teo chu
    chou chiu chung cheung leung lau yeh hwang yoon jang shin oh seo kwon ahn ryu moon jeon jeong son ko
    hoang vu das shah ahmed ahmad hussain islam rahman reddy rao ito yamamoto nakamura kobayashi kato yoshida yamada
    davis wilson taylor anderson thomas moore martin white thompson clark muller mueller schmidt
    fernandez gonzalez lopez hernandez perez sanchez oliveira souza pereira costa
    """.split()  # noqa: SIM905
)
_NAME_AS_KEY = re.compile(r"key:([a-z]+)\W+[a-z]{1,3}")
_COAUTHORS_COMPARED = 12
_MENTIONS_AT_ONCE = 50_000


@lru_cache(maxsize=1 << 14)
def spelling(author: Author) -> int:
    return hash64(f"{author.family}|{author.given}|{author.key}")


@lru_cache(maxsize=1 << 16)
def mention(author: Author) -> bytes:
    """An author as one `MENTION`, with the person still to be found."""
    names = _given_names(author.given)
    family = surname(author) if names else romanised(author.family)
    short = hash64(f"{family or author.family}|{names[0][0] if names else ''}")
    full = hash64(f"{family}|{names[0]}") if names and len(names[0]) > 1 else 0
    middle = ord(names[1][0]) if len(names) > 1 else 0
    key = hash64(author.key) if identity_key(author) else 0
    return _pack(spelling(author), short, full, key, 0, middle, family in _COMMON_SURNAMES)


def identity_key(author: Author) -> str:
    """The author's key, unless it is only a common name: some catalogues give "wang y" to every Y. Wang."""
    found = _NAME_AS_KEY.fullmatch(author.key.lower())
    return "" if found and found[1] in _COMMON_SURNAMES else author.key


def short_names(author: Author) -> list[int]:
    """Each `short` that this name may have in the graph. A surname alone goes with any initial."""
    anyone = [] if author.given else [Author(author.family, initial) for initial in ascii_uppercase]
    return [int(_unpacked(each)["short"]) for each in (author, *anyone)]


def could_be(typed: Author, author: Author) -> bool:
    """Whether no part of one name contradicts the other. "Jeff" could be "Jeffrey", and so could "J."."""
    return surname(typed) == surname(author) and all(
        theirs.startswith(ours) or ours[0] == theirs
        for ours, theirs in zip(_given_names(typed.given), _given_names(author.given), strict=False)
    )


def is_doubtful(name: str, ours: Record, other_name: str, theirs: Record) -> bool:
    """Whether these authors of two papers, whom the graph takes for one person, could well be two."""
    one, other = (
        next((_unpacked(author) for author in record.authors if author.name == wanted), None)
        for wanted, record in ((name, ours), (other_name, theirs))
    )
    if one is None or other is None:
        return True
    if one["key"] and one["key"] == other["key"]:
        return False
    if one["full"] and one["full"] == other["full"]:
        return False
    return bool(one["common"]) or not (_rare_names(ours) & _rare_names(theirs)) - {one["short"]}


def _rare_names(record: Record) -> set[int]:
    mentions = np.frombuffer(b"".join(map(mention, record.authors)), MENTION)
    return set(mentions["short"][~mentions["common"]].tolist())


def _unpacked(author: Author) -> Array:
    found: Array = np.frombuffer(mention(author), MENTION)[0]
    return found


def _given_names(given: str) -> list[str]:
    """ "JM" gives j, m. "Jean-Daniel" gives jeandaniel, as "Xiao-Ming" and "Xiaoming" should agree."""
    if given.isupper() and given.isalpha() and len(given) <= 3:
        return list(romanised(given))
    return romanised(re.sub(r"(?<=\w\w)[-‐](?=\w\w)", "", given)).split()


def identify(mentions: Ragged, changed: Array) -> None:
    """Sets `person` in every mention that has one of the changed short names; no other can be affected."""
    shorts = mentions.values["short"]
    keys = mentions.values["key"]
    mentions.values["person"][keys != 0] = keys[keys != 0]
    chosen = np.flatnonzero(np.isin(shorts, np.intersect1d(changed, shorts[keys == 0])))
    parts = 1 + len(chosen) // _MENTIONS_AT_ONCE
    part_of = shorts[chosen] % parts
    for part in range(parts):
        _identify(mentions, chosen[part_of == part])


def _identify(mentions: Ragged, chosen: Array) -> None:
    names = mentions.values[chosen]
    person = names["key"].copy()
    coauthored, others = _coauthors(mentions, chosen)
    short, full, common = (mentions.values[field][others] for field in ("short", "full", "common"))
    coauthor = np.where(common, full, short)
    in_small_team = np.bincount(coauthored, minlength=len(names)) <= 2

    has_first_name = names["full"] != 0
    for name, open_to_all in ((names["full"], has_first_name), (names["short"], np.ones(len(names), bool))):
        clear = open_to_all & ~names["common"] & ~_several(name, person)
        with_middle = clear & (names["middle"] != 0)
        clear &= ~_several(name, names["middle"])
        # One laboratory may well have two Y. Wangs, who then share its head as a co-author.
        vague = names["common"] & (name == names["short"])
        unclear = (open_to_all & ~clear)[coauthored]
        one_will_do = open_to_all[coauthored] & (coauthor != 0) & (~vague | in_small_team)[coauthored]
        clues = [
            (coauthored[one_will_do], mixed(name[coauthored], coauthor)[one_will_do]),
            _teams(name, coauthored[unclear & ~common], short[unclear & ~common], size=2),
            _teams(name, coauthored[unclear], short[unclear], size=3),
            (np.flatnonzero(with_middle), mixed(name, names["middle"].astype(np.int64))[with_middle]),
            (np.flatnonzero(clear), name[clear]),
        ]
        for holders, clue in clues:
            _adopt(person, holders, clue)
        _group(person, open_to_all & (person == 0), clues, name)
    mentions.values["person"][chosen] = person


def _teams(name: Array, holders: Array, coauthors: Array, size: int) -> tuple[Array, Array]:
    """A clue for each run of so many co-authors. They are put in one order, so that alike teams share runs."""
    order = np.lexsort((coauthors, holders))
    holders, coauthors = holders[order], coauthors[order]
    starts = np.flatnonzero(holders[: 1 - size] == holders[size - 1 :])
    clues = name[holders[starts]]
    for step in range(size):
        clues = mixed(clues, coauthors[starts + step])
    return holders[starts], clues


def _coauthors(mentions: Ragged, chosen: Array) -> tuple[Array, Array]:
    """Pairs of (place in `chosen`, the mention of a co-author). In a long byline, those who stand nearest."""
    owners = np.searchsorted(mentions.starts, chosen, side="right") - 1
    starts, ends = mentions.starts[owners], mentions.starts[owners + 1]
    counts = np.minimum(ends - starts, _COAUTHORS_COMPARED)
    others = ranges(np.clip(chosen - counts // 2, starts, ends - counts), counts)
    holders = np.repeat(np.arange(len(chosen), dtype=np.int32), counts)
    somebody_else = others != chosen[holders]
    return holders[somebody_else], others[somebody_else]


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
