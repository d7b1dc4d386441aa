import datetime
import io
import random

import pytest
from django.urls import reverse
from django.utils import timezone

from movierec.catalogue.curation.merging import merge_movies
from movierec.comments import services as comments
from movierec.comments.models import Comment
from movierec.imports.formats.entries import ImportEntry
from movierec.imports.models import Import
from movierec.imports.services import import_entries, import_now
from movierec.lists.models import NamedList
from movierec.lists.services import create_list
from movierec.ratings.services import clear_rating, log_viewing, rate, remove_viewing
from movierec.social.feed import queries
from movierec.social.feed.models import Event
from movierec.social.friends import services
from movierec.users.services import change_preferences, delete_account
from tests.factories import make_member, make_movie

DAY = datetime.date(2021, 2, 3)


@pytest.fixture
def feed(alice, bob, befriend):
    befriend(bob, alice)
    return lambda: queries.feed_of(bob).items


def upload(user, films):
    lines = [f"{film.title},{film.year},4,2020-01-0{n + 1},Mine" for n, film in enumerate(films)]
    sheet = "\n".join(["Title,Year,Rating,WatchedDate,Review", *lines])
    return import_now(user=user, file=io.BytesIO(sheet.encode()), name="films.csv", scale=5)


def test_the_feed_follows_changes_and_deletions(alice, film, feed):
    rate(user=alice, movie=film, stars=2)
    log_viewing(user=alice, movie=film, date=DAY)
    comment = comments.write_comment(user=alice, movie=film, text="Hm.")
    rate(user=alice, movie=film, stars=4)
    assert [(item.kind, item.stars, item.date, item.comment) for item in feed()] == [
        ("rating", 4, None, None),
        ("comment", 4, None, comment),
        ("viewing", 4, DAY, None),
    ]
    clear_rating(user=alice, movie=film)
    remove_viewing(user=alice, movie=film, date=DAY)
    comments.delete_comment(user=alice, comment=comment)
    assert feed() == []


def test_an_undone_change_of_stars_goes_back_to_its_old_place(alice, film, feed):
    rate(user=alice, movie=film, stars=1)
    rate(user=alice, movie=film, stars=4, time=1_500_000_000)
    assert [(item.stars, item.cursor.time.year) for item in feed()] == [(4, 2017)]


def test_private_reviews_and_lists_stay_out(alice, film, feed):
    public = comments.write_comment(user=alice, movie=film, text="For all.")
    Comment.objects.create(user=alice, movie=film, text="For me.", private=True)
    for visibility in ("private", "followers", "everyone"):
        create_list(user=alice, name=visibility, visibility=visibility)
    assert [str(item.movie_list or item.comment) for item in feed()] == [
        "everyone",
        "followers",
        "For all.",
    ]
    comments.delete_comment(user=alice, comment=public)
    assert [item.kind for item in feed()] == ["list", "list"]


def test_a_spoiler_is_not_printed(alice, bob, film, feed, pages_as):
    comments.write_comment(user=alice, movie=film, text="The cat lives.", spoiler=True)
    page = pages_as(bob).get(reverse("friends")).text
    assert "Alien" in page
    assert "The cat lives." not in page


def test_an_import_is_one_line(alice, feed):
    job = upload(alice, [make_movie(f"Film {n}") for n in range(8)])
    assert comments.publish_all(user=alice) == 8
    (line,) = feed()
    assert (line.kind, line.imported_ratings, line.imported_viewings) == ("import", 8, 8)

    carol = make_member("carol")
    change_preferences(user=alice, ratings_public=True)
    services.follow(user=carol, member=alice)
    (line,) = queries.feed_of(carol).items
    assert (line.imported_ratings, line.imported_viewings) == (8, None)

    Import.objects.filter(pk=job.pk).update(undo=True)
    assert feed() == []


def test_a_media_server_shows_only_its_fresh_viewings(alice, film, feed, work):
    today, entries = timezone.localdate(), []
    for movie, day in [(film, today), (make_movie("Heat"), DAY)]:
        entries.append(ImportEntry("", len(entries) + 1, title=movie.title, year=movie.year))
        entries[-1].activity.add_viewing(day)
    import_entries(user=alice, source="jellyfin", name="Home", entries=entries)
    work()
    assert alice.viewings.count() == 2
    assert [(item.kind, item.movie, item.date) for item in feed()] == [("viewing", film, today)]


@pytest.mark.parametrize("same_moment", [False, True])
def test_pages_hold_every_item_once(same_moment, alice, bob, feed, api_as, monkeypatch):
    films = [make_movie(f"Film {n}") for n in range(4)]
    for film in films:
        rate(user=alice, movie=film, stars=3)
        create_list(user=alice, name=film.title, visibility="everyone")
    upload(alice, [make_movie("Heat")])
    if same_moment:
        now = timezone.now()
        Event.objects.update(created_at=now)
        Import.objects.update(created_at=now)
        NamedList.objects.update(updated_at=now)
    client = api_as(bob)
    whole = client.get("/api/v1/feed/").json()["results"]
    assert len(whole) == 9

    monkeypatch.setattr(queries, "PAGE_SIZE", 2)
    paged, url = [], "/api/v1/feed/"
    while url:
        page = client.get(url).json()
        paged, url = paged + page["results"], page["next"]
    assert paged == whole
    assert client.get("/api/v1/feed/?before=yesterday").status_code == 400


def test_many_hidden_events_do_not_end_the_feed(alice, film, feed, monkeypatch):
    rate(user=alice, movie=film, stars=4)
    for n in range(7):
        rate(user=alice, movie=make_movie(f"Home video {n}", listed=False), stars=4)
    monkeypatch.setattr(queries, "PAGE_SIZE", 1)
    monkeypatch.setattr(queries, "LARGE_BATCH", 3)
    assert [item.movie for item in feed()] == [film]


def test_more_friends_take_no_more_queries(bob, film, befriend, api_as, pages_as, count_queries):
    counts = []
    for names in (["a"], ["b", "c", "d"]):
        for friend in map(make_member, names):
            befriend(bob, friend)
            rate(user=friend, movie=film, stars=4)
            comments.write_comment(user=friend, movie=film, text="Good.")
            create_list(user=friend, name="Mine", visibility="followers")
        pages = [reverse("friends"), reverse("friends_following")]
        counts.append([count_queries(pages_as(bob), url) for url in pages])
        counts[-1].append(count_queries(api_as(bob), "/api/v1/feed/"))
    assert counts[0] == counts[1]


def test_events_follow_a_merge_and_go_with_the_account(alice, film, feed):
    twin = make_movie("Alien (1979)")
    rate(user=alice, movie=film, stars=4)
    rate(user=alice, movie=twin, stars=4)
    log_viewing(user=alice, movie=twin, date=DAY)
    merge_movies(duplicate=twin, into=film)
    assert [(item.kind, item.movie) for item in feed()] == [("viewing", film), ("rating", film)]
    delete_account(user=alice)
    assert not Event.objects.exists()


def test_pages_are_in_order_with_more_friends_than_a_batch(bob, befriend, monkeypatch):
    monkeypatch.setattr(queries, "PAGE_SIZE", 2)
    friends = [make_member(f"friend{n}") for n in range(9)]
    for friend in friends:
        befriend(bob, friend)
    films = [make_movie(f"Film {n}") for n in range(3)]
    pairs = random.Random(0).sample([(user, film) for user in friends for film in films], 20)
    for user, film in pairs:
        rate(user=user, movie=film, stars=4)

    page, shown = queries.feed_of(bob), []
    while page.next:
        shown += page.items
        page = queries.feed_of(bob, before=str(page.next))
    assert [(item.member, item.movie) for item in shown + page.items] == pairs[::-1]
