from datetime import timedelta

import pytest
from django.utils import timezone

from movierec.catalogue.curation.joining import join_films
from movierec.movies import sources
from movierec.movies.certificates import minimum_age
from movierec.movies.facts import Facts
from movierec.movies.models import Movie
from tests.factories import make_movie


def test_certificates_become_ages():
    ages = {"G": 0, "PG-13": 13, "Rated R": 17, "NC-17": 18, "TV-14": 14, "TV-MA": 17}
    ages |= {"GB-15": 15, "GB-PG": 8, "de/FSK 12": 12, "12A": 12, "T18": 18, "IN-A": 18}
    ages |= {"Not Rated": None, "Approved": None, "": None, "2019": None}
    assert {text: minimum_age(text) for text in ages} == ages


def test_review_scores_keep_their_order_and_skip_what_is_no_score():
    poor, fair, good = (sources.rating_from_reviews([s]) for s in ["10%", "55/100", "8,5/10"])
    assert 4 < poor < fair < good < 9
    assert sources.rating_from_reviews(["A+", "11/10", "1/0"]) is None


def test_only_released_films_can_be_recommended(db):
    today = timezone.localdate()
    out = make_movie("Out", today.year, release_date=today)
    make_movie("Series", is_series=True)
    make_movie("Soon", today.year, release_date=today + timedelta(days=1))
    make_movie("Next year", today.year + 1)
    make_movie("Announced", today.year, main_source=sources.WIKIDATA)
    assert list(Movie.objects.recommendable()) == [out]
    assert Movie.objects.recommendable().latest_year() == today.year
    make_movie("Undated", None, main_source=sources.WIKIDATA)
    make_movie("Reviewed", today.year, main_source=sources.WIKIDATA, outside_rating=7)
    not_out = {movie.title for movie in Movie.objects.all() if not movie.is_released}
    assert not_out == {"Soon", "Next year", "Announced"}


def test_many_votes_and_ratings_here_outweigh_a_few_votes(db):
    make_movie("Unknown")
    make_movie("Obscure", votes=20, outside_rating=9.8)
    make_movie("Classic", votes=900_000, outside_rating=8.5)
    make_movie("Hated here", votes=900_000, outside_rating=8.5, rating_count=30, rating_mean=1)
    titles = Movie.objects.order_by("-acclaim").values_list("title", flat=True)
    assert list(titles) == ["Classic", "Obscure", "Hated here", "Unknown"]


@pytest.mark.parametrize(
    ("source", "credit", "votes_shown"),
    [(sources.IMDB, "courtesy of IMDb", True), (sources.WIKIDATA, "Facts from Wikidata", False)],
)
def test_the_page_credits_its_source_and_shows_only_real_votes(
    pages_as, source, credit, votes_shown
):
    film = Facts("Alien", 1979, votes=12345, outside_rating=8.5, wikipedia_article="Alien (film)")
    (pk,) = join_films(source=source, films=[film]).movie_ids
    page = pages_as(None).get(f"/films/{pk}/").text
    assert credit in page
    assert "https://en.wikipedia.org/wiki/Alien_%28film%29" in page
    assert ("12,345 votes" in page) is votes_shown


def test_an_empty_result_names_the_fact_that_the_catalogue_lacks(pages_as, alice, admin):
    make_movie("Alien", 1979)
    assert "no film newer than 1979" in pages_as(alice).get("/films/?year_from=2020").text
    for user, has_button in [(alice, False), (admin, True)]:
        page = pages_as(user).get("/search/?q=villeneuve").text
        assert "who made" in page
        assert ("Bring the catalogue up to date" in page) is has_button


def test_a_short_year_is_pointed_out_and_the_rest_applied(pages_as):
    make_movie("Alien", genres=["Horror"])
    make_movie("Airplane!")
    page = pages_as(None).get("/films/?year_to=90&genre=horror")
    assert "Write the year in full" in page.text
    assert [film.title for film in page.context["page"]] == ["Alien"]
