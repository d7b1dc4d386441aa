"""Template tags for charts. They place the shapes, and templates/ui/charts.html draws them.

Widths are percentages and heights are pixels, so a chart fills its column while its text keeps
one size.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from django import template
from django.utils.formats import number_format

from movierec.pages.stars import star_labels

register = template.Library()

Rows = Iterable[Sequence[Any]]  # each (x, y), or (x, y, low, high) with an interval

COLUMN_TOP, COLUMN_HEIGHT = 18, 96
MOST_COLUMN_LETTERS = 44  # what fits side by side on a phone
BAR_ROW_HEIGHT = 38
HISTOGRAM_HEIGHT = 64
PLOT_HEIGHT = 200
LINE_STYLES = 8  # as in static/css/charts.css
MOST_X_TICKS = 6
MOST_DOTS = 30


class Point(NamedTuple):
    x: Any
    y: float
    low: float | None = None
    high: float | None = None

    @property
    def span(self) -> tuple[float, float]:
        """The interval, or the value twice when there is none."""
        if self.low is None or self.high is None or not math.isfinite(self.high - self.low):
            return self.y, self.y
        return self.low, self.high


class Line(NamedTuple):
    """A series, with its points as (x, y) positions in the plot."""

    name: str
    style: int
    path: list[tuple[float, float]]
    band: list[tuple[float, float]]
    dots: list[tuple[float, float]]


@register.inclusion_tag("ui/charts.html#columns")
def column_chart(rows: Rows, title: str, decimals: int = 0, unit: str = "") -> dict[str, Any]:
    """Upright columns for a few short labels in order, such as a histogram. No negative values."""
    points = _points(rows)
    if not points:
        return {}
    tallest = max(point.y for point in points) or 1
    label_step = _label_step([str(point.x) for point in points])
    values = [_number(point.y, decimals, unit) for point in points]
    show_values = _label_step(values) == 1
    slot, base = 100 / len(points), COLUMN_TOP + COLUMN_HEIGHT
    columns = []
    for n, point in enumerate(points):
        height = max(COLUMN_HEIGHT * point.y / tallest, 2) if point.y > 0 else 0
        columns.append(
            {
                "label": str(point.x) if (len(points) - 1 - n) % label_step == 0 else "",
                "value": values[n] if show_values else "",
                "left": (n + 0.1) * slot,
                "middle": (n + 0.5) * slot,
                "top": base - height,
                "height": height,
            }
        )
    description = _description(title, points, decimals, unit)
    return {"columns": columns, "width": 0.8 * slot, "base": base, "description": description}


@register.inclusion_tag("ui/charts.html#bars")
def bar_chart(rows: Rows, title: str, decimals: int = 0, unit: str = "") -> dict[str, Any]:
    """Level bars, each under its label and value, with optional intervals. No negative values."""
    points = _points(rows)
    if not points:
        return {}
    scale = 100 / (max(max(point.y, point.span[1]) for point in points) or 1)
    bars = []
    for n, point in enumerate(points):
        widths = (max(value, 0) * scale for value in (point.y, *point.span))
        bars.append((point.x, _reading(point, decimals, unit), n * BAR_ROW_HEIGHT, *widths))
    description = _description(title, points, decimals, unit)
    return {"bars": bars, "height": len(bars) * BAR_ROW_HEIGHT - 6, "description": description}


@register.inclusion_tag("ui/charts.html#histogram")
def histogram(counts: Sequence[int]) -> dict[str, Any]:
    """A film's ratings as ten small columns, from half a star to five."""
    bars = []
    for n, (label, count) in enumerate(zip(star_labels().values(), counts, strict=True)):
        height = 2 + (HISTOGRAM_HEIGHT - 2) * count / max(counts)
        box = {"left": 10 * n + 0.4, "top": HISTOGRAM_HEIGHT - height, "height": height}
        bars.append({"label": label, "count": count, **box})
    return {"bars": bars}


@register.inclusion_tag("ui/charts.html#lines")
def line_chart(
    series: Mapping[str, Rows], title: str, x_label: str = "", decimals: int = 0, unit: str = ""
) -> dict[str, Any]:
    """A line for each name, with a band where its rows have intervals.

    Numbers on the x axis are placed to scale; anything else is spaced evenly, as first met.
    """
    lines = {name: points for name, rows in series.items() if (points := _points(rows))}
    if not lines:
        return {}
    everything = [point for points in lines.values() for point in points]
    across = _x_positions([point.x for point in everything])
    ticks = _round_ticks([value for point in everything for value in (point.y, *point.span)])

    def down(value: float) -> float:
        return PLOT_HEIGHT * (ticks[-1] - value) / (ticks[-1] - ticks[0])

    tick_decimals = max(0, -math.floor(math.log10(ticks[1] - ticks[0]) + 1e-9))
    x_ticks: list[tuple[str, float]] = []
    for x, position in across.items():
        if not x_ticks or position - x_ticks[-1][1] >= 100 / MOST_X_TICKS:
            x_ticks.append((_x_text(x), position))
    readings = [{p.x: _reading(p, decimals, unit) for p in points} for points in lines.values()]
    return {
        "lines": [
            _line(name, n, sorted((across[p.x], down(p.y), *map(down, p.span)) for p in points))
            for n, (name, points) in enumerate(lines.items())
        ],
        "x_ticks": x_ticks,
        "y_ticks": [(_number(tick, tick_decimals, unit), down(tick)) for tick in ticks],
        "table": [(_x_text(x), [column.get(x) for column in readings]) for x in across],
        "title": title,
        "x_label": x_label,
        "height": PLOT_HEIGHT,
    }


def _points(rows: Rows) -> list[Point]:
    return [Point(*row) for row in rows if row[1] is not None and math.isfinite(row[1])]


def _line(name: str, index: int, placed: Sequence[tuple[float, ...]]) -> Line:
    """Each row of `placed` is an x position, then the y positions of a value, its low and high."""
    path = [(x, y) for x, y, _low, _high in placed]
    lows = [(x, low) for x, _y, low, _high in placed]
    highs = [(x, high) for x, _y, _low, high in placed]
    band = lows + highs[::-1] if lows != highs else []
    return Line(name, index % LINE_STYLES, path, band, dots=path if len(path) <= MOST_DOTS else [])


def _x_positions(xs: Sequence[Any]) -> dict[Any, float]:
    """Each distinct x and its place across the plot in per cent, from left to right."""
    if all(isinstance(x, int | float) for x in xs):
        values = {x: x for x in sorted(xs)}
    else:
        values = {x: n for n, x in enumerate(dict.fromkeys(xs))}
    low, high = min(values.values()), max(values.values())
    return {x: 3 + 94 * (v - low) / (high - low) if high > low else 50 for x, v in values.items()}


def _round_ticks(values: Sequence[float]) -> list[float]:
    """Two or more evenly spaced round numbers that enclose the values."""
    low, high = min(values), max(values)
    rough = max(high - low, abs(high) / 100, 1e-6 if high else 1) / 4
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    first = math.floor(low / step)
    return [n * step for n in range(first, max(math.ceil(high / step), first + 1) + 1)]


def _label_step(labels: Sequence[str]) -> int:
    """Show one label in this many, so that they don't run into each other."""
    return math.ceil(len(labels) * (max(map(len, labels)) + 0.4) / MOST_COLUMN_LETTERS)


def _description(title: str, points: Iterable[Point], decimals: int, unit: str) -> str:
    return f"{title}. " + "; ".join(f"{p.x}: {_reading(p, decimals, unit)}" for p in points)


def _reading(point: Point, decimals: int, unit: str) -> str:
    low, high = point.span
    interval = f" ({_number(low, decimals)}–{_number(high, decimals)})" if low < high else ""
    return _number(point.y, decimals, unit) + interval


def _x_text(x: object) -> str:
    return number_format(f"{x:g}") if isinstance(x, float) else str(x)


def _number(value: float, decimals: int, unit: str = "") -> str:
    text = f"{value:.{decimals}f}"
    return (text if text.isdigit() else number_format(text)) + unit
