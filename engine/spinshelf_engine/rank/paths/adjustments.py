"""What counts for or against a paper apart from its links. Each is measured against the other candidates."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from spinshelf_engine.domain.wording import counted
from spinshelf_engine.graph.arrays import Array
from spinshelf_engine.graph.spin import Spin, degrees_at
from spinshelf_engine.rank.reader import Reader
from spinshelf_engine.rank.walks import log_lift

SHORTLIST = 600
"""How many candidates are scored in full. They also set every scale."""


class Adjustment(NamedTuple):
    name: str
    label: str
    measure: Callable[[Spin, Reader, Array], Array]
    """NaN where the metadata does not tell, which then counts neither way."""
    sentence: Callable[[Spin, int, bool], str]
    """From the paper's position, and whether its measure is above the candidates' mean."""
    counts_citations: bool = True


def _relative(values: Array) -> Array:
    """On a scale that is the same for a pool of hundreds and one of millions."""
    relative: Array = values / max(float(np.sort(values[:SHORTLIST])[-10:].mean()), 1.5)
    return relative


def _year_lift(spin: Spin, reader: Reader, papers: Array) -> Array:
    years, shares = spin.papers["year"], spin.statistics.year_shares
    counts = np.bincount(years[reader.papers], minlength=len(shares))
    lifts = log_lift(counts, len(reader.papers), shares, 2)
    return np.where(years[papers] > 0, lifts[years[papers]], np.nan)


def _than_average(above: bool, more: str = "more", less: str = "less") -> str:
    return f"{more if above else less} than the average candidate"


ADJUSTMENTS = (
    Adjustment(
        "age",
        "age",
        lambda spin, _, papers: np.log1p(spin.statistics.age[papers]),
        lambda spin, paper, above: (
            f"It is from {spin.papers['year'][paper]}, {_than_average(above, 'older', 'newer')}."
        ),
        counts_citations=False,
    ),
    Adjustment(
        "usual-years",
        "years that you read",
        _year_lift,
        lambda spin, paper, above: (
            f"You have {'relatively many' if above else 'relatively few'} papers from {spin.papers['year'][paper]}."
        ),
        counts_citations=False,
    ),
    Adjustment(
        "citations",
        "citations",
        lambda spin, _, papers: _relative(np.log1p(degrees_at(spin.citations.backward, papers))) ** 2,
        lambda spin, paper, above: (
            f"It is cited by {counted(int(degrees_at(spin.citations.backward, paper)), 'paper')} "
            "that Spinshelf knows."
        ),
    ),
    Adjustment(
        "recent-citations",
        "recent citations",
        lambda spin, _, papers: _relative(np.log1p(spin.statistics.recent_citations[papers])),
        lambda spin, paper, above: f"Recent papers cite it {_than_average(above)}.",
    ),
    Adjustment(
        "venue-citations",
        "citations to its venue",
        lambda spin, _, papers: np.log(0.05 + spin.statistics.venue_citation_rate[papers]),
        lambda spin, paper, above: f"Its venue is cited {_than_average(above)}’s.",
    ),
    # These two stand in for a venue's citations where the pool has none.
    Adjustment(
        "venue-size",
        "size of its venue",
        lambda spin, _, papers: np.log1p(spin.statistics.venue_size[papers]),
        lambda spin, paper, above: f"Its venue is {_than_average(above, 'larger', 'smaller')}’s.",
        counts_citations=False,
    ),
    Adjustment(
        "venue-authors",
        "authors in its venue",
        lambda spin, _, papers: spin.statistics.venue_activity[papers],
        lambda spin, paper, above: (
            f"Its venue has {_than_average(above, 'more active authors', 'less active authors')}’s."
        ),
        counts_citations=False,
    ),
    # Many tags match something by chance, and a paper with none should not lose by that alone.
    Adjustment(
        "tag-count",
        "number of tags",
        lambda spin, _, papers: np.log1p(degrees_at(spin.tags.forward, papers)),
        lambda spin, paper, above: f"It has {_than_average(above, 'more tags', 'fewer tags')}.",
        counts_citations=False,
    ),
)
