"""Files that are written whole or not at all."""

from pathlib import Path
from typing import TypeVar

import msgspec

from spinshelf_engine.domain.errors import ProfileError

T = TypeVar("T")


def write_whole(path: Path, data: bytes) -> None:
    target = path.resolve()
    partial = target.with_name(f".{target.name}.partial")
    try:
        partial.write_bytes(data)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def save(path: Path, value: object) -> None:
    write_whole(path, msgspec.json.encode(value))


def load(path: Path, kind: type[T], absent: T) -> T:
    try:
        return msgspec.json.decode(path.read_bytes(), type=kind)
    except FileNotFoundError:
        return absent
    except msgspec.DecodeError as error:
        raise ProfileError(f"{path} is damaged. Move it away, and export again.") from error
