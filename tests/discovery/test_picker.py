import pytest
from django.db.models import F

from movierec.discovery import picker
from movierec.discovery.models import Answer
from movierec.ratings.models import MarkKind
from movierec.ratings.services import rate, set_mark
from tests.discovery.sites import build_collections, make_unrated_films
from tests.factories import make_movie


@pytest.fixture(params=["with a panel", "before any training"])
def any_site(request, site):
    if request.param == "with a panel":
        request.getfixturevalue("trained_site")
        build_collections()
    return site


def play(user, stars_for):
    cards = []
    while card := picker.current_round(user).card:
        cards.append(card)
        picker.answer(user=user, movie=card, stars=stars_for(card))
    picker.end_round(user=user)
    return cards


def ratings(user):
    return dict(user.ratings.values_list("movie", "half_stars"))


def test_a_round_is_ten_films_and_the_next_is_ten_others(any_site, alice):
    first, second = play(alice, lambda card: 4), play(alice, lambda card: 2)
    assert len(first) == len(second) == 10
    assert ratings(alice) == {f.pk: 8 for f in first} | {f.pk: 4 for f in second}


def test_it_ranges_over_tastes_and_goes_on_until_three_are_rated(any_site, alice):
    replies = iter([None] * 9 + [5, None, 1, 3])
    cards = play(alice, lambda card: next(replies))
    assert len(set(cards)) == 13
    assert len({card.genres[0] for card in cards[:4]}) == 3
    assert len(ratings(alice)) == 3


def test_it_never_asks_about_a_rated_seen_or_hidden_film(any_site, alice):
    rated, seen, hidden = any_site.horror[:3]
    rate(user=alice, movie=rated, stars=5)
    set_mark(user=alice, movie=seen, kind=MarkKind.SEEN, on=True)
    set_mark(user=alice, movie=hidden, kind=MarkKind.HIDDEN, on=True)
    assert set(play(alice, lambda card: None)) == set(any_site.films) - {rated, seen, hidden}


def test_the_cards_follow_the_answers(trained_site, alice, bob):
    build_collections()
    hers = play(alice, lambda card: 5 if card in trained_site.horror else None)
    his = play(bob, lambda card: 5 if card in trained_site.comedy else None)
    assert len(set(hers) & set(trained_site.horror)) > len(set(his) & set(trained_site.horror))


@pytest.mark.parametrize(("pause", "times"), [(60, 1), (86_400, 2)])
def test_the_ratings_of_a_sitting_carry_no_order(pause, times, alice):
    picker.answer(user=alice, movie=make_movie("Heat"), stars=4)
    for rows in (alice.ratings, Answer.objects):
        rows.update(time=F("time") - pause)
    picker.answer(user=alice, movie=make_movie("Up"), stars=4)
    assert len(set(alice.ratings.values_list("time"))) == times


def test_an_answer_can_be_changed_and_taken_back(alice):
    film = make_movie()
    for stars in (5, None, 2):
        picker.answer(user=alice, movie=film, stars=stars)
        assert picker.current_round(alice).answers == [(film, stars)]
    picker.take_back(user=alice, movie=film)
    assert picker.current_round(alice) == ([], film)
    assert ratings(alice) == {}


def test_a_rating_from_elsewhere_or_an_earlier_round_is_never_erased(alice):
    elsewhere, earlier = make_movie("Heat"), make_movie("Up")
    rate(user=alice, movie=elsewhere, stars=4)
    picker.answer(user=alice, movie=earlier, stars=4)
    picker.end_round(user=alice)
    for film in (elsewhere, earlier):
        picker.answer(user=alice, movie=film, stars=None)
        picker.take_back(user=alice, movie=film)
    assert ratings(alice) == {elsewhere.pk: 8, earlier.pk: 8}


def test_undo_gives_a_film_its_earlier_rating_back(alice):
    first, known = make_movie("Heat"), make_movie("Toy Story")
    picker.answer(user=alice, movie=first, stars=4)
    rate(user=alice, movie=known, stars=3.5, time=86_400, date_only=True)
    for stars in (5, 5, 2):
        picker.answer(user=alice, movie=known, stars=stars)
    assert picker.current_round(alice).answers == [(first, 4), (known, 2)]
    for _press in range(2):
        picker.take_back(user=alice, movie=known)
    assert ratings(alice) == {first.pk: 8, known.pk: 7}
    assert alice.ratings.values_list("time", "date_only").get(movie=known) == (86_400, True)


@pytest.mark.parametrize("answered", [None, 4])
def test_undo_leaves_a_rating_that_was_changed_elsewhere_since(answered, alice):
    film = make_movie()
    picker.answer(user=alice, movie=film, stars=answered)
    rate(user=alice, movie=film, stars=2.5)
    picker.take_back(user=alice, movie=film)
    assert ratings(alice) == {film.pk: 5}


def test_four_cards_in_ten_are_recent_when_the_ratings_are_old(trained_site, alice):
    build_collections()
    make_unrated_films()
    cards = play(alice, lambda card: 4)
    assert sum(card.year > 2015 for card in cards) == 4
    assert sum(card in trained_site.films for card in cards) == 6


def test_without_ratings_the_cards_are_well_known_and_varied(alice):
    films = make_unrated_films()
    cards = play(alice, lambda card: 4)
    assert sum(card.year > 2015 for card in cards) >= 4
    assert set(cards[:2]) == {films["Animation"][0], films["Thriller"][0]}


def test_undo_puts_a_film_back_on_the_watchlist(alice):
    set_mark(user=alice, movie=(film := make_movie()), kind=MarkKind.WATCHLIST, on=True)
    picker.answer(user=alice, movie=film, stars=4)
    picker.take_back(user=alice, movie=film)
    assert alice.marks.get().movie == film
