"""Text as it is shown, and as it is compared."""

import re
import unicodedata

from anyascii import anyascii

_WORD = re.compile(r"[a-z0-9]+[+#]*")


def tidy(text: str) -> str:
    """NFC, with each run of white space made one space."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def fold(text: str) -> str:
    """Lower-case ASCII words: what stays the same however a title, tag or name was typed."""
    return " ".join(_WORD.findall((text if text.isascii() else anyascii(text)).lower()))


def title_key(title: str) -> str:
    """A title without what exporters disagree on: case, accents, punctuation and spacing."""
    return fold(title).replace(" ", "")
