"""From scored papers to recommendations. Most cards are never opened, so their evidence can wait."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain, islice

import numpy as np
from msgspec.structs import replace

from spinshelf_engine.domain.ranking import Evidence, Kind, Reason, Recommendation, chief_links
from spinshelf_engine.graph.arrays import Array
from spinshelf_engine.profile.library import library_by_id
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.profile.sublists import Pick, Sublist, positions_of
from spinshelf_engine.rank.catalogue import (
    CITED_BY_YOURS,
    CITES_YOURS,
    MATCHES_MEANING,
    MATCHES_TEXT,
    SAME_AUTHOR,
    SIMILAR_WORDS,
)
from spinshelf_engine.rank.explain.headlines import Headlines
from spinshelf_engine.rank.explain.naming import OR_BY_YOU, Whose
from spinshelf_engine.rank.explain.pairs import Pairs
from spinshelf_engine.rank.explain.reasons import largest_first, with_quotation
from spinshelf_engine.rank.explain.ties import Tie, Ties
from spinshelf_engine.rank.model import Corpus
from spinshelf_engine.rank.reader import Reader
from spinshelf_engine.store import papers, people

_LISTS_KEPT = 6
_MOST_EVIDENCE = 50
_LEADING = 10
_SAID_BY = {
    "cited": CITED_BY_YOURS,
    "cited by": CITED_BY_YOURS,
    "cites": CITES_YOURS,
    "author": SAME_AUTHOR,
    "phrase": SIMILAR_WORDS,
    "text": MATCHES_TEXT,
    "meaning": MATCHES_MEANING,
}
"""The path behind each kind of clause in a headline."""


def cards(
    profile: Profile,
    corpus: Corpus,
    picks: Sequence[Pick],
    *,
    brief: bool = False,
    retracted: bool = False,
    chief_only: bool = False,
) -> list[Recommendation]:
    """In the same order, without the papers that were deleted, or retracted, after the graph was built."""
    ids = corpus.spin.ids(positions_of(picks))
    loaded = papers.load(profile.db, ids)
    corpus.records([pick.paper for pick in picks])  # They are read faster together.
    ties = _ties(profile, corpus, {id(pick.sublist.counted): pick.sublist.counted for pick in picks})
    reasons, headlines, found, origins = _reasons(picks, brief), Headlines(), [], {}
    for pick, paper_id, (its_reasons, is_brief) in zip(picks, ids, reasons, strict=True):
        if paper_id in loaded and (retracted or not loaded[paper_id].record.retracted):
            headline = headlines.next(ties[id(pick.sublist.counted)], pick.paper)
            its_reasons = _led_by(corpus, pick, headlines.latest, its_reasons, is_brief)
            its_reasons = chief_links(its_reasons) if chief_only else its_reasons
            if not is_brief:
                its_reasons = with_quotation(corpus, pick.sublist.reader.about, pick.paper, its_reasons)
            found.append(
                Recommendation(
                    loaded[paper_id],
                    pick.score,
                    its_reasons,
                    pick.topic,
                    headline,
                    pick.strength,
                    is_brief,
                    pick.section,
                )
            )
            origins[paper_id, pick.score] = pick, headlines.latest
    if brief:
        _latest_lists(profile, corpus).appendleft(origins)
    return found


def _reasons(picks: Sequence[Pick], brief: bool) -> list[tuple[tuple[Reason, ...], bool]]:
    """Each pick's, and whether they are only outlines. Those of one sublist are found together."""
    found: dict[tuple[int, int], tuple[tuple[Reason, ...], bool]] = {}
    for key, sublist in {id(pick.sublist): pick.sublist for pick in picks}.items():
        places = np.array([pick.place for pick in picks if pick.sublist is sublist])
        is_brief = brief and bool(sublist.scores.parts)
        explained = _outlines(sublist, places) if is_brief else sublist.scores.explain(places)
        found |= {
            (key, place): (each, is_brief) for place, each in zip(places.tolist(), explained, strict=True)
        }
    return [found[id(pick.sublist), pick.place] for pick in picks]


def _led_by(
    corpus: Corpus, pick: Pick, said: list[Tie], reasons: tuple[Reason, ...], is_brief: bool
) -> tuple[Reason, ...]:
    """Marks the reasons that the headline says, and gives those that count papers the headline's own.

    A headline counts in the whole library, while a topic's scores come from that topic's papers alone.
    """
    for tie in said:
        if not (path := _SAID_BY.get(tie.kind)):
            continue
        reason = next((each for each in reasons if each.path == path.name), None)
        whose = Whose(pick.sublist.counted)
        if tie.among is not None and path.kind is Kind.CITATION:
            reason = reason or Reason(
                path.name, whose.label(path.label), path.kind, 0.0, "", route=path.route
            )
        links = tie.shared or [(at, tie.subject) for at in ([] if tie.among is None else tie.among.tolist())]
        if reason and links and not (is_brief or pick.sublist.reader.noun.endswith(OR_BY_YOU)):
            records, ids = corpus.records([at for at, _ in links[:_MOST_EVIDENCE]]), corpus.spin.papers["id"]
            evidence = (
                Evidence(int(ids[at]), records[at].title, via or None) for at, via in links if at in records
            )
            text = (
                f"It {tie.text}."
                if tie.shared
                else path.sentence.format(via=tie.subject, yours=whose.some(len(links)))
            )
            reason = replace(reason, text=text, evidence=tuple(evidence))
        if reason:
            others = (each for each in reasons if each.path != path.name)
            reasons = largest_first([*others, replace(reason, leads=True)])
    return reasons


def _ties(profile: Profile, corpus: Corpus, readers: dict[int, Reader]) -> dict[int, Ties]:
    """Those of the last list serve again, unless a reader has gained or lost a paper."""
    own = own_papers(profile, corpus)
    pairs = _pairs(profile, corpus)
    kept: dict[object, Ties] = profile.cache.get(
        "ties", (pairs, papers.state(profile.db), own.tobytes()), dict
    )
    bases = {
        key: (each.papers.tobytes(), each.about, each.noun, each.are_own, each.preferences)
        for key, each in readers.items()
    }
    for unused in kept.keys() - bases.values():
        del kept[unused]
    for key, basis in bases.items():
        if basis not in kept:
            kept[basis] = Ties(pairs, readers[key], own)
    return {key: kept[basis] for key, basis in bases.items()}


def _pairs(profile: Profile, corpus: Corpus) -> Pairs:
    # A manuscript's graph has the version of the profile's, but its papers at other positions.
    return profile.cache.get("pairs", id(corpus), lambda: Pairs(corpus))


def versions_lower(profile: Profile, corpus: Corpus, picks: Iterator[Pick]) -> Iterator[Pick]:
    """What may be another version of a library paper scores high and is no news, so it does not lead a list."""
    pairs, owned = _pairs(profile, corpus), library_by_id(profile)

    def is_version(pick: Pick) -> bool:
        others = pairs.siblings(pick.paper)
        both = zip(others.tolist(), corpus.spin.ids(others), strict=True)
        return any(paper_id in owned and pairs.are_versions(pick.paper, other) for other, paper_id in both)

    return chain(sorted(islice(picks, _LEADING), key=is_version), picks)


def opened(profile: Profile, corpus: Corpus, item: Recommendation) -> tuple[Reason, ...] | None:
    """A brief card's reasons in full, unless the scores that made it are gone."""
    for origins in _latest_lists(profile, corpus):
        if origin := origins.get((item.paper.id, item.score)):
            pick, said = origin
            reasons = _led_by(
                corpus, pick, said, pick.sublist.scores.explain(np.array([pick.place]))[0], False
            )
            return with_quotation(corpus, pick.sublist.reader.about, pick.paper, reasons)
    return None


def _latest_lists(profile: Profile, corpus: Corpus) -> deque[dict[tuple[int, float], tuple[Pick, list[Tie]]]]:
    return profile.cache.get("latest lists", corpus.version, lambda: deque(maxlen=_LISTS_KEPT))


def _outlines(sublist: Sublist, places: Array) -> list[tuple[Reason, ...]]:
    scores, paths = sublist.scores, list(sublist.scores.parts)
    labels = [Whose(sublist.reader).label(path.label) for path in paths]
    parts = np.stack([scores.parts[path][places] for path in paths], axis=1)
    return [
        tuple(
            Reason(paths[at].name, labels[at], paths[at].kind, values[at], "") for at in order if values[at]
        )
        for values, order in zip(parts.tolist(), np.argsort(-parts, kind="stable").tolist(), strict=True)
    ]


def own_papers(profile: Profile, corpus: Corpus) -> Array:
    """What the user wrote, in the library or not."""
    marked = (paper.id for paper in library_by_id(profile).values() if paper.record.mine)
    return corpus.spin.known_positions([*marked, *people.own_ids(profile.db)])
