"""The user's OpenAlex key. It lives in the environment or the system keyring, never in the profile.

A keyring may prompt, and its backends raise what they like. So it is opened only for a user who has put a key
there, which an empty file in their folder says.
"""

import os
import re
from contextlib import suppress
from pathlib import Path

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.online import KeyPlace

VARIABLE = "OPENALEX_API_KEY"
_ENTRY = ("Spinshelf", "OpenAlex")
_MARK = "key-is-in-keyring"
_last_read = ""


def find(home: Path | None = None, *, anyway: bool = False) -> tuple[KeyPlace, str]:
    """With no folder, the keyring stays shut, and only a key that this process has read from it is known."""
    global _last_read
    if key := os.environ.get(VARIABLE, "").strip():
        return KeyPlace.ENVIRONMENT, key
    if home:
        _last_read = ""
        if anyway or (home / _MARK).exists():
            with suppress(Exception):
                import keyring

                _last_read = keyring.get_password(*_ENTRY) or ""
        if _last_read and anyway:
            _mark(home)
    return (KeyPlace.KEYRING if _last_read else KeyPlace.NOWHERE), _last_read


def is_well_formed(key: str) -> bool:
    return bool(re.fullmatch(r"[!-~]+", key))


def save(home: Path, key: str) -> None:
    if not is_well_formed(key):
        raise InputError("That is not an OpenAlex key. Copy it from openalex.org/settings/api-key.")
    try:
        import keyring

        keyring.set_password(*_ENTRY, key)
    except Exception:
        raise InputError(f"The system keyring cannot be used. Put the key in {VARIABLE} instead.") from None
    _mark(home)


def forget(home: Path) -> None:
    (home / _MARK).unlink(missing_ok=True)
    with suppress(Exception):
        import keyring

        keyring.delete_password(*_ENTRY)


def _mark(home: Path) -> None:
    home.mkdir(parents=True, exist_ok=True, mode=0o700)
    (home / _MARK).touch()
