"""A trained model applied to some people. It takes and gives ids, and hides the arrays."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from filtering.engine.core import variety
from filtering.engine.core.arrays import blocks
from filtering.engine.core.data import ABSENT, Action, Content, Floats, Histories, Index, Ints, Mask
from filtering.engine.core.model import Explanation, Prediction
from filtering.serving.reasons import Citation
from filtering.serving.results import CONFIDENCES, Estimate, HistoryUse
from filtering.serving.trained_model import TrainedModel
from filtering.training.loading import LoadedHistories, load_content, load_histories
from movierec.movies.models import FeatureKind, Movie
from movierec.ratings.likes import NEUTRAL_STARS
from movierec.social.friends.likes import FriendLike, likes_of_friends

SPARE_STEP = 50
OWN_TASTE = 0.9  # the share of a film's general score that the greatest adventure takes away
# A film is doubtful if predicted this far below the person's mean, unless it has these stars.
WELL_BELOW, GOOD_ENOUGH = 0.5, 3.75


class Ranked(NamedTuple):
    """Films, best first."""

    ids: NDArray[np.int64]
    scores: Floats

    def where(self, chosen: NDArray[np.generic] | slice) -> Ranked:
        return Ranked(self.ids[chosen], self.scores[chosen])  # type: ignore[index]

    def among(self, ids: Collection[int], n: int) -> Ranked:
        """The best n of these films."""
        return self.where(np.isin(self.ids, list(ids))).where(slice(n))


class MemberScorer:
    """Methods that take no person are for a scorer of one person."""

    def __init__(
        self, model: TrainedModel, user_ids: Collection[int], histories: Histories | None = None
    ) -> None:
        """Their histories are read from the database, unless they are given in order of id."""
        self.model = model
        self.people = people = Index(sorted(user_ids))
        if histories is None:
            loaded = load_histories(people, model.films, model.features, model.raters, self._kinds)
        else:
            loaded = LoadedHistories(histories, Index([]))
        self.histories, self._other_films = loaded
        self._engine = model.engine.prepared_for(self.histories)

    def for_others(self, user_ids: Collection[int]) -> MemberScorer:
        return MemberScorer(self.model, user_ids)

    @cached_property
    def personal(self) -> list[int]:
        """Those of the people who have anything in their history that the model can use."""
        usable = self.histories.counts > 0
        if self._engine.uses_implicit_feedback:
            usable[_entries(self.histories)[0]] = True
            if unlisted := self.histories.unlisted:
                rows, films = _entries(unlisted.histories)
                described = np.diff(unlisted.content.features.indptr) + unlisted.content.years > 0
                usable[rows[described[films]]] = True
        return self.people.ids[usable].tolist()

    @cached_property
    def friends_likes(self) -> dict[int, list[FriendLike]]:
        """For those of the people who follow anyone."""
        return likes_of_friends(self.personal)

    def history_use(self) -> HistoryUse:
        """A film that the model wasn't trained on counts if more than its year is known."""
        known = len(np.unique(_entries(self.histories)[1]))
        total = known + len(self._other_films)
        if not self._engine.uses_implicit_feedback:
            return HistoryUse(len(self.histories.films), total)
        if unlisted := self.histories.unlisted:
            content = unlisted.content
            facts = content.features @ (content.kinds != FeatureKind.DECADE.value)
            known += int(np.count_nonzero(facts))
        return HistoryUse(known, total)

    def rank(
        self,
        n: int,
        *,
        excluded: Mapping[int, Sequence[int]] | None = None,
        only: Collection[int] | None = None,
    ) -> dict[int, Ranked]:
        """Each person's n best films among `only`, less their rated and `excluded` ones."""
        allowed = None if only is None else np.fromiter(only, dtype=np.int64)
        user_ids = self.people.ids.tolist()
        skipped = [(excluded or {}).get(pk, ()) for pk in user_ids]
        lists = self._rank_trained(n, [len(ids) for ids in skipped], allowed)
        for row, ranked in enumerate(lists):
            if (new := self._score_new(row, allowed)) is not None:
                ranked = Ranked(
                    np.append(ranked.ids, new.ids), np.append(ranked.scores, new.scores)
                )
                ranked = ranked.where(np.argsort(-ranked.scores, kind="stable"))
            if skipped[row]:
                ranked = ranked.where(~np.isin(ranked.ids, skipped[row]))
            lists[row] = ranked.where(slice(n))
        return dict(zip(user_ids, lists, strict=True))

    def diversify(self, ranked: Ranked, amount: float) -> list[int]:
        """The ranked films, with the lesser known and the varied moved up by `amount`."""
        positions = self.model.films.positions(ranked.ids)
        known = positions != ABSENT  # A film added since training counts as obscure and unlike any.
        if not (amount and known.any()):
            return ranked.ids.tolist()
        features = self.model.content.features[positions].multiply(known[:, None]).tocsr()
        # What suits anyone counts for less, or the unusual would be only the widely acclaimed.
        general = self.model.general_scores[positions]
        general = np.where(known, general, general[known].mean())
        scores = ranked.scores - OWN_TASTE * amount**0.5 * general
        order = variety.diversify(scores, self.model.fame[positions] * known, features, amount)
        return ranked.ids[order].tolist()

    def diversify_ids(self, ids: list[int], amount: float) -> list[int]:
        """The same, for films that something else has put in order."""
        films = np.array(ids, dtype=np.int64)
        if not (amount and ids):
            return ids
        scores = self.joint_scores(films) - np.log1p(np.arange(len(ids), dtype=np.float32))
        return self.diversify(Ranked(films, scores), amount)

    def doubtful_last(self, user_id: int, ids: list[int]) -> list[int]:
        """People watch films that they go on to dislike, so a high score isn't enough."""
        (row,) = self.people.positions([user_id])
        stars = self.histories.stars[slice(*self.histories.indptr[row : row + 2])]
        if not (len(stars) and ids):
            return ids
        films = np.array(ids, dtype=np.int64)
        predicted = self.predict_pairs(np.full(len(ids), row), films).stars
        doubtful = predicted < min(stars.mean() - WELL_BELOW, GOOD_ENOUGH)
        return films[np.argsort(doubtful, kind="stable")].tolist()

    def estimates(self, movie_ids: Collection[int]) -> dict[int, dict[int, Estimate]]:
        """By person and then by film, for the films that the model can judge."""
        ids = np.fromiter(movie_ids, dtype=np.int64)
        rows = np.repeat(np.arange(len(self.people)), len(ids))
        films = np.tile(ids, len(self.people))
        prediction = self.predict_pairs(rows, films)
        found: dict[int, dict[int, Estimate]] = {pk: {} for pk in self.people.ids.tolist()}
        columns = self.people.ids[rows], films, prediction.stars, prediction.confidence
        judged = ~np.isnan(prediction.stars)
        for user_id, movie_id, stars, level in zip(
            *(column[judged].tolist() for column in columns), strict=True
        ):
            found[user_id][movie_id] = Estimate(round(stars, 2), CONFIDENCES[level])
        return found

    def order(self, movie_ids: Collection[int]) -> list[int]:
        """All of these films, best first. Any that the model can't judge come last."""
        ids = np.fromiter(movie_ids, dtype=np.int64)
        return ids[np.argsort(-self.score_pairs(np.zeros_like(ids), ids), kind="stable")].tolist()

    def joint_scores(self, ids: Ints, *, least_misery: bool = False) -> Floats:
        """The sum of the `personal` people's scores, or the lowest. NaN where they are unknown."""
        rows = self.people.positions(self.personal)
        table = self.score_pairs(np.repeat(rows, len(ids)), np.tile(ids, len(rows)))
        table = table.reshape(len(rows), len(ids))
        if not least_misery:
            return table.sum(axis=0)
        # Scores have no common origin, so each is measured from that person's best films.
        return (table - np.nanquantile(table, 0.99, axis=1, keepdims=True)).min(axis=0)

    def order_together(self, *, least_misery: bool) -> list[int]:
        """Every film, by its joint score."""
        ids = np.array([*self.model.films.ids.tolist(), *self.model.new_film_ids()], np.int64)
        scores = self.joint_scores(ids, least_misery=least_misery) if len(ids) else ids
        return ids[np.argsort(-scores, kind="stable")].tolist()

    def feature_weights(self, feature_ids: Collection[int]) -> dict[int, float]:
        """How much each feature raises a film's score, for those that the model reads."""
        ids = np.fromiter(feature_ids, dtype=np.int64)
        positions = self.model.features.positions(ids)
        ids, positions = ids[positions != ABSENT], positions[positions != ABSENT]
        weights = self._engine.feature_weights(self.histories, positions)
        read = ~np.isnan(weights)
        return dict(zip(ids[read].tolist(), weights[read].tolist(), strict=True))

    def predict_pairs(self, rows: Ints, ids: Ints) -> Prediction:
        """Stars for the person in `rows[i]` and the film `ids[i]`, or NaN where there are none."""
        stars, spread = np.full((2, len(ids)), np.nan, dtype=np.float32)
        films = self.model.films.positions(ids)
        known = films != ABSENT
        if known.any():
            prediction = self._engine.predict(self.histories, rows[known], films[known])
            stars[known], spread[known] = prediction
        for pairs, places, _scores, prediction in self._judge_new_pairs(rows, ids, ~known):
            stars[pairs], spread[pairs] = prediction.stars[places], prediction.spread[places]
        return Prediction(stars, spread)

    def score_pairs(self, rows: Ints, ids: Ints) -> Floats:
        """Ranking scores for the same pairs as `predict_pairs` takes."""
        scores = np.full(len(ids), np.nan, dtype=np.float32)
        films = self.model.films.positions(ids)
        known = films != ABSENT
        for block in blocks(len(self.people), len(self.model.films)):
            pairs = known & (rows >= block[0]) & (rows <= block[-1])
            if pairs.any():
                whole = self._engine.score(self.histories.take(block))
                scores[pairs] = whole[rows[pairs] - block[0], films[pairs]]
        for new_pairs, places, new_scores, _stars in self._judge_new_pairs(rows, ids, ~known):
            scores[new_pairs] = new_scores[places]
        return scores

    def explain(self, movie_ids: Sequence[int]) -> dict[int, list[Citation]]:
        """What raised each film's score most."""
        engine, history = self._engine, self.histories
        ids = np.array(movie_ids, dtype=np.int64)
        positions = self.model.films.positions(ids)
        known = positions != ABSENT
        parts = engine.explain(history, positions[known]) if known.any() else []
        explained = dict(zip(ids[known].tolist(), parts, strict=True))
        if not known.all():
            new, content = self._describe(ids[~known].tolist())
            explained |= zip(new.ids.tolist(), engine.explain_new(history, content), strict=True)
        # Some methods credit any rated film, but only a liked one may be cited.
        not_liked = set(history.films[history.stars <= NEUTRAL_STARS].tolist())
        if implicit := history.implicit:
            not_liked -= set(implicit.films[implicit.actions == Action.HEART].tolist())
        return {
            pk: [self._cite(r) for r in found if r.kind != "film" or r.position not in not_liked]
            for pk, found in explained.items()
        }

    @property
    def _kinds(self) -> NDArray[np.str_]:
        return self.model.content.kinds

    def _rank_trained(self, n: int, spares: list[int], allowed: Ints | None) -> list[Ranked]:
        films = self.model.films
        mask = None if allowed is None else np.isin(films.ids, allowed)
        # People who need about as many spare films are ranked together. Each one's group depends
        # on them alone, so they get the same list whoever else is being ranked.
        rounded = -(-np.array(spares, dtype=np.int64) // SPARE_STEP) * SPARE_STEP
        lists = {}
        for extra in np.unique(rounded).tolist():
            rows = np.flatnonzero(rounded == extra)
            top = self._engine.top(self.histories.take(rows), min(n + extra, len(films)), mask)
            ids, lengths = films.ids[top.films], (top.films != ABSENT).sum(axis=1).tolist()
            for place, (row, length) in enumerate(zip(rows.tolist(), lengths, strict=True)):
                lists[row] = Ranked(ids[place, :length], top.scores[place, :length])
        return [lists[row] for row in range(len(spares))]

    @cached_property
    def _new_films(self) -> tuple[Index, Content] | None:
        return self._describe(ids) if (ids := self.model.new_film_ids()) else None

    def _score_new(self, row: int, allowed: Ints | None) -> Ranked | None:
        """The films added since training that the person hasn't rated, in no order."""
        if not self._new_films:
            return None
        (films, content), history = self._new_films, self.histories.take([row])
        if not (judged := self._engine.judge_new(history, content)):
            return None
        keep = np.ones(len(films), dtype=bool) if allowed is None else np.isin(films.ids, allowed)
        if history.unlisted:
            keep &= ~np.isin(films.ids, self._other_films.ids[history.unlisted.histories.films])
        return Ranked(films.ids, judged[0]).where(keep)

    def _judge_new_pairs(
        self, rows: Ints, ids: Ints, unknown: Mask
    ) -> Iterator[tuple[Ints, Ints, Floats, Prediction]]:
        """For each person, their pairs with films that weren't trained on, and the verdicts."""
        if unknown.any():
            films, content = self._describe(np.unique(ids[unknown]).tolist())
            places = films.positions(ids)
            for row in np.unique(rows[places != ABSENT]):
                if judged := self._engine.judge_new(self.histories.take([row]), content):
                    pairs = np.flatnonzero((rows == row) & (places != ABSENT))
                    yield pairs, places[pairs], *judged

    def _describe(self, ids: list[int]) -> tuple[Index, Content]:
        movies = Movie.objects.listed().with_ids(ids)
        return load_content(movies, self.model.features, self._kinds)

    def _cite(self, reason: Explanation) -> Citation:
        films, features = self.model.films.ids, self.model.features.ids
        ids = features if reason.kind == "feature" else films
        return Citation(
            reason.kind,
            None if reason.position == ABSENT else int(ids[reason.position]),
            None if reason.link == ABSENT else int(features[reason.link]),
        )


def _entries(histories: Histories) -> tuple[Ints, Ints]:
    """The row and the film of every rating and every other action."""
    if not (implicit := histories.implicit):
        return histories.members, histories.films
    return np.append(histories.members, implicit.members), np.append(
        histories.films, implicit.films
    )
