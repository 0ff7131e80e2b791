"""What the user typed, as a query of the search index."""

import re
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

from sqlite_utils import Database

from spinshelf_engine.domain.text import tidy
from spinshelf_engine.store.database import IN_LIST, id_list

_COLUMNS = ("title", "authors", "venue", "tags", "abstract")
_WORD = re.compile(r"([^\W_]+)((?:\+\+|[+#])(?![^\W_]))?")
_UNSPACED = re.compile(
    r"[\u0e00-\u0eff\u1980-\u19df\u1cf2\u1cf3\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff]"
)
"""Thai, Lao, kana, Chinese characters and Hangul; and the letters at which SQLite, unlike Python, ends a word."""
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_SPACED = bytes(byte if byte > 127 or chr(byte).isalnum() or chr(byte) in "+#" else 32 for byte in range(256))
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


def plain(text: str) -> str:
    """Text as the index sees it, to be scanned for `needles`: a space before each word, no case, no accents."""
    text = f" {text.lower()}"
    if not text.isascii():
        text = _NOT_ASCII.sub(lambda found: _plain_letters(found[0]), text)
    return text.encode().translate(_SPACED).decode().replace("+", "+ ").replace("#", "# ")


def needles(text: str) -> list[str]:
    """What a `plain` text must hold to meet the `query` for this text."""
    words = (stem + signs for stem, signs in _WORD.findall(tidy(text))[:_MOST_WORDS])
    return [plain(word).strip() if _UNSPACED.search(word) else plain(word) for word in words]


@lru_cache(maxsize=1 << 12)
def _plain_letters(letters: str) -> str:
    bare = normalize("NFC", re.sub("[\u0300-\u036f]", "", normalize("NFD", letters)))
    spaced = "".join(letter if letter.isalnum() else " " for letter in bare)
    # A Latin term inside Chinese or Japanese text is a word of its own.
    return f" {spaced} " if _UNSPACED.search(bare) else spaced


def words_of(text: str) -> list[str]:
    """The words that the index can tell."""
    return [stem for stem, _ in _WORD.findall(tidy(text).lower()) if not _UNSPACED.search(stem)]


def records_with(db: Database, forms: list[str], columns: str = "") -> str:
    """The ids of the records with any of these words, joined by spaces. A word may end in "*".

    One text is read ten times as fast as a row for each.
    """
    either = " OR ".join(f'"{form.rstrip("*")}"{"*" * form.endswith("*")}' for form in forms)
    match = f"{{{columns}}}: ({either})" if columns else either
    return db.conn.execute("SELECT group_concat(rowid, ' ') FROM search(?)", [match]).fetchone()[0] or ""


def with_author_key(db: Database, key: str) -> list[int]:
    """The records in which an author may have this OpenAlex id or ORCID."""
    scheme, _, value = key.partition(":")
    # The index holds "openalex:A1" as "0A1".
    words = words_of({"openalex": f"0{value}", "orcid": value}.get(scheme, ""))
    match = "authors: (" + " ".join(f'"{word}"' for word in words) + ")"
    return [row[0] for row in db.conn.execute("SELECT rowid FROM search(?)", [match])] if words else []


def last_record(db: Database) -> int:
    return int(db.conn.execute("SELECT ifnull(max(id), 0) FROM records").fetchone()[0])


def papers_of(db: Database, record_ids: list[int]) -> dict[int, int]:
    return dict(
        db.conn.execute(f"SELECT id, paper_id FROM records WHERE id {IN_LIST}", [id_list(record_ids)])
    )
