"""A report laid out for reading, on a page, in a terminal or in a spreadsheet."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from django.utils.formats import number_format
from django.utils.translation import gettext as _

from filtering.evaluation.figures import EvaluationReport, Figure
from movierec.core.files.formulas import write_rows
from movierec.experiments.kinds import (
    DESCRIPTIONS,
    LOWER_IS_BETTER,
    METRIC_NOTES,
    METRICS,
    NEEDS,
    SETTINGS,
    Kind,
)

SIGNIFICANT = 0.05


class Cell(NamedTuple):
    """A figure as text."""

    value: str = "–"
    margin: str = ""
    p_value: str = ""
    significant: bool = False
    best: bool = False


@dataclass
class FigureTable:
    """Models down the side. Across are the metrics, or the settings where those vary."""

    figures: list[Figure]

    @cached_property
    def title(self) -> str:
        first = self.figures[0]
        if first.setting is not None:
            return f"{metric_name(first.metric)} · {SETTINGS[Kind(first.experiment)]}"
        if cutoff := cutoff_of(first):
            return _("Top %(number)s") % {"number": cutoff}
        return _("Predicted stars")

    @cached_property
    def columns(self) -> dict[str, list[Figure]]:
        return grouped(self.figures, lambda f: str(f.setting or METRICS[family_of(f)]))

    @property
    def rows(self) -> dict[str, list[Cell]]:
        cells = {
            (figure.model, heading): cell_of(figure, column)
            for heading, column in self.columns.items()
            for figure in column
        }
        return {
            figure.model: [cells.get((figure.model, heading), Cell()) for heading in self.columns]
            for figure in self.figures
        }


@dataclass
class Section:
    """One experiment. It has no figures where the ratings were too few to run it."""

    kind: Kind
    figures: list[Figure]

    @property
    def description(self) -> str:
        return str(DESCRIPTIONS[self.kind])

    @property
    def needs(self) -> str:
        return str(NEEDS.get(self.kind, ""))

    @property
    def against(self) -> str:
        return next((figure.against for figure in self.figures if figure.against), "")

    @property
    def setting_name(self) -> str:
        return str(SETTINGS.get(self.kind, ""))

    @property
    def notes(self) -> list[tuple[object, object]]:
        """Each metric's name and meaning."""
        return [(METRICS[name], METRIC_NOTES[name]) for name in grouped(self.figures, family_of)]

    @cached_property
    def tables(self) -> list[FigureTable]:
        parts = grouped(self.figures, (lambda f: f.metric) if self.setting_name else cutoff_of)
        return [FigureTable(figures) for figures in parts.values()]

    @cached_property
    def plotted(self) -> list[Figure]:
        """The figures of the experiment's main metric."""
        metric = "f@10" if self.kind == Kind.RANKING else self.figures[0].metric
        return [f for f in self.figures if f.metric == metric and f.value is not None]

    @cached_property
    def plot_title(self) -> str:
        metric = self.plotted[0].metric
        lower = metric in LOWER_IS_BETTER
        text = _("%(metric)s: lower is better") if lower else _("%(metric)s: higher is better")
        return text % {"metric": metric_name(metric)}

    @property
    def bars(self) -> list[tuple[Any, ...]]:
        return [(f.model, f.value, f.low, f.high) for f in sorted(self.plotted, key=badness)]

    @property
    def lines(self) -> dict[str, list[tuple[Any, ...]]]:
        return {
            model: [(f.setting, f.value, f.low, f.high) for f in figures]
            for model, figures in grouped(self.plotted, lambda f: f.model).items()
        }


def sections(report: EvaluationReport, kinds: Iterable[str]) -> list[Section]:
    figures = grouped(report.figures, lambda figure: figure.experiment)
    return [Section(Kind(kind), figures.get(kind, [])) for kind in kinds]


def write_csv(report: EvaluationReport, out: Any) -> None:
    rows = ([f"{x:.6g}" if isinstance(x, float) else x for x in f] for f in report.figures)
    write_rows(out, [Figure._fields, *rows])


def cell_of(figure: Figure, column: list[Figure]) -> Cell:
    if figure.value is None:
        return Cell()
    p = figure.p_value
    scores = {badness(other) for other in column if other.value is not None}
    return Cell(
        value=decimal(figure.value),
        margin=f"±{decimal(figure.margin)}" if figure.margin else "",
        p_value="" if p is None else f"p<{decimal(0.001)}" if p < 0.001 else f"p={decimal(p)}",
        significant=p is not None and p < SIGNIFICANT,
        best=len(scores) > 1 and badness(figure) == min(scores),
    )


def decimal(value: float) -> str:
    return number_format(f"{value:.3f}")


def badness(figure: Figure) -> float:
    return (figure.value or 0) * (1 if figure.metric in LOWER_IS_BETTER else -1)


def family_of(figure: Figure) -> str:
    return figure.metric.partition("@")[0]


def cutoff_of(figure: Figure) -> str:
    return figure.metric.partition("@")[2]


def metric_name(metric: str) -> str:
    name, at, cutoff = metric.partition("@")
    return f"{METRICS[name]}{at}{cutoff}"


def grouped(figures: list[Figure], key: Callable[[Figure], Hashable]) -> dict[Any, list[Figure]]:
    groups = defaultdict(list)
    for figure in figures:
        groups[key(figure)].append(figure)
    return dict(groups)
