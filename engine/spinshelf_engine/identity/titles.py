"""How alike two titles are."""

import re
import unicodedata
from collections import Counter
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import islice

from anyascii import anyascii

from spinshelf_engine.domain.text import fold, title_key

DISTINCTIVE_LETTERS = 28
_MOST_SUBTITLES = 5
_GENERIC = re.compile(
    r"((guest|the|a|an|from|in|authors?|s|editors?|to|for|this|of|special|issue|and|on) ){0,8}"
    r"(editorial|introduction|preface|foreword|reply|response|comments?|commentary|letters?|erratum|errata"
    r"|correction|corrigendum|discussion|conclusions?|(book )?reviews?|news|obituary|abstracts?|index"
    r"|editors?|front matter|back matter|notes?|announcements?|untitled|personal communication)"
    r"( (to|the|editors?|special|issue|and|notes?|comments?)){0,8}"
)
_NOTICE = re.compile(r"((author|publisher) )?(correction|erratum|corrigendum|retraction)\b", re.IGNORECASE)
_PART = re.compile(r"\d+|part [a-z]")
_FOLLOW_UP = re.compile(
    r"correction|addendum|retraction|comments?|commentary|reply|response|rejoinder|supplement(al|ary)?"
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
_NOTES = re.compile(r"((?<=[.?!\]]) ?\[| \[(?![Rr]e(?:ply|sponse))[A-Za-z][a-z]{4})[^\]]*(\]\W*(\[.*)?)?$")
"""What databases put after a title: "Owls. [Review] [105 refs]". Exports cut long ones short."""
_TRANSLATION = re.compile(r"\[(\S+ \S+ [^\[\]]+)\]($|\.| [A-Z]{2}:| <)")
"""MEDLINE puts its own translation in brackets. The language or the original title may follow."""
_CITES_ORIGINAL = re.compile(r"\(vol \d+, (pg )?\w+, \d{4}\)$", re.IGNORECASE)
"""Web of Science marks a correction by citing the original after its title."""
_ERRATUM = re.compile(r"\b(erratum|corrigendum)\b")
_CHAPTER_NUMBER = re.compile(r"^chapter \d+ ")
_WORD = re.compile(r"part [a-h]\b|\S+")
_SUBTITLE = re.compile(r":|[.?;] | [-–—] |—| \(| \[")
_SPELLINGS = (("ae", "e"), ("oe", "e"), ("our", "or"), ("z", "s"), ("ll", "l"))
_GREEK = {code: unicodedata.name(chr(code)).split()[-1].lower() for code in range(ord("α"), ord("ω") + 1)}


def bare(title: str) -> str:
    """The title as its authors wrote it, without what a database has added."""
    if "[" in title:
        translation = _TRANSLATION.match(title)
        return translation[1] if translation else _NOTES.sub("", title)
    if title.endswith(")") and (cited := _CITES_ORIGINAL.search(title)):
        return f"Correction: {title[: cited.start()]}"
    return title


@lru_cache(maxsize=1 << 10)
def key(title: str) -> str:
    """The same whatever a database adds, in British and American spelling, and with "β" or "beta"."""
    return _one_spelling(title_key(bare(title)))


def _one_spelling(text: str) -> str:
    text = text if text.isascii() else text.translate(_GREEK)
    for one, other in _SPELLINGS:
        text = text.replace(one, other)
    return text


def is_translated(title: str) -> bool:
    return bool(_TRANSLATION.match(title))


def is_distinctive(title: str) -> bool:
    """Whether it is long enough that one author is unlikely to use it twice."""
    letters = key(title)
    # A Chinese character says as much as several letters.
    return len(letters if letters.isascii() else anyascii(letters)) >= DISTINCTIVE_LETTERS


@lru_cache(maxsize=1 << 10)
def is_generic(title: str) -> bool:
    return bool(_GENERIC.fullmatch(fold(bare(title))))


def is_notice(title: str) -> bool:
    """One paper can be corrected several times, each time under the same title."""
    return bool(_NOTICE.match(bare(title)))


def main(title: str) -> str:
    """The title without its subtitle."""
    return _SUBTITLE.split(title, maxsplit=1)[0]


def same(a: str, b: str) -> bool:
    return a == b or (key(a) or a) == (key(b) or b)


def same_wording(a: str, b: str) -> bool:
    """Whether they differ only in small words, slips of spelling, or a subtitle that one leaves out."""
    return same(a, b) or (is_shortened(a, b) and not are_siblings(a, b))


def is_shortened(a: str, b: str) -> bool:
    """Whether one is worded as the other is, perhaps without a subtitle or the name of a series."""
    for short, full in ((a, bare(b)), (b, bare(a))):
        breaks = list(islice(_SUBTITLE.finditer(full), _MOST_SUBTITLES))
        cuts = (full, *(full[: found.start()] for found in breaks), full.partition(":")[2])
        if any(_spelt_alike(_words(short), _words(cut)) for cut in cuts):
            return True
    return False


def nearly_same(a: str, b: str) -> bool:
    """Whether three quarters of the longer's words are in the shorter."""
    ours, theirs = set(_words(a)), set(_words(b))
    return len(ours & theirs) >= 0.75 * max(len(ours), len(theirs), 1)


def is_corrected(old: str, new: str) -> bool:
    """Whether they differ by slips of typing, or by a few words added or dropped.

    One word put for another makes another paper: "in mice" and "in rats".
    """
    ours, theirs = _words(old), _words(new)
    shorter, longer = sorted((set(ours), set(theirs)), key=len)
    trimmed = shorter <= longer and 3 * len(shorter) >= 2 * len(longer)
    return same_wording(old, new) or (
        (trimmed or _spelt_alike(ours, theirs, 0.75, 1)) and not are_siblings(old, new)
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
    return any(_words_like(kind, a) != _words_like(kind, b) for kind in (_PART, _FOLLOW_UP)) and not same(
        a, b
    )


def contradict(a: str, b: str) -> bool:
    """Whether they are siblings, and not just because one leaves out a number that the other has."""
    ours, theirs = _words_like(_PART, a), _words_like(_PART, b)
    other_part = bool(ours - theirs and theirs - ours)
    return (other_part or _words_like(_FOLLOW_UP, a) != _words_like(_FOLLOW_UP, b)) and not same(a, b)


def _words_like(kind: re.Pattern[str], title: str) -> Counter[str]:
    return Counter(filter(kind.fullmatch, _words(title)))


@lru_cache(maxsize=1 << 10)
def _words(title: str) -> tuple[str, ...]:
    words = _WORD.findall(_ERRATUM.sub("correction", _CHAPTER_NUMBER.sub("", fold(bare(title)))))
    return tuple(_NUMBERS.get(word, word) for word in words if word not in _SMALL_WORDS)


def _spelt_alike(ours: tuple[str, ...], theirs: tuple[str, ...], least: float = 0.88, start: int = 5) -> bool:
    """Each pair of words must have one `start`, which is all that parts "microalgae" from "macroalgae"."""
    if len(ours) != len(theirs):
        return "".join(ours) == "".join(theirs)
    return bool(ours) and all(
        a == b or (a[:start] == b[:start] and SequenceMatcher(None, a, b).ratio() >= least)
        for a, b in zip(map(_one_spelling, ours), map(_one_spelling, theirs), strict=True)
    )
