"""The works that one of Citavi's citations describes, as CSL items."""

import json
import re
from typing import Any

_KINDS = {"Contribution": "chapter", "InternetDocument": "webpage"}
_FIELDS = {"Volume": "volume", "Number": "issue", "Doi": "DOI", "PubMedId": "PMID", "Isbn": "ISBN"}


def cited_in(data: bytes) -> list[dict[str, Any]]:
    described: dict[str, dict[str, Any]] = {}

    def shared(value: dict[str, Any]) -> dict[str, Any]:
        """A person or journal is described once, under "$id", and is a "$ref" everywhere else."""
        if not (name := value.get("$id") or value.get("$ref")):
            return value
        described.setdefault(name, {}).update(value)
        return described[name]

    return [_item(entry["Reference"]) for entry in json.loads(data, object_hook=shared)["Entries"]]


def _item(work: dict[str, Any]) -> dict[str, Any]:
    parent = work.get("ParentReference") or {}
    return {
        "type": _KINDS.get(work.get("ReferenceType", ""), work.get("ReferenceType")),
        "title": ": ".join(filter(None, [work.get("Title"), work.get("Subtitle")])),
        "author": [*map(_name, work.get("Authors") or work.get("Organizations") or ())],
        "editor": [*map(_name, work.get("Editors") or ())],
        "issued": work.get("YearResolved") or work.get("Year") or work.get("Date") or parent.get("Year"),
        "container-title": (work.get("Periodical") or {}).get("Name") or parent.get("Title"),
        "publisher": [each.get("Name") for each in work.get("Publishers") or parent.get("Publishers") or ()],
        # The range is XML, whose last <os> holds it as it was typed.
        "page": re.findall("<os>([^<]*)", str(work.get("PageRange")))[-1:],
        **{ours: work.get(theirs) for theirs, ours in _FIELDS.items()},
    }


def _name(person: dict[str, Any]) -> dict[str, Any]:
    return {
        "family": person.get("LastName"),
        "given": [person.get("FirstName"), person.get("MiddleName")],
        "non-dropping-particle": person.get("Prefix"),
    }
