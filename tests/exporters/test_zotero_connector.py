import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from spinshelf_engine.domain.errors import ServiceError
from spinshelf_engine.domain.records import Author, Record
from spinshelf_engine.services import zotero_connector

CHAPTER = Record(
    title="Sluices",
    kind="chapter",
    authors=(Author("Ash", "Ann"), Author("Canal Trust")),
    venue="Canals",
    year=2011,
    doi="10.5555/canals_3",
    tags=("water",),
)


TARGETS = [
    {"id": "L1", "name": "My Library", "level": 0},
    {"id": "C4", "name": "Thesis", "level": 1},
    {"id": "C9", "name": "Owls", "level": 2},
]


def add_to_zotero(records):
    zotero_connector.add_to_zotero([(record, (), "") for record in records], "C4")


class Connector(BaseHTTPRequestHandler):
    """Answers as Zotero's server_connector.js does. Before June 2025 that knew no notes, and no list of tags."""

    def do_POST(self):
        server, body = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        status, reply = 200, {}
        if self.path == "/connector/getSelectedCollection":
            reply = {"libraryID": 1, "id": 4, "targets": TARGETS} | ({"tags": {}} if server.is_recent else {})
        elif self.path == "/connector/saveItems":
            server.received.append((self.path, self.headers, body))
            status = server.status if len(server.received) > server.patience else 201
            server.sessions[body["sessionID"]] = [
                {"title": item["title"], "in": "C4", "tags": [], "notes": [n["note"] for n in item["notes"]]}
                for item in (body["items"] if status == 201 else ())
            ]
        elif body["sessionID"] not in server.sessions or body["target"] not in [t["id"] for t in TARGETS]:
            status = 400
        elif not (server.is_recent or isinstance(body["tags"], str)):
            status = 500
        else:
            for item in server.sessions[body["sessionID"]]:
                tags = body["tags"].split(",") if isinstance(body["tags"], str) else body["tags"]
                item |= {"in": body["target"], "tags": list(filter(None, tags))}
                item["notes"] += [body["note"]] if body["note"] and server.is_recent else []
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def zotero(monkeypatch):
    """A stand-in, so that no test can reach a real Zotero."""
    with HTTPServer(("127.0.0.1", 0), Connector) as server:
        server.received, server.status = [], 201
        server.sessions, server.is_recent, server.patience = {}, True, 0
        monkeypatch.setenv("SPINSHELF_ZOTERO_URL", f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def closed_address():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{reserved.getsockname()[1]}"


def test_papers_arrive_in_zoteros_own_terms(zotero):
    add_to_zotero([CHAPTER])
    ((path, headers, body),) = zotero.received
    assert path == "/connector/saveItems"
    assert (headers["User-Agent"], headers["Origin"]) == ("Spinshelf", None)
    assert body["items"] == [
        {
            "id": "spinshelf-1",
            "itemType": "bookSection",
            "title": "Sluices",
            "bookTitle": "Canals",
            "date": "2011",
            "extra": "DOI: 10.5555/canals_3",
            "creators": [
                {"creatorType": "author", "lastName": "Ash", "firstName": "Ann"},
                {"creatorType": "author", "lastName": "Canal Trust", "fieldMode": 1},
            ],
            "tags": [{"tag": "water"}],
            "attachments": [],
            "notes": [],
        }
    ]


@pytest.mark.parametrize("is_recent", [True, False])
def test_each_paper_brings_its_own_note_and_tags_into_the_chosen_collection(zotero, is_recent):
    zotero.is_recent = is_recent
    papers = [(CHAPTER, ("dams", "to read"), "a <b> c\nd\n\ne"), (Record(title="Locks"), (), "")]
    zotero_connector.add_to_zotero(papers, "C9")
    note = "<p>a &lt;b&gt; c<br>d</p><p>e</p>"
    assert list(zotero.sessions.values()) == [
        [{"title": "Sluices", "in": "C9", "tags": ["dams", "to read"], "notes": [note]}],
        [{"title": "Locks", "in": "C9", "tags": [], "notes": []}],
    ]


def test_a_refusal_halfway_says_how_many_arrived(zotero):
    zotero.status, zotero.patience = 500, 1
    with pytest.raises(ServiceError, match="1 of 2 had arrived"):
        zotero_connector.add_to_zotero([(CHAPTER, (), "One"), (CHAPTER, (), "Two")], "C9")


def test_each_save_is_a_new_session_and_no_proxy_is_used(zotero, closed_address, monkeypatch):
    monkeypatch.setenv("http_proxy", closed_address)
    monkeypatch.setenv("no_proxy", "")
    add_to_zotero([CHAPTER])
    add_to_zotero([CHAPTER])
    assert len({body["sessionID"] for _, _, body in zotero.received}) == 2


@pytest.mark.parametrize("status", [500, 409, 307, 200])
def test_a_refusal_is_an_error_and_no_redirect_is_followed(zotero, status):
    zotero.status = status
    with pytest.raises(ServiceError, match=f"refused.*{status}"):
        add_to_zotero([CHAPTER])
    assert len(zotero.received) == 1


def test_a_closed_zotero_is_an_error_that_offers_a_file(closed_address, monkeypatch):
    monkeypatch.setenv("SPINSHELF_ZOTERO_URL", closed_address)
    with pytest.raises(ServiceError, match=r"not running.*as a file"):
        add_to_zotero([CHAPTER])


def test_only_a_plain_loopback_address_is_accepted(zotero, monkeypatch):
    monkeypatch.setenv("SPINSHELF_ZOTERO_URL", f"http://someone@127.0.0.1:{zotero.server_port}")
    with pytest.raises(ServiceError, match="is no address of Zotero"):
        add_to_zotero([CHAPTER])
    assert zotero.received == []
