"""An unexpected error."""

import keyring
import pytest

from spinshelf_engine import ops
from spinshelf_engine.services import keys
from tests.store.libraries import assert_refused, run

KEY = "k3y-of-the-user"


def fail_with(monkeypatch, message):
    def library(profile):
        try:
            raise OSError(message)
        except OSError as error:
            raise ValueError(f"Invalid header value {message.encode()!r}") from error

    monkeypatch.setattr(ops.papers, "library", library)


@pytest.mark.parametrize("place", ["environment", "keyring", "header", "address"])
def test_a_bug_is_one_line_and_its_log_holds_no_key(home, monkeypatch, place):
    monkeypatch.setenv("OPENALEX_API_KEY", KEY if place == "environment" else "")
    monkeypatch.setattr(keyring, "get_password", lambda *_: KEY if place == "keyring" else None)
    keys.find(home, anyway=True)
    fail_with(monkeypatch, {"header": f"Bearer {KEY}", "address": f"/works?api_key={KEY}"}.get(place, KEY))
    result = run("list")
    assert_refused(result, "errors.log")
    log = (home / "errors.log").read_text(encoding="utf-8")
    assert "ValueError: Invalid header value" in log
    assert "in library" in log
    assert KEY not in log + result.stderr


def test_a_bug_is_one_line_even_if_no_log_can_be_written(home, monkeypatch):
    (home / "errors.log").mkdir(parents=True)
    fail_with(monkeypatch, "anything")
    assert_refused(run("list"), "log could not be written")
