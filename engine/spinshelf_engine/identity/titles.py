"""How alike two titles are."""

import re
from difflib import SequenceMatcher
from functools import lru_cache

from spinshelf_engine.domain.text import fold, title_key

DISTINCTIVE_LETTERS = 28
_GENERIC = re.compile(
    r"((guest|the|a|an|from|in|authors?|s|editors?|to|for|this|of|special|issue|and|on) ){0,8}"
    r"(editorial|introduction|preface|foreword|reply|response|comments?|commentary|letters?|erratum|errata"
    r"|correction|corrigendum|discussion|conclusions?|(book )?reviews?|news|obituary|abstracts?|index"
    r"|editors?|front matter|back matter|notes?|announcements?|untitled|personal communication)"
    r"( (to|the|editors?|special|issue|and|notes?|comments?)){0,8}"
)
_NOTICE = re.compile(r"((author|publisher) )?(correction|erratum|corrigendum|retraction)\b", re.IGNORECASE)
_SIBLING_WORD = re.compile(
    r"\d+|part [a-z]|correction|addendum|retraction|comments?|commentary|reply|response|rejoinder"
    r"|supplement(al|ary)?"
)
_SMALL_WORDS = frozenset({"a", "an", "the", "of", "on", "in", "at", "to", "for", "and", "with", "from", "by"})
_NUMBERS = {
    word: str(number)
    for spelling in (
        "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv",
        "one two three four five six seven eight nine ten eleven twelve",
        "first second third fourth fifth sixth seventh eighth ninth tenth",
    )
    for number, word in enumerate(spelling.split(), 1)
}
_CORRECTION = re.compile(r"\b(erratum|corrigendum)\b|\bvol \d+ (pg )?\w+ \d{4}$")
"""Web of Science marks a correction by citing the original after its title."""
_CHAPTER_NUMBER = re.compile(r"^chapter \d+ ")
_WORD = re.compile(r"part [a-h]\b|\S+")
_SUBTITLE = re.compile(r":|[.?] | [-–—] |—| \(")


def is_distinctive(title: str) -> bool:
    """Whether it is long enough that one author is unlikely to use it twice."""
    return len(title_key(title)) >= DISTINCTIVE_LETTERS


def is_generic(title: str) -> bool:
    return bool(_GENERIC.fullmatch(fold(title)))


def is_notice(title: str) -> bool:
    """One paper can be corrected several times, each time under the same title."""
    return bool(_NOTICE.match(title))


def main(title: str) -> str:
    """The title without its subtitle."""
    return _SUBTITLE.split(title, maxsplit=1)[0]


def same(a: str, b: str) -> bool:
    return (title_key(a) or a) == (title_key(b) or b)


def same_wording(a: str, b: str) -> bool:
    """Whether they differ only in small words, slips of spelling, or a subtitle that one leaves out."""
    if same(a, b):
        return True
    pairs = ((a, b), (main(a), b), (a, main(b)))
    return not are_siblings(a, b) and any(
        _spelt_alike(_words(ours), _words(theirs)) for ours, theirs in pairs
    )


def nearly_same(a: str, b: str) -> bool:
    """Whether they have the same wording, or three quarters of the longer's words are in the shorter."""
    ours, theirs = set(_words(a)), set(_words(b))
    mostly_shared = len(ours & theirs) >= 0.75 * max(len(ours), len(theirs), 1)
    return same_wording(a, b) or (mostly_shared and not are_siblings(a, b))


def is_corrected(old: str, new: str) -> bool:
    """Whether they differ by slips of typing, or by a few words added or dropped.

    One word put for another makes another paper: "in mice" and "in rats".
    """
    ours, theirs = _words(old), _words(new)
    shorter, longer = sorted((set(ours), set(theirs)), key=len)
    trimmed = shorter <= longer and 3 * len(shorter) >= 2 * len(longer)
    return same_wording(old, new) or (
        (trimmed or _spelt_alike(ours, theirs, 0.75)) and not are_siblings(old, new)
    )


def is_misread(old: str, new: str) -> bool:
    """Whether one may be the other in a wrong encoding, or with markup left in."""
    ours, theirs = (re.sub(r"[^a-z0-9 ]", "", title.lower()) for title in (old, new))
    return SequenceMatcher(None, ours, theirs).ratio() >= 0.8


def similar(a: str, b: str) -> bool:
    """Whether most words of the shorter are in the longer."""
    ours, theirs = set(_words(a)), set(_words(b))
    return len(ours & theirs) >= 0.6 * min(len(ours), len(theirs)) or same_wording(a, b)


def are_siblings(a: str, b: str) -> bool:
    """Whether one has a word that sets a paper apart from its kin: "Part II", "Erratum to", "Comment on"."""
    ours, theirs = (sorted(filter(_SIBLING_WORD.fullmatch, _words(title))) for title in (a, b))
    return ours != theirs and not same(a, b)


@lru_cache(maxsize=1 << 10)
def _words(title: str) -> tuple[str, ...]:
    words = _WORD.findall(_CORRECTION.sub("correction", _CHAPTER_NUMBER.sub("", fold(title))))
    return tuple(_NUMBERS.get(word, word) for word in words if word not in _SMALL_WORDS)


def _spelt_alike(ours: tuple[str, ...], theirs: tuple[str, ...], least: float = 0.88) -> bool:
    if len(ours) != len(theirs):
        return "".join(ours) == "".join(theirs)
    return bool(ours) and all(
        a == b or (a[0] == b[0] and SequenceMatcher(None, a, b).ratio() >= least)
        for a, b in zip(ours, theirs, strict=True)
    )
