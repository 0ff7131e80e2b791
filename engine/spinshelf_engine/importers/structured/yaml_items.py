"""YAML: CSL as Pandoc and Better BibTeX write it, and Typst's Hayagriva."""

import re
from collections.abc import Iterator
from typing import Any

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.records import Problem
from spinshelf_engine.importers import limits
from spinshelf_engine.importers.source import STAGE, Entry, Format, InputFile
from spinshelf_engine.importers.structured import csl, objects

MOST_VALUES = 3_000_000

_START = r"\A(?:[ \t]*+(?:#.*+|---|```.*+|%YAML.*+)?\n)*+"
_CSL = r"(?:references:[ \t]*+\n|[ \t]*+-\s++(?:id|type|title|author|abstract|citation-key|accessed|DOI):\s)"
_HAYAGRIVA = r"[^\s#:][^\n]{0,200}:[ \t]*+(?:&\S++)?\n(?:[ \t].*+\n){0,20}?[ \t]+(?:type|title):\s"
_CSL_KEYS = frozenset({"issued", "container-title", "id", "citation-key"})


def _read(source: InputFile) -> Iterator[Entry]:
    items, fault = _loaded(source)
    if isinstance(items, dict) and isinstance(items.get("references"), list):
        items = items["references"]
    if isinstance(items, dict):
        items = [item | {"key": key} if isinstance(item, dict) else item for key, item in items.items()]
    items = items if isinstance(items, list) else []
    for number, item in enumerate(items[:-1] if fault else items, 1):
        source.progress(STAGE, number, len(items))
        if not isinstance(item, dict):
            yield Problem(f"item {number}", "It has no fields.")
        else:
            yield (csl.entry if item.keys() & _CSL_KEYS else objects.entry)(item, f"item {number}")
    if fault:
        yield Problem(f"item {max(len(items), 1)}", fault, cut_short=True)


def _loaded(source: InputFile) -> tuple[Any, str]:
    """The first document, as far as it is sound, and what is wrong with it. Every value stays text.

    PyYAML's own loader would recurse without bound, and hide what aliases cost whoever walks the result.
    """
    import yaml

    # Pasted from a web page, it may have a code fence and no-break spaces.
    text = re.sub("(?m)^```.*", "", source.text()).replace("\xa0", " ")
    document: list[Any] = []
    open_values: list[tuple[Any, str | None, int]] = [(document, None, 0)]
    keys: list[str | None] = [None]
    anchors: dict[str | None, tuple[Any, int]] = {}
    size, allowance = 0, limits.allowance(len(text))
    too_much = InputError(
        f"{source.name} passes the limits for YAML: {MOST_VALUES:,} values, {limits.NESTING} levels, "
        f"and {limits.EXPANSION} times its size when its aliases are spelled out."
    )
    # Counting the marks between values spares the seconds that parsing up to the limit would take.
    if sum(map(text.count, (",", ": ", "- "))) > MOST_VALUES:
        raise too_much
    fault = ""
    try:
        for count, event in enumerate(yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))):
            if isinstance(event, yaml.DocumentEndEvent):
                break
            if isinstance(event, yaml.CollectionEndEvent):
                value, anchor, size_before = open_values.pop()
                anchors[anchor] = value, size - size_before
                keys.pop()
            if not isinstance(event, yaml.NodeEvent):
                continue
            if isinstance(event, yaml.AliasEvent):
                value, cost = anchors.get(event.anchor, ("", 1))
            elif isinstance(event, yaml.ScalarEvent):
                value, cost = anchors[event.anchor] = (
                    "" if event.value in ("null", "~") else event.value,
                    len(event.value) + 1,
                )
            else:
                value, cost = {} if isinstance(event, yaml.MappingStartEvent) else [], 1
            _place(value, open_values[-1][0], keys)
            if isinstance(event, yaml.CollectionStartEvent):
                open_values.append((value, event.anchor, size))
                keys.append(None)
            size += cost
            if size > allowance or count > MOST_VALUES or len(keys) > limits.NESTING:
                raise too_much
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f" at line {mark.line + 1}" if mark else ""
        fault = (
            f"The YAML breaks off{place}, so nothing after it can be read. Check its indentation and colons."
        )
    return next(iter(document), None), fault


def _place(value: Any, container: Any, keys: list[str | None]) -> None:
    if isinstance(container, list):
        container.append(value)
    elif keys[-1] is None:
        keys[-1] = value if isinstance(value, str) else ""
    else:
        key, keys[-1] = keys[-1], None
        container |= value | container if key == "<<" and isinstance(value, dict) else {key: value}


YAML = Format(
    "YAML",
    re.compile(rf"{_START}(?:{_CSL}|{_HAYAGRIVA})|\A---\n(?=(?:.*+\n){{1,100}}?references:\s+-)"),
    _read,
)
