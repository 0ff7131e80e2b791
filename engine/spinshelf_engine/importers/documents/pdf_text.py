"""The lines on a PDF's pages, with their size and place. Only a worker process loads the parser."""

import ctypes
import math
import re
import unicodedata
from statistics import median
from typing import Any, NamedTuple

from spinshelf_engine.domain.text import tidy

_MOST_CHARACTERS = 40_000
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
    is_upright: bool = True


def lines_of(page: Any) -> list[Line]:
    import pypdfium2.raw as pdfium

    text_page, matrix = page.get_textpage(), pdfium.FS_MATRIX()
    x, y = ctypes.c_double(), ctypes.c_double()
    _, bottom, _, top = page.get_bbox()

    def measure(index: int) -> tuple[float, float, bool]:
        index = pdfium.FPDFText_GetCharIndexFromTextIndex(text_page, index)
        pdfium.FPDFText_GetMatrix(text_page, index, matrix)
        pdfium.FPDFText_GetCharOrigin(text_page, index, x, y)
        size = pdfium.FPDFText_GetFontSize(text_page, index) * math.hypot(matrix.c, matrix.d)
        return abs(size), y.value, abs(matrix.a) >= abs(matrix.b)

    lines: list[Line] = []
    above = top
    whole = text_page.get_text_range(count=min(text_page.count_chars(), _MOST_CHARACTERS))
    # PDFium counts in UTF-16, where a rare character takes two places.
    counted = re.sub("[\U00010000-\U0010ffff]", "??", whole)
    for found, printed in zip(_LINE.finditer(counted), _LINE.findall(whole), strict=True):
        marks = [mark.start() for mark in re.finditer(r"\b\w", found[0])] or [0]
        samples = [measure(found.start() + marks[len(marks) * part // 3]) for part in range(3)]
        size, height, is_upright = sorted(samples)[1][0], median(each[1] for each in samples), samples[1][2]
        if not (text := _readable(printed)) or not math.isfinite(size + height):
            continue
        gap = (above - height) / max(size, 1)
        if (
            lines
            and is_upright
            and lines[-1].is_upright
            and abs(gap) < 0.6
            and _goes_on(lines[-1], text, size)
        ):
            # A raised footnote mark or a subscript makes PDFium break the line.
            last = lines.pop()
            lines.append(
                last._replace(
                    text=f"{last.text}{' ' * text[0].isalpha()}{text}",
                    size=last.size if len(last.text) > 3 else size,
                )
            )
            continue
        lines.append(Line(text, round(size, 1), (top - height) / max(top - bottom, 1), gap, is_upright))
        above = height
    page.close()
    return lines


def _goes_on(last: Line, text: str, size: float) -> bool:
    return abs(last.size - size) < 0.5 or min(len(text), len(last.text)) <= 3


def _readable(text: str) -> str:
    text = _LIGATURE.sub(
        lambda found: unicodedata.normalize("NFKC", found[0]), re.sub("[\ufffe\x02]", "-", text)
    )
    return tidy(_LOOSE_ACCENT.sub(lambda found: found[2].replace("ı", "i") + _ACCENTS[found[1]], text))
