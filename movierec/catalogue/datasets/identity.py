"""Telling a copy of a loaded data set from another one, whose ids mean other films and people."""

from collections.abc import Mapping

import numpy as np

from movierec.catalogue.datasets.models import Dataset
from movierec.catalogue.datasets.spool import Spool
from movierec.movies.facts import Facts
from movierec.movies.titles import title_key
from movierec.ratings.models import Rating

RATERS_COMPARED = 20


def same_films(dataset: Dataset, films: Mapping[int, Facts]) -> bool:
    """Whether the ids that both use mostly stand for the same titles."""
    known = dataset.films.filter(movie__titles__isnull=False)
    titles = set(known.values_list("source_id", "movie__titles__key"))
    shared = {source_id for source_id, _ in titles} & films.keys()
    agreeing = sum((each, title_key(films[each].title)) in titles for each in shared)
    return agreeing >= 0.6 * len(shared)


def same_raters(dataset: Dataset, spool: Spool) -> bool:
    """Whether the ids that both use stand for people who gave the same ratings."""
    users = dict(dataset.raters.values_list("source_id", "user_id"))
    shared = [rater for rater in spool.raters if rater in users]
    shared = shared[:: max(1, len(shared) // RATERS_COMPARED)]
    theirs = {
        rating
        for block in spool
        for rating in block[np.isin(block["rater"], shared)][
            ["rater", "film", "half_stars"]
        ].tolist()
    }
    raters = {users[rater]: rater for rater in shared}
    films = dict(dataset.films.values_list("movie_id", "source_id"))
    ratings = Rating.objects.filter(user_id__in=raters)
    ours = {
        (raters[user], films.get(movie), half_stars)
        for user, movie, half_stars in ratings.values_list("user_id", "movie_id", "half_stars")
    }
    return len(ours & theirs) > 0.6 * min(len(ours), len(theirs))
