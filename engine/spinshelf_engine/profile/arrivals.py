"""Sifting the papers that a channel has not shown yet."""

from itertools import islice
from typing import NamedTuple

import numpy as np

from spinshelf_engine.domain.lists import WINDOW, Query
from spinshelf_engine.domain.news import LibraryChange, Visit
from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.domain.ranking import Mode, Section, Strength
from spinshelf_engine.profile import picks, readers
from spinshelf_engine.profile.news import library_changes, unseen
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.profile.sublists import Pick, Sublist, interleaved, picks_of, positions_of
from spinshelf_engine.rank.model import Corpus, Request

_USUAL, _MOST = 20, 100
"""Unless a number is asked for, fair papers fill a list to the first, and strong ones to the second."""
_WEAK_SHOWN = 50
_SIFTED = 5_000


class Sifted(NamedTuple):
    sublists: list[Sublist]
    picks: list[Pick]
    """Section by section."""
    more: int
    changes: list[LibraryChange]
    visit: Visit


def sift(profile: Profile, corpus: Corpus, query: Query, channel: str, progress: Progress = quiet) -> Sifted:
    spin, found = corpus.spin, unseen(profile, corpus, channel)
    eligible = Request().eligible(spin, readers.reader_of(profile, corpus))
    always = np.any([found.waiting, *found.alerts.values()], axis=0) & eligible
    arrived = found.arrived & eligible
    request = Request(Mode.NEW, arrived | always, min(int(arrived.sum()), _SIFTED), np.flatnonzero(always))
    sublists = picks.scored(profile, corpus, query, request, progress)
    ranked = list(interleaved(sublists))
    # An alert needs no link to the library.
    for sublist in reversed(sublists):
        places = np.flatnonzero(
            np.isin(sublist.scores.papers, np.setdiff1d(request.also, positions_of(ranked)))
        )
        ranked += [pick._replace(topic="") for pick in picks_of(sublist, places)]

    strong, fair, weak = (
        [p for p in ranked if p.strength is each and not always[p.paper]] for each in Strength
    )
    good, later = strong[: query.top or _MOST], strong[query.top or _MOST :]
    kept_waiting = good if channel == WINDOW else []
    good = [*good, *islice(fair, max((query.top or _USUAL) - len(good), 0))]
    parts = {section: [pick for pick in ranked if mask[pick.paper]] for section, mask in found.alerts.items()}
    alerts = [pick for part in parts.values() for pick in part]
    parts[Section.GOOD] = sorted(good, key=lambda pick: (not pick.topic, pick.topic))
    parts[Section.WAITING] = [pick for pick in ranked if found.waiting[pick.paper]]
    parts[Section.WEAK] = weak[:_WEAK_SHOWN] if channel == WINDOW else []

    latest = spin.statistics.latest if any(sublist.reader.has_start for sublist in sublists) else 0
    passed, changes = found.unsifted & bool(latest), library_changes(profile, corpus, channel)
    passed[positions_of(later)] = False
    visit = Visit(
        latest,
        shown=spin.ids(positions_of([*alerts, *good])),
        waiting=spin.ids(positions_of([*alerts, *kept_waiting])) if channel == WINDOW else [],
        passed=spin.ids(np.flatnonzero(passed)),
        # In the window, a retraction waits until it is acknowledged.
        retracted=[change.paper.id for change in changes if change.retracted and channel != WINDOW],
        published=[change.paper.id for change in changes if not change.retracted],
        arrived=int(arrived.sum()),
        is_first=found.is_first,
    )
    in_order = [pick._replace(section=section) for section, part in parts.items() for pick in part]
    return Sifted(sublists, in_order, len(later), changes, visit)
