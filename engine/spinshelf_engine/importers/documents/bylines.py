"""The list of authors with which a printed reference begins, in whichever order its style puts names."""

import re
from typing import NamedTuple

from spinshelf_engine.domain.records import Author
from spinshelf_engine.importers import fields
from spinshelf_engine.parsing.names import PARTICLES, name_from_parts, parse_name

_CAPITAL = "[" + "".join(filter(str.isupper, map(chr, [*range(0x530), *range(0x1E00, 0x1F00)]))) + "]"
_PARTICLE = rf"(?:{PARTICLES}|['’]t|St\.|[yie])"
_WORD = rf"(?:[dl]['’]|[ae]l-|{_PARTICLE})?{_CAPITAL}(?:[^\W\d_]|['’‐-](?=[^\W\d_])){{1,40}}+"
_FAMILY = rf"(?:{_PARTICLE} |Ó ){{0,3}}{_WORD}(?: (?:{_PARTICLE} ){{0,2}}{_WORD}){{0,3}}?"
_INITIAL = rf"(?:{_CAPITAL}(?:-[^\W\d_])?|Yu|Ch|Th|Ph)\."
_INITIALS = rf"{_INITIAL}(?: ?[-‐]?{_INITIAL}|-[a-z]\.){{0,4}}"
_BARE_INITIALS = rf"{_CAPITAL}(?:-?{_CAPITAL}){{0,3}}\b"
_GIVEN = rf"(?:{_WORD}|{_INITIALS}|{_CAPITAL}(?= ))(?: (?:{_WORD}|{_INITIALS}|{_CAPITAL}\b)){{0,3}}"
_GIVEN_LAST = (
    rf"{_WORD}(?: {_WORD}){{0,2}}(?: {_INITIALS}| {_CAPITAL}\b)?"
    rf"|{_INITIALS} {_WORD}(?=\.|, and )|{_INITIALS}|{_CAPITAL}\b"
)
"""After "Ash, Ann B." a word belongs to the title."""
_JUNIOR = r"(?:,? (?:[JS]r\b\.?|II\b|III\b|IV\b|2nd|3rd))?"
_ENDS = r"(?=[,.;:]| (?:and|und|&|et al) ?| ?[(“\"‘]| \d{4}|$)"
_TRAILING_PARTICLE = rf"(?: {_PARTICLE}(?: {_PARTICLE})?(?=[,.;:]| [(&]| and ))?"

_INVERTED = re.compile(
    rf"(?P<family>{_FAMILY}){_JUNIOR}, ?"
    rf"(?P<given>{_INITIALS}(?:{_CAPITAL}\b(?=[,;]| \())?|{_BARE_INITIALS}(?=[,;]| [(&]| and ))"
    rf"(?P<particle>{_TRAILING_PARTICLE}){_JUNIOR}"
)
_MEDICAL = re.compile(
    rf"(?P<family>{_FAMILY}) (?P<given>{_INITIALS}|{_BARE_INITIALS}{_JUNIOR}{_ENDS})(?P<particle>{_TRAILING_PARTICLE})"
)
_INITIALS_FIRST = re.compile(rf"(?P<given>{_INITIALS}) ?(?P<family>{_FAMILY}){_JUNIOR}{_ENDS}")
_INVERTED_IN_FULL = re.compile(
    rf"(?P<family>{_FAMILY}), (?P<given>{_GIVEN_LAST})(?P<particle>{_TRAILING_PARTICLE}){_JUNIOR}(?:{_ENDS}|(?<=\.))"
)
_IN_FULL = re.compile(
    rf"(?P<whole>{_GIVEN} (?:(?:{_PARTICLE} ){{1,3}}(?:{_WORD} )??)?{_WORD}(?: {_PARTICLE} {_WORD})?){_JUNIOR}{_ENDS}"
)
_SURNAME_ALONE = re.compile(rf"(?P<whole>{_WORD})(?=[,;.:]| \(| and )")
_SURNAME_NEXT = re.compile(rf"{_WORD} {_INITIALS} {_WORD}[.,] ")
"""In "George W. Ash. A title", George is no family name."""
_SURNAME_FIRST = re.compile(rf"(?P<whole>{_WORD})(?=,? et al)")

_STYLES = (
    (_INVERTED, _INVERTED),
    (_INVERTED, _INITIALS_FIRST),
    (_MEDICAL, _MEDICAL),
    (_INITIALS_FIRST, _INITIALS_FIRST),
    (_INVERTED_IN_FULL, _INVERTED_IN_FULL),
    (_INVERTED_IN_FULL, _IN_FULL),
    (_IN_FULL, _IN_FULL),
    (_SURNAME_FIRST, _IN_FULL),
)
"""How the first name and the later ones are written. The style that reads the most names wins."""

_BETWEEN = re.compile(r"[,;]? (?P<last>and|und|et|&|AND) |[,;]? (?:…|\. ?\. ?\.) ?(?:& )?|[,;] ")
_OTHERS = re.compile(r"[,;]? (?:et\.? al\b\.?|and (?:\d+ )?others\b|u\. ?a\.)")
_EDITORS = re.compile(r",? (?:\((?:[Ee]ds?|[Ee]ditors?|Hrsg)\.?\)|eds?\.|editors?\b)")
_CONSORTIUM = re.compile(
    r"[,;] (?:(?:and|&) )?[^.,;“\"()]{0,90}?\b(?:Group|Consortium|Collaborat\w+|Investigators|Team|Network|Committee)"
    r"(?=\.| \()"
)


class Byline(NamedTuple):
    names: tuple[Author, ...]
    end: int
    are_editors: bool
    is_certain: bool
    """Initials or "Family, Given" show that these are names. "Night Flights" may as well be a title."""


def byline(text: str) -> Byline | None:
    found = [each for first, later in _STYLES if (each := _in_style(text, first, later))]
    return max(found, key=lambda each: (_closes(text, each), len(each.names)), default=None)


def _closes(text: str, people: Byline) -> bool:
    """False where the list goes on in another style, or has taken a title for a name: "J. Ash, Owl Life"."""
    following = _BETWEEN.match(text, people.end)
    if following and (following["last"] or re.match(_INITIAL, text[following.end() :][:3])):
        return False
    if len(people.names) == 1 and _SURNAME_NEXT.match(text) and people.end <= text.index(". ") + 1:
        return False
    abbreviated = [bool(re.fullmatch(_INITIALS, name.given)) for name in people.names]
    return not (abbreviated and abbreviated[0] and not abbreviated[-1] and " and " not in text[: people.end])


def _next_name(text: str, between: re.Match[str], style: re.Pattern[str]) -> re.Match[str] | None:
    if name := style.match(text, between.end()):
        return name
    alone = _SURNAME_ALONE.match(text, between.end())
    following = alone and _BETWEEN.match(text, alone.end())
    if following and style is _INITIALS_FIRST and _INVERTED.match(text):
        return None
    return alone if between["last"] or (following and style.match(text, following.end())) else None


def _in_style(text: str, first: re.Pattern[str], later: re.Pattern[str]) -> Byline | None:
    name = first.match(text)
    if not name:
        return None
    names, end = [_author(name)], name.end()
    while (between := _BETWEEN.match(text, end)) and (name := _next_name(text, between, later)):
        names.append(_author(name))
        end = name.end()
        if between["last"] and not text.startswith(" and ", end):
            break
    editors = None
    for ending in (_CONSORTIUM, _OTHERS, _EDITORS):
        if editors := ending.match(text, end):
            end = editors.end()
    has_initials = any(re.search(rf"(?<!\w){_BARE_INITIALS}", each.given) for each in names)
    is_certain = has_initials or len(names) > 1 or first in (_INVERTED_IN_FULL, _SURNAME_FIRST)
    return Byline(fields.people(names), end, bool(editors), is_certain)


def _author(name: re.Match[str]) -> Author:
    parts = name.groupdict()
    if "whole" in parts:
        return parse_name(parts["whole"])
    family = f"{parts.get('particle', '')} {parts['family']}"
    return name_from_parts(family.title() if family.isupper() else family, parts["given"])
