"""The one way from text to terms. The search index, the filters and the graph all use it."""

import re
from functools import lru_cache
from threading import Lock

from breame.data.spelling_constants import BRITISH_ENGLISH_SPELLINGS as AMERICAN
from Stemmer import Stemmer

from spinshelf_engine.domain.text import folded_words

UNSPACED = re.compile(
    r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u1980-\u19df\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]"
)
"""Thai, Lao, Burmese, Khmer, Tai Lue, kana, Chinese and Hangul. No space ends their words, so each character is one."""

# Porter's algorithm, because SQLite stems the search index by it.
_stemmer, _stemming = Stemmer("porter", 0), Lock()


def words(text: str) -> list[str]:
    """Folded, and in order."""
    found = folded_words(text)
    if text.isascii() or (folded := " ".join(found)).isascii():
        return found
    return UNSPACED.sub(r" \g<0> ", folded).split()


def in_one_spelling(word: str) -> str:
    """The American word for a British one."""
    return str(AMERICAN.get(word, word))


@lru_cache(maxsize=1 << 17)
def stem(word: str) -> str:
    """What the forms and spellings of one of the `words` have in common."""
    if len(word) <= 2:
        return word
    with _stemming:
        return str(_stemmer.stemWord(in_one_spelling(word)))


def stems(text: str) -> list[str]:
    return list(map(stem, words(text)))
