"""Saving papers to a running Zotero, through the local server that its browser extension uses."""

import html
import os
import re
import uuid
from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import NamedTuple
from urllib.parse import urlsplit

import msgspec

from spinshelf_engine.domain import identifiers, kinds
from spinshelf_engine.domain.errors import ServiceError
from spinshelf_engine.domain.records import Author, Record
from spinshelf_engine.parsing.markup import plain, shielded

DEFAULT = "http://127.0.0.1:23119"

_THIS_MACHINE = frozenset({"127.0.0.1", "localhost", "::1"})
_TIMEOUT_SECONDS = (3, 60)
# Zotero hangs up on an agent that looks like a web page's.
_HEADERS = {"User-Agent": "Spinshelf", "X-Zotero-Connector-API-Version": "3"}
_VENUE_FIELDS = {"conferencePaper": "proceedingsTitle", "bookSection": "bookTitle", "preprint": "repository"}
_TYPES_WITH_DOI = frozenset({"journalArticle", "conferencePaper", "preprint", "dataset", "standard"})
_INSTEAD = "or export the papers as a file and import that in Zotero."


class Collection(NamedTuple):
    """A library that the user may edit, or a collection in one. They are listed as Zotero shows them."""

    id: str
    names: tuple[str, ...]
    """From its library's down to its own."""
    is_selected: bool


class _Target(msgspec.Struct):
    id: str
    name: str
    level: int = 0


class _State(msgspec.Struct):
    targets: list[_Target]
    library_id: int = msgspec.field(name="libraryID")
    id: int | None = None
    tags: object = None
    """Zotero has listed them since a session takes a note, and tags as a list."""


def collections() -> list[Collection]:
    state = _state()
    selected = f"C{state.id}" if state.id else f"L{state.library_id}"
    found: list[Collection] = []
    for each in state.targets:
        above = found[-1].names[: each.level] if found else ()
        found.append(Collection(each.id, (*above, each.name), each.id == selected))
    return found


def add_to_zotero(papers: Sequence[tuple[Record, tuple[str, ...], str]], collection: str) -> None:
    """Saves each record with the user's own tags and note. Raises `ServiceError` unless all have arrived."""
    is_recent, arrived = _state().tags is not None, 0
    # A session gives the same tags and note to all of its items.
    sessions: dict[tuple[tuple[str, ...], str], list[Record]] = {}
    for record, tags, note in papers:
        sessions.setdefault((tags, _as_html(note)), []).append(record)
    try:
        for (tags, note), records in sessions.items():
            session = {"sessionID": uuid.uuid4().hex}
            # Items land where Zotero stands, which may be a group's library, and are then moved. A note follows.
            notes = [{"note": note}] if note and not is_recent else []
            items = [_item(each, number, tags) | {"notes": notes} for number, each in enumerate(records, 1)]
            _post("saveItems", session | {"uri": records[0].url, "items": items}, HTTPStatus.CREATED)
            arrived += len(records)
            listed = tags if is_recent else ",".join(tag.replace(",", ";") for tag in tags)
            _post("updateSession", {**session, "target": collection, "tags": listed, "note": note})
    except ServiceError as error:
        if not arrived:
            raise
        raise ServiceError(
            f"{error} {arrived} of {len(papers)} had arrived, the last perhaps without its collection, tags and note."
        ) from error


def _state() -> _State:
    try:
        return msgspec.json.decode(_post("getSelectedCollection", {}), type=_State)
    except msgspec.DecodeError as error:
        raise ServiceError(f"Zotero did not list its collections. Update it, {_INSTEAD}") from error


def _as_html(note: str) -> str:
    paragraphs = filter(None, re.split(r"\n\s*\n", note))
    return "".join(f"<p>{'<br>'.join(html.escape(each).splitlines())}</p>" for each in paragraphs)


def _post(endpoint: str, request: Mapping[str, object], expected: HTTPStatus = HTTPStatus.OK) -> bytes:
    import requests

    address = _address()
    with requests.Session() as session:
        session.trust_env = False  # A proxy would carry the papers off this machine.
        try:
            reply = session.post(
                f"{address}/connector/{endpoint}",
                json=request,
                headers=_HEADERS,
                timeout=_TIMEOUT_SECONDS,
                allow_redirects=False,
            )
        except requests.ReadTimeout as error:
            raise ServiceError(
                "Zotero did not answer. See whether the papers arrived before trying again."
            ) from error
        except requests.RequestException as error:
            raise ServiceError(f"Zotero is not running. Open it and try again, {_INSTEAD}") from error
    if reply.status_code != expected:
        raise ServiceError(
            f"Zotero refused the papers (HTTP {reply.status_code}). "
            f"Choose a library that you can edit and try again, {_INSTEAD}"
        )
    return reply.content


def _address() -> str:
    address = os.environ.get("SPINSHELF_ZOTERO_URL") or DEFAULT
    try:
        parts = urlsplit(address)
        if parts.scheme == "http" and parts.hostname in _THIS_MACHINE and "@" not in parts.netloc:
            return address.rstrip("/")
    except ValueError:
        pass
    raise ServiceError(f"{address} is no address of Zotero on this machine. Give one such as {DEFAULT}.")


def _item(record: Record, number: int, own_tags: tuple[str, ...]) -> dict[str, object]:
    item_type = kinds.ZOTERO.name(record.kind or ("article-journal" if record.venue else ""))
    has_doi_field = item_type in _TYPES_WITH_DOI
    extra = {
        "DOI": "" if has_doi_field else record.doi,
        "PMID": identifiers.value_of(record, "pmid"),
        "arXiv": identifiers.value_of(record, "arxiv"),
        "Citation Key": record.key,
    }
    item = {
        "id": f"spinshelf-{number}",
        "itemType": item_type,
        "title": shielded(record.title, plain),
        _VENUE_FIELDS.get(item_type, "publicationTitle"): record.venue,
        "date": str(record.year or ""),
        "abstractNote": record.abstract,
        "volume": record.volume,
        "issue": record.issue,
        "pages": record.pages,
        "publisher": "" if item_type == "preprint" else record.publisher,
        "ISBN": record.isbn,
        "ISSN": record.issn,
        "DOI": record.doi if has_doi_field else "",
        "url": record.url or record.open_access_url,
        "extra": "\n".join(f"{label}: {value}" for label, value in extra.items() if value),
    }
    creators = [_creator(author, "author") for author in record.authors]
    creators += [_creator(editor, "editor") for editor in record.editors]
    # These become automatic tags, which Zotero may be set to drop.
    keywords = [{"tag": tag} for tag in record.tags if tag not in own_tags]
    lists = {"creators": creators, "tags": keywords, "attachments": []}
    return {**{name: value for name, value in item.items() if value}, **lists}


def _creator(person: Author, role: str) -> dict[str, object]:
    if person.given:
        return {"creatorType": role, "lastName": person.family, "firstName": person.given}
    return {"creatorType": role, "lastName": person.family, "fieldMode": 1}
