"""The results of experiments, as plain values."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple


class Figure(NamedTuple):
    """One measurement. A number is None where there was too little data for it."""

    experiment: str
    setting: int | None  # the percentage of ratings kept, or the number of ratings known
    model: str
    metric: str
    value: float | None
    low: float | None  # the 95% confidence interval
    high: float | None
    against: str  # the model of the paired t-test, if there was one
    p_value: float | None

    @property
    def margin(self) -> float | None:
        if self.low is None or self.high is None:
            return None
        return (self.high - self.low) / 2


@dataclass
class EvaluationReport:
    raters: int
    films: int
    ratings: int
    figures: list[Figure] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)  # why, by model

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> EvaluationReport:
        """The reverse of `dataclasses.asdict`."""
        return replace(cls(**stored), figures=[Figure(*figure) for figure in stored["figures"]])
