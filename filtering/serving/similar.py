"""Films like a given one."""

from django.db.models import Count

from filtering.engine.core.data import ABSENT
from filtering.serving.live import live_model
from movierec.movies.models import FeatureKind, Movie, MovieFeature


def similar_movies(movie: Movie, limit: int = 12) -> list[Movie]:
    ids = similar_ids(movie.pk, limit)
    movies = Movie.objects.listed().in_bulk(ids)
    return [movies[pk] for pk in ids if pk in movies]


def similar_ids(movie_id: int, limit: int) -> list[int]:
    """By the live model where it can tell, and otherwise by shared features."""
    ids = []
    if live := live_model():
        (position,) = live.films.positions([movie_id]).tolist()
        if position != ABSENT:
            ids = live.films.ids[live.model.similar(position, limit)].tolist()
    return ids or _sharing_features(movie_id, limit)


def _sharing_features(movie_id: int, limit: int) -> list[int]:
    own = MovieFeature.objects.filter(movie=movie_id).exclude(feature__kind=FeatureKind.WORD)
    # Among the best-known films only, so that the time doesn't grow with the catalogue.
    known = Movie.objects.listed().exclude(pk=movie_id).order_by("-rating_count")[:1000]
    shared = MovieFeature.objects.filter(feature__in=own.values("feature"), movie__in=known)
    ranked = shared.values("movie").annotate(n=Count("pk")).order_by("-n", "-movie__rating_count")
    return [row["movie"] for row in ranked[:limit]]
