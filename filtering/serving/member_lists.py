"""What to show one member: a page of their list, with predicted stars and reasons."""

from __future__ import annotations

from collections.abc import Collection
from functools import cached_property
from typing import TYPE_CHECKING, Any

from filtering.models import StoredList
from filtering.serving.active_runs import ActiveRun, ActiveRuns, active_runs
from filtering.serving.answers import Answer, read_question
from filtering.serving.eligibility import Viewer, eligible, ids_of
from filtering.serving.filters import NO_FILTERS, Filters
from filtering.serving.freshness import Versions
from filtering.serving.friends import cite_friends, promote
from filtering.serving.model_cache import model_of, scorer_of
from filtering.serving.popular import popular_among, popular_ids
from filtering.serving.ranking import LIST_LENGTH, rank_member
from filtering.serving.reasons import Citation, Reason, name_reasons
from filtering.serving.results import (
    Estimate,
    HistoryUse,
    Recommendation,
    Recommendations,
)
from filtering.serving.stored_lists import new_list, save_lists, stored_list, versions_of
from movierec.core.disk import optional_write
from movierec.movies.models import CARD_FIELDS, Movie, age_limit_of
from movierec.movies.queries import catalogue_version
from movierec.social.friends.likes import likes_of_friends
from movierec.users.models import User

if TYPE_CHECKING:
    from filtering.serving.scorer import MemberScorer
    from filtering.serving.trained_model import TrainedModel

FIRST_PAGE = 20
SHOWN_FIELDS = (*CARD_FIELDS, "plot", "votes", "outside_rating")


class Recommender:
    """Answers for one person. It reads and scores their history once, however much it is asked."""

    def __init__(self, user: Viewer) -> None:
        self.user = user

    def recommend(
        self, filters: Filters = NO_FILTERS, offset: int = 0, limit: int = FIRST_PAGE, ask: str = ""
    ) -> Recommendations:
        """A page of the member's list, or of popular films while nothing personal can be said.

        Whoever shows it passes what they showed to `services.record_shown`.
        """
        user, page = self.user, slice(offset, offset + limit)
        if ask.strip():
            return self._answer(read_question(ask, self._model), filters, page)
        if isinstance(user, User) and (run := self._run):
            found = (
                self._filtered_list(user, run, filters, page)
                if filters
                else self._list(user, run, page)
            )
            if found:
                ids = found.movie_ids
                compared = self._runs.challenger and found.run_id == run.id
                history = HistoryUse(*found.history_use) if found.history_use else None
                items = _items(user, ids, page, found.details)
                return Recommendations(items, len(ids), True, run.id if compared else None, history)
        likes = likes_of_friends([user.pk]).get(user.pk, []) if user.pk else []
        ids = promote(popular_ids(user, filters, LIST_LENGTH), likes)
        details = {str(pk): [None, cited] for pk, cited in cite_friends(likes).items()}
        return Recommendations(_items(user, ids, page, details), len(ids), personal=False)

    def answer_ids(self, ask: str, n: int) -> list[int]:
        """The films that fit a question best, without stars or reasons."""
        return self._answer_ids(read_question(ask, self._model), NO_FILTERS, n)

    def reasons(self, movies: Collection[Movie]) -> dict[Movie, list[Reason]]:
        """Why this person might like each film."""
        scorer = self._personal_scorer
        cited = scorer.explain([movie.pk for movie in movies]) if scorer and movies else {}
        return name_reasons(self.user, {movie: cited.get(movie.pk, []) for movie in movies})

    @property
    def is_personal(self) -> bool:
        return self._personal_scorer is not None

    def best_ids(self, filters: Filters) -> list[int]:
        """The whole list under these filters, without stars or reasons."""
        if isinstance(self.user, User) and (scorer := self._personal_scorer):
            return rank_member(scorer, self.user, filters)
        return popular_ids(self.user, filters, LIST_LENGTH)

    def predict(self, movie_ids: Collection[int]) -> dict[int, Estimate]:
        """Predicted stars for those of the films that the model can judge for this member."""
        scorer = self._personal_scorer
        return scorer.estimates(movie_ids)[self.user.pk] if scorer and self.user.pk else {}

    def rank(self, movie_ids: Collection[int]) -> list[int]:
        """All of these films, the best first, or as given if nothing personal is known."""
        scorer = self._personal_scorer
        return scorer.order(movie_ids) if scorer else list(movie_ids)

    def feature_weights(self, feature_ids: Collection[int]) -> dict[int, float]:
        """How much each feature raises a film's score, for those that the model reads."""
        scorer = self._personal_scorer
        return scorer.feature_weights(feature_ids) if scorer else {}

    def prepare_first_page(self) -> None:
        """Bring the list up to date, with the reasons and stars that the member will see first."""
        if isinstance(self.user, User) and self._run:
            self._list(self.user, self._run, slice(FIRST_PAGE))

    @cached_property
    def _runs(self) -> ActiveRuns:
        return active_runs()

    @cached_property
    def _run(self) -> ActiveRun | None:
        return self._runs.run_for(self.user.pk) if self.user.pk else None

    @cached_property
    def _scorer(self) -> MemberScorer | None:
        return scorer_of(self._run, [self.user.pk]) if self.user.pk else None

    @cached_property
    def _model(self) -> TrainedModel | None:
        return model_of(self._run or self._runs.live)

    def _answer(self, answer: Answer, filters: Filters, page: slice) -> Recommendations:
        user, scorer = self.user, self._personal_scorer
        ids = self._answer_ids(answer, filters, LIST_LENGTH)
        found = Movie.objects.only(*SHOWN_FIELDS).in_bulk(ids[page])
        movies = [found[pk] for pk in ids[page] if pk in found]
        estimates, own, fits = self.predict(ids[page]), self.reasons(movies), answer.reasons(movies)
        items = []
        for place, movie in enumerate(movies, page.start + 1):
            fit = fits[movie.pk]
            personal = [reason for reason in own[movie] if reason.id and reason.id != fit.id]
            items.append(
                Recommendation(movie, place, estimates.get(movie.pk), [fit, *personal[:1]])
            )
        return Recommendations(items, len(ids), bool(scorer and user.pk), chips=answer.chips())

    def _answer_ids(self, answer: Answer, filters: Filters, n: int) -> list[int]:
        user, scorer = self.user, self._personal_scorer
        user_ids = [user.pk] if user.pk else []
        among = answer.narrow(Movie.objects.all(), user_ids)
        if answer.recalls:
            movies = filters.apply(among.recommendable().suitable_for(user), user_ids)
        else:
            movies = eligible(among, user, filters)
        if answer.ranks:
            narrowed = filters.narrows or age_limit_of(user) is not None
            taste = scorer.joint_scores if scorer else None
            ids = answer.best(movies, n, taste, narrowed=narrowed)
            if not (scorer and user.pk):
                return ids
            ids = scorer.diversify_ids(ids, filters.adventure)
            # What fits stays on the first page, even if they are unlikely to enjoy it.
            checked = 0 if answer.recalls else FIRST_PAGE
            return scorer.doubtful_last(user.pk, ids[:checked]) + ids[checked:]
        if scorer and isinstance(user, User):
            return rank_member(scorer, user, filters, among)[:n]
        return popular_among(movies, n, filters.adventure)

    @property
    def _personal_scorer(self) -> MemberScorer | None:
        return self._scorer if self._scorer and self._scorer.personal else None

    def _list(self, user: User, run: ActiveRun, page: slice) -> StoredList | None:
        """The member's stored list, made fresh and with the details of this page filled in."""
        versions = Versions(run.id, user.taste_version, catalogue_version())
        stored = stored_list(user.pk)
        if stored and versions_of(stored) != versions:
            stored = None
        if not stored or _lacks_details(stored, page):
            if not (scorer := self._scorer):
                return _last_good_list(user, NO_FILTERS)
            # A list that was made in bulk meets the member's own rule when it is first shown.
            if not stored or len(_eligible_ids(stored, user, NO_FILTERS)) < len(stored.movie_ids):
                stored = new_list(user.pk, versions, rank_member(scorer, user))
            elif not stored.details:
                stored.movie_ids = scorer.doubtful_last(user.pk, stored.movie_ids)
            _add_details(stored, scorer, page)
            with optional_write():
                save_lists([stored])
        return stored if stored.movie_ids else None

    def _filtered_list(
        self, user: User, run: ActiveRun, filters: Filters, page: slice
    ) -> StoredList | None:
        """A list that is made for this request, and not saved."""
        if not (scorer := self._scorer):
            return _last_good_list(user, filters)
        if not scorer.personal:
            return None
        versions = Versions(run.id, user.taste_version, None)
        found = new_list(user.pk, versions, rank_member(scorer, user, filters))
        _add_details(found, scorer, page)
        return found


def recommend(
    user: Viewer,
    filters: Filters = NO_FILTERS,
    offset: int = 0,
    limit: int = FIRST_PAGE,
    ask: str = "",
) -> Recommendations:
    return Recommender(user).recommend(filters, offset, limit, ask)


def predict(user: Viewer, movie_ids: Collection[int]) -> dict[int, Estimate]:
    return Recommender(user).predict(movie_ids)


def rank(user: Viewer, movie_ids: Collection[int]) -> list[int]:
    return Recommender(user).rank(movie_ids)


def prepare_first_page(user_id: int) -> None:
    if user := User.objects.filter(pk=user_id, is_member=True).first():
        Recommender(user).prepare_first_page()


def _last_good_list(user: User, filters: Filters) -> StoredList | None:
    """The stored list as far as it still holds, for when no model can be read."""
    if not (stored := stored_list(user.pk)):
        return None
    left = _eligible_ids(stored, user, filters)
    stored.movie_ids = [pk for pk in stored.movie_ids if pk in left]
    if stored.taste_version != user.taste_version:  # They may no longer like a film that it cites.
        stored.details, stored.history_use = {}, None
    return stored if left else None


def _eligible_ids(stored: StoredList, user: User, filters: Filters) -> set[int]:
    return set(ids_of(eligible(Movie.objects.with_ids(stored.movie_ids), user, filters)))


def _lacks_details(stored: StoredList, page: slice) -> list[int]:
    return [pk for pk in stored.movie_ids[page] if str(pk) not in stored.details]


def _add_details(stored: StoredList, scorer: MemberScorer, page: slice) -> None:
    stored.history_use = scorer.history_use()
    # Reasons are spread over the films that are explained together. Home shows only a few of them.
    whole_page = slice(page.start, max(page.stop, FIRST_PAGE))
    if missing := _lacks_details(stored, whole_page):
        estimates, citations = scorer.estimates(missing)[stored.user_id], scorer.explain(missing)
        friends = cite_friends(scorer.friends_likes.get(stored.user_id, []))
        for pk in missing:
            stored.details[str(pk)] = [
                estimates.get(pk),
                friends.get(pk, []) + citations.get(pk, []),
            ]


def _items(
    user: Viewer, ids: list[int], page: slice, details: dict[str, Any]
) -> list[Recommendation]:
    movies = Movie.objects.visible_to(user, unlisted=False).only(*SHOWN_FIELDS).in_bulk(ids[page])
    estimates: dict[Movie, Estimate | None] = {}
    citations: dict[Movie, list[Citation]] = {}
    for movie in (movies[pk] for pk in ids[page] if pk in movies):
        estimate, cited = details.get(str(movie.pk), (None, []))
        estimates[movie] = estimate and Estimate(*estimate)
        citations[movie] = [Citation(*each) for each in cited]
    return [
        Recommendation(movie, place, estimates[movie], reasons)
        for place, (movie, reasons) in enumerate(
            name_reasons(user, citations).items(), page.start + 1
        )
    ]
