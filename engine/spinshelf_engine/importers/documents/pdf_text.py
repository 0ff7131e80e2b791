"""The lines on a PDF's pages, with their size and place. Only a worker process loads the parser."""

import ctypes
import math
import re
import unicodedata
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.text import tidy
from spinshelf_engine.importers import limits

_MOST_CHARACTERS = 40_000
_LONGEST_LINE = 1000
_MOST_PIECES = 100
_LINE = re.compile(r"[^\r\n\ufffe\x02]+[\ufffe\x02]?")
"""PDFium puts one of these two characters in place of a hyphen and the line break after it."""
_WORD = re.compile(r"[^\W\d_]{2,}")
_PLAIN = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_PLAIN |= dict.fromkeys(map(ord, "\ufffe\x02‐‑"), "-")
_ACCENTS = {sign: unicodedata.normalize("NFKD", sign)[-1] for sign in "´¨˜˘˚¯˙˝¸˛"}
_ACCENTS |= {"`": "\u0300", "ˆ": "\u0302", "ˇ": "\u030c"}
_LOOSE_ACCENT = re.compile(f"([{''.join(_ACCENTS)}])([A-Za-zı])")


class Line(NamedTuple):
    text: str
    size: float
    depth: float
    """How far down the page it stands, from 0 to 1."""
    gap: float
    """From the line before, in its own size; negative if that stands lower, as at the top of a column."""
    is_upright: bool
    is_marginal: bool
    """It belongs to the page's head or foot."""
    cells: str
    """The text with "|" at each wide gap and "*" for each footnote mark, where it may be a list of names."""


class _Piece(NamedTuple):
    """What PDFium takes for a line. A raised footnote mark or a subscript makes it start another."""

    start: int
    text: str
    size: float
    height: float
    is_upright: bool


@contextmanager
def opened(path: Path) -> Iterator[Any]:
    import pypdfium2

    try:
        if path.stat().st_size > limits.PDF_BYTES:
            raise InputError(f"It is larger than the limit of {limits.PDF_BYTES // 2**20:,} MB.")
        with closing(pypdfium2.PdfDocument(path)) as document:
            yield document
    except pypdfium2.PdfiumError as error:
        if re.search("password|security", str(error)):
            raise InputError("It is locked with a password. Save a copy without one.") from error
        raise InputError("It is damaged, or no PDF. Download it again.") from error


def lines_of(page: Any, *, with_cells: bool = False) -> list[Line]:
    text_page = _TextPage(page)
    _, bottom, _, top = page.get_bbox()
    rows: list[list[_Piece]] = []
    for piece in text_page.pieces():
        if rows and len(rows[-1]) < _MOST_PIECES and _goes_on(_longest(rows[-1]), piece):
            rows[-1].append(piece)
        else:
            rows.append([piece])
    lines: list[Line] = []
    above = top
    for row in rows:
        _, _, size, height, is_upright = _longest(row)
        gap, depth = (above - height) / max(size, 1), (top - height) / max(top - bottom, 1)
        text = cells = "".join(" " * piece.text[0].isalpha() + piece.text for piece in row)
        may_be_names = with_cells and depth < 0.65 and len(re.findall(r"\b[a-z]{4}", text)) < 5
        if is_upright and (may_be_names or not _ACCENTS.keys().isdisjoint(text)):
            text, cells = text_page.spelled(row, size)
        if text := readable(text):
            is_marginal = not 0.11 < depth < 0.9 or (len(lines) < 3 and depth < 0.2)
            cells = readable(cells) if may_be_names else text
            lines.append(Line(text, round(size, 1), depth, gap, is_upright, is_marginal, cells))
            above = height
    page.close()
    return lines


def readable(text: str) -> str:
    """Without their places, an accent is taken to belong to the letter after it."""
    text = _LOOSE_ACCENT.sub(lambda found: found[2].replace("ı", "i") + _ACCENTS[found[1]], text)
    return tidy(text.translate(_PLAIN))


def _longest(row: list[_Piece]) -> _Piece:
    return row[0] if len(row) == 1 else max(row, key=lambda piece: sum(map(str.isalpha, piece.text)))


def _goes_on(last: _Piece, piece: _Piece) -> bool:
    is_level = abs(last.height - piece.height) < 0.6 * max(last.size, piece.size)
    is_alike = abs(last.size - piece.size) < 0.5 or not (_WORD.search(last.text) and _WORD.search(piece.text))
    return last.is_upright and piece.is_upright and is_level and is_alike


class _TextPage:
    def __init__(self, page: Any) -> None:
        import pypdfium2.raw

        self._pdfium, self._page = pypdfium2.raw, page.get_textpage()

    def pieces(self) -> Iterator[_Piece]:
        whole = self._page.get_text_range(count=min(self._page.count_chars(), _MOST_CHARACTERS))
        # PDFium counts places in UTF-16, where a rare character takes two.
        places = _LINE.finditer(re.sub("[\U00010000-\U0010ffff]", "??", whole))
        for place, printed in zip(places, _LINE.findall(whole), strict=True):
            start, text = place.start(), printed[:_LONGEST_LINE]
            if not text.strip():
                continue
            words = [word.start() for word in _WORD.finditer(text)] or [len(text) - len(text.lstrip())]
            samples = [self._measure(start + words[len(words) * part // 3]) for part in range(3)]
            size, height, is_upright = (sorted(values)[1] for values in zip(*samples, strict=True))
            if size < 1:
                # TeX's old bitmap fonts state no size. Their tall letters reach two thirds of it.
                signs = (self._index(start + sign.start()) for sign in re.finditer(r"\S", text))
                size = 1.5 * (max(self._page.get_charbox(sign)[3] for sign in signs) - height)
            if math.isfinite(size + height):
                yield _Piece(start, text, size, height, bool(is_upright))

    def spelled(self, row: list[_Piece], size: float) -> tuple[str, str]:
        """A line's text and cells, from where each character stands. That is slow, so few lines get it."""
        printed = {
            piece.start + len(piece.text[:at].encode("utf-16-le", "replace")) // 2: sign
            for piece in row
            for at, sign in enumerate(piece.text)
        }
        sizes = {place: self._measure(place)[0] for place, sign in printed.items() if not sign.isspace()}
        usual = min(size, max(sizes.values()))
        # Typesetters hide labels in type too small to see.
        boxes = {place: self._box(place) for place in sizes if sizes[place] >= 0.2 * usual}
        signs = {place: printed[place] for place in boxes if printed[place] not in _ACCENTS}
        # An accent may be drawn before its letter, after it, or at the end of the line.
        for accent in sorted(boxes.keys() - signs.keys()):
            middle = (boxes[accent].left + boxes[accent].right) / 2
            for place in [place for place in signs if boxes[place].left < middle < boxes[place].right][:1]:
                signs[place] = signs[place].replace("ı", "i") + _ACCENTS[printed[accent]]
        spaces = {}
        for last, place in pairwise(signs):
            width = abs(boxes[place].left - boxes[last].right)
            is_stated = place == last + 2 and printed.get(last + 1) == " "
            is_likely = place > last + 1 or (signs[place].isupper() and not signs[last].isupper())
            if is_stated or (is_likely and width > 0.07 * size):
                spaces[place] = width
        wide = 1.8 * max(0.3 * size, min((each for each in spaces.values() if each > 0.15 * size), default=0))
        text = cells = letter = ""
        for place, sign in signs.items():
            is_small_capital = sign.isupper() and not letter.islower()
            is_mark = not is_small_capital and sizes[place] < 0.86 * usual
            letter = letter if is_mark else sign
            text += " " * (place in spaces) + sign
            cells += " | " if spaces.get(place, 0) > wide else " " * (place in spaces)
            cells += "*" if is_mark else sign
        return text, cells

    def _measure(self, place: int) -> tuple[float, float, bool]:
        """A character's size, its height on the page, and whether it stands upright."""
        index = self._index(place)
        matrix, x, y = self._pdfium.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
        self._pdfium.FPDFText_GetMatrix(self._page, index, matrix)
        self._pdfium.FPDFText_GetCharOrigin(self._page, index, x, y)
        size = self._pdfium.FPDFText_GetFontSize(self._page, index) * math.hypot(matrix.c, matrix.d)
        return abs(size), y.value, abs(matrix.a) >= abs(matrix.b)

    def _box(self, place: int) -> Any:
        box = self._pdfium.FS_RECTF()
        self._pdfium.FPDFText_GetLooseCharBox(self._page, self._index(place), box)
        return box

    def _index(self, place: int) -> int:
        return int(self._pdfium.FPDFText_GetCharIndexFromTextIndex(self._page, place))
