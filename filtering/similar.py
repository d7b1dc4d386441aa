"""Films like a given one."""

from django.db.models import Count

from filtering.engine.data import ABSENT
from filtering.live import live_model
from movierec.movies.models import FeatureKind, Movie, MovieFeature


def similar_movies(movie: Movie, limit: int = 12) -> list[Movie]:
    """By the live model where it knows the film, and otherwise by shared features."""
    ids = []
    if (
        (live := live_model())
        and hasattr(live.model, "similar")
        and (position := live.films.positions([movie.pk])[0]) != ABSENT
    ):
        ids = live.films.ids[live.model.similar(int(position), limit)].tolist()
    ids = ids or _sharing_features(movie, limit)
    movies = Movie.objects.listed().in_bulk(ids)
    return [movies[pk] for pk in ids if pk in movies]


def _sharing_features(movie: Movie, limit: int) -> list[int]:
    own = MovieFeature.objects.filter(movie=movie).exclude(feature__kind=FeatureKind.WORD)
    # Among the best-known films only, so that the time doesn't grow with the catalogue.
    known = Movie.objects.listed().exclude(pk=movie.pk).order_by("-rating_count")[:1000]
    shared = MovieFeature.objects.filter(feature__in=own.values("feature"), movie__in=known)
    ranked = shared.values("movie").annotate(n=Count("pk")).order_by("-n", "-movie__rating_count")
    return [row["movie"] for row in ranked[:limit]]
