"""Charts as SVG, drawn on the server and coloured by static/css/charts.css.

Widths are percentages and heights are pixels, so a chart fills its column while its text keeps
one size. The markup is built here because templates would be slower and would localise the
decimal points of coordinates.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from django import template
from django.utils.formats import number_format
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

register = template.Library()

Rows = Iterable[Sequence[Any]]  # each (x, y), or (x, y, low, high) with an interval

COLUMN_TOP, COLUMN_HEIGHT = 18, 96
MOST_COLUMN_LETTERS = 44  # what fits side by side on a phone
BAR_ROW = 38
PLOT_HEIGHT = 200
MOST_X_TICKS = 6
MOST_DOTS = 30
SERIES_STYLES = 8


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


@register.simple_tag
def column_chart(rows: Rows, title: str, decimals: int = 0, unit: str = "") -> SafeString:
    """Upright columns for a few short labels in order, such as a histogram. No negative values."""
    points = _points(rows)
    if not points:
        return SafeString()
    tallest = max(point.y for point in points) or 1
    slot, base = 100 / len(points), COLUMN_TOP + COLUMN_HEIGHT
    label_every = _every([str(point.x) for point in points])
    values = [_number(point.y, decimals, unit) for point in points]
    show_values = _every(values) == 1
    parts = []
    for n, (point, value) in enumerate(zip(points, values, strict=True)):
        height, middle = COLUMN_HEIGHT * point.y / tallest, f"{(n + 0.5) * slot:.2f}%"
        if point.y > 0:
            height = max(height, 2)
            parts.append(
                f'<rect class="chart-bar" x="{(n + 0.1) * slot:.2f}%" y="{base - height:.1f}" '
                f'width="{0.8 * slot:.2f}%" height="{height:.1f}" rx="3"/>'
            )
            if show_values:
                parts.append(_text(value, middle, base - height - 5, "middle", "chart-value"))
        if (len(points) - 1 - n) % label_every == 0:
            parts.append(_text(point.x, middle, base + 17, "middle"))
    parts.append(f'<line class="chart-rule" x2="100%" y1="{base}" y2="{base}"/>')
    return _picture(parts, base + 22, _spoken(title, points, decimals, unit))


@register.simple_tag
def bar_chart(rows: Rows, title: str, decimals: int = 0, unit: str = "") -> SafeString:
    """Level bars, each under its label and value, with optional intervals. No negative values."""
    points = _points(rows)
    if not points:
        return SafeString()
    scale = 100 / (max(max(point.y, point.span[1]) for point in points) or 1)
    parts = []
    for n, point in enumerate(points):
        top = n * BAR_ROW
        parts += [
            _text(point.x, "0", top + 14, "start", "chart-name"),
            _text(_reading(point, decimals, unit), "100%", top + 14, "end", "chart-value"),
            f'<rect class="chart-track" y="{top + 21}" width="100%" height="8" rx="4"/>',
            f'<rect class="chart-bar" y="{top + 21}" width="{max(point.y, 0) * scale:.2f}%" '
            'height="8" rx="4"/>',
        ]
        low, high = point.span
        if low < high:
            parts.append(
                f'<line class="chart-whisker" x1="{max(low, 0) * scale:.2f}%" '
                f'x2="{high * scale:.2f}%" y1="{top + 25}" y2="{top + 25}"/>'
            )
    return _picture(parts, len(points) * BAR_ROW - 6, _spoken(title, points, decimals, unit))


@register.simple_tag
def line_chart(
    series: Mapping[str, Rows], title: str, x_label: str = "", decimals: int = 0, unit: str = ""
) -> SafeString:
    """A line for each name, with a band where its rows have intervals.

    Numbers on the x axis are placed to scale; anything else is spaced evenly, as first met.
    """
    lines = {name: points for name, rows in series.items() if (points := _points(rows))}
    if not lines:
        return SafeString()
    everything = [point for points in lines.values() for point in points]
    across = _x_positions([point.x for point in everything])
    ticks = _round_ticks([value for point in everything for value in (point.y, *point.span)])

    def down(value: float) -> float:
        return PLOT_HEIGHT * (ticks[-1] - value) / (ticks[-1] - ticks[0])

    parts = []
    tick_decimals = max(0, -math.floor(math.log10(ticks[1] - ticks[0]) + 1e-9))
    for tick in ticks:
        y = down(tick)
        parts.append(f'<line class="chart-rule" x2="100%" y1="{y:.1f}" y2="{y:.1f}"/>')
        parts.append(_text(_number(tick, tick_decimals, unit), "-8", y + 4, "end"))
    labelled = -math.inf
    for x, position in across.items():
        if position - labelled >= 100 / MOST_X_TICKS:
            parts.append(_text(_x_text(x), f"{position:.2f}%", PLOT_HEIGHT + 18, "middle"))
            labelled = position
    if x_label:
        parts.append(_text(x_label, "50%", PLOT_HEIGHT + 38, "middle"))

    keys = []
    for n, (name, points) in enumerate(lines.items()):
        style = f"chart-series chart-series-{n % SERIES_STYLES}"
        placed = sorted((across[p.x], down(p.y), *map(down, p.span)) for p in points)
        parts.append(f'<g class="{style}">{_line(placed)}</g>')
        keys.append(
            f'<li class="{style}"><svg width="26" height="8" aria-hidden="true">'
            f'<path class="chart-line" d="M1 4H25"/></svg>{escape(name)}</li>'
        )
    height = PLOT_HEIGHT + (44 if x_label else 24)
    legend = f'<ul class="chart-legend">{"".join(keys)}</ul>' if len(keys) > 1 else ""
    return mark_safe(
        f'<div><div class="chart-plot">{_picture(parts, height, title)}</div>{legend}'
        f"{_table(lines, across, title, x_label, decimals, unit)}</div>"
    )


def _points(rows: Rows) -> list[Point]:
    return [Point(*row) for row in rows if row[1] is not None and math.isfinite(row[1])]


def _line(placed: Sequence[tuple[float, ...]]) -> str:
    """From each point's place across, and the places down of its value, low and high."""
    path = " ".join(f"{x:.2f},{y:.1f}" for x, y, _low, _high in placed)
    shapes = f'<polyline class="chart-line" points="{path}"/>'
    if any(low != high for _x, _y, low, high in placed):
        edge = [(x, low) for x, _y, low, _high in placed]
        edge += [(x, high) for x, _y, _low, high in reversed(placed)]
        band = " ".join(f"{x:.2f},{y:.1f}" for x, y in edge)
        shapes = f'<polygon class="chart-band" points="{band}"/>{shapes}'
    dotted = placed if len(placed) <= MOST_DOTS else []
    dots = "".join(f'<circle cx="{x:.2f}%" cy="{y:.1f}" r="3"/>' for x, y, *_span in dotted)
    # Polylines take no percentages, so they are drawn in a box that stretches.
    return (
        f'<svg viewBox="0 0 100 {PLOT_HEIGHT}" height="{PLOT_HEIGHT}" '
        f'preserveAspectRatio="none">{shapes}</svg>{dots}'
    )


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


def _table(
    lines: Mapping[str, Sequence[Point]],
    xs: Iterable[Any],
    title: str,
    x_label: str,
    decimals: int,
    unit: str,
) -> str:
    """The figures behind a line chart, for those who can't see it or want them exactly."""
    columns = [{p.x: _reading(p, decimals, unit) for p in points} for points in lines.values()]
    corner = f'<th scope="col">{escape(x_label)}</th>' if x_label else "<td></td>"
    head = "".join(f'<th scope="col">{escape(name)}</th>' for name in lines)
    body = "".join(
        f'<tr><th scope="row">{escape(_x_text(x))}</th>'
        + "".join(f"<td>{escape(column.get(x, '–'))}</td>" for column in columns)
        + "</tr>"
        for x in xs
    )
    return (
        f'<details class="chart-figures"><summary>{escape(_("Show the figures"))}</summary>'
        f'<div tabindex="0" role="group" aria-label="{escape(title)}">'
        f"<table><thead><tr>{corner}{head}</tr></thead><tbody>{body}</tbody></table></div></details>"
    )


def _picture(parts: Iterable[str], height: int, label: str) -> SafeString:
    return mark_safe(
        f'<svg class="chart" width="100%" height="{height}" role="img" '
        f'aria-label="{escape(label)}">{"".join(parts)}</svg>'
    )


def _text(text: object, x: str, y: float, anchor: str, style: str = "chart-label") -> str:
    return f'<text class="{style}" x="{x}" y="{y:.1f}" text-anchor="{anchor}">{escape(text)}</text>'


def _every(labels: Sequence[str]) -> int:
    """Show one label in this many, so that they don't run into each other."""
    return math.ceil(len(labels) * (max(map(len, labels)) + 0.4) / MOST_COLUMN_LETTERS)


def _spoken(title: str, points: Iterable[Point], decimals: int, unit: str) -> str:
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
