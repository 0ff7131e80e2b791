"""Papers as objects in JSON or YAML that follow no standard, read by the names of their keys."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import msgspec

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.records import Problem
from spinshelf_engine.importers import limits, named
from spinshelf_engine.importers.fields import NO_PAPERS
from spinshelf_engine.importers.source import STAGE, Entry, Format, InputFile
from spinshelf_engine.importers.structured import json_items
from spinshelf_engine.importers.vocabularies import LABELS, label_key

_DEPTH = 3
_AUTHORS = frozenset({"author", "presenter", "programmer", "inventor", "interviewee", "director", "artist"})
_NO_PAPER = Problem("", "A note or an attachment.")
_decode = msgspec.json.Decoder(dict[str, Any]).decode


def entry(item: dict[str, Any], where: str) -> Entry:
    if str(item.get("type")).lower() == "article" and isinstance(parent := item.get("parent"), dict):
        # In Hayagriva, an article may be in a journal, in proceedings or on a blog.
        item = item | {"type": parent.get("type", "article")}
    if "itemType" in item:
        # There these are keys of collections, and notes of any length on the paper's content.
        item = {name: value for name, value in item.items() if name not in ("collections", "notes")}
    return named.record(named.Values(LABELS, _flat("", item, _DEPTH), has_markup=True), where)


def _flat(name: str, value: object, depth: int) -> Iterator[tuple[str, str]]:
    """Each text under its path of keys, such as "parent.title"."""
    for part in value if isinstance(value, list) else [value]:
        if not isinstance(part, dict):
            if isinstance(part, str | int | float):
                yield label_key(name), f"{part:.12g}" if isinstance(part, float) else str(part)
        elif label_key(name) in (*LABELS["authors"], *LABELS["editors"]):
            role = label_key(str(part.get("creatorType") or ""))
            if not role or role in _AUTHORS or role == "editor":
                yield role if role == "editor" else label_key(name), _person(part)
        elif depth:
            for key, inner in part.items():
                yield from _flat(name if key == "value" else f"{name}.{key}"[:200], inner, depth - 1)


def _person(person: dict[str, Any]) -> str:
    def first(*keys: str) -> str:
        return next((text for key in keys if isinstance(text := person.get(key), str) and text), "")

    family = first("lastName", "last_name", "family", "surname", "name", "fullName", "display_name")
    if given := first("firstName", "first_name", "given", "given-name"):
        return f"{first('prefix')} {family}, {given}"
    return named.whole(family) if "creatorType" in person else family


def _item(text: str, where: str) -> Entry:
    item = _decode(text)
    # Zotero's web API wraps each item.
    data = item["data"] if isinstance(item.get("data"), dict) else item
    return _NO_PAPER if str(data.get("itemType")) in NO_PAPERS else entry(data, where)


def _read_library(source: InputFile) -> Iterator[Entry]:
    """Better BibTeX lists its collections apart from its items."""
    try:
        library = json_items.mended(source.text())
        items = [item for item in library["items"] if item.get("itemType") not in NO_PAPERS]
        collections = library.get("collections") or {}
        holders = defaultdict(list)
        for key, collection in collections.items():
            for member in collection.get("items", ()):
                holders[member].append(key)
        for number, item in enumerate(items, 1):
            source.progress(STAGE, number, len(items))
            keys = [*holders.get(item.get("itemID"), ()), *item.get("collections", ())][: limits.NESTING]
            for key in keys:
                if (parent := collections.get(key, {}).get("parent")) and len(keys) < limits.NESTING:
                    keys.append(parent)
            names = [str(collections[key].get("name", ""))[:200] for key in keys if key in collections]
            yield entry(item | {"Collections": names}, f"item {number}")
    except (ValueError, RecursionError) as error:
        yield Problem("its JSON", f"The JSON breaks off, so it cannot be read: {error}.", cut_short=True)
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError(
            f"{source.name} is not laid out as Better BibTeX writes it. Export it again."
        ) from error


def _read(source: InputFile) -> Iterator[Entry]:
    return (each for each in json_items.read_items(source, _item) if each is not _NO_PAPER)


BETTER_BIBTEX = Format(
    "Better BibTeX JSON",
    re.compile(
        rf'\A{json_items.PREFACE}\{{\s*+(?:"(?:config|collections)"\s*:\s*\{{|(?s:.*)"BetterBibTeX JSON")'
    ),
    _read_library,
)
KEYED = Format("JSON", json_items.sign("itemType", "uid", "paperId"), _read)
PLAIN = Format("JSON", json_items.sign("[Tt]itle", unless=("id",)), _read)
