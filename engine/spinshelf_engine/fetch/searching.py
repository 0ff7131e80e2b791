"""Searching for a text: a few words, a question, a title or an abstract."""

from itertools import zip_longest

from spinshelf_engine.domain.intentions import Reading
from spinshelf_engine.domain.online import Ending
from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.text import distinct, fold, title_key
from spinshelf_engine.fetch.session import Session
from spinshelf_engine.graph.stop_words import STOP_WORDS
from spinshelf_engine.services.abilities import search_words
from spinshelf_engine.services.replies import Refused, Unavailable

_ENOUGH = 10
_FEW_WORDS = 2
"""So few are keywords, and say too little to be searched by meaning."""
_MOST_REQUIRED = 20
_MOST_WORDS = 30


def search(session: Session, text: str) -> list[Record]:
    """Best first. The readings of the text take turns, and one that the service cannot do is left out."""
    every_word = search_words(text)
    words = distinct(word for word in every_word if fold(word) not in STOP_WORDS) or distinct(every_word)
    readings = {
        Reading.ALL_WORDS: len(words) <= _MOST_REQUIRED,
        Reading.MEANING: len(words) > _FEW_WORDS,
        Reading.ANY_WORD: len(words) > 1,
    }
    lists: list[list[Record]] = []
    faults: list[Refused | Unavailable] = []
    for reading in filter(readings.get, readings if words else ()):
        if reading is Reading.ANY_WORD and sum(map(len, lists)) >= _ENOUGH:
            break
        asked = text if reading is Reading.MEANING else " ".join(words[:_MOST_WORDS])
        try:
            lists.append(session.index.search(asked, reading))
        except (Refused, Unavailable) as fault:
            faults.append(fault)
            if isinstance(fault, Unavailable) and fault.ending is not Ending.SERVICE:
                break
    # An empty answer counts only if no other reading was kept from giving a better one.
    if faults and not any(lists) and (not lists or isinstance(faults[-1], Unavailable)):
        raise faults[-1]
    in_turns = {
        work.key: work for turn in zip_longest(*lists) for work in turn if work and not work.ancillary
    }
    return sorted(in_turns.values(), key=lambda work: title_key(work.title) != title_key(text))
