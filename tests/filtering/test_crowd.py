"""Borrowing a crowd. In this one, films of even number go together, whatever their genres."""

import io
import random

import pytest
from django.core.management import CommandError, call_command

from filtering.models import Crowd
from filtering.queries import predict, recommend, similar_ids
from filtering.services import train_now
from filtering.serving.model_cache import live_model
from movierec.catalogue.datasets import releases
from movierec.ratings.models import Rating
from movierec.ratings.services import rate
from tests.factories import make_movie
from tests.imports.files import zipped
from tests.servers import Reply, serving

FILMS = 120


def release(films=FILMS, raters=400):
    draw = random.Random(0)
    ratings = "".join(
        f"{rater},{film},{draw.choice([4, 5] if (rater + film) % 2 == 0 else [1, 2])},0\n"
        for rater in range(raters)
        for film in range(1, films + 1)
        if draw.random() < (0.7 if (rater + film) % 2 == 0 else 0.2)
    )
    numbers = range(1, films + 1)
    return zipped(
        {
            "crowd/ratings.csv": "userId,movieId,rating,timestamp\n" + ratings,
            "crowd/movies.csv": "movieId,title\n" + "".join(f"{n},F{n} (1999)\n" for n in numbers),
            "crowd/links.csv": "movieId,imdbId,tmdbId\n" + "".join(f"{n},{n},\n" for n in numbers),
        }
    )


@pytest.fixture
def films(db):
    return [
        make_movie(f"F{n}", 1999, imdb_id=n, genres=["Drama"], directors=[f"D{n % 6}"], votes=9000)
        for n in range(1, FILMS + 1)
    ]


@pytest.fixture
def borrow(tmp_path):
    def borrowed(content):
        (path := tmp_path / "crowd.zip").write_bytes(content)
        call_command("import_crowd", str(path), stdout=(out := io.StringIO()))
        return out.getvalue()

    return borrowed


def test_it_shapes_lists_stars_and_similar_films(films, alice, borrow):
    assert "The next training uses it" in borrow(release())
    assert not Rating.objects.exists()
    train_now(may_tune=False)
    for film, stars in [(films[1], 5), (films[7], 5), (films[13], 5), (films[0], 1)]:
        rate(user=alice, movie=film, stars=stars)
    assert {item.movie.imdb_id % 2 for item in recommend(alice, limit=40).items} == {0}
    by_id = {film.pk: film for film in films}
    by_others = similar_ids(films[2].pk, 50)[19:]  # The first are by the same director.
    assert sum(by_id[pk].imdb_id % 2 for pk in by_others) > 20

    # Their directors are all that is known of these, and she has seen nothing by either.
    later = [make_movie(f"Later {n}", 1999, directors=[f"D{n}"], votes=9000) for n in (4, 5)]
    stars = predict(alice, [film.pk for film in later])
    assert stars[later[0].pk].stars > stars[later[1].pk].stars + 0.5


def test_a_small_crowd_is_left_unused(films, borrow):
    assert "not used" in borrow(release(films=20))
    train_now(may_tune=False)
    assert not live_model().engine.graph.has_crowd


@pytest.mark.parametrize("content", [b"text", zipped({"a.txt": ""}), release(3, 9)[:-40]])
def test_a_bad_file_leaves_the_last_crowd(films, borrow, content):
    borrow(release())
    with pytest.raises(CommandError):
        borrow(content)
    assert Crowd.objects.get().film_count == FILMS


def test_an_admin_downloads_and_removes_it(films, admin, pages_as, api_as, work, monkeypatch):
    page, url = pages_as(admin), "/manage/catalogue/crowd/"
    assert "GroupLens" in page.get("/manage/catalogue/").text
    with serving(lambda request: Reply(release())) as server:
        monkeypatch.setattr(releases, "ADDRESS", server.url)
        server.first.append(Reply(release(), cut=True))
        page.post(url)
        work()
        assert "could not be downloaded" in page.get("/manage/catalogue/").text
        assert not Crowd.objects.exists()
        page.post(url)
        work()
        assert server.requests[-1].path == "/ml-32m.zip"
    assert api_as(admin).get("/api/v1/crowd/").json()["crowd"]["used"]
    assert live_model().engine.graph.has_crowd
    page.post(url, {"remove": 1})
    work()
    assert not live_model().engine.graph.has_crowd
