import random
from datetime import date

import pytest
from django.core.exceptions import ValidationError
from django.db import transaction

from movierec.catalogue.curation.merging import merge_movies
from movierec.lists import services
from movierec.lists.models import ListEntry, NamedList
from movierec.lists.queries import movie_ids_of
from movierec.movies.models import Movie
from movierec.ratings.services import log_viewing
from movierec.users.deletion import close_account, erase_soon
from tests.factories import make_movie


def test_any_moves_give_the_order_that_a_plain_list_would_have(top, films, alice):
    top.entries.update(position=7)  # An import may leave ties.
    order, draw = [film.pk for film in films], random.Random(0)
    for _ in range(40):
        moving, other = draw.sample(order, 2)
        order.remove(moving)
        if draw.random() < 0.5:
            after = draw.random() < 0.5
            order.insert(order.index(other) + after, moving)
            services.move_beside(movie_list=top, movie_id=moving, other_id=other, after=after)
        else:
            number = draw.randint(1, 6)
            order.insert(number - 1, moving)
            services.move_to(movie_list=top, movie_id=moving, number=number)
        assert movie_ids_of(top, alice) == order


def test_moving_beside_a_film_that_another_tab_removed_is_refused(top, films, alice):
    services.remove_movie(movie_list=top, movie=films[0])
    with pytest.raises(ValidationError, match="no longer on the list"):
        services.move_beside(movie_list=top, movie_id=films[2].pk, other_id=films[0].pk, after=True)
    assert movie_ids_of(top, alice) == [film.pk for film in films[1:]]


def test_adding_a_film_again_keeps_its_place_and_note(top, films, alice):
    services.set_note(movie_list=top, movie=films[0], note="Colour")
    assert services.add_movie(movie_list=top, movie=films[0]).note == "Colour"
    assert movie_ids_of(top, alice) == [film.pk for film in films]


def test_limits_are_named_when_they_are_reached(top, films, alice, monkeypatch):
    monkeypatch.setattr(services, "MOST_LISTS", 1)
    monkeypatch.setattr(services, "LONGEST_LIST", 4)
    with pytest.raises(ValidationError, match="up to 1 lists"):
        services.create_list(user=alice, name="More")
    with pytest.raises(ValidationError, match="up to 4 films"):
        services.add_movie(movie_list=top, movie=make_movie())
    with pytest.raises(ValidationError, match="up to 10000 characters"):
        services.set_note(movie_list=top, movie=films[0], note="a" * 10_001)
    services.add_movie(movie_list=top, movie=films[0], note="A full list can still be edited.")


def test_a_merge_keeps_the_higher_place_both_notes_and_all_tags(top, films, alice):
    duplicate, into = films[0], films[2]
    other = services.create_list(user=alice, name="Other")
    services.add_movie(movie_list=other, movie=duplicate, note="Alone")
    for film, word in [(duplicate, "one"), (into, "two")]:
        services.set_note(movie_list=top, movie=film, note=word)
        log_viewing(user=alice, movie=film, date=date(2020, 1, 1), tags=[word, "both"])
    merge_movies(duplicate=duplicate, into=into)
    assert movie_ids_of(top, alice) == [into.pk, films[1].pk, films[3].pk]
    assert [entry.note for entry in into.list_entries.order_by("pk")] == ["two\n\none", "Alone"]
    assert alice.viewings.get().tag_names == ["both", "one", "two"]


def test_deleting_an_account_deletes_its_lists_and_the_films_only_they_held(top, alice):
    private = make_movie("Home video", listed=False)
    private.brought_by.add(alice)
    services.add_movie(movie_list=top, movie=private)
    with transaction.atomic():
        job = close_account(alice)
    assert not NamedList.objects.exists()
    assert not ListEntry.objects.exists()
    erase_soon(job)
    assert not Movie.objects.filter(pk=private.pk).exists()
