import pytest
from hypothesis import given
from hypothesis import strategies as st

from movierec.movies.facts import Facts
from movierec.movies.matching.listings import Listing, match_listings
from movierec.movies.services import add_movie
from tests.factories import make_movie

FILMS = [
    ("Heat", 1995, 700_000, "Michael Mann"),
    ("Heat", 1986, 5_000, "Dick Richards"),
    ("Alien", 1979, 900_000, "Ridley Scott"),
    ("Aliens", 1986, 700_000, "James Cameron"),
    ("Emma", 1996, 40_000, "Douglas McGrath"),
    ("Emma", 2020, 60_000, "Autumn de Wilde"),
    ("Frankenstein", 1931, 80_000, "James Whale"),
    ("Frankenstein", 2026, 60_000, "A. Newcomer"),
    ("Her", 2013, 600_000, "Spike Jonze"),
    ("Hamlet", 1996, 40_000, "Kenneth Branagh"),
    ("Romeo + Juliet", 1996, 200_000, "Baz Luhrmann"),
    ("The Leopard", 1963, 30_000, "Luchino Visconti"),
    ("Birdman or (The Unexpected Virtue of Ignorance)", 2014, 600_000, "Alejandro Iñárritu"),
    ("Star Wars: Episode V - The Empire Strikes Back", 1980, 900_000, "Irvin Kershner"),
    ("My Neighbor Totoro", 1988, 400_000, "Hayao Miyazaki"),
]


@pytest.fixture
def match(db):
    names = {
        make_movie(title, year, votes=votes, directors=[by], runtime=120).pk: f"{title} {year}"
        for title, year, votes, by in FILMS
    }
    return lambda title, about="": names.get(match_listings([Listing(title, about, 2027)])[0])


def test_listings_reach_their_film_or_none(match):
    expected = {
        "🎬 HEAT": "Heat 1995",
        "Heat (1986)": "Heat 1986",
        "Heat (2024)": None,
        "Late Club: Alien (70mm) + intro by a friend": "Alien 1979",
        "Aliens : Special Edition": "Aliens 1986",
        "Aliens - 40th Anniversary": "Aliens 1986",
        "Ridley Scott's Alien": "Alien 1979",
        "Preview: Romeo + Juliet": "Romeo + Juliet 1996",
        "EL GATOPARDO (THE LEOPARD)": "The Leopard 1963",
        "Frankenstein": "Frankenstein 2026",
        "Frankenstein [1931]": "Frankenstein 1931",
        "Mann's Heat in 35mm": "Heat 1995",
        "Her - Parent and Baby": "Her 2013",
        "Her & Q&A": "Her 2013",
        "Alien | Scott Season": "Alien 1979",
        "Kids Club My Neighbour Totoro": "My Neighbor Totoro 1988",
        "Birdman": "Birdman or (The Unexpected Virtue of Ignorance) 2014",
        "The Empire Strikes Back": "Star Wars: Episode V - The Empire Strikes Back 1980",
        "Alien & Aliens Q&A": None,
        "Alien Special": None,
        "Emma": None,
        "Leopard": None,
        "Alien + Aliens": None,
        "Double Bill: Alien": None,
        "Quiz Night: Alien": None,
        "Alien: The Unknown Sequel": None,
        "Alien: The Unknown Sequel IMAX": None,
        "Alien: Her": None,
        "NT Live: Hamlet": None,
    }
    assert {title: match(title) for title in expected} == expected


def test_the_description_tells_namesakes_apart(match):
    assert match("Emma", "A comedy by Autumn de Wilde.") == "Emma 2020"
    assert match("Emma", "Emma (1996)\nScreen 2") == "Emma 1996"
    assert match("Her", "Runtime: 0h 20m") is None


def test_a_long_run_is_not_of_a_forgotten_film(match):
    def run_of(title):
        return match_listings([Listing(title, "", 2027)] * 12)[0]

    assert match("The Leopard") and not run_of("The Leopard")
    assert run_of("The Leopard (4K Restoration)") and run_of("Alien") and run_of("Frankenstein")


def test_a_writer_names_a_film_too(match):
    film = add_movie(facts=Facts("Heat", 1972, features={"writer": ["Paula Penn"]}))
    assert match_listings([Listing("Paula Penn's Heat", "", 2027)]) == [film.pk]
    assert match("Heat: The Sequel", "Written by Paula Penn.") is None


@given(st.text("([)]:+-/ 'xq3", max_size=80))
def test_punctuation_is_no_film(db, title):
    assert match_listings([Listing(title, title, 2027)]) == [None]
