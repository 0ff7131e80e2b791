"""Getting the extra and the encoder. The hub is a stand-in on loopback."""

import hashlib
import json
import shutil
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from click.testing import CliRunner

from spinshelf_engine import ops
from spinshelf_engine.cli import spinshelf
from spinshelf_engine.domain.errors import Cancelled, ConsentError, InputError, ServiceError
from spinshelf_engine.domain.records import Role
from tests import lists
from tests.desktop import birds
from tests.store.libraries import agreeing

MAIN, CONVERTED = "a" * 40, "b" * 40


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        path, revisions = self.path.partition("?")[0], self.server.revisions
        commit = CONVERTED if "refs%2Fpr%2F7" in path or CONVERTED in path else MAIN
        if "/nobody/" in path:
            body = None
        elif path.endswith("/discussions"):
            offer = {"title": "Convert", "status": "open", "num": 7, "isPullRequest": True}
            offer |= {"repo": {"name": "a/b", "type": "model"}, "createdAt": "2024-01-01T00:00:00.000Z"}
            offers = [offer] if CONVERTED in revisions and "author=SFconvertbot" in self.path else []
            body = json.dumps({"count": len(offers), "start": 0, "discussions": offers}).encode()
        elif path.startswith("/api/models/"):
            files = [{"rfilename": name} for name in revisions[MAIN]]
            body = json.dumps({"id": "a/b", "sha": MAIN, "siblings": files}).encode()
        else:
            body = revisions[commit].get(path.rpartition("/")[2])
        self.send_response(404 if body is None else 200)
        self.send_header("Content-Length", str(len(body or b"")))
        self.send_header("ETag", hashlib.sha256(body or b"").hexdigest())
        self.send_header("X-Repo-Commit", commit)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body or b"")

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tiny_encoder, tmp_path, monkeypatch):
    from huggingface_hub import constants

    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    files = {file.name: file.read_bytes() for file in tiny_encoder.iterdir()}
    server.asked, server.revisions = [], {MAIN: files | {"pytorch_model.bin": b"pickle", "model.py": b"code"}}
    address = f"http://127.0.0.1:{server.server_port}"
    monkeypatch.setattr(constants, "ENDPOINT", address)
    monkeypatch.setattr(
        constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}"
    )
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.delenv("SPINSHELF_CAH_ENCODER", raising=False)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def profile(tmp_path):
    with ops.Profile() as profile:
        ops.linking.import_source(profile, birds.write_library(tmp_path))
        ops.linking.import_source(profile, birds.write_pool(tmp_path), role=Role.POOL)
        yield profile


@pytest.mark.parametrize("command", [["recommend", "--model", "cah"], ["encoder", "--yes"]])
def test_without_the_extra_one_line_says_how_to_install_it(profile, monkeypatch, command):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.setenv("SPINSHELF_CAH_ENCODER", "someone/small")
    done = CliRunner().invoke(spinshelf, command)
    assert (done.exit_code, len(done.stderr.splitlines())) == (1, 1)
    assert sys.executable in done.stderr
    assert '-m pip install -e ".[neural]"' in done.stderr
    with pytest.raises(InputError, match="pip install"):
        ops.settings.change_settings(profile, model="cah")
    assert lists.cards(profile)


def test_nothing_is_asked_of_the_hub_without_consent_or_once_the_encoder_is_on_disk(hub, profile):
    ops.encoder.set_encoder_consent(profile, True)
    CliRunner().invoke(spinshelf, ["encoder", "--withdraw"])
    with pytest.raises(ConsentError, match="scibert"):
        lists.find(profile, model="cah")
    assert ops.encoder.encoder_status(profile).needs_consent
    assert hub.asked == []

    ops.encoder.set_encoder_consent(profile, True)
    assert lists.cards(profile, model="cah")
    assert not [path for path in hub.asked if path.endswith((".bin", ".py"))]
    hub.asked.clear()
    ops.encoder.set_encoder_consent(profile, False)
    shutil.rmtree(next(profile.home.glob("cache/cah-*")))
    assert lists.cards(profile, model="cah")
    assert hub.asked == []


def test_yes_downloads_it_and_so_does_naming_one(hub, profile, monkeypatch):
    assert json.loads(CliRunner().invoke(spinshelf, ["encoder", "--yes", "--json"]).stdout)["on_disk"]
    monkeypatch.setenv("SPINSHELF_CAH_ENCODER", "someone/small")
    assert "someone/small" in ops.learning.train(profile, model="cah").note


def test_a_model_published_as_a_pickle_is_taken_from_the_hubs_conversion_or_refused(hub, profile):
    converted = dict(hub.revisions[MAIN])
    del hub.revisions[MAIN]["model.safetensors"]
    with pytest.raises(InputError, match="pickled weights are never loaded"):
        ops.encoder.download_encoder(agreeing(profile))
    hub.revisions[CONVERTED] = converted
    ops.encoder.download_encoder(agreeing(profile))
    assert lists.cards(profile, model="cah")


def test_a_cancelled_download_does_not_pass_for_a_whole_one(hub, profile):
    def cancel(stage, done, total):
        if hub.asked and hub.asked[-1].endswith("model.safetensors"):
            raise Cancelled

    with pytest.raises(Cancelled):
        ops.encoder.download_encoder(agreeing(profile), progress=cancel)
    assert not ops.encoder.encoder_status(profile).on_disk
    ops.encoder.download_encoder(agreeing(profile))
    assert ops.encoder.encoder_status(profile).on_disk


def test_a_wrong_name_or_folder_is_named_in_one_line(hub, profile, tiny_encoder, tmp_path, monkeypatch):
    broken = shutil.copytree(tiny_encoder, tmp_path / "broken")
    (broken / "model.safetensors").write_bytes(b"cut short")
    for name, kind in [
        (tmp_path / "absent", InputError),
        (broken, InputError),
        ("nobody/nothing", ServiceError),
    ]:
        assert hub.asked == []
        monkeypatch.setenv("SPINSHELF_CAH_ENCODER", str(name))
        with pytest.raises(kind) as raised:
            ops.learning.train(profile, model="cah")
        assert str(name) in str(raised.value)
        assert "\n" not in str(raised.value)


def test_the_download_needs_no_name_that_early_versions_of_the_hubs_client_lack(hub, profile, monkeypatch):
    from huggingface_hub import utils

    lazy = getattr(utils, "__getattr__", None)

    def without_httpx(name):
        if name == "httpx" or lazy is None:
            raise AttributeError(name)
        return lazy(name)

    monkeypatch.setattr(utils, "__getattr__", without_httpx, raising=False)
    ops.encoder.download_encoder(agreeing(profile))
    assert ops.encoder.encoder_status(profile).on_disk
