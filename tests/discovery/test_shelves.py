from datetime import date

import pytest
from django.contrib.auth.models import AnonymousUser

from filtering.serving.taste import Taste
from filtering.training.pipeline import train_now
from movierec.discovery.models import Memo
from movierec.discovery.shelves import shelves
from movierec.movies.models import Movie
from movierec.movies.services import set_listed
from movierec.ratings.models import MarkKind
from movierec.ratings.services import changing_taste, rate, set_mark
from tests.discovery.sites import rate_all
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
    estimates = Taste.of(fan).estimates([item.movie.pk for item in because.items])
    assert [item.estimate.stars for item in because.items] == pytest.approx(
        [estimate.stars for estimate in estimates.values()], abs=0.011
    )


def test_no_film_is_there_twice(trained_site, fan):
    for film in trained_site.films[::2]:
        set_mark(user=fan, movie=film, kind=MarkKind.WATCHLIST, on=True)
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
    arrival = make_movie("Arrival", 2016)
    make_movie("Home video", listed=False)
    assert by_kind(fan)["new"][0] == arrival


def test_a_gem_is_well_liked_and_little_known(site):
    for film in site.horror:
        Movie.objects.filter(pk=film.pk).update(rating_count=1000, damped_mean=4.5)
    Movie.objects.exclude(damped_mean=4.5).update(damped_mean=3)
    Movie.objects.filter(pk=site.comedy[0].pk).update(damped_mean=4)
    assert by_kind(AnonymousUser())["gems"] == [site.comedy[0]]


def test_the_shelves_are_worked_out_once_for_a_taste_and_a_model(fan, django_assert_num_queries):
    first = shelves(fan)
    with django_assert_num_queries(7):
        assert shelves(fan) == first
    basis = Memo.objects.get().basis
    train_now(may_tune=False)
    shelves(fan)
    assert Memo.objects.get().basis != basis


def test_three_films_and_no_model_are_enough(alice):
    assert shelves(alice) == []
    films = [make_movie(title) for title in "ABC"]
    rate(user=alice, movie=films[0], stars=5)
    assert by_kind(alice) == {"popular": films[1:]}
