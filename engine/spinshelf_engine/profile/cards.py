"""From scored papers to recommendations. Most cards are never opened, so their evidence can wait."""

from collections import defaultdict, deque
from collections.abc import Sequence

import numpy as np

from spinshelf_engine.domain.ranking import Reason, Recommendation
from spinshelf_engine.graph.arrays import Array
from spinshelf_engine.profile.library import library_by_id
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.profile.sublists import Pick, Sublist
from spinshelf_engine.rank.explain.headlines import Headlines
from spinshelf_engine.rank.explain.naming import Whose
from spinshelf_engine.rank.explain.pairs import Pairs
from spinshelf_engine.rank.explain.ties import Ties
from spinshelf_engine.rank.model import Corpus
from spinshelf_engine.rank.reader import Reader
from spinshelf_engine.store import papers, people

_LISTS_KEPT = 6


def cards(
    profile: Profile, corpus: Corpus, picks: Sequence[Pick], *, brief: bool = False, retracted: bool = False
) -> list[Recommendation]:
    """In the same order, without the papers that were deleted, or retracted, after the graph was built."""
    ids = corpus.spin.ids(np.array([pick.paper for pick in picks], np.int64))
    loaded = papers.load(profile.db, ids)
    by_sublist = defaultdict(list)
    for pick in picks:
        by_sublist[id(pick.sublist)].append(pick)

    corpus.records([pick.paper for pick in picks])  # They are read faster together.
    ties = _ties(profile, corpus, {id(pick.sublist.counted): pick.sublist.counted for pick in picks})
    reasons, is_brief = {}, {}
    for key, its_picks in by_sublist.items():
        sublist, places = its_picks[0].sublist, np.array([pick.place for pick in its_picks])
        # What a text adds to a score is not among its parts.
        is_brief[key] = brief and bool(sublist.scores.parts) and not sublist.reader.about
        explained = _outlines(sublist, places) if is_brief[key] else sublist.scores.explain(places)
        reasons[key] = dict(zip(places.tolist(), explained, strict=True))

    headlines, found, origins = Headlines(), [], {}
    for pick, paper_id in zip(picks, ids, strict=True):
        if paper_id in loaded and (retracted or not loaded[paper_id].record.retracted):
            key, score = id(pick.sublist), float(pick.sublist.scores.values[pick.place])
            headline = headlines.next(ties[id(pick.sublist.counted)], pick.paper)
            found.append(
                Recommendation(
                    loaded[paper_id],
                    score,
                    reasons[key][pick.place],
                    pick.topic,
                    headline,
                    pick.strength,
                    is_brief[key],
                )
            )
            origins[paper_id, score] = pick
    if brief:
        _latest_lists(profile, corpus).appendleft(origins)
    return found


def _ties(profile: Profile, corpus: Corpus, readers: dict[int, Reader]) -> dict[int, Ties]:
    """Those of the last list serve again, unless a reader has gained or lost a paper."""
    own = own_papers(profile, corpus)
    # A manuscript's graph has the version of the profile's, but its papers at other positions.
    pairs = profile.cache.get("pairs", id(corpus), lambda: Pairs(corpus))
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


def kept_reasons(profile: Profile, corpus: Corpus, item: Recommendation) -> tuple[Reason, ...] | None:
    """A brief card's reasons in full, unless the scores that made it are gone."""
    for origins in _latest_lists(profile, corpus):
        if pick := origins.get((item.paper.id, item.score)):
            return pick.sublist.scores.explain(np.array([pick.place]))[0]
    return None


def _latest_lists(profile: Profile, corpus: Corpus) -> deque[dict[tuple[int, float], Pick]]:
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
