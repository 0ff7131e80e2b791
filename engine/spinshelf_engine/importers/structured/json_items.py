"""The objects in a JSON file, whether it holds one a line, an array of them, or a service's reply."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

import msgspec

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.records import Problem
from spinshelf_engine.importers.source import STAGE, CutShort, Entry, InputFile, LineCounter

Convert = Callable[[str, str], Entry]
"""Makes an entry from one object's JSON text and its place."""

_REMARK = r"(?:#|//|```)[^\n]*+"
PREFACE = rf"(?:\s++|{_REMARK})*+"
# An array, an object, or a few stray lines and then an object at the start of a line.
_START = r"\A(?>" + PREFACE + r"""(?:\[\s*)?(?=\{\s*")|(?:[^@\n][^\n]*\n|\n){1,5}?(?=\{ ?"\w+" ?:))"""
_REPLY = re.compile(PREFACE + r"""\{.{0,5000}?"(?:items|results)"\s*:\s*\[(?=\s*[{\]])""", re.DOTALL)
_ARRAY = re.compile(PREFACE + r"\[")
_SPREAD_OBJECT = re.compile(PREFACE + r"(?=\{[ \t]*\n)")
_BETWEEN_ITEMS = re.compile(rf"(?:[\s,]++|{_REMARK})*+")
_STRING_OR_EXTRA = re.compile(rf'("(?:[^"\\]++|\\.)*+"?)|,(?=\s*+[}}\]])|{_REMARK}', re.DOTALL)
_ID = re.compile(r'"id"\s*:\s*(?:"([^"\\]{1,300})"|(\d{1,30})\s*[,}])')
_CUT = "The file ends inside this entry."


def sign(*keys: str, unless: tuple[str, ...] = ()) -> re.Pattern[str]:
    """Matches JSON that has one of `keys` early on, if any are given, and none of `unless`."""

    def early(names: tuple[str, ...]) -> str:
        return rf"""(?s:.){{0,30000}}?(?<=[{{,\s]")(?:{"|".join(names)})"\s*:"""

    wanted = f"(?={early(keys)})" if keys else ""
    unwanted = f"(?!{early(unless)})" if unless else ""
    return re.compile(rf"{_START}{wanted}{unwanted}")


def read_items(source: InputFile, convert: Convert) -> Iterator[Entry]:
    opening = source.opening()
    if any(layout.match(opening) for layout in (_ARRAY, _REPLY, _SPREAD_OBJECT)):
        return _from_document(source, convert)
    return _from_lines(source, convert)


def _from_lines(source: InputFile, convert: Convert) -> Iterator[Entry]:
    number = 0
    try:
        for number, line in source.lines():
            if not line.startswith("{") and _BETWEEN_ITEMS.fullmatch(line):
                continue
            try:
                yield _converted(line, f"line {number}", convert)
            except msgspec.DecodeError as error:
                cut_short = "truncated" in str(error) and not line.endswith("\n")
                why = _CUT if cut_short else "It is not valid JSON."
                yield Problem(f"line {number}", why, _id_in(line), cut_short)
    except CutShort:
        yield Problem(f"line {number + 1}", "The file is cut off or damaged from here on.", cut_short=True)


def _from_document(source: InputFile, convert: Convert) -> Iterator[Entry]:
    text = source.text()
    array = _ARRAY.match(text) or _REPLY.match(text)
    position = array.end() if array else 0
    lines, decoder = LineCounter(text), json.JSONDecoder(strict=False)
    count = 0
    while True:
        position = _BETWEEN_ITEMS.match(text, position).end()  # type: ignore[union-attr]
        if text.startswith("]", position) or (position == len(text) and not array):
            return
        count += 1
        where = f"item {count}, line {lines.at(position)}"
        source.progress(STAGE, position, len(text))
        try:
            end = decoder.raw_decode(text, position)[1]
        except RecursionError as error:
            raise InputError(f"{source.name} is nested too deeply, at {where}.") from error
        except ValueError as error:
            why = f"The JSON breaks off, so nothing after it can be read: {error}."
            yield Problem(where, why, _id_in(text[position : position + 300]), cut_short=True)
            return
        try:
            yield _converted(text[position:end], where, convert)
        except msgspec.DecodeError:
            yield Problem(where, "It is not valid JSON.", _id_in(text[position:end]))
        position = end


def _converted(item: str, where: str, convert: Convert) -> Entry:
    try:
        try:
            return convert(item, where)
        except msgspec.DecodeError as error:
            return convert(_strict_json(item, error), where)
    except msgspec.ValidationError as error:
        why = f"A field has the wrong type: {error}."
    except InputError as error:
        why = str(error)
    except UnicodeError:
        why = "It is in another encoding than the lines before it. Save the file as UTF-8."
    except RecursionError:
        why = "It is nested too deeply."
    return Problem(where, why, _id_in(item))


def _strict_json(item: str, error: msgspec.DecodeError) -> str:
    try:
        return json.dumps(mended(item.rstrip().removesuffix(",")))
    except ValueError:
        raise error from None


def mended(text: str) -> Any:
    """Decodes what scripts and people write: NaN for a missing value, a raw tab, a comma after the last value."""
    text = _STRING_OR_EXTRA.sub(r"\1", text)
    return json.loads(text, parse_constant=lambda _: None, strict=False)


def _id_in(item: str) -> str:
    """The id of an object that cannot be decoded, as its record's key would be."""
    found = _ID.search(item)
    key = (found[1] or found[2]) if found else ""
    return key.removeprefix("https://openalex.org/") if key.isprintable() else ""
