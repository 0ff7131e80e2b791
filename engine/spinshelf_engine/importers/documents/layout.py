"""A whole PDF as rows and paragraphs, in reading order. Only a worker process loads the parser.

`pdf_text` measures a front page closely. This asks PDFium as little as it can, since it reads every page.
"""

import ctypes
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from statistics import median
from typing import Any, NamedTuple

from spinshelf_engine.domain.text import superscript
from spinshelf_engine.importers import limits
from spinshelf_engine.importers.documents.pdf_text import readable

LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")

_PIECE = re.compile(r"[^\s\ufffe\x02][^\r\n\ufffe\x02]{0,999}[\ufffe\x02]?")
"""PDFium puts one of these two characters in place of a hyphen and the line break after it."""
_NUMBER = re.compile(r"\d+")
_WORD = re.compile(r"\b[^\W\d]{3}")
_LOWER = re.compile("[a-z]{3}")
_UNKNOWN_SIZE = 10
"""The bitmap fonts of old TeX papers state none."""
_RAISED_BRACKETS = re.compile(r"\[[⁰¹²³⁴-⁹][⁰¹²³⁴-⁹,–− -]*\]")
_RARE = re.compile("[\U00010000-\U0010ffff]")
_FULL_STOP = re.compile(r"(?<!\bal)[.?!][”’\")]?[⁰¹²³⁴-⁹,–\d\[\] -]*$")


class Row(NamedTuple):
    text: str
    """With raised numbers as Unicode's, as in "moths.¹²"."""
    page: int
    left: float
    right: float
    height: float
    size: float


def rows_of(document: Any) -> list[Row]:
    """Without running heads, page numbers and line numbers."""
    pages = []
    for number in range(len(document))[-limits.PDF_PAGES :]:
        with closing(document[number]) as page, closing(page.get_textpage()) as text:
            pages.append(_without_line_numbers(list(_Page(text).rows(number + 1))))
    edges = [_at_the_edges(page) for page in pages]
    seen = Counter(shape for edge in edges for shape in set(edge.values()))
    rows = [
        row
        for page, edge in zip(pages, edges, strict=True)
        for row in page
        if row not in edge or seen[edge[row]] < max(2, min(len(pages) // 4, 4))
    ]
    return _with_whole_words(rows)


def blocks_of(rows: list[Row]) -> list[list[Row]]:
    """Rows of one size that stand one below the other, at their usual distance."""
    steps = defaultdict(list)
    for above, row in pairwise(rows):
        if above.size == row.size and 0 < above.height - row.height < 3 * row.size:
            steps[row.size].append(above.height - row.height)
    usual = {size: median(found) for size, found in steps.items()}
    blocks: list[list[Row]] = []
    for row in rows:
        last = blocks[-1][-1] if blocks else None
        step = 1.3 * usual.get(row.size, 1.2 * row.size)
        if last and last.page == row.page and is_same_size(last, row) and 0 < last.height - row.height < step:
            blocks[-1].append(row)
        else:
            blocks.append([row])
    return blocks


def paragraphs_of(rows: list[Row]) -> list[list[Row]]:
    """A sentence goes on in the next column or page, past any caption, table or footnote in between."""
    paragraphs: list[list[Row]] = []
    unfinished: list[list[Row]] = []
    for block in blocks_of(rows):
        margin = max(row.right for row in block)
        unfinished = [each for each in unfinished[-8:] if each[-1].page >= block[0].page - 3]
        begun = [each for each in unfinished if _goes_on(each, block, each is paragraphs[-1])]
        paragraph = max(reversed(begun), key=lambda each: min(len(each), 3), default=[])
        unfinished = [each for each in unfinished if each is not paragraph]
        for row, following in zip(block, [*block[1:], None], strict=True):
            if not paragraph:
                paragraphs.append(paragraph)
            paragraph.append(row)
            # A heading, or the end of a paragraph: the next word would have fitted.
            word = following.text.split()[0] if following else ""
            if word[:1].isupper() and row.right + (2 + 0.6 * len(word)) * row.size < margin:
                paragraph = []
        last = block[-1]
        if len(last.text) > 20 and last.right > margin - 8 * last.size and not _FULL_STOP.search(last.text):
            unfinished.append(paragraph)
    return paragraphs


def is_same_size(one: Row, other: Row) -> bool:
    return abs(one.size - other.size) < 0.04 * one.size


def _goes_on(paragraph: list[Row], block: list[Row], is_next: bool) -> bool:
    last, first = paragraph[-1], block[0]
    if not is_same_size(last, first):
        return False
    is_as_wide = abs(first.right - first.left - last.right + last.left) < 8 * last.size
    if first.text[0].islower():
        return is_as_wide or is_next or bool(_FULL_STOP.search(first.text))
    is_running = len(paragraph) > 1 and (len(block) > 1 or bool(_FULL_STOP.search(first.text)))
    return is_as_wide and is_running and (first.page > last.page or first.height > last.height)


def _with_whole_words(rows: list[Row]) -> list[Row]:
    """A word that the margin broke is spelled as it is elsewhere in the paper, with or without its hyphen."""
    words = {word.strip(".,;:()") for word in set(" ".join([row.text for row in rows]).lower().split())}
    for place in [place for place, row in enumerate(rows[:-1]) if row.text[-1] == "-"]:
        row, below = rows[place : place + 2]
        start, (end, _, rest) = row.text.rpartition(" ")[2][:-1], below.text.partition(" ")
        known = [each for each in ("", "-") if f"{start}{each}{end}".lower().strip(".,;:()") in words]
        if known and rest and start[-1:].isalpha() and row.page == below.page:
            rows[place : place + 2] = (
                row._replace(text=row.text[:-1] + known[0] + end),
                below._replace(text=rest),
            )
    return rows


def _at_the_edges(page: list[Row]) -> dict[Row, tuple[str, int]]:
    """The highest and lowest rows, each with what a running head keeps from page to page."""
    ordered = sorted(page, key=lambda row: row.height)
    return {
        row: (re.sub(r"[\d ]+", "", row.text), round(row.height / 6)) for row in ordered[:5] + ordered[-5:]
    }


def _without_line_numbers(page: list[Row]) -> list[Row]:
    for side in (0, -1):
        words = [row.text.split()[side] for row in page]
        numbers = [int(word) for word in words if word.isascii() and word.isdigit()]
        if sum(b == a + 1 for a, b in pairwise(numbers)) > max(8, 0.7 * len(page)):
            pattern = r"^\d+\b ?" if side == 0 else r" ?\b\d+$"
            return [row._replace(text=text) for row in page if (text := re.sub(pattern, "", row.text))]
    return page


class _Piece(NamedTuple):
    text: str
    start: int
    left: float
    right: float
    height: float
    size: float


def _is_beside(last: _Piece, piece: _Piece) -> bool:
    size = max(last.size, piece.size)
    return piece.left > last.right - size and abs(piece.height - last.height) < 0.7 * size


class _Page:
    def __init__(self, text_page: Any) -> None:
        import pypdfium2.raw

        self._pdfium, self._handle = pypdfium2.raw, text_page.raw
        self._text = text_page.get_text_range(count=min(text_page.count_chars(), limits.PAGE_CHARACTERS))
        self._matrix, self._x, self._y = pypdfium2.raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()

    def rows(self, page: int) -> Iterator[Row]:
        for pieces in self._lines():
            main = max(pieces, key=lambda piece: len(piece.text))
            text = ""
            for piece in pieces:
                is_apart = text and piece.text[0] not in ".,;:)]" and piece.size > 0.85 * main.size
                text += " " * bool(is_apart) + self._with_raised_numbers(piece, main)
            if text := _RAISED_BRACKETS.sub(lambda found: found[0].translate(LOWERED), readable(text)):
                yield Row(text, page, pieces[0].left, pieces[-1].right, main.height, main.size)

    def _lines(self) -> Iterator[list[_Piece]]:
        """PDFium often breaks a line at a raised or lowered character."""
        line: list[_Piece] = []
        for piece in self._pieces():
            if line and not _is_beside(line[-1], piece):
                yield line
                line = []
            line.append(piece)
        if line:
            yield line

    def _pieces(self) -> Iterator[_Piece]:
        # PDFium counts places in UTF-16, where a rare character takes two.
        places = _PIECE.finditer(_RARE.sub("??", self._text))
        for place, text in zip(places, _PIECE.findall(self._text), strict=False):
            yield from self._placed(text.rstrip(" "), place.start())

    def _placed(self, text: str, start: int) -> Iterator[_Piece]:
        # Small capitals are capitals in a smaller size than the line's.
        word = _LOWER.search(text, len(text) // 2) or _LOWER.search(text)
        index = self._measure(start + (word.start() if word else 0))
        height, matrix = self._y.value, self._matrix
        self._pdfium.FPDFText_GetMatrix(self._handle, index, matrix)
        size = abs(self._pdfium.FPDFText_GetFontSize(self._handle, index) * matrix.d)
        size = round(size, 1) if size > 2 else _UNKNOWN_SIZE
        right, last_height = self._origin(start + len(text.rstrip("\ufffe\x02")) - 1)
        left, first_height = self._origin(start)
        if abs(matrix.a) <= abs(matrix.b) or not math.isfinite(size + height + left + right):
            return
        if first_height - last_height > 0.5 * size:
            # PDFium misses the end of a line next to a raised or large sign.
            words = [word.start() for word in re.finditer(r"(?<![^ ])[^ ]", text)]
            lefts = [self._origin(start + place)[0] for place in words]
            breaks = [place for place, (a, b) in zip(words[1:], pairwise(lefts), strict=True) if b < a - size]
            if breaks:
                for first, last in pairwise([0, *breaks, len(text)]):
                    yield from self._placed(text[first:last].rstrip(" "), start + first)
                return
        yield _Piece(text, start, left, right, height, size)

    def _origin(self, place: int) -> tuple[float, float]:
        self._measure(place)
        return self._x.value, self._y.value

    def _with_raised_numbers(self, piece: _Piece, main: _Piece) -> str:
        def printed(number: re.Match[str]) -> str:
            if len(number[0]) > 3:
                return number[0]
            self._measure(piece.start + number.start())
            return superscript(number[0]) if self._y.value - main.height > 0.15 * main.size else number[0]

        return _NUMBER.sub(printed, piece.text) if _WORD.search(main.text) else piece.text

    def _measure(self, place: int) -> int:
        """Puts a character's origin into `_x` and `_y`, and returns PDFium's number for it."""
        index: int = self._pdfium.FPDFText_GetCharIndexFromTextIndex(self._handle, place)
        self._pdfium.FPDFText_GetCharOrigin(self._handle, index, self._x, self._y)
        return index
