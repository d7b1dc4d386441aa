"""How accurate a run is, and whether it is clearly worse than another."""

from dataclasses import replace

import numpy as np

from filtering.engine.registry import model_class
from filtering.evaluation import metrics
from filtering.models import TrainingRun
from filtering.training.loading import Site

PLACES = 10
MOST_RATERS = 1000
FEWEST_RATINGS = 8
HELD_OUT_SHARE = 0.25
FEWEST_TO_COMPARE = 20
TOLERATED_LOSS = 0.15


def measure(run: TrainingRun, site: Site) -> None:
    """Record nDCG and coverage at 10, from a fit without some raters' latest ratings."""
    histories = site.data.histories
    # Chosen by a hash of the id, so that successive runs test mostly the same people.
    shuffled = np.argsort(_scramble(site.raters.ids))
    rows = np.sort(shuffled[histories.counts[shuffled] >= FEWEST_RATINGS][:MOST_RATERS])
    tested = histories.take(rows)
    # Ties in time fall the same way in each run, too.
    luck = _scramble(site.raters.ids[rows][tested.members] << 31 | site.films.ids[tested.films])
    places = np.empty(len(luck), dtype=np.int64)
    places[np.lexsort((luck, tested.times, tested.members))] = np.arange(len(luck))
    latest = (
        tested.indptr[1:][tested.members] - places <= HELD_OUT_SHARE * tested.counts[tested.members]
    )
    liked = tested.where(latest & (tested.stars >= metrics.HIT_STARS))
    scored = np.flatnonzero(liked.counts)

    run.ndcg_by_rater = {}
    if len(scored):
        kept = np.ones(len(histories.films), dtype=bool)
        kept[np.isin(histories.members, rows, kind="table")] = ~latest
        train = histories.where(kept)
        model = model_class(run.model_name).fit(replace(site.data, histories=train), run.tuning)
        lists = model.top(train.take(rows[scored]), PLACES).films
        ndcg = metrics.ndcg(metrics.hits(lists, liked.take(scored)), liked.counts[scored])
        ids = site.raters.ids[rows[scored]].tolist()
        run.ndcg_by_rater = dict(zip(map(str, ids), ndcg.round(3).tolist(), strict=True))
        run.ndcg = float(ndcg.mean())
        run.coverage = metrics.coverage(lists, histories.n_films)
    run.save(update_fields=["ndcg", "coverage", "ndcg_by_rater"])


def clearly_worse(run: TrainingRun, than: TrainingRun) -> bool:
    """Whether, for the raters that both were tested on, it surely loses more than is tolerated."""
    new, old = run.ndcg_by_rater or {}, than.ndcg_by_rater or {}
    both = new.keys() & old.keys()
    if len(both) < FEWEST_TO_COMPARE:
        return False
    margins = [new[rater] - (1 - TOLERATED_LOSS) * old[rater] for rater in both]
    return metrics.estimate(margins).high < 0


def _scramble(ids: np.ndarray) -> np.ndarray:
    mixed = ids.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    return (mixed ^ mixed >> np.uint64(32)) * np.uint64(0xD6E8FEB86659FD93)
