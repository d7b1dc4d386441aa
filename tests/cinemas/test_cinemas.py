import io
from datetime import UTC, datetime, timedelta

import pytest
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.utils import timezone

from movierec.catalogue.curation.merging import merge_movies
from movierec.cinemas import services
from movierec.cinemas.calendars import read_calendar
from movierec.cinemas.models import Cinema, Screening
from movierec.cinemas.positions import Position
from movierec.ratings.services import rate, set_mark
from movierec.users.services import change_site_settings, set_age_limit
from tests.cinemas.calendars import calendar, event, stamp
from tests.factories import make_movie
from tests.servers import Reply, serving

LONDON, BRIGHTON = "51.507,-0.128", "50.823,-0.137"


def add(*events, name="Rex", at=LONDON):
    return services.add_cinema(name=name, file=io.BytesIO(calendar(*events)), at=at)


def titles(api, **query):
    return [row["title"] for row in api.get("/api/v1/screenings/", query).json()["results"]]


def test_repeats_zones_and_cancellations():
    text = calendar(
        "X-WR-TIMEZONE:Asia/Ho_Chi_Minh",
        event("Weekly - Rex", -5, "UID:1", "RRULE:FREQ=WEEKLY;COUNT=5", f"EXDATE:{stamp(9)}"),
        event("Weekly", 16, "UID:1", f"RECURRENCE-ID:{stamp(16)}", "STATUS:CANCELLED"),
        event("CANCELLED: Heat", 3),
        event("Past", -2),
        event("Once", 4, "URL:javascript:alert(1)", "DESCRIPTION:Book: https://rex.example/b."),
        "BEGIN:VEVENT\r\nSUMMARY:No time\r\nEND:VEVENT",
    )
    events = read_calendar(text.decode(), "Rex").events
    found = [(each.title, f"{each.starts_at:%Y%m%dT%H}", each.url) for each in events]
    noon = [stamp(days)[:9] + "12" for days in (4, 2, 23)]
    assert found == [
        ("Once", noon[0], "https://rex.example/b"),
        ("Weekly", noon[1], ""),
        ("Weekly", noon[2], ""),
    ]


@pytest.mark.parametrize(
    "content",
    [
        b"<html>",
        b"\x89PNG\0\0",
        calendar(event("Heat", 2))[:-30],
        calendar(event("Heat", 2, "RRULE:FREQ=SECONDLY")),
        calendar(event("Heat", 2)) + b" " * services.LARGEST_CALENDAR,
    ],
    ids=range(5),
)
def test_a_bad_calendar_is_refused(db, content):
    with pytest.raises(ValidationError):
        services.add_cinema(name="Rex", file=io.BytesIO(content), at=LONDON)
    assert not Cinema.objects.exists()


def test_the_command_takes_a_southern_position_or_the_calendars(db, tmp_path):
    (path := tmp_path / "rex.ics").write_bytes(calendar(event("Heat", 2, "GEO:51.5;-0.1")))
    call_command("add_cinema", "Rex", str(path), stdout=io.StringIO())
    assert Cinema.objects.get().latitude == 51.5
    call_command("add_cinema", "rex", str(path), "--at", "-34.5,-58.5", stdout=io.StringIO())
    assert (Cinema.objects.get().latitude, Screening.objects.count()) == (-34.5, 1)


@pytest.mark.parametrize("bad", [Reply(b"", 500), Reply(b"<html>"), Reply(calendar())])
def test_a_failing_feed_keeps_the_programme_and_tells_the_admin(admin, pages_as, work, bad):
    def next_day():
        long_ago = timezone.now() - timedelta(days=2)
        Cinema.objects.update(read_at=long_ago, finished_at=long_ago)
        services.read_due_calendars()
        work()
        return Screening.objects.get().title, "No new programme" in pages_as(admin).get("/").text

    with serving(lambda request: Reply(calendar(event("New", 3)))) as server:
        server.first += [Reply(calendar(event("Old", 2))), bad]
        form = {"add": 1, "name": "Rex", "address": server.url, "at": LONDON}
        pages_as(admin).post("/manage/watching/", form)
        assert next_day() == ("Old", True)
        assert next_day() == ("New", False)


def test_taste_distance_and_time_each_count(trained_site, alice, api_as):
    for film in trained_site.horror[:4]:
        rate(user=alice, movie=film, stars=5)
    add(event("Comedy 8", 2), event("Horror 8", 2), event("Horror 9", 60))
    add(event("Horror 10", 2), name="Far", at=BRIGHTON)
    api = api_as(alice)
    assert titles(api, near=LONDON) == ["Horror 8", "Comedy 8", "Horror 10", "Horror 9"]
    (row,) = api.get(f"/api/v1/screenings/?near={BRIGHTON}&within_km=10").json()["results"]
    assert (row["cinema"], row["movie"]["id"]) == ("Far", trained_site.horror[10].pk)
    assert row["distance_km"] == 0.4  # from the rounded position
    for bad in ["near=91,0", "near=nan,0", "within_km=3", f"near={LONDON}&within_km=nan"]:
        assert api.get(f"/api/v1/screenings/?{bad}").status_code == 400, bad

    picks = api.get("/api/v1/recommendations/", {"ask": "a comedy at the cinema"}).json()
    assert [row["movie"]["title"] for row in picks["results"]] == ["Comedy 8"]


def test_the_admins_count_has_what_members_see_even_if_it_has_only_a_day(admin, pages_as):
    today = f"DTSTART;VALUE=DATE:{timezone.localdate():%Y%m%d}"
    add(event("Heat", 2), f"BEGIN:VEVENT\r\nSUMMARY:Open day\r\n{today}\r\nEND:VEVENT")
    assert "Coming screenings: 2 " in pages_as(admin).get("/manage/watching/").text


def test_distance():
    assert round(Position(51.507, -0.128).km_to(Position(48.857, 2.352))) == 343


def test_tonight_and_the_weekend(alice, api_as, monkeypatch):
    cinema = add(event("Heat", 2))
    cinema.screenings.all().delete()
    for day, hour in [(6, 9), (6, 14), (6, 20), (7, 1), (8, 11), (8, 19), (10, 15), (11, 19)]:
        at = datetime(2027, 1, day, hour, tzinfo=UTC)
        cinema.screenings.create(title=f"{at:%a %H}", starts_at=at)
    monkeypatch.setattr(timezone, "now", lambda: datetime(2027, 1, 6, 12, tzinfo=UTC))
    api = api_as(alice)
    assert titles(api, when="tonight") == ["Wed 20", "Thu 01"]
    assert titles(api, when="weekend") == ["Fri 19", "Sun 15"]
    assert titles(api)[0] == "Wed 14"


def test_pages_age_limits_and_a_merge(alice, bob, pages_as, api_as):
    heat, up = make_movie("Heat", minimum_age=17), make_movie("Up", minimum_age=0)
    page = pages_as(alice)
    set_mark(user=alice, movie=heat, kind="watchlist", on=True)
    assert "In cinemas" not in page.get("/").text + page.get("/films/").text
    assert page.get("/cinemas/").status_code == 404

    add(event("Heat (35mm)", 2), event("Up", 2), event("<b>Quiz</b>", 2))
    assert "From your watchlist, in cinemas" in page.get("/").text
    assert "Rex" in page.get(heat.get_absolute_url()).text
    assert "Rex" not in pages_as(None).get(heat.get_absolute_url()).text
    assert "&lt;b&gt;Quiz" in page.post("/cinemas/", {"near": LONDON}).text
    set_age_limit(user=bob, age_limit=8)
    assert titles(api_as(bob)) == ["Up"]
    twin = make_movie("Oben")
    merge_movies(duplicate=up, into=twin)
    assert twin.screenings.count() == 1


def test_ways_to_watch(alice, api_as, settings):
    settings.TIME_ZONE = "Europe/London"
    film = make_movie("Tom & Jerry", imdb_id=12, tmdb_id=34)

    def ways(user):
        rows = api_as(user).get(f"/api/v1/movies/{film.pk}/ways-to-watch/").json()
        return {row["kind"]: row["url"] for row in rows}

    assert ways(alice) == {
        "streaming": "https://www.themoviedb.org/movie/34/watch?locale=GB",
        "trailer": "https://www.youtube.com/results?search_query=Tom+%26+Jerry+1979+trailer",
        "letterboxd": "https://letterboxd.com/imdb/tt0000012",
    }
    with pytest.raises(ValidationError):
        change_site_settings(seerr_url="javascript:alert(1)")
    change_site_settings(seerr_url="http://seerr:5055/", country="VN")
    assert ways(alice)["request"] == "http://seerr:5055/movie/34"
    assert ways(alice)["streaming"].endswith("=VN")
    assert "request" not in ways(None)
