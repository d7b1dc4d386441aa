"""People's best films by id: the one ranking behind stored lists, filters and exports."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from filtering.engine.core.data import ABSENT, Floats, Histories, Index, Mask
from filtering.serving.live import LiveModel
from movierec.core.sql import fetch, id_list
from movierec.ratings.models import Mark, MarkKind, Rating, Viewing

SPARE_STEP = 50


class Ranked(NamedTuple):
    """Films, best first."""

    ids: NDArray[np.int64]
    scores: Floats

    def where(self, chosen: NDArray[np.generic] | slice) -> "Ranked":
        return Ranked(self.ids[chosen], self.scores[chosen])  # type: ignore[index]


def rank(
    live: LiveModel,
    histories: Histories,
    n: int,
    *,
    barred: Sequence[Sequence[int]],
    only: Index | None = None,
) -> list[Ranked]:
    """Each person's n best films that they have not rated, less their own `barred` ones."""
    allowed = _allowed(live.films, only)
    # People who need about as many spare films are ranked together. Each one's group depends on
    # them alone, so they get the same list whoever else is being ranked.
    spare = np.array([-(-len(ids) // SPARE_STEP) * SPARE_STEP for ids in barred])
    lists = {}
    for extra in np.unique(spare).tolist():
        rows = np.flatnonzero(spare == extra)
        group = histories if len(rows) == len(histories) else histories.take(rows)
        top = live.model.top(group, min(n + extra, len(live.films)), allowed)
        ids, lengths = live.films.ids[top.films], (top.films != ABSENT).sum(axis=1)
        for place, (row, length) in enumerate(zip(rows.tolist(), lengths.tolist(), strict=True)):
            lists[row] = Ranked(ids[place, :length], top.scores[place, :length])

    new = live.new_films()
    for row, ranked in lists.items():
        if new and (judged := live.model.judge_new(histories.take([row]), new.content)):
            fresh = Ranked(new.films.ids, judged[0])
            if only is not None:
                fresh = fresh.where(only.positions(fresh.ids) != ABSENT)
            ranked = Ranked(
                np.append(ranked.ids, fresh.ids), np.append(ranked.scores, fresh.scores)
            )
            ranked = ranked.where(np.argsort(-ranked.scores, kind="stable"))
        if barred[row]:
            ranked = ranked.where(~np.isin(ranked.ids, barred[row]))
        lists[row] = ranked.where(slice(n))
    return [lists[row] for row in range(len(histories))]


def barred_films(live: LiveModel, people: Index) -> list[list[int]]:
    """For each person, what must not be recommended although it isn't in their history."""
    ids = people.ids.tolist()
    sources: dict[Any, str] = {Mark: f"kind <> '{MarkKind.WATCHLIST}'", Viewing: "TRUE"}
    if new := live.new_films():
        sources[Rating] = f"movie_id IN {id_list(new.films.ids.tolist())}"
    queries = (
        f"SELECT user_id, movie_id FROM {source._meta.db_table}"
        f" WHERE user_id IN {id_list(ids)} AND {condition}"
        for source, condition in sources.items()
    )
    barred = defaultdict(list)
    for user_id, movie_id in fetch(" UNION ".join(queries)):
        barred[user_id].append(movie_id)
    return [barred[user_id] for user_id in ids]


def _allowed(films: Index, only: Index | None) -> Mask | None:
    if only is None:
        return None
    allowed = np.zeros(len(films), dtype=bool)
    positions = films.positions(only.ids)
    allowed[positions[positions != ABSENT]] = True
    return allowed
