"""How accurate a run is, and whether it is so much worse than the live one that it must wait."""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from filtering.engine.core.holdout import FEWEST_PEOPLE, Holdout, at_date, hold_out
from filtering.engine.registry import model_class
from filtering.evaluation import metrics
from filtering.models import TrainingRun
from filtering.training.loading import SiteData

PLACES = 10
TOLERATED_LOSS = 0.15
CONFIDENCE = 0.975

ByRater = dict[str, float]  # The keys are user ids, as text for JSON's sake.


class Trial(NamedTuple):
    ndcg: ByRater
    coverage: float


def measure(run: TrainingRun, site: SiteData) -> None:
    """Record nDCG and coverage at 10, from a fit to everyone's history up to one date."""
    run.ndcg_by_rater = {}
    if holdout := hold_out(site.data):
        run.ndcg_by_rater, run.coverage = _try_out(run, holdout, site)
        run.ndcg = float(np.average(list(run.ndcg_by_rater.values()), weights=holdout.weights))
        cut = int(holdout.train.histories.times.max()) + 1
        run.tested_from = cut if holdout.hits.times.min() >= cut else None
    run.save(update_fields=["ndcg", "coverage", "ndcg_by_rater", "tested_from"])


def clearly_worse(run: TrainingRun, live: TrainingRun, site: SiteData) -> bool:
    """Whether a measured run surely loses more accuracy than is tolerated."""
    if not (holdout := hold_out(site.data)):
        return False
    # If the live run was never measured, its settings are tried on today's data instead.
    before = live.ndcg_by_rater or _try_out(live, holdout, site).ndcg
    if not _loses(run.ndcg_by_rater or {}, before, holdout, site):
        return False
    if not live.ndcg_by_rater or live.tested_from in (None, run.tested_from):
        return True
    # Some dates are harder to predict from than others, so the loss must show at the same one.
    holdout = at_date(site.data, live.tested_from)
    if not len(holdout.rows):
        return True
    return _loses(_try_out(run, holdout, site).ndcg, before, holdout, site)


def _try_out(run: TrainingRun, holdout: Holdout, site: SiteData) -> Trial:
    model = model_class(run.model_name).fit(holdout.train, run.tuning)
    lists = model.top(holdout.train.histories.take(holdout.rows), PLACES, holdout.allowed).films
    ndcg = metrics.ndcg(metrics.hits(lists, holdout.hits), holdout.hits.counts)
    by_rater = dict(zip(_raters(holdout, site), ndcg.round(3).tolist(), strict=True))
    return Trial(by_rater, metrics.coverage(lists, len(site.films)))


def _loses(new: ByRater, old: ByRater, holdout: Holdout, site: SiteData) -> bool:
    """A weighted paired t-test, in which the site's members count for more than other raters."""
    pairs = [
        (new[rater] - (1 - TOLERATED_LOSS) * old[rater], weight)
        for rater, weight in zip(_raters(holdout, site), holdout.weights.tolist(), strict=True)
        if rater in new and rater in old
    ]
    if len(pairs) < FEWEST_PEOPLE:
        return False
    margins, weights = np.array(pairs).T
    weights /= weights.sum()
    mean, people = margins @ weights, 1 / (weights @ weights)
    error = np.sqrt(np.square(margins - mean) @ weights / (people - 1))
    return bool(mean + stdtrit(people - 1, CONFIDENCE) * error < 0)


def _raters(holdout: Holdout, site: SiteData) -> list[str]:
    return [str(pk) for pk in site.raters.ids[holdout.rows].tolist()]
