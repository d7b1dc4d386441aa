from datetime import date

import pytest
from django.contrib.auth.models import AnonymousUser
from django.utils import timezone

from filtering.queries import predict
from filtering.services import train_now
from movierec.discovery.models import StoredShelves
from movierec.discovery.shelves import shelves
from movierec.movies.models import Movie
from movierec.movies.services import set_listed
from movierec.ratings.models import MarkKind
from movierec.ratings.services import changing_taste, log_viewing, rate, set_mark, set_muted
from tests.discovery.sites import make_unrated_films, rate_all
from tests.factories import make_movie


@pytest.fixture
def fan(trained_site, alice):
    rate_all(alice, trained_site.horror[:2], 5)
    return alice


def by_kind(user):
    return {shelf.kind: [item.movie for item in shelf.items] for shelf in shelves(user)}


def shown(user):
    return [item.movie for shelf in shelves(user) for item in shelf.items]


def test_a_member_gets_explained_picks_and_films_like_one_that_they_liked(trained_site, fan):
    top, because, *_rest = shelves(fan)
    assert top.kind == "top"
    assert all(
        item.reasons and item.estimate and item.movie in trained_site.horror for item in top.items
    )
    assert because.liked in trained_site.horror[:2]
    assert because.title == f"Because you liked {because.liked.title}"
    assert because.items[0].movie in trained_site.horror
    estimates = predict(fan, [item.movie.pk for item in because.items])
    assert [item.estimate.stars for item in because.items] == pytest.approx(
        [estimates[item.movie.pk].stars for item in because.items], abs=0.011
    )


def test_no_film_is_there_twice(trained_site, fan):
    for film in trained_site.films[::2]:
        set_mark(user=fan, movie=film, kind=MarkKind.WATCHLIST, on=True)
    Movie.objects.update(year=timezone.localdate().year - 1, release_date=timezone.localdate())
    for user in (fan, AnonymousUser()):
        films = shown(user)
        assert len(films) == len(set(films)) >= 20


def test_rated_seen_hidden_and_unlisted_films_leave_at_once(trained_site, fan):
    def watch(film):
        with changing_taste(fan):
            fan.viewings.create(movie=film, date=date(2020, 1, 1))

    gone = []
    for remove in [
        lambda film: rate(user=fan, movie=film, stars=4),
        lambda film: set_mark(user=fan, movie=film, kind=MarkKind.SEEN, on=True),
        lambda film: set_mark(user=fan, movie=film, kind=MarkKind.HIDDEN, on=True),
        watch,
        lambda film: set_listed(movie_ids=[film.pk], listed=False),
    ]:
        for shelf in shelves(fan):
            gone.append(shelf.items[0].movie)
            set_mark(user=fan, movie=gone[-1], kind=MarkKind.WATCHLIST, on=True)
            remove(gone[-1])
        assert not set(gone) & set(shown(fan))


def test_the_watchlist_and_new_films_show_at_once(trained_site, fan):
    assert "watchlist" not in by_kind(fan)
    set_mark(user=fan, movie=trained_site.comedy[0], kind=MarkKind.WATCHLIST, on=True)
    assert by_kind(fan)["watchlist"] == [trained_site.comedy[0]]
    arrival = make_movie("Arrival", timezone.localdate().year)
    make_movie("Home video", listed=False)
    assert arrival in shown(fan)


def test_a_gem_is_well_liked_and_little_known(site):
    for film in site.horror:
        Movie.objects.filter(pk=film.pk).update(rating_count=1000, rating_mean=4.5)
    Movie.objects.exclude(rating_count=1000).update(rating_mean=3)
    Movie.objects.filter(pk=site.comedy[0].pk).update(rating_mean=4.5)
    assert by_kind(AnonymousUser())["gems"] == [site.comedy[0]]


def test_three_films_and_no_model_are_enough(alice):
    assert shelves(alice) == []
    films = [make_movie(title) for title in "ABC"]
    rate(user=alice, movie=films[0], stars=5)
    assert by_kind(alice) == {"popular": films[1:]}


def sources(user):
    return [shelf.source for shelf in shelves(user) if shelf.source]


@pytest.mark.parametrize("stars", [1, 3])
def test_a_film_that_was_watched_and_not_liked_gets_no_shelf(stars, trained_site, alice):
    log_viewing(user=alice, movie=trained_site.horror[0], date=date(2024, 1, 1))
    rate(user=alice, movie=trained_site.horror[0], stars=stars)
    assert sources(alice) == []


def test_viewings_without_stars_get_films_like_them(trained_site, alice):
    log_viewing(user=alice, movie=trained_site.western[0], date=date(2024, 1, 1))
    (shelf,) = (shelf for shelf in shelves(alice) if shelf.source)
    assert (shelf.title, shelf.liked) == ("Because you watched Western 0", None)
    assert shelf.items[0].movie in trained_site.western


def test_a_genre_that_is_switched_off_leaves_the_shelves_of_similar_films(trained_site, fan):
    rate(user=fan, movie=trained_site.comedy[0], stars=4)
    assert sources(fan)[0] in trained_site.horror
    set_muted(user=fan, feature=trained_site.horror[0].features.get(name="Horror"), muted=True)
    assert sources(fan) == [trained_site.comedy[0]]
    assert not set(by_kind(fan)["because"]) & set(trained_site.horror)


def test_a_catalogue_without_ratings_fills_the_shelves_from_its_facts(alice):
    films = make_unrated_films()
    train_now(may_tune=False)
    for n in range(3):
        make_movie(f"Sleeper {n}", 2024, votes=40_000, outside_rating=7.5)
    visitors = by_kind(AnonymousUser())
    assert len(visitors["recent"]) >= 3
    assert all(film.year >= 2023 for film in visitors["recent"])
    assert visitors["gems"]
    assert all(film.votes <= 90_000 for film in visitors["gems"])
    rate(user=alice, movie=films["Animation"][0], stars=5)
    assert by_kind(alice)["because"][0] in films["Animation"]


def test_stored_shelves_equal_fresh_ones_and_follow_the_model(fan):
    first = shelves(fan)
    key = StoredShelves.objects.get().freshness_key
    assert shelves(fan) == first
    train_now(may_tune=False)
    shelves(fan)
    assert StoredShelves.objects.get().freshness_key != key


def test_a_renamed_film_has_its_new_title_at_once(fan):
    (source, *_others) = sources(fan)
    Movie.objects.filter(pk=source.pk).update(title="Renamed")
    assert "Because you liked Renamed" in [shelf.title for shelf in shelves(fan)]
