"""Saving papers to a running Zotero, through the local server that its browser extension uses."""

import os
import uuid
from collections.abc import Sequence
from http import HTTPStatus
from urllib.parse import urlsplit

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


def add_to_zotero(records: Sequence[Record]) -> None:
    """The papers land in the collection selected in Zotero. Raises `ServiceError` if they did not."""
    if not records:
        return
    import requests

    address = _address()
    request = {
        "sessionID": uuid.uuid4().hex,
        "uri": records[0].url,
        "items": [_item(record, number) for number, record in enumerate(records, 1)],
    }
    with requests.Session() as session:
        session.trust_env = False  # A proxy would carry the papers off this machine.
        try:
            reply = session.post(
                f"{address}/connector/saveItems",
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
    if reply.status_code != HTTPStatus.CREATED:
        raise ServiceError(
            f"Zotero refused the papers (HTTP {reply.status_code}). "
            f"Select a library that you can edit and try again, {_INSTEAD}"
        )


def _address() -> str:
    address = os.environ.get("SPINSHELF_ZOTERO_URL") or DEFAULT
    try:
        parts = urlsplit(address)
        if parts.scheme == "http" and parts.hostname in _THIS_MACHINE and "@" not in parts.netloc:
            return address.rstrip("/")
    except ValueError:
        pass
    raise ServiceError(f"{address} is no address of Zotero on this machine. Give one such as {DEFAULT}.")


def _item(record: Record, number: int) -> dict[str, object]:
    item_type = kinds.ZOTERO.name(record.kind or ("article-journal" if record.venue else ""))
    has_doi_field = item_type in _TYPES_WITH_DOI
    extra = {
        "DOI": "" if has_doi_field else record.doi,
        "PMID": identifiers.value_of(record, "pmid"),
        "arXiv": identifiers.value_of(record, "arxiv"),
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
    lists = {"creators": creators, "tags": [{"tag": tag} for tag in record.tags], "attachments": []}
    return {**{name: value for name, value in item.items() if value}, **lists}


def _creator(person: Author, role: str) -> dict[str, object]:
    if person.given:
        return {"creatorType": role, "lastName": person.family, "firstName": person.given}
    return {"creatorType": role, "lastName": person.family, "fieldMode": 1}
