from datetime import date

import numpy as np
import pytest
from django.urls import reverse

from filtering.queries import predict
from filtering.serving.model_cache import live_model
from filtering.serving.scorer import MemberScorer
from movierec.clubs import services
from movierec.clubs.models import ClubInvitation
from movierec.movies.models import Movie
from movierec.ratings.models import Viewing
from movierec.ratings.services import rate, set_mark
from tests.factories import make_member, make_movie


@pytest.fixture
def films(trained_site, alice, bob, guest):
    """Alice loves horror and puts up with comedy; Bob hates horror and loves comedy."""
    site = trained_site
    for user, genre, stars in [
        *[(alice, site.horror[:3], 5), (alice, site.comedy[:3], 3)],
        *[(bob, site.horror[:2], 1), (bob, site.comedy[:2], 5)],
    ]:
        for film in genre:
            rate(user=user, movie=film, stars=stars)
    return site


@pytest.fixture
def picks(api_as, alice, club_api):
    api = api_as(alice)

    def by_film(**options):
        rows = api.get(f"{club_api}picks/", options).json()["results"]
        return {row["movie"]["id"]: row for row in rows}

    return by_film


def ids(films):
    return {film.pk for film in films}


@pytest.mark.parametrize("strategy", ["average", "nobody_hates"])
def test_films_are_ordered_by_summed_scores_or_the_lowest_stars(films, picks, alice, bob, strategy):
    rows = picks(strategy=strategy)
    assert set(rows) == ids(films.films) - ids(films.horror[:3] + films.comedy[:3])
    estimates = [predict(user, list(rows)) for user in (alice, bob)]
    for film, row in rows.items():
        shown = [opinion["stars"] for opinion in row["opinions"].values()]
        assert shown == pytest.approx([each[film].stars for each in estimates], abs=0.011)
    merit = [row["lowest"] for row in rows.values()]
    if strategy == "average":
        each = [MemberScorer(live_model(), [user.pk]) for user in (alice, bob)]
        merit = sum(scorer.joint_scores(np.array(list(rows))) for scorer in each).round(3).tolist()
    assert all(row["reasons"] for row in rows.values())
    assert merit == sorted(merit, reverse=True)
    assert next(iter(rows)) not in ids(films.horror)


def test_only_those_present_count(films, picks, host, bob):
    set_mark(user=bob, movie=films.horror[5], kind="hidden", on=True)
    services.set_present(by=host, member_ids=[host.pk])
    rows = picks()
    first = next(iter(rows.values()))
    assert first["movie"]["genres"] == ["Horror"]
    assert list(first["opinions"]) == ["alice"]
    assert films.horror[5].pk in rows
    services.set_present(by=host, member_ids=[])
    assert picks() == {}


def test_seen_films_come_only_when_allowed_and_unwanted_ones_never(films, picks, bob):
    rated, marked, in_diary, unwanted = films.horror[2], *films.western[:3]
    set_mark(user=bob, movie=marked, kind="seen", on=True)
    Viewing.objects.create(user=bob, movie=in_diary, date=date(2020, 1, 1))
    set_mark(user=bob, movie=unwanted, kind="hidden", on=True)
    assert not ids([rated, marked, in_diary, unwanted]) & set(picks())

    rows = picks(allow_seen=True)
    assert ids([rated, marked, in_diary]) <= set(rows)
    assert not ids([unwanted, films.horror[0]]) & set(rows)
    alices, bobs = rows[rated.pk]["opinions"].values()
    assert (alices["stars"], alices["rated"], bobs["seen"]) == (5, True, False)


def test_a_rating_or_mark_changes_the_picks_at_once(films, picks, alice, bob):
    first, second, third, *_ = (Movie.objects.get(pk=film) for film in picks())
    rate(user=bob, movie=first, stars=4)
    assert first.pk not in picks()
    set_mark(user=alice, movie=second, kind="hidden", on=True)
    assert second.pk not in picks()
    assert third.pk in picks()


def test_filters_and_anyones_watchlist(films, picks, alice, bob):
    assert set(picks(genre="Western", year_from=1985, runtime_max=110)) == ids(films.western[5:7])
    set_mark(user=alice, movie=films.western[0], kind="watchlist", on=True)
    for film in (films.horror[7], films.horror[2], make_movie("Private", listed=False)):
        set_mark(user=bob, movie=film, kind="watchlist", on=True)
    assert set(picks(watchlist=True)) == ids([films.western[0], films.horror[7]])
    assert picks(year_from=2100) == {}


def test_before_any_training_the_club_gets_popular_films_labelled_so(site, pages_as, alice, host):
    rate(user=alice, movie=site.horror[0], stars=5)
    page = pages_as(alice).get(host.club.get_absolute_url())
    assert "Popular, well-liked films" in page.text
    assert page.context["picks"].total == len(site.films) - 1


@pytest.mark.parametrize("query", ["year_from=soon", "strategy=dice", "page=99", "page=x"])
def test_a_bad_query_still_ends_on_the_clubs_page(pages_as, alice, host, query):
    page = pages_as(alice).get(f"{host.club.get_absolute_url()}?{query}", follow=True)
    assert "Who is here tonight?" in page.text


def test_queries_do_not_grow_with_the_club(films, pages_as, alice, host, club_api, count_queries):
    def grow(n):
        user = make_member(f"member{n}")
        member = services.join(user=user, invitation=ClubInvitation.objects.first())
        rate(user=user, movie=films.western[n], stars=4)
        services.shortlist(by=member, movie=films.comedy[n])
        services.vote(by=member, movie=films.comedy[n], on=True)
        services.create_club(user=alice, name=f"Club {n}")

    pages = [reverse(name, args=[host.club_id]) for name in ("club", "club_members", "club_tally")]
    endpoints = [club_api + part for part in ("picks/", "members/", "shortlist/", "invitations/")]
    urls, browser = [*pages, *endpoints, reverse("clubs"), reverse("api:clubs")], pages_as(alice)
    grow(0)
    few = {url: count_queries(browser, url) for url in urls}
    for n in range(1, 6):
        grow(n)
    assert {url: count_queries(browser, url) for url in urls} == few
