"""What counts for or against a paper whoever the reader is. Each is measured against the other candidates."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from spinshelf_engine.domain.wording import counted
from spinshelf_engine.graph.arrays import Array
from spinshelf_engine.graph.spin import Spin, degrees_at

SHORTLIST = 600
"""How many candidates are scored in full. They also set every scale."""


class Adjustment(NamedTuple):
    name: str
    label: str
    measure: Callable[[Spin, Array], Array]
    """NaN where the metadata does not tell, which then counts neither way."""
    sentence: Callable[[Spin, int, bool], str]
    """From the paper's position, and whether its measure is above the candidates' mean."""
    counts_citations: bool = True


def _relative(values: Array) -> Array:
    """On a scale that is the same for a pool of hundreds and one of millions."""
    relative: Array = values / max(float(np.sort(values[:SHORTLIST])[-10:].mean()), 1.5)
    return relative


def _than_average(above: bool, more: str = "more", less: str = "less") -> str:
    return f"{more if above else less} than the average candidate"


ADJUSTMENTS = (
    Adjustment(
        "age",
        "age",
        lambda spin, papers: np.log1p(spin.standing.age[papers]),
        lambda spin, paper, above: (
            f"It is from {spin.papers['year'][paper]}, {_than_average(above, 'older', 'newer')}."
        ),
        counts_citations=False,
    ),
    Adjustment(
        "citations",
        "citations",
        lambda spin, papers: _relative(np.log1p(degrees_at(spin.citations.backward, papers))) ** 2,
        lambda spin, paper, above: (
            f"It is cited by {counted(int(degrees_at(spin.citations.backward, paper)), 'paper')} "
            "that Spinshelf knows."
        ),
    ),
    Adjustment(
        "recent-citations",
        "recent citations",
        lambda spin, papers: _relative(np.log1p(spin.standing.recent_citations[papers])),
        lambda spin, paper, above: f"Recent papers cite it {_than_average(above)}.",
    ),
    Adjustment(
        "venue-citations",
        "citations to its venue",
        lambda spin, papers: np.log(0.05 + spin.standing.venue_citation_rate[papers]),
        lambda spin, paper, above: f"Its venue is cited {_than_average(above)}’s.",
    ),
    # Many tags match something by chance, and a paper with none should not lose by that alone.
    Adjustment(
        "tag-count",
        "number of tags",
        lambda spin, papers: np.log1p(degrees_at(spin.tags.forward, papers)),
        lambda spin, paper, above: f"It has {_than_average(above, 'more tags', 'fewer tags')}.",
        counts_citations=False,
    ),
)
