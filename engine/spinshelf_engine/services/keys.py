"""The user's OpenAlex key. It lives in the environment or the system keyring, never in the profile."""

import os
import re
from contextlib import suppress

import keyring
from keyring.errors import KeyringError

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.online import KeyPlace

VARIABLE = "OPENALEX_API_KEY"
_ENTRY = ("Spinshelf", "OpenAlex")


def find() -> tuple[KeyPlace, str]:
    if key := os.environ.get(VARIABLE, "").strip():
        return KeyPlace.ENVIRONMENT, key
    with suppress(KeyringError):
        if stored := keyring.get_password(*_ENTRY):
            return KeyPlace.KEYRING, stored
    return KeyPlace.NOWHERE, ""


def is_well_formed(key: str) -> bool:
    return bool(re.fullmatch(r"[!-~]+", key))


def save(key: str) -> None:
    if not is_well_formed(key):
        raise InputError("That is not an OpenAlex key. Copy it from openalex.org/settings/api-key.")
    try:
        keyring.set_password(*_ENTRY, key)
    except KeyringError:
        raise InputError(f"The system keyring cannot be used. Put the key in {VARIABLE} instead.") from None


def forget() -> None:
    with suppress(KeyringError):
        keyring.delete_password(*_ENTRY)
