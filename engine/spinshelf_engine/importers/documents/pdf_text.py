"""The lines on a PDF's pages, with their size and place. Only a worker process loads the parser."""

import ctypes
import math
import re
import unicodedata
from collections.abc import Iterator
from typing import Any, NamedTuple

from spinshelf_engine.domain.text import tidy

_MOST_CHARACTERS = 40_000
_LONGEST_LINE = 1000
_LINE = re.compile(r"[^\r\n\ufffe\x02]+[\ufffe\x02]?")
"""PDFium puts one of these two characters in place of a hyphen and the line break after it."""
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_ACCENTS = dict(
    zip("´`¨ˆ˜ˇ˘˚¯˙˝", "\u0301\u0300\u0308\u0302\u0303\u030c\u0306\u030a\u0304\u0307\u030b", strict=True)
)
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
    """The text with a comma at each wide gap, as between authors who stand side by side."""


def lines_of(page: Any) -> list[Line]:
    text_page = _TextPage(page)
    _, bottom, _, top = page.get_bbox()
    lines: list[Line] = []
    above = top
    for start, whole in text_page.lines():
        printed = whole[:_LONGEST_LINE]
        words = [start + word.start() for word in re.finditer(r"\b\w", printed)] or [start]
        samples = [text_page.measure(words[len(words) * part // 3]) for part in range(3)]
        size, height, is_upright = (sorted(values)[1] for values in zip(*samples, strict=True))
        if not (text := _readable(printed)) or not math.isfinite(size + height):
            continue
        gap, depth = (above - height) / max(size, 1), (top - height) / max(top - bottom, 1)
        may_be_names = depth < 0.5 and len(re.findall(r"\b[a-z]{3}", text)) < 3
        cells = _readable(text_page.with_gaps(start, printed, size)) if may_be_names else text
        if (
            lines
            and is_upright
            and lines[-1].is_upright
            and abs(gap) < 0.6
            and _goes_on(lines[-1], text, size)
        ):
            # A raised footnote mark or a subscript makes PDFium break the line.
            last, space = lines.pop(), " " * text[0].isalpha()
            size = last.size if len(last.text) > 3 else round(size, 1)
            lines.append(
                last._replace(text=last.text + space + text, cells=f"{last.cells}, {cells}", size=size)
            )
            continue
        is_marginal = not 0.11 < depth < 0.9 or (len(lines) < 3 and depth < 0.2)
        lines.append(Line(text, round(size, 1), depth, gap, bool(is_upright), is_marginal, cells))
        above = height
    page.close()
    return lines


class _TextPage:
    def __init__(self, page: Any) -> None:
        import pypdfium2.raw

        self._pdfium, self._page = pypdfium2.raw, page.get_textpage()

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each with its place, which PDFium counts in UTF-16, where a rare character takes two."""
        whole = self._page.get_text_range(count=min(self._page.count_chars(), _MOST_CHARACTERS))
        places = _LINE.finditer(re.sub("[\U00010000-\U0010ffff]", "??", whole))
        return zip((place.start() for place in places), _LINE.findall(whole), strict=True)

    def measure(self, place: int) -> tuple[float, float, bool]:
        """A character's size, its height on the page, and whether it stands upright."""
        index = self._pdfium.FPDFText_GetCharIndexFromTextIndex(self._page, place)
        matrix, x, y = self._pdfium.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
        self._pdfium.FPDFText_GetMatrix(self._page, index, matrix)
        self._pdfium.FPDFText_GetCharOrigin(self._page, index, x, y)
        size = self._pdfium.FPDFText_GetFontSize(self._page, index) * math.hypot(matrix.c, matrix.d)
        return abs(size), y.value, abs(matrix.a) >= abs(matrix.b)

    def with_gaps(self, start: int, printed: str, size: float) -> str:
        """Small letters after a name, which point to an affiliation, count as gaps too."""

        def marked(found: re.Match[str]) -> str:
            place = start + found.start()
            if found[0].isalpha():
                return "," if self.measure(place)[0] < 0.85 * size else found[0]
            width = self._box(start + found.end()).left - self._box(place - 1).right
            return ", " if width > 0.9 * size else " "

        return re.sub(r"(?<=\S) +(?=\S)|[a-z](?![^\W\d])", marked, printed)

    def _box(self, place: int) -> Any:
        box, index = (
            self._pdfium.FS_RECTF(),
            self._pdfium.FPDFText_GetCharIndexFromTextIndex(self._page, place),
        )
        self._pdfium.FPDFText_GetLooseCharBox(self._page, index, box)
        return box


def _goes_on(last: Line, text: str, size: float) -> bool:
    return abs(last.size - size) < 0.5 or min(len(text), len(last.text)) <= 3


def _readable(text: str) -> str:
    text = _LIGATURE.sub(
        lambda found: unicodedata.normalize("NFKC", found[0]), re.sub("[\ufffe\x02]", "-", text)
    )
    return tidy(_LOOSE_ACCENT.sub(lambda found: found[2].replace("ı", "i") + _ACCENTS[found[1]], text))
