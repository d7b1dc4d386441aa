import pytest
from django.contrib.auth.models import AnonymousUser
from hypothesis import given
from hypothesis import strategies as st

from movierec.movies.browsing import Selection
from movierec.movies.facts import Facts
from movierec.movies.search import find_films, ranking, search
from movierec.movies.services import add_movies
from tests.factories import make_movie

VISITOR = AnonymousUser()


@pytest.fixture
def films(db):
    make_movie("The Matrix", 1999, rating_count=50, cast=["Keanu Reeves"], genres=["Sci-Fi"])
    make_movie("The Matrix Reloaded", 2003, rating_count=90, cast=["Keanu Reeves"])
    make_movie("Amélie", 2001, other_titles=["Le Fabuleux Destin d'Amélie Poulain"])
    make_movie("Seven", 1995, other_titles=["Se7en"], directors=["David Fincher"])
    make_movie("Spider-Man", 2002)
    make_movie("WALL·E", 2008)
    make_movie("The Shawshank Redemption", 1994)
    make_movie("Star Wars: Episode V - The Empire Strikes Back", 1980)
    make_movie("Bill & Ted's Bogus Journey", 1991)
    make_movie("Dune", 1984, rating_count=5)
    make_movie("Dune", 2021, rating_count=80)
    make_movie("Blade Runner", 1982, rating_count=80)
    make_movie("Blade Runner 2049", 2017)
    make_movie("Đất phương Nam", 1997)
    make_movie("Брат", 1997)
    make_movie("Batman", 1989, rating_count=900)
    make_movie("The Batman", 2022)
    make_movie("Matrix", 1973)
    make_movie("Apollo 13", 1995)
    make_movie("Pirates of the Caribbean: At World's End", 2007)
    make_movie("$", 1971)


def found(text, user=VISITOR, **options):
    return [str(movie) for movie in search(text, user, **options).movies]


def test_the_best_match_comes_first(films):
    expected = {
        "matrix": "The Matrix (1999)",
        "Matrix, The (1999)": "The Matrix (1999)",
        "the matr": "The Matrix Reloaded (2003)",
        "reloaded matrix": "The Matrix Reloaded (2003)",
        "matirx": "The Matrix (1999)",
        "natrix": "The Matrix (1999)",
        "AMELIE": "Amélie (2001)",
        "fabuleux destin": "Amélie (2001)",
        "se7en": "Seven (1995)",
        "fincher": "Seven (1995)",
        "david finchre": "Seven (1995)",
        "spiderman": "Spider-Man (2002)",
        "spidreman": "Spider-Man (2002)",
        "wall e": "WALL·E (2008)",
        "shawshenk redemtion": "The Shawshank Redemption (1994)",
        "shawhsa": "The Shawshank Redemption (1994)",
        "teh shawshank": "The Shawshank Redemption (1994)",
        "star wars empire": "Star Wars: Episode V - The Empire Strikes Back (1980)",
        "bill and teds": "Bill & Ted's Bogus Journey (1991)",
        "dune": "Dune (2021)",
        "dune 1984": "Dune (1984)",
        "blade runner 2049": "Blade Runner 2049 (2017)",
        "dat phuong": "Đất phương Nam (1997)",
        "брат": "Брат (1997)",
        "the batman": "The Batman (2022)",
        "appolo 13": "Apollo 13 (1995)",
        "pirates of the carribean": "Pirates of the Caribbean: At World's End (2007)",
        "$": "$ (1971)",
    }
    assert {text: next(iter(found(text)), None) for text in expected} == expected


def test_what_fits_nothing_finds_nothing(films):
    for text in ["", "  ", "%", "_", "zzyzx", "matrix zzyzx", "' OR 1=1 --"]:
        assert found(text) == []


def test_people_are_found(films):
    assert [person.name for person in search("kea ree", VISITOR).people] == ["Keanu Reeves"]


def test_filters_apply(films):
    assert found("matrix", selection=Selection(genres=("Sci-Fi",))) == ["The Matrix (1999)"]


def test_an_unlisted_film_shows_only_to_those_who_brought_it(alice, bob):
    make_movie("Home Movie", 2020, directors=["Aunt Mabel"], listed=False).brought_by.add(alice)
    make_movie("Home Alone", 1990)
    assert found("home movie", alice, limit=1) == ["Home Movie (2020)"]
    assert found("home", bob, limit=1) == found("home") == ["Home Alone (1990)"]
    assert search("mabel", bob).people == []


def test_a_well_known_film_is_found_among_many_that_fit(db, monkeypatch):
    monkeypatch.setattr(ranking, "FILMS_COMPARED", 4)
    for number in range(6):
        make_movie(f"Stab {number}")
    make_movie("Stuart Little", 1999, rating_count=50)
    assert found("st", limit=2)[0] == "Stuart Little (1999)"


@given(st.text(st.characters(exclude_categories=["Cs"]), max_size=300))
def test_any_text_can_be_searched_for(films, text):
    assert len(found(text, limit=3)) <= 3


def test_every_film_that_fits_is_counted_and_filtered(db):
    films = [Facts(f"Love {n}", features={"genre": ["Comedy"] * (n % 2)}) for n in range(130)]
    add_movies(films=films)
    assert len(find_films("love", VISITOR, Selection())) == 130
    assert len(find_films("love", VISITOR, Selection(genres=("Comedy",)), "title")) == 65


def test_other_members_films_take_up_no_place(bob):
    add_movies(films=[Facts(f"Godzi {n}") for n in range(120)], listed=False)
    make_movie("Godzilla", 1954)
    assert found("godzi", bob, limit=6) == found("godzila", bob) == ["Godzilla (1954)"]


def test_fame_orders_films_and_people_that_nobody_has_rated(db):
    for number in range(3):
        make_movie(f"Heat {number}", cast=["Lloyd Nolan"], votes=900)
    make_movie("Heat 9", directors=["Christopher Nolan"], votes=2_000_000)
    assert found("heat")[0] == "Heat 9 (1979)"
    assert find_films("", VISITOR, Selection())[:1][0].title == "Heat 9"
    assert search("nolan", VISITOR).people[0].name == "Christopher Nolan"


@pytest.mark.parametrize(
    ("text", "famous", "obscure"),
    [
        ("aladin", "Aladdin", "Aladin"),
        ("momento", "Memento", "Il Momento della Verità"),
        ("the dark night", "The Dark Knight", "Dark Night"),
        ("dune part 2", "Dune: Part Two", "Dune Warriors"),
        ("twelve angry men", "12 Angry Men", "Twelve"),
        ("6th sense", "The Sixth Sense", "The 6th Day"),
        ("oceans 11", "Ocean's Eleven", "Oceans"),
    ],
)
def test_the_film_that_most_people_mean_is_near_the_top(db, text, famous, obscure):
    make_movie(obscure, 2009, votes=900)
    make_movie(famous, 2000, votes=900_000)
    assert famous in [movie.title for movie in search(text, VISITOR).movies[:2]]
