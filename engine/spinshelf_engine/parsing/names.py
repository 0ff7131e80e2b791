"""People's and organisations' names, as catalogues and researchers write them."""

import re
from functools import lru_cache

from spinshelf_engine.domain.records import Author
from spinshelf_engine.domain.text import romanised, tidy

PARTICLES = (
    r"v[ao]n|vom|vander|d[aeiou]|d[aeo]s|de[lnr]|dell[ao]|degli|dal|l[aeo]|l[aeo]s|te[nr]?|op|zu[mr]?"
    r"|a[flv]|el|ibn|bin"
)
_PARTICLE = re.compile(rf"{PARTICLES}|'t|st\.", re.IGNORECASE)
_ORGANISATION = re.compile(
    r"\b(?:academy|administration|agency|alliance|association|authority|bureau|cent(?:er|re)s?|collaborations?"
    r"|collaborators|commission|committee|community|consortium|contributors|corporation|council|department"
    r"|developers|federation|for|foundation|gmbh|government|group|inc|initiative|institut\w*|investigators"
    r"|laborator(?:y|ies)|llc|ltd|ministry|nations|network|of|office|organi[sz]ation|programme|project"
    r"|society|team|union|universi\w+)\b"
)
_GENERATION = re.compile(r"[JS]n?r\.?|J[Rr]\.?|jr\.?|II|III|IV|2nd|3rd|[4-6]th")
_DBLP_NUMBER = re.compile(r"0\d{3}")
_NUMBER = re.compile(r"\d\d")
# Web of Science takes the initials I and V for generations too: "Thomas W., Jr. Stafford", "S., V Yazikov".
_STRAY_COMMA = re.compile(r"\b[A-Z]\., (?:[JS]r\.|I{1,3}|I?V) \w\w")
_CJK = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\s]+")
_NOBODY = frozenset({"", "others", "et al", "no author name available"})
_ET_AL = re.compile(r",? et\.? al\.?$")
_USUAL = re.compile(
    r"(?![JS]n?[Rr]\b|I[IV])([A-Z][A-Za-z]*+\.?(?: [A-Z]\.?(?= ))*+) (?![JS]n?r$)([A-Z][a-z]++)"
)
"""As in "Ida M. Marl" and "IM Marl". Most names are so, and need none of the other rules."""
_LIST_MARK = re.compile(r"[;；|、\n]| %A ")
_AND = re.compile(r",? (?:and|AND|&) ")
_ASIDE = re.compile(r"\[[^\[\]]*+\]|\(\d[\d-]{5,}+X?\)|…|\.{3}")
_ONLY_INITIALS = re.compile(r"(?:[ -]?[^\W\d_a-z][a-z]?\.)++[A-Z]?|[A-Z]{1,3}")


def parse_names(text: str, commas_invert: bool = False) -> tuple[Author, ...]:
    """A list of names, however they are separated and ordered.

    "García Márquez, Gabriel José" is two people, unless `commas_invert` says that this source writes so.
    """
    items = [item for item in _LIST_MARK.split(_ASIDE.sub("", text)) if item.strip(" .,")]
    commas_invert |= len(items) > 1 or text.rstrip().endswith(";")
    if len(items) == 1:
        items = _joined_by_and(_ET_AL.sub("", tidy(items[0])))
        commas_invert |= len(items) > 1 and "," in items[-1]
    named = (
        author
        for item in items
        for author in names_between_commas(re.split("[,，]", tidy(item).removeprefix("and ")), commas_invert)
        or [parse_name(item)]
    )
    return tuple(filter(is_somebody, named))


def names_between_commas(parts: list[str], commas_invert: bool) -> list[Author]:
    """The people in a text that was cut at its commas; none if it is all one name."""
    parts = [part for part in map(str.strip, parts) if part and not _GENERATION.fullmatch(part)]
    if len(parts) < 2:
        return []
    if all(map(_CJK.fullmatch, parts)):
        is_list = len(parts) > 2 or min(map(len, parts)) > 2 or not commas_invert
        return list(map(Author, parts)) if is_list else []
    whole = [" " in part and not _ONLY_INITIALS.fullmatch(part) for part in parts]
    words = [part.split() for part in parts]
    if all(whole) and any(all(_are_initials(name[end]) for name in words) for end in (0, -1)):
        return list(map(parse_name, parts))
    if len(parts) == 2:
        # Nobody's name starts with a particle or ends in an initial, when given names come first.
        is_list = all(whole) and not (
            commas_invert or _PARTICLE.fullmatch(words[0][0]) or _are_initials(words[1][-1])
        )
        return list(map(parse_name, parts)) if is_list and not _ORGANISATION.search(parts[0].lower()) else []
    if _ORGANISATION.search(parts[0].lower()):
        return []
    if 3 * sum(whole) > 2 * len(parts) or (all(whole[:-1]) and len(parts) % 2):
        return list(map(parse_name, parts))
    if len(parts) % 2 == 0:
        return [name_from_parts(*pair) for pair in zip(parts[::2], parts[1::2], strict=True)]
    return []


def _joined_by_and(text: str) -> list[str]:
    """ "Ash and Birch" are two, but "Food and Farm Board" is one."""
    items = _AND.split(text)
    is_list = len({" " in item or "," in item for item in items}) == 1 or "," in text
    return items if is_list and not _ORGANISATION.search(items[0].partition(",")[0].lower()) else [text]


def parse_name(text: str, key: str = "") -> Author:
    """One full name in any usual order. "Jr." is left out, since sources disagree on where it goes."""
    author = _parse(text)
    return Author(author.family, author.given, key) if key else author


def name_from_parts(family: str, given: str = "", key: str = "") -> Author:
    """A name that its source has already divided, brought to the form that `parse_name` gives."""
    family_words, given_words = _words(family, keep=1), _words(given, keep=0)
    numbered = ""
    for words in (family_words, given_words):
        if len(words) > 1 and _DBLP_NUMBER.fullmatch(words[-1]):
            numbered = words.pop()
    # Mendeley takes the initial A for a particle: "a. Mastro, M.".
    if len(family_words) > 1 and family_words[0] == "a.":
        given_words.append(family_words.pop(0).upper())
    family, given = " ".join(family_words), " ".join(given_words)
    if numbered and not key:
        key = f"dblp:{romanised(given)} {romanised(family)} {numbered}"
    return Author(family, given, key) if family else Author(given, "", key)


def is_somebody(author: Author) -> bool:
    """False for an empty name and for "et al." and its like, which only end a list."""
    family = author.family.lower()
    return author.given.lower() != "et" if family == "al." else family.strip("[].") not in _NOBODY


def _words(text: str, keep: int) -> list[str]:
    words = tidy(text).split()
    kept = words[:keep] + [word for word in words[keep:] if not _GENERATION.fullmatch(word.rstrip(","))]
    if len(kept) < len(words) and kept:
        kept[-1] = kept[-1].rstrip(",")
    return kept


@lru_cache(maxsize=1 << 16)
def _parse(text: str) -> Author:
    if (usual := _USUAL.fullmatch(text)) and not _ORGANISATION.search(text.lower()):
        return Author(usual[2], usual[1])
    text = _ET_AL.sub("", tidy(text)).strip(" ,;")
    if " " not in text and "," not in text:
        return Author(text)
    # One word before a comma is a family name, even "Center".
    if _CJK.fullmatch(text) or (" " in text.partition(",")[0] and _ORGANISATION.search(text.lower())):
        return Author(text)
    if "," not in text:
        return _without_comma(text.split())
    first, *others = (part.strip() for part in text.split(","))
    given = [part for part in others if part and not _GENERATION.fullmatch(part)]
    if not given or _STRAY_COMMA.search(text):
        return _without_comma(" ".join([first, *given]).split())
    return name_from_parts(first, " ".join(given))


def _without_comma(words: list[str]) -> Author:
    if len(words) > 1 and _DBLP_NUMBER.fullmatch(words[-1]) and not words[-2].isdigit():
        author = _without_comma(words[:-1])
        return Author(author.family, author.given, f"dblp:{romanised(author.name)} {words[-1]}")
    if _NUMBER.search(words[-1]) and not _GENERATION.fullmatch(words[-1]):
        return Author(" ".join(words))  # A body or a standard, such as "ISO 17281:2002".
    while len(words) > 2 and (_GENERATION.fullmatch(words[-1]) or words[-1].startswith("(")):
        words.pop()

    end = len(words)
    while end > 1 and _are_initials(words[end - 1]):
        end -= 1
    if end < len(words) and not _are_initials(words[0]) and not _is_capitalised_family(words):
        return Author(" ".join(words[:end]), " ".join(words[end:]))

    start = len(words) - 1
    for position, word in enumerate(words[:-1]):
        if _PARTICLE.fullmatch(word) and (word.islower() or (position and not word.isupper())):
            start = position
            break
    given = words[:start]
    if start > 1:
        given = [word for word in given if not _GENERATION.fullmatch(word)]
    return Author(" ".join(words[start:]), " ".join(given))


def _are_initials(word: str) -> bool:
    return word.isupper() and (len(word) <= 3 or all(len(part) <= 1 for part in re.split(r"[.-]", word)))


def _is_capitalised_family(words: list[str]) -> bool:
    """In "JOHN DOE" and "Jae H. KIM" the last word only looks like initials."""
    last = words[-1]
    return last.isalpha() and len(last) == 3 and words[-2].isupper()
