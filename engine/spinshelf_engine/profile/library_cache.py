"""A large library as it was last merged. Merging it anew is most of what a launch would wait for."""

import zlib
from contextlib import suppress
from pathlib import Path

import msgspec

from spinshelf_engine import __version__
from spinshelf_engine.domain.records import Paper

_WORTH_KEEPING = 1_000


def load(home: Path, version: str) -> tuple[int, dict[int, Paper]]:
    """With the revision at which it was kept. Empty if it is absent, damaged, or of another `version`."""
    with suppress(OSError, msgspec.DecodeError):
        check, data = msgspec.msgpack.decode(_file(home).read_bytes(), type=tuple[int, bytes])
        if check == _check(version, data):
            return msgspec.msgpack.decode(data, type=tuple[int, dict[int, Paper]])
    return -1, {}


def keep(home: Path, version: str, revision: int, library: dict[int, Paper]) -> None:
    with suppress(OSError):
        if len(library) < _WORTH_KEEPING:
            _file(home).unlink(missing_ok=True)
            return
        data = msgspec.msgpack.encode((revision, library))
        _file(home).parent.mkdir(exist_ok=True)
        _file(home).write_bytes(msgspec.msgpack.encode((_check(version, data), data)))


def _file(home: Path) -> Path:
    return home / "cache" / "library.msgpack"


def _check(version: str, data: bytes) -> int:
    return zlib.crc32(data, zlib.crc32(f"{__version__} {version}".encode()))
