import pytest
from django.core.exceptions import ValidationError
from django.db import IntegrityError
from hypothesis import given
from hypothesis import strategies as st

from movierec.ratings import tallies
from movierec.ratings.models import MarkKind, Rating
from movierec.ratings.queries import stances
from movierec.ratings.services import clear_rating, rate, set_mark
from movierec.ratings.signals import taste_changed
from tests.factories import make_member, make_movie


def test_a_rating_is_set_changed_and_cleared(alice):
    movie = make_movie()
    rate(user=alice, movie=movie, stars=4.5)
    rate(user=alice, movie=movie, stars=2)
    assert stances(alice, [movie.pk])[movie.pk].stars == 2
    clear_rating(user=alice, movie=movie)
    assert not Rating.objects.exists()


@pytest.mark.parametrize("stars", [0, 0.25, 3.3, 5.5, -1, float("nan"), float("inf")])
def test_only_half_stars_are_accepted(alice, stars):
    with pytest.raises(ValidationError, match="half stars"):
        rate(user=alice, movie=make_movie(), stars=stars)


def test_the_database_holds_the_scale(alice):
    with pytest.raises(IntegrityError):
        Rating.objects.create(user=alice, movie=make_movie(), half_stars=11)


def test_mean_and_histogram_stay_blank_below_five_ratings(db):
    movie = make_movie()
    for n in range(5):
        movie.refresh_from_db()
        assert (movie.rating_mean, movie.histogram) == (None, [])
        rate(user=make_member(f"member{n}", ratings_public=True), movie=movie, stars=4)
    movie.refresh_from_db()
    assert (movie.rating_count, movie.rating_mean, movie.histogram[7]) == (5, 4, 5)


def test_running_tallies_equal_a_recount(db):
    members = [make_member(f"member{n}", ratings_public=n > 1) for n in range(8)]
    movie = make_movie()

    def tally():
        movie.refresh_from_db()
        return [getattr(movie, name) for name in tallies.FIELDS]

    @given(st.lists(st.tuples(st.sampled_from(members), st.integers(0, 10)), max_size=8))
    def check(steps):
        for member, half_stars in steps:
            if half_stars:
                rate(user=member, movie=movie, stars=half_stars / 2)
            else:
                clear_rating(user=member, movie=movie)
        running = tally()
        tallies.recount([movie.pk])
        assert running == tally()
        assert movie.rating_count == Rating.objects.filter(user__ratings_public=True).count()

    check()


def test_a_change_is_announced_only_after_its_commit(alice, work):
    heard = []

    def listen(user_id, **kwargs):
        heard.append(user_id)

    taste_changed.connect(listen)
    rate(user=alice, movie=make_movie(), stars=5)
    assert heard == []
    work()
    assert heard == [alice.pk]


def test_undoing_one_mark_leaves_the_others(alice):
    movie = make_movie()
    set_mark(user=alice, movie=movie, kind=MarkKind.HIDDEN, on=True)
    set_mark(user=alice, movie=movie, kind=MarkKind.SEEN, on=True)
    set_mark(user=alice, movie=movie, kind=MarkKind.SEEN, on=False)
    assert stances(alice, [movie.pk])[movie.pk].marks == {"hidden"}


def test_private_ratings_count_only_in_a_crowd(db, monkeypatch):
    monkeypatch.setattr(tallies, "FEWEST_PRIVATE", 6)
    movie, counts = make_movie(), []
    for n in range(6):
        rate(user=make_member(f"member{n}"), movie=movie, stars=4)
        movie.refresh_from_db()
        counts.append((movie.rating_count, movie.rating_mean))
    assert counts == [(0, None)] * 5 + [(6, 4)]
