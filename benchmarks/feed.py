"""What the friends' pages cost a member who follows 500 others, as the rest of the site grows.

    python -m benchmarks.feed [--others 0 2500]

The site is synthetic. Each member has 200 ratings of 5,000 films, with a skew to popular ones. Half
of those were made here over the last year and are in the feed, as are 20 viewings, 3 comments, a
list and an import. Each of the others also follows 20 members. Requests go through the whole WSGI
application, and each figure is a median of wall time, so that it counts a database server's work.

It runs on a temporary SQLite database, or on the empty one that DATABASE_URL names.
"""

import argparse
import os
import statistics
import tempfile
import time
from collections.abc import Callable
from datetime import timedelta

import django
import numpy as np

FOLLOWED = 500
FILMS = 5000
RATINGS = 200
EVENTS = {"rating": 100, "viewing": 20, "comment": 3}
YEAR = timedelta(days=365)
REPEATS = 15


def add_members(count: int, films: list[int], random: np.random.Generator) -> list[int]:
    from django.db import connection, transaction
    from django.utils import timezone

    from movierec.comments.models import Comment
    from movierec.core.bulk import insert
    from movierec.imports.models import Import
    from movierec.lists.models import NamedList
    from movierec.ratings.models import Rating, Viewing
    from movierec.social.feed.models import Event
    from movierec.social.friends.models import Follow
    from movierec.users.models import User

    first, now = User.objects.count(), timezone.now()
    users = User.objects.bulk_create(User(username=f"m{first + n}") for n in range(count))
    popularity = 1 / np.arange(10, FILMS + 10)
    popularity /= popularity.sum()
    for user in users:
        seen = random.choice(films, RATINGS, replace=False, p=popularity).tolist()
        scores = [(user.pk, pk, int(random.integers(1, 11)), 0) for pk in seen]
        events = [
            Event(user=user, movie_id=pk, kind=kind, created_at=now - YEAR * random.random())
            for kind, number in EVENTS.items()
            for pk in seen[:number]
        ]
        followed = {users[at] for at in random.integers(count, size=20)} - {user}
        with transaction.atomic():
            insert(Rating, ["user_id", "movie_id", "half_stars", "time"], scores)
            Event.objects.bulk_create(events)
            Viewing.objects.bulk_create(
                Viewing(user=user, movie_id=pk, date=now.date()) for pk in seen[: EVENTS["viewing"]]
            )
            Comment.objects.bulk_create(
                Comment(user=user, movie_id=pk, text="Good.") for pk in seen[: EVENTS["comment"]]
            )
            Follow.objects.bulk_create(
                Follow(follower=user, followed=other, approved=True) for other in followed
            )
            then = events[0].created_at
            NamedList.objects.create(user=user, name="L", visibility="followers", updated_at=then)
            Import.objects.create(user=user, state="done", totals={"ratings": 100}, created_at=then)
    if connection.vendor == "postgresql":  # Autovacuum does this on a real site.
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE")
    return [user.pk for user in users]


def milliseconds(work: Callable[[], object]) -> float:
    taken = []
    for _ in range(REPEATS):
        started = time.perf_counter()
        work()
        taken.append(1000 * (time.perf_counter() - started))
    return statistics.median(taken)


def run(sizes: list[int]) -> None:
    from django.core.management import call_command

    from benchmarks.pages import requester
    from movierec.movies.facts import Facts
    from movierec.movies.models import Movie
    from movierec.movies.services import add_movies
    from movierec.social.feed.queries import feed_of
    from movierec.social.friends.history import friends_who_saw
    from movierec.social.friends.likes import likes_of_friends
    from movierec.social.friends.models import Follow
    from movierec.users.models import User

    call_command("migrate", verbosity=0)
    random = np.random.default_rng(0)
    films = add_movies(films=[Facts(f"Film {n}", 2000) for n in range(FILMS)])
    reader_id, *friends = add_members(FOLLOWED + 1, films, random)
    reader, most_seen = User.objects.get(pk=reader_id), Movie.objects.get(pk=films[0])
    reader.following.all().delete()
    Follow.objects.bulk_create(
        Follow(follower=reader, followed_id=pk, approved=True) for pk in friends
    )
    request = requester(reader)
    assert request("/friends/")[0].status_code == 200
    work: dict[str, Callable[[], object]] = {
        "the tokens page, to show how busy the machine is": lambda: request("/accounts/tokens/"),
        "feed page": lambda: request("/friends/"),
        "its second page": lambda: request(f"/friends/?before={older}"),
        "friends who saw the most rated film": lambda: friends_who_saw(reader, most_seen),
        "friends' likes": lambda: likes_of_friends([reader_id]),
    }
    older = feed_of(reader).next
    for before, others in zip([0, *sizes], sizes, strict=False):
        add_members(others - before, films, random)
        print(f"{FOLLOWED} followed and {others} others")
        for name, each in work.items():
            print(f"  {name}: {milliseconds(each):.0f} ms", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--others", type=int, nargs="+", default=[0, 2500])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"MOVIEREC_HOME": home, "DJANGO_SETTINGS_MODULE": "movierec.settings"}
        django.setup()
        run(sorted(arguments.others))
