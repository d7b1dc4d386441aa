"""Stars and scores for given people and films.

Pair i is row `rows[i]` of the histories and the film with id `ids[i]`. A film that the model
can't judge gets NaN.
"""

from collections.abc import Iterator

import numpy as np

from filtering.engine.core.arrays import blocks
from filtering.engine.core.data import ABSENT, Floats, Histories, Ints
from filtering.engine.core.model import Prediction
from filtering.serving.live import LiveModel


def predict(live: LiveModel, histories: Histories, rows: Ints, ids: Ints) -> Prediction:
    stars, spread = np.full((2, len(ids)), np.nan, dtype=np.float32)
    films = live.films.positions(ids)
    known = films != ABSENT
    if known.any():
        stars[known], spread[known] = live.model.predict(histories, rows[known], films[known])
    for pairs, places, _, prediction in _judge_new(live, histories, rows, ids, ~known):
        stars[pairs], spread[pairs] = prediction.stars[places], prediction.spread[places]
    return Prediction(stars, spread)


def score(live: LiveModel, histories: Histories, rows: Ints, ids: Ints) -> Floats:
    scores = np.full(len(ids), np.nan, dtype=np.float32)
    films = live.films.positions(ids)
    known = films != ABSENT
    for block in blocks(len(histories), len(live.films)):
        pairs = known & (rows >= block[0]) & (rows <= block[-1])
        if pairs.any():
            whole = live.model.score(histories.take(block))
            scores[pairs] = whole[rows[pairs] - block[0], films[pairs]]
    for new_pairs, places, new_scores, _ in _judge_new(live, histories, rows, ids, ~known):
        scores[new_pairs] = new_scores[places]
    return scores


def _judge_new(
    live: LiveModel, histories: Histories, rows: Ints, ids: Ints, unknown: np.ndarray
) -> Iterator[tuple[Ints, Ints, Floats, Prediction]]:
    """For each person: their pairs with films added since training, and the verdicts on those."""
    if unknown.any() and (new := live.new_films()):
        places = new.films.positions(ids)
        for row in np.unique(rows[places != ABSENT]):
            if judged := live.model.judge_new(histories.take([row]), new.content):
                pairs = np.flatnonzero((rows == row) & (places != ABSENT))
                yield pairs, places[pairs], *judged
