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

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.progress import Progress
from spinshelf_engine.domain.records import Problem, Record
from spinshelf_engine.importers import limits

Entry = Record | Problem
Bytes = io.BufferedReader | io.BytesIO

STAGE = "Reading"
MOST_LINES = 10_000_000
"""In a file that is read whole."""
_HEAD_BYTES = 2**19
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "mac-roman", "koi8-r"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp874"),
    *("gb18030", "big5hkscs", "cp932", "euc_jis_2004", "cp949"),
)
"""What programs save today. Among all that chardet knows, a few accents fit an obsolete one as well."""
_GZIP = b"\x1f\x8b"
_LINES_PER_REPORT = 1000


class CutShort(Exception):
    """A gzip file stops, or is damaged, before its end."""


class InputFile:
    def __init__(
        self, name: str, opener: Callable[[], Bytes], size: int, progress: Progress, path: Path | None = None
    ) -> None:
        self.name = name
        self.path = path
        self.progress = progress
        self._opener = opener
        self._size = size
        self.head = self._read_head()
        """The first bytes, unpacked."""
        self.warnings: list[str] = []
        """What the user should know about the file as a whole."""

    def opening(self) -> str:
        """The start of the text: enough to tell the format."""
        return _regular(self.head.decode(self._head_encoding, "replace"))

    def text(self) -> str:
        data = self._data()
        encoding = self._head_encoding if len(data) < _HEAD_BYTES else self._encoding(data, len(data))
        try:
            text = _regular(data.decode(encoding))
        except UnicodeError as error:
            raise self._mixed(data) from error
        self._warn_of(encoding)
        if text.count("\n") > MOST_LINES:
            raise InputError(f"{self.name} passes the limit of {MOST_LINES:,} lines. Split it.")
        return text

    def _data(self) -> bytes:
        data = io.BytesIO()
        if self._size <= limits.FILE_BYTES:
            try:
                with self._unpacked() as (_, stream):
                    # One read up to the limit would make Windows commit that much memory for any file.
                    while data.tell() <= limits.FILE_BYTES and (more := stream.read(_HEAD_BYTES)):
                        data.write(more)
            except CutShort as error:
                raise self._damaged() from error
        if max(self._size, data.tell()) > limits.FILE_BYTES:
            raise InputError(
                f"{self.name} is larger than the limit of {limits.FILE_BYTES // 2**20} MB. "
                "Split it, or use the pool file format, which may be any size."
            )
        return data.getvalue()

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered lines, in bounded memory. Bytes that do not decode become surrogates."""
        self._warn_of(self._head_encoding)
        with (
            self._unpacked() as (file, stream),
            io.TextIOWrapper(stream, self._head_encoding, "surrogateescape") as text,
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
    def _head_encoding(self) -> str:
        # Given more than it examines, chardet allows for a character that the end cuts in two.
        return self._encoding(self.head, _HEAD_BYTES - 1)

    def _encoding(self, data: bytes, examined: int) -> str:
        import chardet

        found = chardet.detect(data, max_bytes=examined, include_encodings=_ENCODINGS, compat_names=False)
        # What starts as ASCII, with or without control characters, may go on as UTF-8.
        encoding = (found["encoding"] or "ascii").replace("ascii", "utf-8")
        if not encoding.startswith("utf") and _is_mostly_utf8(data, encoding):
            raise self._mixed(data)
        return encoding

    def _warn_of(self, encoding: str) -> None:
        """Only Unicode tells its own encoding. The same bytes are other letters in each of the older ones."""
        warning = (
            f"{self.name} is not Unicode, so its text encoding was assumed to be {encoding}. "
            "If any letters look wrong, save or export it as UTF-8, and it is read again."
        )
        if not encoding.startswith("utf") and warning not in self.warnings:
            self.warnings.append(warning)

    def _damaged(self) -> InputError:
        return InputError(f"{self.name} is a damaged or unfinished gzip file. Copy it again.")

    def _mixed(self, data: bytes) -> InputError:
        text = data.decode("utf-8", "surrogateescape")
        stray = re.search("[\udc80-\udcff]|$", text)
        line = text.count("\n", 0, stray.start() if stray else 0) + 1
        return InputError(
            f"{self.name} is not in one text encoding throughout: line {line} has a byte that is not UTF-8. "
            "Retype that character in a text editor and save the file as UTF-8, or export it again."
        )

    def _read_head(self) -> bytes:
        head = b""
        try:
            with self._unpacked() as (_, stream):
                while more := stream.read1(_HEAD_BYTES - len(head)):
                    head += more
        except CutShort as error:
            if not head:
                raise self._damaged() from error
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


def open_source(path: Path, progress: Progress) -> InputFile:
    try:
        size = path.stat().st_size
    except (OSError, ValueError) as error:
        raise InputError(f"{path} does not exist, or cannot be reached. Check the path.") from error
    if not path.is_file():
        raise InputError(f"{path} is {'a folder' if path.is_dir() else 'no ordinary file'}. Choose a file.")
    return InputFile(path.name, lambda: path.open("rb"), size, progress, path)


@dataclass(frozen=True)
class Format:
    name: str
    sign: re.Pattern[str] | Callable[[str], re.Match[str] | None]
    """What gives the format away. The format whose sign comes first in a file reads it."""
    read: Callable[[InputFile], Iterator[Entry]]

    def found_in(self, opening: str) -> re.Match[str] | None:
        return self.sign(opening) if callable(self.sign) else self.sign.search(opening)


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


def _is_mostly_utf8(data: bytes, legacy: str) -> bool:
    """After one stray byte chardet names a legacy encoding, which would garble every accent in the file."""
    as_utf8 = data.decode("utf-8", "replace")
    strays = as_utf8.count("\ufffd")
    sound = len(as_utf8) - len(as_utf8.encode("ascii", "ignore")) - strays
    # Chinese, Japanese and Korean make sound UTF-8 by chance about as often as not.
    return sound >= strays * (4 if len(data.decode(legacy, "replace")) < len(data) else 0.25) > 0


def _regular(text: str) -> str:
    text = text.replace("\ufeff", "").replace("\0", "")
    # Output saved from a terminal has colour codes.
    text = re.sub(r"\x1b\[[\d;]*+m", "", text)
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
