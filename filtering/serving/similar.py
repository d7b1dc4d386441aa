"""Films like a given one."""

from django.db.models import Count

from filtering.serving.eligibility import Viewer
from filtering.serving.model_cache import live_model
from movierec.movies.models import CARD_FIELDS, Movie, MovieFeature, age_limit_of

SPARE = 5  # Films may have left the catalogue since the training.
SPARE_UNDER_AGE_LIMIT = 300
BEST_KNOWN = 1000


def similar_movies(movie: Movie, limit: int, user: Viewer) -> list[Movie]:
    spare = SPARE if age_limit_of(user) is None else SPARE_UNDER_AGE_LIMIT
    ids = similar_ids(movie.pk, limit + spare)
    movies = Movie.objects.recommendable().suitable_for(user).only(*CARD_FIELDS).in_bulk(ids)
    return [movies[pk] for pk in ids if pk in movies][:limit]


def similar_ids(movie_id: int, limit: int) -> list[int]:
    """By the live model where it can tell, and otherwise by shared features."""
    model = live_model()
    return (model and model.similar(movie_id, limit)) or _sharing_features(movie_id, limit)


def _sharing_features(movie_id: int, limit: int) -> list[int]:
    own = MovieFeature.objects.filter(movie=movie_id)
    # Only the best-known films are compared, so that the time doesn't grow with the catalogue.
    known = Movie.objects.recommendable().exclude(pk=movie_id).order_by("-popularity")[:BEST_KNOWN]
    shared = MovieFeature.objects.filter(feature__in=own.values("feature"), movie__in=known)
    ranked = shared.values("movie").annotate(n=Count("pk")).order_by("-n", "-movie__popularity")
    return [row["movie"] for row in ranked[:limit]]
