"""A file or pasted text as the formats see it: unpacked, decoded, and with "\\n" ending each line."""

import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import charset_normalizer

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.progress import Progress
from spinshelf_engine.domain.records import Problem, Record
from spinshelf_engine.importers import limits

Entry = Record | Problem
Bytes = io.BufferedReader | io.BytesIO

STAGE = "Reading"
_HEAD_BYTES = 2**19
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_GZIP = b"\x1f\x8b"
_LINES_PER_REPORT = 1000


class CutShort(Exception):
    """A gzip file stops, or is damaged, before its end."""


class Source:
    def __init__(self, name: str, opener: Callable[[], Bytes], size: int, progress: Progress) -> None:
        self.name = name
        self.progress = progress
        self._opener = opener
        self._size = size
        self.head = self._read_head()
        """The first bytes, unpacked."""

    def opening(self) -> str:
        """The start of the text: enough to tell the format."""
        return _regular(str(self._sample))

    def text(self) -> str:
        data = b""
        if self._size <= limits.FILE_BYTES:
            try:
                with self._unpacked() as (_, stream):
                    data = stream.read(limits.FILE_BYTES + 1)
            except CutShort as error:
                raise InputError(
                    f"{self.name} is a damaged or unfinished gzip file. Copy it again."
                ) from error
        if max(self._size, len(data)) > limits.FILE_BYTES:
            raise InputError(
                f"{self.name} is larger than the limit of {limits.FILE_BYTES // 2**20} MB. "
                "Split it, or use the pool file format, which may be any size."
            )
        return _regular(str(self._decoded(data)))

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered lines, in bounded memory. Bytes that do not decode become surrogates."""
        with (
            self._unpacked() as (file, stream),
            io.TextIOWrapper(stream, self._sample.encoding, "surrogateescape") as text,
        ):
            number = 0
            while line := text.readline(limits.LINE_CHARACTERS):
                number += 1
                if len(line) == limits.LINE_CHARACTERS or number > limits.LINES:
                    raise InputError(
                        f"{self.name} passes the limits at line {number}: {limits.LINES:,} lines, each of "
                        f"{limits.LINE_CHARACTERS // 2**20} MB. Split it, with one paper a line."
                    )
                if number % _LINES_PER_REPORT == 0:
                    self.progress(STAGE, file.tell(), self._size)
                yield number, line.lstrip("\ufeff")

    @cached_property
    def _sample(self) -> charset_normalizer.CharsetMatch:
        if len(self.head) < _HEAD_BYTES:
            return self._decoded(self.head)
        # A cut before two ASCII bytes, at an even place, splits no character in UTF-8 or UTF-16.
        cuts = (cut for cut in range(_HEAD_BYTES - 2, 0, -2) if self.head[cut : cut + 2].isascii())
        return self._decoded(self.head[: next(cuts, _HEAD_BYTES)])

    def _decoded(self, data: bytes) -> charset_normalizer.CharsetMatch:
        # With one byte to score, validity alone decides. By its looks, UTF-8 can lose to Windows-1252.
        best = charset_normalizer.from_bytes(
            data, steps=1, chunk_size=1, threshold=100, cp_isolation=_ENCODINGS, preemptive_behaviour=False
        ).best()
        if best is None:
            raise InputError(
                f"{self.name} is no text in UTF-8, UTF-16 or Windows-1252. "
                "Save it as UTF-8, or choose another file."
            )
        return best

    def _read_head(self) -> bytes:
        head = b""
        try:
            with self._unpacked() as (_, stream):
                while more := stream.read1(_HEAD_BYTES - len(head)):
                    head += more
        except CutShort as error:
            if not head:
                raise InputError(
                    f"{self.name} is a damaged or unfinished gzip file. Copy it again."
                ) from error
        return head

    @contextmanager
    def _unpacked(self) -> Iterator[tuple[Bytes, Bytes | gzip.GzipFile]]:
        try:
            with self._opener() as file:
                packed = file.read(len(_GZIP)) == _GZIP
                file.seek(0)
                yield file, gzip.GzipFile(fileobj=file) if packed else file
        except (EOFError, zlib.error, gzip.BadGzipFile, UnicodeError) as error:
            raise CutShort from error
        except OSError as error:
            raise InputError(f"{self.name} cannot be read: {error.strerror}.") from error


def open_source(path: Path, progress: Progress) -> Source:
    try:
        size = path.stat().st_size
    except (OSError, ValueError) as error:
        raise InputError(f"{path} does not exist, or cannot be reached. Check the path.") from error
    if not path.is_file():
        raise InputError(f"{path} is {'a folder' if path.is_dir() else 'no ordinary file'}. Choose a file.")
    return Source(path.name, lambda: path.open("rb"), size, progress)


@dataclass(frozen=True)
class Format:
    name: str
    sign: re.Pattern[str]
    """What gives the format away. The format whose sign comes first in a file reads it."""
    read: Callable[[Source], Iterator[Entry]]


class LineCounter:
    """Line numbers for positions in one text, asked in rising order."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._position = 0
        self._line = 1

    def at(self, position: int) -> int:
        self._line += self._text.count("\n", self._position, position)
        self._position = position
        return self._line


def _regular(text: str) -> str:
    text = text.replace("\ufeff", "").replace("\0", "")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
