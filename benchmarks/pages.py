"""What each page costs, in this checkout alone or side by side with another.

    python -m benchmarks.pages DATA_FOLDER [--against CHECKOUT] [--rater typical|busiest]
        [--only PAGE ...]

Each checkout runs in a process of its own, where it builds a site from the data set with its own
commands and its own tests/tour.py. Requests go through the whole WSGI application, as a signed-in
admin who has one of the data set's rating histories. The checkouts take turns at each request, and
each figure is a median of CPU time. A first view comes straight after a change of taste, with no
worker to help. A repeat view follows it.
"""

from __future__ import annotations

import argparse
import multiprocessing
import os
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from django.http import HttpResponseBase

    from movierec.users.models import User

    Requester = Callable[[str], tuple[HttpResponseBase, float]]

HERE = Path(__file__).resolve().parents[1]
DEPTHS = 150  # About as many frames as fill one chunk of the stack.
API_LIST = "/api/v1/recommendations/"
MORE = [
    "/films/?genre=Drama&year_from=1990&sort=best&page=3",
    "/films/?q=star",
    "/for-you/?genre=Comedy&year_from=1990",
    "/for-you/?adventure=0.5",
    "/search/?q=star+wars",
    "/search/?q=godfaher",
    "/search/suggestions/?q=the+g",
    API_LIST,
]


def prepare(data: Path, rater: str) -> tuple[User, dict[str, str]]:
    """The member, and the named URLs of a site that they have lived in."""
    from django.core.management import call_command
    from django.db.models import Count

    from movierec.movies.models import Movie
    from movierec.users.models import User
    from tests.tour import furnish, page_urls

    call_command("migrate", verbosity=0)
    call_command("import_dataset", data, as_members=True)
    raters = list(User.objects.annotate(n=Count("ratings__movie")).order_by("n", "pk"))
    member, friend = raters[len(raters) // 2 if rater == "typical" else -1], raters[-100]
    member.is_staff = True
    member.save(update_fields=["is_staff"])
    films = list(Movie.objects.order_by("-rating_count", "title")[:20])
    return member, page_urls(furnish(member, friend, films)) | {url: url for url in MORE}


def requester(member: User) -> Requester:
    """A function that makes a request, and gives its response and milliseconds."""
    from django.test import Client, RequestFactory

    from movierec.users.tokens import create_token
    from movierec.wsgi import application

    client = Client()
    client.force_login(member)
    pages = RequestFactory(headers={"Host": "localhost"})
    pages.cookies = client.cookies
    pages.cookies["csrftoken"] = "a" * 32
    token = create_token(user=member)
    api = RequestFactory(headers={"Host": "localhost", "Authorization": f"Bearer {token}"})

    def request(url: str) -> tuple[HttpResponseBase, float]:
        environ = (api if url == API_LIST else pages).get(url).environ
        started = time.process_time()
        response = application(environ, lambda status, headers: None)
        b"".join(response)
        response.close()
        return response, 1000 * (time.process_time() - started)

    return request


def change_taste(member: User) -> None:
    """Outdate all that is stored or remembered for the member, as a rating does."""
    member.refresh_from_db(fields=["taste_version"])
    member.taste_version += 1
    member.save(update_fields=["taste_version"])


def serve(checkout: Path, home: str, data: Path, rater: str, pipe: Connection) -> None:
    """Send the names of the checkout's pages, then time a first and a repeat view on request."""
    sys.path.insert(0, str(checkout))
    os.environ.update(
        DJANGO_SETTINGS_MODULE="movierec.settings",
        MOVIEREC_HOME=home,
        DATABASE_URL="",
        REDIS_URL="",
        OPENBLAS_NUM_THREADS="1",  # as in a web process
    )
    import django

    django.setup()
    member, urls = prepare(data, rater)
    request = requester(member)
    answers = {name: request(url)[0] for name, url in urls.items()}
    pipe.send(
        [
            name
            for name, answer in answers.items()
            if answer.status_code == 200 and ("html" in answer["Content-Type"] or name == API_LIST)
        ]
    )
    while True:
        name, depth = pipe.recv()
        change_taste(member)
        url = urls[name]
        pipe.send([at_depth(depth, request, url) for _view in ("first", "repeat")])


def at_depth(depth: int, request: Requester, url: str) -> float:
    """Time a request from beneath this many more frames.

    CPython allocates its stack in chunks. A loop whose calls happen to cross the end of one can
    double a page's time, so the rounds try different depths, the same for each checkout.
    """
    return at_depth(depth - 1, request, url) if depth else request(url)[1]


def measure(pipes: list[Connection], rounds: int, only: list[str]) -> dict[str, list[list[float]]]:
    """For each page that all checkouts have, each one's median first view and repeat view."""
    names = sorted(set.intersection(*(set(pipe.recv()) for pipe in pipes)))
    names = [name for name in names if name in only or not only]
    times = defaultdict(list)
    for n in range(rounds):
        for name in names:
            # Whichever goes second finds the processor's caches warmer, so they alternate.
            for pipe in pipes[::-1] if n % 2 else pipes:
                pipe.send((name, n * DEPTHS // rounds))
                times[name, pipe].append(pipe.recv())
    return {
        name: [list(map(statistics.median, zip(*times[name, pipe], strict=True))) for pipe in pipes]
        for name in names
    }


def report(medians: dict[str, list[list[float]]]) -> None:
    def cell(times: list[list[float]], view: int) -> str:
        here, *others = (each[view] for each in times)
        return f"{here:8.2f} ms" + "".join(
            f"{other:8.2f} ms{here / other:6.2f}x" for other in others
        )

    print("\nFirst view | repeat view. Each has this checkout, then any other and the ratio.")
    for name, times in sorted(medians.items(), key=lambda row: -row[1][0][0] / row[1][-1][0]):
        print(f"{cell(times, 0)} |{cell(times, 1)}  {name}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--against", type=Path, help="another checkout, such as the last release")
    parser.add_argument("--rater", choices=["typical", "busiest"], default="typical")
    parser.add_argument("--rounds", type=int, default=20)
    parser.add_argument("--only", nargs="+", default=[], help="names of URLs, such as diary")
    options = parser.parse_args()

    processes = multiprocessing.get_context("spawn")
    with ExitStack() as stack:
        pipes = []
        for checkout in filter(None, [HERE, options.against]):
            home = stack.enter_context(tempfile.TemporaryDirectory())
            ours, theirs = processes.Pipe()
            arguments = (checkout.resolve(), home, options.data, options.rater, theirs)
            process = processes.Process(target=serve, args=arguments)
            process.start()
            theirs.close()
            stack.callback(process.join)
            stack.callback(process.terminate)
            pipes.append(ours)
        report(measure(pipes, options.rounds, options.only))


if __name__ == "__main__":
    main()
