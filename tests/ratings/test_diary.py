from datetime import date

import pytest
from django.core.exceptions import ValidationError
from django.db import connection, transaction
from hypothesis import given
from hypothesis import strategies as st

from movierec.ratings import services
from movierec.ratings.models import MarkKind
from movierec.ratings.precedence import Score, newer_sql
from tests.factories import make_movie

DAY = date(2020, 12, 25)
days = st.integers(1, 4).map(lambda day: date(2020, 1, day))


@pytest.fixture
def movie(db):
    return make_movie()


@given(st.lists(st.tuples(st.sampled_from(["log", "move", "remove"]), days, days), max_size=6))
def test_every_viewing_but_the_first_is_a_rewatch(alice, movie, steps):
    with transaction.atomic():
        diary = set()
        for step, day, to in steps:
            if step == "log":
                services.log_viewing(user=alice, movie=movie, date=day)
                diary.add(day)
            elif step == "remove":
                services.remove_viewing(user=alice, movie=movie, date=day)
                diary.discard(day)
            elif day in diary and to not in diary:
                services.move_viewing(user=alice, movie=movie, date=day, to=to)
                diary ^= {day, to}
        marks = dict(alice.viewings.values_list("date", "rewatch"))
        assert marks == {day: day > min(diary) for day in diary}
        transaction.set_rollback(True)


def test_a_rewatch_that_the_member_stated_stays_one(alice, movie):
    services.log_viewing(user=alice, movie=movie, date=DAY, rewatch=True)
    services.log_viewing(user=alice, movie=movie, date=date(2020, 1, 1))
    services.remove_viewing(user=alice, movie=movie, date=date(2020, 1, 1))
    assert alice.viewings.get().rewatch


def test_a_year_of_two_digits_is_refused(alice, movie):
    with pytest.raises(ValidationError, match="in full"):
        services.log_viewing(user=alice, movie=movie, date=date(26, 1, 1))


def test_a_date_is_changed_but_never_onto_another_viewing(alice, movie, api_as, pages_as):
    viewing = services.log_viewing(user=alice, movie=movie, date=DAY)
    services.log_viewing(user=alice, movie=movie, date=date(2020, 1, 1))
    url = f"/api/v1/diary/{viewing.pk}/"
    assert api_as(alice).patch(url, {"date": "2020-01-01"}).status_code == 400
    assert api_as(alice).patch(url, {"date": "2019-01-01"}).json()["rewatch"] is False
    assert "2 viewings · 1 film " in " ".join(pages_as(alice).get("/diary/").text.split())


@pytest.mark.parametrize(
    ("watch", "how"),
    [
        (services.rate, {"stars": 4}),
        (services.log_viewing, {"date": DAY}),
        (services.set_mark, {"kind": MarkKind.SEEN, "on": True}),
    ],
)
def test_watching_takes_a_film_off_the_watchlist_once(alice, movie, watch, how):
    for wanted_again in (False, True):
        services.set_mark(user=alice, movie=movie, kind=MarkKind.WATCHLIST, on=True)
        watch(user=alice, movie=movie, **how)
        assert alice.marks.filter(kind=MarkKind.WATCHLIST).exists() is wanted_again


def test_undoing_a_viewing_puts_the_film_back_on_the_watchlist(alice, movie, pages_as):
    services.set_mark(user=alice, movie=movie, kind=MarkKind.WATCHLIST, on=True)
    client = pages_as(alice)
    logged = client.post(
        "/diary/log/", {"movie": movie.pk, "date": DAY}, headers={"HX-Request": "true"}
    )
    client.post("/diary/log/", logged.context["undo"]["fields"])
    assert (alice.marks.get().kind, alice.viewings.count()) == (MarkKind.WATCHLIST, 0)


times = st.integers(0, 80).map(lambda hours: hours * 3600)


@given(times, times, st.booleans())
def test_the_sql_for_the_newer_rating_agrees_with_the_rule(db, new, old, date_only):
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT {newer_sql('a', 'b')} FROM (SELECT %s AS time) AS a,"
            " (SELECT %s AS time, %s AS date_only) AS b",
            [new, old, date_only],
        )
        assert cursor.fetchone()[0] == Score(1, new).is_newer_than(Score(1, old, date_only))
