"""BibTeX's lists of names and keywords. They are split before their TeX is read, since braces protect."""

import re
from functools import lru_cache

from spinshelf_engine.domain.records import Author
from spinshelf_engine.importers import fields
from spinshelf_engine.parsing.names import name_from_parts, names_between_commas, parse_name
from spinshelf_engine.parsing.tex import closing_brace, to_text

_AND = re.compile(r"\\.|[{}]|( (?:and |AND |And )+|; |(?<=[.,]) \\?& |[；、])")
_COMMA = re.compile(r"\\.|[{}]|(,)")
_KEYWORD_COMMA = re.compile(_COMMA.pattern + fields.OUTSIDE_BRACKETS)
_SEMICOLON = re.compile(r"\\.|[{}]|([;；])")
_SPACE = re.compile(r"\\[a-zA-Z] |\\.|[{}]|([ ~])")
_LETTERS = r"(?:[^\W\dA-Z_]++|-[A-Za-z]|\{\\(?:[^\w\s{}]|[a-zA-Z] )?[a-zA-Z]\})++"
_USUAL = re.compile(
    rf"((?:Ma?c|O')?[A-Z]{_LETTERS}|\{{[A-Z]{_LETTERS}\}}), "
    rf"((?:(?![JS]n?r\b|And\b)[A-Z](?:{_LETTERS}|\.(?:-?[A-Z]\.)*+)?(?: (?!$)|\Z))++)"
)
_NAME_PART = re.compile(r" ?(family|given|prefix) ?=(.*)")
_GARBLED_TILDE = re.compile(r"\\\\?textasciitilde ")
_HTML_AMPERSAND = re.compile(r"(&\}?)amp;")
_ET_AL = re.compile(r",? et\.?[ ~]al\.?$")


def names(tex: str) -> tuple[Author, ...]:
    if not tex:
        return ()
    usual = list(map(_usual_name, tex.split(" and ")))
    if all(usual) and (len(usual) != 2 or " " not in tex.partition(",")[0]):
        return tuple(filter(None, usual))
    # NASA ADS and DBLP garble the accent in "Mu{\~n}oz", and no name holds a tilde of its own.
    tex = " ".join(_GARBLED_TILDE.sub(r"\\~", tex).split())
    listed = _split(_ET_AL.sub("", tex) if tex.endswith(("al", "al.")) else tex, _AND)
    # In "Ida Marl, Osk Penhale and Sam Wicken" the comma parts two people.
    commas_invert = len(listed) != 2 or "," in listed[1] or "{" in tex or " " not in listed[1]
    return fields.people([author for name in listed for author in _people(name.strip(" ,"), commas_invert)])


def keywords(tex: str) -> list[str]:
    """Commas separate them only where no semicolon does."""
    tex = unwrapped(_HTML_AMPERSAND.sub(r"\1", tex.strip()))
    listed = _split(tex, _SEMICOLON)
    return [to_text(keyword) for keyword in (listed if len(listed) > 1 else _split(tex, _KEYWORD_COMMA))]


def groups(tex: str) -> list[str]:
    return [to_text(group) for group in _split(tex, _COMMA)]


def unwrapped(tex: str) -> str:
    """Without a pair of braces around the whole."""
    return tex[1:-1] if tex.startswith("{") and closing_brace(tex, 1) == len(tex) - 1 else tex


def _split(tex: str, separator: re.Pattern[str]) -> list[str]:
    if "{" not in tex and "\\" not in tex and "}" not in tex:
        return separator.split(tex)[::2]
    parts, start, depth = [], 0, 0
    for mark in separator.finditer(tex):
        if not mark[1]:
            depth += (mark[0] == "{") - (mark[0] == "}")
        elif depth <= 0:
            parts.append(tex[start : mark.start()])
            start = mark.end()
    return [*parts, tex[start:]]


@lru_cache(maxsize=1 << 16)
def _usual_name(tex: str) -> Author | None:
    """A short cut for "Family, Given" in words and initials, with at most accents for TeX. Most names are so."""
    if not (usual := _USUAL.fullmatch(tex)):
        return None
    return (
        Author(*usual.groups()) if tex.isascii() and "{" not in tex else Author(*map(to_text, usual.groups()))
    )


@lru_cache(maxsize=1 << 16)
def _people(tex: str, commas_invert: bool) -> tuple[Author, ...]:
    if usual := _usual_name(tex):
        return (usual,)
    parts = _split(tex, _COMMA)
    if len(parts) == 1:
        return (_given_name_first(tex),)
    if labelled := {found[1]: found[2] for part in parts if (found := _NAME_PART.match(part))}:
        parts = [f"{labelled.get('prefix', '')} {labelled.get('family', '')}", labelled.get("given", "")]
    elif (
        (len(parts) > 2 or " " in parts[0])
        and unwrapped(parts[0]) == parts[0]
        and (several := names_between_commas(list(map(to_text, parts)), commas_invert))
    ):
        return tuple(several)
    return (name_from_parts(to_text(parts[0]), to_text(" ".join(parts[1:]))),)


def _given_name_first(tex: str) -> Author:
    *given, last = _split(tex, _SPACE)
    if not given:
        return Author(to_text(last))
    if unwrapped(last) != last and " " in (family := to_text(last)):
        return name_from_parts(family, to_text(" ".join(given)))
    return parse_name(to_text(tex))
