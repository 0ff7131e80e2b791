"""The one search index. It is given the words of each record, which SQLite stems and ranks by BM25."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import islice, pairwise

from sqlite_utils import Database

from spinshelf_engine.domain.hashing import hash64
from spinshelf_engine.domain.people import keys_of
from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.stop_words import STOP_WORDS
from spinshelf_engine.domain.terms import UNSPACED, in_one_spelling, stem, words
from spinshelf_engine.domain.text import fold, folded_words
from spinshelf_engine.store.database import IN_LIST, id_list
from spinshelf_engine.store.format_3.search import TABLES

_COLUMNS = "title, authors, venue, tags, numbers, abstract"
_BM25 = "-bm25(search, 2, 1, 1, 1, 1, 1)"
"""A word of the title counts twice."""
_QUOTED = re.compile(r'["“„«]([^"“”„«»]*)["”“»]')
_MOST_WORDS = 200
_BATCH = 5_000

Numbered = Iterable[tuple[int, Record]]


class _Spelled(dict[str, str]):
    """Each word that was asked for, in the spelling of the index."""

    def __missing__(self, word: str) -> str:
        self[word] = in_one_spelling(word)
        return self[word]


def add(db: Database, records: Numbered) -> None:
    remaining = iter(records)
    while batch := list(islice(remaining, _BATCH)):
        seen = _Spelled()
        rows = [(number, *_row(record, seen)) for number, record in batch]
        db.conn.executemany(f"INSERT INTO search (rowid, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
        sql = "INSERT OR IGNORE INTO words SELECT value FROM json_each(?)"
        db.conn.execute(sql, [id_list(word for word in sorted(seen) if word.isalpha())])


def remove(db: Database, records: Numbered) -> None:
    """The index keeps no text, so it is told what each record said."""
    seen = _Spelled()
    db.conn.executemany(
        f"INSERT INTO search (search, rowid, {_COLUMNS}) VALUES ('delete', ?, ?, ?, ?, ?, ?, ?)",
        [(number, *_row(record, seen)) for number, record in records],
    )


def rebuild(db: Database, records: Numbered) -> None:
    db.execute("INSERT INTO search (search) VALUES ('delete-all')")
    add(db, records)


def in_memory(records: Numbered) -> Database:
    """An index of records that are stored nowhere."""
    db = Database(memory=True, execute_plugins=False)
    db.executescript(TABLES)
    with db.conn:
        add(db, records)
    return db


def _row(record: Record, seen: _Spelled) -> list[str]:
    people = (*record.authors, *record.editors)
    title, names, venue, tags, numbers, abstract = (
        _indexed(text, seen)
        for text in (
            record.title,
            " ".join([person.name for person in people]),
            record.venue,
            " ".join(record.tags + record.collections),
            f"{record.year or ''} {record.doi}",
            record.abstract,
        )
    )
    keys = "".join(
        [f" {_key_term(key)}" for person in people if person.key or person.orcid for key in keys_of(person)]
    )
    return [title, names, venue, tags, numbers + keys, abstract]


def _indexed(text: str, seen: _Spelled) -> str:
    """A text's words in order, and then each compound as one: "metaanalysis" finds "meta-analysis"."""
    found = words(text) if text else []
    if not text.isascii():
        text = text.replace("‐", "-").replace("–", "-").replace("’", "'")
    if "-" in text or "'" in text:
        found += [_joined(chunk) for chunk in text.split() if "-" in chunk or "'" in chunk]
    return " ".join(map(seen.__getitem__, found))


@lru_cache(maxsize=1 << 15)
def _joined(chunk: str) -> str:
    parts = folded_words(chunk)
    return "".join(parts) if 1 < len(parts) <= 3 and not UNSPACED.search(chunk) else ""


def _key_term(key: str) -> str:
    """No typed word begins with this sign."""
    return f"§{hash64(key) % 2**64:x}"


def by_author_key(key: str) -> str:
    """The query for the records in which an author has this key or ORCID."""
    return f'"{_key_term(key)}"'


def phrases(text: str) -> list[str]:
    """A query for each phrase in quotation marks."""
    return [_phrase(found) for quoted in _QUOTED.findall(text) if (found := words(quoted))]


def every_word(db: Database, text: str) -> list[str]:
    """Queries that a paper must all meet: one for each phrase, and each word, which may be unfinished."""
    found = phrases(text)
    for chunk in _QUOTED.sub(" ", text).split()[:_MOST_WORDS]:
        if parts := [_begun(db, part) for part in folded_words(chunk)]:
            apart, joined = " AND ".join(parts), _joined(chunk)
            found.append(f"({apart}) OR {_begun(db, joined)}" if joined else apart)
    return found


def without_stop_words(text: str) -> str:
    """The "how does" of a question need not stand in its answer. A text with a phrase stays whole."""
    return text if phrases(text) else " ".join(word for word in text.split() if fold(word) not in STOP_WORDS)


def all_words(db: Database, text: str) -> str:
    """`every_word` as one query, which a single record must meet. "" if the text has no word."""
    return " AND ".join(f"({each})" for each in every_word(db, text))


def any_word(db: Database, text: str) -> str:
    """The query for papers with any of its telling words, or "". The last may be unfinished."""
    typed = [word for chunk in text.split() for word in (*folded_words(chunk), _joined(chunk)) if word]
    telling = [word for word in typed if word not in STOP_WORDS] or typed
    distinct = {stem(word): word for word in telling[:_MOST_WORDS]}
    found = [_phrase(term) for word in distinct.values() for term in _terms(word)]
    if (
        telling
        and not db.execute("SELECT 1 FROM search(?) LIMIT 1", [_phrase(words(telling[-1]))]).fetchall()
    ):
        found.append(_begun(db, telling[-1]))
    return " OR ".join(dict.fromkeys(found))


def _terms(word: str) -> Iterator[list[str]]:
    """A word itself; or, in a script without spaces, each pair of characters, which stands for one."""
    parts = words(word)
    yield from map(list, pairwise(parts)) if len(parts) > 1 else [parts]


def _phrase(its_words: list[str]) -> str:
    return f'"{" ".join(map(in_one_spelling, its_words))}"'


def _begun(db: Database, word: str) -> str:
    """Any form of the word, or of a word that begins so."""
    if UNSPACED.search(word):
        return _phrase(words(word))
    # SQLite stems a prefix too, so "cats"* would find "catalysis". And "visualiza"* would miss the stem "visual".
    is_prefix = stem(word) == word
    sql = "SELECT word FROM words WHERE word BETWEEN ?1 AND ?1 || char(1114111) AND length(?1) > 2"
    forms = {stem(each): each for (each,) in db.conn.execute(sql, [word])} | {stem(word): word}
    whole = [_phrase([each]) for its, each in forms.items() if not (is_prefix and its.startswith(word))]
    return "(" + " OR ".join([f'"{word}"*'] * is_prefix + whole) + ")"


def matching(db: Database, query: str, column: str = "") -> list[int]:
    """The numbers of the records that meet a query, in one column or in any."""
    sql = "SELECT rowid FROM search(?)"
    return [row[0] for row in db.conn.execute(sql, [f"{column}: ({query})" if column else query])]


def papers_matching(db: Database, query: str, column: str, among: Collection[int] | None) -> list[int]:
    """The papers of those records: all, or some."""
    found, limit = "SELECT rowid FROM search(?)", "" if among is None else f"paper_id {IN_LIST} AND +"
    asked = [*([] if among is None else [id_list(among)]), f"{column}: ({query})" if column else query]
    return [
        row[0] for row in db.conn.execute(f"SELECT paper_id FROM records WHERE {limit}id IN ({found})", asked)
    ]


def ranked(db: Database, text: str, most: int = 5_000) -> dict[int, float]:
    """The BM25 of the records that best match a text, by number."""
    sql = f"SELECT rowid, {_BM25} AS score FROM search(?) ORDER BY score DESC LIMIT ?"
    return dict(db.conn.execute(sql, [query, most])) if (query := any_word(db, text)) else {}
