"""Films like a given one."""

from django.db.models import Count

from filtering.serving.eligibility import Viewer
from filtering.serving.filters import NO_FILTERS, Filters
from filtering.serving.model_cache import live_model
from filtering.serving.ranking import first_among
from movierec.movies.models import CARD_FIELDS, FeatureKind, Movie, MovieFeature, age_limit_of

SPARE = 5  # Films may have left the catalogue since the training.
SPARE_UNDER_FILTERS = 3000
BEST_KNOWN = 1000


def similar_movies(
    movie: Movie, limit: int, user: Viewer, filters: Filters = NO_FILTERS
) -> list[Movie]:
    narrowed = filters.narrows or age_limit_of(user) is not None
    ids = similar_ids(movie.pk, limit + (SPARE_UNDER_FILTERS if narrowed else SPARE))
    movies = Movie.objects.recommendable().suitable_for(user)
    movies = filters.apply(movies, [user.pk] if user.pk else [])
    ids = first_among(ids, movies, limit) if narrowed else ids
    found = movies.only(*CARD_FIELDS).in_bulk(ids)
    return [found[pk] for pk in ids if pk in found][:limit]


def similar_ids(movie_id: int, limit: int) -> list[int]:
    """By the live model where it can tell, and otherwise by shared features."""
    model = live_model()
    return (model and model.similar(movie_id, limit)) or _sharing_features(movie_id, limit)


def _sharing_features(movie_id: int, limit: int) -> list[int]:
    own = MovieFeature.objects.filter(movie=movie_id).exclude(feature__kind=FeatureKind.DECADE)
    # Only the best-known films are compared, so that the time doesn't grow with the catalogue.
    known = Movie.objects.recommendable().exclude(pk=movie_id).order_by("-popularity")[:BEST_KNOWN]
    shared = MovieFeature.objects.filter(feature__in=own.values("feature"), movie__in=known)
    ranked = shared.values("movie").annotate(n=Count("pk")).order_by("-n", "-movie__popularity")
    return [row["movie"] for row in ranked[:limit]]
