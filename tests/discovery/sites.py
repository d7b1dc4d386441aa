from movierec.discovery import tasks
from movierec.discovery.models import CollectionBuild
from movierec.ratings.services import rate
from tests.factories import make_movie


def build_collections():
    """What the schedule and a worker do after a training."""
    tasks.sweep()
    tasks.build_collections(CollectionBuild.objects.latest("pk").pk)


def make_unrated_films():
    """By genre, films of 2025 back to 1996 that only the outside world knows, best known first."""
    return {
        genre: [
            make_movie(
                f"{genre} {n}",
                2025 - n % 3 * 10 - n // 3,
                genres=[genre],
                votes=900_000 - 45_000 * n,
                outside_rating=8,
            )
            for n in range(20)
        ]
        for genre in ("Animation", "Thriller")
    }


def rate_all(user, films, stars):
    for film in films:
        rate(user=user, movie=film, stars=stars)
