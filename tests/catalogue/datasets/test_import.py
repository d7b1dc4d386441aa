import shutil

import pytest
from django.core.management import CommandError
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from movierec.catalogue.curation.merging import merge_movies
from movierec.catalogue.datasets import releases, removing, spool
from movierec.catalogue.datasets.importing import import_release
from movierec.catalogue.datasets.models import Dataset, DatasetFilm, DatasetRater
from movierec.catalogue.readers import ratings as rating_files
from movierec.catalogue.readers.rows import Problems
from movierec.core import http
from movierec.movies.models import Movie
from movierec.movies.queries import facts_of
from movierec.ratings.models import Rating
from movierec.ratings.services import clear_rating, rate
from movierec.users.models import User
from tests.factories import make_member, make_movie
from tests.servers import Reply, serving

HEADER = "userId,movieId,rating,timestamp\n"
EXPECTED = {(7, 1): (9, 1000), (7, 2): (6, 0), (9, 1): (1, 2000), (9, 5): (10, 3000)}


def ratings():
    rows = Rating.objects.values_list(
        "user__dataset_id__source_id", "movie__dataset_ids__source_id", "half_stars", "time"
    )
    return {(rater, film): (half_stars, time) for rater, film, half_stars, time in rows}


def film(source_id, dataset="small"):
    return Movie.objects.get(dataset_ids__source_id=source_id, dataset_ids__dataset__name=dataset)


def assert_tallies_are_right():
    for movie in Movie.objects.all():
        given_stars = list(movie.ratings.filter(private=False).values_list("half_stars", flat=True))
        assert movie.rating_count == len(given_stars)
        assert movie.rating_count + movie.uncounted_ratings == movie.ratings.count()
        histogram = [given_stars.count(half) for half in range(1, 11)]
        assert movie.histogram == (histogram if len(given_stars) >= 5 else [])


def test_a_csv_release(run, release):
    folder = release(
        links_csv="movieId,imdbId,tmdbId\n1,0133093,603\n2,0116191,\n",
        tags_csv="userId,movieId,tag,timestamp\n7,1,kung fu,1\n7,1,Hackers,1\n9,1,Kung Fu,2\n",
    )
    assert "small: 5 films (5 new), 2 raters (2 new), 4 ratings" in run("import_dataset", folder)
    assert ratings() == EXPECTED
    assert [str(movie) for movie in Movie.objects.order_by("pk")] == [
        *("The Matrix (1999)", "Emma (1996)", "Emma (1996)", "Nameless", "Les Misérables (1995)")
    ]
    (matrix,) = facts_of([film(1).pk]).values()
    assert (matrix.imdb_id, matrix.tmdb_id) == (133093, 603)
    assert matrix.features == {"genre": ("Action", "Sci-Fi"), "keyword": ("kung fu", "hackers")}
    assert not any(user.is_member or user.has_usable_password() for user in User.objects.all())
    assert_tallies_are_right()


@pytest.mark.parametrize(
    "files",
    [
        {
            "u_item": f"8|Cérémonie, La (1995)|01-Jan-1995||x|0|0|0|0|1{'|0' * 14}\n".encode(
                "latin-1"
            ),
            "u_data": "3\t8\t4\t99\n",
        },
        {
            "movies_dat": "8::Cérémonie, La (1995)::Children's\n".encode("latin-1"),
            "ratings_dat": "3::8::4::99\n",
        },
    ],
)
def test_the_older_layouts_from_a_zip(run, release, tmp_path, files):
    release("in/old", movies_csv=None, ratings_csv=None, **files)
    run("import_dataset", shutil.make_archive(tmp_path / "download (1)", "zip", tmp_path / "in"))
    assert ratings() == {(3, 8): (8, 99)}
    assert (str(film(8, "old")), film(8, "old").genres) == ("La Cérémonie (1995)", ["Children"])


def test_ratings_as_a_spreadsheet_saves_them(run, release):
    text = "Export\r\n\r\nRating;Movie ID;User ID;Timestamp\r\n4,5;1;7;1000\r\n3;2;7;\r\n;;;\r\n"
    run("import_dataset", release(ratings_csv=text + "0,5;1.0;9;2000\r\n5;5;9;3 000"))
    assert ratings() == EXPECTED


def test_bad_rows_are_reported_and_the_rest_imported(run, release, monkeypatch):
    monkeypatch.setattr(rating_files, "BLOCK", 30)
    bad = '7,3,4.2,1\n7,99,4,1\nx,1,4,1\n"8,1,4,1\n7,3,,1\n7,3,4,5,1\n7,3,4,1000000000000\n8,4,1,1'
    folder = release(ratings_csv=release.ratings + bad, movies_csv=release.movies + "6,,Drama\n")
    report = run("import_dataset", folder)
    for expected in [
        "movies.csv, line 7: The film has no title",
        "ratings.csv, line 6: 4.2 is not a rating",
        "ratings.csv, line 7: Film 99 is not in",
        "ratings.csv, line 8: “x” is not a number",
        "ratings.csv, line 9: A quotation mark",
        "ratings.csv, line 10: The rating is missing",
        "ratings.csv, line 11: The row has more cells",
        "ratings.csv, line 12: 1000000000000 is not a time",
        "Skipped 8 bad rows",
    ]:
        assert expected in report
    assert ratings() == EXPECTED | {(8, 4): (2, 1)}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"ratings_csv": None}, "has no ratings.csv"),
        ({"movies_csv": None}, "has no movies.csv"),
        ({"ratings_csv": "a,b\n1,2"}, "columns userId, movieId, rating"),
        ({"ratings_csv": HEADER + "1,1,80,1"}, "line 2: 80 is not a rating"),
    ],
)
def test_an_unreadable_release_changes_nothing(run, release, files, message):
    with pytest.raises(CommandError, match=message):
        run("import_dataset", release(**files))
    assert not Dataset.objects.exists()
    assert not Movie.objects.exists()


def test_repeating_changes_nothing(run, release):
    def state():
        return [list(model.objects.order_by("pk").values()) for model in (Movie, User, Rating)]

    run("import_dataset", release())
    before = state()
    assert "4 ratings (0 new or changed)" in run("import_dataset", release())
    assert state() == before


@pytest.mark.parametrize("folder", ["small", "small-2024"])
def test_a_newer_copy_adds_what_is_new(run, release, folder):
    run("import_dataset", release())
    newer = release(
        folder,
        movies_csv=release.movies + "6,Heat (1995),Crime\n",
        ratings_csv=release.ratings + "7,1,2,5000\n9,1,5,10\n11,6,4,1\n",
    )
    assert "small: 6 films (1 new), 3 raters (1 new), 5 ratings" in run("import_dataset", newer)
    assert ratings() == EXPECTED | {(7, 1): (4, 5000), (11, 6): (8, 1)}
    assert_tallies_are_right()


def test_another_release_cannot_take_the_same_name(run, release):
    run("import_dataset", release())
    other = release("b/small", movies_csv="movieId,title\n1,Heat\n", ratings_csv=HEADER + "7,1,1,1")
    with pytest.raises(CommandError, match="--name"):
        run("import_dataset", other)
    run("import_dataset", other, "--name", "other")
    assert (film(1).title, film(1, "other").title, User.objects.count()) == (
        "The Matrix",
        "Heat",
        3,
    )


ROWS = st.tuples(st.integers(0, 7), st.integers(1, 2), st.integers(1, 10), st.integers(0, 2))


@settings(max_examples=12)
@given(st.lists(ROWS, min_size=1, max_size=30))
def test_the_order_of_rows_leaves_no_trace(db, release, monkeypatch, rows):
    monkeypatch.setattr(spool, "BLOCK", 7)
    text = "".join(f"{rater},{film},{half / 2},{time}\n" for rater, film, half, time in rows)
    with transaction.atomic():
        folder = release(ratings_csv=HEADER + text)
        done = import_release(path=folder, problems=Problems(), progress=lambda *_: None)
        newest_last = sorted(rows, key=lambda row: (row[3], row[2]))
        assert ratings() == {row[:2]: row[2:] for row in newest_last}
        assert done.dataset.rating_count == len(ratings())
        raters = list(DatasetRater.objects.order_by("user").values_list("source_id", flat=True))
        assert raters == sorted(raters)
        assert_tallies_are_right()
        transaction.set_rollback(True)


def test_films_are_joined_across_data_sets(run, release):
    links = "movieId,imdbId\n"
    run("import_dataset", release(links_csv=links + "1,133093\n5,113828\n"))
    movies = "movieId,title\n1,Matrix 1 (2000)\n2,Emma (1996)\n3,Les Miserables (1995)\n4,Nameless"
    other = release(
        "other",
        movies_csv=movies,
        ratings_csv=HEADER + "7,1,1,1",
        links_csv=links + "1,133093\n3,42\n",
    )
    run("import_dataset", other)
    assert film(1, "other") == film(1)
    # Two Emmas fit, the IMDb ids disagree, and there is no year to go by.
    assert Movie.objects.count() == 5 + 3
    assert_tallies_are_right()


def test_two_films_of_one_data_set_are_never_merged(run, release):
    emma, les_mis = make_movie("Emma", 1996, imdb_id=5), make_movie("Les Miserables", 1995)
    run("import_dataset", release(links_csv="movieId,imdbId\n2,5\n3,5\n"))
    assert len({film(2), film(3), emma}) == 3
    assert film(5) == les_mis


def test_a_data_set_confirms_a_members_film_by_its_title_not_its_id(run, release):
    honest = make_movie("the matrix", 1999, listed=False, directors=["Nobody"])
    mislabelled = make_movie("Spam", 1995, imdb_id=113828, listed=False)
    run("import_dataset", release(links_csv="movieId,imdbId\n5,113828\n"))
    assert (film(1), film(1).title, film(1).listed) == (honest, "The Matrix", True)
    assert not film(1).features.filter(kind="director").exists()
    assert film(5) != mislabelled


@pytest.mark.parametrize("earlier", [False, True])
def test_as_members(run, release, earlier):
    make_member("Small-7")
    if earlier:
        run("import_dataset", release())
    run("import_dataset", release(), "--as-members")
    members = User.objects.filter(is_member=True, dataset_id__isnull=False)
    assert sorted(user.username for user in members) == ["small-7_", "small-9"]
    assert not any(user.has_usable_password() for user in members)


@pytest.mark.parametrize("stage", ["Adding the raters", "Adding the ratings", "Counting"])
def test_an_import_that_died_is_finished_by_the_next(run, release, stage):
    def die(now, share):
        if now == stage:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        import_release(path=release(), problems=Problems(), progress=die)
    assert Dataset.objects.get().imported_at is None
    run("import_dataset", release())
    assert (ratings(), Movie.objects.count()) == (EXPECTED, 5)
    assert_tallies_are_right()


def test_tallies_are_right_at_each_commit_of_a_load_and_a_removal(db, release, monkeypatch):
    monkeypatch.setattr(spool, "BLOCK", 4)
    monkeypatch.setattr(removing, "RATERS_PER_BATCH", 2)
    rows = "".join(f"{rater},{film},{rater % 5 + 1},1\n" for rater in range(9) for film in (1, 2))
    counts = set()

    def check(stage, share):
        counts.add(Rating.objects.count())
        assert_tallies_are_right()

    done = import_release(
        path=release(ratings_csv=HEADER + rows), problems=Problems(), progress=check
    )
    removing.remove_dataset(dataset=done.dataset, progress=check)
    assert counts >= {4, 8, 12, 16, 18, 14, 10, 6, 2}


@pytest.mark.parametrize("removed_between", [False, True])
def test_importing_again_leaves_the_ratings_of_a_member_who_changed_them(
    run, release, removed_between
):
    run("import_dataset", release(), "--as-members")
    clear_rating(user=User.objects.get(username="small-7"), movie=film(1))
    if removed_between:
        run("remove_dataset", "small", "--keep-films")
    newer = release(ratings_csv=release.ratings + "9,2,4,1\n")
    assert "keep their ratings as they are" in run("import_dataset", newer, "--as-members")
    assert (7, 1) not in ratings()
    assert removed_between or ratings()[9, 2] == (8, 1)
    assert_tallies_are_right()


def test_ratings_and_merges_during_an_import(release, alice):
    heat = make_movie("Heat")

    def meddle(stage, share):
        if stage == "Adding the ratings" and not alice.ratings.exists():
            rate(user=alice, movie=film(1), stars=3)
            merge_movies(duplicate=film(5), into=heat)

    import_release(path=release(), problems=Problems(), progress=meddle)
    assert (Rating.objects.count(), heat.ratings.count()) == (5, 1)
    assert DatasetFilm.objects.count() == 5
    assert_tallies_are_right()


def test_a_release_is_downloaded_by_name(run, release, tmp_path, monkeypatch):
    release("in/ml-100k")
    shutil.make_archive(tmp_path / "release", "zip", tmp_path / "in")
    data = (tmp_path / "release.zip").read_bytes()
    failures = {
        "HTTP 503": Reply(status=503),
        "could not be downloaded": Reply(data, cut=True),
        "neither a folder nor a zip": Reply(b"<html>"),
        "timed out": Reply(data, delay=30),
    }
    with serving(lambda request: Reply(data)) as server:
        monkeypatch.setattr(releases, "ADDRESS", server.url)
        for message, reply in failures.items():
            server.first.append(reply)
            monkeypatch.setattr(http, "TIMEOUT", 0.1 if reply.delay else 60)
            with pytest.raises(CommandError, match=message):
                run("import_dataset", "ml-100k")
        monkeypatch.setattr(http, "TIMEOUT", 60)
        run("import_dataset", "ml-100k")
        with pytest.raises(CommandError, match="none of these releases"):
            run("import_dataset", "ml-9k")
    assert {request.path for request in server.requests} == {"/ml-100k.zip"}
    assert ratings() == EXPECTED
