"""People who use a running site, and remember what it told them was saved."""

import contextlib
import itertools
import random
import threading

import httpx

from tests.processes.servers import wait_for

FILMS = 300
CHUNK = 1000  # The members whose lists one task makes.
GENRES = ["Horror", "Comedy", "Western"]

ACCOUNTS = """
from django.test import Client
from movierec.users.models import User
from movierec.users.tokens import create_token
admins = [User.objects.create_superuser(name) for name in ["ada", "grace"]]
for user in [*admins, *User.objects.filter(is_staff=False).order_by("pk")[:2]]:
    browser = Client()
    browser.force_login(user)
    print(user.pk, create_token(user=user), browser.session.session_key)
"""

STALE_LISTS = """
SELECT count(*) FROM users_user AS member WHERE is_member AND NOT EXISTS (
    SELECT 1 FROM filtering_storedlist AS list
    JOIN filtering_trainingrun AS run ON run.id = list.run_id AND run.role = 'live'
    WHERE list.user_id = member.id AND list.taste_version = member.taste_version
)
"""


def write_dataset(folder, raters, films=FILMS):
    """Each rater loves films of one genre, and dislikes a few others."""
    folder.mkdir()
    rows = [f"{n},Film {n} (1990),{GENRES[n % 3]}" for n in range(1, films + 1)]
    (folder / "movies.csv").write_text("\n".join(["movieId,title,genres", *rows]))
    draw = random.Random(0)
    ratings = [
        f"{rater},{film},{5 if film % 3 == rater % 3 else 2},{10**9 + draw.randrange(10**7)}"
        for rater in range(1, raters + 1)
        for film in range(1, films + 1)
        if draw.random() < (0.12 if film % 3 == rater % 3 else 0.01)
    ]
    (folder / "ratings.csv").write_text("\n".join(["userId,movieId,rating,timestamp", *ratings]))
    return folder


class Community:
    """Fills a new site and trains it: two admins, and members enough for two chunks of lists."""

    def __init__(self, site, raters=CHUNK + 50, train=True):
        self.site = site
        site.run("import_dataset", write_dataset(site.folder / "films", raters), "--as-members")
        accounts = [Member(site, *line.split()) for line in site.shell(ACCOUNTS).splitlines()]
        self.admins, (self.alice, self.bob) = accounts[:2], accounts[2:]
        if train:
            site.run("train")

    def move_to(self, site):
        self.site = site
        for member in [*self.admins, self.alice, self.bob]:
            member.site = site

    def retrain(self):
        return self.admins[0].retrain()

    def run(self, pk):
        """A training run's state, attempts and role."""
        query = f"SELECT state, attempts, role FROM filtering_trainingrun WHERE id = {pk}"
        return self.site.sql(query)[0]

    def wait_for_run(self, pk):
        wait_for(lambda: self.run(pk)[0] not in ("queued", "running"), f"run {pk} to end")
        return self.run(pk)

    def wait_for_lists(self):
        """Reading a list would refresh it, so this asks the database what the workers did."""
        wait_for(lambda: self.site.sql(STALE_LISTS) == [(0,)], "every list to be fresh")

    def assert_served(self):
        """Alice gets her own list, on the page too, and can rate from it and comment."""
        films = self.alice.films()
        assert f"/films/{films[0]}/" in self.alice.for_you_page()
        self.alice.rate_and_comment(films[0])
        assert films[0] not in self.alice.films()

    def assert_recovered(self):
        """Nothing acknowledged is lost, and the workers are back at work."""
        self.bob.rate_and_comment()
        self.wait_for_lists()
        self.assert_served()
        for member in (self.alice, self.bob):
            member.assert_nothing_lost()


class Member:
    def __init__(self, site, pk, token, session):
        self.site, self.pk, self.token, self.session = site, int(pk), token, session
        self.ratings, self.comments = {}, []
        self.turns = itertools.count()

    def ask(self, method, path, **body):
        with self.site.client(self.token) as client:
            response = client.request(method, f"/api/v1/{path}", json=body or None)
        return response.raise_for_status().json()

    def retrain(self):
        return self.ask("POST", "training-runs/")["id"]

    def films(self):
        answer = self.ask("GET", "recommendations/")
        assert answer["personal"]
        return [row["movie"]["id"] for row in answer["results"]]

    def for_you_page(self):
        with self.site.client(cookies={"sessionid": self.session}) as client:
            return client.get("/for-you/").raise_for_status().text

    def rate_and_comment(self, film=None):
        turn = next(self.turns)
        film, stars = film or 1 + turn % 40, 1 + turn % 9 / 2
        # If no answer comes, either the old rating or the new one would be right.
        self.ratings.pop(film, None)
        self.ask("PUT", f"movies/{film}/rating/", rating=stars)
        self.ratings[film] = stars
        self.ask("POST", f"movies/{film}/comments/", text=f"Comment {turn}")
        self.comments.append(f"Comment {turn}")

    @contextlib.contextmanager
    def writing(self):
        """Keep rating and commenting through whatever happens inside."""
        stop = threading.Event()

        def write():
            while not stop.wait(0.05):
                with contextlib.suppress(httpx.HTTPError):
                    self.rate_and_comment()

        writer = threading.Thread(target=write)
        before = len(self.comments)
        writer.start()
        try:
            wait_for(lambda: len(self.comments) > before + 2, "the first writes")
            yield
        finally:
            stop.set()
            writer.join()

    def assert_nothing_lost(self):
        mine = f"WHERE user_id = {self.pk}"
        saved = self.site.sql(f"SELECT movie_id, half_stars FROM ratings_rating {mine}")
        assert self.ratings.items() <= {(film, half / 2) for film, half in saved}
        texts = self.site.sql(f"SELECT text FROM comments_comment {mine}")
        assert set(self.comments) <= {text for (text,) in texts}
