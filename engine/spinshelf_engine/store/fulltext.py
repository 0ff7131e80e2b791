"""What the user typed, as a query of the search index."""

import re
from typing import NamedTuple

from spinshelf_engine.domain.text import tidy

_COLUMNS = ("title", "authors", "venue", "tags", "abstract")
_WORD = re.compile(r"([^\W_]+)((?:\+\+|[+#])(?![^\W_]))?")
_UNSPACED = re.compile(
    r"[\u0e00-\u0eff\u1980-\u19df\u1cf2\u1cf3\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff]"
)
"""Thai, Lao, kana, Chinese characters and Hangul; and the letters at which SQLite, unlike Python, ends a word."""
_MOST_WORDS = 100


class Query(NamedTuple):
    indexed: str
    """In FTS5's syntax, or ""."""
    patterns: list[str]
    """For LIKE, what the index cannot tell: signs, as in "C++", and words inside text that has no spaces."""
    has_pattern: str
    """An SQL condition on `records`, which takes one pattern twice."""


def query(text: str, column: str = "") -> Query:
    words, patterns = [], []
    for stem, signs in _WORD.findall(tidy(text))[:_MOST_WORDS]:
        if _UNSPACED.search(stem):
            patterns.append(f"%{stem}%")
        elif signs:
            words.append(f'"{stem}"')
            patterns.append(f"%{stem}{signs}%")
        else:
            words.append(f'"{stem}"*')
    indexed = " ".join(words)
    searched = " || ' ' || ".join(f"ifnull({name}, '')" for name in ([column] if column else _COLUMNS))
    return Query(
        f"{column}: ({indexed})" if column and indexed else indexed,
        patterns,
        # The first test alone would also find field names and addresses, but it is ten times as fast.
        f"data LIKE ? AND (SELECT {searched} FROM record_text WHERE record_text.id = records.id) LIKE ?",
    )
