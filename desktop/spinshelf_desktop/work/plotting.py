"""Where each paper stands on the map: across by year, and near the papers that it is linked to."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean

from msgspec import Struct

from spinshelf_engine.domain.records import Paper

_SWEEPS = 10
_GOLDEN = 0.618034
"""Multiples of it spread evenly between 0 and 1, with no randomness."""


class Dot(Struct, frozen=True):
    paper: Paper
    recommended: bool
    x: float
    y: float
    """Both from 0 to 1."""


class Plot(Struct, frozen=True):
    dots: dict[int, Dot] = {}
    """By paper, the recommendations first and in their order."""
    links: list[tuple[int, int]] = []
    years: list[tuple[int, float, float]] = []
    """Each year with the left and right edge of its band. Year 0 holds the undated papers."""


def plot(own: Sequence[Paper], recommended: Sequence[Paper], citations: Iterable[tuple[int, int]]) -> Plot:
    papers = {paper.id: paper for paper in (*recommended, *own)}
    links = [(a, b) for a, b in citations if a in papers and b in papers]
    by_year = defaultdict(list)
    for paper in papers.values():
        by_year[paper.record.year or 0].append(paper.id)
    heights = _heights(list(by_year.values()), links)
    # A crowded year gets a wider band, and a year without papers none.
    widths = {year: len(by_year[year]) ** 0.5 for year in sorted(by_year)}
    total, left = sum(widths.values()), 0.0
    across, years = {}, []
    for year, width in widths.items():
        for place, paper_id in enumerate(by_year[year]):
            across[paper_id] = left + width / total * (0.15 + 0.7 * ((0.5 + place * _GOLDEN) % 1))
        years.append((year, left, left + width / total))
        left += width / total
    suggested = {paper.id for paper in recommended}
    dots = {key: Dot(paper, key in suggested, across[key], heights[key]) for key, paper in papers.items()}
    return Plot(dots, links, years)


def _heights(columns: list[list[int]], links: list[tuple[int, int]]) -> dict[int, float]:
    """Sorts each column by the mean height of its papers' neighbours, and spaces it evenly."""
    neighbours = defaultdict(list)
    for a, b in links:
        neighbours[a].append(b)
        neighbours[b].append(a)
    heights = {paper_id: paper_id * _GOLDEN % 1 for papers in columns for paper_id in papers}
    for _ in range(_SWEEPS):
        for number, papers in enumerate(columns):
            papers.sort(key=lambda key: fmean([heights[other] for other in (key, *neighbours[key])]))
            stagger = 0.25 + 0.5 * (number * _GOLDEN % 1)
            heights.update({key: (place + stagger) / len(papers) for place, key in enumerate(papers)})
    return heights
