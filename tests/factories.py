"""Members, films and small sites for tests."""

import random
from types import SimpleNamespace

from movierec.movies.facts import Facts
from movierec.movies.models import Movie
from movierec.movies.services import add_movie
from movierec.ratings.models import Rating
from movierec.ratings.tallies import recount
from movierec.users.models import User

PASSWORD = "a long enough password"


def make_member(username, **fields):
    return User.objects.create_user(username, password=PASSWORD, **fields)


def make_movie(title="Alien", year=1979, *, genres=(), directors=(), cast=(), **fields):
    known = ["other_titles", "runtime", "plot", "imdb_id", "tmdb_id"]
    facts = Facts(
        title,
        year,
        features={"genre": genres, "director": directors, "cast": cast},
        **{name: fields.pop(name) for name in known if name in fields},
    )
    movie = add_movie(facts=facts, listed=fields.pop("listed", True))
    if fields:
        Movie.objects.filter(pk=movie.pk).update(**fields)
        movie.refresh_from_db()
    return movie


def make_site(films_a_genre=12, raters=60):
    """Three genres, and raters who each love most films of one and dislike a few of the rest."""
    site = SimpleNamespace()
    genres = ["Horror", "Comedy", "Western"]
    for genre in genres:
        films = [
            make_movie(
                f"{genre} {n}",
                1980 + n,
                genres=[genre],
                directors=[f"{genre} Director {n % 3}"],
                runtime=80 + 5 * n,
            )
            for n in range(films_a_genre)
        ]
        setattr(site, genre.lower(), films)
    site.films = site.horror + site.comedy + site.western
    site.raters = User.objects.bulk_create(
        User(username=f"sample:{n}", is_member=False) for n in range(raters)
    )
    draw = random.Random(0)
    Rating.objects.bulk_create(
        Rating(
            user=rater,
            movie=film,
            half_stars=draw.randint(8, 10) if loved else draw.randint(2, 5),
            time=1_500_000_000 + draw.randrange(10**7),
        )
        for n, rater in enumerate(site.raters)
        for film in site.films
        for loved in [genres[n % 3] in film.genres]
        if draw.random() < (0.7 if loved else 0.1)
    )
    recount(film.pk for film in site.films)
    return site
