from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from movierec.catalogue.enrichment import services
from movierec.catalogue.enrichment.models import EnrichmentJob, Service
from movierec.core import http
from movierec.movies.models import Movie
from tests.factories import make_movie
from tests.servers import Reply

POSTER = "https://image.tmdb.org/t/p/w500/alien.jpg"


@pytest.fixture
def alien(db):
    return make_movie(imdb_id=78748, tmdb_id=1)


def shown(movie):
    movie.refresh_from_db()
    return movie.poster_url, movie.borrowed_plot


def test_posters_and_plots_are_for_display_only(themoviedb, work, alien):
    heat = make_movie("Heat", tmdb_id=949)
    others = [make_movie(imdb_id=8), make_movie(tmdb_id=404), make_movie(tmdb_id=666), make_movie()]
    private = make_movie(imdb_id=78748, listed=False)
    changed_at = alien.changed_at
    themoviedb.turn_on()
    work()
    assert shown(alien) == (POSTER, "A crew answers a signal.")
    assert shown(heat) == ("", "Thieves.")
    assert {shown(movie) for movie in [*others, private]} == {("", "")}
    assert (alien.plot, alien.changed_at) == ("", changed_at)
    assert not alien.features.filter(kind="word").exists()
    services.keep_up()
    work()
    assert len(themoviedb.requests) == 5


def test_a_429_without_retry_after_and_partial_replies(themoviedb, work, alien, monkeypatch):
    monkeypatch.setattr(http, "USUAL_WAIT", 0.01)
    themoviedb.first += [Reply(status=429), Reply({"tv_results": []})]
    themoviedb.turn_on()
    work()
    assert shown(alien)[0] == POSTER


def test_a_wrong_token(themoviedb, work, alien):
    with pytest.raises(ValidationError, match="not the short API key"):
        themoviedb.turn_on("0123456789abcdef" * 2)
    themoviedb.turn_on("not.the.token")
    work()
    assert "HTTP 401" in EnrichmentJob.objects.get().error
    assert len(themoviedb.requests) == 1


def test_the_token_follows_no_redirect(themoviedb, work, alien):
    themoviedb.first.append(Reply(status=302, headers={"Location": "/elsewhere"}))
    themoviedb.turn_on()
    work()
    assert "HTTP 302" in EnrichmentJob.objects.get().error
    assert len(themoviedb.requests) == 1


def test_nothing_is_kept_for_over_six_months(themoviedb, work, alien):
    themoviedb.turn_on()
    work()
    Movie.objects.update(tmdb_fetched_at=timezone.now() - timedelta(days=181))
    assert shown(alien) == ("", "")
    services.keep_up()
    assert Movie.objects.get().tmdb_plot == ""
    work()
    assert shown(alien)[0] == POSTER


def test_the_token_is_never_shown_and_goes_with_the_rest(themoviedb, work, alien, pages_as, admin):
    token = themoviedb.turn_on().credential
    work()
    page = pages_as(admin).get("/manage/enrichment/").text
    assert token not in page
    assert "tmdb-logo" in page
    pages_as(admin).post("/manage/enrichment/tmdb/", {"off": "1"})
    assert shown(alien) == ("", "")
    assert Service.objects.get().credential == ""
