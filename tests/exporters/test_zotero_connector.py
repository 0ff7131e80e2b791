import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from spinshelf_engine.domain.errors import ServiceError
from spinshelf_engine.domain.records import Author, Record
from spinshelf_engine.services.zotero_connector import add_to_zotero

CHAPTER = Record(
    title="Sluices",
    kind="chapter",
    authors=(Author("Ash", "Ann"), Author("Canal Trust")),
    venue="Canals",
    year=2011,
    doi="10.5555/canals_3",
    tags=("water",),
)


class Connector(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.received.append((self.path, self.headers, body))
        self.send_response(self.server.status)
        self.send_header("Location", "/elsewhere")
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def zotero(monkeypatch):
    """A stand-in, so that no test can reach a real Zotero."""
    with HTTPServer(("127.0.0.1", 0), Connector) as server:
        server.received, server.status = [], 201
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
        }
    ]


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
