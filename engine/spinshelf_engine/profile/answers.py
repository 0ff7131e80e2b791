"""The order of a search: what the text names outright, and then what it ranks first."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from spinshelf_engine.domain.lists import Query
from spinshelf_engine.domain.people import Person, parse_orcid
from spinshelf_engine.domain.text import title_key
from spinshelf_engine.graph.arrays import largest
from spinshelf_engine.profile import people, picks, search
from spinshelf_engine.profile.library import library_by_id
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.profile.sublists import Pick, picks_of, positions_of
from spinshelf_engine.rank.likeness import CLOSE
from spinshelf_engine.rank.model import Corpus, Request

_PEOPLE_SHOWN = 5
_LONGEST_QUERY = 15
"""A text of more words is prose, whose quotation marks ask for nothing."""
_BANDS = 20
"""Scores within a twentieth of the best count as equal, and the user's taste decides between them."""


class Answers(NamedTuple):
    picks: list[Pick]
    unranked: list[int]
    """Papers that match too, and may have no pick: they are not in the graph yet, or there is no library."""
    people: list[Person]


def answers(profile: Profile, corpus: Corpus, query: Query, text: str, fetched: list[int]) -> Answers:
    spin, top = corpus.spin, query.top or len(corpus.spin)
    called = people.called(profile, corpus, text, _PEOPLE_SHOWN)
    if named := search.identified(profile, text):
        return Answers(picks.best_first(profile, corpus, named), list(named), [])
    theirs = [paper for _, nodes in called for paper in spin.ids(people.papers_of(corpus, nodes))]
    if named is not None or parse_orcid(text):
        theirs += fetched
        return Answers(
            picks.best_first(profile, corpus, theirs)[:top], theirs, [person for person, _ in called]
        )

    # "Roman glass" is a subject, even where someone has that name.
    is_a_name = "," in text or (theirs and len(search.with_words(profile, text, "title")) <= len(theirs))
    noted = sorted(search.noted(profile, text)) if query.in_notes else []
    first = list(dict.fromkeys([*(theirs if is_a_name else ()), *noted]))[:top]
    alike, quoting = corpus.to_text(text), search.with_phrases(profile, text, own=query.in_notes)
    worded = search.latest_with_words(profile, text, top)
    # A service has read full texts and knows synonyms, so what it found counts even where no word is shared.
    always = spin.known_positions([*first, *fetched, *worded])
    allowed = (alike.words > 0) | (alike.meaning >= CLOSE)
    if quoting is not None and len(text.split()) <= _LONGEST_QUERY:
        allowed = np.isin(spin.papers["id"], list(quoting))
    # Retracted papers and notices are never recommended, but they are found.
    also = np.union1d(always, largest(np.where(allowed, 1 + alike.both, 0), min(top, int(allowed.sum()))))
    (sublist,) = picks.scored(profile, corpus, Query(text), Request(allowed=allowed, count=top, also=also))
    order = np.argsort(-sublist.scores.values, kind="stable")
    is_kept = (np.arange(len(order)) < top) | np.isin(sublist.scores.papers[order], always)
    found = picks_of(sublist, order[is_kept])
    return Answers(
        _in_order(profile, corpus, text, found, first, fetched)[:top],
        [each for each in (*fetched, *worded) if spin.positions([each])[0] < 0],
        [person for person, _ in called],
    )


def _in_order(
    profile: Profile, corpus: Corpus, text: str, found: list[Pick], first: list[int], fetched: list[int]
) -> list[Pick]:
    ids = dict(zip((pick.paper for pick in found), corpus.spin.ids(positions_of(found)), strict=True))
    records, typed = corpus.records(list(ids)), title_key(text)
    titled = {paper for paper, record in records.items() if title_key(record.title) == typed}
    taste = _places(_liked(profile, corpus, ids.values()))
    named, best = _places(first), max((pick.score for pick in found), default=0) or 1
    by_text = sorted(
        found,
        key=lambda pick: (-round(_BANDS * pick.score / abs(best)), taste.get(ids[pick.paper], len(taste))),
    )
    # The service's order and ours take turns.
    turns, theirs = _places(ids[pick.paper] for pick in by_text), _places(fetched)
    return sorted(
        by_text,
        key=lambda pick: (
            pick.paper not in titled,
            named.get(ids[pick.paper], len(named)),
            min(turns[ids[pick.paper]], theirs.get(ids[pick.paper], len(turns))),
        ),
    )


def _liked(profile: Profile, corpus: Corpus, paper_ids: Iterable[int]) -> list[int]:
    """The user's own papers, and then those that are linked to them, the best first."""
    wanted, owned = list(paper_ids), library_by_id(profile)
    others = (
        picks.best_first(profile, corpus, [each for each in wanted if each not in owned]) if owned else []
    )
    linked = corpus.spin.ids(positions_of([pick for pick in others if pick.is_linked]))
    return [*(each for each in wanted if each in owned), *linked]


def _places(paper_ids: Iterable[int]) -> dict[int, int]:
    return {paper_id: place for place, paper_id in enumerate(paper_ids)}
