"""The log of errors that nobody expected."""

import platform
import re
import traceback
from pathlib import Path

from spinshelf_engine import __version__
from spinshelf_engine.services import keys
from spinshelf_engine.store import database

_LABELLED_KEY = re.compile(r"(Bearer |api_key=)[^\s&'\"]+")


def write(home: Path, error: BaseException) -> Path:
    """Appends an unexpected error's traceback to the profile's log, without any variable's value or key."""
    home.mkdir(parents=True, exist_ok=True, mode=0o700)
    log = home / "errors.log"
    heading = f"{database.now()} Spinshelf {__version__}, {platform.platform()}"
    with log.open("a", encoding="utf-8", errors="backslashreplace") as file:
        file.write(f"{heading}\n{_without_keys(''.join(traceback.format_exception(error)))}\n")
    return log


def _without_keys(text: str) -> str:
    """An error's message may quote a header or an address."""
    if key := keys.find()[1]:
        text = text.replace(key, "[key]").replace(repr(key)[1:-1], "[key]")
    return _LABELLED_KEY.sub(r"\1[key]", text)
