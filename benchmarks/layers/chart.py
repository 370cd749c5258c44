"""Draws throughputs in percent as SVG, on a logarithmic scale."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

COLORS = {"Weft": "#0b62c4", "Weft, hints off": "#7d8794", "ContextPyPy": "#d9480f",
          "ContextPy on PyPy": "#862e9c", "ContextL": "#2b8a3e"}
TICKS = [1, 3, 10, 30, 100, 300]
LOWEST, HIGHEST = 0.7, 500
TOP, BOTTOM, MARGIN, STEP = 70, 310, 50, 36


@dataclass(frozen=True)
class Published:
    """A figure, or a range of them, for these places on the axis."""

    system: str
    places: Sequence[int]
    low: float
    high: float

    def covers(self, place: int) -> bool:
        return place in self.places

    def describe(self) -> str:
        return f"{self.system} {self.low:g}" + (f"-{self.high:g}%" if self.high > self.low else "%")


@dataclass(frozen=True)
class Series:
    system: str
    percents: Mapping[int, float]


@dataclass(frozen=True)
class Panel:
    title: str
    axis: str
    published: Sequence[Published]
    measured: Sequence[Series]
    labels: Mapping[int, str] = field(default_factory=dict)

    @property
    def places(self) -> list[int]:
        return list(self.measured[0].percents)

    @property
    def width(self) -> int:
        return max(STEP * len(self.places), 120)


def height_of(percent: float) -> int:
    share = math.log(min(max(percent, LOWEST), HIGHEST) / LOWEST) / math.log(HIGHEST / LOWEST)
    return round(BOTTOM - share * (BOTTOM - TOP))


def text(x: float, y: float, words: str, anchor: str = "middle", color: str = "#222") -> str:
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}" fill="{color}">{words}</text>'


def draw_panel(panel: Panel, left: int) -> Iterator[str]:
    step = panel.width / len(panel.places)
    xs = {place: left + step * (index + 0.5) for index, place in enumerate(panel.places)}
    yield text(left + panel.width / 2, TOP - 8, panel.title)
    yield text(left + panel.width / 2, BOTTOM + 34, panel.axis)
    for tick in TICKS:
        yield f'<path d="M{left} {height_of(tick)}h{panel.width}" stroke="#ddd"/>'
        yield text(left - 4, height_of(tick) + 4, f"{tick}%", "end")
    for place, x in xs.items():
        yield text(x, BOTTOM + 16, panel.labels.get(place, str(place)))
    for each in panel.published:
        top, bottom = height_of(each.high) - 2, height_of(each.low) + 2
        yield (f'<rect x="{xs[each.places[0]] - step / 2 + 2:g}" y="{top}" '
               f'width="{step * len(each.places) - 4:g}" height="{bottom - top}" '
               f'fill="{COLORS[each.system]}" opacity="{0.2 if each.high > each.low else 1}"/>')
    for series in panel.measured:
        for place, percent in series.percents.items():
            yield (f'<circle cx="{xs[place]:g}" cy="{height_of(percent)}" r="4.5" '
                   f'fill="{COLORS[series.system]}"/>')


def draw(panels: Sequence[Panel]) -> str:
    parts = [text(MARGIN, 20, "Throughput against the same work without layers. Dots are measured;"
                  " bars and bands are published figures and ranges.", "start")]
    parts += [text(MARGIN + 140 * index, 40, f"■ {system}", "start", color)
              for index, (system, color) in enumerate(COLORS.items())]
    left = MARGIN
    for panel in panels:
        parts += draw_panel(panel, left)
        left += panel.width + MARGIN
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{left}" height="{BOTTOM + 46}" '
        'font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>', *parts, "</svg>\n"])
