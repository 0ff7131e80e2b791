"""BibTeX text as blocks. bibtexparser splits each; one that it fails or garbles is read again, leniently."""

import logging
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from bibtexparser.model import DuplicateFieldKeyBlock, Entry, ImplicitComment
from bibtexparser.splitter import Splitter

from spinshelf_engine.domain.progress import Progress
from spinshelf_engine.domain.records import Problem
from spinshelf_engine.importers.source import STAGE, LineCounter

# Its complaints would go to standard error; the import report has them.
logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)

Value = list[tuple[str, bool]]
"""The pieces that # joins, each with whether it is the name of a @string."""

OPENER = re.compile(r"^[ \t]*+@[ \t]*+(\w++)\s*+[{(]", re.MULTILINE)
_ANY_OPENER = re.compile(r"@[ \t]*+(\w++)\s*+([{(])")
_INLINE_ENTRY = re.compile(r"@\w++\s*+\{[^\s,@]*+\s*+,")
_COMMENT_LINE = re.compile(r"^[ \t]*+%.*+", re.MULTILINE)
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_EVERY_BRACE = re.compile(r"[{}]")
_QUOTE_OR_BRACE = re.compile(r'\\.|["{}]', re.DOTALL)
_GAP = re.compile(r"(?:[\s,;]++|%.*+)*+")
_KEY = re.compile(r"\s*+(?:([^,\n=]*+)\s*+,|([^\s,={}]++)[ \t]*+(?=\n(?!\s*+=)))?")
_FIELD_NAME = re.compile(r"[^\s=,{}\"%@#()][^\n=,{}\"%@#]{0,80}+")
_ASSIGNMENT = re.compile(rf"({_FIELD_NAME.pattern})\s*+=\s*+")
_BARE = re.compile(r"""[^\s,#{}"%=)]*+(?:[ \t]++[^\s,#{}"%=)]++(?![ \t]*=))*+""")
_SIMPLE_VALUE = re.compile(r"\{([^{}\\]*+)\}")
_JOIN = re.compile(r"\s*+#\s*+")


class Block(NamedTuple):
    type: str
    key: str
    fields: list[tuple[str, Value]]
    """With lower-case names. A @comment or @preamble has one field, without a name."""
    line: int


class _Unreadable(Exception):
    def __init__(self, why: str, unclosed: bool = True) -> None:
        super().__init__(why)
        self.unclosed = unclosed


def split(text: str, progress: Progress) -> Iterator[Block | Problem]:
    text = _COMMENT_LINE.sub(lambda line: line[0].replace("@", " "), text)
    lines = LineCounter(text)
    for start, end in _stretches(text):
        progress(STAGE, start, len(text))
        stretch, line = text[start:end], lines.at(start)
        yield from _strictly(stretch, line) or _leniently(stretch, line, is_last=end == len(text))
    if re.fullmatch(r"@\w*", text.rstrip().rpartition("\n")[2]):
        yield Problem(
            f"line {lines.at(len(text.rstrip()))}", "The file ends inside this entry.", cut_short=True
        )


def closing_brace(text: str, position: int, braces: re.Pattern[str] = _BRACE) -> int:
    """Where the group that is open at `position` closes; 0 if it never does."""
    depth = 1
    for brace in braces.finditer(text, position):
        depth += (brace[0] == "{") - (brace[0] == "}")
        if not depth:
            return brace.start()
    return 0


def _stretches(text: str) -> Iterator[tuple[int, int]]:
    """The text cut before each line that opens a block, so that a broken block spoils no other."""
    starts = [0, *(opener.start() for opener in OPENER.finditer(text, 1)), len(text)]
    stretches = list(pairwise(starts))
    surpluses = [text.count("{", start, end) - text.count("}", start, end) for start, end in stretches]
    index = 0
    while index < len(stretches):
        # Entries quoted in a @comment, or in a note, end with the braces that were open before them.
        last = index
        if surpluses[index] > 0:
            opener = OPENER.match(text, starts[index])
            is_comment = opener and opener[1].lower() == "comment"
            last += 1
            while is_comment and last < len(stretches) and not surpluses[last]:
                last += 1
            if last == len(stretches) or surpluses[index] + surpluses[last]:
                last = index
        yield starts[index], starts[last + 1]
        index = last + 1


def _strictly(stretch: str, line: int) -> list[Block]:
    """The entries in the stretch if it holds nothing else and all are well formed; else nothing."""
    opener = OPENER.match(stretch)
    if not opener or opener[1].lower() in ("comment", "string", "preamble"):
        return []
    blocks = []
    for block in Splitter(stretch).split().blocks:
        entry = block.ignore_error_block if isinstance(block, DuplicateFieldKeyBlock) else block
        if isinstance(entry, ImplicitComment) and "=" not in entry.comment:
            continue
        if not isinstance(entry, Entry):
            return []
        fields = []
        for field in entry.fields:
            try:
                value, end = _value(field.value, 0)
            except _Unreadable:
                return []
            if end < len(field.value) or not _FIELD_NAME.fullmatch(field.key):
                return []
            fields.append((field.key.lower(), value))
        blocks.append(Block(entry.entry_type, entry.key, fields, line + (entry.start_line or 0)))
    return blocks


def _leniently(stretch: str, first_line: int, is_last: bool) -> Iterator[Block | Problem]:
    """Allows comment lines, missing commas and keys, and odd characters in a key."""
    lines = LineCounter(stretch)
    start = OPENER.match(stretch) or _INLINE_ENTRY.search(stretch)
    while start and (opener := _ANY_OPENER.search(stretch, start.start())):
        line, kind = first_line + lines.at(opener.start()) - 1, opener[1].lower()
        key, position = "", opener.end()
        if kind not in ("comment", "string", "preamble") and (head := _KEY.match(stretch, position)):
            key, position = (head[1] or head[2] or "").strip(), head.end()
        try:
            fields, position = _body(stretch, kind, position)
        except _Unreadable as error:
            cut_short = is_last and error.unclosed
            why = "The file ends inside this entry, or a brace in it is never closed." if cut_short else error
            yield Problem(f"line {line}", str(why), key, cut_short)
            return
        yield Block(kind, key, fields, line)
        start = _ANY_OPENER.match(stretch, _end(_GAP, stretch, position)) or _INLINE_ENTRY.search(
            stretch, position
        )


def _body(text: str, kind: str, position: int) -> tuple[list[tuple[str, Value]], int]:
    if kind == "comment":
        end = closing_brace(text, position, _EVERY_BRACE) or len(text)
        return [("", [(text[position:end], False)])], end
    if kind == "preamble":
        value, end = _value(text, _end(_GAP, text, position))
        return [("", value)], end
    try:
        return _fields(text, position, _BRACE)
    except _Unreadable:
        # BibTeX itself counts an escaped brace too, as the one that ends "{C:\papers\}".
        return _fields(text, position, _EVERY_BRACE)


def _fields(text: str, position: int, braces: re.Pattern[str]) -> tuple[list[tuple[str, Value]], int]:
    fields: list[tuple[str, Value]] = []
    while (position := _end(_GAP, text, position)) < len(text):
        if text[position] in "})":
            position += 1
            # A brace too many ends the entry early, with its other fields still to come.
            if not _ASSIGNMENT.match(text, _end(_GAP, text, position)):
                return fields, position
        elif assignment := _ASSIGNMENT.match(text, position):
            value, position = _value(text, assignment.end(), braces)
            fields.append((assignment[1].strip().lower(), value))
        else:
            found = text[position : position + 30].partition("\n")[0]
            raise _Unreadable(f"Expected a field, but found “{found}”.", unclosed="}" not in text[position:])
    raise _Unreadable("A brace is never closed.")


def _value(text: str, position: int, braces: re.Pattern[str] = _BRACE) -> tuple[Value, int]:
    if simple := _SIMPLE_VALUE.fullmatch(text, position):
        return [(simple[1], False)], len(text)
    pieces = []
    while True:
        if text.startswith(("{", '"'), position):
            end = _closing(text, position, braces)
            pieces.append((text[position + 1 : end], False))
            position = end + 1
        else:
            end = _end(_BARE, text, position)
            pieces.append((text[position:end], True))
            position = end
        if not (join := _JOIN.match(text, position)):
            return pieces, position
        position = join.end()


def _closing(text: str, opening: int, braces: re.Pattern[str]) -> int:
    if text[opening] == "{":
        if end := closing_brace(text, opening + 1, braces):
            return end
        raise _Unreadable("A brace is never closed.")
    depth = 0
    for mark in _QUOTE_OR_BRACE.finditer(text, opening + 1):
        depth += (mark[0] == "{") - (mark[0] == "}")
        if mark[0] == '"' and depth <= 0:
            return mark.start()
    raise _Unreadable("A quotation mark or a brace is never closed.")


def _end(optional: re.Pattern[str], text: str, position: int) -> int:
    found = optional.match(text, position)
    return found.end() if found else position
