"""The protocols that cut everyone at one date, so that no model sees anyone's future."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from filtering.engine.core.data import UNKNOWN_TIME, Histories, Index, Ints, Mask, TrainingData
from filtering.engine.core.holdout import FEWEST_KNOWN, HIT_STARS, before, start_of
from filtering.engine.core.memory import check_memory
from filtering.engine.core.model import Model
from filtering.evaluation import metrics
from filtering.evaluation.protocols import Measurement

CUTOFFS = (10, 100)
ONE_DATE_SHARES = (0.55, 0.7, 0.85)
DIARY_YEARS = 7
FEWEST_DIARY_RATINGS = 20
FEWEST_DIARY_HITS = 3

# What the model is trained on besides the catalogue: the background ratings, nothing, or all.
Setting = Literal["alone", "bare", "community"]


class Cut(NamedTuple):
    """What was known at one date, and what some people went on to like."""

    train: TrainingData
    people: Ints  # their rows in the whole data
    known: Histories
    hits: Histories


# From a cut to its people's lists. A rival that has several settings gives lists for each.
Ranker = Callable[[Cut, int], Sequence[Ints]]


def one_date(data: TrainingData, shares: Sequence[float] = ONE_DATE_SHARES) -> Iterator[Cut]:
    """A cut after each of these shares of the dated ratings."""
    histories = data.histories
    times = histories.times[histories.times != UNKNOWN_TIME]
    for time in np.quantile(times, shares, method="higher") if len(times) else ():
        known = before(histories, time)
        hits = histories.where((histories.times >= time) & (histories.stars >= HIT_STARS))
        people = np.flatnonzero((known.counts >= FEWEST_KNOWN) & (hits.counts > 0))
        if len(people):
            yield _cut(replace(data, histories=known), known.counts > 0, people, hits)


def diaries(data: TrainingData, setting: Setting) -> Iterator[Cut]:
    """A cut at each of the last few New Years. The site's own members are the ones scored."""
    is_member, everyone = data.members, np.ones(len(data.histories), dtype=bool)
    latest = np.datetime64(int(data.histories.times.max(initial=0)), "s").item().year
    last = min(latest, data.content.years.max(initial=0))
    for year in range(max(last - DIARY_YEARS, 1970) + 1, last + 1):
        released = data.of_films(data.content.years < year)
        histories = released.histories
        known, within = before(histories, start_of(year)), before(histories, start_of(year + 1))
        hits = within.where((within.times >= start_of(year)) & (within.stars >= HIT_STARS))
        enough = (known.counts >= FEWEST_DIARY_RATINGS) & (hits.counts >= FEWEST_DIARY_HITS)
        trained = {"alone": ~is_member, "bare": ~everyone, "community": everyone}[setting]
        if len(people := np.flatnonzero(is_member & enough)):
            whole = replace(released, histories=known)
            yield _cut(whole, trained & (known.counts > 0), people, hits)


def model_ranker(kind: type[Model]) -> Ranker:
    def rank(cut: Cut, n: int) -> list[Ints]:
        check_memory(kind, cut.train)
        return [kind.fit(cut.train, kind.tune(cut.train)).top(cut.known, n).films]

    return rank


def judge(
    ranker: Ranker, cuts: Iterable[Cut], tick: Callable[[], None] = lambda: None
) -> Measurement | None:
    """The mean nDCG over every person at every cut, with intervals over people.

    Of a rival's several settings, each figure takes the best, which flatters the rival.
    """
    people, scores = [], []
    for cut in cuts:
        tick()
        people.append(cut.people)
        found = [metrics.hits(lists, cut.hits) for lists in ranker(cut, max(CUTOFFS))]
        scores.append([[metrics.ndcg(f[:, :k], cut.hits.counts) for f in found] for k in CUTOFFS])
    if not people:
        return None
    _, person = np.unique(np.concatenate(people), return_inverse=True)
    counts, result = np.bincount(person).astype(np.float64), Measurement({}, {})
    for k, by_setting in zip(CUTOFFS, np.concatenate(scores, axis=2), strict=True):
        totals = np.bincount(person, by_setting[by_setting.sum(axis=1).argmax()]).astype(np.float64)
        result.figures[f"ndcg@{k}"] = metrics.ratio_estimate(totals, counts)
        result.per_member[f"ndcg@{k}"] = totals
    return result


def _cut(whole: TrainingData, trained: Mask, people: Ints, hits: Histories) -> Cut:
    rows = np.flatnonzero(trained)
    known = replace(whole.histories.take(people), rows=Index(rows).positions(people))
    return Cut(whole.of_raters(rows), people, known, hits.take(people))
