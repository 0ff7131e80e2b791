"""BibTeX text as blocks. bibtexparser parses; a block that it fails or garbles is mended and handed back."""

import logging
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from bibtexparser import model
from bibtexparser.splitter import Splitter

from spinshelf_engine.domain import kinds
from spinshelf_engine.domain.progress import Progress
from spinshelf_engine.domain.records import Problem
from spinshelf_engine.importers.bibtex.opener import ODD_OPENER
from spinshelf_engine.importers.source import STAGE, LineCounter
from spinshelf_engine.parsing.tex import closing_brace

# Its complaints would go to standard error; the import report has them.
logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)

Value = str | list[tuple[str, bool]]
"""TeX, or the pieces that # joins, each with whether it is the name of a @string."""

_OPENER = re.compile(r"^[ \t]*+@[ \t]*+(\w++)\s*+([{(])", re.MULTILINE)
_BLOCK = re.compile(r"@(\w++)[ \t]*+[{(]")
_INLINE_BLOCK = re.compile(r"@(?:\w++ *+\{[^\s,@]*+\s*+,|string|preamble|comment)", re.IGNORECASE)
# Searching for a newline is several times faster than searching for "^".
_NEXT_OPENER = re.compile(_OPENER.pattern.replace("^", r"\n"))
_ODD_OPENER = re.compile(rf"\n[ \t]*+{ODD_OPENER}")
_COMMENT_LINE = re.compile(r"\n[ \t]*+%.*+")
_KEY = re.compile(r"\s*+([^,\n=]*+(?=\s*+,)|[^\s,={}]++(?=[ \t]*+\n(?!\s*+=)))|")
_NAME = re.compile(r"[^\s=,{}\"%@#()][^\n=,{}\"%@#]{0,80}+")
_BARE = r"""[^\s,#{}"%=)]*+(?:[ \t]++[^\s,#{}"%=)]++(?![ \t]*+=))*+"""
_PIECE = re.compile(rf"\s*+(?P<join>#?)\s*+(?P<bare>{_BARE})")
_GAP = r"(?:[\s,;]++|%.*+)*+"
_BETWEEN_VALUES = re.compile(
    rf"(?:{_GAP}[}})])?{_GAP}(?P<field>{_NAME.pattern}\s*+=)|{_GAP}(?P<end>[}})]|\Z)|{_GAP}(?P<stray>.{{,30}})"
)
_HEAD = re.compile(r'@(\w++)\{([^\s,={}"\\@]++),')
_TEXT = r"[^{}\\@]++|\\[^\\@]"
_BRACED_VALUE = re.compile(
    rf"= *+\{{((?:{_TEXT}|\{{(?:{_TEXT}|\{{(?:{_TEXT}|\{{(?:{_TEXT})*+\}})*+\}})*+\}})*+)\}}"
)
_BLANK = "\0"
"""No source's text holds one."""


class Block(NamedTuple):
    type: str
    key: str
    fields: list[tuple[str, Value]]
    """With lower-case names. A @comment or @preamble has one field, without a name."""
    line: int


def split(text: str, progress: Progress) -> Iterator[Block | Problem]:
    text = _COMMENT_LINE.sub(lambda line: line[0].replace("@", " "), f"\n{text}")
    text = _ODD_OPENER.sub(_usual_opener, text)[1:]
    lines = LineCounter(text)
    for start, end in _stretches(text):
        progress(STAGE, start, len(text))
        stretch, line = text[start:end], lines.at(start)
        if block := _by_layout(stretch, line):
            yield block
        else:
            yield from _blocks(stretch, line, is_last=end == len(text))
    if re.fullmatch(r"@\w*", (text := text.rstrip()).rpartition("\n")[2]):
        yield Problem(f"line {lines.at(len(text))}", "The file ends inside this entry.", cut_short=True)


def _usual_opener(odd: re.Match[str]) -> str:
    names = [kinds.BIBTEX.name(kinds.described(name)) for name in odd[1].split(",")]
    # A conference paper is listed as a journal article too.
    return f"\n@{max(names, key=lambda name: (name == 'inproceedings', name != 'misc'))}{{"


def _stretches(text: str) -> Iterator[tuple[int, int]]:
    """The text cut before each line that opens a block, so that a broken block spoils no other."""
    starts = [0, *(opener.start() + 1 for opener in _NEXT_OPENER.finditer(text)), len(text)]
    surpluses = [text.count("{", start, end) - text.count("}", start, end) for start, end in pairwise(starts)]
    index = 0
    while index < len(surpluses):
        # Entries quoted in a @comment, or in a note, end with the braces that were open before them.
        last = index
        if surpluses[index] > 0:
            opener = _OPENER.match(text, starts[index])
            last += 1
            while opener and opener[1].lower() == "comment" and last < len(surpluses) and not surpluses[last]:
                last += 1
            if last == len(surpluses) or surpluses[index] + surpluses[last]:
                last = index
        yield starts[index], starts[last + 1]
        index = last + 1


def _by_layout(stretch: str, line: int) -> Block | None:
    """Most entries differ only in their key and values, so bibtexparser is asked once, with those left blank."""
    if not (head := _HEAD.match(stretch)):
        return None
    parts = _BRACED_VALUE.split(stretch[head.end() :].rstrip())
    if not (form := _form(head[1].lower(), f"={{{_BLANK}}}".join(parts[::2]))):
        return None
    values = iter(parts[1::2])
    fields = [(name, next(values) if value == _BLANK else value) for name, value in form.fields]
    return Block(form.type, head[2], fields, line)


@lru_cache(maxsize=1 << 10)
def _form(kind: str, layout: str) -> Block | None:
    """None unless the layout is that of one sound entry, in which each blank is a whole value."""
    entry = f"@{kind}{{key,{layout}"
    parsed = Splitter(entry).split().blocks[0]
    if "@" in layout or parsed.raw != entry or not (form := _sound(parsed, kind, 0)):
        return None
    return form if sum(value == _BLANK for _, value in form.fields) == layout.count(_BLANK) else None


def _blocks(stretch: str, line: int, is_last: bool) -> Iterator[Block | Problem]:
    # bibtexparser wants the brace on the line of the "@", and would take a quoted entry for the next one.
    stretch = _OPENER.sub(lambda at: f"{{}}{at[0]}" if at.start() else f"@{at[1]}{at[2]}", stretch)
    found, start, end = [], -1, 0
    for parsed in Splitter(stretch).split().blocks:
        if (opener := _BLOCK.match(parsed.raw or "")) and not isinstance(parsed, model.ImplicitComment):
            # A failed block may take in the "@" that made it fail.
            start = stretch.index(opener.string, max(start + 1, end - opener.end()))
            end = start + len(opener.string)
            if not start or _INLINE_BLOCK.match(stretch, start):
                found.append((start, end, opener, parsed))
    stops = [start for start, *_ in found[1:]] + [len(stretch)]
    for (start, end, opener, parsed), stop in zip(found, stops, strict=False):
        kind, body = opener[1].lower(), stretch[start + opener.end() : stop]
        at = line + (parsed.start_line or 0)
        if kind in ("comment", "preamble"):
            yield Block(kind, "", [("", body if kind == "comment" else _pieces(body, 0)[0])], at)
        # A brace too many ends an entry early, with its other fields still to come.
        elif "=" not in stretch[end:stop] and (block := _sound(parsed, kind, at)):
            yield block
        else:
            yield _mended(kind, body, at, is_last and stop == len(stretch))


def _sound(parsed: model.Block, kind: str, line: int) -> Block | None:
    """None if bibtexparser has failed, or has taken a comment or the next field for part of a field."""
    block = parsed.ignore_error_block if isinstance(parsed, model.ParsingFailedBlock) else parsed
    if not isinstance(block, model.Entry | model.String):
        return None
    fields: list[tuple[str, Value]] = []
    for field in block.fields if isinstance(block, model.Entry) else [block]:
        name, text = field.key, field.value
        value: Value = text[1:-1]
        if text.isalnum():
            value = [(text, True)]
        elif text[:1] + text[-1:] not in ("{}", '""') or "=" in text or "#" in text or "%" in text:
            value, end = _pieces(text, 0)
            if end != len(text):
                return None
        if not (name.isalpha() or _NAME.fullmatch(name)):
            return None
        fields.append((name.lower(), value))
    return Block(kind, block.key, fields, line)


def _pieces(text: str, position: int) -> tuple[list[tuple[str, bool]], int]:
    """What # joins, which bibtexparser leaves as one text, and where it ends: -1 if it never does."""
    pieces: list[tuple[str, bool]] = []
    while position >= 0 and (piece := _PIECE.match(text, position)) and (piece["join"] or not pieces):
        position = piece.end()
        if piece["bare"] or not text.startswith(("{", '"'), position):
            pieces.append((piece["bare"], True))
        else:
            end = closing_brace(text, position + 1, closer='"' if text[position] == '"' else "}")
            pieces.append((text[position + 1 : end], False))
            position = end + 1 if end else -1
    return pieces, position


def _mended(kind: str, body: str, line: int, is_last: bool) -> Block | Problem:
    """Parses a block again without its comments and stray braces, and with one comma before each field."""
    head = _KEY.match("" if kind == "string" else body)
    key, position = ((head[1] or "").strip(), head.end()) if head else ("", 0)
    if body.count("{") + 1 == body.count("}") and body.count("\\{") != body.count("\\}"):
        # BibTeX itself counts an escaped brace too, as the one that ends "{C:\papers\}".
        body = body[:position] + re.sub(r"\\(?=[{}])", r"\\ ", body[position:])
    text, why = ["@entry{key"], "A brace or a quotation mark is never closed."
    while position >= 0 and (gap := _BETWEEN_VALUES.match(body, position)) and gap["end"] != "":
        if gap["field"]:
            pieces, position = _pieces(body, gap.end())
            text.append(gap["field"] + " # ".join(tex if bare else f"{{{tex}}}" for tex, bare in pieces))
        elif gap["end"] and (block := _sound(Splitter(",".join(text) + "}").split().blocks[0], kind, line)):
            return block._replace(key=key)
        else:
            why, is_last = (
                f"Expected a field, but found “{gap['stray'] or '}'}”.",
                is_last and "}" not in body[position:],
            )
            break
    why = "The file ends inside this entry, or a brace in it is never closed." if is_last else why
    return Problem(f"line {line}", why, key, is_last)
