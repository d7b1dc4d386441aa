from datetime import date

import pytest
from django.core.exceptions import ValidationError

from movierec.clubs.models import Candidate, Club, Membership
from movierec.comments.services import write_comment
from movierec.curation.merging import merge_movies
from movierec.datasets.models import Dataset, DatasetFilm
from movierec.movies.models import Movie
from movierec.movies.search import search
from movierec.ratings.models import Mark, Rating, Viewing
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
