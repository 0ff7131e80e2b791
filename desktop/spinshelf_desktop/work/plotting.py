"""The map's two layouts, by likeness and by year, and what its colours stand for."""

from collections import defaultdict
from statistics import median

from msgspec import Struct
from msgspec.structs import replace

from spinshelf_engine import ops

Dot = ops.mapping.Dot

_GOLDEN = 0.618034
"""Multiples of it spread evenly between 0 and 1, with no randomness."""


class Region(Struct, frozen=True):
    name: str
    x: float
    y: float
    """Where its name stands."""
    dots: list[Dot]


class Plot(Struct, frozen=True):
    dots: dict[int, Dot] = {}
    regions: list[Region] = []
    links: list[tuple[int, int]] = []
    topics: list[str] = []
    """If there are any, colours stand for them; otherwise for the regions."""
    years: list[tuple[int, float, float]] = []
    """On the timeline, each year with the left and right edge of its band. Year 0 holds the undated papers."""

    def hue_of(self, dot: Dot) -> int | None:
        names = self.topics or [region.name for region in self.regions]
        name = dot.topic if self.topics else dot.region
        return names.index(name) if name in names else None


def by_likeness(mapped: ops.mapping.PaperMap) -> Plot:
    regions = []
    for name in mapped.regions:
        if dots := [dot for dot in mapped.dots.values() if dot.region == name]:
            regions.append(Region(name, median(dot.x for dot in dots), min(dot.y for dot in dots), dots))
    topics = sorted({dot.topic for dot in mapped.dots.values()} - {""})
    return Plot(mapped.dots, regions, mapped.links, topics if len(topics) > 1 else [])


def by_year(plot: Plot) -> Plot:
    """A lane for each region. A crowded year gets a wider band, and a year without papers none."""
    groups = {region.name: region.dots for region in plot.regions}
    if others := [dot for dot in plot.dots.values() if not dot.region]:
        groups[""] = others
    lanes = list(groups)
    cells: dict[int, dict[str, list[Dot]]] = defaultdict(lambda: defaultdict(list))
    for dot in plot.dots.values():
        cells[dot.paper.record.year or 0][dot.region].append(dot)
    widths = {year: max(map(len, cells[year].values())) ** 0.7 for year in sorted(cells)}
    total, left = sum(widths.values()), 0.0
    moved, years = {}, []
    for year, width in widths.items():
        for lane, dots in cells[year].items():
            for place, dot in enumerate(dots):
                down = 0.5 + 0.6 * ((0.5 + place * _GOLDEN) % 1 - 0.5)
                x, y = (
                    left + width / total * (place + 0.5) / len(dots),
                    (lanes.index(lane) + down) / len(lanes),
                )
                moved[dot.paper.id] = replace(dot, x=x, y=y)
        years.append((year, left, left + width / total))
        left += width / total
    regions = [
        Region(name, 0, (lane + 0.5) / len(lanes), [moved[dot.paper.id] for dot in groups[name]])
        for lane, name in enumerate(lanes)
    ]
    return replace(plot, dots={key: moved[key] for key in plot.dots}, regions=regions, years=years)
