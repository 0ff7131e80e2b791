"""HTML and JATS markup in titles and abstracts, as plain text."""

import html
import html.entities
import re
from collections.abc import Callable

from spinshelf_engine.domain.text import subscript, superscript, tidy

JOINER = "\u2060"

_STYLING = frozenset({"i", "sub", "sup", "inf", "scp", "inline-formula", "tex-math"})
_INLINE = (
    r"i|b|u|em|strong|sub|sup|inf|sc|scp|span|italic|bold|underline|monospace|tt|a|ext-link"
    r"|inline-formula|tex-math"
)
_BLOCK = r"p|div|h[1-6]|sec|title|abstract|abstracttext|copyrightinformation|list|list-item|ul|ol|li"
_TAG = re.compile(
    rf"<(?P<end>/?)(?P<name>(?:jats|mml|ns\d):[\w-]+|{_INLINE}|{_BLOCK}|br|break)"
    r"(?:\s+[\w:-]+=(?:\"[^\"<>]*\"|'[^'<>]*'))*\s*(?P<empty>/?)>",
    re.IGNORECASE,
)
_BREAKS = re.compile(rf"{_BLOCK}|br|break")
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,30});")
_FORMULA = re.compile(r"<(?:\w+:)?math\b[^<>]*+>((?:[^<]++|<(?!/?(?:\w+:)?math\b))*+)</(?:\w+:)?math>")
_FORMULA_PART = re.compile(r"<(/?)(?:\w+:)?([\w-]++)([^<>]*+)>|([^<]+)")
_SCRIPTS = {"sub": subscript, "inf": subscript, "sup": superscript}


def plain(text: str) -> str:
    """Tidy text without markup. Only known tags that are closed count, so "the <b> tag" stays."""
    return _plain(text, styling_only=False)


def unstyled(text: str) -> str:
    """For formats without markup: only the italics, scripts and entities that publishers leave in them go."""
    return _plain(text, styling_only=True)


def shielded(text: str, reader: Callable[[str], str]) -> str:
    """Text that `reader` gives back unchanged.

    An invisible joiner breaks up what looks like markup. Other programs would show "&lt;" as it stands.
    """
    return text if reader(text) == text else re.sub("[<&]", rf"\g<0>{JOINER}", text)


def _plain(text: str, styling_only: bool) -> str:
    if "<" in text:
        text = _without_tags(_FORMULA.sub(_formula, text), styling_only).replace(f"<{JOINER}", "<")
    if "&" in text:
        text = _ENTITY.sub(_character, text).replace(f"&{JOINER}", "&")
    return tidy(text)


def _formula(mathml: re.Match[str]) -> str:
    """MathML on one line, as the same formula in TeX would be."""
    open_parts: list[list[str]] = [[]]
    for end, name, attributes, text in _FORMULA_PART.findall(mathml[1]):
        if not name:
            open_parts[-1] += [text.strip()] if text.strip() else []
        elif not end and not attributes.endswith("/"):
            open_parts.append([])
        elif not end:
            open_parts[-1].append("")
        elif len(open_parts) > 1:
            parts = [] if name.startswith("annotation") else open_parts[-1]
            scripts = {"msub": [subscript], "msup": [superscript], "msubsup": [subscript, superscript]}
            for place, script in enumerate(scripts.get(name, [])[: max(len(parts) - 1, 0)], 1):
                parts[place] = script(parts[place])
            open_parts.pop()
            open_parts[-1].append(("/" if name == "mfrac" else "").join(parts))
    return "".join(part for parts in open_parts for part in parts)


def _character(entity: re.Match[str]) -> str:
    # html.unescape alone would also read the "&not" in "&nothing;".
    known = entity[0][1] == "#" or entity[0][1:] in html.entities.html5
    return html.unescape(entity[0]) if known else entity[0]


def _without_tags(text: str, styling_only: bool) -> str:
    pieces: list[str] = []
    opened: dict[str, list[int]] = {}
    position = 0
    for tag in _TAG.finditer(text):
        name = tag["name"].lower().rpartition(":")[2]
        if styling_only and name not in _STYLING:
            continue
        pieces.append(text[position : tag.start()])
        position = tag.end()
        gap = " " if _BREAKS.fullmatch(name) else ""
        if tag["empty"]:
            pieces.append(gap)
        elif not tag["end"]:
            opened.setdefault(name, []).append(len(pieces))
            pieces.append(tag[0])
        elif opened.get(name):
            start = opened[name].pop()
            pieces[start] = gap
            if name in _SCRIPTS and start == len(pieces) - 2:
                pieces[-1] = _SCRIPTS[name](pieces[-1])
            pieces.append(gap)
        else:
            pieces.append(tag[0])
    return "".join(pieces) + text[position:]
