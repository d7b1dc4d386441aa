from datetime import date

from movierec.ratings.services import log_viewing, rate, set_mark
from tests.factories import make_movie


def test_a_year_adds_up(alice, api_as, pages_as):
    heat = make_movie("Heat", runtime=180, directors=["Mann"], outside_rating=8.4)
    thief = make_movie("Thief", runtime=120, directors=["Mann"], outside_rating=7.4)
    short, undated = make_movie("Short"), make_movie("Undated")
    for movie, *day in [(heat, 1, 5), (thief, 1, 6), (thief, 12, 31), (short, 3, 1)]:
        log_viewing(user=alice, movie=movie, date=date(2024, *day))
    log_viewing(user=alice, movie=heat, date=date(2025, 1, 1))
    set_mark(user=alice, movie=undated, kind="seen", on=True)

    def year(number=2024):
        assert pages_as(alice).get(f"/year/{number}/").status_code == 200
        return api_as(alice).get(f"/api/v1/years/{number}/").json()

    found = year()
    totals = {"films": 3, "viewings": 4, "hours": 7, "without_length": 1, "undated": 1}
    assert {name: found[name] for name in totals} == totals
    assert found["months"][0] == {"month": 1, "viewings": 2, "hours": 5}
    assert found["directors"] == [{"name": "Mann", "films": 2}]
    assert [film["title"] for film in found["favourites"]] == ["Thief"]
    assert not found["disagreements"]

    rate(user=alice, movie=heat, stars=2)
    rate(user=alice, movie=thief, stars=4)
    (gap,) = year()["disagreements"]
    assert (gap["movie"]["title"], gap["stars"], gap["others"]) == ("Heat", 2, 4.2)
    assert year(1999)["films"] == 0
