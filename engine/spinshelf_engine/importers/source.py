"""A file or pasted text as the formats see it: unpacked, decoded, and with "\\n" ending each line."""

import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import charset_normalizer

from spinshelf_engine.importers import limits
from spinshelf_engine.model.errors import InputError
from spinshelf_engine.model.progress import Progress
from spinshelf_engine.model.records import Problem, Record

Entry = Record | Problem
Bytes = io.BufferedReader | io.BytesIO

STAGE = "Reading"
_HEAD_BYTES = 2**19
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
        """The start of the text, right in its ASCII whatever the encoding: enough to tell the format."""
        ascii_like = self.head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")
        return _unix_lines(ascii_like.decode("latin-1"))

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
        return _unix_lines(str(self._decoded(data)).replace("\ufeff", "").replace("\0", ""))

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered lines, in bounded memory. Bytes that do not decode become surrogates."""
        # An even number of bytes that ends with a line splits no character, in UTF-8 or UTF-16.
        whole_lines = self.head[: self.head.rfind(b"\n") & ~1] if b"\n" in self.head else self.head
        encoding = self._decoded(self.head if len(self.head) < _HEAD_BYTES else whole_lines).encoding
        with (
            self._unpacked() as (file, stream),
            io.TextIOWrapper(stream, encoding, "surrogateescape") as text,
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

    def _decoded(self, data: bytes) -> charset_normalizer.CharsetMatch:
        matches = charset_normalizer.from_bytes(
            data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100, preemptive_behaviour=False
        )
        # Windows-1252 fits almost any bytes, and can score higher than UTF-8 that is valid and so is meant.
        best = min(matches, key=lambda match: match.encoding == "cp1252", default=None)
        if best is None:
            raise InputError(f"{self.name} is not in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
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


def _unix_lines(text: str) -> str:
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
