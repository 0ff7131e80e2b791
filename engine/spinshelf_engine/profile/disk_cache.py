"""Values that a launch would otherwise wait for, in the profile's cache folder. They can be deleted at any time."""

import zlib
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from spinshelf_engine import __version__

T = TypeVar("T")


def load(home: Path, name: str, version: object, kind: type[T]) -> T | None:
    """None if it is absent, damaged, or of another version."""
    with suppress(OSError, msgspec.DecodeError):
        check, data = msgspec.msgpack.decode(_file(home, name).read_bytes(), type=tuple[int, bytes])
        if check == _check(version, data):
            return msgspec.msgpack.decode(data, type=kind)
    return None


def keep(home: Path, name: str, version: object, value: object) -> None:
    data = msgspec.msgpack.encode(value)
    with suppress(OSError):
        _file(home, name).parent.mkdir(exist_ok=True)
        _file(home, name).write_bytes(msgspec.msgpack.encode((_check(version, data), data)))


def _file(home: Path, name: str) -> Path:
    return home / "cache" / f"{name}.msgpack"


def _check(version: object, data: bytes) -> int:
    return zlib.crc32(data, zlib.crc32(msgspec.msgpack.encode((__version__, version))))
