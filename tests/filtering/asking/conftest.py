# ruff: noqa: E501
import pytest

from filtering.services import train_now
from movierec.movies.facts import Facts
from movierec.movies.services import add_movies

# Title, year, minutes, votes in thousands, genres, country, director and plot.
FILMS = """
Quiet Rain|2003|131|200|Thriller Drama|South Korea|Bong Ha|A detective hunts a killer in the fields.
Fast Knife|2010|119|150|Thriller Action|South Korea|Bong Ha|An agent takes revenge on a gang.
Paris Chase|2011|85|160|Thriller|France|Anne Sciarra|A nurse runs from hired killers.
Daggers Drawn|2019|130|800|Mystery Comedy|United States|Ray Jones|A detective questions heirs in a mansion.
The Butler Did It|1985|94|120|Mystery Comedy|United States|Lee Lynn|Guests in a mansion hunt a murderer.
The Long Inquest|2022|139|400|Mystery Comedy|United States|Ray Jones|A detective questions heirs on an island.
The Vault|1995|170|700|Crime|United States|Max Mann|Thieves plan one last heist.
Small Change|2016|99|90|Crime|United States|Lee Lynn|Pensioners bungle a heist.
Again Tomorrow|1993|101|650|Comedy|United States|Hal Ray|A rude man relives the same day.
Toy Town|1995|81|900|Children Comedy Animation|United States|Jo Lass|Toys get lost.
Night Bites|2004|99|500|Horror Comedy|United Kingdom|Ed Wright|Zombies besiege a pub.
Painted Lady|2019|122|110|Drama Romance|France|Anne Sciarra|A painter falls for her model.
"""


@pytest.fixture
def catalogue(db):
    rows = [line.split("|") for line in FILMS.strip().splitlines()]
    facts = [
        Facts(
            title,
            int(year),
            runtime=int(minutes),
            votes=1000 * int(votes),
            outside_rating=7.5,
            imdb_id=number,
            plot=plot,
            features={"genre": genres.split(), "country": [country], "director": [director]},
        )
        for number, (title, year, minutes, votes, genres, country, director, plot) in enumerate(
            rows, 1
        )
    ]
    add_movies(films=facts)


@pytest.fixture
def trained(catalogue):
    train_now(may_tune=False)
