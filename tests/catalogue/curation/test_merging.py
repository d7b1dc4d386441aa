from concurrent.futures import ThreadPoolExecutor, wait
from datetime import date

import pytest
from django.core.exceptions import ValidationError
from django.db import connection, transaction

from movierec.catalogue.curation.merging import merge_movies
from movierec.catalogue.datasets.models import Dataset, DatasetFilm
from movierec.clubs.models import Candidate, Club, Membership
from movierec.comments.models import Comment
from movierec.comments.services import write_comment
from movierec.movies.models import Movie
from movierec.movies.queries import catalogue_version
from movierec.movies.search import search
from movierec.movies.services import MovieGone, delete_movies
from movierec.ratings.models import Mark, Rating, Viewing
from movierec.ratings.services import log_viewing, rate
from tests.factories import make_member, make_movie


@pytest.fixture
def kept(db):
    return make_movie("Seven", 1995, genres=["Crime"])


@pytest.fixture
def duplicate(db):
    return make_movie("Se7en", 1995, runtime=127, directors=["David Fincher"], listed=False)


def test_the_newer_rating_stands(kept, duplicate, alice, bob):
    carol = make_member("carol")
    for user, movie, half_stars, time in [
        *[(alice, kept, 2, 100), (alice, duplicate, 9, 200)],
        *[(bob, kept, 4, 300), (bob, duplicate, 7, 0)],
        (carol, duplicate, 5, 0),
    ]:
        Rating.objects.create(user=user, movie=movie, half_stars=half_stars, time=time)

    merged = merge_movies(duplicate=duplicate, into=kept)

    assert set(Rating.objects.values_list("user", "movie", "half_stars")) == {
        *[(alice.pk, kept.pk, 9), (bob.pk, kept.pk, 4), (carol.pk, kept.pk, 5)]
    }
    assert merged.rating_count == 3
    carol.refresh_from_db()
    assert carol.taste_version > 0


def test_nothing_else_is_lost(kept, duplicate, alice, bob):
    club = Club.objects.create(name="Fridays")
    seats = [Membership.objects.create(club=club, user=user) for user in (alice, bob)]
    dataset = Dataset.objects.create(name="small")
    for number, movie in enumerate([kept, duplicate]):
        movie.brought_by.add(alice)
        write_comment(user=alice, movie=movie, text=f"Comment {number}")
        Mark.objects.create(user=alice, movie=movie, kind="seen")
        Viewing.objects.create(user=alice, movie=movie, date=date(2020, 1, 1))
        Candidate.objects.create(club=club, movie=movie).voters.set(seats[: number + 1])
        DatasetFilm.objects.create(dataset=dataset, source_id=number, movie=movie)
    Mark.objects.create(user=alice, movie=duplicate, kind="watchlist")
    Viewing.objects.create(user=alice, movie=duplicate, date=date(2021, 1, 1))

    merged = merge_movies(duplicate=duplicate, into=kept)

    assert list(Movie.objects.all()) == [kept]
    for rows in [kept.comments, kept.marks, kept.viewings, kept.dataset_ids]:
        assert rows.count() == 2
    assert set(Candidate.objects.get(movie=kept).voters.all()) == set(seats)
    assert (merged.title, merged.runtime, merged.listed) == ("Seven", 127, True)
    assert search("se7en", bob).movies == search("fincher", bob).movies == [kept]


def test_merging_into_an_unlisted_film_lists_it(kept, duplicate):
    assert merge_movies(duplicate=kept, into=duplicate).listed


def test_a_film_is_merged_once_and_not_with_itself(kept, duplicate):
    merge_movies(duplicate=duplicate, into=kept)
    for film in (kept, duplicate):
        with pytest.raises(ValidationError):
            merge_movies(duplicate=film, into=kept)
    assert Movie.objects.count() == 1


def test_a_review_on_both_films_is_kept_once_with_its_replies(kept, duplicate, alice, bob):
    Comment.objects.create(user=alice, movie=kept, text="Grim.", private=True, spoiler=True)
    public = Comment.objects.create(user=alice, movie=duplicate, text="Grim.")
    reply = Comment.objects.create(user=bob, movie=duplicate, text="Yes.", parent=public)
    merge_movies(duplicate=duplicate, into=kept)
    assert set(kept.comments.values_list("pk", "spoiler")) == {(public.pk, True), (reply.pk, False)}


def test_the_old_address_and_late_writes_follow_two_merges(kept, duplicate, alice, pages_as):
    last = make_movie("Sette", 1995)
    merge_movies(duplicate=duplicate, into=kept)
    merge_movies(duplicate=kept, into=last)
    assert pages_as(None).get(duplicate.get_absolute_url()).url == last.get_absolute_url()
    rate(user=alice, movie=duplicate, stars=4)
    log_viewing(user=alice, movie=duplicate, date=date(2020, 1, 1))
    assert (last.ratings.count(), last.viewings.count()) == (1, 1)


def test_a_write_to_a_deleted_film_is_refused(kept, alice):
    version = catalogue_version()
    delete_movies(movie_ids=[kept.pk])
    assert catalogue_version() > version
    with pytest.raises(MovieGone):
        log_viewing(user=alice, movie=kept, date=date(2020, 1, 1))


def test_viewings_that_come_together_get_their_rewatch_marks(kept, duplicate, alice):
    log_viewing(user=alice, movie=kept, date=date(2021, 1, 1))
    log_viewing(user=alice, movie=duplicate, date=date(2020, 1, 1))
    merge_movies(duplicate=duplicate, into=kept)
    assert [each.rewatch for each in kept.viewings.order_by("date")] == [False, True]


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has one writer at a time")
@pytest.mark.django_db(transaction=True)
def test_a_viewing_during_a_merge_waits_and_follows_it(kept, duplicate, alice):
    def log():
        try:
            return log_viewing(user=alice, movie=duplicate, date=date(2020, 1, 1))
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool:
        with transaction.atomic():
            merge_movies(duplicate=duplicate, into=kept)
            logging = pool.submit(log)
            assert not wait([logging], timeout=0.3).done
        assert logging.result(timeout=10).movie == kept
