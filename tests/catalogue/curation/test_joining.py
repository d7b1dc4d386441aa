from dataclasses import replace
from datetime import date

import pytest

from movierec.catalogue.curation.joining import join_films
from movierec.catalogue.curation.merging import merge_movies
from movierec.catalogue.curation.services import save_movie
from movierec.movies.facts import Facts
from movierec.movies.models import Movie
from movierec.movies.queries import catalogue_version, facts_of
from movierec.movies.sources import DATASET, FILE, IMDB, MEDIA_SERVER, WIKIDATA
from movierec.ratings.services import rate
from tests.factories import make_movie

pytestmark = pytest.mark.django_db

ALIEN = Facts(
    "Alien",
    1979,
    runtime=117,
    plot="A crew answers a signal.",
    imdb_id=78748,
    features={"genre": ["Horror"], "writer": ["Dan O'Bannon"], "cast": ["Sigourney Weaver"]},
    release_date=date(1979, 5, 25),
    minimum_age=17,
    votes=900_000,
    outside_rating=8.5,
)


def join(source, *films, **options):
    return join_films(source=source, films=films, **options)


def stored():
    (facts,) = facts_of(Movie.objects.values_list("pk", flat=True)).values()
    return facts


def test_a_film_is_stored_whole_and_a_repeat_writes_nothing():
    assert join(IMDB, ALIEN, ALIEN).added == 1
    assert stored() == ALIEN.cleaned(IMDB)
    version = catalogue_version()
    again = join(IMDB, ALIEN)
    assert (again.added, again.changed, catalogue_version()) == (0, 0, version)


def test_two_sources_settle_on_the_better_one():
    other = replace(ALIEN, title="Alien 1", runtime=116, votes=5, wikidata_id=103569)
    for _ in range(2):
        changes = [join(WIKIDATA, other).changed, join(IMDB, ALIEN).changed]
    facts = stored()
    assert changes == [0, 0]
    assert (facts.title, facts.runtime, facts.votes) == ("Alien", 117, 900_000)
    assert (facts.wikidata_id, facts.sources) == (103569, (IMDB, WIKIDATA))


def test_a_source_revises_its_own_films_but_only_fills_the_blanks_of_others():
    make_movie("Alien", 1980, runtime=100, cast=["S. Weaver"])
    join(WIKIDATA, ALIEN)
    facts = stored()
    assert (facts.year, facts.runtime, facts.features["cast"]) == (1980, 100, ("S. Weaver",))
    assert (facts.imdb_id, facts.minimum_age, facts.votes) == (78748, 17, 900_000)


@pytest.mark.parametrize("other", [None, MEDIA_SERVER, DATASET])
def test_wikidata_takes_back_a_genre_unless_it_may_be_anothers(other):
    def with_genres(*names):
        return replace(ALIEN, features={"genre": names})

    join(WIKIDATA, with_genres("Horror", "Children"))
    if other is not None:
        combine = Facts.completed_by if other == DATASET else Facts.updated_by
        join_films(source=other, films=[with_genres("Sci-Fi")], combine=combine)
    join(WIKIDATA, with_genres("Horror"))
    join(WIKIDATA, with_genres())
    expected = {"Horror"} if other is None else {"Horror", "Children", "Sci-Fi"}
    assert set(stored().features["genre"]) == expected


def test_an_admins_corrections_outlast_every_source():
    join(WIKIDATA, ALIEN)
    typed = replace(stored(), runtime=None, minimum_age=0, features={"genre": ["Sci-Fi"]})
    save_movie(movie=Movie.objects.get(), facts=typed)
    join(FILE, replace(ALIEN, plot="Something is aboard."))
    facts = stored()
    assert (facts.runtime, facts.minimum_age, facts.features) == (None, 0, {"genre": ("Sci-Fi",)})
    assert facts.plot == "Something is aboard."


def test_members_copies_become_one_listed_film_without_their_words(alice, bob):
    first = make_movie("ALIEN", 1979, listed=False)
    second = make_movie("My own name for it", 1979, imdb_id=78748, listed=False)
    rate(user=alice, movie=first, stars=4)
    rate(user=bob, movie=second, stars=3)
    assert join(IMDB, ALIEN).confirmed == 2
    movie = Movie.objects.get()
    assert (movie.listed, movie.uncounted_ratings, movie.title) == (True, 2, "Alien")
    assert stored().other_titles == ()


@pytest.mark.parametrize(("votes", "listed"), [(800_000, False), (900, True)])
def test_a_members_film_with_two_namesakes_goes_only_to_a_far_better_known_one(votes, listed):
    mine = make_movie("Alien", 1979, listed=False)
    joined = join(IMDB, replace(ALIEN, imdb_id=1, votes=votes), ALIEN)
    assert Movie.objects.listed().count() == 2
    assert (joined.movie_ids[1] == mine.pk) is listed


def test_a_remake_is_another_film_and_the_exact_year_wins():
    ours = make_movie("Alien", 1979)
    joined = join(IMDB, Facts("Alien", 1980, imdb_id=1), Facts("Alien", 2020), ALIEN)
    assert (joined.added, joined.movie_ids[2]) == (2, ours.pk)


def test_without_adding_only_known_films_are_described():
    ours = make_movie("Alien", 1979, imdb_id=78748)
    joined = join(FILE, Facts("Heat", 1995), Facts(imdb_id=78748, runtime=117), add=False)
    assert (joined.movie_ids, stored().runtime) == ([None, ours.pk], 117)


def test_a_film_without_ids_is_joined_under_a_longer_title_unless_its_facts_differ():
    comedy, drama = {"genre": ["Comedy"]}, {"genre": ["Drama"]}
    ours = make_movie("Animal House", 1978, genres=["Comedy"])
    make_movie("Steve Jobs: The Man in the Machine", 2015, genres=["Documentary"])
    joined = join(
        IMDB,
        Facts("National Lampoon's Animal House", 1978, imdb_id=1, features=comedy),
        Facts("Steve Jobs", 2015, imdb_id=2, features=drama),
    )
    assert (joined.movie_ids[0], joined.added) == (ours.pk, 1)


def test_a_film_that_an_admin_merged_away_does_not_come_back():
    films = [ALIEN, Facts("Alien: The Director's Cut", 2003, imdb_id=2)]
    into, duplicate = (Movie.objects.get(pk=pk) for pk in join(IMDB, *films).movie_ids)
    merge_movies(duplicate=duplicate, into=into)
    assert join(IMDB, *films).added == 0


def test_namesakes_that_members_keep_apart_stay_apart(alice):
    short = make_movie("Alien", 1978, listed=False)
    first, second = (make_movie("Alien", 1979, listed=False) for _ in range(2))
    for film in (first, second):
        film.brought_by.add(alice)
    join(IMDB, ALIEN)
    assert set(Movie.objects.filter(listed=False)) == {short, second}


def test_a_members_film_is_confirmed_under_the_sources_longer_title():
    mine = make_movie("Dune", 2021, listed=False)
    spin_off = make_movie("Alien: The Making of It", 1979, listed=False)
    joined = join(IMDB, Facts("Dune: Part One", 2021, imdb_id=1), ALIEN)
    assert joined.movie_ids[0] == mine.pk
    assert list(Movie.objects.filter(listed=False)) == [spin_off]
