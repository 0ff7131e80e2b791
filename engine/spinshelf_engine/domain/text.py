"""Text as it is shown, and as it is compared."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache

from anyascii import anyascii

_WORD = re.compile(r"[^ +#]+[+#]*")
_SPACED = bytes(byte if byte > 127 or chr(byte).isalnum() or chr(byte) in "+#" else 32 for byte in range(256))
_CONTROL = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_LONG = 1000
_STRETCH = re.compile(rf"\S{{1,{_LONG}}}")
_SCRIPTABLE = "0123456789+-−=()"
_SUBSCRIPTS = str.maketrans(_SCRIPTABLE, "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎")
_SUPERSCRIPTS = str.maketrans(_SCRIPTABLE, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾")


def tidy(text: str) -> str:
    """NFC, without control characters, and with each run of white space made one space."""
    if text.isascii() and text.isprintable():
        return " ".join(text.split()) if "  " in text else text.strip()
    if not text.isprintable():
        text = _CONTROL.sub("", text)
    if len(text) > _LONG and not unicodedata.is_normalized("NFC", text):
        # Sorting one endless run of accents takes quadratic time.
        text = _STRETCH.sub(lambda stretch: unicodedata.normalize("NFC", stretch[0]), text)
        return " ".join(text.split())
    return " ".join(unicodedata.normalize("NFC", text).split())


def fold(text: str) -> str:
    """Lower-case words: what stays the same however a title, tag or name was typed. Every script stays itself."""
    return " ".join(folded_words(text))


def folded_words(text: str) -> list[str]:
    if not text.isascii():
        text = _NOT_ASCII.sub(lambda found: _plain(found[0]), text)
    spaced = text.encode().lower().translate(_SPACED).decode()
    return _WORD.findall(spaced) if "+" in text or "#" in text else spaced.split()


@lru_cache(maxsize=1 << 14)
def _plain(letters: str) -> str:
    return "".join(map(_plain_letter, unicodedata.normalize("NFKC", letters).casefold()))


def romanised(text: str) -> str:
    """Folded into ASCII by its sound, for names: one person signs in several scripts."""
    return fold(text if text.isascii() else anyascii(text))


@cache
def _plain_letter(character: str) -> str:
    """As people type it: Latin and Greek without accents, Hebrew and Arabic without vowel points."""
    script, category = unicodedata.name(character, "").partition(" ")[0], unicodedata.category(character)
    if category == "Cf" or (category == "Mn" and script in ("COMBINING", "HEBREW", "ARABIC", "VARIATION")):
        return ""
    if category[0] not in "LMN":
        return character if character.isascii() else " "
    if script in ("LATIN", "MODIFIER") or category == "Nd":
        return str(anyascii(character))
    return unicodedata.normalize("NFD", character)[0] if script == "GREEK" or character == "ё" else character


def title_key(title: str) -> str:
    """A title without what exporters disagree on: case, accents, punctuation and spacing."""
    return fold(title).replace(" ", "")


def distinct(texts: Iterable[str]) -> tuple[str, ...]:
    """Each text once, tidied and in order, without the empty ones."""
    return tuple(dict.fromkeys(filter(None, map(tidy, texts))))


def subscript(text: str) -> str:
    """Numbers and signs set low, as in CO₂. Other text stays on the line: Unicode lacks most letters."""
    return text if text.strip(_SCRIPTABLE) else text.translate(_SUBSCRIPTS)


def superscript(text: str) -> str:
    """Numbers and signs set high, as in ¹⁴C."""
    return text if text.strip(_SCRIPTABLE) else text.translate(_SUPERSCRIPTS)
