"""Following a Letterboxd diary by its feed."""

import io
from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from movierec.imports import following
from movierec.imports.models import FollowedDiary
from movierec.imports.services import import_now
from movierec.ratings.services import rate
from movierec.users.services import change_site_settings
from tests.factories import make_movie
from tests.imports.files import zipped
from tests.servers import Reply, serving

REVIEW = "<p><em>This review may contain spoilers.</em></p> <p>The cat lives.</p> <p>Good.</p>"
HEAD = "Date,Name,Year,Letterboxd URI"
FILM = "2024-03-04,Alien,1979,https://boxd.it/a"
DIARY = f"{HEAD},Rating,Rewatch,Review,Tags,Watched Date\n{FILM}b,4,,"
EXPORT = {
    "ratings.csv": f"{HEAD},Rating\n{FILM},4\n",
    "reviews.csv": f'{DIARY}"The cat lives.\nGood.",,2024-03-01\n',
    "likes/films.csv": f"{HEAD}\n2024-03-05,Alien,1979,https://boxd.it/a\n",
}


def item(number=1, stars=4, day="2024-03-01", published="4 Mar 2024", tag="movieId"):
    return f"""<item><title>Alien, 1979 (contains spoilers)</title>
    <guid isPermaLink="false">letterboxd-review-{number}</guid>
    <pubDate>{published} 09:00:00 +1300</pubDate><l:watchedDate>{day}</l:watchedDate>
    <l:filmTitle>Alien</l:filmTitle><l:filmYear>1979</l:filmYear><t:{tag}>348</t:{tag}>
    <l:memberRating>{stars}</l:memberRating><l:memberLike>Yes</l:memberLike>
    <description><![CDATA[ <p><img src="a.jpg"/></p> {REVIEW} ]]></description></item>"""


def feed(*items):
    a_list = "<item><title>Best</title><guid>letterboxd-list-5</guid></item>"
    names = 'xmlns:l="https://letterboxd.com" xmlns:t="https://themoviedb.org"'
    return f"<rss {names}><channel>{''.join(items)}{a_list}</channel></rss>".encode()


@pytest.fixture
def alien(db):
    return make_movie(tmdb_id=348)


@pytest.fixture
def sync(alien, alice, settings, work):
    with serving(lambda request: Reply(b"", 404)) as server:
        settings.LETTERBOXD_URL = server.url

        def read(reply):
            server.first[:] = [reply if isinstance(reply, Reply) else Reply(reply)]
            FollowedDiary.objects.update(finished_at=timezone.now() - timedelta(days=1))
            following.start_due_readings()
            if not FollowedDiary.objects.exists():
                following.follow(user=alice, name=" @Alice_1")
            work()
            assert {request.path for request in server.requests} == {"/alice_1/rss/"}
            return FollowedDiary.objects.get()

        yield read


def history(user):
    return (
        [rating.stars for rating in user.ratings.all()],
        [str(viewing) for viewing in user.viewings.order_by("date")],
        user.marks.filter(kind="liked").count(),
        [(" ".join(comment.text.split()), comment.private) for comment in user.comments.all()],
    )


WHOLE = ([4], ["2024-03-01"], 1, [("The cat lives. Good.", True)])


@pytest.mark.parametrize("deleted", [False, True])
@pytest.mark.parametrize("order", ["feed export", "export feed", "file feed", "feed feed"])
def test_nothing_doubles_or_comes_back(sync, alice, order, deleted):
    ways = {
        "feed": lambda: sync(feed(item())),
        "file": lambda: import_now(user=alice, file=io.BytesIO(feed(item())), name="rss.xml"),
        "export": lambda: import_now(user=alice, file=io.BytesIO(zipped(EXPORT)), name="a.zip"),
    }
    first, second = order.split()
    ways[first]()
    assert history(alice) == WHOLE
    for rows in [alice.ratings, alice.viewings, alice.marks, alice.comments] if deleted else []:
        rows.all().delete()
    ways[second]()
    assert history(alice) == (([], [], 0, []) if deleted else WHOLE)


def test_an_edited_rating_follows_and_an_unchanged_one_yields(sync, alice, alien):
    sync(feed(item()))
    assert alice.comments.get().spoiler
    sync(feed(item(stars=2.5)))
    assert history(alice) == ([2.5], *WHOLE[1:])
    rate(user=alice, movie=alien, stars=5)
    sync(feed(item(stars=2.5)))
    assert (history(alice)[0], alice.imports.count()) == ([5], 2)


@pytest.mark.parametrize("first", ["feed", "export"])
def test_a_corrected_date_moves_the_viewing_and_no_export_doubles_it(sync, alice, first):
    def export(day):
        files = {name: text.replace("2024-03-01", day) for name, text in EXPORT.items()}
        import_now(user=alice, file=io.BytesIO(zipped(files)), name="a.zip")

    if first == "export":
        export("2024-03-01")
    sync(feed(item()))
    sync(feed(item(day="2024-02-20")))
    export("2024-02-20")
    export("2024-03-01")
    assert history(alice) == ([4], ["2024-02-20"], *WHOLE[2:])


def test_a_corrected_date_brings_no_deleted_viewing_back(sync, alice):
    sync(feed(item()))
    alice.viewings.all().delete()
    sync(feed(item(day="2024-02-20")))
    assert not alice.viewings.exists()


def test_a_series_is_not_taken_for_a_film(sync, alice):
    sync(feed(item(tag="tvId")))
    assert history(alice) == ([], [], 0, [])


def test_a_gap_is_told_until_an_export_comes(sync, alice, pages_as):
    assert not following.may_have_missed(sync(feed(item())))
    FollowedDiary.objects.update(read_at="2024-04-01T00:00Z")
    diary = sync(feed(item(2, day="2024-05-01", published="2 May 2024")))
    assert "may be missing" in pages_as(alice).get("/accounts/").text
    import_now(user=alice, file=io.BytesIO(zipped(EXPORT)), name="a.zip")
    assert not following.may_have_missed(diary)


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (Reply(b"", 404), "no member by that name"),
        (Reply(b"Go away", 403), "403"),
        (Reply(feed(item(stars=1))[:-20]), "not a feed"),
        (Reply(b'<!DOCTYPE r [<!ENTITY a "letterboxd">]><rss><channel/></rss>'), "not a feed"),
    ],
)
def test_a_failure_shows_in_settings_and_changes_nothing(sync, alice, pages_as, reply, said):
    sync(feed(item()))
    sync(reply)
    assert said in pages_as(alice).get("/accounts/").text
    assert history(alice) == WHOLE


def test_only_a_name_is_taken_and_an_admin_can_turn_it_off(sync, alice):
    for name in ["https://letterboxd.com/alice", "../x", "a b"]:
        with pytest.raises(ValidationError):
            following.follow(user=alice, name=name)
    sync(feed())
    change_site_settings(letterboxd_feeds=False)
    sync(feed(item()))
    assert not alice.ratings.exists()
