"""Searching for a text: a few words, a question, a title or an abstract."""

import re
from itertools import zip_longest

from spinshelf_engine.domain.intentions import Reading
from spinshelf_engine.domain.online import Ending
from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.stop_words import STOP_WORDS
from spinshelf_engine.domain.text import distinct, fold, title_key
from spinshelf_engine.fetch.session import Session
from spinshelf_engine.services.abilities import search_words
from spinshelf_engine.services.replies import Refused, Unavailable

_ENOUGH = 10
_FEW_WORDS = 2
"""So few are keywords, and say too little to be searched by meaning."""
_MOST_REQUIRED = 20
_MOST_WORDS = 30
_OPERATORS = ("AND", "OR", "NOT")
_TOKEN = re.compile(r'"[^"]*"|[()]|[^\s()"]+')


def search(session: Session, text: str) -> list[Record]:
    """Best first. The readings of the text take turns, and one that the service cannot do is left out."""
    if expression := _expression(text):
        # Any other reading would bring back what the expression rules out.
        return [work for work in session.index.search(expression, Reading.AS_WRITTEN) if not work.ancillary]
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


def _expression(text: str) -> str:
    """The text without stray punctuation, if it is a query with operators or phrases; else ""."""
    tokens = []
    for token in _TOKEN.findall(re.sub("[“”„]", '"', text)):
        if token in (*_OPERATORS, "(", ")"):
            tokens.append(token)
        elif words := search_words(token):
            tokens.append(f'"{" ".join(words)}"' if len(words) > 1 else words[0])
    has_operators = any(token in _OPERATORS for token in tokens)
    if not has_operators:
        tokens = [token for token in tokens if token not in ("(", ")", *STOP_WORDS)]
    shape = " ".join(token if token in (*_OPERATORS, "(", ")") else "w" for token in tokens)
    # Prose has quotations too, and "OR" for an odds ratio.
    is_prose = len(re.findall("(?<=w) w", shape)) >= _MOST_REQUIRED
    has_phrase = re.search(r'["“„][^\s"”“]+ [^"”“]+["”“]', text)
    is_query = (has_operators or has_phrase) and not is_prose and _is_well_formed(shape)
    return " ".join(tokens) if is_query else ""


def _is_well_formed(shape: str) -> bool:
    """Whether "w ( w OR w )", where each w is a word or phrase, reduces to one term."""
    reduced = 1
    while reduced:
        shape, reduced = re.subn(r"w (?:AND NOT |AND |OR |NOT )?w|\( w \)", "w", shape)
    return shape == "w"
