import pytest
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import ValidationError

from movierec.movies import browsing, queries, services
from movierec.movies.browsing import Catalogue, Selection
from movierec.movies.facts import Facts
from movierec.movies.models import Feature, Movie
from tests.factories import make_movie

pytestmark = pytest.mark.django_db


def features(movie):
    return set(movie.features.values_list("kind", "name"))


def test_a_film_is_stored_as_given():
    facts = Facts(
        "Tab\\s and 100% \\N",
        1979,
        ("Obcy",),
        117,
        "The crew\tmeets\na creature.",
        78748,
        348,
        {"genre": ("Sci-Fi", "Horror"), "cast": ("Weaver", "Hurt")},
    )
    movie = services.add_movie(facts=facts)
    assert queries.facts_of([movie.pk]) == {movie.pk: facts}
    assert movie.genres == ["Sci-Fi", "Horror"]
    assert {("decade", "1970s"), ("word", "crew"), ("word", "creature")} < {*facts.all_features()}
    assert ("word", "the") not in facts.all_features()
    assert set(queries.features_of(movie)) == {"genre", "cast", "decade"}


def test_a_film_needs_a_title():
    with pytest.raises(ValidationError):
        services.add_movie(facts=Facts(" \0", other_titles=["Alien"]))


def test_completing_keeps_what_is_there_and_correcting_replaces_it():
    movie = make_movie(runtime=100, directors=["Scott"], genres=["Horror"])
    news = Facts(runtime=117, plot="Space.", features={"director": ["R. Scott"]})

    services.revise_movies(facts={movie.pk: news}, combine=Facts.completed_by)
    facts = queries.facts_of([movie.pk])[movie.pk]
    assert (facts.runtime, facts.plot) == (100, "Space.")
    assert facts.features["director"] == ("Scott", "R. Scott")

    services.revise_movies(facts={movie.pk: news}, combine=Facts.corrected_by)
    facts = queries.facts_of([movie.pk])[movie.pk]
    assert (facts.title, facts.runtime) == ("Alien", 117)
    assert facts.features == {"genre": ("Horror",), "director": ("R. Scott",)}


def test_only_a_change_counts_as_one():
    movie = make_movie(genres=["Horror"])
    same = {movie.pk: Facts("alien", 1979)}
    assert services.revise_movies(facts=same, combine=Facts.completed_by) == 0
    assert Movie.objects.get().changed_at == movie.changed_at
    edited = services.edit_movie(movie=movie, facts=Facts("Aliens", 1986))
    assert edited.changed_at > movie.changed_at
    assert (edited.genres, features(edited)) == ([], {("decade", "1980s")})


def test_features_count_listed_films_only():
    def count():
        return Feature.objects.get(name="Scott").film_count

    movie = make_movie(directors=["Scott"], listed=False)
    assert count() == 0
    assert not queries.shown_features().exists()
    services.set_listed(movie_ids=[movie.pk], listed=True)
    assert count() == 1
    services.delete_movies(movie_ids=[movie.pk])
    assert count() == 0


@pytest.mark.parametrize("few", [0, 100])
def test_the_catalogue_filters_and_sorts(monkeypatch, few):
    monkeypatch.setattr(browsing, "FEW", few)
    make_movie("The Birds", 1963, genres=["Horror"], rating_count=5, rating_mean=4)
    make_movie("Alien", 1979, genres=["Horror", "Sci-Fi"], rating_count=9, rating_mean=3)
    make_movie("Élan", None, genres=["Sci-Fi", "Kinh dị"])
    make_movie("Unlisted", 1970, genres=["Horror"], listed=False)

    def initials(sort="title", **selection):
        films = Catalogue(AnonymousUser(), Selection(**selection), sort)
        assert len(films[:10]) == len(films)
        return "".join(film.sort_key[0] for film in films[:10])

    assert [initials(sort) for sort in browsing.SORTS] == ["abe", "bae", "abe", "bae", "abe", "eab"]
    assert initials(genres=("horror",)) == "ab"
    assert initials(genres=("Horror", "science fiction")) == "a"
    assert initials(genres=("Polka",)) == ""
    assert initials(genres=("kinh dị",)) == "e"
    assert initials(year_to=1970) == "b"
    assert initials(year_from=1970) == initials("oldest", year_from=1970, year_to=9999) == "a"
    assert initials("newest", year_from=0) == "ab"
