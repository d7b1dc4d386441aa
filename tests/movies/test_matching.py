import pytest

from movierec.movies.facts import Facts
from movierec.movies.matching import Match, match_films
from tests.factories import make_movie

pytestmark = pytest.mark.django_db


def match(title="", year=None, **facts):
    return match_films([Facts(title, year, **facts)])[0]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("The Prestige", "Prestige, The"),
        ("WALL·E", "Wall-E"),
        ("Fast & Furious", "Fast and Furious"),
        ("Amélie", "Ame\u0301lie"),
        ("Seven", "Seven (a.k.a. Se7en)"),
        ("Twelve Monkeys", "12 Monkeys"),
        ("Kill Bill: Vol. 1", "Kill Bill Volume I"),
        ("Dune", "Dune: Part One"),
        ("Star Wars: Episode VI - Return of the Jedi", "Return of the Jedi"),
        ("Borat: Cultural Learnings of America", "Borat"),
        ("Dracula", "Bram Stoker's Dracula"),
        ("Inglourious Basterds", "Inglorious Basterds"),
    ],
)
def test_spellings_of_one_title(ours, theirs):
    film = make_movie(ours, 2000)
    assert match(theirs, 2000).movie_id == film.pk


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("Alien", "Aliens"),
        ("Scream", "Scream 2"),
        ("Kill Bill: Vol. 1", "Kill Bill: Vol. 2"),
        ("Che", "Che: Part Two"),
        ("Inception", "Inception: The Cobol Job"),
        ("Steve Jobs", "Steve Jobs: The Man in the Machine"),
        ("Saw VII - The Final Chapter", "The Final"),
        ("Brotherhood", "Fullmetal Alchemist: Brotherhood"),
        ("Alice in Wonderland", "Malice in Wonderland"),
        ("My Sister's Keeper", "Keeper"),
        ("Love", "Love Actually"),
    ],
)
def test_lookalikes_are_not_taken_for_each_other(ours, theirs):
    make_movie(ours, 2000)
    assert match(theirs, 2000).movie_id is None


def test_a_film_is_found_under_its_other_titles():
    film = make_movie("Seven", 1995, other_titles=["Se7en"])
    assert match("Se7en", 1995) == match("Sette", 1995, other_titles=["Seven"]) == Match(film.pk)


def test_the_exact_year_then_one_off_and_no_further():
    early, late = make_movie("Crash", 2003), make_movie("Crash", 2005, rating_count=9)
    assert match("Crash", 2003) == Match(early.pk)
    assert match("Crash", 2006) == Match(late.pk, loose=True)
    assert match("Crash", 2004) == match("Crash") == Match(candidates=(late.pk, early.pk))
    assert match("Crash", 2007) == Match()


def test_the_year_outranks_popularity_for_a_remake():
    make_movie("Solaris", 1972, rating_count=9000)
    remake = make_movie("Solaris", 2002)
    assert match("Solaris", 2002) == Match(remake.pk)


def test_an_article_tells_two_films_of_one_year_apart():
    bare, other = make_movie("Father", 2020), make_movie("The Father", 2020)
    assert [match("Father", 2020), match("The Father", 2020)] == [Match(bare.pk), Match(other.pk)]


def test_without_a_year_an_obscure_film_is_a_question():
    obscure = make_movie("Parasite", 1982, rating_count=1)
    famous = make_movie("Spirited Away", 2001, votes=800_000)
    assert match("Parasite") == Match(candidates=(obscure.pk,))
    assert match("Spirited Away") == Match(famous.pk, loose=True)


def test_ids_come_first():
    alien, heat = make_movie(imdb_id=1, tmdb_id=7), make_movie("Heat", 1995, imdb_id=2, tmdb_id=7)
    assert match("Heat", 1995, imdb_id=1) == Match(alien.pk)
    assert match("Heat", tmdb_id=7) == Match(heat.pk)
    assert match(tmdb_id=7) == Match(candidates=(alien.pk, heat.pk))
    assert match("Heat", 1995, imdb_id=3) == Match(candidates=(heat.pk,))
    assert match("Heat", 1996, imdb_id=3) == Match()


def test_a_loose_match_to_another_rows_film_becomes_a_question():
    film = make_movie("Whiplash", 2014)
    matches = match_films([Facts("Whiplash", 2013), Facts("Whiplash", 2014)])
    assert matches == [Match(candidates=(film.pk,)), Match(film.pk)]


def test_unlisted_films_are_never_matched():
    make_movie(imdb_id=1, listed=False)
    assert match("Alien", 1979, imdb_id=1) == match("Alien: The Film", 1979) == Match()
