"""What makes a list believable."""

from collections import Counter
from datetime import timedelta

from django.utils import timezone

from filtering.queries import recommend
from filtering.services import train_now
from movierec.discovery import picker
from movierec.discovery.shelves import shelves
from movierec.ratings.services import rate
from tests.factories import make_member, make_movie


def make_many(name, count, year=2000, **facts):
    return [make_movie(f"{name} {n}", year, **facts) for n in range(count)]


def test_a_narrow_taste_outweighs_fame(alice):
    noirs = make_many("Noir", 30, genres=["Film-Noir", "Crime"], votes=8000, outside_rating=7.2)
    make_many("Hit", 40, genres=["Crime", "Action"], votes=900_000, outside_rating=8.2)
    train_now(may_tune=False)
    for film in noirs[:10]:
        rate(user=alice, movie=film, stars=4.5)
    assert sum(item.movie in noirs for item in recommend(alice).items) >= 15


def test_no_film_explains_a_whole_page_and_one_like_is_no_taste(alice):
    own = make_many("Own", 24, genres=["Drama"], directors=["Ada"])
    comedies = make_many("Comedy", 9, genres=["Comedy"])
    train_now(may_tune=False)
    for film, stars in zip([*own[:4], *comedies[:3]], [5, 4, 4, 4, 5, 3, 3], strict=True):
        rate(user=alice, movie=film, stars=stars)
    reasons = [each for item in recommend(alice, limit=30).items for each in item.reasons]
    assert max(Counter(each.id for each in reasons if each.kind == "film").values()) <= 3
    assert "Comedy" not in [each.name for each in reasons if each.kind == "genre"]


def test_a_famous_film_that_they_would_dislike_is_no_top_pick(alice):
    good = make_many("Good", 20, genres=["Drama"], votes=3000, outside_rating=7.5)
    flop = make_movie("Flop", 2001, genres=["Drama"], votes=2_000_000, outside_rating=5.5)
    train_now(may_tune=False)
    for film in good[:8]:
        rate(user=alice, movie=film, stars=4)
    assert recommend(alice).items[-1].movie == flop


def test_the_picker_deals_a_cartoon_and_heeds_the_answers(db):
    for n, genre in enumerate(["Drama", "Action", "Horror", "Comedy"] * 10):
        make_movie(f"{genre} {n}", 1990 + n % 3, genres=[genre], votes=10**6 - n, directors=[genre])
    make_movie("Cartoon", 1990, genres=["Animation"], votes=1000)
    train_now(may_tune=False)
    rounds = []
    for stars in (1, 3):
        user = make_member(f"newcomer{stars}")
        while card := picker.current_round(user).card:
            picker.answer(user=user, movie=card, stars=stars)
        rounds.append([card.movie.title for card in picker.current_round(user).answers])
    assert "Cartoon" in rounds[0] and rounds[0] != rounds[1]


def test_the_new_shelf_has_films_that_are_just_out_or_coming(alice):
    today = timezone.localdate()
    for title, days in {"Old": -900, "Coming": 30, "Far off": 500}.items():
        make_movie(title, (day := today + timedelta(days)).year, release_date=day)
    make_movie("Series", today.year, release_date=today, is_series=True)
    new = next(shelf for shelf in shelves(alice) if shelf.kind == "new")
    assert [item.movie.title for item in new.items] == ["Coming"]
