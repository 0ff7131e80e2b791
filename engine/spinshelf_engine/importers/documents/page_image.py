"""One page of a PDF as a picture, with the place of a passage on it. It runs in a worker process."""

from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.full_texts import PageImage, Passage
from spinshelf_engine.domain.text import fold
from spinshelf_engine.importers import limits
from spinshelf_engine.importers.documents.pdf_text import opened

_LONGEST_SIDE = 2400
_SHORTEST_RUN = 12


def render(passage: Passage, path: Path) -> PageImage:
    with opened(path) as document:
        if passage.page > len(document):
            raise InputError(f"It no longer has a page {passage.page}.")
        page = document[passage.page - 1]
        bitmap = page.render(_LONGEST_SIDE / max(page.get_size()), rev_byteorder=True, prefer_bgrx=True)
        to_pixels = bitmap.get_posconv(page).to_bitmap
        marks = []
        for left, bottom, right, top in _lines(page.get_textpage(), passage.text):
            xs, ys = zip(to_pixels(left, top), to_pixels(right, bottom), strict=True)
            marks.append((min(xs), min(ys), max(xs), max(ys)))
        return PageImage(bitmap.width, bitmap.height, bytes(bitmap.buffer), tuple(marks), len(document))


def _lines(text_page: Any, text: str) -> list[list[float]]:
    """A box for each line of the text. Only letters and digits are compared, as the rest was tidied."""
    import pypdfium2.raw

    places = range(min(text_page.count_chars(), limits.PAGE_CHARACTERS))
    signs = (
        (place, chr(min(pypdfium2.raw.FPDFText_GetUnicode(text_page, place), 0x10FFFF))) for place in places
    )
    printed = [(place, letter) for place, sign in signs for letter in _letters(sign)]
    wanted = "".join(map(_letters, text))
    runs = SequenceMatcher(
        None, "".join(letter for _, letter in printed), wanted, False
    ).get_matching_blocks()
    boxes: list[list[float]] = []
    # A sentence may begin on the page before, and a few of its letters are found anywhere.
    for run in (run for run in runs if run.size >= min(max(len(wanted), 1), _SHORTEST_RUN)):
        for place, _ in printed[run.a : run.a + run.size]:
            left, bottom, right, top = text_page.get_charbox(place, loose=True)
            last = boxes[-1] if boxes else None
            if last and last[0] <= left and last[1] < (bottom + top) / 2 < last[3]:
                last[2] = max(last[2], right)
            else:
                boxes.append([left, bottom, right, top])
    return boxes


def _letters(text: str) -> str:
    return fold(text).replace(" ", "") if text.isalnum() else ""
