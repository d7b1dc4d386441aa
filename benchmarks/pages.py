"""What each page costs against an empty page, and the stored list against an empty API view.

    python -m benchmarks.pages DATA_FOLDER [--rater typical|busiest] [--rounds N]

Requests go through the whole WSGI application, in this process, as a signed-in admin who has one
of the data set's rating histories. The empty page is base.html with no content, and the empty API
view answers {} to a token. All URLs take turns, and each time is a median. Some pages remember
their work, so each is also timed straight after a change of taste, with no worker to help.
"""

from __future__ import annotations

import argparse
import os
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from django.http import HttpResponseBase

    from movierec.users.models import User

    Requester = Callable[[str], tuple[HttpResponseBase, float]]

PAGE_LIMIT, LIST_LIMIT = 8, 2
EMPTY_PAGE, EMPTY_API, STORED_LIST = "/empty/", "/empty-api/", "/api/v1/recommendations/"
MORE = [
    "/films/?genre=Drama&year_from=1990&sort=best&page=3",
    "/films/?q=star",
    "/for-you/?genre=Comedy&year_from=1990",
    "/for-you/?adventure=0.5",
    "/search/?q=star+wars",
    "/search/?q=godfaher",
    "/search/suggestions/?q=the+g",
]


def add_empty_views() -> None:
    from django.shortcuts import render
    from django.urls import path
    from rest_framework.decorators import api_view
    from rest_framework.response import Response

    from movierec import urls
    from movierec.pages.access import member_required

    urls.urlpatterns[:0] = [
        path(EMPTY_PAGE[1:], member_required(lambda request: render(request, "base.html"))),
        path(EMPTY_API[1:], api_view()(lambda request: Response({}))),
    ]


def prepare(data: Path, rater: str) -> tuple[User, list[str]]:
    """The member, and the URLs of a site that they have lived in."""
    from django.core.management import call_command
    from django.db.models import Count

    from filtering.training.pipeline import train_now
    from movierec.movies.models import Movie
    from movierec.users.models import User
    from tests.tour import furnish, page_urls

    call_command("migrate", verbosity=0)
    call_command("import_dataset", data, as_members=True)
    train_now(may_tune=False)
    raters = list(User.objects.annotate(n=Count("ratings__movie")).order_by("n", "pk"))
    member, friend = raters[len(raters) // 2 if rater == "typical" else -1], raters[-100]
    member.is_staff = True
    member.save(update_fields=["is_staff"])
    films = list(Movie.objects.order_by("-rating_count")[:20])
    return member, [*page_urls(furnish(member, friend, films)).values(), *MORE]


def requester(member: User) -> Requester:
    """A function that makes a request and gives its response and seconds."""
    from django.core.wsgi import get_wsgi_application
    from django.test import Client, RequestFactory

    from movierec.users.tokens import create_token

    application, client = get_wsgi_application(), Client()
    client.force_login(member)
    pages = RequestFactory(headers={"Host": "localhost"})
    pages.cookies = client.cookies
    pages.cookies["csrftoken"] = "a" * 32
    token = create_token(user=member)
    api = RequestFactory(headers={"Host": "localhost", "Authorization": f"Bearer {token}"})

    def request(url: str) -> tuple[HttpResponseBase, float]:
        environ = (api if url in (EMPTY_API, STORED_LIST) else pages).get(url).environ
        started = time.perf_counter()
        response = application(environ, lambda status, headers: None)
        b"".join(response)
        response.close()
        return response, time.perf_counter() - started

    return request


def medians(
    request: Requester, urls: list[str], rounds: int, before: Callable[[], None] = lambda: None
) -> dict[str, float]:
    times = {url: [] for url in urls}
    for _ in range(rounds):
        for url in urls:
            before()
            times[url].append(1000 * request(url)[1])
    return {url: statistics.median(taken) for url, taken in times.items()}


def change_taste(member: User) -> None:
    """Outdate all that is stored or remembered for the member, as a rating does."""
    member.refresh_from_db(fields=["taste_version"])
    member.taste_version += 1
    member.save(update_fields=["taste_version"])


def report(request: Requester, member: User, urls: list[str], rounds: int, limit: int) -> None:
    """The first of the URLs is the empty one."""
    again = medians(request, urls, rounds)
    first = medians(request, urls, rounds // 2, before=lambda: change_taste(member))
    print(f"{'Seen before':>19}{'After a rating':>19}   (* is over {limit}x)")
    for url in sorted(urls, key=lambda url: -again[url]):
        for times in (again, first):
            ratio = times[url] / times[urls[0]]
            print(f"{times[url]:8.2f} ms{ratio:6.2f}x{'*' if ratio > limit else ' '}", end="")
        print(f"  {url}")
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--rater", choices=["typical", "busiest"], default="typical")
    parser.add_argument("--rounds", type=int, default=21)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as home:
        os.environ.update(
            DJANGO_SETTINGS_MODULE="movierec.settings",
            MOVIEREC_HOME=home,
            DATABASE_URL="",
            REDIS_URL="",
        )
        import django

        django.setup()
        add_empty_views()
        member, urls = prepare(options.data, options.rater)
        request = requester(member)
        answers = {url: request(url)[0] for url in urls}
        pages = [
            url
            for url, answer in answers.items()
            if answer.status_code == 200 and "html" in answer["Content-Type"]
        ]
        assert request(STORED_LIST)[0].status_code == request(EMPTY_API)[0].status_code == 200

        print(f"\nAs a member with {member.ratings.count()} ratings:\n")
        report(request, member, [EMPTY_PAGE, *pages], options.rounds, PAGE_LIMIT)
        report(request, member, [EMPTY_API, STORED_LIST], 10 * options.rounds, LIST_LIMIT)


if __name__ == "__main__":
    main()
